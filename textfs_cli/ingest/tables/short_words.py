"""Splitting lines of short words, such as item numbers, without making a Python object of each word."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from textfs_cli.itemsets.baskets import Baskets

# A comma or semicolon may be a separator, which is for the table reader to judge.
_PLAIN = bytes(range(32, 127)).translate(None, b",;") + b"\t\r\n"
_LINE_END = re.compile(rb"[\r\n]|\Z")
# Small enough for the arrays made from one piece to stay in the processor's cache.
_PIECE_BYTES = 2**17

Words = NDArray[np.uint64]


def read_short_words(data: bytes) -> Baskets | None:
    """A basket for each line that has words. None unless it finds some, all plain ASCII of up to 8 bytes."""
    words, sizes = [], []
    for piece in _pieces(data):
        if (split := _split(piece)) is None:
            return None
        words.append(split[0])
        sizes.append(split[1])
    if not any(map(len, words)):
        return None
    distinct = _distinct(np.concatenate([_distinct(piece) for piece in words]))
    items = np.concatenate(list(_places(words, distinct)))
    return Baskets(distinct.view("S8").astype(str).tolist(), items, np.concatenate(sizes))


def _pieces(data: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(data) and (line_end := _LINE_END.search(data, start + _PIECE_BYTES)):
        yield data[start : line_end.end()]
        start = line_end.end()


def _split(lines: bytes) -> tuple[Words, NDArray[np.intp]] | None:
    """Each word's bytes as one number, and how many words each line has."""
    if lines.translate(None, _PLAIN):
        return None
    padded = b"".join([b"\n", lines.replace(b"\r", b"\n"), b"\n" * 8])
    raw = np.frombuffer(padded, np.uint8)
    in_word = raw > ord(" ")
    gaps = np.flatnonzero(in_word[1:] > in_word[:-1])  # the byte before each word
    words = np.ndarray(len(raw) - 8, "<u8", padded, offset=1, strides=(1,))[gaps]
    blanks = (words.view(np.uint8) <= ord(" ")).view("<u8")
    if in_word[gaps[blanks == 0] + 9].any():
        return None
    words &= (blanks - 1) & ~blanks  # keeps the bytes before the first blank
    sizes = np.diff(gaps.searchsorted(np.flatnonzero(raw == ord("\n"))))
    return words, sizes[sizes > 0]


def _distinct(words: Words) -> Words:
    ordered = np.sort(words)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _places(pieces: list[Words], distinct: Words) -> Iterator[NDArray[np.int32]]:
    """As `distinct.searchsorted`, but several times faster, since a hash table finds most places."""
    bits = len(distinct).bit_length() + 4

    def slots(words: Words) -> NDArray[np.int64]:
        return (words * np.uint64(0x9E3779B97F4A7C15) >> 64 - bits).view(np.int64)

    table = np.zeros(2**bits, np.int32)
    table[slots(distinct)] = np.arange(len(distinct))
    for words in pieces:
        places = table.take(slots(words))
        collided = np.flatnonzero(distinct.take(places) != words)
        places[collided] = distinct.searchsorted(words[collided])
        yield places
