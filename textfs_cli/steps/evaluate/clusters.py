"""Clusters against known classes."""

from textfs_cli.ingest.tables.results import AssignmentFile
from textfs_cli.metrics.clusters import cluster_scores
from textfs_cli.report.language import tr
from textfs_cli.report.tables import Table
from textfs_cli.steps.evaluate.evaluation import Evaluation, Fields


def score_clusters(found: dict[str, AssignmentFile], named: str) -> Evaluation:
    records: dict[str, Fields] = {
        name: {"documents": len(labels), "labels": len(set(labels)), "clusters": len(set(clusters))}
        | cluster_scores(labels, clusters)._asdict()
        | {"unlabelled": unlabelled}
        for name, (labels, clusters, unlabelled) in found.items()
    }
    header = [named, tr("Documents"), tr("Classes"), tr("Clusters"), "NMI", tr("Adjusted Rand"), tr("Purity")]
    rows: list[Fields] = [{"file": name, **record} for name, record in records.items()]
    shown = [list(row.values())[: len(header)] for row in rows]
    table = Table(tr("Clusters against the classes"), header, shown, label="clusters")
    return Evaluation(records, [table], rows)
