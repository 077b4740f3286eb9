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
        "Accuracy": best_in_bold([confusion.accuracy for confusion in confusions]),
        "Accuracy CI": [_range(assessment.intervals.accuracy) for assessment in assessments],
        "Macro-P": best_in_bold([confusion.macro.precision for confusion in confusions]),
        "Macro-R": best_in_bold([confusion.macro.recall for confusion in confusions]),
        "Macro-F1": best_in_bold([confusion.macro.f1 for confusion in confusions]),
        "Macro-F1 CI": [_range(assessment.intervals.macro_f1) for assessment in assessments],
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
        ("weighted average", confusion.documents, *confusion.weighted),
    ]
    rows = [[name, support, *map(percent, scores)] for name, support, *scores in [*classes, *averages]]
    return Table(
        f"{assessment.name}: by class (%)", ["Class", "Documents", "Precision", "Recall", "F1"], rows
    )


def side_by_side(assessments: Sequence[Assessment], title: str = "F1 by class (%)") -> Table:
    f1 = [dict(zip(a.confusion.labels, a.confusion.by_class.f1.tolist(), strict=True)) for a in assessments]
    rows = [[label, *best_in_bold([one.get(label) for one in f1])] for label in sorted(set().union(*f1))]
    rows.append(["macro average", *best_in_bold([a.confusion.macro.f1 for a in assessments])])
    return Table(title, ["Class", *(assessment.name for assessment in assessments)], rows)


def predicted_names(confusion: Confusion) -> list[str]:
    return [name or NO_PREDICTION for name in confusion.columns]


def confusion_table(assessment: Assessment) -> Table:
    confusion = assessment.confusion
    labels, header, known = confusion.labels, predicted_names(confusion), len(confusion.labels)
    if width("  ".join(labels)) > _WIDEST_HEADER:
        header[:known] = map(str, range(1, known + 1))
        labels = [f"{number} {label}" for number, label in enumerate(labels, 1)]
    rows = [[label, *counts] for label, counts in zip(labels, confusion.counts.tolist(), strict=True)]
    return Table(f"{assessment.name}: confusion matrix", ["True class, predicted as", *header], rows)


def _p_value(p: float) -> Number:
    return Number(f"{p:.4f}", p < SIGNIFICANT)


def comparison_table(comparisons: Sequence[Comparison], title: str = "Paired tests") -> Table:
    rows: list[list[CellValue]] = []
    for comparison in comparisons:
        rows.append([comparison.first.name, comparison.second.name])
        for difference, p in zip(comparison.difference, comparison.corrected, strict=True):
            rows[-1] += [Number(f"{100 * difference:+.2f}"), _p_value(p)]
    note = (
        "Differences are A minus B, in points. "
        f"p: two-sided randomisation test, Holm-corrected for {counted(len(comparisons), 'comparison')}."
    )
    return Table(title, ["A", "B", "Accuracy", "p", "Macro-F1", "p"], rows, note)
