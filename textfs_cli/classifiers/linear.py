"""The classifiers that score each class by a weighted sum of terms: the SVM and naive Bayes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array, issparse

from textfs_cli.classifiers.decisions import Decisions
from textfs_cli.classifiers.svm import fit_hyperplane
from textfs_cli.core.errors import OptionError
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.rows import Points, membership

# The SVM's solver stops when a step could gain less than this share of the objective.
_TOLERANCE = 0.1
# Later steps of ridge regression only fit single documents.
_RIDGE_STEPS = 5


@dataclass(frozen=True, eq=False)
class Linear:
    """Scores are x @ weights + biases; `log_odds` are reported as probabilities."""

    weights: Floats32
    biases: Floats32
    log_odds: bool

    @cached_property
    def _contrasts(self) -> Floats32:
        return (self.weights - self.weights.mean(axis=1, keepdims=True)).T

    def scores(self, x: Points) -> Floats32:
        return np.asarray(csr_array(x) @ self.weights + self.biases)

    def decide(self, x: Points) -> Decisions:
        scores = self.scores(x)
        classes, best = scores.argmax(axis=1), scores.max(axis=1)
        if self.log_odds:
            best = 1 / np.exp(scores - best[:, np.newaxis]).sum(axis=1)
        mix = membership(classes, np.ones(len(classes), np.float32), len(self.biases))
        return Decisions(classes, best, mix, self._contrasts, scores)


def class_costs(x: csr_array, classes: Integers, copies: Floats32) -> Floats32:
    """(documents, classes): each document's cost in each class's SVM, with balanced class weights.

    With fewer columns than documents the classes overlap and full balancing loses precision, so the weights'
    square roots are used.
    """
    sizes = np.bincount(classes, copies)
    class_weights = (sizes.mean() / sizes) ** (1 if x.shape[1] > x.shape[0] else 0.5)
    costs = np.repeat(copies[:, np.newaxis], len(sizes), axis=1)
    costs[np.arange(len(classes)), classes] *= class_weights[classes]
    return costs


def fit_planes(
    x: csr_array, classes: Integers, costs: Floats32, workers: Workers, start: Floats32 | None = None
) -> Floats32:
    """An SVM for each class against the rest: (columns + 1, classes), with the biases last."""

    def fit(number: int) -> Floats32:
        guess = None if start is None else start[:, number]
        return fit_hyperplane(x, classes == number, costs[:, number], _TOLERANCE, guess)

    return np.column_stack(list(workers.threads(fit, range(costs.shape[1]))))


def scale_for_cost(x: Points, cost: float) -> float:
    """Check `cost`, and give what to divide `x` by, so that a cost means the same in any projection."""
    if not 0 < cost <= 1e6:
        raise OptionError("--cost must be above 0 and at most 1000000")
    return 1.0 if issparse(x) else float(np.sqrt((x**2).sum(axis=1).mean())) or 1.0


def svm(
    x: Points,
    classes: Integers,
    copies: Floats32,
    workers: Workers,
    *,
    cost: Annotated[float, "the cost of errors, C"] = 1.0,
) -> Linear:
    scale = scale_for_cost(x, cost)
    rows = x if issparse(x) else csr_array(x / scale)
    planes = fit_planes(rows, classes, cost * class_costs(rows, classes, copies), workers)
    return Linear(planes[:-1] / scale, planes[-1], False)


def naive_bayes(
    x: Points,
    classes: Integers,
    copies: Floats32,
    workers: Workers,
    *,
    alpha: Annotated[float, "smoothing"] = 0.01,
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


def ridge(x: csr_array, targets: Floats32, workers: Workers, steps: int = _RIDGE_STEPS) -> Linear:
    """Minimise |x w + b - targets|^2 + |w|^2 for each column, by `steps` of conjugate gradients."""

    def dots(a: Floats32, b: Floats32) -> Floats32:
        return np.asarray(np.einsum("ij,ij->j", a, b) + np.float32(1e-20))

    def solve(targets: Floats32) -> Floats32:
        residual = x.T @ (targets - targets.mean(axis=0))
        weights, direction, error = np.zeros_like(residual), residual.copy(), dots(residual, residual)
        for _ in range(steps):
            scores = x @ direction
            product = x.T @ (scores - scores.mean(axis=0)) + direction
            length = error / dots(direction, product)
            weights += length * direction
            residual -= length * product
            previous, error = error, dots(residual, residual)
            direction = residual + error / previous * direction
        return np.asarray(weights)

    targets = targets.astype(np.float32)
    # In halves whatever the number of cores, so that rounding is always the same.
    weights = np.hstack(list(workers.threads(solve, np.array_split(targets, 2, axis=1))))
    return Linear(weights, (targets - x @ weights).mean(axis=0), False)
