"""Papers as arrays of words. A paper's front is its title and abstract, or else its opening."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.corpus import ALL_PARTS, Chunk, Corpus
from textfs_cli.keywords.words import CLOSES, HYPHEN, LABEL, LATIN, MEANS, OPENS, SPACE, Words

# The parts that are read, and the layer of each. The authors' keywords are not among them.
READ_PARTS = {"title": 1, "abstract": 2, "introduction": 3, "conclusion": 3, "body": 4}
PAPERS_AT_ONCE = 256
# In tokens, spaces among them.
_OPENING, _LONGEST_ABSTRACT = 300, 900


@dataclass(frozen=True)
class Text:
    """Some papers' words end to end, as rows of `words`. Each part of a paper ends in a line feed.

    `paper` counts from the first of `rows`. `gap` is the form of the space or hyphen before a word, or -1.
    `joined` says that a phrase may run on into the word, and `hyphenated` that it should.
    """

    words: Words
    rows: range
    word: NDArray[np.int32]
    role: NDArray[np.uint16]
    gap: NDArray[np.int32]
    joined: NDArray[np.bool_]
    hyphenated: NDArray[np.bool_]
    paper: NDArray[np.int32]
    layer: NDArray[np.int8]
    in_front: NDArray[np.bool_]
    # (papers, READ_PARTS): how many words each has.
    sizes: NDArray[np.intp]

    @cached_property
    def runs_on(self) -> NDArray[np.bool_]:
        """Whether each word and the one before are both meaningful, with no boundary between them."""
        means = self.role & MEANS > 0
        return self.joined & means & np.roll(means, 1)

    @cached_property
    def front(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.in_front)

    def in_each_front(self, flags: np.uint16 | int = 0) -> NDArray[np.intp]:
        """How many words of each paper's front have all these flags."""
        chosen = self.front[self.role[self.front] & flags == flags]
        return np.bincount(self.paper[chosen], minlength=len(self.rows))

    @cached_property
    def rest_length(self) -> NDArray[np.intp]:
        return self.sizes.sum(axis=1) - self.in_each_front()

    @cached_property
    def english(self) -> NDArray[np.bool_]:
        return self.in_each_front(MEANS | LATIN) > 0.7 * self.in_each_front(MEANS)

    @cached_property
    def entry(self) -> NDArray[np.intp]:
        """A number for each word, shared by its term's uses in one paper. Function words all have 0."""
        means = np.flatnonzero(self.role & MEANS)
        terms = self.words.term[self.word[means]] * len(self.rows) + self.paper[means]
        entry = np.zeros(len(self.word), np.intp)
        entry[means] = np.unique(terms, return_inverse=True)[1] + 1
        return entry

    def uses(self, among: NDArray[np.bool_] | slice = slice(None)) -> NDArray[np.intp]:
        """How often each `entry` occurs among these words."""
        counts = np.bincount(self.entry[among], minlength=self.entry.max(initial=0) + 1)
        counts[0] = 0
        return counts

    def spelled(self, start: int, stop: int) -> list[int]:
        """The forms of these words and of the gaps between them."""
        return [form for form in self._with_gaps[2 * start + 1 : 2 * stop].tolist() if form >= 0]

    @cached_property
    def _with_gaps(self) -> NDArray[np.int32]:
        return np.stack([self.gap, self.word], axis=1).ravel()


def whole_papers(corpus: Corpus) -> Iterator[Chunk]:
    return corpus.chunks(list(READ_PARTS), most_rows=PAPERS_AT_ONCE)


def fronts(corpus: Corpus) -> Iterator[Chunk]:
    """The papers cut off after their fronts."""
    spans, parts = corpus.spans.copy(), [ALL_PARTS.index(part) for part in READ_PARTS]
    lengths = spans[:, parts, 1] - spans[:, parts, 0]
    room = _front_length(lengths)[:, np.newaxis] + 1 - (lengths.cumsum(axis=1) - lengths)
    spans[:, parts, 1] = spans[:, parts, 0] + room.clip(0, lengths)
    for chunk in whole_papers(replace(corpus, spans=spans)):
        if len(chunk.tokens):
            chunk.tokens[chunk.lengths.sum(axis=1).cumsum() - 1] = corpus.forms.index("\n")
        yield chunk


def _front_length(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    title, abstract, *_ = lengths.T
    wanted = title + np.where(abstract, abstract.clip(max=_LONGEST_ABSTRACT), _OPENING)
    front: NDArray[np.int64] = np.minimum(wanted, lengths.sum(axis=1))
    return front


def read_text(chunk: Chunk, words: Words) -> Text:
    roles = words.role[chunk.tokens]
    place = np.flatnonzero(roles & (SPACE | HYPHEN) == 0)
    word, role = chunk.tokens[place], roles[place]
    sizes = np.diff(place.searchsorted(chunk.lengths.cumsum()), prepend=0).reshape(chunk.lengths.shape)
    paper = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes.sum(axis=1))
    layer = np.repeat(np.tile(np.fromiter(READ_PARTS.values(), np.int8), len(sizes)), sizes.ravel())
    lengths = chunk.lengths.sum(axis=1)
    in_front = place < (lengths.cumsum() - lengths + _front_length(chunk.lengths))[paper]

    skipped = np.diff(place, prepend=-1) - 1
    gap = np.where(skipped > 0, chunk.tokens[place - 1], -1)
    hyphenated = (skipped == 1) & (roles[place - 1] & HYPHEN > 0)
    # Between two Chinese words a space is a boundary.
    joined = (skipped == 0) | hyphenated | ((skipped == 1) & ((role | np.roll(role, 1)) & LATIN > 0))
    text = Text(words, chunk.rows, word, role, gap, joined, hyphenated, paper, layer, in_front, sizes)
    _keep_compounds_whole(text)
    return text


def _keep_compounds_whole(text: Text) -> None:
    """No phrase starts or ends inside 维生素D, T细胞 or 2型糖尿病."""
    labels = np.flatnonzero(text.role & LABEL)
    before, after = text.words.reach[text.word[labels]].T
    # A front may have been cut off just after the label.
    takes_two = (after > text.words.length[text.word[labels + 1]]) & (text.role[labels + 1] > 0)
    insides = np.concatenate([labels[before > 0], labels[after > 0] + 1, labels[takes_two] + 2])
    text.joined[insides] = True
    text.role[insides - 1] &= ~CLOSES
    text.role[insides] &= ~OPENS
