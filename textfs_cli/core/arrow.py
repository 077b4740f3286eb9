"""Python and numpy to Arrow and back. pyarrow's own converters import pandas, a third of a second."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def terminated_array(joined: bytes) -> pa.Array:
    """The UTF-8 strings that each end in a NUL. They keep it, which spares a copy of them all."""
    ends = np.flatnonzero(np.frombuffer(joined, np.uint8) == 0)
    offsets = np.zeros(len(ends) + 1, np.int32)
    np.add(ends, 1, out=offsets[1:], casting="unsafe")
    return pa.Array.from_buffers(pa.string(), len(ends), [None, pa.py_buffer(offsets), pa.py_buffer(joined)])


def without_terminators(array: pa.Array) -> pa.Array:
    return pc.utf8_slice_codeunits(array, 0, -1)


def string_array(strings: Sequence[str]) -> pa.Array:
    """
    >>> string_array(["小麦", "", "a"]).to_pylist(), string_array([]).to_pylist()
    (['小麦', '', 'a'], [])
    """
    array = without_terminators(terminated_array("\0".join([*strings, ""]).encode()))
    return array if len(array) == len(strings) else pa.array(strings, pa.string())  # one holds a NUL


def number_array(values: NDArray[Any]) -> pa.Array:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def to_numpy(array: pa.Array) -> NDArray[Any]:
    """A read-only view of numbers without nulls."""
    return np.from_dlpack(array)
