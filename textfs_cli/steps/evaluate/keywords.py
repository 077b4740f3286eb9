"""Extracted keywords against the authors' own."""

from textfs_cli.core.messages import log
from textfs_cli.ingest.tables.results import KeywordFile
from textfs_cli.metrics.classification import Scores
from textfs_cli.metrics.keywords import keyword_scores
from textfs_cli.report.tables import CellValue, Table, percent
from textfs_cli.steps.evaluate.evaluation import Evaluation, Fields

CUT_OFFS = (5, 10)


def score_keywords(found: dict[str, KeywordFile]) -> Evaluation:
    records: dict[str, Fields] = {}
    rows: list[Fields] = []
    shown: list[list[CellValue]] = []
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
