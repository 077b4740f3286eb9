"""Tests between methods over the folds of cross-validation, and over corpora."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from textfs_cli.core.numeric import Floats

_ROUNDING = 1e-12


class Ranking(NamedTuple):
    """Each method's mean rank, 1 being the best, and Friedman's test that all rank alike."""

    average_ranks: Floats
    statistic: float
    p: float


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> float:
    """The two-sided p of Nadeau and Bengio's corrected resampled t-test.

    t = mean / √((1 / n + test_to_train) × variance), with n − 1 degrees of freedom

    `differences` has one method's score minus the other's, for each of the n folds of all repeats.
    `test_to_train` is a test set's size over its training set's: 1 / (k − 1) for k folds. It allows for
    training sets that overlap, so that repeats alone cannot make a difference significant.

    >>> round(corrected_t_test([0.02, 0.01, 0.03, 0.0, 0.02], 1 / 4), 3)
    0.105
    """
    values = np.asarray(differences, np.float64).ravel()
    if len(values) < 2:
        raise ValueError(f"the test needs two folds or more; got {len(values)}")
    error = np.sqrt((1 / len(values) + test_to_train) * values.var(ddof=1))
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
