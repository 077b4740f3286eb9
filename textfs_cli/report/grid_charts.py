"""A comparison's figures, for one corpus. An error bar is a standard deviation over the runs."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from textfs_cli.metrics.grid import NO_PROJECTION, Cell, Grid, GridResult, Sweep, grouped
from textfs_cli.report import charts, scores
from textfs_cli.report import grid_wording as words
from textfs_cli.report.grid_tables import swept_cells
from textfs_cli.report.language import tr

_MOST_CLASSES_DRAWN = 60


def _reading(x: Any, cell: Cell, measure: str) -> charts.Reading:
    return x, 100 * cell.mean(measure), 100 * (cell.sd(measure) or 0)


def _title(result: GridResult, grid: Grid, *parts: str) -> str:
    return words.phrases([grid.corpus if len(result.grids) > 1 else "", *parts])


def _y_label(grid: Grid, measure: str) -> str:
    name = words.in_percent(measure)
    return tr("{measure}, mean ± sd", measure=name) if grid.design.runs > 1 else name


def _level_name(cell: Cell) -> str:
    return words.flagged(words.phrases([words.selector_name(cell), words.terms(cell.features)]), cell)


def _bars(result: GridResult, grid: Grid, measure: str) -> Markup:
    def name(cell: Cell) -> str:
        """The mark comes first, since a long name is cut."""
        mark = "" if cell.leak_checked else words.LEAK_MARK
        return mark + words.phrases([words.selector_name(cell), words.model_name(cell), f"{cell.features:,}"])

    cells = grid.main_cells
    leaks = "" if all(cell.leak_checked for cell in cells) else tr("† unchecked for leaks")
    title = _title(result, grid, words.in_percent(measure), leaks)
    return charts.bar_chart({name(cell): 100 * cell.mean(measure) for cell in cells}, title, "{:.2f}")


def size_charts(result: GridResult, grid: Grid, measure: str) -> dict[str, Markup]:
    """For each classifier, the measure against the number of terms; or bars, if there is only one size."""
    if len({cell.top for cell in grid.main_cells} - {None}) < 2:
        return {"": _bars(result, grid, measure)}
    figures = {}
    for model, cells in grouped(grid.main_cells, words.model_name).items():
        sized = grouped((c for c in cells if c.top), lambda c: words.flagged(words.selector_name(c), c))
        lines = {
            name: list({cell.features: _reading(cell.features, cell, measure) for cell in group}.values())
            for name, group in sized.items()
        }
        levels = {_level_name(cell): 100 * cell.mean(measure) for cell in cells if not cell.top}
        labels = tr("Number of terms"), _y_label(grid, measure)
        figures[model] = charts.line_chart(
            lines, _title(result, grid, model), *labels, log_x=True, levels=levels
        )
    return figures


def sweep_charts(result: GridResult, grid: Grid, sweep: Sweep, measure: str) -> Iterator[Markup]:
    """The measure against the first swept option. Each size or selector, and each value of the other swept
    options, has a line."""
    option, *other_options = next(iter(sweep.points.values()))
    is_numeric = all(type(point[option]) in (int, float) for point in sweep.points.values())

    def size(cell: Cell) -> str:
        return words.terms(cell.top) if cell.top else ""

    def setting(cell: Cell) -> str:
        if sweep.kind == "selector":
            return words.model_name(cell)
        projection = "" if cell.projection == NO_PROJECTION else cell.projection
        return words.phrases([cell.classifier if sweep.kind == "projection" else projection, size(cell)])

    def line(cell: Cell) -> str:
        point = sweep.points[getattr(cell, sweep.kind)]
        name = size(cell) or tr("own size") if sweep.kind == "selector" else words.selector_name(cell)
        return words.flagged(words.phrases([name, *(f"{key}={point[key]}" for key in other_options)]), cell)

    def reading(cell: Cell) -> charts.Reading:
        value = sweep.points[getattr(cell, sweep.kind)][option]
        return _reading(value if is_numeric else str(value), cell, measure)

    for shared, cells in grouped(swept_cells(result, grid, sweep), setting).items():
        lines = {name: list(map(reading, group)) for name, group in grouped(cells, line).items()}
        title = _title(result, grid, words.method_name(sweep.kind, sweep.name), shared)
        yield charts.line_chart(lines, title, option, _y_label(grid, measure))


def confusion_chart(cell: Cell) -> Markup | None:
    confusion = cell.scored.confusion
    if len(confusion.labels) > _MOST_CLASSES_DRAWN:
        return None
    title = tr("{name}: true class (row) by prediction (column)", name=words.cell_name(cell))
    return charts.heat_map(
        confusion.counts.tolist(), confusion.labels, scores.predicted_names(confusion), title
    )
