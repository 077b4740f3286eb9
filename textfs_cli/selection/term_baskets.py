"""A corpus as baskets of terms."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.parallel import Workers
from textfs_cli.itemsets.baskets import Baskets, least_count
from textfs_cli.selection.transactions import transactions


def class_baskets(corpus: Corpus, support: Fraction, workers: Workers) -> dict[str, Baskets]:
    """Each class's transactions, cut down to its frequent terms so that only those need a written form."""
    counts, labels = transactions(corpus, workers)
    classes = {label: counts[labels == label] for label in sorted(set(corpus.labels.tolist()))}
    frequent = {label: _frequent(matrix, support) for label, matrix in classes.items()}
    columns = np.unique(np.concatenate(list(frequent.values())))
    written = dict(zip(columns.tolist(), corpus.written(columns), strict=True))
    baskets = {}
    for label, terms in frequent.items():
        matrix = classes[label][:, terms]
        baskets[label] = Baskets(
            [written[term] for term in terms.tolist()], matrix.indices, np.diff(matrix.indptr)
        )
    return baskets


def _frequent(matrix: csr_array, support: Fraction) -> NDArray[np.intp]:
    return np.flatnonzero(np.bincount(matrix.indices) >= least_count(support, matrix.shape[0]))
