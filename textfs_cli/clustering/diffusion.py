"""The default clustering: k-means on document vectors that have been averaged over their neighbours."""

from dataclasses import replace
from math import ceil, isqrt, sqrt

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.clustering.kmeans import (
    Clusters,
    Dense,
    centroids,
    cluster_sums,
    kmeans,
    merges,
    most_similar,
    spread_centres,
    tightness,
)
from textfs_cli.clustering.latent import Space
from textfs_cli.vectors.rows import scale_rows, with_values

MOST_CHOSEN = 50
# Finding neighbours takes fine detail, but only the leading dimensions survive averaging.
_DIMENSIONS, _AVERAGED = 200, 64
_STARTS = 10
# Below 1, modularity prefers whole topics to their parts; the cost breaks near ties towards fewer.
_RESOLUTION, _COST_OF_CLUSTER = 0.5, 0.001


def diffusion_clusters(plain: Space, k: int | None) -> tuple[Clusters, Space]:
    """Cluster the documents of `plain`. Also returns the better space in which that was done."""
    # Averaging has to spread over a cluster, and no further.
    steps = sqrt(plain.size / max(k or 0, 12))
    space = replace(plain, vectors=_topical(plain, ceil(steps)), dimensions=_DIMENSIONS)
    points = space.diffused(ceil(steps * 4 * np.median(_trust(space)) ** 2), max(_AVERAGED, 2 * (k or 0)))

    random = np.random.default_rng(space.seed)
    ladders = [_ladder(points, k or MOST_CHOSEN, random) for _ in range(_STARTS)]
    if k:
        starts, judges = [ladder[k - 1] for ladder in ladders], [points]
    else:
        # At the chosen k, averaging can leave two clusterings equally tight. The points before it decide.
        k, judges = _best_k(points, space.graph, ladders), [points, space.points[: space.size]]
        starts = [_merged(judges[1], ladder[min(2 * k, len(ladder)) - 1], k) for ladder in ladders]
    trials = (kmeans(points, centroids(points, start)) for start in starts)
    best = max(trials, key=lambda clusters: sum(tightness(rows, clusters) for rows in judges))
    return _settled(space, best), space


def _merged(points: Dense, groups: Clusters, k: int) -> Clusters:
    return merges(cluster_sums(points, groups, int(groups.max()) + 1))[k - 1][groups]


def _trust(space: Space) -> Dense:
    """How much each document's neighbours say of it: 0.3 for a headline, 0.8 for a paper.

    One shared word may be all that ties a short text to them.
    """
    return np.log1p(np.diff(space.vectors.indptr), dtype=np.float32) / np.float32(8)


def _topical(space: Space, steps: int) -> csr_array:
    """Weigh each term by how alike the documents that hold it are, so that words of style count for little.

    For unit vectors, (|sum|^2 - n) / (n (n - 1)) is the mean cosine of a pair; n + 2 doubts a rare term.
    """
    held = space.landmarks
    held = with_values(held, np.ones_like(held.data))
    df, sums = held.sum(axis=0), held.T @ space.diffused(steps, _AVERAGED)
    likeness = (np.einsum("ij,ij->i", sums, sums) - df).clip(0) / (df * (df + 2)).clip(1)
    weights, vectors = (likeness + 0.005) ** 0.4, space.vectors
    return scale_rows(with_values(vectors, vectors.data * weights[vectors.indices]))


def _ladder(points: Dense, most: int, random: np.random.Generator) -> list[Clusters]:
    """Rough clusterings into 1 to `most`, by merging many small groups: steadier than random centres."""
    count = min(len(points), most + 60)
    groups = most_similar(points @ spread_centres(points, count, random).T)
    groups = most_similar(points @ centroids(points, groups).T)
    return [step[groups] for step in merges(cluster_sums(points, groups, count))[:most]]


def modularity(graph: csr_array, clusters: Clusters, resolution: float) -> float:
    """The share of the links that lie inside clusters, less `resolution` times the share expected."""
    inside = graph.data[np.repeat(clusters, np.diff(graph.indptr)) == clusters[graph.indices]].sum()
    shares = np.bincount(clusters, graph.sum(axis=1)) / graph.data.sum()
    return float(inside / graph.data.sum() - resolution * shares @ shares)


def _best_k(points: Dense, graph: csr_array, ladders: list[list[Clusters]]) -> int:
    def merit(k: int) -> float:
        trials = (most_similar(points @ centroids(points, ladder[k - 1]).T) for ladder in ladders)
        return max(modularity(graph, clusters, _RESOLUTION) for clusters in trials) - _COST_OF_CLUSTER * k

    most = min(MOST_CHOSEN, 2 * isqrt(len(points)), len(points))
    return max(range(2, most + 1), key=merit, default=1)


def _settled(space: Space, clusters: Clusters) -> Clusters:
    """Place every document, landmark or not, by its own terms and its neighbours' clusters."""
    k, rows = int(clusters.max()) + 1, np.arange(space.size)
    votes = space.links @ np.eye(k, dtype=np.float32)[clusters]
    votes *= (_trust(space) / votes.sum(axis=1).clip(1e-9))[:, np.newaxis]
    for _ in range(4):
        own = clusters[rows]
        sums = cluster_sums(space.landmarks, own, k)
        squares, products = np.einsum("ij,ij->i", sums, sums), space.vectors @ sums.T
        cosines = products / np.sqrt(squares.clip(1e-9))
        # A document is left out of its own cluster's centre, where its rare terms would hold it fast.
        shared, others = products[rows, own] - 1, squares[own] - 2 * products[rows, own] + 1
        cosines[rows, own] = np.where(others > 0.5, shared / np.sqrt(others.clip(0.5)), 1)
        clusters = most_similar(cosines / cosines.max(axis=1, keepdims=True).clip(1e-3) + votes)
    return clusters
