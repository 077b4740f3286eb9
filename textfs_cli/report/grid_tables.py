"""A comparison's tables and figures, for the reader."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from statistics import mean, stdev
from typing import Any, TypeVar

from markupsafe import Markup

from textfs_cli.core.messages import counted
from textfs_cli.metrics.assessment import Assessment
from textfs_cli.metrics.grid import Cell, GridResult
from textfs_cli.report import charts, scores
from textfs_cli.report.tables import Number, Table
from textfs_cli.store.versions import MADE_BY

K = TypeVar("K")

MEASURES = {"macro_f1": "Macro-F1", "accuracy": "Accuracy"}
_MOST_CLASSES_DRAWN = 60


def _grouped(cells: Iterable[Cell], key: Callable[[Cell], K]) -> dict[K, list[Cell]]:
    groups: dict[K, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return groups


def _model(cell: Cell) -> str:
    return cell.classifier if cell.projection == "none" else f"{cell.projection} + {cell.classifier}"


def signature(result: GridResult) -> str:
    """The settings that all cells share, in a line."""
    settings = result.settings
    data = "; ".join(
        f"{role} {counted(corpus['documents'], 'document')} in {counted(corpus['classes'], 'class')}"
        for role, corpus in settings["data"].items()
    )
    lists = [
        f"{key} {len(words):,}"
        for key, words in settings["tokeniser"].items()
        if words and key not in ("segmenter", "rules")
    ]
    tokeniser = ", ".join([settings["tokeniser"]["segmenter"], *lists])
    return f"{settings['design'].capitalize()}; {data}; {tokeniser}; seed {settings['seed']}; {MADE_BY}"


def size_table(result: GridResult, measure: str) -> Table:
    """The table that papers print: a row for each method and a column for each number of terms."""
    sizes = sorted({cell.top for cell in result.cells}, key=lambda top: (top is None, top))
    rows = []
    for model, cells in _grouped(result.cells, _model).items():
        values = {(cell.selector, cell.top): getattr(cell.scored.measures, measure) for cell in cells}
        selectors = list(_grouped(cells, lambda cell: cell.selector))
        columns = [scores.best_in_bold([values.get((name, top)) for name in selectors]) for top in sizes]
        rows += [[model, *row] for row in zip(selectors, *columns, strict=True)]
    header = ["Classifier", "Selector", *(f"{top:,}" if top else "own size" for top in sizes)]
    note = f"{signature(result)}. {scores.unclassified_note([cell.scored for cell in result.cells])}"
    return Table(f"{MEASURES[measure]} (%) by number of terms", header, rows, note.rstrip())


def score_tables(result: GridResult) -> list[Table]:
    tables = scores.summary_tables([cell.scored for cell in result.cells], "Method")
    if len(result.best.folds) == 1:
        return tables

    def spread(shares: Sequence[float]) -> Number:
        return Number(f"{100 * mean(shares):.2f} ± {100 * stdev(shares):.2f}")

    rows: list[list[Any]] = []
    for cell in result.cells:
        confusions = [fold.scored.confusion for fold in cell.folds]
        folds = [(one.accuracy, *one.macro, one.micro.f1) for one in confusions]
        rows.append([cell.scored.name, *map(spread, zip(*folds, strict=True))])
    header = ["Method", "Accuracy", "Macro-P", "Macro-R", "Macro-F1", "Micro-F1"]
    note = "The other tables score the predictions of all folds together."
    return [*tables, Table("Mean and standard deviation over the folds (%)", header, rows, note)]


def significance_tables(result: GridResult) -> list[Table]:
    return [
        scores.comparison_table(tests, f"Each {kind} against {result.settings['baselines'][kind]}")
        for kind, tests in result.tests.items()
        if tests
    ]


def class_tables(result: GridResult) -> list[Table]:
    """F1 by class, with the selectors side by side; or, if there is only one, the classifiers."""
    several = len({cell.selector for cell in result.cells}) > 1
    groups = _grouped(result.cells, lambda cell: (_model(cell) if several else cell.selector, cell.top))
    tables = []
    for (shared, top), cells in groups.items():
        title = f"F1 by class (%): {shared}" + (f", {counted(top, 'term')}" if top else "")
        names = [cell.selector if several else _model(cell) for cell in cells]
        tables.append(
            replace(scores.side_by_side([cell.scored for cell in cells], title), header=["Class", *names])
        )
    return tables


def time_table(result: GridResult) -> Table:
    stages = list(result.best.folds[0].seconds)
    rows: list[list[Any]] = [
        [cell.scored.name, cell.features]
        + [Number(f"{sum(fold.seconds[stage] for fold in cell.folds):.2f}") for stage in stages]
        for cell in result.cells
    ]
    note = (
        "Summed over the folds. A ranking serves every size, and a projection (with the weighting) every "
        "classifier, so those times repeat. Reading and counting are shared by all and left out."
    )
    return Table("Seconds", ["Method", "Terms", *map(str.capitalize, stages)], rows, note)


def size_charts(result: GridResult, measure: str) -> dict[str, Markup]:
    """For each classifier, the measure against the number of terms; or bars, if there is only one size."""
    label = f"{MEASURES[measure]} (%)"

    def value(cell: Cell) -> float:
        return 100 * float(getattr(cell.scored.measures, measure))

    if len({cell.top for cell in result.cells} - {None}) < 2:
        return {
            "": charts.bar_chart({cell.scored.name: value(cell) for cell in result.cells}, label, "{:.2f}")
        }
    figures = {}
    for model, cells in _grouped(result.cells, _model).items():
        sized = _grouped((cell for cell in cells if cell.top), lambda cell: cell.selector)
        lines = {name: [(cell.top or 0, value(cell)) for cell in group] for name, group in sized.items()}
        levels = {f"{c.selector}, {counted(c.features, 'term')}": value(c) for c in cells if not c.top}
        figures[model] = charts.line_chart(lines, model, "Number of terms", label, log_x=True, levels=levels)
    return figures


def confusion_chart(scored: Assessment) -> Markup | None:
    confusion = scored.confusion
    if len(confusion.labels) > _MOST_CLASSES_DRAWN:
        return None
    title = f"{scored.name}: true class (row) by prediction (column)"
    return charts.heat_map(
        confusion.counts.tolist(), confusion.labels, scores.predicted_names(confusion), title
    )
