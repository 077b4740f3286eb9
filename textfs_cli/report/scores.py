"""The tables of classification scores that `evaluate` and `compare` share."""

from collections.abc import Sequence

from textfs_cli.core.messages import counted
from textfs_cli.metrics.assessment import Assessment, Comparison
from textfs_cli.metrics.classification import Confusion
from textfs_cli.metrics.intervals import DRAWS, Interval
from textfs_cli.report.tables import CellValue, Number, Table, percent
from textfs_cli.report.text import width

SIGNIFICANT = 0.05
NO_PREDICTION = "(none)"
_WIDEST_HEADER = 80
# A wider matrix fits no page, and grows with the square of the classes.
_MOST_MATRIX_COLUMNS = 40
_MOST_CONFUSIONS_LISTED = 100


def best_in_bold(shares: Sequence[float | None]) -> list[CellValue]:
    """Percentages, the greatest in bold if there is another to beat."""
    shown = {percent(share).text for share in shares if share is not None}
    best = max(shown, key=float) if len(shown) > 1 else None
    return [None if share is None else percent(share, percent(share).text == best) for share in shares]


def _range(interval: Interval | None) -> Number:
    return Number("–".join(percent(end).text for end in interval) if interval else "n/a")


def interval_ends(
    assessment: Assessment, names: Sequence[str] = ("accuracy", "macro_f1")
) -> dict[str, float | None]:
    """The intervals as CSV columns, which are empty where there is none."""
    return {
        f"{name}_{end}": value
        for name, interval in zip(names, assessment.intervals, strict=True)
        for end, value in zip(("low", "high"), interval or (None, None), strict=True)
    }


def micro_columns(confusion: Confusion) -> dict[str, float]:
    return {"micro_f1": confusion.micro.f1, "unclassified": confusion.unclassified}


def unclassified_note(assessments: Sequence[Assessment]) -> str:
    """For a table that has no column for them."""
    worst = max((assessment.confusion for assessment in assessments), key=lambda one: one.unclassified)
    if not worst.unclassified:
        return ""
    share = f"{worst.unclassified:,} of {counted(worst.documents, 'document')}"
    return f"Unclassified, and counted as misses: {'up to ' if len(assessments) > 1 else ''}{share}."


def _summary_note(assessments: Sequence[Assessment]) -> str:
    sentences = [
        "CI: 95% interval, by Blaker's exact method for accuracy "
        f"and a Bayesian bootstrap for macro-F1 ({DRAWS:,} draws, seed {assessments[0].seed}).",
        *dict.fromkeys(assessment.interval_note for assessment in assessments),
    ]
    if not all(map(assessments[0].covers_same, assessments)):
        sentences.append("The rows do not all score the same documents.")
    return " ".join(filter(None, sentences))


def summary_table(assessments: Sequence[Assessment], title: str, named: str) -> Table:
    confusions = [assessment.confusion for assessment in assessments]
    columns: dict[str, Sequence[CellValue]] = {
        named: [assessment.name for assessment in assessments],
        "Documents": [confusion.documents for confusion in confusions],
        "Unclassified": [confusion.unclassified for confusion in confusions],
        "Accuracy": best_in_bold([confusion.accuracy for confusion in confusions]),
        "Accuracy CI": [_range(assessment.intervals.accuracy) for assessment in assessments],
        "Macro-P": best_in_bold([confusion.macro.precision for confusion in confusions]),
        "Macro-R": best_in_bold([confusion.macro.recall for confusion in confusions]),
        "Macro-F1": best_in_bold([confusion.macro.f1 for confusion in confusions]),
        "Macro-F1 CI": [_range(assessment.intervals.macro_f1) for assessment in assessments],
        "Micro-F1": best_in_bold([confusion.micro.f1 for confusion in confusions]),
        "Weighted F1": best_in_bold([confusion.weighted.f1 for confusion in confusions]),
    }
    return Table(title, list(columns), list(zip(*columns.values(), strict=True)), _summary_note(assessments))


def summary_tables(assessments: Sequence[Assessment], named: str) -> list[Table]:
    """The scores over every document and, if some are copies of training documents, without those."""
    tables = [summary_table(assessments, "Scores (%)", named)]
    unseen = [assessment.unseen for assessment in assessments if assessment.unseen]
    if unseen and unseen != list(assessments):
        tables.append(summary_table(unseen, "Scores without copies of training documents (%)", named))
    return tables


