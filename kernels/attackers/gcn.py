"""The GCN as one attacker among the others."""

import numpy as np

from ..gcn.recipes import Schedule
from ..gcn.training import gcn_attack
from ..network import Release
from ..steps import Steps
from .line import as_numbers

SCHEDULE = Schedule(100, 0.02, 5e-4)


def gcn(release: Release, seed: int) -> Steps[np.ndarray]:
    """It reads the revealed answers beside the columns. On the columns alone, one of noise would blind it."""
    logits = yield from gcn_attack(as_numbers(release), seed, SCHEDULE, answers=True)
    # A group is ranked by its own column, which means something only beside the others.
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
