"""Every classifier by name, and training and predicting on counted documents.

A classifier takes points, their classes from 0, how many copies each has, workers, and its own options.
It returns a `Linear` or `Neighbours`, the two forms that a model file holds.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from textfs_cli.classifiers.confidence import confidence
from textfs_cli.classifiers.decisions import SHOWN, Decisions, deciding_terms, runners_up
from textfs_cli.classifiers.linear import Linear, naive_bayes, svm
from textfs_cli.classifiers.logistic import logistic
from textfs_cli.classifiers.neighbours import Neighbours, density_knn, knn
from textfs_cli.core.methods import settle_options
from textfs_cli.core.numeric import Floats, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.counts import Counts
from textfs_cli.vectors.rows import Points
from textfs_cli.vectors.space import Space, examples, fit_space

CLASSIFIERS: dict[str, Callable[..., Linear | Neighbours]] = {
    "svm": svm,
    "knn": knn,
    "density-knn": density_knn,
    "nb": naive_bayes,
    "logistic": logistic,
}
DEFAULT_CLASSIFIER = "svm"


class Classifier(Protocol):
    def decide(self, x: Points) -> Decisions: ...


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    space: Space
    classifier: Classifier
    labels: NDArray[np.str_]


class Predictions(NamedTuple):
    """A label, or "" where no term is known; its score; and its `deciding_terms`.

    `confidence` is the chance that the label is right, or NaN. `runners_up` has the next best label, or "".
    """

    labels: NDArray[np.str_]
    scores: Floats
    terms: Integers
    confidence: Floats
    runners_up: NDArray[np.str_]


def _points(space: Space, vectors: csr_array) -> Points:
    return space.projection.apply(vectors) if space.projection else vectors


def train(
    counts: Counts,
    classifier: str | Callable[..., Classifier] = DEFAULT_CLASSIFIER,
    space: Space | None = None,
    workers: Workers | None = None,
    **options: Any,
) -> Model:
    """Learn from labelled documents, in a `space` from `fit_projection` or `fit_space`, if given."""
    if isinstance(classifier, str):
        options = settle_options(CLASSIFIERS, classifier, "classifier", options)
    fit = CLASSIFIERS[classifier] if isinstance(classifier, str) else classifier
    space = space or fit_space(counts)
    workers = workers or Workers()
    vectors, classes, copies, labels = examples(space, counts, workers)
    with threadpool_limits(1):
        fitted = fit(_points(space, vectors), classes, copies, workers, **options)
    return Model(space, fitted, labels)


def predict(
    model: Model, counts: Counts, workers: Workers | None = None, explain: bool = True
) -> Predictions:
    distinct, places = replace(counts, labels=np.full(len(counts), "")).distinct()
    vectorise = model.space.weighting.vectoriser(counts.keys)

    def predict_some(batch: Counts) -> Predictions:
        vectors = vectorise(batch)
        decisions = model.classifier.decide(_points(model.space, vectors))
        known = np.diff(vectors.indptr) > 0
        terms = (
            deciding_terms(model.space, vectors, decisions) if explain else np.full((len(known), SHOWN), -1)
        )
        labels = np.where(known, model.labels[decisions.classes], "")
        scores = np.where(known, decisions.scores, np.nan).astype(np.float64)
        chances = np.nan if decisions.class_scores is None else confidence(decisions.class_scores)
        seconds = runners_up(decisions)
        second_labels = np.where(known & (seconds >= 0), model.labels[seconds], "")
        return Predictions(labels, scores, terms, np.where(known, chances, np.nan), second_labels)

    with threadpool_limits(1):
        pieces = list((workers or Workers()).threads(predict_some, distinct.batches()))
    return Predictions(*(np.concatenate(column)[places] for column in zip(*pieces, strict=True)))
