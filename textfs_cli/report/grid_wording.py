"""What a comparison's tables, figures and page call things, and the sentences of their notes."""

from collections.abc import Iterable, Sequence

from textfs_cli import __version__
from textfs_cli.metrics.grid import NO_PROJECTION, NO_SELECTION, Cell, Design, Grid, GridResult
from textfs_cli.report.language import language, tr, tr_count
from textfs_cli.report.scores import SIGNIFICANT, p_value
from textfs_cli.report.tables import Marked
from textfs_cli.store.versions import MADE_BY

MEASURES = ("macro_f1", "accuracy")
SIGNIFICANCE_MARK, LEAK_MARK = "*", "†"


def clauses(parts: Iterable[str]) -> str:
    return ("；" if language() == "zh" else "; ").join(filter(None, parts))


def phrases(parts: Iterable[str]) -> str:
    return ("，" if language() == "zh" else ", ").join(filter(None, parts))


def score_names() -> dict[str, str]:
    return {
        "accuracy": tr("Accuracy"),
        "macro_precision": tr("Macro-P"),
        "macro_recall": tr("Macro-R"),
        "macro_f1": tr("Macro-F1"),
        "micro_f1": tr("Micro-F1"),
    }


def in_percent(measure: str) -> str:
    return tr("{measure} (%)", measure=score_names()[measure])


def kind_names() -> dict[str, str]:
    return {"selector": tr("Selector"), "projection": tr("Projection"), "classifier": tr("Classifier")}


def method_name(kind: str, name: str) -> str:
    """Only the names that are plain words are translated."""
    words = {
        ("selector", NO_SELECTION): tr("all terms"),
        ("selector", "bigrams"): tr("words and bigrams"),
        ("selector", "four-layer"): tr("four-layer"),
        ("projection", NO_PROJECTION): tr("no projection"),
    }
    return words.get((kind, name), name)


def selector_name(cell: Cell) -> str:
    return method_name("selector", cell.selector)


def model_name(cell: Cell) -> str:
    return cell.classifier if cell.projection == NO_PROJECTION else f"{cell.projection} + {cell.classifier}"


def terms(number: int) -> str:
    return tr_count(number, "feature")


def flagged(name: str, cell: Cell) -> str:
    """For a figure or a sentence, which has no note to explain a mark."""
    return name if cell.leak_checked else tr("{name} [unchecked for leaks]", name=name)


def marked(name: str, cell: Cell) -> str | Marked:
    return name if cell.leak_checked else Marked(name, LEAK_MARK)


def plain_name(cell: Cell) -> str:
    """With the number of terms that it really had."""
    name = f"{selector_name(cell)} + {model_name(cell)}"
    return tr("{name} ({detail})", name=name, detail=terms(cell.features))


def cell_name(cell: Cell) -> str:
    return flagged(plain_name(cell), cell)


def on_corpus(title: str, grid: Grid, result: GridResult) -> str:
    return tr("{title}, on {corpus}", title=title, corpus=grid.corpus) if len(result.grids) > 1 else title


def design_text(design: Design) -> str:
    if design.test_share:
        text = tr("stratified split, {share:.0%} for testing", share=design.test_share)
    elif design.folds > 1:
        text = tr("stratified {folds}-fold cross-validation", folds=design.folds)
    else:
        text = tr("given training and test sets")
    return phrases([text, tr("repeated {n} times", n=design.repeats) if design.repeats > 1 else ""])


def data_text(role: str, documents: int, classes: int) -> str:
    counts = {"documents": tr_count(documents, "document"), "classes": tr_count(classes, "class")}
    return {
        "corpus": tr("corpus {documents} in {classes}", **counts),
        "train": tr("train {documents} in {classes}", **counts),
        "test": tr("test {documents} in {classes}", **counts),
    }[role]


def _weighting_text(result: GridResult) -> str:
    names = {"layered": tr("layered weighting"), "tfidf": tr("TF-IDF weighting")}
    users: dict[str, list[str]] = {}
    for classifier, weighting in result.settings["weighting"].items():
        users.setdefault(names.get(weighting, weighting), []).append(classifier)
    if len(users) == 1:
        return next(iter(users))
    return phrases(tr("{name} ({detail})", name=name, detail=phrases(some)) for name, some in users.items())


