"""Score predictions, extracted keywords and clusters."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from textfs_cli.core.errors import OptionError, look_up
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.tables.results import Assignments, Keywords, Predictions, read_result
from textfs_cli.metrics.assessment import Assessment, Comparison, compare_pairs
from textfs_cli.metrics.classification import Scores
from textfs_cli.metrics.clusters import cluster_scores
from textfs_cli.metrics.keywords import keyword_scores
from textfs_cli.report import scores as score_tables
from textfs_cli.report.tables import Cell, Table, percent, write_tables
from textfs_cli.steps.targets import refuse_overwriting
from textfs_cli.store.atomic import STDOUT, write_text
from textfs_cli.store.csv_files import write_csv
from textfs_cli.store.versions import MADE_BY

Record = dict[str, Any]

FORMAT_SUFFIXES = {
    "table": (".txt", ""),
    "json": (".json", ".jsonl"),
    "csv": (".csv",),
    "markdown": (".md", ".markdown"),
    "latex": (".tex",),
    "html": (".html", ".htm"),
    "docx": (".docx",),
}
CUT_OFFS = (5, 10)
# Past this many files, a test of every pair would be too long to read, and too weak once corrected.
MOST_FOR_ALL_PAIRS = 10


class Evaluation(NamedTuple):
    """The scores of inputs of one kind: a record for each by its name, tables to read, and CSV rows."""

    records: dict[str, Record]
    tables: list[Table]
    rows: list[Record]


def evaluate(
    paths: Sequence[Path],
    output: Path | None = STDOUT,
    format: str | None = None,
    *,
    baseline: Path | None = None,
    details: bool = False,
    seed: int = 0,
    encoding: str | None = None,
) -> list[Record]:
    """Write the scores to `output`, unless that is None, and return each input's JSON record."""
    names = list(map(str, paths))
    if baseline:
        same = [str(path) for path in paths if path.resolve() == baseline.resolve()]
        baseline = Path(same[0]) if same else baseline
        names = names if same else [str(baseline), *names]
    if output:
        format = _format(output, format, names)
    results = {name: read_result(Path(name), encoding) for name in dict.fromkeys(names)}
    if baseline and not isinstance(results[str(baseline)], Predictions):
        raise OptionError(f"--baseline {baseline} holds no predictions; only those have paired tests")

    kinds: dict[type, Callable[[Any], Evaluation]] = {
        Predictions: lambda found: _predictions(found, str(baseline or ""), details, seed),
        Keywords: _keywords,
        Assignments: _clusters,
    }
    evaluations = [
        score(found)
        for kind, score in kinds.items()
        if (found := {name: result for name, result in results.items() if isinstance(result, kind)})
    ]
    scored = {name: record for evaluation in evaluations for name, record in evaluation.records.items()}
    records = [{"file": name, **scored[name], "generator": MADE_BY} for name in names]
    if output and format:
        _write(output, format, records, evaluations)
    documents = counted(sum(record["documents"] for record in scored.values()), "document")
    written = f"; wrote {output}" if output and output != STDOUT else ""
    log.info("Scored %s in %s%s", documents, counted(len(results), "input"), written)
    return records


def _format(output: Path, format: str | None, names: Sequence[str]) -> str:
    refuse_overwriting(map(Path, names), [output])
    if format:
        look_up(FORMAT_SUFFIXES, format, "format")
        return format
    for name, suffixes in FORMAT_SUFFIXES.items():
        if output.suffix.lower() in suffixes:
            return name
    usual = ", ".join(suffixes[0] for suffixes in FORMAT_SUFFIXES.values())
    raise OptionError(f"-o {output} does not say which format to write; end it in {usual}, or give --format")


def _write(output: Path, format: str, records: list[Record], evaluations: list[Evaluation]) -> None:
    if format == "json":
        write_text(output, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))
    elif format == "csv":
        rows = [row for evaluation in evaluations for row in evaluation.rows]
        header = list(dict.fromkeys(["file", "class", *(name for row in rows for name in row)]))
        write_csv(output, header, ([row.get(name) for name in header] for row in rows))
    else:
        write_tables(output, [table for evaluation in evaluations for table in evaluation.tables], format)


def _predictions(found: dict[str, Predictions], baseline: str, details: bool, seed: int) -> Evaluation:
    assessments = {name: Assessment(name, predictions.answers, seed) for name, predictions in found.items()}
    everything = list(assessments.values())
    pairs = _pairs(assessments, baseline)
    tests = unseen_tests = compare_pairs(pairs)
    if apart := len(pairs) - len(tests):
        log.warning("No paired test for %s of files whose documents or labels differ", counted(apart, "pair"))

    tables = score_tables.summary_tables(everything, "File")
    if len(everything) > 1:
        tables.append(score_tables.side_by_side(everything))
    if tests:
        tables.append(score_tables.comparison_table(tests))
    if any(assessment.unseen is not assessment for assessment in everything):
        unseen_tests = compare_pairs((a.unseen, b.unseen) for a, b in pairs if a.unseen and b.unseen)
        if unseen_tests:
            title = "Paired tests without copies of training documents"
            tables.append(score_tables.comparison_table(unseen_tests, title))
    if details or len(everything) == 1:
        for assessment in everything:
            tables += [score_tables.class_table(assessment), score_tables.confusion_table(assessment)]

    records = {
        name: _record(assessment, tests)
        | {"unseen": _record(assessment.unseen, unseen_tests), "unlabelled": found[name].unlabelled}
        for name, assessment in assessments.items()
    }
    rows = [row for name, record in records.items() for row in _class_rows(name, record)]
    return Evaluation(records, tables, rows)


