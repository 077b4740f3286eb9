"""`textfs classify`: train a model or load one, and label a corpus with it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from textfs_cli.classifiers.methods import CLASSIFIERS, DEFAULT_CLASSIFIER, Model, predict, train
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.methods import settle_options
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.corpora import labelled, load_corpora
from textfs_cli.loading.feature_lists import (
    FeatureFile,
    check_tokeniser,
    count_features,
    feature_keys,
    read_feature_files,
)
from textfs_cli.loading.leaks import refuse_leak
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.report.predictions import COLUMNS, prediction_rows
from textfs_cli.steps.targets import refuse_overwriting
from textfs_cli.store.atomic import together
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.model_file import read_model, write_model
from textfs_cli.store.projection_file import Origin, read_projection
from textfs_cli.store.provenance import Provenance
from textfs_cli.vectors.counts import Counts, count
from textfs_cli.vectors.space import fit_space
from textfs_cli.vectors.weighting import DEFAULT_WEIGHTING


class _Test(NamedTuple):
    corpus: Corpus
    counts: Counts


def _counted_test(corpus: Corpus, written: dict[str, str], workers: Workers) -> _Test:
    """Count the test corpus, and let go of its tokens, which take more memory than anything that follows."""
    without_tokens = replace(corpus, tokens=corpus.tokens[:0].copy())
    if not written:
        vars(without_tokens)["form_counts"] = corpus.form_counts  # for spelling the deciding terms
    return _Test(without_tokens, count(corpus, list(written) or None, workers))


def _load(
    paths: Sequence[Path], options: CorpusOptions, files: Sequence[FeatureFile], projected: dict[Path, Origin]
) -> tuple[Counts, _Test, Origin]:
    """Read and count both corpora, once sure that the fitted files may be used on them."""
    training, test = load_corpora(paths, options)
    training = labelled(training, "training")
    fitted = [(file.path, file.provenance.documents) for file in files if file.provenance]
    for path, origin in projected.items():
        check_tokeniser(path, origin.provenance.tokeniser, training)
        if files and feature_keys(files, training).keys() != origin.written.keys():
            raise InputError(f"{path} was fitted on other features, and brings its own; leave out --features")
        fitted += [(path, documents) for documents in origin.all_documents]
    for path, documents in fitted:
        refuse_leak(path, documents, {entry.fingerprint for entry in training.entries}, test)

    if projected:
        written = origin.written
        counts = count(training, list(written) or None, options.workers)
    else:
        counts, written = count_features(files, training, options.workers)
    origin = Origin(Provenance.of(training), written, [dict(documents) for _, documents in fitted])
    return counts, _counted_test(test, written, options.workers), origin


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
    refuse_overwriting([train_path, test_path, projection, *features, *options.files], [target, save_model])
    classifier = classifier or DEFAULT_CLASSIFIER
    settings = settle_options(CLASSIFIERS, classifier, "classifier", classifier_options)
    space, projected = None, {}
    if projection:
        if weighting:
            raise OptionError("a projection brings its own weighting; give --weighting to `textfs project`")
        space, projected[projection] = read_projection(projection)
        weighting = projected[projection].provenance.options["weighting"]
    weighting = weighting or DEFAULT_WEIGHTING
    files = read_feature_files(features, options.encoding)
    counts, test, origin = _load([train_path, test_path], options, files, projected)

    model = train(counts, classifier, space or fit_space(counts, weighting), options.workers, **settings)
    log.info("Trained %s on %s", classifier, counted(len(model.space.keys), "term"))
    if lost := sorted(set(counts.labels.tolist()) - set(model.labels.tolist())):
        log.warning("No document of %s holds any of the terms, so it is never predicted", ", ".join(lost))
    with together():
        if save_model:
            made_with = {"classifier": classifier, "weighting": weighting, **settings}
            write_model(
                save_model, model, origin._replace(provenance=replace(origin.provenance, options=made_with))
            )
        summary = _label(model, origin, test, target, options.workers)
    log.info("%s%s", summary, f", and the model to {save_model}" if save_model else "")


def classify_with_model(model_path: Path, test_path: Path, target: Path, options: CorpusOptions) -> None:
    refuse_overwriting([model_path, test_path, *options.files], [target])
    model, origin = read_model(model_path)
    tokeniser = origin.provenance.tokeniser
    if different := tokeniser.differences(options.tokeniser(tokeniser)):
        raise InputError(
            f"{model_path} was trained with another {' and '.join(different)}; "
            "a model brings its own tokeniser settings, so leave those options out"
        )
    (corpus,) = load_corpora([test_path], options, tokeniser)
    check_tokeniser(model_path, tokeniser, corpus)
    for documents in origin.earlier:
        refuse_leak(model_path, documents, set(origin.provenance.documents.values()), corpus)
    test = _counted_test(corpus, origin.written, options.workers)
    log.info("%s", _label(model, origin, test, target, options.workers))


def _label(model: Model, origin: Origin, test: _Test, target: Path, workers: Workers) -> str:
    """Write the predictions, and return the closing summary."""
    corpus, predictions = test.corpus, predict(model, test.counts, workers)
    seen = {text for documents in origin.all_documents for text in documents.values()}
    write_csv(target, COLUMNS, prediction_rows(corpus, model.space.keys, predictions, seen, origin.written))
    if copies := sum(entry.fingerprint in seen for entry in corpus.entries):
        log.warning(
            "Marked %s as seen_in_training: the same text was trained on", counted(copies, "document")
        )
    if blank := int((predictions.labels == "").sum()) + len(corpus.listing) - len(corpus):
        log.warning("No prediction for %s with no known term", counted(blank, "document"))
    return f"Wrote {counted(len(corpus.listing), 'row')} to {target}"
