"""95% intervals for accuracy and macro-F1 that also cover with few documents, rare classes and copies.

The plain bootstrap does not: it cannot draw a mistake that the test set happens to lack, and it doubles the
downward bias of a small class's F1.
"""

from collections.abc import Callable, Hashable, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.metrics.tallies import Kind, Measures, Tallies, count_kinds, measure

Interval = tuple[float, float]

DRAWS = 4000
_BATCH = 500
_ALPHA = 0.05
# A class with this many distinct documents or fewer is tiny. A few tiny classes do no harm.
_TINY_CLASS, _HARMLESS_TINY_CLASSES = 2, 3


class Reason(NamedTuple):
    """A message apart from its numbers, so that a report can translate it."""

    message: str
    counts: dict[str, int]


def intervals(
    truth: Sequence[str], predicted: Sequence[str], groups: Sequence[Hashable], seed: int = 0
) -> Measures[Interval | None]:
    """Each holds its estimate. Macro-F1's is None where `why_no_macro_interval` has a reason."""
    kinds, counts = count_kinds(groups, zip(truth, predicted, strict=True))
    refused = why_no_macro_interval(truth, groups)
    return Measures(
        _accuracy_interval(kinds, counts), None if refused else _macro_interval(kinds, counts, seed)
    )


def why_no_macro_interval(truth: Sequence[str], groups: Sequence[Hashable]) -> Reason | None:
    """The reason, if any. Such a test set probably lacks other classes, whose F1 could be anything."""
    members: dict[str, set[Hashable]] = {}
    for label, group in zip(truth, groups, strict=True):
        members.setdefault(label, set()).add(group)
    if len(members) == 1:
        return Reason("all documents are of one class", {})
    tiny = sum(len(distinct) <= _TINY_CLASS for distinct in members.values())
    if tiny > max(_HARMLESS_TINY_CLASSES, len(members) / 2):
        counts = {"tiny": tiny, "classes": len(members)}
        return Reason("{tiny:,} of the {classes:,} classes have only one or two distinct documents", counts)
    return None


def blaker_interval(successes: int, trials: int) -> Interval:
    """Blaker's exact interval for a proportion: it covers like Clopper and Pearson's, and lies inside it.

    >>> [round(end, 3) for end in blaker_interval(10, 10)]
    [0.717, 1.0]
    """
    return _blaker_low(successes, trials), 1 - _blaker_low(trials - successes, trials)


def _blaker_low(successes: int, trials: int) -> float:
    """The least p at which P(X ≥ successes), plus the largest lower tail that is no larger, exceeds α."""
    if successes == 0:
        return 0.0
    x = np.arange(trials + 1)
    log_choose = np.concatenate([[0], np.log(x[:0:-1] / x[1:]).cumsum()])

    def tails(p: float) -> tuple[float, NDArray[np.float64]]:
        """P(X ≥ successes), and P(X < x) for each x."""
        chances = np.exp(log_choose + x * np.log(p) + (trials - x) * np.log1p(-p))
        below = np.concatenate([[0], chances.cumsum()])
        return 1 - below[successes], below

    clopper_pearson = _threshold(lambda p: tails(p)[0] > _ALPHA / 2, 0, successes / trials)
    edge = int(np.searchsorted(tails(clopper_pearson)[1], _ALPHA / 2)) - 1

    def is_accepted(p: float) -> bool:
        # Once the lower tail can take one more value, the two tails together are past α.
        above, below = tails(p)
        return bool(above + below[edge] > _ALPHA or below[edge + 1] <= above)

    return _threshold(is_accepted, clopper_pearson, successes / trials)


def _threshold(holds: Callable[[float], bool], low: float, high: float) -> float:
    """Just below where `holds` turns true, so that rounding can only widen an interval."""
    while high - low > 1e-10:
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return low


def _group_size(kinds: Sequence[Kind], counts: NDArray[np.int64]) -> float:
    """The size of the average document's group: Kish's design effect, if copies are answered alike."""
    sizes = np.array([len(kind) for kind in kinds])
    return float(counts @ sizes**2 / (counts @ sizes))


def _accuracy_interval(kinds: Sequence[Kind], counts: NDArray[np.int64]) -> Interval:
    """Blaker's interval, for as many independent documents as the groups are worth."""
    sizes = np.array([len(kind) for kind in kinds])
    hits = np.array([sum(true == given for true, given in kind) for kind in kinds])
    documents = int(counts @ sizes)
    accuracy = float(counts @ hits / documents)
    design_effect = _group_size(kinds, counts)
    if 0 < accuracy < 1:  # it is larger where the rarer outcome falls on the larger groups
        spread = counts @ (hits - accuracy * sizes) ** 2 / documents
        design_effect = max(design_effect, spread / (accuracy * (1 - accuracy)))
    trials = max(1, round(documents / design_effect))
    low, high = blaker_interval(round(accuracy * trials), trials)
    return min(low, accuracy), max(high, accuracy)


def _macro_interval(kinds: Sequence[Kind], counts: NDArray[np.int64], seed: int) -> Interval:
    """A Bayesian bootstrap with imagined misses for the lower end, and imagined hits for the upper.

    One imagined miss or hit gives Clopper and Pearson's interval for a proportion. Chance cancels over K
    classes, so each needs only 1 / √K of one. A small class's F1 is also biased downwards, in the estimate
    and again in the draws, and imagined hits as many as its F1 make up for both.
    """
    tallies = Tallies.of(kinds, sorted({true for kind in kinds for true, _ in kind}))
    classes, size = tallies.labels, _group_size(kinds, counts)
    estimate = measure(tallies.totals(counts[np.newaxis])).macro_f1.item()
    # A miss costs two classes, and there must be a whole one in all.
    misses_each = max(1 / sqrt(classes) / 2, 1 / classes)
    hits_each = max(1 / sqrt(classes), estimate, 0.5)
    random = np.random.default_rng(seed)
    pessimistic, optimistic = [], []
    for _ in range(DRAWS // _BATCH):
        hits, predicted, support = tallies.totals(random.standard_gamma(counts, (_BATCH, len(counts))))
        misses = size * random.standard_gamma(misses_each, hits.shape)
        more_hits = size * random.standard_gamma(hits_each, hits.shape)
        worse = hits, predicted + np.roll(misses, 1, axis=1), support + misses
        better = hits + more_hits, predicted + more_hits, support + more_hits
        pessimistic.append(measure(np.stack(worse)).macro_f1)
        optimistic.append(measure(np.stack(better)).macro_f1)
    low, high = np.quantile(pessimistic, _ALPHA / 2), np.quantile(optimistic, 1 - _ALPHA / 2)
    return min(float(low), estimate), max(float(high), estimate)
