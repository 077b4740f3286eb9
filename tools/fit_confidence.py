"""Fit the formulas in textfs_cli/classifiers/confidence.py, and print them.

    python tools/fit_confidence.py CORPUS CORPUS... [--names CORPUS]...

Each corpus is labelled. Those after --names have labels that are words of their papers' language. Models
are trained on 2, 4 and all classes, with few labels and with all. Some of the documents that they are tested
on belong to another class or to the next corpus, so that a paper that fits no class counts as an error.

The shipped formulas come from the training sets of Ohsumed, Reuters-21578 and Fudan (3,000 papers), WebKB,
5,000 THUCNews headlines and, with --names, the training sets of CSL and CSLDCP.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from textfs_cli.classifiers.methods import CLASSIFIERS, Model, decide, predict, train, train_with_unlabelled
from textfs_cli.classifiers.unlabelled import Pool, has_enough_unlabelled
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.class_names import with_class_names
from textfs_cli.loading.corpora import load_corpus
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.vectors.counts import Counts, count
from textfs_cli.vectors.space import fit_space

MOST_TRAINED, MOST_TESTED, LEAST_CLASS = 2000, 400, 20
# What the documents of another class, and those of another corpus, weigh beside a model's own.
STRANGERS = 0.05
ROUNDS = 3
WORKERS = Workers(1)


class Source(NamedTuple):
    name: str
    training: Counts
    test: Counts
    # Each label as a document, if the labels are words.
    names: Counts | None


class Trial(NamedTuple):
    """A model's predictions for one group of documents, which together weigh `weight`."""

    source: str
    kind: str
    group: str
    weight: float
    predictors: np.ndarray
    right: np.ndarray


def read_source(path: Path, has_names: bool) -> Source:
    corpus = load_corpus(path, CorpusOptions(several_labels="skip", jobs=1))
    counts = count(corpus.subset(corpus.counted_rows))
    labels, sizes = np.unique(counts.labels, return_counts=True)
    labels = labels[(sizes >= LEAST_CLASS) & (labels != "")]
    rows = np.random.default_rng(0).permutation(np.flatnonzero(np.isin(counts.labels, labels)))
    test, training = np.split(rows, [len(rows) // 4])
    training_counts = counts.subset(training[:MOST_TRAINED])
    classes = dict.fromkeys(labels.tolist(), ())
    names = with_class_names(classes, training_counts, corpus.tokeniser, WORKERS) if has_names else None
    return Source(path.name, training_counts, counts.subset(test), names)


def with_unlabelled(counts: Counts, by_name: bool = False, guesses: np.ndarray | None = None) -> Model:
    guesses = np.full(len(counts), "") if guesses is None else guesses
    return train_with_unlabelled(Pool.of(counts, guesses, "layered", WORKERS), by_name)


def rounds(model: Model, pool: Counts, chosen: np.ndarray) -> Iterator[tuple[Model, Counts]]:
    """Label the most doubtful documents and feed the rest back, as a user does. Gives that rest too."""
    chosen, can_be_labelled = chosen.copy(), np.isin(pool.labels, model.labels)
    for _ in range(ROUNDS):
        predictions = predict(model, pool, WORKERS, explain=False)
        doubts = np.where(chosen | ~can_be_labelled, np.inf, predictions.confidence)
        chosen[np.argsort(doubts, kind="stable")[: min(30, len(pool) // 20)]] = True
        hidden = replace(pool, labels=np.where(chosen, pool.labels, ""))
        model = with_unlabelled(hidden, guesses=np.where(chosen, "", predictions.labels))
        yield model, pool.subset(can_be_labelled & ~chosen)


def models(
    source: Source, classes: np.ndarray, stranger: np.ndarray, seed: int
) -> Iterator[tuple[Model, Counts]]:
    """Each model, and documents of its classes to test it on."""
    test = source.test.subset(np.isin(source.test.labels, classes))
    random, labels = np.random.default_rng(seed), source.training.labels
    in_pool = np.isin(labels, classes)
    if seed % 2:
        in_pool[np.flatnonzero(np.isin(labels, stranger))[: in_pool.sum() // 8]] = True
    pool = source.training.subset(in_pool)
    if source.names and len(classes) > 2:
        is_name = np.isin(source.names.labels, classes)
        is_name[-len(labels) :] = in_pool
        yield with_unlabelled(source.names.subset(is_name), by_name=True), test
    for most in (2, 5, 20, len(pool)):
        chosen = np.zeros(len(pool), bool)
        for label in classes:
            chosen[random.permutation(np.flatnonzero(pool.labels == label))[:most]] = True
        hidden = replace(pool, labels=np.where(chosen, pool.labels, ""))
        if has_enough_unlabelled(hidden):
            yield (model := with_unlabelled(hidden)), test
            if most == 5:
                for later, rest in rounds(model, pool, chosen):
                    yield from ((later, rest), (later, test))
        space = fit_space(pool.subset(chosen), "tfidf" if seed % 2 else "layered")
        for classifier in CLASSIFIERS:
            yield train(pool.subset(chosen), classifier, space, WORKERS), test


def trials(source: Source, other: Source) -> Iterator[Trial]:
    every_class = np.unique(source.training.labels)
    for seed, size in enumerate((2, 2, 4, 4, len(every_class))):
        shuffled = np.random.default_rng(seed).permutation(every_class)
        classes, stranger = shuffled[:size], shuffled[size : size + 1]
        groups = {
            "class": (STRANGERS, source.test.subset(np.isin(source.test.labels, stranger)), 50),
            "corpus": (STRANGERS, replace(other.test, labels=np.full(len(other.test), "")), 50),
        }
        for model, own in models(source, classes, stranger, seed):
            groups["own"] = 1, own, MOST_TESTED
            for group, (weight, test, most) in groups.items():
                if len(test):
                    predictors, right = outcomes(model, test.subset(slice(most)))
                    weight *= min(1, len(right) / 50) * (2 if size == len(every_class) else 1)
                    yield Trial(source.name, model.calibration.kind, group, weight, predictors, right)


def outcomes(model: Model, test: Counts) -> tuple[np.ndarray, np.ndarray]:
    predictors, shares, classes = decide(
        model,
        test,
        lambda batch: (model.calibration.predictors(*batch), batch.known_shares, batch.decisions.classes),
        WORKERS,
    )
    return predictors[shares > 0], (model.labels[classes] == test.labels)[shares > 0]


def fit(tried: list[Trial]) -> np.ndarray:
    sizes = [len(trial.right) for trial in tried]
    weights = np.repeat([100 * trial.weight / max(len(trial.right), 1) for trial in tried], sizes)
    predictors, right = (
        np.vstack([trial.predictors for trial in tried]),
        np.hstack([trial.right for trial in tried]),
    )
    return (
        LogisticRegression(fit_intercept=False, solver="newton-cholesky")
        .fit(predictors, right, weights)
        .coef_[0]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--names", action="append", default=[], type=Path)
    given = parser.parse_args()
    sources = [read_source(path, path in given.names) for path in (*given.corpora, *given.names)]
    by_kind = defaultdict(list)
    for source, other in zip(sources, sources[1:] + sources[:1], strict=True):
        for trial in trials(source, other):
            by_kind[trial.kind].append(trial)
    for kind, tried in by_kind.items():
        print(f'    "{kind}": Predictors{tuple(fit(tried).round(2).tolist())},')


if __name__ == "__main__":
    main()
