"""A comparison's figures as plain rows, for CSV files and for programs. They are always in English."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from textfs_cli.metrics.across_runs import corrected_interval
from textfs_cli.metrics.grid import NO_PROJECTION, Cell, Grid, GridResult, scores_of
from textfs_cli.metrics.tallies import Measures
from textfs_cli.report import grid_wording
from textfs_cli.report.language import writing_in
from textfs_cli.report.predictions import COLUMNS

Row = dict[str, object]

_CELL = ("selector", "top", "projection", "classifier")
_SCORES = ("accuracy", "macro_precision", "macro_recall", "macro_f1")
_MORE_SCORES = ("weighted_f1", "unseen_accuracy", "unseen_macro_f1")
_MICRO = ("micro_f1", "unclassified")
_AVERAGED = (*_SCORES, "micro_f1")
_TEST_COLUMNS = (*_CELL, "kind", "against", "measure", "difference", "p", "p_holm", "corpus", "test")
_RANK_COLUMNS = (*_CELL, "kind", "measure", "average_rank", "methods", "corpora", "friedman", "p")
# In characters: three parts this long in Chinese still fit a file name's 255 bytes.
_LONGEST_PART = 24


class Sheet(NamedTuple):
    columns: list[str]
    rows: list[list[object]]

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Sheet":
        listed = list(rows)
        return cls(list(listed[0]), [list(row.values()) for row in listed])


def sheets(result: GridResult) -> dict[str, Sheet]:
    """By the name of each one's file, less `.csv`."""
    with writing_in("en"):
        found = {
            "results": Sheet.of(_results(result)),
            "summary": Sheet.of(_summary(result, grid, cell) for grid in result.grids for cell in grid.cells),
            "timings": Sheet.of(_timings(result)),
            "significance": Sheet(list(_TEST_COLUMNS), list(_tests(result))),
        }
    if result.contests:
        found["ranks"] = Sheet(list(_RANK_COLUMNS), list(_ranks(result)))
    return found


def predictions(grid: Grid, cell: Cell, repeat: int) -> Sheet:
    """All folds of one repeat, so that no document is there twice."""
    places = ["fold"] * (grid.design.runs > 1) + ["repeat"] * (grid.design.repeats > 1)
    folds = (fold for fold in cell.folds if fold.repeat == repeat)
    rows = [[*row, *(fold.number, repeat)[: len(places)]] for fold in folds for row in fold.predictions()]
    return Sheet([*COLUMNS, *places], rows)


def file_stems(names: Iterable[Iterable[object]]) -> list[str]:
    """Each name's parts joined, as every system allows, and distinct even where case does not count."""
    stems: dict[str, str] = {}
    for parts in names:
        stem = "_".join(re.sub(r"\W+", "-", str(part))[:_LONGEST_PART] for part in parts if part)
        while stem.casefold() in stems:
            stem += f"_{len(stems) + 1}"
        stems[stem.casefold()] = stem
    return list(stems.values())


def corpus_folders(result: GridResult) -> dict[str, str]:
    """Where each corpus's predictions and figures go, below their folders."""
    names = [grid.corpus for grid in result.grids]
    stems = file_stems([name] for name in names)
    return {name: f"{stem}/" if len(names) > 1 else "" for name, stem in zip(names, stems, strict=True)}


def prediction_files(result: GridResult) -> dict[Cell, list[str]]:
    """Each cell's, one a repeat."""
    files, folders = {}, corpus_folders(result)
    for grid in result.grids:
        repeats = grid.design.repeats
        endings = [f".{repeat}.csv" for repeat in range(1, repeats + 1)] if repeats > 1 else [".csv"]
        stems = file_stems(
            (cell.selector, cell.top, cell.projection != NO_PROJECTION and cell.projection, cell.classifier)
            for cell in grid.cells
        )
        for cell, stem in zip(grid.cells, stems, strict=True):
            files[cell] = [f"predictions/{folders[grid.corpus]}{stem}{ending}" for ending in endings]
    return files


