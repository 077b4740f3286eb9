"""From a config to a folder of results."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from logging import LogRecord
from operator import itemgetter
from pathlib import Path
from sys import intern
from typing import Any

from threadpoolctl import threadpool_limits

from textfs_cli.core.messages import counted, log
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.metrics.assessment import Answer, Assessment, compare_pairs
from textfs_cli.metrics.grid import Cell, FoldResult, GridResult, baseline_pairs
from textfs_cli.report.grid_files import write_grid
from textfs_cli.report.predictions import COLUMNS
from textfs_cli.steps.compare.cache import Cache, corpus_digest
from textfs_cli.steps.compare.cells import Outcome, Run, complete, plan_runs
from textfs_cli.steps.compare.config import Config, Sources, read_config
from textfs_cli.steps.compare.methods import NO_PROJECTION
from textfs_cli.steps.compare.selecting import check_lists, choose_terms
from textfs_cli.steps.compare.study import Study, load_study
from textfs_cli.store.atomic import withdraw, write_text
from textfs_cli.store.commands import Folder, writes
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.versions import MADE_BY, SIGNATURE

SETTINGS = "settings.json"
# In characters: three parts this long in Chinese still fit a file name's 255 bytes.
_LONGEST_PART = 24


@writes(folder=Folder(SETTINGS, "results.csv", "summary.csv", "report.html"))
def compare(
    config_path: Path, folder: Path, options: CorpusOptions | None = None, sources: Sources | None = None
) -> GridResult:
    config = read_config(config_path, sources or Sources(), options or CorpusOptions())
    study = load_study(config)
    check_lists(config, study)
    earlier = _earlier_files(folder)

    store, workers = Cache(folder), config.options.workers
    with _saying_once():
        choices = list(choose_terms(config, study, store))
        choices.sort(key=lambda choice: config.selectors.index(choice.selector))
        runs = plan_runs(config, study, choices)
        complete(runs, study, store, workers)

    by_cell: dict[tuple[Any, ...], list[Run]] = {}
    for run in runs:
        names = run.choice.selector.name, run.choice.top, run.projection.name, run.classifier.name
        by_cell.setdefault(names, []).append(run)
    with threadpool_limits(1):
        files = _file_names(list(by_cell))
        cells = [
            _cell(folds, folder, file, store, config)
            for folds, file in zip(by_cell.values(), files, strict=True)
        ]
        tests = {
            kind: compare_pairs(baseline_pairs(cells, kind, name), workers)
            for kind, name in config.baselines.items()
        }
        result = GridResult(config.title, cells, tests, _settings(config, study))
        written = [*files, *write_grid(folder, result)]
        record = {"generator": MADE_BY, **result.settings, "files": written}
        write_text(folder / SETTINGS, json.dumps(record, ensure_ascii=False, indent=1, default=str) + "\n")
    _withdraw(folder, set(earlier) - set(written))
    _summarise(result, folder)
    return result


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


def _earlier_files(folder: Path) -> list[str]:
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        record = json.loads((folder / SETTINGS).read_bytes())
        return list(map(str, record["files"])) if record["generator"].startswith(SIGNATURE) else []
    return []


def _withdraw(folder: Path, names: set[str]) -> None:
    """Delete what only an earlier run wrote, lest it pass for this one's. Its work stays in the cache."""
    for name in names:
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            withdraw(folder / name)


def _file_names(cells: Sequence[tuple[Any, ...]]) -> list[str]:
    """Names that every system allows, and that differ even where case does not count."""
    names: dict[str, str] = {}
    for selector, top, projection, classifier in cells:
        parts = [selector, top, projection != NO_PROJECTION and projection, classifier]
        name = "_".join(re.sub(r"\W+", "-", str(part))[:_LONGEST_PART] for part in parts if part)
        while name.casefold() in names:
            name += f"_{len(names) + 1}"
        names[name.casefold()] = f"predictions/{name}.csv"
    return list(names.values())


def _cell(runs: list[Run], folder: Path, file: str, store: Cache, config: Config) -> Cell:
    """Write a cell's predictions, all folds in one file, and score them."""
    choice, projection, classifier, weighting, _ = runs[0]
    names = choice.selector.name, choice.top, projection.name, classifier.name
    name = " ".join(str(part) for part in names if part not in (None, NO_PROJECTION))
    rows: list[list[object]] = []
    folds = []
    for run in runs:
        outcome = Outcome(*store.get(run.key))
        number = run.choice.fold.number
        rows += [[*row, number] for row in outcome.rows] if len(runs) > 1 else outcome.rows
        scored = Assessment(name, _answers(outcome.rows), config.seed)
        seconds = {"select": run.choice.seconds, **outcome.seconds}
        folds.append(FoldResult(number, scored, outcome.features, outcome.dims, seconds))
    write_csv(folder / file, [*COLUMNS, "fold"] if len(runs) > 1 else COLUMNS, rows)
    answers = [answer for fold in folds for answer in fold.scored.answers]
    pooled = Assessment(name, answers, config.seed) if len(folds) > 1 else folds[0].scored
    settings = f"{choice.selector}; {weighting}; {projection}; {classifier}"
    return Cell(*names, pooled, folds, settings, file)


def _answers(rows: list[list[Any]]) -> list[Answer]:
    pick = itemgetter(*map(COLUMNS.index, ("doc", "label", "predicted", "copy_of", "seen_in_training")))
    # Interned, since every cell holds the same few labels and the same documents.
    return [
        Answer(intern(doc), intern(label), intern(predicted), intern(original or doc), bool(seen))
        for doc, label, predicted, original, seen in map(pick, rows)
        if label
    ]


def _settings(config: Config, study: Study) -> dict[str, Any]:
    corpora = (
        {"corpus": study.train} if study.test is study.train else {"train": study.train, "test": study.test}
    )
    kinds = {
        "selectors": config.selectors,
        "projections": config.projections,
        "classifiers": config.classifiers,
    }
    return {
        "data": {
            role: {
                "path": corpus.name,
                "documents": len(corpus),
                "classes": len(set(corpus.labels.tolist()) - {""}),
                "digest": corpus_digest(corpus),
            }
            for role, corpus in corpora.items()
        },
        "design": study.design,
        "drop_duplicates": config.drop_duplicates,
        "largest_classes": config.largest_classes,
        **{kind: {method.name: str(method) for method in methods} for kind, methods in kinds.items()},
        "weighting": {method.name: method.weighting or config.weighting for method in config.classifiers},
        "baselines": config.baselines,
        "seed": config.seed,
        "tokeniser": study.train.tokeniser.to_json(),
    }


def _summarise(result: GridResult, folder: Path) -> None:
    best = result.best.scored
    if best.unseen is not best:
        copies = counted(sum(answer.seen for answer in best.answers), "test document")
        log.warning("The same text was trained on for %s; the report also scores without those", copies)
    accuracy, macro_f1 = (100 * share for share in best.measures)
    log.info("Best macro-F1: %s, %.2f (accuracy %.2f)", best.name, macro_f1, accuracy)
    log.info("Wrote %s to %s; open %s", counted(len(result.cells), "cell"), folder, folder / "report.html")
