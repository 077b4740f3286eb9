"""Linear support vector machines with the squared hinge loss.

liblinear solves the same problem. This solver exists because it can start from an earlier solution, which
each round of recursive feature elimination does, and because scikit-learn is slow to import.
"""

import numpy as np
from scipy.sparse import csc_array, csr_array

from textfs_cli.core.numeric import Floats32, Mask

_MOST_ROUNDS = 100
_MOST_STEPS = 50


def _dot(a: Floats32, b: Floats32) -> float:
    return float(np.einsum("i,i", a, b))  # not BLAS, whose sums depend on its number of threads


def _scores(x: csr_array, w: Floats32) -> Floats32:
    return x @ w[:-1] + w[-1]


def _weighted_rows(transposed: csc_array, weights: Floats32) -> Floats32:
    return np.append(transposed @ weights, weights.sum())


def _first_guess(x: csr_array, positive: Mask, costs: Floats32) -> Floats32:
    """A plane that faces the class's centroid, with nine tenths of the other documents outside the margin."""
    if positive.all():
        return np.zeros(x.shape[1] + 1, np.float32)
    direction = x.T @ (costs * (positive / costs[positive].sum() - 1 / costs.sum())).astype(np.float32)
    scores = x @ direction
    low, high = np.quantile(scores[~positive], 0.9), np.median(scores[positive])
    scale = 1.3 / max(high - low, scores.std(), 1e-3)
    return np.append(scale * direction, -1 - scale * low).astype(np.float32)


def _newton_step(x: csr_array, curvature: Floats32, gradient: Floats32, small: float) -> Floats32 | None:
    """Roughly solve (I + x' diag(curvature) x) step = -gradient, unless that would gain less than `small`.

    The method is conjugate gradients. The matrix is far steeper along the documents' mean than in any other
    direction, so the preconditioner flattens that one.
    """
    transposed = x.T
    mean = _weighted_rows(transposed, curvature)
    along_mean = float(curvature.sum()) + _dot(mean, mean) or 1.0

    def preconditioned(vector: Floats32) -> Floats32:
        return vector - _dot(mean, vector) / along_mean * mean

    step, residual = np.zeros_like(gradient), -gradient
    direction = preconditioned(residual)
    error = first_error = _dot(residual, direction)
    if error / 2 <= small:
        return None
    for _ in range(_MOST_STEPS):
        product = direction + _weighted_rows(transposed, curvature * _scores(x, direction))
        length = error / _dot(direction, product)
        step += length * direction
        residual -= length * product
        conditioned = preconditioned(residual)
        previous, error = error, _dot(residual, conditioned)
        if error <= first_error / 10:
            break
        direction = conditioned + error / previous * direction
    return step


def _best_length(w: Floats32, step: Floats32, slack: Floats32, gain: Floats32, curvature: Floats32) -> float:
    """Minimise the objective along `step`, which lessens each document's `slack` by its `gain`."""
    along, square, length = _dot(w, step), _dot(step, step), 1.0
    for _ in range(_MOST_STEPS):
        weighted_gain = curvature * gain * (slack > length * gain)
        previous, length = length, (_dot(weighted_gain, slack) - along) / (square + _dot(weighted_gain, gain))
        if abs(length - previous) <= 1e-3 * length:
            break
    return length


def fit_hyperplane(
    x: csr_array, positive: Mask, costs: Floats32, tolerance: float, start: Floats32 | None = None
) -> Floats32:
    """Minimise |w|^2 / 2 + sum(costs * max(0, 1 - y (x w))^2), where the last weight is the bias.

    This is Newton's method. Only the few documents inside the margin shape a step, so it reads only their
    rows. It stops when a step could not gain more than the share `tolerance`.
    """
    y, curvature = np.where(positive, 1, -1).astype(np.float32), 2 * costs
    w = _first_guess(x, positive, costs) if start is None else start.copy()
    slack = 1 - y * _scores(x, w)
    for _ in range(_MOST_ROUNDS):
        inside = np.flatnonzero(slack > 0)
        rows, weighted_slack = x[inside], (curvature * slack)[inside]
        objective = (_dot(w, w) + _dot(weighted_slack, slack[inside])) / 2
        gradient = w - _weighted_rows(rows.T, y[inside] * weighted_slack)
        step = _newton_step(rows, curvature[inside], gradient, tolerance * objective)
        if step is None:
            break
        gain = y * _scores(x, step)
        length = _best_length(w, step, slack, gain, curvature)
        w += length * step
        slack -= length * gain
    return w
