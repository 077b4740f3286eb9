"""The tables behind a comparison's main ones, for one corpus: every score, the tests, classes and times."""

from collections.abc import Sequence
from dataclasses import replace

from textfs_cli.metrics.grid import Cell, Difference, Grid, GridResult, grouped
from textfs_cli.report import grid_wording as words
from textfs_cli.report import scores
from textfs_cli.report.grid_tables import label, spread_column
from textfs_cli.report.language import tr, tr_count
from textfs_cli.report.tables import CellValue, Marked, Number, Table, sentences


def _named(cell: Cell) -> CellValue:
    return words.marked(words.plain_name(cell), cell)


def _placed(table: Table, grid: Grid, result: GridResult, cells: Sequence[Cell], *notes: str) -> Table:
    """With its corpus in the title and label, and a note on leaks."""
    return replace(
        table,
        title=words.on_corpus(table.title, grid, result),
        note=sentences(table.note, words.leak_note(cells), *notes),
        label=label(table.label, grid, result),
    )


def _pooled_note(grid: Grid) -> str:
    return tr("The predictions of all runs are scored together.") if grid.design.runs > 1 else ""


def score_tables(result: GridResult, grid: Grid) -> list[Table]:
    """The means over the runs; and, if no document was tested twice, the scores with their intervals."""
    tables = [_mean_table(grid)] if grid.design.runs > 1 else []
    if grid.design.repeats == 1:
        # The second table is without the copies of training documents.
        shown = grid.main_cells, [cell for cell in grid.main_cells if cell.scored.unseen]
        summaries = scores.summary_tables([cell.scored for cell in grid.main_cells], tr("Method"))
        for table, cells in zip(summaries, shown, strict=False):
            rows = [[_named(cell), *row[1:]] for cell, row in zip(cells, table.rows, strict=True)]
            tables.append(replace(table, rows=rows, note=sentences(_pooled_note(grid), table.note)))
    settings = words.settings_note(result, [grid])
    return [
        _placed(table, grid, result, grid.main_cells, "" if number else words.verdict(grid), settings)
        for number, table in enumerate(tables)
    ]


def _mean_table(grid: Grid) -> Table:
    cells, places = grid.main_cells, int(grid.design.repeats > 1)
    columns: dict[str, Sequence[CellValue]] = {
        tr("Method"): list(map(_named, cells)),
        **{name: spread_column(cells, score) for score, name in words.score_names().items()},
        tr("Unclassified"): [Number(f"{cell.unclassified:,.{places}f}") for cell in cells],
    }
    unclassified = tr(
        "Unclassified documents count as misses; the number is the mean of the repeats, out of {documents}.",
        documents=tr_count(grid.tested, "document"),
    )
    note = sentences(words.spread_note([grid]), unclassified if places else "")
    rows = list(zip(*columns.values(), strict=True))
    return Table(tr("Mean scores (%)"), list(columns), rows, note, "means")


def significance_tables(result: GridResult, grid: Grid) -> list[Table]:
    tables = []
    for kind, tests in grid.tests.items():
        if tests:
            baseline = words.method_name(kind, result.settings["baselines"][kind])
            title = {
                "selector": tr("Each selector against {name}", name=baseline),
                "projection": tr("Each projection against {name}", name=baseline),
                "classifier": tr("Each classifier against {name}", name=baseline),
            }[kind]
            cells = [cell for test in tests for cell in test[:2]]
            tables.append(_placed(_tests_table(title, kind, tests, grid), grid, result, cells))
    return tables


def _tests_table(title: str, kind: str, tests: Sequence[Difference], grid: Grid) -> Table:
    figures = [("", "", list(zip(test.difference, test.corrected, strict=True))) for test in tests]
    table = scores.differences_table(title, [tr("Accuracy"), tr("Macro-F1")], figures)
    rows = [
        [_named(test.first), _named(test.second), *row[2:]]
        for test, row in zip(tests, table.rows, strict=True)
    ]
    note = tr(
        "Differences are A minus B, in points. p: two-sided {test}, Holm-corrected for {tests}.",
        test=words.test_name([grid]),
        tests=tr_count(len(tests), "comparison"),
    )
    return replace(table, rows=rows, note=note, label=f"tests:{kind}")


def class_tables(result: GridResult, grid: Grid) -> list[Table]:
    """F1 by class, with the selectors side by side; or, if there is only one, the classifiers."""
    several = len({cell.selector for cell in grid.main_cells}) > 1

    def shared(cell: Cell) -> str:
        name = words.model_name(cell) if several else words.flagged(words.selector_name(cell), cell)
        return words.phrases([name, words.terms(cell.top if several else cell.features) if cell.top else ""])

    def heading(cell: Cell) -> str | Marked:
        if not several:
            return words.model_name(cell)
        name = words.selector_name(cell)
        if cell.is_short or not cell.top:
            name = tr("{name} ({detail})", name=name, detail=words.terms(cell.features))
        return words.marked(name, cell)

    tables = []
    for cells in grouped(grid.main_cells, lambda cell: (shared(cell), cell.top)).values():
        title = tr("F1 by class (%): {setting}", setting=shared(cells[0]))
        f1 = [(name, [cell.class_f1(name) for cell in cells]) for name in grid.best.scored.confusion.labels]
        f1.append((tr("macro average"), [cell.mean("macro_f1") for cell in cells]))
        f1.append((tr("micro average"), [cell.mean("micro_f1") for cell in cells]))
        rows = [[name, *scores.best_in_bold(values)] for name, values in f1]
        means = tr("Means over the runs that test each class.") if grid.design.runs > 1 else ""
        note = sentences(means, words.unclassified_note(cells, [grid]))
        table = Table(title, [tr("Class"), *map(heading, cells)], rows, note, "f1-by-class")
        tables.append(_placed(table, grid, result, cells if several else []))
    return tables


def cell_table(grid: Grid, cell: Cell) -> Table:
    table = scores.class_table(cell.scored)
    title = tr("{name}: by class (%)", name=words.cell_name(cell))
    return replace(table, title=title, note=sentences(_pooled_note(grid), table.note))


def time_table(result: GridResult, grid: Grid) -> Table:
    stages = {
        "select": tr("Selecting"),
        "project": tr("Projecting"),
        "train": tr("Training"),
        "predict": tr("Predicting"),
    }
    rows = [
        [
            _named(cell),
            *(Number(f"{sum(fold.seconds[stage] for fold in cell.folds):.2f}") for stage in stages),
        ]
        for cell in grid.cells
    ]
    note = tr(
        "Summed over the runs. A ranking serves every size, and a projection (with the weighting) every "
        "classifier, so those times repeat. Reading and counting are shared by all and left out."
    )
    return _placed(
        Table(tr("Seconds"), [tr("Method"), *stages.values()], rows, note), grid, result, grid.cells
    )
