"""The main tables of a comparison: methods by size, by corpus, and along a sweep."""

from collections.abc import Sequence
from string import ascii_lowercase

from textfs_cli.metrics.grid import NO_PROJECTION, Cell, Contest, Grid, GridResult, Sweep, grouped
from textfs_cli.report import grid_wording as words
from textfs_cli.report.language import tr
from textfs_cli.report.scores import SIGNIFICANT, p_value
from textfs_cli.report.tables import CellValue, Number, Table, mean_and_sd, percent, sentences


def spread_column(cells: Sequence[Cell | None], score: str) -> list[Number | None]:
    """Mean ± sd, the greatest mean in bold if there is another to beat."""
    means = {cell: percent(cell.mean(score)).text for cell in cells if cell}
    best = max(means.values(), key=float) if len(set(means.values())) > 1 else None
    return [mean_and_sd(cell.values(score), means[cell] == best) if cell else None for cell in cells]


class _Scores:
    """The scores of one table, with their marks, and then the note that explains those."""

    def __init__(self, result: GridResult, grids: Sequence[Grid], measure: str, tested: bool = True) -> None:
        self.result, self.grids, self.measure = result, grids, measure
        self.tests = [test for grid in grids for test in grid.tests[result.varied]] if tested else []
        self.cells: list[Cell] = []
        self.letters: dict[int, str] = {}

    def column(self, cells: Sequence[Cell | None]) -> list[CellValue]:
        self.cells += filter(None, cells)
        return [
            number._replace(mark=self._star(cell, cells) + self._letter(cell)) if cell and number else None
            for cell, number in zip(cells, spread_column(cells, self.measure), strict=True)
        ]

    def _star(self, cell: Cell, beside: Sequence[Cell | None]) -> str:
        """Against the baseline in the same column. With none there, it must differ from every size, alike."""
        own = [test for test in self.tests if test.first is cell]
        tests = [test for test in own if test.second in beside] or own
        significant = all(getattr(test.corrected, self.measure) < SIGNIFICANT for test in tests)
        directions = {getattr(test.difference, self.measure) > 0 for test in tests}
        return words.SIGNIFICANCE_MARK if significant and len(directions) == 1 else ""

    def _letter(self, cell: Cell) -> str:
        if not cell.is_short:
            return ""
        rounds, place = divmod(len(self.letters), len(ascii_lowercase))
        return self.letters.setdefault(cell.features, ascii_lowercase[place] * (rounds + 1))

    def note(self, *more: str) -> str:
        result, kind = self.result, self.result.varied
        stars = tr(
            "* Differs significantly from {baseline} ({test}, p < 0.05 after Holm's correction).",
            baseline=words.method_name(kind, result.settings["baselines"][kind]),
            test=words.test_name(self.grids),
        )
        sizes = words.phrases(f"{letter} = {size:,}" for size, letter in self.letters.items())
        return sentences(
            words.spread_note(self.grids),
            tr("The best is in bold.") if len(self.cells) > 1 else "",
            stars if self.tests else "",
            tr("A letter marks a selector that had fewer terms than asked: {sizes}.", sizes=sizes)
            if sizes
            else "",
            words.leak_note(self.cells),
            *more,
            words.unclassified_note(self.cells, self.grids),
            words.settings_note(result, self.grids),
        )


def _size_text(cells: Sequence[Cell]) -> Number:
    """The size asked for or, where the selector chose, the least and the most that it kept."""
    sizes = sorted({cell.top or cell.features for cell in cells})
    return Number("–".join(f"{size:,}" for size in dict.fromkeys([sizes[0], sizes[-1]])))


def _method_columns(cells: Sequence[Cell]) -> tuple[dict[str, list[CellValue]], str]:
    """The columns that name the rows, and a sentence for a classifier that all share."""
    models: list[CellValue] = list(map(words.model_name, cells))
    selectors: list[CellValue] = [words.marked(words.selector_name(cell), cell) for cell in cells]
    if len(set(models)) > 1:
        return {tr("Classifier"): models, tr("Selector"): selectors}, ""
    return {tr("Selector"): selectors}, tr("The classifier is {name}.", name=models[0])


def _rivals(cells: Sequence[Cell]) -> list[list[Cell]]:
    """The groups within which the best is in bold."""
    several = len({cell.selector for cell in cells}) > 1
    return list(grouped(cells, lambda cell: several and words.model_name(cell)).values())


def label(name: str, grid: Grid, result: GridResult) -> str:
    return f"{name}:{grid.corpus}" if len(result.grids) > 1 else name


def size_table(result: GridResult, grid: Grid, measure: str) -> Table:
    """The table that papers print: a row for each method and a column for each number of terms."""
    sizes = sorted({cell.top for cell in grid.main_cells}, key=lambda top: (top is None, top))
    scores, firsts = _Scores(result, [grid], measure), []
    figures: list[tuple[CellValue, ...]] = []
    for rivals in _rivals(grid.main_cells):
        methods = grouped(rivals, lambda cell: (cell.selector, *cell.others("selector"))).values()
        by_size = [{cell.top: cell for cell in cells} for cells in methods]
        columns = [scores.column([row.get(top) for row in by_size]) for top in sizes]
        if None in sizes:
            columns.append([row[None].features if None in row else None for row in by_size])
        firsts += [cells[0] for cells in methods]
        figures += zip(*columns, strict=True)
    names, shared = _method_columns(firsts)
    name = words.score_names()[measure]
    if len(sizes) > 1:
        title = tr("{measure} (%) by number of terms", measure=name)
        header = [f"{top:,}" if top else tr("own size") for top in sizes]
    else:
        title = tr("{measure} (%) of each method", measure=name)
        header = [words.terms(sizes[0]) if sizes[0] else name]
    header = [*names, *header, *[tr("Terms kept")] * (None in sizes)]
    rows = [[*method, *row] for *method, row in zip(*names.values(), figures, strict=True)]
    title = words.on_corpus(title, grid, result)
    return Table(title, header, rows, scores.note(shared), label(measure, grid, result))


