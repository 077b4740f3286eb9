"""Multinomial logistic regression, fitted by scikit-learn and kept as plain weights."""

import warnings
from typing import Annotated

import numpy as np
from scipy.sparse import issparse

from textfs_cli.classifiers.linear import Linear
from textfs_cli.core.errors import OptionError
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

    if not 0 < cost <= 1e6:
        raise OptionError("--cost must be above 0 and at most 1000000")
    sizes = np.bincount(classes, copies)
    weights, biases = np.zeros((x.shape[1], len(sizes)), np.float32), np.zeros(len(sizes), np.float32)
    if len(sizes) == 1:
        return Linear(weights, biases, True)
    # Projections differ in scale, which would change what a cost means.
    scale = 1.0 if issparse(x) else float(np.sqrt((x**2).sum(axis=1).mean())) or 1.0
    # The default solver would keep twenty copies of the weights.
    model = LogisticRegression(C=cost, solver="newton-cg")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # few examples a class are no error
        model.fit((x / scale).astype(np.float64), classes, copies * (sizes.mean() / sizes)[classes])
    # Two classes get one row, which is the second's odds against the first.
    fitted = slice(-len(model.intercept_), None)
    weights[:, fitted], biases[fitted] = model.coef_.T / scale, model.intercept_
    return Linear(weights, biases, True)
