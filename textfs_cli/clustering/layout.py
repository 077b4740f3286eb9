"""A map of documents: neighbours pull together and random pairs push apart, as in LargeVis and UMAP."""

import numpy as np

from textfs_cli.clustering.kmeans import Clusters, centroids
from textfs_cli.clustering.latent import LatentSpace, centred, principal_axes
from textfs_cli.core.numeric import Floats32

_ROUNDS = 200
# Links and random pairs drawn in each round, for each document.
_PULLS, _PUSHES = 2, 4


def lay_out(space: LatentSpace, clusters: Clusters) -> Floats32:
    """Each landmark's place in the unit square: (landmarks, 2). Clusters only say where it starts."""
    count, random = space.size, np.random.default_rng(space.seed)
    places = _start(centred(space.points[:count]), clusters[:count], random)
    links = space.links[:count].tocoo()
    # A link is repeated in proportion to its weight. One from 0 to itself is added, in case there is none.
    weighted_links = np.repeat(np.arange(links.nnz), np.rint(20 * links.data).astype(np.intp))
    ends = np.append(links.row[weighted_links], 0), np.append(links.col[weighted_links], 0)
    for rate in np.linspace(0.5, 0.02, _ROUNDS, dtype=np.float32):
        drawn = random.integers(len(ends[0]), size=_PULLS * count)
        here, there = ends[0][drawn], ends[1][drawn]
        gaps = places[there] - places[here]
        pulls = gaps / (1 + gaps.real**2 + gaps.imag**2)
        moves = np.zeros_like(places)
        np.add.at(moves, here, pulls)
        np.add.at(moves, there, -pulls)
        gaps = places - places[random.integers(count, size=(_PUSHES, count))]
        squares = gaps.real**2 + gaps.imag**2
        moves += (4 * gaps / ((0.1 + squares) * (1 + squares))).sum(axis=0)
        places += rate * moves
    flat = np.stack([places.real, places.imag], axis=1)
    low, high = np.quantile(flat, [0.002, 0.998], axis=0)  # so that a few strays do not shrink the rest
    return np.asarray(((flat - (low + high) / 2) / (1.1 * (high - low) + 1e-3) + 0.5).clip(0, 1), np.float32)


def _start(points: Floats32, clusters: Clusters, random: np.random.Generator) -> np.ndarray:
    """Complex numbers: the two principal components of each point's cluster, and a little of its own."""
    blended = centroids(points, clusters)[clusters] + 0.3 * points
    components = (blended @ principal_axes(blended, 2)).T
    places = 0.1 * (random.standard_normal(len(points)) + 1j * random.standard_normal(len(points)))
    for component, direction in zip(components, (1, 1j), strict=False):
        places += 10 * direction * component
    return places.astype(np.complex64)
