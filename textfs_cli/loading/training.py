"""From a loaded corpus to a trained model, for `classify` and the Python interface.

Counting is apart from fitting, so that the caller can let go of the tokens between them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from textfs_cli.classifiers.methods import (
    CLASSIFIERS,
    DEFAULT_CLASSIFIER,
    Model,
    train,
    train_with_unlabelled,
)
from textfs_cli.classifiers.unlabelled import Pool, has_enough_unlabelled
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.methods import settle_options
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.class_names import with_class_names
from textfs_cli.loading.classes import refuse_several_labels
from textfs_cli.loading.corpora import labelled
from textfs_cli.loading.feature_lists import FeatureFile
from textfs_cli.loading.training_sets import Counted, ProjectionFile, count_training, without_guesses
from textfs_cli.store.projection_file import Origin, read_projection
from textfs_cli.store.provenance import Provenance
from textfs_cli.vectors.counts import Counts
from textfs_cli.vectors.space import Space, fit_space
from textfs_cli.vectors.weighting import DEFAULT_WEIGHTING


class Recipe(NamedTuple):
    """How to train. A `projection` brings its `space`."""

    classifier: str
    settings: dict[str, Any]
    weighting: str
    files: Sequence[FeatureFile]
    projection: ProjectionFile | None
    space: Space | None
    uses_unlabelled: bool

    @classmethod
    def of(
        cls,
        files: Sequence[FeatureFile] = (),
        projection: Path | None = None,
        classifier: str | None = None,
        weighting: str | None = None,
        ignore_unlabelled: bool | None = False,
        **classifier_options: Any,
    ) -> Self:
        classifier = classifier or DEFAULT_CLASSIFIER
        settings = settle_options(CLASSIFIERS, classifier, "classifier", classifier_options)
        space = projected = None
        if projection:
            if weighting:
                raise OptionError(
                    "a projection brings its own weighting; give --weighting to `textfs project`"
                )
            space, origin = read_projection(projection)
            projected, weighting = ProjectionFile(projection, origin), origin.provenance.options["weighting"]
        # The papers' classifiers and projections stay as published.
        uses_unlabelled = classifier == "svm" and not projection and not ignore_unlabelled
        return cls(
            classifier, settings, weighting or DEFAULT_WEIGHTING, files, projected, space, uses_unlabelled
        )


class Training(NamedTuple):
    """`guesses` has "" or an unchecked prediction for each document. `by_name`, only names have labels."""

    counts: Counts
    guesses: NDArray[np.str_]
    origin: Origin
    by_name: bool = False


def count_for_training(corpus: Corpus, test: Corpus | None, recipe: Recipe, workers: Workers) -> Training:
    """Refuses a corpus of fewer than two classes, and fitted files that have seen `test`."""
    refuse_several_labels(corpus)
    labelled(corpus.subset(corpus.labels != ""), "training")
    checked = without_guesses(corpus)
    guesses = np.where(checked.labels == "", corpus.labels, "")
    if not recipe.uses_unlabelled:
        # Guesses only repeat what the labels taught, unless a class has nothing else.
        checked = labelled(checked if np.isin(corpus.labels, checked.labels).all() else corpus, "training")
        guesses = np.full(len(checked), "")
    counts, origin = count_training(checked, test, recipe.files, recipe.projection, workers)
    return Training(counts, guesses, origin)


def count_for_classes(classes: Mapping[str, Sequence[str]], documents: Counted, workers: Workers) -> Training:
    """`classes` has each class's words by its name. The labels of `documents` are never looked at."""
    tokeniser = documents.corpus.tokeniser
    if not documents.counts.blocks[0].nnz:
        raise InputError(f"{documents.corpus.name} has no terms; check its text")
    counts = with_class_names(classes, documents.counts, tokeniser, workers)
    return Training(counts, np.full(len(counts), ""), Origin(Provenance({}, tokeniser, {}), {}, []), True)


def fit(training: Training, recipe: Recipe, workers: Workers) -> tuple[Model, Origin]:
    counts, guesses, origin, by_name = training
    classes = np.setdiff1d(np.append(counts.labels, guesses), [""])
    if by_name or has_enough_unlabelled(counts) or not np.isin(classes, counts.labels).all():
        pool = Pool.of(counts, guesses, recipe.weighting, workers)
        model = train_with_unlabelled(pool, by_name, **recipe.settings)
        known = (
            counted(len(classes), "class name") if by_name else f"{(counts.labels != '').sum():,} labelled"
        )
        others = counted(int((~pool.is_labelled).sum()), "unlabelled document")
        source = f", from {known} and {others}"
    else:
        if missing := int((counts.labels == "").sum()):
            log.warning("Left out %s with no label: too few to learn from", counted(missing, "document"))
        counts = counts.subset(counts.labels != "")
        space = recipe.space or fit_space(counts, recipe.weighting)
        model, source = train(counts, recipe.classifier, space, workers, **recipe.settings), ""
    log.info("Trained %s on %s%s", recipe.classifier, counted(len(model.space.keys), "term"), source)
    if lost := np.setdiff1d(classes, model.labels).tolist():
        log.warning("No document of %s holds any of the terms, so it is never predicted", ", ".join(lost))
    made_with = {"classifier": recipe.classifier, "weighting": recipe.weighting, **recipe.settings}
    return model, origin._replace(provenance=replace(origin.provenance, options=made_with))
