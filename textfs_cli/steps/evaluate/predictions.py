"""Predicted labels against the true ones."""

from collections.abc import Iterator, Sequence

from textfs_cli.core.labels import one_spelling
from textfs_cli.core.messages import log
from textfs_cli.ingest.tables.results import PredictionFile
from textfs_cli.metrics.assessment import Answer, Assessment, Comparison, compare_pairs
from textfs_cli.metrics.classification import Confusion, Scores
from textfs_cli.metrics.matching import share_marks
from textfs_cli.report import scores as score_tables
from textfs_cli.report.language import tr
from textfs_cli.steps.evaluate.evaluation import (
    Evaluation,
    Fields,
    comparison_fields,
    pairs_to_test,
    warn_of_untested,
)


def score_predictions(
    found: dict[str, PredictionFile], named: str, baseline: str, details: bool, seed: int
) -> Evaluation:
    files = share_marks(_with_one_spelling([file.answers for file in found.values()]))
    assessments = {name: Assessment(name, answers, seed) for name, answers in zip(found, files, strict=True)}
    for name, assessment in assessments.items():
        if not assessment.confusion.predicted.any() and any(a.predicted for a in assessment.answers):
            log.warning("%s: no prediction is one of its true labels; are the classes named alike?", name)
        if assessment.unseen is None:
            log.warning(
                "%s: every labelled document was trained on, so its scores say nothing of new papers; "
                "test on others, as `textfs split` gives",
                name,
            )
    everything = list(assessments.values())
    pairs = [(assessments[a], assessments[b]) for a, b in pairs_to_test(list(found), baseline)]
    tests = unseen_tests = compare_pairs(pairs)
    warn_of_untested(len(pairs) - len(tests))

    tables = score_tables.summary_tables(everything, named)
    if len(everything) > 1:
        tables.append(score_tables.side_by_side(everything))
    if tests:
        tables.append(score_tables.comparison_table(tests))
    if any(assessment.unseen is not assessment for assessment in everything):
        unseen_tests = compare_pairs((a.unseen, b.unseen) for a, b in pairs if a.unseen and b.unseen)
        if unseen_tests:
            title = tr("Paired tests without copies of training documents")
            tables.append(score_tables.comparison_table(unseen_tests, title))
    if details or len(everything) == 1:
        for assessment in everything:
            tables += [score_tables.class_table(assessment), score_tables.confusion_table(assessment)]

    records = {
        name: _record(assessment, tests)
        | {"unseen": _record(assessment.unseen, unseen_tests), "unlabelled": found[name].unlabelled}
        for name, assessment in assessments.items()
    }
    rows = [row for assessment in everything for row in _class_rows(assessment)]
    return Evaluation(records, tables, rows)


def _with_one_spelling(files: Sequence[Sequence[Answer]]) -> list[list[Answer]]:
    """Classes are spelt as the true labels mostly spell them."""
    answers = [answer for file in files for answer in file]
    names = one_spelling(answer.label for answer in answers)
    names |= one_spelling((answer.predicted for answer in answers), established=names.values())
    return [[a._replace(label=names[a.label], predicted=names[a.predicted]) for a in file] for file in files]


def _record(assessment: Assessment | None, tests: Sequence[Comparison]) -> Fields:
    if assessment is None:
        averages = {name: dict.fromkeys(Scores._fields) for name in ("macro", "micro", "weighted")}
        return {"documents": 0, "unclassified": 0, "accuracy": None, **averages, "classes": {}}
    confusion = assessment.confusion
    return {
        "documents": confusion.documents,
        "unclassified": confusion.unclassified,
        "accuracy": confusion.accuracy,
        "macro": confusion.macro._asdict(),
        "micro": confusion.micro._asdict(),
        "weighted": confusion.weighted._asdict(),
        "classes": _classes(confusion),
        "confusion": {
            "rows": confusion.labels,
            "columns": confusion.columns,
            "counts": confusion.counts.tolist(),
        },
        "intervals": assessment.intervals._asdict(),
        "interval_note": assessment.interval_note or None,
        "tests": [
            _test_record(test, assessment) for test in tests if assessment in (test.first, test.second)
        ],
        "seed": assessment.seed,
    }


def _classes(confusion: Confusion) -> dict[str, Fields]:
    columns = (column.tolist() for column in (confusion.support, *confusion.by_class))
    return {
        label: Scores(*scores)._asdict() | {"support": support}
        for label, support, *scores in zip(confusion.labels, *columns, strict=True)
    }


def _test_record(test: Comparison, side: Assessment) -> Fields:
    figures = zip(test.difference, test.p, test.corrected, strict=True)
    measures = dict(zip(test.p._fields, figures, strict=True))
    return comparison_fields(side.name, test.first.name, test.second.name, measures)


def _class_rows(assessment: Assessment) -> Iterator[Fields]:
    name, subsets = assessment.name, {"all": assessment}
    if assessment.unseen and assessment.unseen is not assessment:
        subsets["unseen"] = assessment.unseen
    for subset, scored in subsets.items():
        confusion = scored.confusion
        for label, scores in _classes(confusion).items():
            yield {"file": name, "class": label, **scores, "subset": subset}
        whole = {"support": confusion.documents, "subset": subset, "accuracy": confusion.accuracy}
        more = score_tables.interval_ends(scored, ("accuracy", "f1")) | score_tables.micro_columns(confusion)
        yield {
            "file": name,
            "class": "(macro)",
            **confusion.macro._asdict(),
            **whole,
            **more,
            "interval_note": scored.interval_note,
        }
        yield {"file": name, "class": "(weighted)", **confusion.weighted._asdict(), **whole}
