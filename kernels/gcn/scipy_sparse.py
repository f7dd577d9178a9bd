"""The sparse product of `primitives.py` for very large networks. It needs SciPy, so it runs on the host only."""

import numpy as np
from scipy.sparse import csr_array

from .primitives import Pattern


def sparse(pattern: Pattern, values: np.ndarray) -> np.ndarray:
    ones = np.ones(len(pattern.members), dtype=values.dtype)
    return csr_array((ones, pattern.members, pattern.starts), shape=(pattern.height, pattern.width)) @ values
