"""Multinomial logistic regression, fitted by scikit-learn and kept as plain weights."""

import warnings
from typing import Annotated

import numpy as np

from textfs_cli.classifiers.linear import Linear, scale_for_cost
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.rows import Points


def logistic(
    x: Points,
    classes: Integers,
    copies: Floats32,
    workers: Workers,
    *,
    cost: Annotated[float, "the cost of errors, C"] = 10.0,
) -> Linear:
    """With an L2 penalty and balanced class weights."""
    from sklearn.linear_model import LogisticRegression

    scale = scale_for_cost(x, cost)
    sizes = np.bincount(classes, copies)
    weights, biases = np.zeros((x.shape[1], len(sizes)), np.float32), np.zeros(len(sizes), np.float32)
    if len(sizes) == 1:
        return Linear(weights, biases, True)
    # The default solver would keep twenty copies of the weights.
    model = LogisticRegression(C=cost, solver="newton-cg")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # few examples a class are no error
        model.fit((x / scale).astype(np.float64), classes, copies * (sizes.mean() / sizes)[classes])
    # Two classes get one row, which is the second's odds against the first.
    fitted = slice(-len(model.intercept_), None)
    weights[:, fitted], biases[fitted] = model.coef_.T / scale, model.intercept_
    return Linear(weights, biases, True)
