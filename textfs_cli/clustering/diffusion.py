"""The default clustering: k-means on document vectors that have been averaged over their neighbours."""

from dataclasses import replace
from math import ceil, isqrt, sqrt

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.clustering.kmeans import (
    Clusters,
    centroids,
    cluster_sums,
    kmeans,
    merges,
    most_similar,
    spread_centres,
    tightness,
)
from textfs_cli.clustering.latent import LatentSpace
from textfs_cli.core.numeric import Floats32
from textfs_cli.vectors.rows import scale_rows, with_values

MOST_CHOSEN = 50
# Finding neighbours takes fine detail, but only the leading dimensions survive averaging.
_DIMENSIONS, _AVERAGED_DIMENSIONS = 200, 64
# Averaging should spread over a cluster and no further, so its steps go with √(documents / clusters).
_FEWEST_ASSUMED_CLUSTERS = 12
# At this neighbour weight it takes just that many steps. They go with the weight's square.
_USUAL_NEIGHBOUR_WEIGHT = 0.5
# The neighbour weight is ln(1 + a document's distinct terms) over this.
_LOG_TERMS_FOR_FULL_WEIGHT = 8
# A term weighs (its documents' mean cosine + a floor) to this power.
_COHERENCE_FLOOR, _COHERENCE_POWER = 0.005, 0.4
# Each start merges this many more groups than the most clusters wanted.
_STARTS, _EXTRA_GROUPS = 10, 60
# Below 1, modularity prefers whole topics to their parts; the cost breaks near ties towards fewer.
_RESOLUTION, _COST_OF_CLUSTER = 0.5, 0.001
_ASSIGNMENT_ROUNDS = 4


def diffusion_clusters(plain: LatentSpace, k: int | None) -> tuple[Clusters, LatentSpace]:
    """Cluster the documents of `plain`. Also returns the better space in which that was done."""
    steps = sqrt(plain.size / max(k or 0, _FEWEST_ASSUMED_CLUSTERS))
    space = replace(plain, vectors=_weighted_by_coherence(plain, ceil(steps)), dimensions=_DIMENSIONS)
    steps = ceil(steps / _USUAL_NEIGHBOUR_WEIGHT**2 * np.median(_neighbour_weights(space)) ** 2)
    points = space.diffused(steps, max(_AVERAGED_DIMENSIONS, 2 * (k or 0)))

    random = np.random.default_rng(space.seed)
    hierarchies = [_hierarchy(points, k or MOST_CHOSEN, random) for _ in range(_STARTS)]
    if k:
        starts, spaces = [hierarchy[k - 1] for hierarchy in hierarchies], [points]
    else:
        # At the chosen k, averaging can leave two clusterings equally tight. The points before it decide.
        k, spaces = _best_k(points, space.graph, hierarchies), [points, space.points[: space.size]]
        starts = [
            _merged(spaces[1], hierarchy[min(2 * k, len(hierarchy)) - 1], k) for hierarchy in hierarchies
        ]
    trials = (kmeans(points, centroids(points, start)) for start in starts)
    best = max(trials, key=lambda clusters: sum(tightness(rows, clusters) for rows in spaces))
    return _assign_all(space, best), space


def _merged(points: Floats32, groups: Clusters, k: int) -> Clusters:
    return merges(cluster_sums(points, groups, int(groups.max()) + 1))[k - 1][groups]


def _neighbour_weights(space: LatentSpace) -> Floats32:
    """The weight of each document's neighbours beside its own terms: 0.3 for a headline, 0.8 for a paper.

    A short text may share only one word with them.
    """
    return np.log1p(np.diff(space.vectors.indptr), dtype=np.float32) / np.float32(_LOG_TERMS_FOR_FULL_WEIGHT)


def _weighted_by_coherence(space: LatentSpace, steps: int) -> csr_array:
    """Weigh each term by how alike the documents that hold it are, so that words of style count for little.

    For n unit vectors, (|sum|^2 - n) / (n (n - 1)) is the mean cosine of a pair. Dividing by n (n + 2)
    instead discounts rare terms.
    """
    held = space.landmarks
    held = with_values(held, np.ones_like(held.data))
    df, sums = held.sum(axis=0), held.T @ space.diffused(steps, _AVERAGED_DIMENSIONS)
    coherence = (np.einsum("ij,ij->i", sums, sums) - df).clip(0) / (df * (df + 2)).clip(1)
    weights, vectors = (coherence + _COHERENCE_FLOOR) ** _COHERENCE_POWER, space.vectors
    return scale_rows(with_values(vectors, vectors.data * weights[vectors.indices]))


def _hierarchy(points: Floats32, most: int, random: np.random.Generator) -> list[Clusters]:
    """Rough clusterings into 1 to `most`, by merging many small groups: steadier than random centres."""
    count = min(len(points), most + _EXTRA_GROUPS)
    groups = most_similar(points @ spread_centres(points, count, random).T)
    groups = most_similar(points @ centroids(points, groups).T)
    return [step[groups] for step in merges(cluster_sums(points, groups, count))[:most]]


def modularity(graph: csr_array, clusters: Clusters, resolution: float) -> float:
    """The share of the links that lie inside clusters, less `resolution` times the share expected."""
    inside = graph.data[np.repeat(clusters, np.diff(graph.indptr)) == clusters[graph.indices]].sum()
    shares = np.bincount(clusters, graph.sum(axis=1)) / graph.data.sum()
    return float(inside / graph.data.sum() - resolution * shares @ shares)


def _best_k(points: Floats32, graph: csr_array, hierarchies: list[list[Clusters]]) -> int:
    def score(k: int) -> float:
        trials = (most_similar(points @ centroids(points, hierarchy[k - 1]).T) for hierarchy in hierarchies)
        return max(modularity(graph, clusters, _RESOLUTION) for clusters in trials) - _COST_OF_CLUSTER * k

    most = min(MOST_CHOSEN, 2 * isqrt(len(points)), len(points))
    return max(range(2, most + 1), key=score, default=1)


def _assign_all(space: LatentSpace, clusters: Clusters) -> Clusters:
    """Place every document, landmark or not, by its own terms and its neighbours' clusters."""
    k, rows = int(clusters.max()) + 1, np.arange(space.size)
    votes = space.links @ np.eye(k, dtype=np.float32)[clusters]
    votes *= (_neighbour_weights(space) / votes.sum(axis=1).clip(1e-9))[:, np.newaxis]
    for _ in range(_ASSIGNMENT_ROUNDS):
        own = clusters[rows]
        sums = cluster_sums(space.landmarks, own, k)
        squares, products = np.einsum("ij,ij->i", sums, sums), space.vectors @ sums.T
        cosines = products / np.sqrt(squares.clip(1e-9))
        # A document is left out of its own cluster's centre, or its rare terms would keep it there.
        # Where it is the only member, the others' squared length is 0, and otherwise 1 or more.
        shared, others = products[rows, own] - 1, squares[own] - 2 * products[rows, own] + 1
        cosines[rows, own] = np.where(others > 0.5, shared / np.sqrt(others.clip(0.5)), 1)
        clusters = most_similar(cosines / cosines.max(axis=1, keepdims=True).clip(1e-3) + votes)
    return clusters
