"""The documents of a comparison, and their division into folds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError
from textfs_cli.core.identity import identities
from textfs_cli.core.messages import counted, log
from textfs_cli.loading.classes import refuse_several_labels
from textfs_cli.loading.corpora import labelled, load_corpora
from textfs_cli.loading.leaks import count_leak, seen_in_training
from textfs_cli.metrics.folds import fold_numbers, held_out
from textfs_cli.metrics.grid import Design
from textfs_cli.steps.compare.cache import corpus_digest
from textfs_cli.steps.compare.config import Config
from textfs_cli.steps.compare.datasets import Dataset

Mask = NDArray[np.bool_]


class Fold(NamedTuple):
    """The corpora of one run, their digests, and where their documents are in the study's."""

    repeat: int
    number: int
    train: Corpus
    test: Corpus
    train_rows: Mask
    test_rows: Mask
    digests: tuple[str, str]

    @classmethod
    def of(cls, repeat: int, number: int, train: Corpus, test: Corpus, *rows: Mask) -> Self:
        return cls(repeat, number, train, test, rows[0], rows[1], (corpus_digest(train), corpus_digest(test)))


@dataclass(frozen=True)
class Study:
    """`test` is `train` itself where the folds divide one corpus."""

    train: Corpus
    test: Corpus
    folds: list[Fold]
    design: Design


def load_study(dataset: Dataset, config: Config) -> Study:
    corpora = load_corpora(dataset.sides, dataset.options)
    train = labelled(corpora[0], "a comparison")
    if len(corpora) == 2:
        return _given_split(train, corpora[1], dataset)
    corpus = _without_duplicates(train) if dataset.drop_duplicates else train
    (corpus,) = _largest_classes([corpus], dataset.largest_classes)
    divisions = [_test_sets(corpus, config, config.seed + repeat) for repeat in range(config.repeats)]
    folds = [
        Fold.of(repeat, number, corpus.subset(~test), corpus.subset(test), ~test, test)
        for repeat, tests in enumerate(divisions, 1)
        for number, test in enumerate(tests, 1)
    ]
    if lone := sorted(
        {label for fold in folds for label in np.setdiff1d(fold.test.labels, fold.train.labels)}
    ):
        log.warning("%s: too few documents to both train and test, so they count as misses", ", ".join(lone))
    test_to_train = sum(len(fold.test) for fold in folds) / sum(len(fold.train) for fold in folds)
    design = Design(len(divisions[0]), config.repeats, config.test_share, test_to_train)
    return Study(corpus, corpus, folds, design)


def _test_sets(corpus: Corpus, config: Config, seed: int) -> list[Mask]:
    if config.test_share:
        tests = [held_out(corpus, config.test_share, seed)]
    else:
        numbers = fold_numbers(corpus, min(config.folds, len(corpus) + 1), seed)
        tests = [numbers == number for number in range(numbers.max() + 1)]
        if len(tests) < config.folds:
            log.warning(
                "%s has too few distinct documents for %d folds; using %d",
                corpus.name,
                config.folds,
                len(tests),
            )
    if any(len(set(corpus.labels[~test].tolist())) < 2 or not test.any() for test in tests):
        raise InputError(
            f"{corpus.name} is too small to divide and still train on two classes; add documents"
        )
    return tests


def _given_split(train: Corpus, test: Corpus, dataset: Dataset) -> Study:
    refuse_several_labels(test)
    training = identities(train.entries)
    if count_leak(training, training, test):
        raise InputError(
            f"{test.name} is the training corpus or a part of it, which would inflate the scores; "
            "test on other documents, or give one corpus with folds"
        )
    if dataset.drop_duplicates:
        train, test = (
            _without_duplicates(train),
            _without_duplicates(test, seen_in_training([training], test)),
        )
    train, test = _largest_classes([train, test], dataset.largest_classes)
    classes, tested = set(labelled(train, "a comparison").labels.tolist()), set(test.labels.tolist()) - {""}
    if not tested & classes:
        raise InputError(f"{test.name} has no document in a class of {train.name}; give both the same labels")
    if strange := sorted(tested - classes):
        log.warning(
            "%s: in %s but not in %s, so they count as misses", ", ".join(strange), test.name, train.name
        )
    fold = Fold.of(1, 1, train, test, np.ones(len(train), bool), np.ones(len(test), bool))
    return Study(train, test, [fold], Design(1, 1, None, len(test) / len(train)))


def _without_duplicates(corpus: Corpus, seen: Sequence[bool] = ()) -> Corpus:
    """One record of each paper not `seen`. One filed under two labels goes altogether, as in paper 3."""
    labels = Counter(paper for paper, label in {(e.paper, e.label) for e in corpus.entries} if label)
    chosen: dict[str, int] = {}
    best_first = sorted(enumerate(corpus.entries), key=lambda item: (not item[1].label, item[1].duplicate_of))
    for row, entry in best_first:
        if labels[entry.paper] < 2 and not (seen and seen[row]):
            chosen.setdefault(entry.paper, row)
    if dropped := len(corpus) - len(chosen):
        log.info("Dropped %s from %s", counted(dropped, "duplicate"), corpus.name)
    return corpus.subset(sorted(chosen.values()))


def _largest_classes(corpora: list[Corpus], number: int | None) -> list[Corpus]:
    """Keep the classes that are largest in the first corpus."""
    sizes = Counter(sorted(corpora[0].labels.tolist()))
    if number is None or number >= len(sizes):
        return corpora
    kept = [label for label, _ in sizes.most_common(number)]
    log.info("Kept the %d largest of %d classes: %s", number, len(sizes), ", ".join(kept))
    return [
        replace(
            corpus.subset(np.isin(corpus.labels, kept)),
            listing=[e for e in corpus.listing if e.label in kept],
        )
        for corpus in corpora
    ]
