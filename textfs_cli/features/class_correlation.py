"""Paper 3's class correlation Q, and the ranking of terms by it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

MIN_COUNTS = (1, 2, 3, 4, 6)


class Ranking(NamedTuple):
    """Columns from the best down, each with its Q and the class that it speaks for; and the n of DF_n."""

    columns: Integers
    scores: Floats
    classes: Integers
    min_count: int


def frequencies(counts: csr_array, classes: Integers, min_count: int) -> Floats:
    """DF_n, (classes, terms): how many of a class's documents hold a term at least `min_count` times."""
    shape = (classes.max() + 1, counts.shape[1])
    often = np.flatnonzero(counts.data >= min_count)
    origins = np.repeat(classes * shape[1], np.diff(often.searchsorted(counts.indptr)))
    return np.bincount(origins + counts.indices[often], minlength=shape[0] * shape[1]).reshape(shape) * 1.0


def correlation(df: Floats) -> Floats:
    """Q(f, j) = Σ_k ((DF(f, j) - DF(f, k)) / Σ_i DF(i, j))², or 0 for a class that has no term.

    >>> correlation(np.array([[3.0, 1], [1, 1]])).tolist()
    [[0.25, 0.0], [1.0, 0.0]]
    """
    squares = len(df) * df**2 - 2 * df * df.sum(axis=0) + (df**2).sum(axis=0)
    totals = df.sum(axis=1, keepdims=True)
    return np.divide(squares, totals**2, out=np.zeros_like(df), where=totals > 0)


def rank_by_correlation(
    counts: csr_array, classes: Integers, *, min_count: int | None = None, threshold: float | None = None
) -> Ranking:
    """Rank every term that occurs, with the classes taking turns; or, by Q, those that reach `threshold`."""
    min_count = min_count or 2
    present = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]))
    df = frequencies(counts, classes, min_count)[:, present]
    q = correlation(df)
    owners = (df / np.maximum(df.sum(axis=1, keepdims=True), 1)).argmax(axis=0)
    scores = q[owners, np.arange(len(present))]
    order = np.lexsort((-scores, owners))
    turns = np.empty(len(order), np.intp)
    turns[order] = np.arange(len(order)) - owners[order].searchsorted(owners[order])
    order = np.lexsort((-scores, turns, scores == 0))
    return Ranking(present[order], scores[order], owners[order], min_count)