def settings_record(result: GridResult) -> dict[str, Any]:
    with writing_in("en"):
        corpora = {
            grid.corpus: {
                "data": grid.data,
                "design": grid_wording.design_text(grid.design),
                "drop_duplicates": grid.drop_duplicates,
                "largest_classes": grid.largest_classes,
                "tokeniser": grid.tokeniser,
            }
            for grid in result.grids
        }
    return (corpora[result.grids[0].corpus] if len(corpora) == 1 else {"corpora": corpora}) | result.settings


def _names(cell: Cell) -> Row:
    return dict(zip(_CELL, cell.names, strict=True))


def _some(figures: dict[str, Any], names: Iterable[str]) -> Row:
    return {name: figures[name] for name in names}


def _remarks(result: GridResult, cell: Cell) -> Row:
    swept = {
        option: value
        for sweep in result.sweeps
        for option, value in sweep.points.get(getattr(cell, sweep.kind), {}).items()
    }
    return {
        "sweep": "; ".join(f"{option}={value}" for option, value in swept.items()),
        "leak_checked": int(cell.leak_checked),
    }


def _results(result: GridResult) -> Iterator[Row]:
    files = prediction_files(result)
    for grid in result.grids:
        signature = grid_wording.signature(result, [grid])
        for cell in grid.cells:
            for fold in cell.folds:
                yield {
                    **_names(cell),
                    "fold": fold.number,
                    "features": fold.features,
                    **_some(fold.scores, _SCORES + _MORE_SCORES),
                    "dims": fold.dims,
                    "predictions": files[cell][fold.repeat - 1],
                    "settings": f"{cell.settings}. {signature}",
                    **_some(fold.scores, _MICRO),
                    "corpus": grid.corpus,
                    "repeat": fold.repeat,
                    **_remarks(result, cell),
                }


def _summary(result: GridResult, grid: Grid, cell: Cell) -> Row:
    """Repeats test a document several times, so their predictions cannot be scored as one set."""
    figures = scores_of(cell.scored)
    if grid.design.repeats == 1:
        intervals, note = cell.scored.intervals, cell.scored.interval_note
    else:
        figures |= {name: cell.mean(name) for name in figures if None not in cell.values(name)}
        figures["unclassified"] = cell.unclassified
        ratio = grid.design.test_to_train
        intervals = Measures(*(corrected_interval(cell.values(name), ratio) for name in Measures._fields))
        note = "" if all(intervals) else "No interval: every run has the same score."
    return {
        **_names(cell),
        "features": cell.features,
        **_some(figures, _SCORES),
        **{
            f"{name}_{end}": value
            for name, interval in intervals._asdict().items()
            for end, value in zip(("low", "high"), interval or (None, None), strict=True)
        },
        **_some(figures, _MORE_SCORES + _MICRO),
        "interval_note": note,
        "corpus": grid.corpus,
        "runs": len(cell.folds),
        **{f"{name}_{of.__name__}": of(name) for name in _AVERAGED for of in (cell.mean, cell.sd)},
        **_remarks(result, cell),
    }


def _timings(result: GridResult) -> Iterator[Row]:
    for cell in result.cells:
        for fold in cell.folds:
            seconds = {f"{stage}_seconds": round(taken, 3) for stage, taken in fold.seconds.items()}
            yield {
                **_names(cell),
                "fold": fold.number,
                **seconds,
                "corpus": cell.corpus,
                "repeat": fold.repeat,
            }


def _tests(result: GridResult) -> Iterator[list[object]]:
    for grid in result.grids:
        test = grid_wording.test_name([grid])
        for kind, tests in grid.tests.items():
            for first, second, *columns in tests:
                for figures in zip(Measures._fields, *columns, strict=True):
                    yield [*first.names, kind, second.scored.name, *figures, grid.corpus, test]


def _ranks(result: GridResult) -> Iterator[list[object]]:
    """`top` is the size at which the methods were ranked, even for a selector that keeps its own."""
    for kind, contests in result.contests.items():
        for top, cells, rankings in contests:
            for measure, (ranks, *test) in rankings._asdict().items() if rankings else ():
                for (cell, *_), rank in zip(cells, ranks.tolist(), strict=True):
                    names = (_names(cell) | {"top": top}).values()
                    yield [*names, kind, measure, rank, len(cells), len(result.grids), *test]
