"""Python and numpy to Arrow and back. pyarrow's own converters import pandas, a third of a second."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def string_array(strings: Sequence[str]) -> pa.Array:
    """
    >>> string_array(["小麦", "", "a"]).to_pylist()
    ['小麦', '', 'a']
    """
    joined = np.frombuffer("\0".join(strings).encode(), np.uint8)
    is_text = joined != 0
    gaps = np.flatnonzero(~is_text)
    if len(gaps) != len(strings) - 1:  # no strings, or one holds the separator
        return pa.array(strings, pa.string())
    offsets = np.zeros(len(strings) + 1, np.int32)
    offsets[1:-1] = gaps - np.arange(len(gaps))
    offsets[-1] = len(joined) - len(gaps)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(joined[is_text])]
    return pa.Array.from_buffers(pa.string(), len(strings), buffers)


def number_array(values: NDArray[Any]) -> pa.Array:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def to_numpy(array: pa.Array) -> NDArray[Any]:
    """A read-only view of numbers without nulls."""
    return np.from_dlpack(array)
