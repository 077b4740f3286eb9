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


def _newton_step(x: csr_array, curvature: Vector, gradient: Vector) -> Vector:
    """Roughly solve (I + x' diag(curvature) x) step = -gradient, by conjugate gradients."""
    transposed = x.T
    step, residual, direction = np.zeros_like(gradient), -gradient, -gradient
    error = _dot(residual, residual)
    enough = 0.04 * error
    for _ in range(_MOST_STEPS):
        bent = direction + _weighted_rows(transposed, curvature * _scores(x, direction))
        length = error / _dot(direction, bent)
        step += length * direction
        residual -= length * bent
        previous, error = error, _dot(residual, residual)
        if error <= enough:
            break
        direction = residual + error / previous * direction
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
    rows. The result is within `tolerance` * |w| of the best w.
    """
    signs, curvature = np.where(positive, 1, -1).astype(np.float32), 2 * costs
    w = np.append(np.zeros(x.shape[1]), -1).astype(np.float32) if start is None else start.copy()
    slack = 1 - signs * _scores(x, w)
    for _ in range(_MOST_ROUNDS):
        inside = np.flatnonzero(slack > 0)
        rows = x[inside]
        gradient = w - _weighted_rows(rows.T, (curvature * signs * slack)[inside])
        if _dot(gradient, gradient) <= tolerance**2 * _dot(w, w) + 1e-12:
            break
        step = _newton_step(rows, curvature[inside], gradient)
        gain = signs * _scores(x, step)
        length = _best_length(w, step, slack, gain, curvature)
        w += length * step
        slack -= length * gain
    return w
