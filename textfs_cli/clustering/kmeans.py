"""k-means with cosine distance, on rows of unit length, dense or sparse."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.vectors.rows import membership

Dense = NDArray[np.float32]
Rows: TypeAlias = Dense | csr_array
Clusters = NDArray[np.intp]

_MOST_ROUNDS = 100


def unit(rows: Dense) -> Dense:
    """Scale each row to length 1. One that is only rounding noise becomes 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, np.newaxis]
    return np.asarray(rows / np.where(lengths > 1e-5, lengths, np.inf))


def dense(rows: Rows) -> Dense:
    return rows if isinstance(rows, np.ndarray) else np.asarray(rows.toarray())


def cluster_sums(rows: Rows, clusters: Clusters, k: int) -> Dense:
    """Add up each cluster's rows: (k, columns)."""
    return dense(membership(clusters, np.ones(len(clusters), np.float32), k).T.tocsr() @ rows)


def centroids(rows: Rows, clusters: Clusters) -> Dense:
    return unit(cluster_sums(rows, clusters, int(clusters.max()) + 1))


def most_similar(similarities: Dense) -> Clusters:
    """Each row's best column, except that an empty cluster takes the worst-fitting row that can be spared."""
    count, k = similarities.shape
    clusters = similarities.argmax(axis=1)
    sizes = np.bincount(clusters, minlength=k)
    if not sizes.all():
        misfits = iter(np.argsort(similarities[np.arange(count), clusters], kind="stable"))
        for empty in np.flatnonzero(sizes == 0):
            row = next(row for row in misfits if sizes[clusters[row]] > 1)
            sizes[clusters[row]] -= 1
            clusters[row] = empty
    return clusters


def kmeans(rows: Rows, centres: Dense) -> Clusters:
    """Assign and recompute until no row moves. There must be no more centres than rows; none ends empty."""
    clusters = most_similar(rows @ centres.T)
    for _ in range(_MOST_ROUNDS):
        before, clusters = clusters, most_similar(rows @ centroids(rows, clusters).T)
        if np.array_equal(before, clusters):
            break
    return clusters


def tightness(rows: Rows, clusters: Clusters) -> float:
    """What k-means raises: the sum of every row's cosine with its centre."""
    return float(np.linalg.norm(cluster_sums(rows, clusters, int(clusters.max()) + 1), axis=1).sum())


def random_centres(rows: Rows, k: int, random: np.random.Generator) -> Dense:
    return dense(rows[random.choice(rows.shape[0], k, replace=False)])


def spread_centres(rows: Dense, k: int, random: np.random.Generator) -> Dense:
    """Greedy k-means++: draw a few rows by their distance from the centres so far, and keep the best."""
    chosen = [int(random.integers(len(rows)))]
    distances = np.maximum(1 - rows @ rows[chosen[0]], 0)
    while len(chosen) < k:
        shares = distances.cumsum()
        drawn = shares.searchsorted(random.random(4) * shares[-1]).clip(max=len(rows) - 1)
        outcomes = np.clip(1 - rows[drawn] @ rows.T, 0, distances)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(drawn[best])
        distances = outcomes[best]
    return rows[chosen]


def merges(sums: Dense) -> list[Clusters]:
    """Keep joining the two groups whose union loses least tightness, given each group's sum of rows.

    Item k - 1 of the result says which of k clusters each group is in.
    """
    products = (sums @ sums.T).astype(np.float64)
    steps = [np.arange(len(sums))]
    while len(products) > 1:
        squares = products.diagonal()
        lengths = np.sqrt(squares.clip(0))
        losses = np.add.outer(lengths, lengths) - np.sqrt(
            (np.add.outer(squares, squares) + 2 * products).clip(0)
        )
        np.fill_diagonal(losses, np.inf)
        kept, gone = sorted(divmod(int(losses.argmin()), len(losses)))
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        products = np.delete(np.delete(products, gone, axis=0), gone, axis=1)
        groups = np.where(steps[-1] == gone, kept, steps[-1])
        steps.append(groups - (groups > gone))
    return steps[::-1]
