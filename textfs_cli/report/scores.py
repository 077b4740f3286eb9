"""The tables of classification scores that `evaluate` and `compare` share."""

from collections.abc import Sequence

from textfs_cli.metrics.assessment import Assessment, Comparison
from textfs_cli.metrics.classification import Confusion
from textfs_cli.metrics.intervals import DRAWS, Interval
from textfs_cli.report.language import tr, tr_count
from textfs_cli.report.tables import CellValue, Number, Table, percent, sentences
from textfs_cli.report.text import width

SIGNIFICANT = 0.05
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
    return Number("–".join(percent(end).text for end in interval) if interval else tr("n/a"))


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
    counts = {"some": worst.unclassified, "documents": tr_count(worst.documents, "document")}
    if len(assessments) > 1:
        return tr("Unclassified, and counted as misses: up to {some:,} of {documents}.", **counts)
    return tr("Unclassified, and counted as misses: {some:,} of {documents}.", **counts)


def _summary_note(assessments: Sequence[Assessment]) -> str:
    method = tr(
        "CI: 95% interval, by Blaker's exact method for accuracy "
        "and a Bayesian bootstrap for macro-F1 ({draws:,} draws, seed {seed}).",
        draws=DRAWS,
        seed=assessments[0].seed,
    )
    reasons = (tr(why.message, **why.counts) for one in assessments if (why := one.why_no_interval))
    missing = [tr("No interval for macro-F1: {reason}.", reason=reason) for reason in dict.fromkeys(reasons)]
    same = all(map(assessments[0].covers_same, assessments))
    return sentences(method, *missing, "" if same else tr("The rows do not all score the same documents."))


def summary_table(assessments: Sequence[Assessment], title: str, named: str, label: str = "scores") -> Table:
    confusions = [assessment.confusion for assessment in assessments]
    columns: dict[str, Sequence[CellValue]] = {
        named: [assessment.name for assessment in assessments],
        tr("Documents"): [confusion.documents for confusion in confusions],
        tr("Unclassified"): [confusion.unclassified for confusion in confusions],
        tr("Accuracy"): best_in_bold([confusion.accuracy for confusion in confusions]),
        tr("Accuracy CI"): [_range(assessment.intervals.accuracy) for assessment in assessments],
        tr("Macro-P"): best_in_bold([confusion.macro.precision for confusion in confusions]),
        tr("Macro-R"): best_in_bold([confusion.macro.recall for confusion in confusions]),
        tr("Macro-F1"): best_in_bold([confusion.macro.f1 for confusion in confusions]),
        tr("Macro-F1 CI"): [_range(assessment.intervals.macro_f1) for assessment in assessments],
        tr("Micro-F1"): best_in_bold([confusion.micro.f1 for confusion in confusions]),
        tr("Weighted F1"): best_in_bold([confusion.weighted.f1 for confusion in confusions]),
    }
    rows = list(zip(*columns.values(), strict=True))
    return Table(title, list(columns), rows, _summary_note(assessments), label)


def summary_tables(assessments: Sequence[Assessment], named: str) -> list[Table]:
    """The scores over every document and, if some are copies of training documents, without those."""
    tables = [summary_table(assessments, tr("Scores (%)"), named)]
    unseen = [assessment.unseen for assessment in assessments if assessment.unseen]
    if unseen and unseen != list(assessments):
        title = tr("Scores without copies of training documents (%)")
        tables.append(summary_table(unseen, title, named, "scores-unseen"))
    return tables


def class_table(assessment: Assessment) -> Table:
    confusion = assessment.confusion
    classes = zip(confusion.labels, confusion.support.tolist(), *confusion.by_class, strict=True)
    averages = [
        (tr("macro average"), confusion.documents, *confusion.macro),
        (tr("micro average"), confusion.documents, *confusion.micro),
        (tr("weighted average"), confusion.documents, *confusion.weighted),
    ]
    rows = [[name, support, *map(percent, scores)] for name, support, *scores in [*classes, *averages]]
    header = [tr("Class"), tr("Documents"), tr("Precision"), tr("Recall"), "F1"]
    title = tr("{name}: by class (%)", name=assessment.name)
    return Table(title, header, rows, unclassified_note([assessment]), "classes")


