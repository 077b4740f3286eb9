"""Paper 2's weighted and density kNN."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement
from math import isqrt
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.classifiers.decisions import Decisions
from textfs_cli.core.errors import OptionError
from textfs_cli.core.numeric import Floats32, Integers, Mask
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.rows import Points, dense, membership

K = 20
VOTES = ("similarity", "count", "balanced")
DEFAULT_VOTE = "similarity"

# Nearer than this share of a typical vector's length, a copy and rounding error cannot be told apart.
_LEAST_DISTANCE = 0.01
# A term in more documents than this is cheaper to multiply densely, zeros and all.
_DENSE_SHARE = 0.04
_BLOCK_CELLS = 4_000_000
_TILE = 1000


class _Split(NamedTuple):
    """Points whose common columns are held densely, and any others sparsely."""

    common: Floats32
    rare: csr_array | None

    @classmethod
    def of(cls, x: Points, is_common: Mask | None) -> Self:
        if is_common is None:
            return cls(x, None)
        return cls(dense(x[:, np.flatnonzero(is_common)]), x[:, np.flatnonzero(~is_common)])

    def transposed(self) -> Self:
        return type(self)(self.common.T, None if self.rare is None else self.rare.T.tocsr())

    def times(self, other: Self) -> Floats32:
        products = self.common @ other.common
        if self.rare is not None:
            products += (self.rare @ other.rare).toarray()
        return products


def _common_columns(points: Points) -> Mask | None:
    if isinstance(points, np.ndarray):
        return None
    return np.bincount(points.indices, minlength=points.shape[1]) > _DENSE_SHARE * points.shape[0]


def _similarities(squared_distances: Floats32, squared_lengths: Floats32) -> Floats32:
    least = _LEAST_DISTANCE * (np.sqrt(squared_lengths.mean()) or 1)
    return np.asarray(1 / np.sqrt(squared_distances.clip(least**2)))


class NeighbourIndex:
    """Exact nearest neighbours among `points`, by Euclidean distance."""

    def __init__(self, points: Points) -> None:
        self.size = points.shape[0]
        self._squares, self._is_common = _squared_lengths(points), _common_columns(points)
        self._points = _Split.of(points, self._is_common).transposed()

    def blocks(self, rows: int) -> Iterator[slice]:
        step = max(_BLOCK_CELLS // self.size, 64)
        return (slice(first, first + step) for first in range(0, rows, step))

    def nearest(self, x: Points, k: int) -> tuple[Integers, Floats32]:
        """Each row's k nearest points, nearest first, and 1 / distance to each."""
        found = [self._nearest(x[block], k) for block in self.blocks(x.shape[0])]
        return np.concatenate([pair[0] for pair in found]), np.concatenate([pair[1] for pair in found])

    def _nearest(self, x: Points, k: int) -> tuple[Integers, Floats32]:
        # x·p - |p|² / 2 is greatest where the distance is least.
        closeness = _Split.of(x, self._is_common).times(self._points)
        closeness -= self._squares / 2
        places = _greatest(closeness, k)
        squares = _squared_lengths(x)[:, np.newaxis] - 2 * np.take_along_axis(closeness, places, axis=1)
        return places, _similarities(squares, self._squares)


def _nearest_among_themselves(x: Points, copies: Integers, k: int, workers: Workers) -> Floats32:
    """1 / distance from each row to its k nearest, nearest first, where row i stands `copies[i]` times.

    Distance is symmetric, so each pair of tiles is multiplied once and serves both.
    """
    squares, is_common = _squared_lengths(x), _common_columns(x)
    tiles = [slice(first, first + _TILE) for first in range(0, len(copies), _TILE)]
    rows = [_Split.of(x[tile], is_common) for tile in tiles]
    columns = [tile.transposed() for tile in rows]

    def greatest(values: Floats32) -> Floats32:
        return np.partition(values, -k, axis=1)[:, -k:].copy() if values.shape[1] > k else values

    def search(pair: tuple[int, int]) -> dict[int, Floats32]:
        a, b = pair
        products = rows[a].times(columns[b])
        sides = {b: (products.T, tiles[a]), a: (products, tiles[b])}
        return {
            own: greatest(np.repeat(values - squares[other] / 2, copies[other], axis=1))
            for own, (values, other) in sides.items()
        }

    best = [np.zeros((len(squares[tile]), 0), np.float32) for tile in tiles]
    for found in workers.threads(search, combinations_with_replacement(range(len(tiles)), 2)):
        for own, closeness in found.items():
            best[own] = greatest(np.hstack([best[own], closeness]))
    return _similarities(np.sort(squares[:, np.newaxis] - 2 * np.vstack(best)), np.repeat(squares, copies))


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
        total = tally.sum(axis=1)
        return Decisions(winners, most / total, mix, self.points, tally / total[:, np.newaxis])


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
    others = min(plain.k, len(plain.classes) - 1)
    if not others:
        return plain
    repeats = copies.astype(np.intp)
    # The nearest is the document itself, or a copy that stands in for it.
    density = _nearest_among_themselves(x, repeats, others + 1, workers)[:, 1:].mean(axis=1)
    return replace(plain, worth=plain.worth / np.repeat(density, repeats))
