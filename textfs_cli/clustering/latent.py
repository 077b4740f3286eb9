"""Documents as points: their latent semantic (LSA) vectors, and the graph of their nearest neighbours."""

from dataclasses import dataclass
from functools import cached_property
from math import isqrt

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.clustering.kmeans import unit
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.rows import Points

# Only so many documents shape the space and serve as neighbours, which keeps the cost linear.
LANDMARKS = 12_000
_POWER_STEPS = 2
_BLOCK = 256
# `nearest` looks for the best landmarks among the best groups of this many.
_GROUP = 12
_ONE_CORE = Workers(1)


def principal_axes(
    rows: Points,
    dimensions: int,
    seed: int = 0,
    workers: Workers = _ONE_CORE,
    steps: int = _POWER_STEPS,
    guess: Floats32 | None = None,
) -> Floats32:
    """The leading right singular vectors, (columns, at most `dimensions`), by subspace iteration.

    It needs fewer `steps` from a `guess` at the rows' first coordinates.
    """
    shape = rows.shape[0], min(dimensions + 10, rows.shape[0])
    basis = np.random.default_rng(seed).standard_normal(shape, np.float32)
    if guess is not None:
        basis[:, : guess.shape[1]] = guess * np.linalg.norm(basis[:, 0]) / np.linalg.norm(guess, axis=0)
    axes = _orthonormal(_product(rows.T, basis, workers))
    for step in range(1, steps + 1):
        axes = _product(rows.T, _orthonormal(_product(rows, axes, workers)), workers)
        # They are nearly at right angles by now, so scaling keeps them apart until the last step.
        axes = _orthonormal(axes) if step == steps else unit(axes.T).T
    return axes[:, :dimensions]


def _product(left: Points, right: Floats32, workers: Workers) -> Floats32:
    """`left @ right`, in halves whatever the number of cores, so that rounding is always the same."""
    return np.hstack(list(workers.threads(left.__matmul__, np.array_split(right, 2, axis=1))))


def _orthonormal(columns: Floats32) -> Floats32:
    """The left singular vectors, strongest first. Through the Gram matrix, as QR is many times slower."""
    squares, rotation = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    squares = squares.clip(1e-20)
    real = squares > 1e-6 * squares[-1]
    return np.asarray(columns @ (rotation[:, real] / np.sqrt(squares[real]))[:, ::-1].astype(np.float32))


def greatest(values: Floats32, count: int) -> Integers:
    """The columns of each row's `count` greatest values, in no order."""
    return np.argpartition(values, -count, axis=1)[:, -count:]


def nearest(points: Floats32, landmarks: Floats32, count: int, workers: Workers = _ONE_CORE) -> Integers:
    """For each point, the `count` landmarks with the greatest products, greatest first."""

    groups = max(count, -(-len(landmarks) // _GROUP))

    def search(first: int) -> Integers:
        block = points[first : first + _BLOCK]
        products = np.empty((len(block), _GROUP * groups), np.float32)
        np.matmul(block, landmarks.T, out=products[:, : len(landmarks)])
        products[:, len(landmarks) :] = -np.inf
        # The best landmarks lie in the groups with the best maxima, and a maximum costs far less than a sort.
        leading = greatest(products.reshape(len(block), _GROUP, groups).max(axis=1), count)
        candidates = np.hstack([leading + groups * member for member in range(_GROUP)])
        best = np.take_along_axis(candidates, greatest(np.take_along_axis(products, candidates, 1), count), 1)
        order = np.lexsort((best, -np.take_along_axis(products, best, axis=1)))
        return np.take_along_axis(best, order, axis=1)

    return np.concatenate(list(workers.threads(search, range(0, len(points), _BLOCK))))


def centred(points: Floats32) -> Floats32:
    return unit(points - points.mean(axis=0))


def averaged(points: Floats32, graph: csr_array, steps: int) -> Floats32:
    for _ in range(steps):
        points = unit(graph @ points)
    return points


@dataclass(frozen=True, eq=False)
class LatentSpace:
    """`vectors` are unit rows of term weights, in no meaningful order: the first `size` are the landmarks.

    `power_steps` and `guess` are for `principal_axes`. With a `taper` above 0, the last dimensions fade out.
    """

    vectors: csr_array
    seed: int = 0
    workers: Workers = _ONE_CORE
    dimensions: int = 100
    neighbours: int = 20
    power_steps: int = _POWER_STEPS
    guess: Floats32 | None = None
    taper: float = 0

    @property
    def size(self) -> int:
        return min(int(self.vectors.shape[0]), LANDMARKS)

    @cached_property
    def landmarks(self) -> csr_array:
        return self.vectors[: self.size] if self.size < self.vectors.shape[0] else self.vectors

    @cached_property
    def points(self) -> Floats32:
        """Every document's LSA vector, of unit length."""
        axes = principal_axes(
            self.landmarks, self.dimensions, self.seed, self.workers, self.power_steps, self.guess
        )
        points = _product(self.vectors, axes, self.workers)
        if self.taper and axes.shape[1] == self.dimensions:
            # Which of many equally weak dimensions come before the cut is a matter of chance.
            strengths = np.einsum("ij,ij->j", points[: self.size], points[: self.size])
            points *= (1.001 - strengths.min() / strengths) ** self.taper
        return unit(points)

    @cached_property
    def links(self) -> csr_array:
        """(documents, landmarks): weights that fall as 1 / rank, and none for one that shares nothing."""
        points = self.points
        count = min(self.neighbours, isqrt(self.size) + 1, self.size)
        neighbours = nearest(points, points[: self.size], count, self.workers)
        alike = np.ones(neighbours.shape, bool)
        doubtful = np.flatnonzero(np.einsum("ij,ij->i", points, points[neighbours[:, -1]]) <= 1e-4)
        for rank, column in enumerate(neighbours[doubtful].T):
            alike[doubtful, rank] = np.einsum("ij,ij->i", points[doubtful], points[column]) > 1e-4
        weights = alike / (np.arange(count, dtype=np.float32) + self.neighbours / 10)
        starts = np.arange(len(points) + 1) * count
        links = csr_array((weights.ravel(), neighbours.ravel(), starts), (len(points), self.size))
        links.eliminate_zeros()
        return links

    @cached_property
    def graph(self) -> csr_array:
        """The links among the landmarks, both ways."""
        links = self.links[: self.size]
        return links + links.T

    def diffused(self, steps: int, dimensions: int) -> Floats32:
        """The landmarks' points, each replaced `steps` times by the mean direction of its neighbours."""
        return centred(averaged(centred(self.points[: self.size, :dimensions]), self.graph, steps))
