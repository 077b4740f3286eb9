"""k-means with cosine distance, on rows of unit length, dense or sparse."""

import numpy as np

from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.vectors.rows import Points, dense, members

Clusters = Integers

_MOST_ROUNDS = 100


def unit(rows: Floats32) -> Floats32:
    """Scale each row to length 1. One that is only rounding noise becomes 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, np.newaxis]
    return np.asarray(rows / np.where(lengths > 1e-5, lengths, np.inf))


def cluster_sums(rows: Points, clusters: Clusters, k: int) -> Floats32:
    """Add up each cluster's rows: (k, columns)."""
    return dense(members(clusters, k, np.float32) @ rows)


def centroids(rows: Points, clusters: Clusters) -> Floats32:
    return unit(cluster_sums(rows, clusters, int(clusters.max()) + 1))


def most_similar(similarities: Floats32) -> Clusters:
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


def kmeans(rows: Points, centres: Floats32, rounds: int = _MOST_ROUNDS) -> Clusters:
    """Assign and recompute until no row moves. There must be no more centres than rows; none ends empty."""
    clusters = most_similar(rows @ centres.T)
    for _ in range(rounds):
        before, clusters = clusters, most_similar(rows @ centroids(rows, clusters).T)
        if np.array_equal(before, clusters):
            break
    return clusters


def tightness(rows: Points, clusters: Clusters) -> float:
    """What k-means raises: the sum of every row's cosine with its centre."""
    return float(np.linalg.norm(cluster_sums(rows, clusters, int(clusters.max()) + 1), axis=1).sum())


def random_centres(rows: Points, k: int, random: np.random.Generator) -> Floats32:
    return dense(rows[random.choice(rows.shape[0], k, replace=False)])


def spread_centres(rows: Floats32, k: int, random: np.random.Generator) -> Floats32:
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


def joins(sums: Floats32) -> list[tuple[int, int]]:
    """Keep joining the two groups whose union loses least tightness, given each group's sum of rows.

    Returns the pairs in turn. A union goes by the first number of its pair, which is the lower.
    """
    products = (sums @ sums.T).astype(np.float64)
    squares = products.diagonal().copy()
    lengths = np.sqrt(squares)
    losses = np.add.outer(lengths, lengths) - np.sqrt((np.add.outer(squares, squares) + 2 * products).clip(0))
    np.fill_diagonal(losses, np.inf)
    pairs = []
    for _ in range(len(sums) - 1):
        kept, gone = sorted(divmod(int(losses.argmin()), len(losses)))
        pairs.append((kept, gone))
        squares[kept] = max(0, squares[kept] + squares[gone] + 2 * products[kept, gone])
        products[kept] = products[:, kept] = products[kept] + products[gone]
        lengths[kept], lengths[gone] = squares[kept] ** 0.5, np.inf
        unions = np.sqrt(np.maximum(squares + squares[kept] + 2 * products[kept], 0))
        losses[kept] = losses[:, kept] = lengths + lengths[kept] - unions
        losses[gone] = losses[:, gone] = losses[kept, kept] = np.inf
    return pairs


def joined(pairs: list[tuple[int, int]], k: int) -> Clusters:
    """Each group's cluster, once enough of the `joins` are made to leave `k`."""
    clusters = np.arange(len(pairs) + 1)
    for kept, gone in reversed(pairs[: len(clusters) - k]):
        clusters[gone] = clusters[kept]
    return np.unique(clusters, return_inverse=True)[1]
