"""Paper 4's first centres for k-means: points that lie far apart, found in samples."""

import numpy as np

from textfs_cli.clustering.kmeans import Clusters, centroids, cluster_sums, joined, joins, most_similar
from textfs_cli.core.numeric import Floats32, Integers

THETA, LEAST_THETA = 0.5, 0.5
SAMPLES, MOST_SAMPLES = 10, 1000
_SAMPLE_SIZE = 300


def far_apart(points: Floats32, theta: float, at_least: int = 1) -> tuple[Integers, float]:
    """The max-min rule on unit rows: the centres, and the cosine distance that each had to exceed.

    Take the first point and the farthest from it. Then keep taking the point farthest from its nearest
    centre, while that distance exceeds `theta` times the first pair's, or there are fewer than `at_least`.
    """
    chosen = [0]
    distances = 1 - points @ points[0]
    distances[0] = -np.inf
    threshold = max(theta * float(distances.max()), 1e-5)
    while len(chosen) < len(points) and (distances.max() > threshold or len(chosen) < at_least):
        chosen.append(farthest := int(distances.argmax()))
        distances = np.minimum(distances, 1 - points @ points[farthest])
        distances[farthest] = -np.inf
    return np.array(chosen), threshold


def max_min_groups(
    points: Floats32, k: int | None, random: np.random.Generator, theta: float = THETA, samples: int = SAMPLES
) -> Clusters:
    """Each point's first cluster: by the rule on each sample, then on all their centres, then by merging.

    Near centres merge until `k` are left, or without `k` until all are as far apart as the rule demands.
    """
    size = min(len(points), max(_SAMPLE_SIZE, k or 0))
    drawn = [random.choice(len(points), size, replace=False) for _ in range(samples)]
    pool = np.unique(np.concatenate([rows[far_apart(points[rows], theta, k or 1)[0]] for rows in drawn]))
    found, threshold = far_apart(points[pool], theta, k or 1)
    # The rule keeps its centres apart, so it is the groups around them that can be near.
    groups = most_similar(points @ points[pool[found]].T)
    sums = cluster_sums(points, groups, len(found))
    pairs = joins(sums)
    if k is None:
        fewer = range(len(found), 0, -1)
        k = next(k for k in fewer if _least_distance(centroids(sums, joined(pairs, k))) > threshold)
    return joined(pairs, k)[groups]


def _least_distance(centres: Floats32) -> float:
    return float((1 - centres @ centres.T)[np.triu_indices(len(centres), 1)].min(initial=np.inf))
