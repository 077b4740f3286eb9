"""The documents of a comparison, and their division into folds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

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
from textfs_cli.steps.compare.config import Config

Mask = NDArray[np.bool_]


class Fold(NamedTuple):
    """The corpora of one run, and where their documents are in the study's."""

    number: int
    train: Corpus
    test: Corpus
    train_rows: Mask
    test_rows: Mask


@dataclass(frozen=True)
class Study:
    """`test` is `train` itself where the folds divide one corpus."""

    train: Corpus
    test: Corpus
    folds: list[Fold]
    design: str


def load_study(config: Config) -> Study:
    corpora = load_corpora([path for path in config.sources if path], config.options)
    train = labelled(corpora[0], "a comparison")
    if len(corpora) == 2:
        return _given_split(train, corpora[1], config)
    corpus = _without_duplicates(train) if config.drop_duplicates else train
    (corpus,) = _largest_classes([corpus], config.largest_classes)
    if config.test_share:
        tests = [held_out(corpus, config.test_share, config.seed)]
        design = f"stratified split, {config.test_share:.0%} for testing"
    else:
        numbers = fold_numbers(corpus, min(config.folds, len(corpus) + 1), config.seed)
        tests = [numbers == number for number in range(numbers.max() + 1)]
        design = f"stratified {len(tests)}-fold cross-validation"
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
    if lone := sorted(
        set().union(*(set(corpus.labels[t].tolist()) - set(corpus.labels[~t].tolist()) for t in tests))
    ):
        log.warning("%s: too few documents to both train and test, so they count as misses", ", ".join(lone))
    folds = [
        Fold(n, corpus.subset(~test), corpus.subset(test), ~test, test) for n, test in enumerate(tests, 1)
    ]
    return Study(corpus, corpus, folds, design)


def _given_split(train: Corpus, test: Corpus, config: Config) -> Study:
    refuse_several_labels(test)
    training = identities(train.entries)
    if count_leak(training, training, test):
        raise InputError(
            f"{test.name} is the training corpus or a part of it, which would inflate the scores; "
            "test on other documents, or give one corpus with folds"
        )
    if config.drop_duplicates:
        train, test = (
            _without_duplicates(train),
            _without_duplicates(test, seen_in_training([training], test)),
        )
    train, test = _largest_classes([train, test], config.largest_classes)
    classes, tested = set(labelled(train, "a comparison").labels.tolist()), set(test.labels.tolist()) - {""}
    if not tested & classes:
        raise InputError(f"{test.name} has no document in a class of {train.name}; give both the same labels")
    if strange := sorted(tested - classes):
        log.warning(
            "%s: in %s but not in %s, so they count as misses", ", ".join(strange), test.name, train.name
        )
    fold = Fold(1, train, test, np.ones(len(train), bool), np.ones(len(test), bool))
    return Study(train, test, [fold], "given training and test sets")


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
