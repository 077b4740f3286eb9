"""`textfs classify`: train a model or load one, and label a corpus with it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from textfs_cli.classifiers.confidence import DOUBTFUL
from textfs_cli.classifiers.methods import Model, Predictions, predict
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.parallel import Workers
from textfs_cli.ingest.paths import require_existing
from textfs_cli.ingest.tables.class_lists import read_class_list
from textfs_cli.loading.classes import refuse_several_labels
from textfs_cli.loading.corpora import load_corpora
from textfs_cli.loading.feature_lists import check_tokeniser, read_feature_files
from textfs_cli.loading.leaks import refuse_leak, seen_in_training
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.loading.training import Recipe, count_for_classes, count_for_training, fit
from textfs_cli.loading.training_sets import (
    Counted,
    load_for_features,
    warn_of_strange_labels,
    without_guesses,
)
from textfs_cli.report.predictions import COLUMNS, prediction_rows
from textfs_cli.store.commands import File, writes
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.model_file import read_model, write_model
from textfs_cli.store.projection_file import Origin


class Labelled(NamedTuple):
    """The rows of `COLUMNS`, and a sentence on how many of them need checking."""

    rows: list[tuple[object, ...]]
    doubts: str


@writes(target=File(".csv"), save_model=File(".npz"))
def classify(
    train_path: Path,
    test_path: Path,
    target: Path,
    options: CorpusOptions,
    features: Sequence[Path] = (),
    projection: Path | None = None,
    save_model: Path | None = None,
    **method: Any,
) -> None:
    workers = options.workers
    recipe = Recipe.of(read_feature_files(features, options.encoding), projection, **method)
    corpora = load_for_features([train_path, test_path], options, recipe.files, recipe.projection)
    training = count_for_training(corpora[0], corpora[1], recipe, workers)
    test = Counted.of(corpora[1], training.origin.written, workers)
    del corpora  # with them go the tokens
    _write(*fit(training, recipe, workers), test, target, save_model, workers)


@writes(target=File(".csv"), save_model=File(".npz"))
def classify_by_names(
    classes_path: Path,
    test_path: Path,
    target: Path,
    options: CorpusOptions,
    save_model: Path | None = None,
    weighting: str | None = None,
    cost: float | None = None,
) -> None:
    workers, recipe = options.workers, Recipe.of(weighting=weighting, cost=cost)
    require_existing(classes_path)
    classes = read_class_list(classes_path, options.encoding)
    test = Counted.of(load_corpora([test_path], options, classes=list(classes))[0], {}, workers)
    refuse_several_labels(test.corpus)
    warn_of_strange_labels(test.corpus, list(classes))
    if options.metadata and (known := int(np.count_nonzero(without_guesses(test.corpus).labels))):
        log.warning(
            "--classes learns from no label; to use the %s, give --train in its place",
            counted(known, "label"),
        )
    _write(
        *fit(count_for_classes(classes, test, workers), recipe, workers), test, target, save_model, workers
    )


@writes(target=File(".csv"))
def classify_with_model(model_path: Path, test_path: Path, target: Path, options: CorpusOptions) -> None:
    model, origin = read_model(model_path)
    tokeniser = origin.provenance.tokeniser
    if different := tokeniser.differences(options.tokeniser(tokeniser)):
        raise InputError(
            f"{model_path} was trained with another {' and '.join(different)}; "
            "a model brings its own tokeniser settings, so leave those options out"
        )
    (corpus,) = load_corpora([test_path], options, tokeniser, model.labels.tolist(), tokeniser.rules)
    check_model(model_path, model, origin, corpus)
    _write(model, origin, Counted.of(corpus, origin.written, options.workers), target, None, options.workers)


def check_model(name: Path, model: Model, origin: Origin, corpus: Corpus) -> None:
    """Refuse a corpus that is cut otherwise, or that the model's features or projection have seen."""
    check_tokeniser(name, origin.provenance.tokeniser, corpus)
    warn_of_strange_labels(corpus, model.labels.tolist())
    for documents in origin.earlier:
        refuse_leak(name, documents, origin.provenance.documents, corpus)


def label(model: Model, origin: Origin, test: Counted, workers: Workers) -> Labelled:
    # A guess that was written as a label would pass for a checked one in the next round.
    corpus, predictions = without_guesses(test.corpus), predict(model, test.counts, workers)
    seen = seen_in_training(origin.all_documents, corpus)
    rows = list(prediction_rows(corpus, model.space.keys, predictions, seen, origin.written))
    if copies := sum(seen):
        log.warning(
            "Marked %s as seen_in_training: the same paper was trained on", counted(copies, "document")
        )
    if blank := int((predictions.labels == "").sum()) + len(rows) - len(corpus):
        log.warning("No prediction for %s with no known term", counted(blank, "document"))
    return Labelled(rows, _doubts(model, predictions))


def _doubts(model: Model, predictions: Predictions) -> str:
    if not model.calibration:
        return "this model gives no confidence" + (
            "; train it again for that" if len(model.labels) > 1 else ""
        )
    doubtful = int((predictions.confidence < DOUBTFUL).sum())
    return f"{doubtful:,} doubtful, with a confidence below {DOUBTFUL}"


def _write(
    model: Model, origin: Origin, test: Counted, target: Path, model_path: Path | None, workers: Workers
) -> None:
    if model_path:
        write_model(model_path, model, origin)
    rows, doubts = label(model, origin, test, workers)
    write_csv(target, COLUMNS, rows)
    saved = f", and the model to {model_path}" if model_path else ""
    log.info("Wrote %s to %s%s; %s", counted(len(rows), "row"), target, saved, doubts)
