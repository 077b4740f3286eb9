"""Precision, recall and F1 of predicted labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Scores(NamedTuple):
    """Each from 0 to 1: a number, or an array with one per class."""

    precision: Any
    recall: Any
    f1: Any


def ratio(part: ArrayLike, whole: ArrayLike) -> NDArray[np.float64]:
    """`part / whole`, or 0 where `whole` is 0."""
    part, whole = np.broadcast_arrays(part, whole)
    return np.divide(part, whole, out=np.zeros(part.shape), where=whole != 0)


def class_scores(hits: ArrayLike, predicted: ArrayLike, support: ArrayLike) -> Scores:
    """P = hits / predicted, R = hits / support, F1 = 2 hits / (predicted + support); 0 where undefined."""
    return Scores(ratio(hits, predicted), ratio(hits, support), 2 * ratio(hits, np.add(predicted, support)))


@dataclass(frozen=True, eq=False)
class Confusion:
    """How often each true label (row) was given each label (column).

    `labels` holds the true labels, sorted. `columns` holds the same, then whatever else was predicted,
    "" included. Those others are misses, and no average runs over them.

    >>> confusion = Confusion.of(["a", "a", "b", "b"], ["a", "", "b", "a"])
    >>> confusion.columns, confusion.counts.tolist(), confusion.accuracy
    (['a', 'b', ''], [[1, 0, 1], [1, 1, 0]], 0.5)
    """

    labels: list[str]
    columns: list[str]
    counts: NDArray[np.int64]

    @classmethod
    def of(cls, truth: Sequence[str], predicted: Sequence[str]) -> Self:
        labels = sorted(set(truth))
        columns = labels + sorted(set(predicted).difference(labels))
        number = {label: place for place, label in enumerate(columns)}
        cells = [
            number[true] * len(columns) + number[given] for true, given in zip(truth, predicted, strict=True)
        ]
        counts = np.bincount(np.array(cells, np.intp), minlength=len(labels) * len(columns))
        return cls(labels, columns, counts.reshape(len(labels), len(columns)))

    @property
    def documents(self) -> int:
        return int(self.counts.sum())

    @property
    def support(self) -> NDArray[np.int64]:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def accuracy(self) -> float:
        return float(ratio(self.counts.trace(), self.documents))

    @property
    def by_class(self) -> Scores:
        return class_scores(self.counts.diagonal(), self.counts.sum(axis=0)[: len(self.labels)], self.support)

    @property
    def macro(self) -> Scores:
        return self._mean(np.ones(len(self.labels)))

    @property
    def weighted(self) -> Scores:
        return self._mean(self.support)

    def _mean(self, weights: NDArray[Any]) -> Scores:
        return Scores(*(float(ratio((scores * weights).sum(), weights.sum())) for scores in self.by_class))
