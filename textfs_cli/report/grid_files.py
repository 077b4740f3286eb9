"""The files that a comparison leaves."""

import re
from pathlib import Path

from markupsafe import Markup

from textfs_cli.metrics.grid import Grid, GridResult
from textfs_cli.report import grid_charts, grid_details, grid_sheets, grid_tables
from textfs_cli.report import grid_wording as words
from textfs_cli.report.grid_wording import MEASURES
from textfs_cli.report.pages import write_page
from textfs_cli.report.table_formats import write_tables
from textfs_cli.report.tables import Table, mean_and_sd
from textfs_cli.store.atomic import write_text
from textfs_cli.store.csv_files import write_csv

_TABLE_FILES = {"tables.md": "markdown", "tables.tex": "latex", "tables.docx": "docx"}


def write_grid(folder: Path, result: GridResult) -> list[str]:
    """Write the predictions, results, tables, figures and report, and return their names."""
    files = grid_sheets.prediction_files(result)
    for grid in result.grids:
        for cell in grid.cells:
            for repeat, name in enumerate(files[cell], 1):
                write_csv(folder / name, *grid_sheets.predictions(grid, cell, repeat))
    sheets = {f"{name}.csv": sheet for name, sheet in grid_sheets.sheets(result).items()}
    for name, sheet in sheets.items():
        write_csv(folder / name, *sheet)

    sections = table_sections(result)
    for name, format in _TABLE_FILES.items():
        write_tables(folder / name, [table for tables in sections.values() for table in tables], format)

    charts: dict[str, dict[str, Markup]] = {}
    below = grid_sheets.corpus_folders(result)
    for grid in result.grids:
        for section, drawn in _charts(result, grid).items():
            named = {f"figures/{below[grid.corpus]}{_slug(name)}.svg": svg for name, svg in drawn.items()}
            charts.setdefault(section, {}).update(named)
    figures = {name: chart for drawn in charts.values() for name, chart in drawn.items()}
    for name, chart in figures.items():
        write_text(folder / name, chart)

    write_page(
        folder / "report.html",
        "compare.html",
        title=result.title,
        result=result,
        tables=sections,
        charts=charts,
        files=files,
        words=words,
        details=grid_details,
        confusion_chart=grid_charts.confusion_chart,
        mean_and_sd=mean_and_sd,
    )
    predictions = [name for names in files.values() for name in names]
    return [*predictions, *sheets, *_TABLE_FILES, *figures, "report.html"]


def table_sections(result: GridResult) -> dict[str, list[Table]]:
    """In the order of a paper's section on experiments."""
    grids, several = result.grids, len(result.grids) > 1
    # With one size, the table by corpus says it all.
    by_size = not several or len({cell.top for cell in grids[0].main_cells} - {None}) > 1
    across = [grid_tables.corpus_table(result, measure) for measure in MEASURES if several]
    return {
        "corpora": [grid_tables.corpus_list(result), *across] if several else [],
        "sizes": [grid_tables.size_table(result, grid, m) for grid in grids for m in MEASURES if by_size],
        "sweeps": [grid_tables.sweep_table(result, sweep, m) for sweep in result.sweeps for m in MEASURES],
        "scores": [table for grid in grids for table in grid_details.score_tables(result, grid)],
        "tests": [table for grid in grids for table in grid_details.significance_tables(result, grid)],
        "classes": [table for grid in grids for table in grid_details.class_tables(result, grid)],
    }


def _slug(name: str) -> str:
    return re.sub(r"\W+", "-", name.strip())


def _charts(result: GridResult, grid: Grid) -> dict[str, dict[str, Markup]]:
    """By the page's section, and then by name."""
    sizes, sweeps = {}, {}
    for measure in MEASURES:
        for number, (model, chart) in enumerate(grid_charts.size_charts(result, grid, measure).items(), 1):
            sizes[f"{measure} {number} {model[:50]}"] = chart
        curves = (
            (sweep.name, chart)
            for sweep in result.sweeps
            for chart in grid_charts.sweep_charts(result, grid, sweep, measure)
        )
        for number, (name, chart) in enumerate(curves, 1):
            sweeps[f"sweep {measure} {number} {name[:50]}"] = chart
    confusions = grid_charts.confusion_chart(grid.best)
    return {
        "sizes": sizes,
        "sweeps": sweeps,
        "confusions": {"confusion-best": confusions} if confusions else {},
    }
