"""A corpus's clusters, in the order and with the detail that a reader wants."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.clustering.kmeans import centroids
from textfs_cli.clustering.layout import lay_out
from textfs_cli.clustering.methods import CLUSTERERS
from textfs_cli.clustering.term_rows import comparable, row_hashes
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.core.parallel import Workers

UNPLACED = 0


class Topics(NamedTuple):
    """`numbers` has each row's cluster, from 1 for the largest, or `UNPLACED`.

    `members` lists each cluster's rows, the most typical first, and row `mapped[i]` is drawn at `places[i]`.
    Neither has copies. `stability` runs from 0 to 1 for each cluster, if the method measures it.
    """

    numbers: Integers
    members: list[Integers]
    mapped: Integers
    places: Floats32
    stability: list[float] | None


def find_topics(counts: csr_array, method: str, k: int | None, workers: Workers, **options: Any) -> Topics:
    """Cluster the rows of `counts`, of which one at least has a term. Equal rows count as one."""
    # In order of hash, which is as good as random: the order of files would give their labels away.
    _, firsts, distinct = np.unique(row_hashes(counts), return_index=True, return_inverse=True)
    shared, placed = comparable(counts[firsts])
    clusters, space, stability = CLUSTERERS[method](shared, k and min(k, len(placed)), workers, **options)

    by_size = np.argsort(-np.bincount(clusters, np.bincount(distinct)[placed]), kind="stable")
    numbers = np.full(len(firsts), UNPLACED)
    numbers[placed] = np.argsort(by_size)[clusters] + 1
    typicality = np.einsum("ij,ij->i", space.points, centroids(space.points, clusters)[clusters])
    ranked = np.argsort(-typicality.round(5), kind="stable")
    rows = firsts[placed]
    members = [rows[ranked[clusters[ranked] == cluster]] for cluster in by_size]
    steadiness = None if stability is None else stability[by_size].tolist()
    return Topics(numbers[distinct], members, rows[: space.size], lay_out(space, clusters), steadiness)
