"""Randomness for a release. `randomness.Stream` has 2³² states, which an attacker could try one by one."""

import hashlib
import os
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Chance:
    """Draws that nobody can repeat or predict without the `key`, which comes from the system unless it is given."""

    key: bytes = field(default_factory=lambda: os.urandom(32), repr=False)

    def of(self, *purpose: object) -> "Chance":
        """Independent draws for one purpose, the same whenever it is asked for."""
        return Chance(hashlib.shake_128(self.key + repr(purpose).encode()).digest(32))

    def uniform(self, count: int) -> np.ndarray:
        """Draws in [0, 1)."""
        return np.frombuffer(hashlib.shake_128(self.key).digest(4 * count), dtype="<u4") / 2.0**32

    def order(self, count: int) -> np.ndarray:
        """The numbers below `count`, shuffled."""
        return np.argsort(np.frombuffer(hashlib.shake_128(self.key).digest(8 * count), dtype="<u8"))

    def seed(self) -> int:
        return int.from_bytes(hashlib.shake_128(self.key).digest(3))
