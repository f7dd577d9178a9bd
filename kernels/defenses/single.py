"""The story's first idea, which applies to German credit alone: leave out the column that nearly spells the secret."""

from ..gcn.training import Task
from ..network import Release

SINGLE = "Single"


def has_single(release: Release) -> bool:
    return SINGLE in release.names


def without_single(release: Release, task: Task) -> Release:
    return release.keeping(name for name in release.names if name != SINGLE)
