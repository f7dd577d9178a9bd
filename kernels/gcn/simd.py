"""The primitives of `primitives.py`, for float32 in the browser, by way of the module built from `simd.c`."""

import ctypes
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..randomness import Stream
from .primitives import Pattern

MODULE = Path(__file__).with_name("simd.wasm")
METH_FASTCALL = 0x80


def _words(address: int, count: int) -> list[int]:
    return list((ctypes.c_uint32 * count).from_address(address))


def _arrays_are_as_expected() -> bool:
    """Whether a NumPy array begins like `Array` in simd.c."""
    array = np.empty((3, 5), np.float32)
    _, _, data, dimensions, shape, strides = _words(id(array), 6)
    if (data, dimensions) != (array.ctypes.data, 2):
        return False
    return (*_words(shape, 2), *_words(strides, 2)) == (*array.shape, *array.strides)


class Simd:
    """Raises OSError where the module cannot load. The C code checks nothing, so shapes are checked here."""

    def __init__(self) -> None:
        if not _arrays_are_as_expected():
            raise OSError("this NumPy lays out its arrays in another way than simd.c expects")
        self._module = ctypes.CDLL(str(MODULE))
        self._methods: list[object] = []
        self._dense, self._sparse, self._activate = map(self._built_in, ("fwt_dense", "fwt_sparse", "fwt_activate"))
        self._counter = np.zeros(1, np.uint32)

    def _built_in(self, name: str) -> Callable[..., None]:
        label, code = ctypes.create_string_buffer(name.encode()), ctypes.cast(self._module[name], ctypes.c_void_p)
        # CPython's PyMethodDef. The function points to it, so it has to be kept.
        method = (ctypes.c_void_p * 4)(ctypes.addressof(label), code, METH_FASTCALL, None)
        self._methods += [label, method]
        make = ctypes.pythonapi["PyCFunction_NewEx"]
        make.restype = ctypes.py_object
        return make(method, ctypes.py_object(None), None)

    def dense(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        (height, inner), (rows, width) = left.shape, right.shape
        if rows != inner:
            raise ValueError(f"cannot multiply shapes {left.shape} and {right.shape}")
        out = np.zeros((height, width), np.float32)
        self._dense(left, np.ascontiguousarray(right, np.float32), out)
        return out

    def sparse(self, pattern: Pattern, values: np.ndarray) -> np.ndarray:
        rows, width = values.shape
        if rows != pattern.width:
            raise ValueError(f"cannot multiply a pattern {pattern.width} wide and shape {values.shape}")
        starts = np.ascontiguousarray(pattern.starts, np.int32)
        members = np.ascontiguousarray(pattern.members, np.int32)
        out = np.empty((len(starts) - 1, width), np.float32)
        self._sparse(starts, members, np.ascontiguousarray(values), out)
        return out

    def activate(self, values: np.ndarray, dropout: Stream | None) -> tuple[np.ndarray, np.ndarray]:
        height, width = values.shape
        out, gate = np.empty((height, width), np.float32), np.empty((height, width), np.float32)
        if dropout is None:
            self._activate(np.ascontiguousarray(values), out, gate)
        else:
            self._counter[0] = dropout.reserve(values.size)
            self._activate(np.ascontiguousarray(values), out, gate, self._counter)
        return out, gate
