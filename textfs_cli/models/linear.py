"""The classifiers that score each class by a weighted sum of terms: the SVM and naive Bayes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from textfs_cli.core.errors import OptionError
from textfs_cli.core.parallel import Workers
from textfs_cli.models.decisions import Decisions, Points, membership
from textfs_cli.models.svm import fit_hyperplane

_TOLERANCE = 0.1


@dataclass(frozen=True, eq=False)
class Linear:
    """Scores are x @ weights + biases; `log_odds` are reported as probabilities."""

    weights: NDArray[np.float32]
    biases: NDArray[np.float32]
    log_odds: bool

    @cached_property
    def _contrasts(self) -> NDArray[np.float32]:
        return (self.weights - self.weights.mean(axis=1, keepdims=True)).T

    def decide(self, x: Points) -> Decisions:
        scores = csr_array(x) @ self.weights + self.biases
        classes, best = scores.argmax(axis=1), scores.max(axis=1)
        if self.log_odds:
            best = 1 / np.exp(scores - best[:, np.newaxis]).sum(axis=1)
        mix = membership(classes, np.ones(len(classes), np.float32), len(self.biases))
        return Decisions(classes, best, mix, self._contrasts)


def balanced_costs(classes: NDArray[np.intp], copies: NDArray[np.float32]) -> NDArray[np.float32]:
    """Weights that give every class the same total, and documents a mean of 1."""
    sizes = np.bincount(classes, copies)
    return (copies * (sizes.mean() / sizes)[classes]).astype(np.float32)


def svm(
    x: Points, classes: NDArray[np.intp], copies: NDArray[np.float32], workers: Workers, *, cost: float = 1.0
) -> Linear:
    """One class against the rest."""
    if not 0 < cost <= 1e6:
        raise OptionError("--cost must be above 0 and at most 1000000")
    # Projections differ in scale, which would change what a cost means.
    scale = 1.0 if issparse(x) else float(np.sqrt((x**2).sum(axis=1).mean())) or 1.0
    rows = x if issparse(x) else csr_array(x / scale)
    costs = cost * balanced_costs(classes, copies)

    def fit(number: int) -> NDArray[np.float32]:
        return fit_hyperplane(rows, classes == number, costs, _TOLERANCE)

    planes = np.column_stack(list(workers.threads(fit, range(classes.max() + 1))))
    return Linear(planes[:-1] / scale, planes[-1], False)


def naive_bayes(
    x: Points,
    classes: NDArray[np.intp],
    copies: NDArray[np.float32],
    workers: Workers,
    *,
    alpha: float = 0.01,
) -> Linear:
    """Multinomial over weighted terms; over projected coordinates, Gaussian with one variance a dimension."""
    if not 0 < alpha < np.inf:
        raise OptionError("--alpha must be above 0")
    sizes = np.bincount(classes, copies)
    sums, biases = x.T @ membership(classes, copies, len(sizes)), np.log(sizes / sizes.sum())
    if issparse(sums):
        smoothed = sums.toarray().astype(np.float64) + alpha
        weights = np.log(smoothed / smoothed.sum(axis=0))
    else:
        means = sums / sizes
        variances = np.average((x - means.T[classes]) ** 2, axis=0, weights=copies)
        weights = means / (variances + 1e-6 * (x.var() or 1))[:, np.newaxis]
        biases -= (means * weights).sum(axis=0) / 2
    return Linear(np.ascontiguousarray(weights, np.float32), biases.astype(np.float32), True)
