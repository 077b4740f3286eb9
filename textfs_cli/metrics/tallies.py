"""Predictions as counts that can be reweighted, for intervals and randomisation tests.

The unit is a group: the copies of one document, which are no independent evidence. Groups with the same
labels and predictions are one kind and interchangeable, so only each kind's weight is simulated. That is as
exact as weighting documents, much faster, and the same in any order of the documents.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.numeric import ratio

T = TypeVar("T")
# A group's documents, each as its true label and then its predictions.
Kind = Sequence[tuple[str, ...]]

_HITS, _PREDICTED, _SUPPORT = range(3)


class Measures(NamedTuple, Generic[T]):
    accuracy: T
    macro_f1: T


def count_kinds(
    groups: Sequence[Hashable], rows: Iterable[tuple[str, ...]]
) -> tuple[list[Kind], NDArray[np.int64]]:
    """The distinct groups, and how many there are of each."""
    members: dict[Hashable, list[tuple[str, ...]]] = {}
    for group, row in zip(groups, rows, strict=True):
        members.setdefault(group, []).append(row)
    counted = sorted(Counter(map(tuple, map(sorted, members.values()))).items())
    return [kind for kind, _ in counted], np.array([count for _, count in counted])


class Tallies(NamedTuple):
    """What one group of each kind adds to each label's hits, predictions and support.

    A sparse matrix, since a group touches few of the labels: a group of `kinds[i]` adds `amounts[i]` to
    `places[i]` of the flattened (3, labels) totals. `places` is sorted.
    """

    labels: int
    places: NDArray[np.intp]
    kinds: NDArray[np.intp]
    amounts: NDArray[np.intp]

    @classmethod
    def of(cls, kinds: Sequence[Kind], labels: Sequence[str], method: int = 1) -> Self:
        """`method` is the place in each row of the prediction to count."""
        number = {label: place for place, label in enumerate(labels)}
        added: Counter[tuple[int, int]] = Counter()
        for kind, rows in enumerate(kinds):
            for row in rows:
                true, given = number[row[0]], number.get(row[method])
                added[_SUPPORT * len(labels) + true, kind] += 1
                if given is not None:
                    added[_PREDICTED * len(labels) + given, kind] += 1
                if given == true:
                    added[_HITS * len(labels) + true, kind] += 1
        entries = np.array([(*at, amount) for at, amount in sorted(added.items())], np.intp)
        return cls(len(labels), *entries.reshape(-1, 3).T)

    def totals(self, weights: NDArray[Any]) -> NDArray[np.float64]:
        """From weights (draws, kinds) to hits, predictions and support, stacked as (3, draws, labels)."""
        filled, starts = np.unique(self.places, return_index=True)
        totals = np.zeros((len(weights), 3 * self.labels))
        totals[:, filled] = np.add.reduceat(weights.take(self.kinds, axis=1) * self.amounts, starts, axis=1)
        return totals.reshape(len(weights), 3, self.labels).swapaxes(0, 1)


def measure(totals: NDArray[np.float64]) -> Measures[NDArray[np.float64]]:
    """Each draw's scores, from what `Tallies.totals` returns."""
    hits, predicted, support = totals
    return Measures(hits.sum(-1) / support.sum(-1), ratio(2 * hits, predicted + support).mean(-1))
