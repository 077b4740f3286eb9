"""Small summaries of texts that tell how nearly the same they are: one-permutation MinHash.

Each run of eight letters is hashed into one of 64 bins, and a bin keeps its least hash. Two sketches agree
in a bin with the chance that a run of either text is in both. Sketches are stored, so this must not change.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.identity import BINS, LETTER

_RUN = 8
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
# Of a long text's hashes, only about this many of the least can win a bin, so the rest are dropped early.
_CONTENDERS = 16 * BINS
# Arrays made from this many characters stay in the processor's cache.
_GROUP_CHARACTERS = 30_000
_EMPTY = np.uint64(2**64 - 1)


class Sketch(NamedTuple):
    """`bins` holds `BINS` little-endian 16-bit numbers, 0 for an empty bin; or nothing, for no letters."""

    letters: int
    bins: bytes


def sketches(texts: Sequence[str]) -> list[Sketch]:
    """Case, spaces and punctuation do not count.

    >>> first, second = sketches(["Wheat, rice.", "WHEAT RICE"])
    >>> first == second, first.letters
    (True, 9)
    """
    return [sketch for group in _groups(texts) for sketch in _sketch_group(group)]


def _groups(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    first = size = 0
    for last, text in enumerate(texts, 1):
        size += len(text) + BINS
        if size > _GROUP_CHARACTERS or last == len(texts):
            yield texts[first:last]
            first, size = last, 0


@cache
def _folding() -> NDArray[np.uint16]:
    """Each UTF-16 code unit in lower case, or 0 if it is no letter."""
    table = np.arange(0x10000, dtype="<u2")
    for code in (*range(0x500), *range(0x2000, 0x3040), *range(0xFE00, 0x10000)):
        table[code] = ord(chr(code).lower()[0]) if LETTER.match(chr(code)) else 0
    table[0] = 1  # the padding, which normalised text never holds
    return table


def _sketch_group(texts: Sequence[str]) -> list[Sketch]:
    # With padding, every letter starts a run, and no run reaches into the next text.
    padded = ("\0" * _RUN).join([*texts, ""])
    units = _folding().take(np.frombuffer(padded.encode("utf-16-le", "surrogatepass"), "<u2"))
    units = units.compress(units != 0)
    padding = np.flatnonzero(units == 1)
    sizes = np.diff(padding[_RUN - 1 :: _RUN], prepend=-1)

    fours = np.ndarray(len(units) - 3, "<u8", units, strides=2).copy()
    fours *= _MIXERS[0]
    fours ^= fours >> 32
    hashes = fours[:-4] * _MIXERS[0]
    hashes += fours[4:]
    hashes *= _MIXERS[1]
    hashes[padding[: 1 - _RUN]] = _EMPTY
    first_bins = np.arange(0, len(texts) * BINS, BINS).repeat(sizes)[: len(hashes)]
    if sizes.max() >= 2 * _CONTENDERS:
        limits = _EMPTY // np.maximum(sizes // _CONTENDERS, 1).astype(np.uint64)
        contenders = np.flatnonzero(hashes <= limits.repeat(sizes)[: len(hashes)])
        hashes, first_bins = hashes[contenders], first_bins[contenders]

    least = np.full(len(texts) * BINS, _EMPTY)
    np.minimum.at(least, first_bins + ((hashes >> 26).view(np.intp) & (BINS - 1)), hashes)
    kept = np.where(least == _EMPTY, 0, (least >> 10) % 0xFFFF + 1).astype("<u2").reshape(-1, BINS)
    letters = (sizes - _RUN).tolist()
    return [Sketch(count, row.tobytes() if count else b"") for count, row in zip(letters, kept, strict=True)]
