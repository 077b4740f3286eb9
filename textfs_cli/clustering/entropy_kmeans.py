"""Paper 1's entropy-weighted dynamic k-means, on one data set or on many small ones at once."""

from dataclasses import dataclass
from functools import cached_property
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from textfs_cli.core.numeric import Floats, Integers, Mask, ratio
from textfs_cli.vectors.rows import dense, members

BETA = 0.001
_MOST_ROUNDS = 300


@dataclass(frozen=True)
class Blocks:
    """`count` separate data sets along the diagonal of one (points, attributes) matrix.

    Their centres fit in one (attributes, K) array, whose column j holds every block's j-th centre, so a
    round of k-means on all blocks is two matrix products. No block's result depends on the others.
    """

    points: Floats | csr_array
    block_of_point: Integers
    block_of_attribute: Integers
    count: int

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.block_of_point, minlength=self.count)

    @cached_property
    def squares(self) -> Floats:
        """Each point's squared length."""
        return np.asarray(self.points**2 @ np.ones(self.points.shape[1]))

    @cached_property
    def _attributes(self) -> csr_array:
        return members(self.block_of_attribute, self.count)

    def total(self, by_attribute: Floats) -> Floats:
        """Sum over each block's attributes."""
        return np.asarray(self._attributes @ by_attribute)

    def tally(self, clusters: Integers, width: int, weights: Floats | None = None) -> Floats:
        """Sum over each cluster's points: (blocks, width)."""
        sums = np.bincount(self.block_of_point * width + clusters, weights, self.count * width)
        return sums.reshape(self.count, width).astype(np.float64)

    def keep(self, rows: Mask) -> tuple["Blocks", Mask]:
        """Only the points at `rows`, and which attributes belong to a block that still has any."""
        blocks = self.block_of_point[rows]
        columns = (np.bincount(blocks, minlength=self.count) > 0)[self.block_of_attribute]
        points = self.points if rows.all() else self.points[rows]
        points = points if columns.all() else points[:, columns]
        return Blocks(points, blocks, self.block_of_attribute[columns], self.count), columns

    def relative_distances(self, centres: Floats, live: Mask) -> Floats:
        """Squared distances to the `live` centres, less each point's own squared length: (points, K)."""
        result = np.asarray(self.points @ (-2 * centres))
        result += np.where(live, self.total(centres * centres), np.inf)[self.block_of_point]
        return result

    def centroids(self, clusters: Integers, width: int) -> tuple[Floats, Floats]:
        """The clusters' means, (attributes, width), and sizes, (blocks, width)."""
        sizes = self.tally(clusters, width)
        shares = members(clusters, width)
        shares.data /= sizes[self.block_of_point, clusters][shares.indices]
        return np.ascontiguousarray(dense((shares @ self.points).T)), sizes

    def cosines(self, clusters: Integers) -> Floats:
        """The cosine of each point with its cluster's mean; 1 for a point at the origin."""
        means, _ = self.centroids(clusters, int(clusters.max(initial=0)) + 1)
        products = (self.points @ means)[np.arange(len(clusters)), clusters]
        lengths = np.sqrt(self.squares * self.total(means * means)[self.block_of_point, clusters])
        return np.divide(products, lengths, out=np.ones(len(clusters)), where=lengths > 0)


def entropy_weights(blocks: Blocks) -> Floats:
    """In each block, M_ij = x_ij / Σ_i x_ij, H_j = -Σ_i M_ij ln M_ij / ln n and w_j ∝ 1 - H_j, summing to 1.

    An attribute that is the same for all points weighs 0, whether or not that value is 0.
    """
    points = csr_array(blocks.points)
    columns, width = points.indices, points.shape[1]
    totals = np.bincount(columns, points.data, width)
    shares = points.data / totals[columns]
    log_n = np.log(np.maximum(blocks.sizes, 2))[blocks.block_of_attribute]
    diversity = 1 + np.bincount(columns, shares * np.log(shares), width) / log_n
    diversity[(totals == 0) | (diversity < 1e-12)] = 0
    sums = blocks.total(diversity)[blocks.block_of_attribute]
    return ratio(diversity, sums)


def weighted(blocks: Blocks) -> tuple[Blocks, Floats]:
    """Stretch each attribute by √w, so that plain distances are weighted ones. Also returns the factors."""
    factors = np.sqrt(entropy_weights(blocks))
    points = blocks.points.copy()
    if isinstance(points, csr_array):
        points.data *= factors[points.indices]
    else:
        points *= factors
    return Blocks(points, blocks.block_of_point, blocks.block_of_attribute, blocks.count), factors


def settle(blocks: Blocks, centres: Floats, k: Integers, beta: float = BETA) -> Integers:
    """Each point's cluster, starting from the first k[b] of block b's `centres`.

    A cluster whose centre moved by at most `beta` is final, and its points leave the data.
    """
    width = centres.shape[1]
    live = np.arange(width) < k[:, np.newaxis]
    clusters = np.zeros(len(blocks.block_of_point), np.intp)
    rows = np.arange(len(clusters))
    for _ in range(_MOST_ROUNDS):
        if not len(rows):
            break
        clusters[rows] = nearest = blocks.relative_distances(centres, live).argmin(axis=1)
        means, sizes = blocks.centroids(nearest, width)
        live = (blocks.total((means - centres) ** 2) > beta**2) & (sizes > 0)
        staying = live[blocks.block_of_point, nearest]
        blocks, columns = blocks.keep(staying)
        rows, centres = rows[staying], means[columns]
    return clusters


