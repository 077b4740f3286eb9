"""The files that a comparison leaves, its predictions aside."""

import re
from collections.abc import Iterator
from pathlib import Path

from textfs_cli.metrics.assessment import Assessment
from textfs_cli.metrics.grid import Cell, GridResult
from textfs_cli.metrics.tallies import Measures
from textfs_cli.report import grid_tables, scores
from textfs_cli.report.pages import write_page
from textfs_cli.report.table_formats import write_tables
from textfs_cli.report.tables import percent
from textfs_cli.store.atomic import write_text
from textfs_cli.store.csv_files import write_csv

Row = dict[str, object]

_TABLE_FILES = {"tables.md": "markdown", "tables.tex": "latex", "tables.docx": "docx"}
_CELL = ("selector", "top", "projection", "classifier")
_TEST_COLUMNS = (*_CELL, "kind", "against", "measure", "difference", "p", "p_holm")


def write_grid(folder: Path, result: GridResult) -> list[str]:
    """Write the results, tables, figures and report, and return their names."""
    sheets = {"results.csv": _results, "summary.csv": _summary, "timings.csv": _timings}
    for name, make in sheets.items():
        rows = list(make(result))
        write_csv(folder / name, list(rows[0]), (list(row.values()) for row in rows))
    write_csv(folder / "significance.csv", _TEST_COLUMNS, _tests(result))

    sections = {
        "sizes": [grid_tables.size_table(result, measure) for measure in grid_tables.MEASURES],
        "scores": grid_tables.score_tables(result),
        "tests": grid_tables.significance_tables(result),
        "classes": grid_tables.class_tables(result),
    }
    for name, format in _TABLE_FILES.items():
        write_tables(folder / name, [table for tables in sections.values() for table in tables], format)

    charts = {measure: grid_tables.size_charts(result, measure) for measure in grid_tables.MEASURES}
    figures = {
        "figures/" + re.sub(r"\W+", "-", f"{measure} {number} {model[:50]}".strip()) + ".svg": chart
        for measure, by_model in charts.items()
        for number, (model, chart) in enumerate(by_model.items(), 1)
    }
    if confusions := grid_tables.confusion_chart(result.best.scored):
        figures["figures/confusion-best.svg"] = confusions
    for name, chart in figures.items():
        write_text(folder / name, chart)

    write_page(
        folder / "report.html",
        "compare.html",
        title=result.title,
        result=result,
        signature=grid_tables.signature(result),
        charts=charts,
        times=grid_tables.time_table(result),
        class_table=scores.class_table,
        confusion_chart=grid_tables.confusion_chart,
        percent=percent,
        **sections,
    )
    return [*sheets, "significance.csv", *_TABLE_FILES, *figures, "report.html"]


def _scores(scored: Assessment) -> Row:
    confusion = scored.confusion
    return {"accuracy": confusion.accuracy} | {f"macro_{k}": v for k, v in confusion.macro._asdict().items()}


def _more_scores(scored: Assessment) -> Row:
    accuracy, macro_f1 = scored.unseen.measures if scored.unseen else (None, None)
    return {
        "weighted_f1": scored.confusion.weighted.f1,
        "unseen_accuracy": accuracy,
        "unseen_macro_f1": macro_f1,
    }


def _names(cell: Cell) -> Row:
    return {name: getattr(cell, name) for name in _CELL}


def _results(result: GridResult) -> Iterator[Row]:
    signature = grid_tables.signature(result)
    for cell in result.cells:
        for fold in cell.folds:
            yield {
                **_names(cell),
                "fold": fold.number,
                "features": fold.features,
                **_scores(fold.scored),
                **_more_scores(fold.scored),
                "dims": fold.dims,
                "predictions": cell.file,
                "settings": f"{cell.settings}. {signature}",
                **scores.micro_columns(fold.scored.confusion),
            }


def _summary(result: GridResult) -> Iterator[Row]:
    for cell in result.cells:
        yield {
            **_names(cell),
            "features": cell.features,
            **_scores(cell.scored),
            **scores.interval_ends(cell.scored),
            **_more_scores(cell.scored),
            **scores.micro_columns(cell.scored.confusion),
            "interval_note": cell.scored.interval_note,
        }


def _timings(result: GridResult) -> Iterator[Row]:
    for cell in result.cells:
        for fold in cell.folds:
            seconds = {f"{stage}_seconds": round(taken, 3) for stage, taken in fold.seconds.items()}
            yield {**_names(cell), "fold": fold.number, **seconds}


def _tests(result: GridResult) -> Iterator[list[object]]:
    cells = {cell.scored: cell for cell in result.cells}
    for kind, tests in result.tests.items():
        for first, second, *columns in tests:
            for measure, *figures in zip(Measures._fields, *columns, strict=True):
                yield [*_names(cells[first]).values(), kind, second.name, measure, *figures]