def class_table(assessment: Assessment) -> Table:
    confusion = assessment.confusion
    classes = zip(confusion.labels, confusion.support.tolist(), *confusion.by_class, strict=True)
    averages = [
        ("macro average", confusion.documents, *confusion.macro),
        ("micro average", confusion.documents, *confusion.micro),
        ("weighted average", confusion.documents, *confusion.weighted),
    ]
    rows = [[name, support, *map(percent, scores)] for name, support, *scores in [*classes, *averages]]
    header = ["Class", "Documents", "Precision", "Recall", "F1"]
    return Table(f"{assessment.name}: by class (%)", header, rows, unclassified_note([assessment]))


def side_by_side(assessments: Sequence[Assessment], title: str = "F1 by class (%)") -> Table:
    f1 = [dict(zip(a.confusion.labels, a.confusion.by_class.f1.tolist(), strict=True)) for a in assessments]
    rows = [[label, *best_in_bold([one.get(label) for one in f1])] for label in sorted(set().union(*f1))]
    rows.append(["macro average", *best_in_bold([a.confusion.macro.f1 for a in assessments])])
    rows.append(["micro average", *best_in_bold([a.confusion.micro.f1 for a in assessments])])
    header = ["Class", *(assessment.name for assessment in assessments)]
    return Table(title, header, rows, unclassified_note(assessments))


def predicted_names(confusion: Confusion) -> list[str]:
    return [name or NO_PREDICTION for name in confusion.columns]


def confusion_table(assessment: Assessment) -> Table:
    confusion = assessment.confusion
    if len(confusion.columns) > _MOST_MATRIX_COLUMNS:
        return _commonest_confusions(assessment)
    labels, header, known = confusion.labels, predicted_names(confusion), len(confusion.labels)
    if width("  ".join(labels)) > _WIDEST_HEADER:
        header[:known] = map(str, range(1, known + 1))
        labels = [f"{number} {label}" for number, label in enumerate(labels, 1)]
    rows = [[label, *counts] for label, counts in zip(labels, confusion.counts.tolist(), strict=True)]
    return Table(f"{assessment.name}: confusion matrix", ["True class, predicted as", *header], rows)


def _commonest_confusions(assessment: Assessment) -> Table:
    cells = assessment.confusion.cells
    mistakes = sorted((-count, true, given) for (true, given), count in cells.items() if true != given)
    rows: list[list[CellValue]] = [
        [true, given or NO_PREDICTION, -negated]
        for negated, true, given in mistakes[:_MOST_CONFUSIONS_LISTED]
    ]
    note = (
        f"{len(rows):,} of {counted(len(mistakes), 'confused pair')}. "
        "The whole matrix is too wide for a page, and is in the JSON format."
    )
    header = ["True class", "Predicted as", "Documents"]
    return Table(f"{assessment.name}: commonest confusions", header, rows, note)


def _p_value(p: float) -> Number:
    return Number(f"{p:.4f}", p < SIGNIFICANT)


def comparison_table(comparisons: Sequence[Comparison], title: str = "Paired tests") -> Table:
    tests = [
        (test.first.name, test.second.name, list(zip(test.difference, test.corrected, strict=True)))
        for test in comparisons
    ]
    return differences_table(title, ["Accuracy", "Macro-F1"], tests)


def differences_table(
    title: str, measures: Sequence[str], tests: Sequence[tuple[str, str, Sequence[tuple[float, float]]]]
) -> Table:
    """A test is two methods' names, then each measure's difference and corrected p."""
    rows: list[list[CellValue]] = []
    for first, second, figures in tests:
        rows.append([first, second])
        for difference, p in figures:
            rows[-1] += [Number(f"{100 * difference:+.2f}"), _p_value(p)]
    note = (
        "Differences are A minus B, in points. "
        f"p: two-sided randomisation test, Holm-corrected for {counted(len(tests), 'comparison')}."
    )
    return Table(title, ["A", "B", *(name for measure in measures for name in (measure, "p"))], rows, note)
