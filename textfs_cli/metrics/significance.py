"""Seeded bootstrap intervals and paired tests for accuracy and macro-F1.

The unit that is resampled is a group: the copies of one text, which are no independent evidence. Groups with
the same labels and predictions are interchangeable, so only the number drawn of each kind is simulated.
That is as exact as drawing documents, much faster, and the same in any order of the documents.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textfs_cli.metrics.classification import ratio

T = TypeVar("T")
Interval = tuple[float, float]

RESAMPLES = 2000
SHUFFLES = 10_000
_BATCH = 500
_WORD_BITS = 64


class Measures(NamedTuple, Generic[T]):
    accuracy: T
    macro_f1: T


def intervals(
    truth: Sequence[str], predicted: Sequence[str], groups: Sequence[Hashable], seed: int = 0
) -> Measures[Interval]:
    """95% percentile intervals. Each resample is averaged over the true labels that it holds."""
    kinds, counts = _kinds(groups, zip(truth, predicted, strict=True))
    tallies = _tallies(kinds, sorted(set(truth)))
    draws = np.random.default_rng(seed).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    accuracy, macro_f1 = np.quantile(_measure(draws @ tallies), [0.025, 0.975], axis=1).T.tolist()
    return Measures(tuple(accuracy), tuple(macro_f1))


def paired_test(
    truth: Sequence[str],
    first: Sequence[str],
    second: Sequence[str],
    groups: Sequence[Hashable],
    seed: int = 0,
    shuffles: int = SHUFFLES,
) -> Measures[float]:
    """Two-sided p-values by approximate randomisation.

    If the two methods are as good as each other, swapping their answers for a random half of the groups
    gives a difference as large as the observed one. p = (1 + shuffles where it does) / (1 + shuffles).
    """
    labels = sorted(set(truth))
    kinds, counts = _kinds(groups, zip(truth, first, second, strict=True))
    one, other = (_tallies([[(row[0], row[at]) for row in kind] for kind in kinds], labels) for at in (1, 2))
    first_total, second_total = counts @ one, counts @ other
    observed = np.abs(_measure(first_total) - _measure(second_total))

    # A random bit decides each group's swap, so the swaps of up to 64 groups are the bits set in one word.
    words = [
        (kind, (1 << min(left, _WORD_BITS)) - 1)
        for kind in np.flatnonzero((one != other).any(axis=1))
        for left in range(int(counts[kind]), 0, -_WORD_BITS)
    ]
    changes = (other - one)[[kind for kind, _ in words]]
    masks = np.array([mask for _, mask in words], np.uint64)
    random = np.random.PCG64(seed)
    as_large = np.zeros(2)
    for done in range(0, shuffles, _BATCH):
        swaps = np.bitwise_count(random.random_raw((min(_BATCH, shuffles - done), len(masks))) & masks)
        moved = swaps.astype(np.float64) @ changes
        difference = np.abs(_measure(first_total + moved) - _measure(second_total - moved))
        as_large += (difference >= observed[:, np.newaxis] - 1e-12).sum(axis=1)
    return Measures(*((1 + as_large) / (1 + shuffles)).tolist())


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's correction: among the results under α, the chance of any false one is at most α.

    >>> holm([0.04, 0.01, 0.03]).round(2).tolist()
    [0.06, 0.03, 0.06]
    """
    p = np.asarray(p_values, np.float64)
    order = np.argsort(p, kind="stable")
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def _kinds(
    groups: Sequence[Hashable], rows: Iterable[tuple[str, ...]]
) -> tuple[list[Sequence[tuple[str, ...]]], NDArray[np.int64]]:
    """The distinct groups, each as its documents' rows, and how many there are of each."""
    members: dict[Hashable, list[tuple[str, ...]]] = {}
    for group, row in zip(groups, rows, strict=True):
        members.setdefault(group, []).append(row)
    counted = sorted(Counter(map(tuple, map(sorted, members.values()))).items())
    return [kind for kind, _ in counted], np.array([count for _, count in counted])


def _tallies(kinds: Sequence[Sequence[tuple[str, ...]]], labels: list[str]) -> NDArray[np.float64]:
    """(kinds, 3 × labels): the hits, predictions and documents that one group adds to each label."""
    number = {label: place for place, label in enumerate(labels)}
    tallies = np.zeros((len(kinds), 3, len(labels)))
    for (hits, predictions, support), rows in zip(tallies, kinds, strict=True):
        for true, given in rows:
            support[number[true]] += 1
            hits[number[true]] += true == given
            if given in number:
                predictions[number[given]] += 1
    return tallies.reshape(len(kinds), -1)


def _measure(tallies: NDArray[np.float64]) -> NDArray[Any]:
    """Accuracy and macro-F1, stacked, of summed tallies along the last axis."""
    hits, predictions, support = np.split(tallies, 3, axis=-1)
    f1 = ratio(2 * hits, predictions + support)
    return np.stack([hits.sum(-1) / support.sum(-1), f1.sum(-1) / np.count_nonzero(support, axis=-1)])
