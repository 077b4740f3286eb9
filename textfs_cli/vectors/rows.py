"""Counts to weighted rows: the arithmetic that every weighting shares."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.numeric import Floats32, Integers

# Documents as rows: sparse weighted terms, or dense coordinates.
Points: TypeAlias = csr_array | Floats32

# Half a document, shared among the classes, is added to each term's count, so that a rare term weighs less.
_SMOOTHING = 0.5
# Even a term that is spread evenly keeps some weight.
_LEAST_CONCENTRATION = 0.01


def with_values(matrix: csr_array, values: NDArray[np.number]) -> csr_array:
    """The same cells, holding other values."""
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def membership(classes: NDArray[np.integer], weights: NDArray[np.floating], count: int) -> csr_array:
    """(documents, `count`), with each document's weight in the column of its class."""
    rows = np.arange(len(classes) + 1, dtype=np.int32)
    return csr_array((weights, classes.astype(np.int32), rows), shape=(len(classes), count))


def members(groups: NDArray[np.integer], count: int, dtype: type = np.float64) -> csr_array:
    """A (`count`, len(groups)) matrix whose product with another sums its rows by group."""
    return membership(groups, np.ones(len(groups), dtype), count).T.tocsr()


def dense(matrix: csr_array | NDArray[Any]) -> NDArray[Any]:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray())


def scale_rows(matrix: csr_array, length: float = 1) -> csr_array:
    """Give every row that is not empty this length, in place."""
    norms = np.sqrt(with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1], np.float32))
    matrix.data *= np.repeat(length / np.where(norms > 0, norms, 1), np.diff(matrix.indptr))
    return matrix


def weigh(counts: csr_array, weights: Floats32, length: float = 1) -> csr_array:
    """(1 + ln count) * the term's weight, with each row scaled to `length`."""
    values = np.log(counts.data)
    values += 1
    values *= weights.take(counts.indices)
    return scale_rows(with_values(counts, values), length)


def _idf(df: NDArray[np.number], documents: float) -> Floats32:
    return (np.log((1 + documents) / (1 + df)) + 1).astype(np.float32)


def tfidf(counts: csr_array) -> csr_array:
    return weigh(counts, _idf(np.bincount(counts.indices, minlength=counts.shape[1]), counts.shape[0]))


def term_weights(counts: csr_array, classes: Integers, copies: Floats32) -> Floats32:
    """Each column's IDF; or, given two classes or more, sqrt(IDF * how concentrated it is in a few classes).

    Concentration is 1 - H / ln(classes), where H is the entropy of the term's rates in the classes, scaled to
    sum to 1. A column that is empty has the weight 0.
    """
    sizes, width = np.bincount(classes, copies), counts.shape[1]
    table = membership(classes, copies, len(sizes)).T.tocsr() @ with_values(counts, np.ones_like(counts.data))
    df = np.bincount(table.indices, table.data, width)
    weights = _idf(df, sizes.sum()) * (df > 0)
    if len(sizes) < 2:
        return weights
    # Every class starts from the same rate, so only the cells that hold the term need visiting.
    base = _SMOOTHING / sizes.sum()
    rates = table.data / np.repeat(sizes, np.diff(table.indptr)) + base
    total = np.bincount(table.indices, rates - base, width) + len(sizes) * base
    empty = base * np.log(base)
    logs = np.bincount(table.indices, rates * np.log(rates) - empty, width) + len(sizes) * empty
    concentration = 1 - (np.log(total) - logs / total) / np.log(len(sizes))
    return np.sqrt(weights * (concentration + _LEAST_CONCENTRATION)).astype(np.float32)
