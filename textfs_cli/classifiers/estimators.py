"""Any classifier with scikit-learn's interface, in the place of one of ours. No model file can hold it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.classifiers.decisions import Decisions
from textfs_cli.core.errors import InputError
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.rows import Points

_MOST_DENSE_CELLS = 250_000_000


@dataclass(frozen=True, eq=False)
class Estimator:
    """It names no deciding terms. A score is a probability, or else a margin, or else NaN."""

    model: Any

    def decide(self, x: Points) -> Decisions:
        rows = self._readable(x)
        if hasattr(self.model, "predict_proba"):
            scores = self.model.predict_proba(rows).max(axis=1)
        elif hasattr(self.model, "decision_function"):
            margins = self.model.decision_function(rows)
            scores = margins.max(axis=1) if margins.ndim == 2 else np.abs(margins)
        else:
            scores = np.full(x.shape[0], np.nan)
        classes = np.asarray(self.model.predict(rows), np.intp).ravel()
        return Decisions(classes, scores, csr_array((x.shape[0], 1)), csr_array((1, x.shape[1])))

    def fit(self, x: Points, classes: Integers, copies: Floats32, workers: Workers) -> "Estimator":
        """Copies are given as rows, since not every classifier takes weights."""
        rows = np.repeat(np.arange(len(copies)), copies.astype(np.intp))
        self.model.fit(self._readable(x[rows]), classes[rows])
        return self

    def _readable(self, x: Points) -> Points:
        from sklearn.utils import get_tags

        if isinstance(x, np.ndarray):
            return x
        if not hasattr(self.model, "__sklearn_tags__") or get_tags(self.model).input_tags.sparse:
            # Trees and liblinear refuse indices of 64 bits.
            return csr_array((x.data, x.indices.astype(np.int32), x.indptr.astype(np.int32)), x.shape)
        if x.shape[0] * x.shape[1] > _MOST_DENSE_CELLS:
            raise InputError(
                f"it needs a dense matrix, and {x.shape[0]:,} × {x.shape[1]:,} is too large; "
                "select fewer terms, or project them"
            )
        return x.toarray()
