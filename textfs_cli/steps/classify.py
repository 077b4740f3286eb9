"""`textfs classify`: train a model or load one, and label a corpus with it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from textfs_cli.classifiers.methods import CLASSIFIERS, DEFAULT_CLASSIFIER, Model, predict, train
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.methods import settle_options
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.corpora import labelled, load_corpora
from textfs_cli.loading.feature_lists import (
    check_tokeniser,
    read_feature_files,
)
from textfs_cli.loading.leaks import refuse_leak, seen_in_training
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.loading.training_sets import (
    Counted,
    ProjectionFile,
    count_training,
    load_for_features,
    warn_of_strange_labels,
)
from textfs_cli.report.predictions import COLUMNS, prediction_rows
from textfs_cli.store.commands import File, writes
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.model_file import read_model, write_model
from textfs_cli.store.projection_file import Origin, read_projection
from textfs_cli.vectors.space import fit_space
from textfs_cli.vectors.weighting import DEFAULT_WEIGHTING


@writes(target=File(".csv"), save_model=File(".npz"))
def classify(
    train_path: Path,
    test_path: Path,
    target: Path,
    options: CorpusOptions,
    features: Sequence[Path] = (),
    projection: Path | None = None,
    classifier: str | None = None,
    weighting: str | None = None,
    save_model: Path | None = None,
    **classifier_options: Any,
) -> None:
    classifier = classifier or DEFAULT_CLASSIFIER
    settings = settle_options(CLASSIFIERS, classifier, "classifier", classifier_options)
    space = projected = None
    if projection:
        if weighting:
            raise OptionError("a projection brings its own weighting; give --weighting to `textfs project`")
        space, fitted_on = read_projection(projection)
        projected = ProjectionFile(projection, fitted_on)
        weighting = fitted_on.provenance.options["weighting"]
    weighting = weighting or DEFAULT_WEIGHTING
    files = read_feature_files(features, options.encoding)
    training, corpus = load_for_features([train_path, test_path], options, files, projected)
    training = labelled(training, "training")
    counts, origin = count_training(training, corpus, files, projected, options.workers)
    test = Counted.of(corpus, origin.written, options.workers)
    del training, corpus  # with them go the tokens

    model = train(counts, classifier, space or fit_space(counts, weighting), options.workers, **settings)
    log.info("Trained %s on %s", classifier, counted(len(model.space.keys), "term"))
    if lost := sorted(set(counts.labels.tolist()) - set(model.labels.tolist())):
        log.warning("No document of %s holds any of the terms, so it is never predicted", ", ".join(lost))
    if save_model:
        made_with = {"classifier": classifier, "weighting": weighting, **settings}
        write_model(
            save_model, model, origin._replace(provenance=replace(origin.provenance, options=made_with))
        )
    summary = _label(model, origin, test, target, options.workers)
    log.info("%s%s", summary, f", and the model to {save_model}" if save_model else "")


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
    check_tokeniser(model_path, tokeniser, corpus)
    warn_of_strange_labels(corpus, model.labels.tolist())
    for documents in origin.earlier:
        refuse_leak(model_path, documents, origin.provenance.documents, corpus)
    test = Counted.of(corpus, origin.written, options.workers)
    log.info("%s", _label(model, origin, test, target, options.workers))


def _label(model: Model, origin: Origin, test: Counted, target: Path, workers: Workers) -> str:
    """Write the predictions, and return the closing summary."""
    corpus, predictions = test.corpus, predict(model, test.counts, workers)
    seen = seen_in_training(origin.all_documents, corpus)
    write_csv(target, COLUMNS, prediction_rows(corpus, model.space.keys, predictions, seen, origin.written))
    if copies := sum(seen):
        log.warning(
            "Marked %s as seen_in_training: the same paper was trained on", counted(copies, "document")
        )
    rows = sum(not entry.excluded for entry in corpus.listing)
    if blank := int((predictions.labels == "").sum()) + rows - len(corpus):
        log.warning("No prediction for %s with no known term", counted(blank, "document"))
    return f"Wrote {counted(rows, 'row')} to {target}"