def _pairs(assessments: dict[str, Assessment], baseline: str) -> list[tuple[Assessment, Assessment]]:
    if not baseline and len(assessments) <= MOST_FOR_ALL_PAIRS:
        return list(combinations(assessments.values(), 2))
    if not baseline:
        baseline = next(iter(assessments))
        log.info("Testing each file against the first, %s; choose another with --baseline", baseline)
    return [(other, assessments[baseline]) for name, other in assessments.items() if name != baseline]


def _record(assessment: Assessment | None, tests: Sequence[Comparison]) -> Record:
    if assessment is None:
        nothing = dict.fromkeys(Scores._fields)
        return {"documents": 0, "accuracy": None, "macro": nothing, "weighted": nothing, "classes": {}}
    confusion = assessment.confusion
    columns = (column.tolist() for column in (confusion.support, *confusion.by_class))
    return {
        "documents": confusion.documents,
        "accuracy": confusion.accuracy,
        "macro": confusion.macro._asdict(),
        "weighted": confusion.weighted._asdict(),
        "classes": {
            label: Scores(*scores)._asdict() | {"support": support}
            for label, support, *scores in zip(confusion.labels, *columns, strict=True)
        },
        "confusion": {
            "rows": confusion.labels,
            "columns": confusion.columns,
            "counts": confusion.counts.tolist(),
        },
        "intervals": assessment.intervals._asdict(),
        "tests": [
            _test_record(test, assessment) for test in tests if assessment in (test.first, test.second)
        ],
        "seed": assessment.seed,
    }


def _test_record(test: Comparison, side: Assessment) -> Record:
    other, sign = (test.second, 1) if side is test.first else (test.first, -1)
    measures = zip(test.p._fields, test.difference, test.p, test.corrected, strict=True)
    return {"against": other.name} | {
        name: {"difference": sign * difference + 0.0, "p": p, "p_holm": corrected}
        for name, difference, p, corrected in measures
    }


def _class_rows(name: str, record: Record) -> Iterator[Record]:
    subsets = {"all": record}
    if 0 < record["unseen"]["documents"] < record["documents"]:
        subsets["unseen"] = record["unseen"]
    for subset, scored in subsets.items():
        for label, scores in scored["classes"].items():
            yield {"file": name, "class": label, **scores, "subset": subset}
        whole = {"support": scored["documents"], "subset": subset, "accuracy": scored["accuracy"]}
        ends = {
            f"{measure}_{end}": value
            for measure, interval in zip(("accuracy", "f1"), scored["intervals"].values(), strict=True)
            for end, value in zip(("low", "high"), interval, strict=True)
        }
        yield {"file": name, "class": "(macro)", **scored["macro"], **whole, **ends}
        yield {"file": name, "class": "(weighted)", **scored["weighted"], **whole}


def _keywords(found: dict[str, Keywords]) -> Evaluation:
    records: dict[str, Record] = {}
    rows: list[Record] = []
    shown: list[list[Cell]] = []
    for name, (ranked, authors, unlabelled, top) in found.items():
        if top is not None and top < max(CUT_OFFS):
            log.warning(
                "%s lists only %d keywords a paper, so scores past that count misses; raise --top", name, top
            )
        means = {
            k: Scores(*(float(each.mean()) for each in keyword_scores(ranked, authors, k))) for k in CUT_OFFS
        }
        at = {f"at_{k}": scores._asdict() for k, scores in means.items()}
        records[name] = {"documents": len(ranked), **at, "without_keywords": unlabelled}
        rows += [
            {"file": name, "k": k, **scores._asdict(), "support": len(ranked)} for k, scores in means.items()
        ]
        shown.append([name, len(ranked), *(percent(score) for scores in means.values() for score in scores)])
    header = ["Folder", "Papers", *(f"{measure}@{k}" for k in CUT_OFFS for measure in ("P", "R", "F1"))]
    note = "Means over the papers that have author keywords, by exact match with case folded."
    return Evaluation(records, [Table("Keywords against the authors' (%)", header, shown, note)], rows)


def _clusters(found: dict[str, Assignments]) -> Evaluation:
    records: dict[str, Record] = {
        name: {"documents": len(labels), "labels": len(set(labels)), "clusters": len(set(clusters))}
        | cluster_scores(labels, clusters)._asdict()
        | {"unlabelled": unlabelled}
        for name, (labels, clusters, unlabelled) in found.items()
    }
    header = ["File", "Documents", "Classes", "Clusters", "NMI", "Adjusted Rand", "Purity"]
    rows: list[Record] = [{"file": name, **record} for name, record in records.items()]
    shown = [list(row.values())[: len(header)] for row in rows]
    return Evaluation(records, [Table("Clusters against the classes", header, shown)], rows)