def _tokeniser_text(grid: Grid) -> str:
    messages = {
        "user_dict": tr("user dictionary {n:,}"),
        "stop_words": tr("stop words {n:,}"),
        "synonyms": tr("synonyms {n:,}"),
    }
    lists = (
        text.format(n=len(words)) for key, text in messages.items() if (words := grid.tokeniser.get(key))
    )
    return phrases([tr("segmented by {name}", name=grid.tokeniser["segmenter"]), *lists])


def signature(result: GridResult, grids: Sequence[Grid]) -> str:
    """The settings behind the scores of these corpora, in a line."""

    def by_corpus(texts: list[str]) -> str:
        if len(set(texts)) == 1:
            return texts[0]
        pairs = zip(texts, grids, strict=True)
        return clauses(tr("{name} ({detail})", name=text, detail=grid.corpus) for text, grid in pairs)

    data = grids[0].data if len(grids) == 1 else {}
    line = clauses(
        [
            by_corpus([design_text(grid.design) for grid in grids]),
            *(data_text(role, corpus["documents"], corpus["classes"]) for role, corpus in data.items()),
            _weighting_text(result),
            by_corpus(list(map(_tokeniser_text, grids))),
            tr("seed {seed}", seed=result.settings["seed"]),
            f"textfs {__version__}" if language() == "zh" else MADE_BY,
        ]
    )
    return line[0].upper() + line[1:]


def settings_note(result: GridResult, grids: Sequence[Grid]) -> str:
    return tr("{sentence}.", sentence=signature(result, grids))


def spread_note(grids: Sequence[Grid]) -> str:
    runs = {grid.design.runs for grid in grids}
    if runs == {1}:
        return ""
    if len(runs) > 1:
        return tr("Mean ± standard deviation over the runs.")
    return tr("Mean ± standard deviation over {runs} runs.", runs=min(runs))


def test_name(grids: Sequence[Grid]) -> str:
    names = (
        tr("corrected resampled t-test") if grid.design.runs > 1 else tr("randomisation test")
        for grid in grids
    )
    return phrases(dict.fromkeys(names))


def leak_note(cells: Iterable[Cell]) -> str:
    if all(cell.leak_checked for cell in cells):
        return ""
    return tr(
        "† Unchecked for leaks: if this word list was made with test documents, its scores are too high."
    )


def unclassified_note(cells: Iterable[Cell], grids: Sequence[Grid]) -> str:
    """For a table that has no column for them."""
    by_name = {grid.corpus: grid for grid in grids}
    worst = max(cells, key=lambda cell: cell.unclassified / by_name[cell.corpus].tested)
    if not worst.unclassified:
        return ""
    grid, name = by_name[worst.corpus], plain_name(worst)
    fields = {
        "some": mean_count(worst.unclassified),
        "documents": tr_count(grid.tested, "document"),
        "name": tr("{name} on {corpus}", name=name, corpus=grid.corpus) if len(grids) > 1 else name,
    }
    if grid.design.repeats > 1:
        return tr(
            "Unclassified, and counted as misses: on average {some} of {documents} by {name}, the most.",
            **fields,
        )
    return tr("Unclassified, and counted as misses: {some} of {documents} by {name}, the most.", **fields)


def mean_count(number: float) -> str:
    return f"{number:,.1f}".removesuffix(".0")


def p_text(p: float) -> str:
    shown = p_value(p).text
    return f"p < {shown[1:]}" if shown.startswith("<") else f"p = {shown}"


def verdict(grid: Grid) -> str:
    """Whether the best cell really leads the second."""
    if grid.lead is None:
        return ""
    first, second, difference, p, _ = grid.lead
    names = {"first": cell_name(first), "second": cell_name(second)}
    if not difference.macro_f1:
        return tr("{first} and {second} tie for the best macro-F1.", **names)
    figures = {"points": 100 * difference.macro_f1, "test": test_name([grid]), "p": p_text(p.macro_f1)}
    if p.macro_f1 < SIGNIFICANT:
        return tr(
            "{first} leads the second, {second}, by {points:.2f} points of macro-F1, "
            "which is significant ({test}, {p}).",
            **names,
            **figures,
        )
    return tr(
        "{first} leads the second, {second}, by {points:.2f} points of macro-F1, "
        "which could be chance ({test}, {p}).",
        **names,
        **figures,
    )