def corpus_table(result: GridResult, measure: str) -> Table:
    """A row for each method and a column for each corpus, with average ranks and Friedman's test."""
    scores, contests = _Scores(result, result.grids, measure), result.contests[result.varied]
    ranked = [getattr(contest.rankings, measure) for contest in contests if contest.rankings]
    figures: list[tuple[CellValue, ...]] = []
    for contest in contests:
        columns = [scores.column(cells) for cells in zip(*contest.cells, strict=True)]
        ranks = _rank_columns(contest, measure)[: 3 if len(ranked) > 1 else len(ranked)]
        figures += zip(map(_size_text, contest.cells), *columns, *ranks, strict=True)
    names, shared = _method_columns([cells[0] for contest in contests for cells in contest.cells])
    header = [*names, tr("Terms used"), *(grid.corpus for grid in result.grids)]
    friedman = ""
    if len(ranked) == 1:
        header.append(tr("Average rank"))
        friedman = tr(
            "Friedman's test of the ranks: χ²({freedom}) = {statistic:.2f}, {p}.",
            freedom=len(ranked[0].average_ranks) - 1,
            statistic=ranked[0].statistic,
            p=words.p_text(ranked[0].p),
        )
    elif ranked:
        header += [tr("Average rank"), "χ²", tr("p")]
        friedman = tr("χ² and p are Friedman's test of the ranks in the group of rows that they head.")
    rows = [[*name, *row] for *name, row in zip(*names.values(), figures, strict=True)]
    title = tr("{measure} (%) by corpus", measure=words.score_names()[measure])
    return Table(title, header, rows, scores.note(friedman, shared), f"corpora:{measure}")


def _rank_columns(contest: Contest, measure: str) -> list[list[CellValue]]:
    blanks: list[CellValue] = [None] * (len(contest.cells) - 1)
    if contest.rankings is None:
        return [[None]] * 3
    ranks, statistic, p = getattr(contest.rankings, measure)
    return [
        [Number(f"{rank:.2f}", bool(rank == ranks.min() < ranks.max())) for rank in ranks],
        [Number(f"{statistic:.2f}"), *blanks],
        [p_value(p), *blanks],
    ]


def corpus_list(result: GridResult) -> Table:
    rows: list[list[CellValue]] = [
        [
            grid.corpus,
            words.design_text(grid.design),
            sum(side["documents"] for side in grid.data.values()),
            max(side["classes"] for side in grid.data.values()),
        ]
        for grid in result.grids
    ]
    return Table(
        tr("The corpora"), [tr("Corpus"), tr("Design"), tr("Documents"), tr("Classes")], rows, "", "corpora"
    )


def swept_cells(result: GridResult, grid: Grid, sweep: Sweep) -> list[Cell]:
    """In the order of the sweep's values, and without those that only another kind's sweep asks for."""
    usual = {cell.others(sweep.kind) for cell in grid.main_cells}
    by_name = grouped(grid.cells, lambda cell: getattr(cell, sweep.kind))
    return [cell for name in sweep.points for cell in by_name[name] if cell.others(sweep.kind) in usual]


def sweep_title(sweep: Sweep, measure: str) -> str:
    options = words.phrases(next(iter(sweep.points.values())))
    name = words.method_name(sweep.kind, sweep.name)
    return tr(
        "{measure} (%) of {name} by {options}",
        measure=words.score_names()[measure],
        name=name,
        options=options,
    )


def sweep_table(result: GridResult, sweep: Sweep, measure: str) -> Table:
    """A row for each setting and a column for each corpus."""
    scores, kind = _Scores(result, result.grids, measure, tested=False), sweep.kind
    by_corpus = [
        grouped(swept_cells(result, grid, sweep), lambda cell: (cell.others(kind), cell.top))
        for grid in result.grids
    ]
    other_kinds = {other: name for other, name in words.kind_names().items() if other != kind}
    if {cell.projection for cell in result.cells} == {NO_PROJECTION}:
        other_kinds.pop("projection", None)
    rows: list[list[CellValue]] = []
    for key in by_corpus[0]:
        columns = [groups[key] for groups in by_corpus]
        figures = zip(*map(scores.column, columns), strict=True)
        for cells, row in zip(zip(*columns, strict=True), figures, strict=True):
            first, *others = (words.method_name(other, getattr(cells[0], other)) for other in other_kinds)
            values = map(str, sweep.points[getattr(cells[0], kind)].values())
            rows.append([words.marked(first, cells[0]), *others, *values, _size_text(cells), *row])
    corpora = [grid.corpus for grid in result.grids]
    header = [*other_kinds.values(), *next(iter(sweep.points.values())), tr("Terms used")]
    header += corpora if len(corpora) > 1 else [words.score_names()[measure]]
    return Table(sweep_title(sweep, measure), header, rows, scores.note(), f"sweep:{measure}")
