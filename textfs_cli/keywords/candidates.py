"""The phrases that could be keywords: short runs of words that cross no punctuation or function word."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.corpus import Chunk
from textfs_cli.keywords.words import CLOSES, CONTINUES, HYPHEN, LATIN, MEANS, OPENS, SPACE, Words

# The parts that are read, and the layer of each. The authors' keywords are not among them.
READ_PARTS = {"title": 1, "abstract": 2, "introduction": 3, "conclusion": 3, "body": 4}
MOST_WORDS = 6
_SALT = np.uint64(0xD6E8FEB86659FD93)


class Text(NamedTuple):
    """Some papers' words end to end, as rows of `Words`. Each part of a paper ends in a line feed.

    `gap` is the form of the space or hyphen before a word, or -1. `joined` says that a phrase may run on
    into the word, and `hyphenated` that it should.
    """

    word: NDArray[np.int32]
    role: NDArray[np.uint8]
    gap: NDArray[np.int32]
    joined: NDArray[np.bool_]
    hyphenated: NDArray[np.bool_]
    paper: NDArray[np.int32]
    layer: NDArray[np.int8]

    def runs_on(self) -> NDArray[np.bool_]:
        """Whether each word and the one before are both meaningful, with no boundary between them."""
        means = self.role & MEANS > 0
        return self.joined & means & np.roll(means, 1)


@dataclass(frozen=True)
class Candidates:
    """Occurrences, grouped by paper and phrase: candidate i has those from `bounds[i]` to `bounds[i + 1]`.

    `phrase` is the hash of each candidate's key. Candidates are sorted by `identity`, which adds the paper.
    """

    start: NDArray[np.intp]
    stop: NDArray[np.intp]
    bounds: NDArray[np.intp]
    phrase: NDArray[np.uint64]
    identity: NDArray[np.uint64]

    def __len__(self) -> int:
        return len(self.phrase)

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

    def total(self, chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
        """How many of each candidate's occurrences are chosen."""
        return np.bincount(self.owner[chosen], minlength=len(self))

    def earliest(self, penalty: NDArray[Any] | int = 0) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The start and stop of each candidate's first occurrence among those with the least penalty."""
        packed = (np.int64(1 << 48) * penalty) | (self.start << 4) | (self.stop - self.start)
        least = np.full(len(self), np.iinfo(np.int64).max)
        np.minimum.at(least, self.owner, packed)
        start = (least >> 4) & ((1 << 44) - 1)
        return start, start + (least & 15)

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
        grid = np.full((self.stop.max(initial=0) + 1) * (MOST_WORDS + 1), -1, np.int32)
        grid[self.start * (MOST_WORDS + 1) + (self.stop - self.start)] = self.owner
        return grid


def read_text(chunk: Chunk, words: Words) -> tuple[Text, NDArray[np.bool_]]:
    """A chunk of `READ_PARTS` as text, and whether each paper is in English."""
    roles = words.role[chunk.tokens]
    place = np.flatnonzero(roles & (SPACE | HYPHEN) == 0)
    word, role = chunk.tokens[place], roles[place]
    sizes = np.diff(place.searchsorted(chunk.lengths.cumsum()), prepend=0).reshape(chunk.lengths.shape)
    paper = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes.sum(axis=1))
    layer = np.repeat(np.tile(np.fromiter(READ_PARTS.values(), np.int8), len(sizes)), sizes.ravel())

    skipped = np.diff(place, prepend=-1) - 1
    gap = np.where(skipped > 0, chunk.tokens[place - 1], -1)
    hyphenated = (skipped == 1) & (roles[place - 1] & HYPHEN > 0)
    # Between two Chinese words a space is a boundary.
    joined = (skipped == 0) | hyphenated | ((skipped == 1) & ((role | np.roll(role, 1)) & LATIN > 0))

    meaningful, latin = (
        np.bincount(paper[role & flags == flags], minlength=len(sizes)) for flags in (MEANS, MEANS | LATIN)
    )
    english = latin > 0.7 * meaningful
    if english.any():
        word = np.where(english[paper], words.in_english[word], word)
    text = Text(word, words.role[word], gap, joined, hyphenated, paper, layer)
    _keep_compounds_whole(text, words)
    return text, english


def _keep_compounds_whole(text: Text, words: Words) -> None:
    """No phrase starts or ends inside 维生素D, T细胞 or 2型糖尿病."""
    labels = np.flatnonzero(words.reach.any(axis=1)[text.word])
    before, after = words.reach[text.word[labels]].T
    takes_two = after > words.length[text.word[labels + 1]]
    insides = np.concatenate([labels[before > 0], labels[after > 0] + 1, labels[takes_two] + 2])
    text.joined[insides] = True
    text.role[insides - 1] &= ~CLOSES
    text.role[insides] &= ~OPENS


def find_candidates(text: Text, words: Words) -> Candidates:
    role = text.role
    continues = (role & CONTINUES > 0) & text.joined
    start = np.flatnonzero(role & OPENS)
    phrase, seen = words.hashes.value[text.word[start]], role[start]
    found = []
    for size in range(1, MOST_WORDS + 1):
        whole = np.flatnonzero((role[start + (size - 1)] & CLOSES > 0) & (seen & MEANS > 0))
        found.append((start[whole], start[whole] + size, phrase[whole]))
        longer = np.flatnonzero(continues[start + size])
        start = start[longer]
        added = text.word[start + size]
        phrase = phrase[longer] * words.hashes.shift[added] + words.hashes.value[added]
        seen = seen[longer] | role[start + size]
    start, stop, phrase = map(np.concatenate, zip(*found, strict=True))
    identity = salted(phrase, text.paper[start])
    order = identity.argsort()
    identity = identity[order]
    edges = np.ones(len(order) + 1, bool)
    edges[1:-1] = identity[1:] != identity[:-1]
    bounds = np.flatnonzero(edges)
    return Candidates(start[order], stop[order], bounds, phrase[order[bounds[:-1]]], identity[bounds[:-1]])


def salted(phrase: NDArray[np.uint64], group: NDArray[np.integer]) -> NDArray[np.uint64]:
    """Hashes that tell the same phrase in different groups apart."""
    return phrase + group.astype(np.uint64) * _SALT