def tightest_centres(blocks: Blocks, k: Integers, seed: int = 0) -> Floats:
    """Cluster around a point drawn from each of 2K equal parts, and keep the K tightest clusters' means."""
    parts = np.minimum(2 * k, blocks.sizes)[:, np.newaxis]
    width = int(parts.max())
    live = np.arange(width) < parts
    bounds = np.arange(width + 1) * blocks.sizes[:, np.newaxis] // np.maximum(parts, 1)
    # Every block gets the same draws, so that its place in a batch does not matter.
    drawn = bounds[:, :-1] + (np.random.default_rng(seed).random(width) * np.diff(bounds)).astype(np.intp)
    rows = (drawn + (blocks.sizes.cumsum() - blocks.sizes)[:, np.newaxis])[live]
    nearest = blocks.relative_distances(
        as_centres(blocks.points[rows], live.nonzero()[1], width), live
    ).argmin(axis=1)
    means, sizes = blocks.centroids(nearest, width)
    scatter = blocks.tally(nearest, width, blocks.squares) - sizes * blocks.total(means * means)
    # A lone point has no standard deviation, so it comes after every real cluster.
    order = np.lexsort((np.round(scatter / np.maximum(sizes - 1, 1), 12), -np.minimum(sizes, 2)))
    return np.take_along_axis(means, order[blocks.block_of_attribute, : int(k.max())], axis=1)


def as_centres(points: Floats | csr_array, numbers: Integers, width: int) -> Floats:
    """Lay out `points` as centres: each becomes its block's centre of that number."""
    return np.ascontiguousarray(dense((members(numbers, width) @ points).T))


def silhouettes(blocks: Blocks, clusters: Integers) -> Floats:
    """Each block's mean of (b - a) / max(a, b), for distances a to a point's centre and b to the next."""
    means, sizes = blocks.centroids(clusters, int(clusters.max()) + 1)
    distances = np.sqrt(
        np.maximum(blocks.relative_distances(means, sizes > 0) + blocks.squares[:, np.newaxis], 0)
    )
    rows = np.arange(len(clusters))
    own = distances[rows, clusters]
    distances[rows, clusters] = np.inf
    other = distances.min(axis=1)
    defined = (sizes[blocks.block_of_point, clusters] > 1) & np.isfinite(other) & (own + other > 0)
    widths = np.divide(other - own, np.maximum(own, other), out=np.zeros(len(rows)), where=defined)
    return np.bincount(blocks.block_of_point, widths, blocks.count) / np.maximum(blocks.sizes, 1)


def best_clusters(blocks: Blocks, beta: float = BETA, seed: int = 0) -> Integers:
    """Try K from 2 to √n, past 40 in steps of a twentieth, and keep each block's most valid clustering."""
    clusters = np.zeros(len(blocks.block_of_point), np.intp)
    best = np.full(blocks.count, -np.inf)
    k = 2
    while k <= max(2, isqrt(int(blocks.sizes.max()))):
        trying = blocks.sizes >= (k * k if k > 2 else 2)
        if not trying.any():
            break
        rows = trying[blocks.block_of_point]
        some, _ = blocks.keep(rows)
        found = settle(some, tightest_centres(some, k * trying, seed), k * trying, beta)
        validity = silhouettes(some, found)
        better = trying & (validity > best)
        best[better] = validity[better]
        clusters[better[blocks.block_of_point]] = found[better[some.block_of_point]]
        k += max(1, k // 20)
    return clusters


def entropy_kmeans(
    x: ArrayLike, k: int | None = None, *, centres: ArrayLike | None = None, beta: float = BETA, seed: int = 0
) -> Integers:
    """Cluster the rows of `x`, after scaling each column to [0, 1]. Clusters are numbered from 0.

    It starts from `centres` if given, or else from the tightest of a trial clustering; without `k` too, it
    tries 2 to √n. A cluster that loses all its points is dropped, so there may be fewer than `k`.

    >>> entropy_kmeans([[0, 0], [1, 0], [9, 8], [8, 9]], centres=[[0, 0], [5, 5]]).tolist()
    [0, 0, 1, 1]
    """
    points = np.asarray(x, dtype=np.float64)
    rows, columns = points.shape
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    extent[extent == 0] = 1
    blocks, factors = weighted(
        Blocks((points - low) / extent, np.zeros(rows, np.intp), np.zeros(columns, np.intp), 1)
    )
    if centres is not None:
        first = (np.asarray(centres, dtype=np.float64) - low) / extent * factors
        clusters = settle(blocks, first.T, np.array([len(first)]), beta)
    elif k is not None:
        wanted = np.array([min(k, rows)])
        clusters = settle(blocks, tightest_centres(blocks, wanted, seed), wanted, beta)
    else:
        clusters = best_clusters(blocks, beta, seed)
    return np.unique(clusters, return_inverse=True)[1]
