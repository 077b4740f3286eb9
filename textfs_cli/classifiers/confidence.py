"""How likely a prediction is to be right."""

import numpy as np

from textfs_cli.core.numeric import Floats, Floats32

# The summary calls a prediction doubtful below this.
DOUBTFUL = 0.6


def confidence(class_scores: Floats32) -> Floats:
    shifted = 4 * (class_scores - class_scores.max(axis=1, keepdims=True))
    return np.asarray(1 / np.exp(shifted).sum(axis=1), np.float64)
