"""The clustering methods by name.

Each takes documents' weighted term counts, `k` or None to choose it, workers, and its own options. None sees
a label.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.clustering.diffusion import diffusion_clusters
from textfs_cli.clustering.entropy_kmeans import entropy_kmeans
from textfs_cli.clustering.kmeans import Clusters, centroids, kmeans, random_centres
from textfs_cli.clustering.latent import LatentSpace, centred
from textfs_cli.clustering.max_min import LEAST_THETA, MOST_SAMPLES, SAMPLES, THETA, max_min_groups
from textfs_cli.clustering.term_rows import inverse_frequencies
from textfs_cli.core.errors import OptionError
from textfs_cli.core.numeric import Floats32
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.rows import scale_rows, with_values

_FEW_DIMENSIONS = 20


class Clustering(NamedTuple):
    """Clusters are numbered from 0 with no gaps. `space` serves to describe and draw them.

    Only a method that clusters many times knows each cluster's `stability`.
    """

    clusters: Clusters
    space: LatentSpace
    stability: Floats32 | None = None


def _space(counts: csr_array, seed: int, workers: Workers, damped: bool) -> LatentSpace:
    """Unit rows of TF × IDF. Paper 4's TF is the count; a damped one is ln(1 + count)."""
    values = (np.log1p(counts.data) if damped else counts.data) * inverse_frequencies(counts)[counts.indices]
    return LatentSpace(scale_rows(with_values(counts, values)), seed, workers)


def _diffusion(counts: csr_array, k: int | None, workers: Workers, *, seed: int = 0) -> Clustering:
    return Clustering(*diffusion_clusters(_space(counts, seed, workers, damped=True), k))


def _max_min(
    counts: csr_array,
    k: int | None,
    workers: Workers,
    *,
    seed: int = 0,
    theta: float = THETA,
    samples: int = SAMPLES,
) -> Clustering:
    if not (LEAST_THETA <= theta < 1 and 1 <= samples <= MOST_SAMPLES):
        raise OptionError(
            f"theta must be from {LEAST_THETA} to below 1, and samples from 1 to {MOST_SAMPLES}"
        )
    space = _space(counts, seed, workers, damped=False)
    # Among term vectors nearly every distance is close to 1, so the rule would take every document.
    points = centred(space.points[:, :_FEW_DIMENSIONS])
    groups = max_min_groups(points, k, np.random.default_rng(seed), theta, samples)
    return Clustering(kmeans(space.vectors, centroids(space.vectors, groups)), space)


def _entropy(counts: csr_array, k: int | None, workers: Workers, *, seed: int = 0) -> Clustering:
    space = _space(counts, seed, workers, damped=True)
    return Clustering(entropy_kmeans(space.points[:, : max(_FEW_DIMENSIONS, k or 0)], k, seed=seed), space)


def _kmeans(counts: csr_array, k: int | None, workers: Workers, *, seed: int = 0) -> Clustering:
    space = _space(counts, seed, workers, damped=False)
    k = k or int(_diffusion(counts, None, workers, seed=seed).clusters.max()) + 1
    centres = random_centres(space.vectors, k, np.random.default_rng(seed))
    return Clustering(kmeans(space.vectors, centres), space)


CLUSTERERS: dict[str, Callable[..., Clustering]] = {
    "diffusion": _diffusion,
    "max-min": _max_min,
    "entropy": _entropy,
    "kmeans": _kmeans,
}
DEFAULT_CLUSTERER = "diffusion"
