"""Paper 3's rough-set reduct: a least set of attributes that keeps every row's distribution of decisions."""

from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from textfs_cli.features.class_correlation import Integers, Ranking, rank_by_correlation

CANDIDATES = 2000


def reduct(table: csr_array, decisions: Integers) -> NDArray[np.bool_]:
    """Which columns of `table`, whose values are numbered from 0, remain when each is dropped if it can be.

    The last column is tried first. The cross entropy of dropping one is 0 just when the rows that it alone
    told apart have the same distribution. One pass is enough: what cannot go now cannot go later.

    >>> reduct(csr_array([[0, 0, 0], [1, 0, 1], [0, 1, 1]]), np.array([0, 1, 1])).tolist()
    [True, True, False]
    """
    table, profiles = _distinct_rows(table, decisions)
    return next(kept for seed in count() if (kept := _try_reduct(table, profiles, seed)) is not None)


def _distinct_rows(table: csr_array, decisions: Integers) -> tuple[csr_array, Integers]:
    """One row of each equivalence class, and a number that classes with equal distributions share."""
    table = csr_array(table, dtype=np.int64, copy=True)
    table.eliminate_zeros()
    table.sort_indices()
    numbers: dict[tuple[bytes, bytes], int] = {}
    rows = map(slice, table.indptr, table.indptr[1:])
    keys = ((table.indices[row].tobytes(), table.data[row].tobytes()) for row in rows)
    groups = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    tallies = csr_array((np.ones(len(groups), np.int64), (groups, decisions)))
    lowest_terms = tallies.data // np.repeat(
        np.gcd.reduceat(tallies.data, tallies.indptr[:-1]), np.diff(tallies.indptr)
    )
    numbers = {}
    rows = map(slice, tallies.indptr, tallies.indptr[1:])
    keys = ((tallies.indices[row].tobytes(), lowest_terms[row].tobytes()) for row in rows)
    profiles = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return table[np.unique(groups, return_index=True)[1]], profiles


def _try_reduct(table: csr_array, profiles: Integers, seed: int) -> NDArray[np.bool_] | None:
    """A row's signature sums a random number for each of its values. None if two signatures collide.

    Equal rows always have equal signatures, so a column is never dropped wrongly; and it is kept only for
    two rows that have been compared value by value.
    """
    columns = csc_array(table)
    shares = _random_numbers(columns, seed)
    signatures = csc_array((shares, columns.indices, columns.indptr), table.shape) @ np.ones(
        table.shape[1], np.uint64
    )
    kept = np.ones(table.shape[1], bool)
    for column in reversed(range(len(kept))):
        cells = slice(*columns.indptr[column : column + 2])
        without = signatures.copy()
        without[columns.indices[cells]] -= shares[cells]
        kept[column] = False
        order = without.argsort()
        clashes = np.flatnonzero((np.diff(without[order]) == 0) & (np.diff(profiles[order]) != 0))
        if not len(clashes):
            signatures = without
            continue
        one, other = table[order[clashes[0] : clashes[0] + 2]].toarray()
        if (one != other)[kept].any():
            return None
        kept[column] = True
    return kept


def _random_numbers(columns: csc_array, seed: int) -> NDArray[np.uint64]:
    """For each stored cell, a number that depends only on its column and value."""
    values = (
        np.atleast_1d(columns.max(axis=0).toarray()) + 1 if columns.nnz else np.ones(columns.shape[1], int)
    )
    numbers = np.random.default_rng(seed).integers(0, 2**64, values.sum(), dtype=np.uint64)
    return numbers[np.repeat(values.cumsum() - values, np.diff(columns.indptr)) + columns.data]


def reduce_terms(
    counts: csr_array,
    classes: Integers,
    top: int | None = None,
    *,
    candidates: int | None = None,
    min_count: int | None = None,
    threshold: float | None = None,
) -> Ranking:
    """The reduct of the best `candidates` by Q, in their order; then, up to `top`, the best of the others."""
    ranking = rank_by_correlation(counts, classes, min_count=min_count, threshold=threshold)
    chosen = ranking.columns[: candidates or (CANDIDATES if threshold is None else None)]
    return filled(ranking, reduct(counts[:, chosen] > 0, classes), top)


def filled(ranking: Ranking, kept: NDArray[np.bool_], top: int | None) -> Ranking:
    """Those of the first columns that are `kept`, followed by others until there are `top`."""
    core = np.flatnonzero(kept)
    order = np.append(core, np.delete(np.arange(len(ranking.columns)), core))[: top or len(core)]
    return Ranking(ranking.columns[order], ranking.scores[order], ranking.classes[order], ranking.min_count)
