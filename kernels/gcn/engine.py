"""The three primitives as the models call them: with SIMD where it loads, and otherwise in NumPy."""

import sys
from collections.abc import Generator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from ..randomness import Stream
from . import primitives

if TYPE_CHECKING:
    from .simd import Simd


#: On the host, SciPy takes over sparse products of more terms than this, where it is several times faster.
SCIPY_FROM = 2_000_000


def _load() -> "Simd | None":
    if sys.platform != "emscripten":
        return None
    from .simd import Simd

    try:
        return Simd()
    except OSError:
        return None


_simd = _load()


def accelerated() -> bool:
    """Whether the SIMD module is in use."""
    return _simd is not None


@contextmanager
def numpy_only() -> Generator[None]:
    """Leave the SIMD module aside for a while, to compare with it."""
    global _simd
    loaded, _simd = _simd, None
    try:
        yield
    finally:
        _simd = loaded


def dense(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """See `primitives.dense`."""
    return (_simd if _simd and left.dtype == np.float32 else primitives).dense(left, right)


def sparse(pattern: primitives.Pattern, values: np.ndarray) -> np.ndarray:
    """See `primitives.sparse`."""
    if sys.platform != "emscripten" and len(pattern.members) * values.shape[1] > SCIPY_FROM:
        from .scipy_sparse import sparse as by_scipy

        return by_scipy(pattern, values)
    return (_simd if _simd and values.dtype == np.float32 else primitives).sparse(pattern, values)


def activate(values: np.ndarray, dropout: Stream | None) -> tuple[np.ndarray, np.ndarray]:
    """See `primitives.activate`."""
    return (_simd if _simd and values.dtype == np.float32 else primitives).activate(values, dropout)
