"""Document-by-term count matrices."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.corpus import Chunk, Corpus
from textfs_cli.core.document import PARTS
from textfs_cli.core.parallel import Workers
from textfs_cli.text.phrases import PhraseFinder, hash_keys

# From a chunk's tokens: where something was found, and its column.
Occurrences = Callable[[NDArray[np.int32]], tuple[NDArray[np.intp], NDArray[np.integer]]]


def count_occurrences(
    corpus: Corpus, parts: Sequence[str], width: int, find: Occurrences, workers: Workers | None = None
) -> csr_array:
    """Tally what `find` finds into a float32 matrix, (documents, width), with sorted indices."""

    def tally(chunk: Chunk) -> tuple[NDArray[np.intp], NDArray[np.int32], NDArray[np.float32]]:
        places, columns = find(chunk.tokens)
        origins = np.arange(len(chunk.rows) + 1, dtype=np.int32) * np.int32(width)
        cells = np.repeat(origins[:-1], chunk.lengths.sum(axis=1))[places] + columns.astype(
            np.int32, copy=False
        )
        cells.sort()
        edges = np.ones(len(cells) + 1, bool)
        np.not_equal(cells[1:], cells[:-1], out=edges[1:-1])
        firsts = np.flatnonzero(edges)
        distinct = cells[firsts[:-1]]
        per_row = np.diff(np.searchsorted(distinct, origins))
        return per_row, distinct - np.repeat(origins[:-1], per_row), np.diff(firsts).astype(np.float32)

    if not len(corpus):
        return csr_array((0, width), dtype=np.float32)
    # A chunk's cells are numbered in 32 bits, which sort twice as fast as 64.
    chunks = corpus.chunks(parts, most_rows=np.iinfo(np.int32).max // max(width, 1))
    tallies = (workers or Workers()).threads(tally, chunks)
    per_row, indices, counts = map(np.concatenate, zip(*tallies, strict=True))
    row_starts = np.concatenate([[0], per_row.cumsum()])
    if len(indices) <= np.iinfo(np.int32).max:
        row_starts = row_starts.astype(np.int32)
    return csr_array((counts, indices, row_starts), shape=(len(corpus), width))


def count_terms(corpus: Corpus, parts: Sequence[str] = PARTS, workers: Workers | None = None) -> csr_array:
    """Count the single tokens in `parts`, with a column for each of `corpus.terms`."""

    def find(tokens: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        found = corpus.term_of_form.take(tokens)
        places = np.flatnonzero(found >= 0)
        return places, found[places]

    return count_occurrences(corpus, parts, len(corpus.terms), find, workers)


def count_phrases(
    corpus: Corpus, keys: Sequence[str], parts: Sequence[str] = PARTS, workers: Workers | None = None
) -> csr_array:
    """Count the runs of one or more tokens that spell each of the distinct `keys`."""
    finder = PhraseFinder(hash_keys(corpus.form_keys), keys)

    def find(tokens: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        matches = finder.find(tokens)
        return matches.start, matches.phrase

    return count_occurrences(corpus, parts, len(keys), find, workers)
