"""Clusters against known classes."""

from textfs_cli.ingest.tables.results import AssignmentFile
from textfs_cli.metrics.clusters import cluster_scores
from textfs_cli.report.tables import Table
from textfs_cli.steps.evaluate.evaluation import Evaluation, Fields


def score_clusters(found: dict[str, AssignmentFile]) -> Evaluation:
    records: dict[str, Fields] = {
        name: {"documents": len(labels), "labels": len(set(labels)), "clusters": len(set(clusters))}
        | cluster_scores(labels, clusters)._asdict()
        | {"unlabelled": unlabelled}
        for name, (labels, clusters, unlabelled) in found.items()
    }
    header = ["File", "Documents", "Classes", "Clusters", "NMI", "Adjusted Rand", "Purity"]
    rows: list[Fields] = [{"file": name, **record} for name, record in records.items()]
    shown = [list(row.values())[: len(header)] for row in rows]
    return Evaluation(records, [Table("Clusters against the classes", header, shown)], rows)
