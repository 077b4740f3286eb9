"""Precision, recall and F1 of predicted labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textfs_cli.core.numeric import ratio


class Scores(NamedTuple):
    """Each from 0 to 1: a number, or an array with one per class."""

    precision: Any
    recall: Any
    f1: Any


def class_scores(hits: ArrayLike, predicted: ArrayLike, support: ArrayLike) -> Scores:
    """P = hits / predicted, R = hits / support, F1 = 2 hits / (predicted + support); 0 where undefined."""
    return Scores(ratio(hits, predicted), ratio(hits, support), 2 * ratio(hits, np.add(predicted, support)))


@dataclass(frozen=True, eq=False)
class Confusion:
    """How often each true label (row) was given each label (column).

    `labels` holds the true labels, sorted. `columns` holds the same, then whatever else was predicted,
    "" included. Those others are misses, and no average runs over them. `cells` holds only the pairs
    that occur, since the whole matrix grows with the square of the classes.

    >>> confusion = Confusion.of(["a", "a", "b", "b"], ["a", "", "b", "a"])
    >>> confusion.columns, confusion.counts.tolist(), confusion.accuracy
    (['a', 'b', ''], [[1, 0, 1], [1, 1, 0]], 0.5)
    """

    labels: list[str]
    columns: list[str]
    cells: Counter[tuple[str, str]]

    @classmethod
    def of(cls, truth: Sequence[str], predicted: Sequence[str]) -> Self:
        labels = sorted(set(truth))
        columns = labels + sorted(set(predicted).difference(labels))
        return cls(labels, columns, Counter(zip(truth, predicted, strict=True)))

    @property
    def counts(self) -> NDArray[np.int64]:
        number = {label: place for place, label in enumerate(self.columns)}
        counts = np.zeros((len(self.labels), len(self.columns)), np.int64)
        for (true, given), count in self.cells.items():
            counts[number[true], number[given]] = count
        return counts

    @property
    def documents(self) -> int:
        return self.cells.total()

    @property
    def unclassified(self) -> int:
        return sum(self.cells[label, ""] for label in self.labels)

    @cached_property
    def hits(self) -> NDArray[np.int64]:
        return np.array([self.cells[label, label] for label in self.labels], np.int64)

    @cached_property
    def support(self) -> NDArray[np.int64]:
        return self._margin(0)

    @cached_property
    def predicted(self) -> NDArray[np.int64]:
        return self._margin(1)

    def _margin(self, side: int) -> NDArray[np.int64]:
        totals: Counter[str] = Counter()
        for pair, count in self.cells.items():
            totals[pair[side]] += count
        return np.array([totals[label] for label in self.labels], np.int64)

    @property
    def accuracy(self) -> float:
        return float(ratio(self.hits.sum(), self.documents))

    @property
    def by_class(self) -> Scores:
        return class_scores(self.hits, self.predicted, self.support)

    @property
    def macro(self) -> Scores:
        return self._mean(np.ones(len(self.labels)))

    @property
    def micro(self) -> Scores:
        """Over all classes' decisions together. Each is the accuracy if every prediction is a true label."""
        return Scores(*map(float, class_scores(self.hits.sum(), self.predicted.sum(), self.documents)))

    @property
    def weighted(self) -> Scores:
        return self._mean(self.support)

    def _mean(self, weights: NDArray[Any]) -> Scores:
        return Scores(*(float(ratio((scores * weights).sum(), weights.sum())) for scores in self.by_class))
