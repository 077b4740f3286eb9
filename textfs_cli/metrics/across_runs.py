"""Tests between methods over the folds of cross-validation, and over corpora."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from textfs_cli.core.numeric import Floats

_ROUNDING = 1e-12


class Ranking(NamedTuple):
    """Each method's mean rank, 1 being the best, and Friedman's test that all rank alike."""

    average_ranks: Floats
    statistic: float
    p: float


def _standard_error(values: Floats, test_to_train: float) -> float:
    if len(values) < 2:
        raise ValueError(f"two folds or more are needed; got {len(values)}")
    return float(np.sqrt((1 / len(values) + test_to_train) * values.var(ddof=1)))


def corrected_interval(scores: ArrayLike, test_to_train: float) -> tuple[float, float] | None:
    """The 95% interval of a mean share that goes with `corrected_t_test`; None if no score differs.

    >>> [round(end, 3) for end in corrected_interval([0.82, 0.81, 0.83, 0.8, 0.82], 1 / 4)]
    [0.795, 0.837]
    """
    from scipy import stats

    values = np.asarray(scores, np.float64)
    if (error := _standard_error(values, test_to_train)) < _ROUNDING:
        return None
    low, high = np.clip(stats.t.interval(0.95, len(values) - 1, values.mean(), error), 0, 1)
    return float(low), float(high)


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> float:
    """The two-sided p of Nadeau and Bengio's corrected resampled t-test.

    t = mean / √((1 / n + test_to_train) × variance), with n − 1 degrees of freedom

    `differences` has one method's score minus the other's, for each of the n folds of all repeats.
    `test_to_train` is a test set's size over its training set's: 1 / (k − 1) for k folds. It allows for
    training sets that overlap, so that repeats alone cannot make a difference significant.

    >>> round(corrected_t_test([0.02, 0.01, 0.03, 0.0, 0.02], 1 / 4), 3)
    0.105
    """
    from scipy import stats

    values = np.asarray(differences, np.float64).ravel()
    error = _standard_error(values, test_to_train)
    if error < _ROUNDING:
        # Small folds can all differ by one document. That is no certainty, so only the signs are used.
        return 1.0 if abs(values.mean()) < _ROUNDING else 0.5 ** min(len(values) - 1, 1 / test_to_train)
    return float(2 * stats.t.sf(abs(values.mean()) / error, len(values) - 1))


def friedman(scores: ArrayLike) -> Ranking:
    """Rank the methods on each corpus, from scores (corpora, methods) of which higher is better.

    Tied methods share the mean of their ranks, and the statistic is corrected for ties. Its p comes from the
    chi-square distribution, which is rough with few corpora.

    >>> friedman([[0.9, 0.8, 0.7], [0.6, 0.5, 0.5]]).average_ranks.tolist()
    [1.0, 2.25, 2.75]
    """
    from scipy import stats

    table = np.asarray(scores, np.float64)
    if table.ndim != 2 or min(table.shape) < 2 or np.isnan(table).any():
        raise ValueError("the test needs the score of two methods or more on each of two corpora or more")
    corpora, methods = table.shape
    # Rounded, since equal means of different folds may differ in the last bit.
    ranks = stats.rankdata(-table.round(12), axis=1)
    average, middle = ranks.mean(axis=0), (methods + 1) / 2
    spread = ((ranks - middle) ** 2).sum()
    if not spread:
        return Ranking(average, 0.0, 1.0)
    statistic = float((methods - 1) * corpora**2 * ((average - middle) ** 2).sum() / spread)
    return Ranking(average, statistic, float(stats.chi2.sf(statistic, methods - 1)))
