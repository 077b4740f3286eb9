"""Linear support vector machines with the squared hinge loss.

liblinear solves the same problem, but its threads share one random generator, so it cannot train classes
in parallel and give the same result twice.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

Vector = NDArray[np.float32]

_MOST_ROUNDS = 100
_MOST_STEPS = 50


def _dot(a: Vector, b: Vector) -> float:
    return float(np.einsum("i,i", a, b))  # not BLAS, whose sums depend on its number of threads


def _scores(x: csr_array, w: Vector) -> Vector:
    return x @ w[:-1] + w[-1]


def _weighted_rows(transposed: csc_array, weights: Vector) -> Vector:
    return np.append(transposed @ weights, weights.sum())


def _first_guess(x: csr_array, positive: NDArray[np.bool_], costs: Vector) -> Vector:
    """Point at the class's centroid, with nine tenths of the other documents outside the margin."""
    if positive.all():
        return np.zeros(x.shape[1] + 1, np.float32)
    way = x.T @ (costs * (positive / costs[positive].sum() - 1 / costs.sum())).astype(np.float32)
    scores = x @ way
    low, high = np.quantile(scores[~positive], 0.9), np.median(scores[positive])
    scale = 1.3 / max(high - low, scores.std(), 1e-3)
    return np.append(scale * way, -1 - scale * low).astype(np.float32)


def _newton_step(x: csr_array, curvature: Vector, gradient: Vector, small: float) -> Vector | None:
    """Roughly solve (I + x' diag(curvature) x) step = -gradient, unless that would gain less than `small`.

    The method is conjugate gradients. The matrix is far steeper along the documents' mean than in any other
    direction, so the preconditioner flattens that one.
    """
    transposed = x.T
    mean = _weighted_rows(transposed, curvature)
    steepness = float(curvature.sum()) + _dot(mean, mean) or 1.0

    def flattened(vector: Vector) -> Vector:
        return vector - _dot(mean, vector) / steepness * mean

    step, residual = np.zeros_like(gradient), -gradient
    direction = flattened(residual)
    error = first_error = _dot(residual, direction)
    if error / 2 <= small:
        return None
    for _ in range(_MOST_STEPS):
        bent = direction + _weighted_rows(transposed, curvature * _scores(x, direction))
        length = error / _dot(direction, bent)
        step += length * direction
        residual -= length * bent
        flat = flattened(residual)
        previous, error = error, _dot(residual, flat)
        if error <= first_error / 10:
            break
        direction = flat + error / previous * direction
    return step


def _best_length(w: Vector, step: Vector, slack: Vector, gain: Vector, curvature: Vector) -> float:
    """Minimise the objective along `step`, which lessens each document's `slack` by its `gain`."""
    along, square, length = _dot(w, step), _dot(step, step), 1.0
    for _ in range(_MOST_STEPS):
        pull = curvature * gain * (slack > length * gain)
        previous, length = length, (_dot(pull, slack) - along) / (square + _dot(pull, gain))
        if abs(length - previous) <= 1e-3 * length:
            break
    return length


def fit_hyperplane(
    x: csr_array, positive: NDArray[np.bool_], costs: Vector, tolerance: float, start: Vector | None = None
) -> Vector:
    """Minimise |w|^2 / 2 + sum(costs * max(0, 1 - y (x w))^2), where the last weight is the bias.

    This is Newton's method. Only the few documents inside the margin shape a step, so it reads only their
    rows. It stops when a step could not gain more than the share `tolerance`.
    """
    signs, curvature = np.where(positive, 1, -1).astype(np.float32), 2 * costs
    w = _first_guess(x, positive, costs) if start is None else start.copy()
    slack = 1 - signs * _scores(x, w)
    for _ in range(_MOST_ROUNDS):
        inside = np.flatnonzero(slack > 0)
        rows, pulls = x[inside], (curvature * slack)[inside]
        objective = (_dot(w, w) + _dot(pulls, slack[inside])) / 2
        gradient = w - _weighted_rows(rows.T, signs[inside] * pulls)
        step = _newton_step(rows, curvature[inside], gradient, tolerance * objective)
        if step is None:
            break
        gain = signs * _scores(x, step)
        length = _best_length(w, step, slack, gain, curvature)
        w += length * step
        slack -= length * gain
    return w
