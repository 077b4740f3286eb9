"""A training and a test corpus, counted alike, once sure that the fitted files may be used on them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import log
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.classes import refuse_several_labels
from textfs_cli.loading.corpora import load_corpora
from textfs_cli.loading.feature_lists import (
    FeatureFile,
    check_tokeniser,
    count_features,
    feature_keys,
    rules_of,
)
from textfs_cli.loading.leaks import refuse_leak
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.store.projection_file import Origin
from textfs_cli.store.provenance import Provenance
from textfs_cli.vectors.counts import Counts, count


class Counted(NamedTuple):
    """A corpus that has let go of its tokens, which take more memory than anything that follows."""

    corpus: Corpus
    counts: Counts

    @classmethod
    def of(cls, corpus: Corpus, written: dict[str, str], workers: Workers) -> Self:
        """`written` has the listed features, if there are any."""
        counts = count(corpus, list(written) or None, workers)
        return cls(corpus.without_tokens(spellings=not written), counts)


class ProjectionFile(NamedTuple):
    path: Path
    origin: Origin


def load_for_features(
    paths: Sequence[Path],
    options: CorpusOptions,
    files: Sequence[FeatureFile],
    projection: ProjectionFile | None = None,
) -> list[Corpus]:
    """Read corpora by the rules that the fitted files were made with."""
    rules = rules_of(files, projection.origin.provenance if projection else None)
    return load_corpora(paths, options, rules=rules)


def count_training(
    training: Corpus,
    test: Corpus | None,
    files: Sequence[FeatureFile],
    projection: ProjectionFile | None,
    workers: Workers,
) -> tuple[Counts, Origin]:
    """Count `training`, unless a fitted file has seen `test`. The origin names only labelled documents."""
    provenance = Provenance.of(training.subset(training.labels != ""))
    fitted = [(file.path, file.provenance.documents) for file in files if file.provenance]
    if projection:
        path, origin = projection
        check_tokeniser(path, origin.provenance.tokeniser, training)
        if files and feature_keys(files, training).keys() != origin.written.keys():
            raise InputError(f"{path} was fitted on other features, and brings its own; leave out --features")
        fitted += [(path, documents) for documents in origin.all_documents]
    if test is not None:
        refuse_several_labels(test)
        warn_of_strange_labels(without_guesses(test), training.labels.tolist())
        for path, documents in fitted:
            refuse_leak(path, documents, provenance.documents, test)

    if projection:
        written = projection.origin.written
        counts = count(training, list(written) or None, workers)
    else:
        counts, written = count_features(files, training, workers)
    return counts, Origin(provenance, written, [dict(documents) for _, documents in fitted])


def without_guesses(corpus: Corpus) -> Corpus:
    """The same documents, of which those that only a prediction labelled have no label."""
    if not any(entry.guessed for entry in corpus.listing):
        return corpus
    listing = [
        entry._replace(label="", guessed=False) if entry.guessed else entry for entry in corpus.listing
    ]
    return replace(corpus, listing=listing)


def warn_of_strange_labels(test: Corpus, classes: Sequence[str]) -> None:
    tested, trained = set(test.labels.tolist()) - {""}, set(classes) - {""}
    if tested and trained and tested.isdisjoint(trained):
        log.warning(
            "None of the labels of %s, such as %s, was trained on (the classes are such as %s), "
            "so every prediction will count as wrong",
            test.name,
            min(tested),
            min(trained),
        )
