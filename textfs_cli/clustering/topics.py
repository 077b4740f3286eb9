"""A corpus's clusters, in the order and with the detail that a reader wants."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.clustering.kmeans import centroids
from textfs_cli.clustering.layout import lay_out
from textfs_cli.clustering.methods import CLUSTERERS
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.rows import with_values

UNPLACED = 0
_MOST_TERMS = 30_000


class Topics(NamedTuple):
    """`numbers` has each row's cluster, from 1 for the largest, or `UNPLACED`.

    `members` lists each cluster's rows, the most typical first, and row `mapped[i]` is drawn at `places[i]`.
    Neither has copies.
    """

    numbers: Integers
    members: list[Integers]
    mapped: Integers
    places: Floats32


def find_topics(counts: csr_array, method: str, k: int | None, workers: Workers, **options: Any) -> Topics:
    """Cluster the rows of `counts`, of which one at least has a term. Equal rows count as one."""
    # In order of hash, which is as good as random: the order of files would give their labels away.
    _, firsts, distinct = np.unique(_row_hashes(counts), return_index=True, return_inverse=True)
    shared, placed = comparable(counts[firsts])
    clusters, space = CLUSTERERS[method](shared, k and min(k, len(placed)), workers, **options)

    by_size = np.argsort(-np.bincount(clusters, np.bincount(distinct)[placed]), kind="stable")
    numbers = np.full(len(firsts), UNPLACED)
    numbers[placed] = np.argsort(by_size)[clusters] + 1
    typicality = np.einsum("ij,ij->i", space.points, centroids(space.points, clusters)[clusters])
    ranked = np.argsort(-typicality.round(5), kind="stable")
    rows = firsts[placed]
    members = [rows[ranked[clusters[ranked] == cluster]] for cluster in by_size]
    return Topics(numbers[distinct], members, rows[: space.size], lay_out(space, clusters))


def _row_hashes(counts: csr_array) -> NDArray[np.uint64]:
    occurs = np.bincount(counts.indices, minlength=counts.shape[1]) > 0
    salts = np.zeros(len(occurs), np.uint64)
    salts[occurs] = np.random.default_rng(0).integers(2**64, size=occurs.sum(), dtype=np.uint64)
    whole = (counts.data * 10_001).astype(np.uint64)
    return np.asarray(with_values(counts, whole) @ salts)


def comparable(counts: csr_array) -> tuple[csr_array, Integers]:
    """The counts of the commonest terms that documents share, and the rows that have any.

    A document with none is left out, unless over a twentieth are such: then each keeps its own terms.
    """
    df = np.bincount(counts.indices, minlength=counts.shape[1])
    kept = np.zeros(len(df), bool)
    kept[np.argsort(-df, kind="stable")[:_MOST_TERMS]] = True
    kept &= df > 1
    filled = np.diff(counts.indptr) > 0
    apart = filled & (counts @ kept.astype(np.float32) == 0)
    if 20 * apart.sum() > filled.sum():
        kept[np.unique(counts[apart].indices)[:_MOST_TERMS]] = True
    counts = counts[:, np.flatnonzero(kept)]
    rows = np.flatnonzero(np.diff(counts.indptr))
    return (counts if len(rows) == counts.shape[0] else counts[rows]), rows
