"""Long work is a generator of small steps: a view runs it in slices, and Stop simply drops it."""

from collections.abc import Generator
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    """Step `epoch` of the `total` in one `stage`, counted from 1."""

    stage: str
    epoch: int
    total: int
    loss: float | None = None
    orthogonality: float | None = None


Steps = Generator[Progress, None, T]


class Diverged(ArithmeticError):
    """Training ran away to numbers too large to hold."""

    def __init__(self, stage: str, epoch: int) -> None:
        super().__init__(f"the {stage} diverged at epoch {epoch}")
        self.stage = stage
        self.epoch = epoch


def finish(steps: Steps[T]) -> T:
    """Run all the steps, and return their result."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value


def as_steps(work: Steps[T] | T) -> Steps[T]:
    """Treat a result that is already there like one that takes steps."""
    if isinstance(work, Generator):
        return (yield from work)
    return work


def counted_as(stage: str, done: int, total: int, work: Steps[T]) -> Steps[T]:
    """Run `work` as a part of a larger stage, of which `done` parts in `total` are behind. It takes a step at least."""
    while True:
        yield Progress(stage, done, total)
        try:
            next(work)
        except StopIteration as stop:
            return stop.value
