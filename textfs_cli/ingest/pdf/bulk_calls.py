"""Many calls to a C library at little cost.

A call through ctypes costs more than PDFium's answer to it. So each question is put to all the characters or
objects of a page in one `map`, with no Python step between the calls, and the answers land in an array.
"""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray


def unchecked(function: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """The same function, without the checks of its arguments. No address may be passed as an int."""
    bare = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = None  # type: ignore[assignment]
    return bare


class Handle(ctypes.c_void_p):
    """An address that ctypes returns as it is, ready to be passed back."""


class Answers:
    """Rows of floats for PDFium to fill. Pointers to them are made once, and serve every page."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.rows = np.empty((0, width), np.float32)
        self.pointers: list[Any] = []

    def reserve(self, count: int) -> list[Any]:
        if count > len(self.rows):
            memory = (ctypes.c_float * (2 * count * self.width))()
            self.rows = np.ctypeslib.as_array(memory).reshape(-1, self.width)
            offsets = range(0, self.rows.nbytes, self.rows.strides[0])
            self.pointers = list(map(ctypes.byref, repeat(memory), offsets))
        return self.pointers

    def ask(self, question: Callable[..., Any], text: Any, indices: Sequence[int]) -> NDArray[np.float32]:
        """The answers about some characters, a row for each of their `width` parts."""
        call_all(map(question, repeat(text), indices, self.reserve(len(indices))))
        return self.rows[: len(indices)].T.copy()


def call_all(calls: Iterable[Any]) -> None:
    deque(calls, maxlen=0)


def ask(question: Callable[..., Any], text: Any, indices: Sequence[int], kind: Any) -> NDArray[Any]:
    return np.fromiter(map(question, repeat(text), indices), kind, len(indices))
