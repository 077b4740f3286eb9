"""How well clusters agree with known classes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class ClusterScores(NamedTuple):
    nmi: float
    adjusted_rand: float
    purity: float


def cluster_scores(labels: ArrayLike, clusters: ArrayLike) -> ClusterScores:
    """Score one or more documents' clusters against their labels; both may be names or numbers.

    NMI divides the mutual information by the arithmetic mean of the two entropies. Purity is the share of
    documents that belong to their cluster's largest class.

    >>> cluster_scores(["a", "a", "b", "b"], [2, 2, 1, 1])
    ClusterScores(nmi=1.0, adjusted_rand=1.0, purity=1.0)
    """
    _, label_of, class_sizes = np.unique(labels, return_inverse=True, return_counts=True)
    _, cluster_of, cluster_sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    # Only the cells that are filled: there may be as many clusters as documents.
    cells, overlaps = np.unique(cluster_of * len(class_sizes) + label_of, return_counts=True)
    largest = np.zeros(len(cluster_sizes), np.intp)
    np.maximum.at(largest, cells // len(class_sizes), overlaps)
    purity = float(largest.sum() / len(label_of))
    if len(cells) == len(class_sizes) == len(cluster_sizes):
        return ClusterScores(1.0, 1.0, purity)

    entropies = _entropy(class_sizes) + _entropy(cluster_sizes)
    nmi = max(0.0, 2 * (entropies - _entropy(overlaps)) / entropies)
    in_class, in_cluster = _pairs(class_sizes), _pairs(cluster_sizes)
    by_chance = in_class * in_cluster / _pairs(class_sizes.sum(keepdims=True))
    adjusted_rand = (_pairs(overlaps) - by_chance) / ((in_class + in_cluster) / 2 - by_chance)
    return ClusterScores(nmi, adjusted_rand, purity)


def _entropy(sizes: NDArray[np.intp]) -> float:
    shares = sizes / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def _pairs(sizes: NDArray[np.intp]) -> int:
    return int((sizes * (sizes - 1) // 2).sum())
