"""Training and predicting for every choice of terms, projection and classifier."""

import time
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from textfs_cli.classifiers.estimators import Estimator
from textfs_cli.classifiers.methods import Predictions, predict, train
from textfs_cli.core.errors import InputError
from textfs_cli.core.identity import identities
from textfs_cli.core.messages import log, track
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.leaks import seen_in_training
from textfs_cli.metrics.grid import NO_PROJECTION
from textfs_cli.report.predictions import prediction_rows
from textfs_cli.steps.compare.cache import Cache, digest
from textfs_cli.steps.compare.config import Config
from textfs_cli.steps.compare.methods import BIGRAMS, Method
from textfs_cli.steps.compare.own_classifier import OwnClassifier
from textfs_cli.steps.compare.own_code import blamed
from textfs_cli.steps.compare.selecting import Choice
from textfs_cli.steps.compare.study import Study
from textfs_cli.vectors.bigrams import count_with_bigrams, written_bigrams
from textfs_cli.vectors.counts import Counts, count
from textfs_cli.vectors.space import Space, fit_projection, fit_space

# Runs times tokens: less work than this is done before the workers could have started.
_SMALL_WORK = 50_000_000
# Past this many tokens, the tasks in flight would hold gigabytes of counts, so threads share one task.
_LARGE_CORPUS = 200_000_000


class Run(NamedTuple):
    """One cell of the grid in one fold. Runs that must give the same result have the same `key`."""

    choice: Choice
    projection: Method
    classifier: Method
    weighting: str
    key: str

    @property
    def names(self) -> tuple[str, int | None, str, str]:
        return self.choice.selector.name, self.choice.top, self.projection.name, self.classifier.name

    @property
    def is_reusable(self) -> bool:
        own = self.classifier.own
        return not isinstance(own, OwnClassifier) or own.version is not None


class Outcome(NamedTuple):
    """A run's rows of predictions, its numbers of terms and dimensions, its seconds, and any warnings."""

    rows: list[list[object]]
    features: int
    dims: int | None
    seconds: dict[str, float]
    warnings: list[str]


class _Task(NamedTuple):
    """Classifiers that share terms, a weighting and a projection. It holds the counts of those terms only."""

    name: str
    train: Counts
    test: Counts
    weighting: str
    projection: Method
    classifiers: list[Method]
    seed: int
    workers: Workers


def plan_runs(config: Config, choices: Sequence[Choice]) -> list[Run]:
    runs = []
    for choice in choices:
        terms = digest(choice.fold.digests, choice.written or choice.selector.method, choice.fitted)
        for projection in config.projections:
            for classifier in config.classifiers:
                weighting = classifier.weighting or config.weighting
                own = classifier.own
                origin = (
                    (own.version or classifier.name, config.seed) if isinstance(own, OwnClassifier) else None
                )
                key = digest(terms, weighting, str(projection), str(classifier), origin)
                runs.append(Run(choice, projection, classifier, weighting, key))
    return runs


def complete(runs: Sequence[Run], study: Study, store: Cache, config: Config) -> None:
    """Put an `Outcome` in the store for each run that has none, as soon as it is known."""
    distinct, workers = {run.key: run for run in runs}, config.options.workers
    pending = [run for key, run in distinct.items() if not run.is_reusable or store.get(key) is None]
    if reused := len(distinct) - len(pending):
        log.info("Reused %s of %s runs from earlier work", f"{reused:,}", f"{len(distinct):,}")
    groups = [
        list(group) for _, group in groupby(pending, lambda r: (id(r.choice), r.projection.name, r.weighting))
    ]
    tokens = len(study.train.tokens)
    here = len(groups) < 2 or len(pending) * tokens < _SMALL_WORK or tokens > _LARGE_CORPUS
    inside = workers if here and not workers.scheduler else Workers(1)
    results = workers.map(_run_task, _tasks(groups, study, config, inside), small=here)
    seen: dict[str, list[bool]] = {}
    for (keys, result), group in zip(track(results, "Classifying", len(groups)), groups, strict=True):
        choice = group[0].choice
        sides = digest(choice.fold.digests, choice.fitted)
        if sides not in seen:
            seen[sides] = seen_in_training(
                [choice.fitted, identities(choice.fold.train.entries)], choice.fold.test
            )
        for run, (predictions, outcome) in zip(group, result, strict=True):
            written = choice.written or {}
            if choice.selector.method == BIGRAMS:
                deciding = np.setdiff1d(predictions.terms, [-1]).tolist()
                written = written_bigrams(choice.fold.test, (keys[place] for place in deciding))
            rows = prediction_rows(choice.fold.test, keys, predictions, seen[sides], written)
            store.put(run.key, outcome._replace(rows=list(map(list, rows))))


def _tasks(groups: list[list[Run]], study: Study, config: Config, inside: Workers) -> Iterator[_Task]:
    """The text is counted once for the terms of all runs together, and each task takes its columns."""
    every_key = sorted({key for group in groups for key in group[0].choice.written or ()})
    corpora = [study.train] if study.test is study.train else [study.train, study.test]
    workers = config.options.workers

    @cache
    def counted(listed: bool, bigrams: bool) -> list[Counts]:
        if bigrams:
            return count_with_bigrams(corpora, workers)
        return [count(corpus, every_key if listed else None, workers) for corpus in corpora]

    for group in groups:
        choice, projection, _, weighting, _ = group[0]
        sides = counted(choice.written is not None, choice.selector.method == BIGRAMS)
        if choice.written is not None:
            sides = [side.restricted(list(choice.written)) for side in sides]
        yield _Task(
            choice.selector.name + (f", top {choice.top}" if choice.top else ""),
            sides[0].subset(choice.fold.train_rows),
            sides[-1].subset(choice.fold.test_rows),
            weighting,
            projection,
            [run.classifier for run in group],
            config.seed,
            inside,
        )


def _run_task(task: _Task) -> tuple[list[str], list[tuple[Predictions, Outcome]]]:
    """The keys that the predictions' deciding terms point into, and each classifier's result."""
    projection = task.projection
    try:
        start = time.perf_counter()
        if projection.method == NO_PROJECTION:
            space = fit_space(task.train, task.weighting)
        else:
            space = fit_projection(
                task.train, projection.method, projection.dims, task.weighting, **projection.options
            )
        shared = time.perf_counter() - start
        return space.keys, [_classify(task, space, classifier, shared) for classifier in task.classifiers]
    except InputError as error:
        raise type(error)(f"{task.name}: {error}") from error


def _classify(task: _Task, space: Space, classifier: Method, shared: float) -> tuple[Predictions, Outcome]:
    own, start = classifier.own, time.perf_counter()
    remarks: list[str] = []
    if isinstance(own, OwnClassifier):
        estimator = Estimator(own.make(classifier.options, task.seed))
        with blamed(own.source), warnings.catch_warnings(record=True, action="default") as caught:
            model = train(task.train, estimator.fit, space, task.workers)
            trained = time.perf_counter()
            # Not every classifier can predict on several threads at once.
            predictions = predict(model, task.test, Workers(1), explain=False)
        remarks = [str(warning.message).strip().partition("\n")[0] for warning in caught]
    else:
        model = train(task.train, classifier.method, space, task.workers, **classifier.options)
        trained = time.perf_counter()
        predictions = predict(model, task.test, task.workers)
    seconds = {"project": shared, "train": trained - start, "predict": time.perf_counter() - trained}
    dims = len(space.projection.offset) if space.projection else None
    return predictions, Outcome([], space.weighting.term_count, dims, seconds, remarks)
