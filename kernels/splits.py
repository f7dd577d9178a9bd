"""Who trains, who tests, and who reveals their secret."""

from dataclasses import dataclass

import numpy as np

from .randomness import Stream

SPLITS = range(1, 11)
#: The shares revealing that can be chosen, in percent.
REVEALS = range(10, 91, 5)
DEFAULT_REVEAL = 30


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers. The training people are divided again, into `revealed` and `private`."""

    number: int
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    revealed: np.ndarray
    private: np.ndarray

    def seed(self, base: int) -> int:
        """This split's seed in the series that starts at `base`."""
        return base + self.number - 1


def choose_revealed(candidates: np.ndarray, number: int, reveal: float) -> tuple[np.ndarray, np.ndarray]:
    """Divide `candidates` into the revealed (`reveal` percent of them, halves rounded up) and the private."""
    if not 0 <= reveal <= 100:
        raise ValueError(f"reveal must be a percentage from 0 to 100, not {reveal}")
    order = Stream(10 + number - 1).shuffle(candidates)
    cut = int((reveal * len(order) + 50) // 100)
    return order[:cut], order[cut:]


def make_split(people: int, number: int = 1, reveal: float = DEFAULT_REVEAL) -> Split:
    """Split number `number`: half of the people train, 30 % validate and 20 % test."""
    order = Stream(100 + number - 1).shuffle(np.arange(people))
    train, validation, test = np.split(order, [people // 2, people * 4 // 5])
    return Split(number, train, validation, test, *choose_revealed(train, number, reveal))
