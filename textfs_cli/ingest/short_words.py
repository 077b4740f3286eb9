"""Splitting lines of short words, such as item numbers, without making a Python object of each word."""

import numpy as np
from numpy.typing import NDArray

from textfs_cli.mining.baskets import Baskets

_PLAIN_ASCII = bytes(range(32, 127)) + b"\t\r\n"
# Small enough to stay in the processor's cache.
_PIECE = 2**15


def read_short_words(data: bytes) -> Baskets | None:
    """A basket for each line that has words. None unless there are some, and each fits in 8 ASCII bytes."""
    if data.translate(None, _PLAIN_ASCII):
        return None
    padded = b"".join([b"\n", data, b"\n" * 8])
    raw = np.frombuffer(padded, np.uint8)
    in_word = raw > ord(" ")
    gaps = np.flatnonzero(in_word[1:] > in_word[:-1])  # the byte before each word
    if not len(gaps):
        return None
    words = np.ndarray(len(raw) - 8, "<u8", padded, offset=1, strides=(1,))[gaps]
    for start in range(0, len(words), _PIECE):
        piece = words[start : start + _PIECE]
        blanks = (piece.view(np.uint8) <= ord(" ")).view("<u8")
        if not blanks.all() and in_word[gaps[start : start + _PIECE][blanks == 0] + 9].any():
            return None
        piece &= (blanks - 1) & ~blanks  # keeps the bytes before the first blank
    line_ends = np.flatnonzero((raw == ord("\n")) | (raw == ord("\r")) if b"\r" in data else raw == ord("\n"))
    sizes = np.diff(gaps.searchsorted(line_ends))
    distinct, items = _distinct(words)
    return Baskets(distinct.view("S8").astype(str).tolist(), items, sizes[sizes > 0])


def _distinct(values: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
    """As `np.unique` with `return_inverse`, but several times faster: a hash table finds most places."""
    ordered = np.sort(values)
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    bits = len(distinct).bit_length() + 4

    def slots(keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        return (keys * np.uint64(0x9E3779B97F4A7C15) >> 64 - bits).view(np.int64)

    table = np.zeros(2**bits, np.int32)
    table[slots(distinct)] = np.arange(len(distinct))
    places = np.empty(len(values), np.int32)
    for start in range(0, len(values), _PIECE):
        piece = values[start : start + _PIECE]
        guesses = table.take(slots(piece))
        collided = np.flatnonzero(distinct.take(guesses) != piece)
        guesses[collided] = distinct.searchsorted(piece[collided])
        places[start : start + _PIECE] = guesses
    return distinct, places
