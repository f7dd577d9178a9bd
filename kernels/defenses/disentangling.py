"""The paper's own defense."""

from ..gcn.training import Task
from ..network import Release
from ..paper.dpgcn import disentangle
from ..paper.runs import DPGCN_SEED
from ..steps import Steps


def disentangled(release: Release, task: Task) -> Steps[Release]:
    """DP-GCN's X·W₂."""
    return (yield from disentangle(release, task, task.split.seed(DPGCN_SEED))).release
