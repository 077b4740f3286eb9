"""Training and predicting for every choice of terms, projection and classifier."""

import time
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from textfs_cli.classifiers.methods import Predictions, predict, train
from textfs_cli.core.errors import InputError
from textfs_cli.core.identity import identities
from textfs_cli.core.messages import log, track
from textfs_cli.core.parallel import Workers
from textfs_cli.loading.leaks import seen_in_training
from textfs_cli.report.predictions import prediction_rows
from textfs_cli.steps.compare.cache import Cache, corpus_digest, digest
from textfs_cli.steps.compare.config import Config
from textfs_cli.steps.compare.methods import NO_PROJECTION, Method
from textfs_cli.steps.compare.selecting import Choice
from textfs_cli.steps.compare.study import Study
from textfs_cli.vectors.counts import Counts, count
from textfs_cli.vectors.space import fit_projection, fit_space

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


class Outcome(NamedTuple):
    """A run's rows of predictions, its numbers of terms and dimensions, and the seconds that it took."""

    rows: list[list[object]]
    features: int
    dims: int | None
    seconds: dict[str, float]


class _Task(NamedTuple):
    """Classifiers that share terms, a weighting and a projection. It holds the counts of those terms only."""

    name: str
    train: Counts
    test: Counts
    weighting: str
    projection: Method
    classifiers: list[Method]
    workers: Workers


def plan_runs(config: Config, study: Study, choices: Sequence[Choice]) -> list[Run]:
    documents = {fold.number: (corpus_digest(fold.train), corpus_digest(fold.test)) for fold in study.folds}
    runs = []
    for choice in choices:
        terms = digest(documents[choice.fold.number], choice.written, choice.fitted)
        for projection in config.projections:
            for classifier in config.classifiers:
                weighting = classifier.weighting or config.weighting
                key = digest(terms, weighting, str(projection), str(classifier))
                runs.append(Run(choice, projection, classifier, weighting, key))
    return runs


def complete(runs: Sequence[Run], study: Study, store: Cache, workers: Workers) -> None:
    """Put an `Outcome` in the store for each run that has none, as soon as it is known."""
    distinct = {run.key: run for run in runs}
    pending = [run for key, run in distinct.items() if store.get(key) is None]
    if reused := len(distinct) - len(pending):
        log.info("Reused %s of %s runs from earlier work", f"{reused:,}", f"{len(distinct):,}")
    groups = [
        list(group) for _, group in groupby(pending, lambda r: (id(r.choice), r.projection.name, r.weighting))
    ]
    tokens = len(study.train.tokens)
    here = len(groups) < 2 or len(pending) * tokens < _SMALL_WORK or tokens > _LARGE_CORPUS
    inside = workers if here and not workers.scheduler else Workers(1)
    results = workers.map(_run_task, _tasks(groups, study, workers, inside), small=here)
    seen: dict[tuple[int, str], list[bool]] = {}
    for (keys, result), group in zip(track(results, "Classifying", len(groups)), groups, strict=True):
        choice = group[0].choice
        sides = choice.fold.number, digest(choice.fitted)
        if sides not in seen:
            seen[sides] = seen_in_training(
                [choice.fitted, identities(choice.fold.train.entries)], choice.fold.test
            )
        for run, (predictions, outcome) in zip(group, result, strict=True):
            rows = prediction_rows(choice.fold.test, keys, predictions, seen[sides], choice.written or {})
            store.put(run.key, outcome._replace(rows=list(map(list, rows))))


def _tasks(groups: list[list[Run]], study: Study, workers: Workers, inside: Workers) -> Iterator[_Task]:
    """The text is counted once for the terms of all runs together, and each task takes its columns."""
    every_key = sorted({key for group in groups for key in group[0].choice.written or ()})
    counted: dict[bool, tuple[Counts, Counts]] = {}
    for group in groups:
        choice, projection, _, weighting, _ = group[0]
        listed = choice.written is not None
        if listed not in counted:
            first = count(study.train, every_key if listed else None, workers)
            same = study.test is study.train
            counted[listed] = (
                first,
                first if same else count(study.test, every_key if listed else None, workers),
            )
        training, test = counted[listed]
        if choice.written is not None:
            training = training.restricted(list(choice.written))
            test = training if study.test is study.train else test.restricted(list(choice.written))
        yield _Task(
            choice.selector.name + (f", top {choice.top}" if choice.top else ""),
            training.subset(choice.fold.train_rows),
            test.subset(choice.fold.test_rows),
            weighting,
            projection,
            [run.classifier for run in group],
            inside,
        )


def _run_task(task: _Task) -> tuple[list[str], list[tuple[Predictions, Outcome]]]:
    """The keys that the predictions' deciding terms point into, and each classifier's result."""
    projection, results = task.projection, []
    try:
        start = time.perf_counter()
        if projection.method == NO_PROJECTION:
            space = fit_space(task.train, task.weighting)
        else:
            space = fit_projection(
                task.train, projection.method, projection.dims, task.weighting, **projection.options
            )
        shared = time.perf_counter() - start
        dims = len(space.projection.offset) if space.projection else None
        for classifier in task.classifiers:
            start = time.perf_counter()
            model = train(task.train, classifier.method, space, task.workers, **classifier.options)
            trained = time.perf_counter()
            predictions = predict(model, task.test, task.workers)
            seconds = {"project": shared, "train": trained - start, "predict": time.perf_counter() - trained}
            results.append((predictions, Outcome([], space.weighting.term_count, dims, seconds)))
    except InputError as error:
        raise type(error)(f"{task.name}: {error}") from error
    return space.keys, results
