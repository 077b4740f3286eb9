"""A corpus's clusters, in the order and with the detail that a reader wants."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.mining.clusterings import Clustering, Settings
from textfs_cli.mining.kmeans import Dense, centroids
from textfs_cli.mining.layout import lay_out

Rows = NDArray[np.intp]
UNPLACED = 0
_MOST_TERMS = 30_000


class Topics(NamedTuple):
    """`numbers` has each row's cluster, from 1 for the largest, or `UNPLACED`.

    `members` lists each cluster's rows, the most typical first. Row `mapped[i]` is drawn at `places[i]`.
    """

    numbers: NDArray[np.intp]
    members: list[Rows]
    mapped: Rows
    places: Dense


def comparable(counts: csr_array) -> tuple[csr_array, Rows]:
    """The counts of the commonest terms that documents share, and the rows that have any.

    A document with none is left out, unless over a twentieth are such: then each keeps its own terms.
    """
    df = np.bincount(counts.indices, minlength=counts.shape[1])
    kept = np.zeros(len(df), bool)
    kept[np.argsort(-df, kind="stable")[:_MOST_TERMS]] = True
    kept &= df > 1
    apart = counts @ kept.astype(np.float32) == 0
    if apart.mean() > 0.05:
        theirs = np.unique(counts[apart].indices)
        kept[theirs[:_MOST_TERMS]] = True
    counts = counts[:, np.flatnonzero(kept)]
    rows = np.flatnonzero(np.diff(counts.indptr))
    return (counts if len(rows) == counts.shape[0] else counts[rows]), rows


def find_topics(
    counts: csr_array,
    copies: NDArray[np.intp],
    method: Callable[[csr_array, Settings], Clustering],
    settings: Settings,
) -> Topics:
    """Cluster distinct documents, of which row i stands for `copies[i]`. At least one must have a term."""
    counts, rows = comparable(counts)
    clusters, space = method(counts, settings._replace(k=settings.k and min(settings.k, len(rows))))
    by_size = np.argsort(-np.bincount(clusters, copies[rows]), kind="stable")
    numbers = np.full(len(copies), UNPLACED)
    numbers[rows] = np.argsort(by_size)[clusters] + 1

    likeness = np.einsum("ij,ij->i", space.points, centroids(space.points, clusters)[clusters])
    ranked = rows[np.argsort(-likeness.round(5), kind="stable")]
    members = [ranked[numbers[ranked] == number] for number in range(1, len(by_size) + 1)]
    return Topics(numbers, members, rows[: space.size], lay_out(space, clusters))
