"""From a config to its results in memory. Nothing is written but the cache."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from logging import LogRecord
from operator import itemgetter
from pathlib import Path
from sys import intern
from typing import Any

from threadpoolctl import threadpool_limits

from textfs_cli.core.messages import log
from textfs_cli.ingest.paths import require_existing
from textfs_cli.metrics.assessment import Answer, Assessment
from textfs_cli.metrics.between_cells import baseline_pairs, contests, differences
from textfs_cli.metrics.grid import (
    KINDS,
    NO_PROJECTION,
    Cell,
    FoldResult,
    Grid,
    GridResult,
    best_first,
    scores_of,
)
from textfs_cli.report.predictions import COLUMNS
from textfs_cli.steps.compare.cache import Cache, corpus_digest
from textfs_cli.steps.compare.cells import Outcome, Run, complete, plan_runs
from textfs_cli.steps.compare.config import Config
from textfs_cli.steps.compare.datasets import Dataset
from textfs_cli.steps.compare.selecting import check_lists, choose_terms
from textfs_cli.steps.compare.study import Study, load_study


def measure(config: Config, folder: Path | None = None) -> GridResult:
    """Run every cell on every corpus. `folder`, if any, keeps the work and the result's predictions."""
    for side in (side for dataset in config.datasets for side in dataset.sides):
        if isinstance(side, Path):
            require_existing(side)
    with _saying_once():
        grids = [_grid(dataset, config, Cache(folder)) for dataset in config.datasets]
    ranked = {kind: list(contests(grids, kind)) for kind in KINDS if len(grids) > 1}
    sweeps = [sweep for lineup in config.lineups.values() for sweep in lineup.sweeps]
    return GridResult(config.title, grids, sweeps, ranked, _settings(config))


@contextmanager
def _saying_once() -> Iterator[None]:
    """A method would otherwise repeat its remarks in every fold and cell."""
    said: Counter[str] = Counter()

    def is_new(record: LogRecord) -> bool:
        said[record.getMessage()] += 1
        return said[record.getMessage()] == 1

    log.addFilter(is_new)
    try:
        yield
    finally:
        log.removeFilter(is_new)


def _grid(dataset: Dataset, config: Config, store: Cache) -> Grid:
    if len(config.datasets) > 1:
        log.info("Comparing on %s", dataset.name)
    study = load_study(dataset, config)
    check_lists(config, study)
    choices = list(choose_terms(config, study, store))
    choices.sort(key=lambda choice: config.selectors.index(choice.selector))
    runs = plan_runs(config, choices)
    complete(runs, study, store, config)

    by_cell: dict[tuple[Any, ...], list[Run]] = {}
    for run in runs:
        by_cell.setdefault(run.names, []).append(run)
    answers: dict[Answer, Answer] = {}
    cells = [_cell(dataset.name, folds, store, config, answers) for folds in by_cell.values()]
    main = [cell for cell in cells if cell.main]
    best, *others = best_first(main)
    test = partial(differences, design=study.design, workers=config.options.workers)
    with threadpool_limits(1):
        tests = {
            kind: test(list(baseline_pairs(main, kind, name))) for kind, name in config.baselines.items()
        }
        lead = test([(best, others[0])])[0] if others else None
    reading = study.train.tokeniser.to_json(), dataset.drop_duplicates, dataset.largest_classes
    return Grid(dataset.name, study.design, cells, tests, lead, _data(study), *reading)


def _cell(corpus: str, runs: list[Run], store: Cache, config: Config, known: dict[Answer, Answer]) -> Cell:
    """Most cells and repeats answer a document alike, so they share the `known` answers."""
    choice, projection, classifier, weighting, _ = runs[0]
    name = " ".join(str(part) for part in runs[0].names if part not in (None, NO_PROJECTION))
    pooled, folds = [], []
    for run in runs:
        outcome, fold = Outcome(*store.get(run.key)), run.choice.fold
        for warning in outcome.warnings:
            log.warning("%s: %s", classifier.name, warning)
        answers = [known.setdefault(answer, answer) for answer in _answers(outcome.rows)]
        pooled += answers
        scored = Assessment(name, answers)
        folds.append(
            FoldResult(
                fold.repeat,
                fold.number,
                scores_of(scored),
                dict(zip(scored.confusion.labels, scored.confusion.by_class.f1.tolist(), strict=True)),
                outcome.features,
                outcome.dims,
                {"select": run.choice.seconds, **outcome.seconds},
                partial(_stored_rows, store, run.key),
            )
        )
    methods = zip(KINDS, (choice.selector, projection, classifier), strict=True)
    return Cell(
        corpus,
        *runs[0].names,
        Assessment(name, pooled, config.seed),
        folds,
        f"{choice.selector}; {weighting}; {projection}; {classifier}",
        choice.selector.leak_checked,
        not any(method.name in config.lineups[kind].aside for kind, method in methods),
    )


def _stored_rows(store: Cache, key: str) -> list[list[Any]]:
    return Outcome(*store.get(key)).rows


def _answers(rows: list[list[Any]]) -> list[Answer]:
    pick = itemgetter(*map(COLUMNS.index, ("doc", "label", "predicted", "copy_of", "seen_in_training")))
    # Interned, since every cell holds the same few labels and the same documents.
    return [
        Answer(intern(doc), intern(label), intern(predicted), intern(original or doc), bool(seen))
        for doc, label, predicted, original, seen in map(pick, rows)
        if label
    ]


def _data(study: Study) -> dict[str, dict[str, Any]]:
    corpora = (
        {"corpus": study.train} if study.test is study.train else {"train": study.train, "test": study.test}
    )
    return {
        role: {
            "path": corpus.name,
            "documents": len(corpus),
            "classes": len(set(corpus.labels.tolist()) - {""}),
            "digest": corpus_digest(corpus),
        }
        for role, corpus in corpora.items()
    }


def _settings(config: Config) -> dict[str, Any]:
    """Those that all corpora share."""
    return {
        **{
            f"{kind}s": {method.name: str(method) for method in lineup.methods}
            for kind, lineup in config.lineups.items()
        },
        "weighting": {method.name: method.weighting or config.weighting for method in config.classifiers},
        "baselines": config.baselines,
        "repeats": config.repeats,
        "seed": config.seed,
    }
