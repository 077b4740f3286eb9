"""Finding phrases in a stream of tokens, by the hash of their keys."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_BASE = np.uint64(0x9E3779B97F4A7C15)
_STEP = 1 << 20


class Hashes(NamedTuple):
    """Polynomial hashes modulo 2^64: hash(a + b) = hash(a) * shift(b) + hash(b). The empty key's is 0."""

    value: NDArray[np.uint64]
    shift: NDArray[np.uint64]


class Matches(NamedTuple):
    """Phrase number `phrase[i]` stands at tokens[start[i]:stop[i]]."""

    start: NDArray[np.intp]
    stop: NDArray[np.intp]
    phrase: NDArray[np.intp]


def hash_keys(keys: Sequence[str]) -> Hashes:
    lengths = np.fromiter(map(len, keys), np.intp, len(keys))
    stops = lengths.cumsum()
    characters = np.frombuffer("".join(keys).encode("utf-32-le"), np.uint32)
    powers = np.ones(lengths.max(initial=0) + 1, np.uint64)
    powers[1:] = np.full(len(powers) - 1, _BASE).cumprod()
    # No character has the power 0, so that even a one-character key fills the top bits.
    sums = np.zeros(len(characters) + 1, np.uint64)
    np.cumsum(characters * powers[np.repeat(stops, lengths) - np.arange(len(characters))], out=sums[1:])
    return Hashes(sums[stops] - sums[stops - lengths], powers[lengths])


class PhraseFinder:
    """Finds every run of one or more tokens whose keys join to one of `keys`, which must be distinct."""

    def __init__(self, form_hashes: Hashes, keys: Sequence[str]) -> None:
        self._forms = form_hashes
        hashes = hash_keys(keys).value
        self._order = np.argsort(hashes)
        self._sorted = hashes[self._order]
        # Spaces and hyphens are tokens with empty keys; a few may stand between any two words.
        self._longest = 4 * max(map(len, keys), default=0)
        prefixes = hash_keys([key[:stop] for key in keys for stop in range(1, len(key) + 1)]).value
        bits = min(max(len(prefixes).bit_length() + 5, 16), 26)
        self._drop = np.uint64(64 - bits)
        # A lossy table, 1 for a prefix and 2 for a whole key, spares nearly all exact look-ups.
        self._table = np.zeros(1 << bits, np.uint8)
        self._table[prefixes >> self._drop] = 1
        self._table[hashes >> self._drop] = 2
        self._opens = (self._table[form_hashes.value >> self._drop] > 0) & (form_hashes.value != 0)

    def find(self, tokens: NDArray[np.int32]) -> Matches:
        """All matches, overlapping ones too, in no particular order."""
        nothing = np.zeros(0, np.intp)
        found = [Matches(nothing, nothing, nothing)]
        for first in range(0, len(tokens), _STEP):
            starts = np.flatnonzero(self._opens[tokens[first : first + _STEP]]) + first
            hashes = np.zeros(len(starts), np.uint64)
            for length in range(1, self._longest + 1):
                inside = np.searchsorted(starts, len(tokens) - length, "right")
                if not inside:
                    break
                starts = starts[:inside]
                last = tokens[starts + (length - 1)]
                added = self._forms.value[last]
                hashes = hashes[:inside] * self._forms.shift[last] + added
                state = self._table[(hashes >> self._drop).view(np.int64)]
                likely = np.flatnonzero((state == 2) & (added != 0))
                at = np.searchsorted(self._sorted, hashes[likely]).clip(max=len(self._sorted) - 1)
                exact = self._sorted[at] == hashes[likely]
                matched = starts[likely[exact]]
                found.append(Matches(matched, matched + length, self._order[at[exact]]))
                alive = np.flatnonzero(state)
                starts, hashes = starts[alive], hashes[alive]
        return Matches(*map(np.concatenate, zip(*found, strict=True)))


def leftmost_longest(matches: Matches) -> Matches:
    """The matches that a reader from left to right would take, so that none overlap."""
    order = np.lexsort((-matches.stop, matches.start))
    kept = []
    reached = 0
    for at, start, stop in zip(
        order, matches.start[order].tolist(), matches.stop[order].tolist(), strict=True
    ):
        if start >= reached:
            kept.append(at)
            reached = stop
    return Matches(*(column[np.array(kept, np.intp)] for column in matches))
