"""Paper 2's weighted and density kNN."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.classifiers.decisions import Decisions
from textfs_cli.core.errors import OptionError
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.rows import Points, membership

K = 20
VOTES = ("similarity", "count", "balanced")
DEFAULT_VOTE = "similarity"

# Nearer than this share of a typical vector's length, a copy and rounding error cannot be told apart.
_LEAST_DISTANCE = 0.01
# A term in more documents than this is cheaper to multiply densely, zeros and all.
_DENSE_SHARE = 0.04
_BLOCK_CELLS = 4_000_000


class NeighbourIndex:
    """Exact nearest neighbours among `points`, by Euclidean distance."""

    def __init__(self, points: Points) -> None:
        self.size = points.shape[0]
        self._half_squares = _squared_lengths(points) / 2
        self._least_distance = _LEAST_DISTANCE * (np.sqrt(2 * self._half_squares.mean()) or 1)
        if not isinstance(points, np.ndarray):
            common = np.bincount(points.indices, minlength=points.shape[1]) > _DENSE_SHARE * self.size
            self._common, self._rare = np.flatnonzero(common), np.flatnonzero(~common)
            self._dense, self._sparse = points[:, self._common].toarray().T, points[:, self._rare].T.tocsr()
        else:
            self._dense = points.T

    def blocks(self, rows: int) -> Iterator[slice]:
        step = max(_BLOCK_CELLS // self.size, 64)
        return (slice(first, first + step) for first in range(0, rows, step))

    def nearest(self, x: Points, k: int) -> tuple[Integers, Floats32]:
        """Each row's k nearest points, nearest first, and 1 / distance to each."""
        found = [self._nearest(x[block], k) for block in self.blocks(x.shape[0])]
        return np.concatenate([pair[0] for pair in found]), np.concatenate([pair[1] for pair in found])

    def _nearest(self, x: Points, k: int) -> tuple[Integers, Floats32]:
        if not isinstance(x, np.ndarray):
            closeness = x[:, self._common].toarray() @ self._dense
            closeness += (x[:, self._rare] @ self._sparse).toarray()
        else:
            closeness = x @ self._dense
        # x·p - |p|² / 2 is greatest where the distance is least.
        closeness -= self._half_squares
        places = _greatest(closeness, k)
        squares = _squared_lengths(x)[:, np.newaxis] - 2 * np.take_along_axis(closeness, places, axis=1)
        return places, 1 / np.sqrt(squares.clip(self._least_distance**2))


def _squared_lengths(x: Points) -> Floats32:
    return np.asarray((x * x).sum(axis=1))


def _greatest(values: Floats32, k: int) -> Integers:
    """The places of each row's k greatest values, in falling order; of equal values, the earlier first."""
    # The k-th greatest of some groups' maxima is a floor that few values reach, and is far cheaper to find.
    rows, width = values.shape
    groups = min(8 * k, width)
    maxima = values[:, : width - width % groups].reshape(rows, -1, groups).max(axis=1)
    floors = np.partition(maxima, -k, axis=1)[:, -k]
    row, place = np.divmod(np.flatnonzero(values >= floors[:, np.newaxis]), width)
    order = np.lexsort((-values[row, place], row))
    return place[order[np.searchsorted(row, np.arange(rows))[:, np.newaxis] + np.arange(k)]]


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Each of a document's `k` nearest `points` votes its `worth`, times its similarity if `graded`.

    Model files name their arrays after these fields.
    """

    points: Points
    classes: Integers
    worth: Floats32
    k: int
    graded: bool

    @cached_property
    def index(self) -> NeighbourIndex:
        return NeighbourIndex(self.points)

    def decide(self, x: Points) -> Decisions:
        places, similarities = self.index.nearest(x, self.k)
        votes = self.worth[places] * (similarities if self.graded else 1)
        members = membership(self.classes, np.ones_like(self.worth), self.classes.max() + 1)

        def by_point(values: Floats32) -> csr_array:
            starts = np.arange(0, places.size + 1, self.k, dtype=np.int32)
            cells = (values.flatten(), places.astype(np.int32).ravel(), starts)
            return csr_array(cells, shape=(len(places), len(self.classes)))

        tally, nearness = ((by_point(values) @ members).toarray() for values in (votes, similarities))
        most = tally.max(axis=1)
        winners = np.where(tally == most[:, np.newaxis], nearness, -1).argmax(axis=1)
        mix = by_point(votes * (self.classes[places] == winners[:, np.newaxis]))
        mix.eliminate_zeros()
        return Decisions(winners, most / tally.sum(axis=1), mix, self.points)


def knn(
    x: Points,
    classes: Integers,
    copies: Floats32,
    workers: Workers,
    *,
    k: int | None = None,
    vote: str = DEFAULT_VOTE,
) -> Neighbours:
    """A neighbour votes 1 / distance, or 1 with `count`; `balanced` gives more to small classes.

    1 / distance varies little, so in a small corpus `K` neighbours would only count its classes: by default
    k is at most the square root of the number of documents.
    """
    if k is not None and k < 1:
        raise OptionError("-k must be at least 1")
    if vote not in VOTES:
        raise OptionError(f"unknown vote {vote!r}; choose from {', '.join(VOTES)}")
    rows = np.repeat(np.arange(len(copies)), copies.astype(np.intp))
    classes, k = classes[rows], min(k, len(rows)) if k else min(K, isqrt(len(rows)))
    worth = np.bincount(classes)[classes] ** (-0.5 if vote == "balanced" else 0.0)
    return Neighbours(x[rows], classes, worth.astype(np.float32), k, vote != "count")


def density_knn(
    x: Points,
    classes: Integers,
    copies: Floats32,
    workers: Workers,
    *,
    k: int | None = None,
    vote: str = DEFAULT_VOTE,
) -> Neighbours:
    """Divide each neighbour's vote by its mean similarity to its own k nearest training documents."""
    plain = knn(x, classes, copies, workers, k=k, vote=vote)
    index = plain.index
    others = min(plain.k, index.size - 1)
    if not others:
        return plain

    def densities(block: slice) -> Floats32:
        # The nearest is the document itself, or a copy that stands in for it.
        return index.nearest(x[block], others + 1)[1][:, 1:].mean(axis=1)

    density = np.concatenate(list(workers.threads(densities, index.blocks(len(copies)))))
    return replace(plain, worth=plain.worth / np.repeat(density, copies.astype(np.intp)))