def side_by_side(assessments: Sequence[Assessment], title: str = "") -> Table:
    f1 = [dict(zip(a.confusion.labels, a.confusion.by_class.f1.tolist(), strict=True)) for a in assessments]
    rows = [[label, *best_in_bold([one.get(label) for one in f1])] for label in sorted(set().union(*f1))]
    rows.append([tr("macro average"), *best_in_bold([a.confusion.macro.f1 for a in assessments])])
    rows.append([tr("micro average"), *best_in_bold([a.confusion.micro.f1 for a in assessments])])
    header = [tr("Class"), *(assessment.name for assessment in assessments)]
    return Table(title or tr("F1 by class (%)"), header, rows, unclassified_note(assessments), "f1-by-class")


def predicted_names(confusion: Confusion) -> list[str]:
    return [name or tr("(none)") for name in confusion.columns]


def confusion_table(assessment: Assessment) -> Table:
    confusion = assessment.confusion
    if len(confusion.columns) > _MOST_MATRIX_COLUMNS:
        return _commonest_confusions(assessment)
    labels, header, known = confusion.labels, predicted_names(confusion), len(confusion.labels)
    if width("  ".join(labels)) > _WIDEST_HEADER:
        header[:known] = map(str, range(1, known + 1))
        labels = [f"{number} {label}" for number, label in enumerate(labels, 1)]
    rows = [[label, *counts] for label, counts in zip(labels, confusion.counts.tolist(), strict=True)]
    title = tr("{name}: confusion matrix", name=assessment.name)
    return Table(title, [tr("True class, predicted as"), *header], rows, label="confusion")


def _commonest_confusions(assessment: Assessment) -> Table:
    cells = assessment.confusion.cells
    mistakes = sorted((-count, true, given) for (true, given), count in cells.items() if true != given)
    rows: list[list[CellValue]] = [
        [true, given or tr("(none)"), -negated] for negated, true, given in mistakes[:_MOST_CONFUSIONS_LISTED]
    ]
    note = tr(
        "{listed:,} of {pairs}. The whole matrix is too wide for a page, and is in the JSON format.",
        listed=len(rows),
        pairs=tr_count(len(mistakes), "confused pair"),
    )
    header = [tr("True class"), tr("Predicted as"), tr("Documents")]
    return Table(tr("{name}: commonest confusions", name=assessment.name), header, rows, note, "confusion")


def p_value(p: float) -> Number:
    return Number(f"{p:.4f}" if p >= 0.00005 else "<0.0001", p < SIGNIFICANT)


def comparison_table(comparisons: Sequence[Comparison], title: str = "") -> Table:
    tests = [
        (test.first.name, test.second.name, list(zip(test.difference, test.corrected, strict=True)))
        for test in comparisons
    ]
    return differences_table(title or tr("Paired tests"), [tr("Accuracy"), tr("Macro-F1")], tests)


def differences_table(
    title: str, measures: Sequence[str], tests: Sequence[tuple[str, str, Sequence[tuple[float, float]]]]
) -> Table:
    """A test is two methods' names, then each measure's difference and corrected p."""
    rows: list[list[CellValue]] = []
    for first, second, figures in tests:
        rows.append([first, second])
        for difference, p in figures:
            rows[-1] += [Number(f"{100 * difference:+.2f}"), p_value(p)]
    note = tr(
        "Differences are A minus B, in points. p: two-sided randomisation test, Holm-corrected for {tests}.",
        tests=tr_count(len(tests), "comparison"),
    )
    header = [tr("A"), tr("B"), *(name for measure in measures for name in (measure, tr("p")))]
    return Table(title, header, rows, note, "tests")
