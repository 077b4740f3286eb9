"""The default clustering: k-means on document vectors that have been averaged over their neighbours."""

from dataclasses import replace
from math import ceil, sqrt

import numpy as np

from textfs_cli.clustering.consensus import consensus, stability, trial
from textfs_cli.clustering.kmeans import Clusters, cluster_sums, most_similar
from textfs_cli.clustering.latent import LatentSpace, averaged, centred
from textfs_cli.core.numeric import Floats32
from textfs_cli.vectors.rows import scale_rows, with_values

# Finding neighbours takes fine detail, but only the leading dimensions survive averaging.
_FIRST_DIMENSIONS, _DIMENSIONS, _AVERAGED_DIMENSIONS = 120, 200, 64
_NEIGHBOURS = 30
# Fading the last dimensions steadies the choice of k, but loses some detail.
_TAPER_TO_CHOOSE_K, _TAPER = 0.15, 0.04
# LSA settles slowly on few or short texts, where its steps are cheap: it gets as many as visit so many cells.
_POWER_CELLS, _FEWEST_POWER_STEPS, _MOST_POWER_STEPS = 1_500_000, 2, 8
# Averaging should spread over a cluster and no further, so its steps go with √(documents / clusters).
_FEWEST_ASSUMED_CLUSTERS = 12
# At this neighbour weight it takes just that many steps. They go with the weight's square.
_USUAL_NEIGHBOUR_WEIGHT = 0.48
# The neighbour weight is ln(1 + a document's distinct terms) over this.
_LOG_TERMS_FOR_FULL_WEIGHT = 9.5
# A term weighs (its documents' mean cosine + a floor) to this power.
_COHERENCE_FLOOR, _COHERENCE_POWER = 0.005, 0.4
_TRIALS = 16
# Each trial all but ignores this share of the neighbours, in as many last steps as visit so many links.
_IGNORED_SHARE, _IGNORED_WEIGHT, _LINKS_OF_A_TRIAL = 0.1, 1e-3, 300_000
_ASSIGNMENT_ROUNDS = 4


def diffusion_clusters(plain: LatentSpace, k: int | None) -> tuple[Clusters, LatentSpace, Floats32]:
    """Each document's cluster, the better space in which they were found, and each cluster's stability."""
    power_steps = int(np.clip(_POWER_CELLS // plain.landmarks.nnz, _FEWEST_POWER_STEPS, _MOST_POWER_STEPS))
    taper = _TAPER if k else _TAPER_TO_CHOOSE_K
    plain = replace(plain, neighbours=_NEIGHBOURS, power_steps=power_steps, taper=taper)
    steps = sqrt(plain.size / max(k or 0, _FEWEST_ASSUMED_CLUSTERS))
    # The first pass needs only the landmarks.
    first = replace(plain, vectors=plain.landmarks, dimensions=_FIRST_DIMENSIONS)
    weights = _coherence_weights(first, ceil(steps))
    vectors = scale_rows(with_values(plain.vectors, plain.vectors.data * weights[plain.vectors.indices]))
    # The second starts from the first's result, so it needs a quarter of the steps.
    space = replace(
        plain, vectors=vectors, dimensions=_DIMENSIONS, power_steps=ceil(power_steps / 4), guess=first.points
    )
    steps = ceil(steps / _USUAL_NEIGHBOUR_WEIGHT**2 * np.median(_neighbour_weights(space)) ** 2)
    trials = _trials(space, steps, k)
    agreed = consensus(trials)
    return _assign_all(space, agreed), space, stability(agreed, trials)


def _trials(space: LatentSpace, steps: int, k: int | None) -> list[Clusters]:
    """Averaging hides how much hangs on a few documents, so the trials differ in it where that is cheap."""
    graph = space.graph
    own_steps = min(steps, _LINKS_OF_A_TRIAL // graph.nnz)
    shared = space.diffused(steps - own_steps, max(_AVERAGED_DIMENSIONS, 2 * (k or 0)))

    def run(random: np.random.Generator) -> Clusters:
        if not own_steps:
            return trial(shared, graph, k, random)
        weights = np.where(random.random(space.size) < _IGNORED_SHARE, _IGNORED_WEIGHT, 1).astype(np.float32)
        thinned = with_values(graph, graph.data * weights[graph.indices])
        return trial(centred(averaged(shared, thinned, own_steps)), graph, k, random)

    return list(space.workers.threads(run, np.random.default_rng(space.seed).spawn(_TRIALS)))


def _neighbour_weights(space: LatentSpace) -> Floats32:
    """The weight of each document's neighbours beside its own terms: 0.2 for a headline, 0.7 for a paper.

    A short text may share only one word with them.
    """
    return np.log1p(np.diff(space.vectors.indptr), dtype=np.float32) / np.float32(_LOG_TERMS_FOR_FULL_WEIGHT)


def _coherence_weights(space: LatentSpace, steps: int) -> Floats32:
    """Weigh each term by how alike the documents that hold it are, so that words of style count for little.

    For n unit vectors, (|sum|^2 - n) / (n (n - 1)) is the mean cosine of a pair. Dividing by n (n + 2)
    instead discounts rare terms.
    """
    held = space.landmarks
    held = with_values(held, np.ones_like(held.data))
    df, sums = held.sum(axis=0), held.T @ space.diffused(steps, _AVERAGED_DIMENSIONS)
    coherence = (np.einsum("ij,ij->i", sums, sums) - df).clip(0) / (df * (df + 2)).clip(1)
    return np.asarray((coherence + _COHERENCE_FLOOR) ** _COHERENCE_POWER)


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
