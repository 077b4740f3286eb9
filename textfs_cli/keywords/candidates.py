"""The phrases that could be keywords: short runs of words across no punctuation and few function words."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.numeric import ranges
from textfs_cli.keywords.precedents import Precedents
from textfs_cli.keywords.texts import PAPERS_AT_ONCE, Text
from textfs_cli.keywords.words import CLOSES, CONTINUES, LINKS, MEANS, OPENS

MOST_WORDS = 6
# Past the front, a phrase and each of its words must recur, unless fewer words than this are left.
SHORT_REST = 300
_PAPER_BITS = np.uint64(PAPERS_AT_ONCE - 1)


@dataclass(frozen=True)
class Candidates:
    """Occurrences, grouped by phrase and paper: candidate i has those from `bounds[i]` to `bounds[i + 1]`."""

    text: Text
    start: NDArray[np.intp]
    stop: NDArray[np.intp]
    bounds: NDArray[np.intp]
    identity: NDArray[np.uint64]

    def __len__(self) -> int:
        return len(self.identity)

    @cached_property
    def paper(self) -> NDArray[np.intp]:
        return (self.identity & _PAPER_BITS).astype(np.intp)

    @cached_property
    def phrase(self) -> NDArray[np.uint64]:
        """The identity that each would have in a chunk's first paper."""
        return self.identity & ~_PAPER_BITS

    @cached_property
    def count(self) -> NDArray[np.intp]:
        return np.diff(self.bounds)

    @cached_property
    def owner(self) -> NDArray[np.intp]:
        """The candidate of each occurrence."""
        return np.repeat(np.arange(len(self)), self.count)

    @cached_property
    def first(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return self.earliest()

    @cached_property
    def members(self) -> csr_array:
        """(candidates, words of the text): the words of each one's first occurrence."""
        start, stop = self.first
        places, bounds = runs(start, stop - start)
        ones = np.ones(len(places), np.float32)
        return csr_array((ones, places, bounds), shape=(len(self), len(self.text.word)))

    def only(self, chosen: NDArray[np.intp]) -> "Candidates":
        kept, bounds = runs(self.bounds[chosen], self.count[chosen])
        return Candidates(self.text, self.start[kept], self.stop[kept], bounds, self.identity[chosen])

    def total(self, values: NDArray[Any]) -> NDArray[np.float32]:
        """Each candidate's sum of a value for each occurrence."""
        return np.bincount(self.owner, values, len(self)).astype(np.float32)

    def earliest(self, penalty: NDArray[Any] | int = 0) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The start and stop of each candidate's first occurrence among those with the least penalty."""
        packed = (np.int64(1 << 32) * penalty) | (self.start << 3) | (self.stop - self.start)
        least = np.full(len(self), np.iinfo(np.int64).max)
        np.minimum.at(least, self.owner, packed)
        start = (least >> 3) & ((1 << 29) - 1)
        return start, start + (least & 7)

    def at(self, start: NDArray[np.intp], stop: NDArray[np.intp]) -> NDArray[np.int32]:
        """The candidate that stands between each start and stop, or -1."""
        return self._grid[start * (MOST_WORDS + 1) + (stop - start)]

    @cached_property
    def shorter(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """What is left of each candidate without its first word, and without its last."""
        start, stop = self.first
        return self.at(start + 1, stop), self.at(start, stop - 1)

    def over_longer(self, side: int, values: NDArray[Any]) -> NDArray[Any]:
        """The greatest value among the candidates that are one word longer on the left (0) or right (1)."""
        greatest = np.zeros(len(self) + 1, values.dtype)
        np.maximum.at(greatest, self.shorter[side], values)
        return greatest[:-1]

    @cached_property
    def _grid(self) -> NDArray[np.int32]:
        grid = np.full(len(self.text.word) * (MOST_WORDS + 1), -1, np.int32)
        grid[self.start * (MOST_WORDS + 1) + (self.stop - self.start)] = self.owner
        return grid


def identities(hashes: NDArray[np.uint64], paper: NDArray[np.integer] | int = 0) -> NDArray[np.uint64]:
    """A phrase's hash with its paper in the lowest bits, so that sorting by identity sorts by hash too."""
    return (hashes & ~_PAPER_BITS) | np.asarray(paper, np.uint64)


def find_candidates(text: Text, precedents: Precedents) -> Candidates:
    needs_repeating = ~text.in_front & (text.rest_length >= SHORT_REST)[text.paper]
    role = text.role
    if needs_repeating.any():
        role = role * ~(needs_repeating & (text.uses() == 1)[text.entry])
    start, stop, phrase = _spans(text, role, precedents)
    identity = identities(phrase, text.paper[start])
    order = identity.argsort()
    identity = identity[order]
    edges = np.ones(len(order) + 1, bool)
    edges[1:-1] = identity[1:] != identity[:-1]
    kept = ~(edges[:-1] & edges[1:] & needs_repeating[stop - 1][order])
    order, identity, edges = order[kept], identity[kept], np.append(edges[:-1][kept], True)
    bounds = np.flatnonzero(edges)
    return Candidates(text, start[order], stop[order], bounds, identity[bounds[:-1]])


def _spans(text: Text, role: NDArray[np.uint16], precedents: Precedents) -> list[NDArray[Any]]:
    """The start, stop and hash of every occurrence."""
    hashes = text.words.hashes
    continues = (role & CONTINUES > 0) & text.joined
    start = np.flatnonzero(role & OPENS)
    phrase, seen = hashes.value[text.word[start]], role[start]
    found = []
    for size in range(1, MOST_WORDS + 1):
        is_whole = (role[start + (size - 1)] & CLOSES > 0) & (seen & MEANS > 0)
        linked = np.flatnonzero(is_whole & (seen & LINKS > 0))
        is_whole[linked] = precedents.were_listed(phrase[linked])
        whole = np.flatnonzero(is_whole)
        found.append((start[whole], start[whole] + size, phrase[whole]))
        longer = np.flatnonzero(continues[start + size])
        start = start[longer]
        added = text.word[start + size]
        phrase = phrase[longer] * hashes.shift[added] + hashes.value[added]
        seen = seen[longer] | role[start + size]
    return list(map(np.concatenate, zip(*found, strict=True)))


def runs(starts: NDArray[np.intp], sizes: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Runs of consecutive numbers end to end, and their bounds.

    >>> [array.tolist() for array in runs(np.array([7, 2]), np.array([2, 3]))]
    [[7, 8, 2, 3, 4], [0, 2, 5]]
    """
    return ranges(starts, sizes)[1], np.append(0, sizes.cumsum())
