"""The chance that a prediction is right, from a few predictors.

Held-out documents would cost several more fits, and with five labels a class there are none to spare. So
each kind of model has one logistic formula, which `tools/fit_confidence.py` fitted on several corpora.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from textfs_cli.classifiers.decisions import Decisions
from textfs_cli.core.numeric import Floats, Floats32
from textfs_cli.vectors.rows import with_values
from textfs_cli.vectors.space import Examples

# The summary calls a prediction doubtful below this.
DOUBTFUL = 0.6

# A class's profile is the mean of so many of its documents, cut to so many columns.
_PROFILE_DOCUMENTS, _PROFILE_COLUMNS = 100, 1000
_LOG_ODDS = ("nb", "logistic")


class Predictors(NamedTuple):
    """What speaks for a prediction. A row of `FORMULAS` has a weight for each."""

    constant: float
    margin: float
    best_score: float
    few_classes: float
    many_classes: float
    few_labels: float
    margin_with_few_labels: float
    known_terms: float
    likeness: float


# The kinds are the classifiers, and the SVM that learns from unlabelled documents: with labels, with names,
# or with its own earlier guesses, which widen its margins more than they lessen its errors.
FORMULAS = {
    "svm": Predictors(1.89, 1.29, 1.58, -1.03, -0.34, 0.03, 4.61, 0.81, 0.84),
    "knn": Predictors(-1.1, 1.45, 3.65, 0.61, 0.12, -0.62, -2.4, 0.46, 1.47),
    "density-knn": Predictors(-1.23, 1.44, 3.76, 0.73, 0.13, -0.42, -2.61, 0.47, 1.43),
    "nb": Predictors(-0.41, 1.32, 0.46, 1.5, -0.38, -0.12, -0.2, 0.64, 1.21),
    "logistic": Predictors(0.09, 1.86, 1.22, 2.63, -0.59, 0.61, 2.1, 0.86, 0.83),
    "unlabelled": Predictors(1.33, 2.46, 0.72, -0.51, -0.32, -0.93, 1.19, 0.96, 0.27),
    "guesses": Predictors(1.34, 3.47, -0.4, -0.53, -0.71, -0.3, -0.93, 1.11, 0.5),
    "names": Predictors(-0.05, 0.75, 1.17, 2.02, -0.2, -0.05, 0.75, 0.19, 0.27),
}


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """`profiles` is (classes, columns). Its product with a typical document of the class is about 1."""

    kind: str
    labels_per_class: float
    profiles: csr_array

    @classmethod
    def of(cls, kind: str, examples: Examples, labelled: int) -> Self:
        profiles, alike, pairs = [], [], []
        heaviest = np.argsort(-examples.copies.clip(max=1), kind="stable")  # labels before guesses
        for number in range(len(examples.labels)):
            rows = heaviest[examples.classes[heaviest] == number][:_PROFILE_DOCUMENTS]
            vectors, weights = examples.vectors[rows], examples.copies[rows].clip(max=1)
            shares = weights / weights.sum()
            mean = vectors.T @ shares
            held = np.flatnonzero(mean)
            kept = np.sort(held[np.argsort(-mean[held], kind="stable")[:_PROFILE_COLUMNS]])
            profiles.append(csr_array((mean[kept], kept, [0, len(kept)]), (1, len(mean))))
            # How alike two of its documents are: the mean's square, less each one's product with itself.
            alike.append(
                (mean[kept] ** 2 - (with_values(vectors, vectors.data**2).T @ shares**2)[kept]).sum()
            )
            pairs.append(1 - (shares**2).sum())
        # A class of one or two documents says little of its own spread, so all classes have a say.
        usual = max(sum(alike) / max(sum(pairs), 1e-6), 0.005)
        typical = (np.array(alike) + usual) / (np.array(pairs) + 1)
        scaled = vstack([profile / scale for profile, scale in zip(profiles, typical, strict=True)], "csr")
        return cls(kind, labelled / len(profiles), scaled.astype(np.float32))

    def predictors(self, vectors: csr_array, known_shares: Floats, decisions: Decisions) -> Floats:
        """(documents, `Predictors`). `known_shares` is the share of each one's terms that are known."""
        assert decisions.class_scores is not None
        scores = decisions.class_scores.astype(np.float64)
        second, best = np.partition(scores, -2, axis=1)[:, -2:].T
        margin = best - second
        if self.kind in _LOG_ODDS:
            best, margin = np.log1p(best - scores.mean(axis=1)), np.log1p(margin)
        likeness: Floats32 = (vectors * self.profiles[decisions.classes]).sum(axis=1)
        few_labels = 1 / np.sqrt(max(self.labels_per_class, 1))
        predictors = (
            1,
            margin,
            best,
            1 / scores.shape[1],
            np.log(scores.shape[1]),
            few_labels,
            margin * few_labels,
            np.log(known_shares.clip(0.01)),
            np.log(likeness.clip(0.05, 1)),
        )
        return np.column_stack(np.broadcast_arrays(*predictors))

    def confidence(self, vectors: csr_array, known_shares: Floats, decisions: Decisions) -> Floats:
        log_odds = (self.predictors(vectors, known_shares, decisions) * FORMULAS[self.kind]).sum(axis=1)
        return np.asarray((1 + np.tanh(log_odds / 2)) / 2).round(3)
