"""`textfs classify`: train a model or load one, and label a corpus with it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.methods import settle_options
from textfs_cli.core.parallel import Workers
from textfs_cli.features.counts import Counts, count
from textfs_cli.models.classifiers import CLASSIFIERS, DEFAULT_CLASSIFIER, Model, predict, train
from textfs_cli.models.space import Space, fit_space
from textfs_cli.models.weighting import DEFAULT_WEIGHTING
from textfs_cli.steps.corpus_options import CorpusOptions
from textfs_cli.steps.feature_lists import check_tokeniser, count_features, feature_keys, read_feature_files
from textfs_cli.steps.leaks import refuse_leak
from textfs_cli.steps.loading import labelled, load_corpora
from textfs_cli.steps.predictions import COLUMNS, prediction_rows
from textfs_cli.store.atomic import together
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.model_file import read_model, write_model
from textfs_cli.store.projection_file import Origin, read_projection
from textfs_cli.store.provenance import Provenance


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
    if projection and weighting:
        raise OptionError("a projection brings its own weighting; give --weighting to `textfs project`")
    files = read_feature_files(features, options.encoding)
    space, projected = read_projection(projection) if projection else (None, None)
    training, test = load_corpora([train_path, test_path], options)
    training = labelled(training, "training")

    fitted = [(file.path, dict(file.provenance.documents)) for file in files if file.provenance]
    if projection and projected:
        check_tokeniser(projection, projected.provenance.tokeniser, training)
        fitted += [
            (projection, dict(known)) for known in (projected.provenance.documents, *projected.earlier)
        ]
    for path, documents in fitted:
        refuse_leak(path, documents, {entry.fingerprint for entry in training.entries}, test)

    if space and projected:
        if files and feature_keys(files, training).keys() != projected.written.keys():
            raise InputError(
                f"{projection} was fitted on other features, and brings its own; leave out --features"
            )
        counts, written = _count_in(space, training, options.workers), projected.written
        weighting = projected.provenance.options["weighting"]
    else:
        counts, written = count_features(files, training, options.workers)
        weighting = weighting or DEFAULT_WEIGHTING
        space = fit_space(counts, weighting)
    model = train(counts, classifier, space, options.workers, **settings)
    del counts
    log.info("Trained %s on %s", classifier, counted(space.weighting.term_count, "term"))
    if lost := sorted(set(training.labels.tolist()) - set(model.labels.tolist())):
        log.warning("No document of %s holds any of the terms, so it is never predicted", ", ".join(lost))

    provenance = Provenance.of(training, classifier=classifier, weighting=weighting, **settings)
    origin = Origin(provenance, written, [documents for _, documents in fitted])
    with together():
        if save_model:
            write_model(save_model, model, origin)
        summary = _label(model, origin, test, target, options.workers)
    log.info("%s%s", summary, f", and the model to {save_model}" if save_model else "")


def classify_with_model(model_path: Path, test_path: Path, target: Path, options: CorpusOptions) -> None:
    model, origin = read_model(model_path)
    tokeniser = origin.provenance.tokeniser
    if different := tokeniser.differences(options.tokeniser(tokeniser)):
        raise InputError(
            f"{model_path} was trained with another {' and '.join(different)}; "
            "a model brings its own tokeniser settings, so leave those options out"
        )
    (test,) = load_corpora([test_path], options, tokeniser)
    check_tokeniser(model_path, tokeniser, test)
    for documents in origin.earlier:
        refuse_leak(model_path, documents, set(origin.provenance.documents.values()), test)
    log.info("%s", _label(model, origin, test, target, options.workers))


def _count_in(space: Space, corpus: Corpus, workers: Workers) -> Counts:
    return count(corpus, space.keys if space.weighting.listed else None, workers)


def _label(model: Model, origin: Origin, test: Corpus, target: Path, workers: Workers) -> str:
    """Write the predictions, and return the closing summary."""
    predictions = predict(model, _count_in(model.space, test, workers), workers)
    seen = {
        text for documents in (origin.provenance.documents, *origin.earlier) for text in documents.values()
    }
    write_csv(target, COLUMNS, prediction_rows(test, model.space.keys, predictions, seen, origin.written))
    if copies := sum(entry.fingerprint in seen for entry in test.entries):
        log.warning(
            "Marked %s as seen_in_training: the same text was trained on", counted(copies, "document")
        )
    if blank := int((predictions.labels == "").sum()) + len(test.listing) - len(test):
        log.warning("No prediction for %s with no known term", counted(blank, "document"))
    return f"Wrote {counted(len(test.listing), 'row')} to {target}"
