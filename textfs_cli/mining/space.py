"""Documents as points: their latent semantic (LSA) vectors, and the graph of their nearest neighbours."""

from dataclasses import dataclass
from functools import cached_property
from math import isqrt

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.mining.kmeans import Dense, unit

# Only so many documents shape the space and serve as neighbours, which keeps the cost linear.
LANDMARKS = 12_000
_NEIGHBOURS = 20
_BLOCK = 512


def principal_axes(rows: Dense | csr_array, dimensions: int, seed: int = 0) -> Dense:
    """The leading right singular vectors, (columns, at most `dimensions`), by randomised subspace iteration."""
    basis = np.random.default_rng(seed).standard_normal(
        (rows.shape[0], min(dimensions + 10, rows.shape[0])), np.float32
    )
    axes = _orthonormal(rows.T @ basis)
    for _ in range(_POWER_STEPS):
        axes = _orthonormal(rows.T @ _orthonormal(rows @ axes))
    return axes[:, :dimensions]


_POWER_STEPS = 2


def _orthonormal(columns: Dense) -> Dense:
    """The left singular vectors, strongest first. Through the Gram matrix, as QR is many times slower."""
    squares, rotation = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    real = squares > 1e-6 * squares.max()
    return np.asarray(columns @ (rotation[:, real] / np.sqrt(squares[real]))[:, ::-1].astype(np.float32))


def nearest(points: Dense, landmarks: Dense, count: int) -> NDArray[np.intp]:
    """For each point, the `count` landmarks with the greatest products, greatest first."""
    found = []
    for first in range(0, len(points), _BLOCK):
        products = points[first : first + _BLOCK] @ landmarks.T
        best = np.argpartition(products, -count, axis=1)[:, -count:]
        order = np.lexsort((best, -np.take_along_axis(products, best, axis=1)))
        found.append(np.take_along_axis(best, order, axis=1))
    return np.concatenate(found)


def centred(points: Dense) -> Dense:
    return unit(points - points.mean(axis=0))


@dataclass(frozen=True, eq=False)
class Space:
    """`vectors` are unit rows of term weights, in no meaningful order: the first `size` are the landmarks."""

    vectors: csr_array
    dimensions: int = 100
    seed: int = 0

    @property
    def size(self) -> int:
        return min(int(self.vectors.shape[0]), LANDMARKS)

    @cached_property
    def landmarks(self) -> csr_array:
        return self.vectors[: self.size] if self.size < self.vectors.shape[0] else self.vectors

    @cached_property
    def points(self) -> Dense:
        """Every document's LSA vector, of unit length."""
        return unit(self.vectors @ principal_axes(self.landmarks, self.dimensions, self.seed))

    @cached_property
    def links(self) -> csr_array:
        """(documents, landmarks): the r-th nearest landmark weighs 1 / (r + 1), unless it shares nothing."""
        points = self.points
        count = min(_NEIGHBOURS, isqrt(self.size) + 1, self.size)
        neighbours = nearest(points, points[: self.size], count)
        alike = np.stack([np.einsum("ij,ij->i", points, points[column]) > 1e-4 for column in neighbours.T], 1)
        weights = alike / np.arange(2, count + 2, dtype=np.float32)
        starts = np.arange(len(points) + 1) * count
        links = csr_array((weights.ravel(), neighbours.ravel(), starts), (len(points), self.size))
        links.eliminate_zeros()
        return links

    @cached_property
    def graph(self) -> csr_array:
        """The links among the landmarks, both ways."""
        links = self.links[: self.size]
        return links + links.T

    def diffused(self, steps: int) -> Dense:
        """The landmarks' points, each replaced `steps` times by the mean direction of its neighbours."""
        points = centred(self.points[: self.size])
        for _ in range(steps):
            points = unit(self.graph @ points)
        return centred(points)
