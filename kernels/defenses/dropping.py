"""Leave columns out."""

from collections.abc import Callable, Iterable

from ..gcn.training import Task
from ..network import Release


def keeping(names: Iterable[str]) -> Callable[[Release, Task], Release]:
    """The defense that releases these columns only."""
    kept = tuple(names)
    return lambda release, task: release.keeping(kept)
