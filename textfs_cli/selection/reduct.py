"""Paper 3's rough-set reduct: attributes that keep each row's distribution of decisions, and no more."""

from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from textfs_cli.core.messages import counted, log
from textfs_cli.core.numeric import Integers, Mask
from textfs_cli.selection.class_correlation import (
    correlation,
    frequencies,
    rank_by_correlation,
    rank_typical_terms,
    typical,
)
from textfs_cli.selection.ranking import Ranking, Sample

CANDIDATES = 2000

# A word that occurs this often in a document is taken as one of its topics.
_TOPIC_COUNT = 10
_TOPIC_WORDS_PER_CLASS = 1.5


def reduce_terms(
    counts: csr_array,
    classes: Integers,
    top: int | None = None,
    *,
    candidates: int | None = None,
    min_count: int | None = None,
    threshold: float | None = None,
) -> Ranking:
    """The reduct of the best `candidates` by Q, where a cell says whether the term occurs."""
    ranking = rank_by_correlation(Sample(counts, classes), None, min_count=min_count, threshold=threshold)
    if threshold is None:
        ranking = ranking.take(_keeping_order(counts[:, ranking.columns], classes, ranking.classes >= 0))
    chosen = ranking.columns[: candidates or (CANDIDATES if threshold is None else None)]
    return _filled(ranking, reduct(counts[:, chosen] > 0, classes), top, "term")


def _keeping_order(counts: csr_array, classes: Integers, has_class: Mask) -> Integers:
    """The order of keeping: a few topic words for each class, then the terms that are rare outside a class.

    Any common word tells documents apart by chance, so each that a reduct keeps displaces several that tell
    classes apart. Only the best topic words are worth that.
    """
    sizes = np.bincount(classes)
    topical = rank_typical_terms(frequencies(counts, classes, _TOPIC_COUNT, len(sizes)), sizes)
    topics = topical.columns[: int(_TOPIC_WORDS_PER_CLASS * len(sizes))]
    specific = has_class & typical(frequencies(counts, classes, 1, len(sizes)), sizes, 1).any(axis=0)
    order = np.argsort(~specific, kind="stable")
    return np.append(topics, order[~np.isin(order, topics)])


def reduce_attributes(values: Integers, decisions: Integers, top: int | None = None) -> Ranking:
    """The reduct of a table whose values are numbered from 0. An attribute has the Q of its best value."""
    rows, width = values.shape
    bounds = np.append(0, (values.max(axis=0) + 1).cumsum())
    cells = (np.ones(values.size, np.int8), (values + bounds[:-1]).ravel(), np.arange(rows + 1) * width)
    q = correlation(frequencies(csr_array(cells), decisions, 1, int(decisions.max()) + 1))
    scores = np.maximum.reduceat(q.max(axis=0), bounds[:-1])
    order = np.argsort(-scores.astype(np.float32), kind="stable")
    ranking = Ranking(order, scores[order], np.full(width, -1))
    return _filled(ranking, reduct(csr_array(values[:, order]), decisions), top, "attribute")


def _filled(ranking: Ranking, kept: Mask, top: int | None, noun: str) -> Ranking:
    """Those of the first columns that are `kept`, followed by the best others until there are `top`."""
    core = np.flatnonzero(kept)
    log.info("The reduct keeps %s of %s", f"{len(core):,}", counted(len(kept), noun))
    if top and top < len(core):
        log.warning(
            "--top %d cuts the reduct of %s, so the result is no reduct", top, counted(len(core), noun)
        )
    order = np.append(core, np.delete(np.arange(len(ranking.columns)), core))[: top or len(core)]
    return ranking.take(order)


def reduct(table: csr_array, decisions: Integers) -> Mask:
    """Which columns of `table` remain when each, from the last to the first, is dropped if it can be.

    The cross entropy of dropping one is 0 just when the rows that it alone told apart have the same
    distribution of decisions. One pass is enough: what cannot go now cannot go later.

    >>> reduct(csr_array([[0, 0, 0], [1, 0, 1], [0, 1, 1]]), np.array([0, 1, 1])).tolist()
    [True, True, False]
    """
    table = csr_array(table, dtype=np.int64, copy=True)
    table.eliminate_zeros()
    groups = _number_rows(table)
    tallies = csr_array((np.ones(len(groups), np.int64), (groups, decisions)))
    tallies.data //= np.repeat(np.gcd.reduceat(tallies.data, tallies.indptr[:-1]), np.diff(tallies.indptr))
    distinct, distributions = table[np.unique(groups, return_index=True)[1]], _number_rows(tallies)
    return next(kept for seed in count() if (kept := _try_reduct(distinct, distributions, seed)) is not None)


def _number_rows(matrix: csr_array) -> Integers:
    """A number for each row, which equal rows share."""
    matrix.sort_indices()
    rows = map(slice, matrix.indptr, matrix.indptr[1:])
    keys = ((matrix.indices[row].tobytes(), matrix.data[row].tobytes()) for row in rows)
    numbers: dict[tuple[bytes, bytes], int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def _try_reduct(table: csr_array, distributions: Integers, seed: int) -> Mask | None:
    """Compare rows by signature, the sum of a random number for each of their values. None if two collide.

    Equal rows always have equal signatures, so a column is never dropped wrongly; and it is kept only for
    two rows that have been compared value by value.
    """
    columns = csc_array(table)
    shares = _random_numbers(columns, seed)
    signatures = np.zeros(table.shape[0], np.uint64)
    np.add.at(signatures, columns.indices, shares)
    kept = np.zeros(table.shape[1], bool)
    # Columns that can go together can go one by one, so the stride doubles for as long as they can.
    end, stride = len(kept), 1
    while end:
        start = max(end - stride, 0)
        cells = slice(columns.indptr[start], columns.indptr[end])
        without = signatures.copy()
        np.subtract.at(without, columns.indices[cells], shares[cells])
        order = without.argsort()
        clashes = np.flatnonzero((np.diff(without[order]) == 0) & (np.diff(distributions[order]) != 0))
        if not len(clashes):
            signatures, end, stride = without, start, 2 * stride
        elif end - start > 1:
            stride = (end - start) // 2
        else:
            one, other = table[order[clashes[0] : clashes[0] + 2]].toarray()
            if (one != other)[:start].any() or (one != other)[kept].any():
                return None
            kept[start], end = True, start
    return kept


def _random_numbers(columns: csc_array, seed: int) -> NDArray[np.uint64]:
    """For each stored cell, a number that depends only on its column and value."""
    sizes = columns.max(axis=0).toarray() + 1
    numbers = np.random.default_rng(seed).integers(0, 2**64, sizes.sum(), dtype=np.uint64)
    return numbers[np.repeat(sizes.cumsum() - sizes, np.diff(columns.indptr)) + columns.data]
