"""The primitives of `primitives.py`, for float32 in the browser, by way of the module built from `simd.c`."""

import ctypes
from pathlib import Path

import numpy as np

from ..randomness import Stream
from .primitives import Pattern

MODULE = Path(__file__).with_name("simd.wasm")


def _address(array: np.ndarray) -> int:
    return array.ctypes.data


class Simd:
    """Raises OSError where the module cannot load. The C code checks nothing, so shapes are checked here."""

    def __init__(self) -> None:
        module = ctypes.CDLL(str(MODULE))
        self._dense, self._sparse, self._mask = module.fwt_dense, module.fwt_sparse, module.fwt_mask
        self._dense.restype = self._sparse.restype = self._mask.restype = None

    def dense(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        height, inner = left.shape
        if len(right) != inner:
            raise ValueError(f"cannot multiply shapes {left.shape} and {right.shape}")
        right = np.ascontiguousarray(right, np.float32)
        width = right.shape[1]
        down, across = left.strides
        out = np.zeros((height, width), np.float32)
        self._dense(_address(left), _address(right), _address(out), height, inner, width, down // 4, across // 4)
        return out

    def sparse(self, pattern: Pattern, values: np.ndarray) -> np.ndarray:
        if len(values) != pattern.width:
            raise ValueError(f"cannot multiply a pattern {pattern.width} wide and shape {values.shape}")
        values = np.ascontiguousarray(values)
        starts = np.ascontiguousarray(pattern.starts, np.int32)
        members = np.ascontiguousarray(pattern.members, np.int32)
        out = np.empty((pattern.height, values.shape[1]), np.float32)
        self._sparse(_address(starts), _address(members), _address(values), _address(out), *out.shape)
        return out

    def mask(self, values: np.ndarray, dropout: Stream | None) -> np.ndarray:
        values = np.ascontiguousarray(values)
        out = np.empty(values.shape, np.float32)
        counter = dropout.reserve(values.size) if dropout else 0
        self._mask(_address(values), _address(out), values.size, counter, dropout is not None)
        return out
