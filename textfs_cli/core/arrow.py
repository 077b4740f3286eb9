"""Python and numpy to Arrow and back. pyarrow's own converters import pandas, a third of a second."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def terminated_array(strings: Sequence[str]) -> pa.Array:
    """The strings, each with a NUL at its end: a join and a search, with no second copy to drop the NULs."""
    joined = ("\0".join(strings) + "\0").encode()
    ends = np.flatnonzero(np.frombuffer(joined, np.uint8) == 0)
    if len(ends) != len(strings):  # there are none, or one holds a NUL
        return pa.array([string + "\0" for string in strings], pa.string())
    offsets = np.zeros(len(strings) + 1, np.int32)
    np.add(ends, 1, out=offsets[1:], casting="unsafe")
    return pa.Array.from_buffers(
        pa.string(), len(strings), [None, pa.py_buffer(offsets), pa.py_buffer(joined)]
    )


def without_terminators(array: pa.Array) -> pa.Array:
    return pc.utf8_slice_codeunits(array, 0, -1)


def string_array(strings: Sequence[str]) -> pa.Array:
    """
    >>> string_array(["小麦", "", "a"]).to_pylist(), string_array([]).to_pylist()
    (['小麦', '', 'a'], [])
    """
    return without_terminators(terminated_array(strings)) if strings else pa.nulls(0, pa.string())


def number_array(values: NDArray[Any]) -> pa.Array:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def to_numpy(array: pa.Array) -> NDArray[Any]:
    """A read-only view of numbers without nulls."""
    return np.from_dlpack(array)
