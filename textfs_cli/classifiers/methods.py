"""Every classifier by name, and training and predicting on counted documents.

A classifier takes points, their classes from 0, how many copies each has, workers, and its own options.
It returns a `Linear` or `Neighbours`, the two forms that a model file holds.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from textfs_cli.classifiers.confidence import FORMULAS, Calibration
from textfs_cli.classifiers.decisions import SHOWN, Decisions, deciding_terms, runners_up
from textfs_cli.classifiers.linear import Linear, naive_bayes, svm
from textfs_cli.classifiers.logistic import logistic
from textfs_cli.classifiers.neighbours import Neighbours, density_knn, knn
from textfs_cli.classifiers.unlabelled import Pool, learn_with_unlabelled
from textfs_cli.core.methods import settle_options
from textfs_cli.core.numeric import Floats, Floats32, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.counts import WHOLE, Counts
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
    """Without a `calibration`, as in 0.1.0's files, it gives no confidence."""

    space: Space
    classifier: Classifier
    labels: NDArray[np.str_]
    calibration: Calibration | None = None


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
    given = examples(space, counts, workers)
    with threadpool_limits(1):
        fitted = fit(_points(space, given.vectors), given.classes, given.copies, workers, **options)
    is_calibrated = classifier in FORMULAS and len(given.labels) > 1
    calibration = Calibration.of(str(classifier), given, len(given.classes)) if is_calibrated else None
    return Model(space, fitted, given.labels, calibration)


def train_with_unlabelled(pool: Pool, by_name: bool = False, **options: Any) -> Model:
    """An SVM. With `by_name`, the labelled documents of `pool` are only the classes' names and words."""

    def fit(points: Points, classes: Integers, weights: Floats32) -> Linear:
        return svm(points, classes, weights, pool.workers, **options)

    with threadpool_limits(1):
        space, fitted, given = learn_with_unlabelled(pool, fit, by_name)
    labelled = 0 if by_name else int(pool.is_labelled.sum())
    if labelled < len(given.labels):
        kind = "names"  # guesses with hardly a label behind them are no surer than names
    else:
        kind = "guesses" if (pool.guesses != "").any() else "unlabelled"
    calibration = Calibration.of(kind, given, labelled) if len(given.labels) > 1 else None
    return Model(space, fitted, given.labels, calibration)


class Decided(NamedTuple):
    """A batch's vectors, the share of each document's terms that the model knows, and the decisions."""

    vectors: csr_array
    known_shares: Floats
    decisions: Decisions


def decide(
    model: Model, counts: Counts, finish: Callable[[Decided], Sequence[NDArray[Any]]], workers: Workers | None
) -> list[NDArray[Any]]:
    """The arrays that `finish` makes of each batch, joined, with a row for each document."""
    distinct, places = replace(counts, labels=np.full(len(counts), "")).distinct()
    weighting = model.space.weighting
    vectorise, whole_columns = weighting.vectoriser(counts.keys), np.count_nonzero(weighting.owners == 0)
    term_counts = np.diff(counts.blocks[WHOLE].indptr).clip(1)

    def decide_some(batch: Counts) -> Sequence[NDArray[Any]]:
        vectors = vectorise(batch)
        known = np.searchsorted(np.flatnonzero(vectors.indices < whole_columns), vectors.indptr)
        decisions = model.classifier.decide(_points(model.space, vectors))
        return finish(Decided(vectors, np.diff(known) / term_counts[batch.rows], decisions))

    with threadpool_limits(1):
        pieces = list((workers or Workers()).threads(decide_some, distinct.batches()))
    return [np.concatenate(column)[places] for column in zip(*pieces, strict=True)]


def class_scores(model: Model, counts: Counts, workers: Workers | None = None) -> Floats32:
    """(documents, `model.labels`), as in `Decisions`; but 0 for a document with no known term."""

    def scores(batch: Decided) -> list[Floats32]:
        return [np.where(batch.known_shares[:, np.newaxis] > 0, np.asarray(batch.decisions.class_scores), 0)]

    return decide(model, counts, scores, workers)[0]


def predict(
    model: Model, counts: Counts, workers: Workers | None = None, explain: bool = True
) -> Predictions:
    def predictions(batch: Decided) -> Predictions:
        vectors, known_shares, decisions = batch
        known, seconds = known_shares > 0, runners_up(decisions)
        return Predictions(
            np.where(known, model.labels[decisions.classes], ""),
            np.where(known, decisions.scores, np.nan).astype(np.float64),
            deciding_terms(model.space, vectors, decisions) if explain else np.full((len(known), SHOWN), -1),
            np.where(known, model.calibration.confidence(*batch) if model.calibration else np.nan, np.nan),
            np.where(known & (seconds >= 0), model.labels[seconds], ""),
        )

    return Predictions(*decide(model, counts, predictions, workers))
