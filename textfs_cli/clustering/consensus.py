"""Steady clusters: cluster many samples quickly, and keep what those trials agree on."""

from math import ceil, isqrt
from statistics import median_low

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from textfs_cli.clustering.kmeans import (
    Clusters,
    centroids,
    cluster_sums,
    joined,
    joins,
    kmeans,
    most_similar,
    spread_centres,
    tightness,
)
from textfs_cli.core.numeric import Floats32
from textfs_cli.vectors.rows import dense, members

MOST_CHOSEN = 50
# A trial sees this share of the points, but no more than so many for each of its small groups.
_SAMPLED_SHARE, _POINTS_PER_GROUP = 0.9, 30
# It merges this many more groups than the clusters that it expects.
_EXTRA_GROUPS, _EXPECTED_CLUSTERS = 60, 20
_ROUNDS, _CONSENSUS_STARTS = 10, 4
# Below 1, modularity prefers whole topics to their parts; the cost breaks near ties towards fewer.
_RESOLUTION, _COST_OF_CLUSTER = 0.67, 0.001


def trial(points: Floats32, graph: csr_array, k: int | None, random: np.random.Generator) -> Clusters:
    """Cluster a sample, by merging many small groups and then by k-means, and place all the points.

    Without `k`, merging stops where the clusters have the greatest modularity in the points' `graph`.
    """
    count = min(len(points), (k or _EXPECTED_CLUSTERS) + _EXTRA_GROUPS)
    size = np.clip(ceil(_SAMPLED_SHARE * len(points)), count, _POINTS_PER_GROUP * count)
    sample = points[random.choice(len(points), size, replace=False)]
    groups = kmeans(sample, spread_centres(sample, count, random), rounds=1)
    pairs = joins(cluster_sums(sample, groups, count))
    if not k:
        grouping = members(most_similar(points @ centroids(sample, groups).T), count, np.float32)
        scores = modularities(dense(grouping @ graph @ grouping.T), pairs, _RESOLUTION)
        choices = range(2, min(MOST_CHOSEN, 2 * isqrt(len(points)), count) + 1)
        k = max(choices, key=lambda k: scores[k - 1] - _COST_OF_CLUSTER * k, default=1)
    clusters = kmeans(sample, centroids(sample, joined(pairs, k)[groups]), _ROUNDS)
    return most_similar(points @ centroids(sample, clusters).T)


def modularities(links: NDArray[np.floating], pairs: list[tuple[int, int]], resolution: float) -> list[float]:
    """For 1, 2, ... clusters of `joins`, given the weight of the links between each two groups.

    Modularity is the share of the links that lie inside clusters, less `resolution` times the share expected.
    """
    shares = links / links.sum(dtype=np.float64)
    surplus = shares - resolution * np.outer(shares.sum(axis=1), shares.sum(axis=1))
    scores = [float(surplus.trace())]
    for kept, gone in pairs:
        scores.append(scores[-1] + 2 * float(surplus[kept, gone]))
        surplus[kept] = surplus[:, kept] = surplus[kept] + surplus[gone]
    return scores[::-1]


def consensus(trials: list[Clusters]) -> Clusters:
    """k-means on the trials' votes, where two points are as alike as the trials that put them together.

    It finds the trials' median number of clusters.
    """
    votes = hstack([_membership(clusters).T for clusters in trials], format="csr")
    highest = median_low(clusters.max() for clusters in trials)
    starts = [clusters for clusters in trials if clusters.max() == highest]
    starts.sort(key=lambda clusters: -tightness(votes, clusters))
    results = (kmeans(votes, centroids(votes, start), _ROUNDS) for start in starts[:_CONSENSUS_STARTS])
    return max(results, key=lambda clusters: tightness(votes, clusters))


def stability(clusters: Clusters, trials: list[Clusters]) -> Floats32:
    """Each cluster's Jaccard index with the cluster most like it in a trial, as the mean over the trials.

    >>> stability(np.array([0, 0, 1, 1]), [np.array([1, 1, 0, 0]), np.array([0, 0, 1, 2])]).tolist()
    [1.0, 0.75]
    """
    ours, best = _membership(clusters), []
    for other in trials:
        shared = dense(ours @ _membership(other).T)
        best.append((shared / (np.add.outer(shared.sum(axis=1), shared.sum(axis=0)) - shared)).max(axis=1))
    return np.asarray(np.mean(best, axis=0))


def _membership(clusters: Clusters) -> csr_array:
    return members(clusters, int(clusters.max()) + 1, np.float32)
