"""A corpus counted once: all that selectors and classifiers need of it, small enough to send to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from textfs_cli.core.corpus import ALL_PARTS, Corpus
from textfs_cli.core.document import LAYERS, PARTS
from textfs_cli.core.numeric import Integers, ranges
from textfs_cli.core.parallel import Workers
from textfs_cli.text.counting import count_phrases, count_terms

# The stretches of a document that are counted apart: all of it, its title and keywords, and its first tokens.
WHOLE, HEAD, OPENING = range(3)
OPENING_TOKENS = 150
_BATCH = 1000
_READING_ORDER = ("title", "keywords", "abstract", "introduction", "body", "conclusion")


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """How often each of `keys` occurs: as a run of tokens if they were `listed`, or else as a single token.

    `blocks` has a matrix for each stretch, with a row per distinct text. `rows` gives each document's
    row there, and `labels` its label.
    """

    keys: list[str]
    listed: bool
    blocks: tuple[csr_array, ...]
    rows: Integers
    labels: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.rows)

    def matrix(self, block: int = WHOLE) -> csr_array:
        """A new float32 matrix, (documents, keys)."""
        return self.blocks[block][self.rows]

    def subset(self, documents: ArrayLike | slice) -> Self:
        """Some documents, such as a fold, given as numbers or as a mask. Nothing is copied."""
        chosen = documents if isinstance(documents, slice) else np.asarray(documents)
        return replace(self, rows=self.rows[chosen], labels=self.labels[chosen])

    def batches(self) -> list[Self]:
        """The documents a few at a time, so that what is made from them stays small."""
        return [self.subset(slice(first, first + _BATCH)) for first in range(0, len(self), _BATCH)]

    def distinct(self) -> tuple[Self, Integers]:
        """One of each text and label, in an order that ignores file names, and each document's place."""
        classes = np.unique(self.labels, return_inverse=True)[1]
        _, firsts, places = np.unique(self.rows * len(self) + classes, return_index=True, return_inverse=True)
        return self.subset(firsts), places

    def restricted(self, keys: list[str]) -> Self:
        """The columns of the distinct `keys`, in their order. One that was not counted is empty."""
        if keys == self.keys:
            return self
        known = {key: column for column, key in enumerate(self.keys)}
        columns = np.array([known.get(key, -1) for key in keys], np.intp)
        return replace(self, keys=keys, blocks=tuple(_take_columns(block, columns) for block in self.blocks))


def _take_columns(matrix: csr_array, columns: Integers) -> csr_array:
    rows, width = matrix.shape
    taken = csr_array((matrix.data, matrix.indices, matrix.indptr), shape=(rows, width + 1))[:, columns]
    taken.sort_indices()
    return taken


def _openings(corpus: Corpus) -> Corpus:
    """A corpus whose bodies are the first tokens of each document, and which has no other part."""
    spans = corpus.spans[:, [ALL_PARTS.index(part) for part in _READING_ORDER]]
    starts, lengths = spans[:, :, 0], spans[:, :, 1] - spans[:, :, 0]
    taken = (OPENING_TOKENS - (lengths.cumsum(axis=1) - lengths)).clip(0, lengths)
    # The document's last token, a line feed, closes it, so that no phrase runs on into the next.
    ends = np.where(lengths > 0, starts + lengths, 0).max(axis=1)
    starts, taken = np.column_stack([starts, ends - 1]), np.column_stack([taken, ends > 0])
    sizes, spans = taken.sum(axis=1), np.zeros_like(corpus.spans)
    spans[:, ALL_PARTS.index("body")] = np.column_stack([sizes.cumsum() - sizes, sizes.cumsum()])
    return replace(corpus, tokens=corpus.tokens[ranges(starts.ravel(), taken.ravel())[1]], spans=spans)


def count(corpus: Corpus, keys: Sequence[str] | None = None, workers: Workers | None = None) -> Counts:
    """Count the words and phrases of a feature list, or else every one of `corpus.terms`."""
    contents = [entry.content for entry in corpus.entries]
    numbers = {content: number for number, content in enumerate(sorted(set(contents)))}
    rows = np.array([numbers[content] for content in contents], np.intp)
    firsts = np.unique(rows, return_index=True)[1]
    texts = corpus.subset(firsts)
    stretches = (texts, PARTS), (texts, LAYERS[1]), (_openings(texts), ("body",))
    if keys is None:
        blocks = tuple(count_terms(cut, parts, workers=workers) for cut, parts in stretches)
        return Counts(corpus.terms, False, blocks, rows, corpus.labels)
    ordered = sorted(set(keys))
    blocks = tuple(count_phrases(cut, ordered, parts, workers) for cut, parts in stretches)
    return Counts(ordered, True, blocks, rows, corpus.labels)


def joined(first: Counts, second: Counts) -> Counts:
    """The documents of both, which may have been counted by different keys."""
    keys = sorted({*first.keys, *second.keys})
    first, second = first.restricted(keys), second.restricted(keys)
    blocks = tuple(vstack(pair, "csr") for pair in zip(first.blocks, second.blocks, strict=True))
    rows = np.append(first.rows, first.blocks[0].shape[0] + second.rows)
    return Counts(keys, first.listed, blocks, rows, np.append(first.labels, second.labels))
