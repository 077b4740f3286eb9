"""`textfs cluster`: a corpus to a folder that says which topics it holds."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from textfs_cli.clustering.methods import CLUSTERERS, DEFAULT_CLUSTERER
from textfs_cli.clustering.names import name_clusters
from textfs_cli.clustering.tag_weights import DEFAULT_WEIGHTS, weighted_counts
from textfs_cli.clustering.topics import UNPLACED, find_topics
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.methods import settle_options
from textfs_cli.ingest.tag_weights import read_tag_weights
from textfs_cli.loading.corpora import load_corpus
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.metrics.clusters import cluster_scores
from textfs_cli.report.cluster_page import TYPICAL, Clustered, write_cluster_page
from textfs_cli.store.commands import Folder, writes
from textfs_cli.store.csv_files import write_csv

MOST_CLUSTERS = 500


@writes(folder=Folder("assignments.csv", "clusters.csv", "report.html"))
def cluster(
    source: Path,
    folder: Path,
    options: CorpusOptions,
    method: str = DEFAULT_CLUSTERER,
    k: int | None = None,
    tag_weights: Path | None = None,
    **method_options: Any,
) -> Clustered:
    settings = settle_options(CLUSTERERS, method, "clustering method", method_options)
    weights = read_tag_weights(tag_weights) if tag_weights else DEFAULT_WEIGHTS
    records = load_corpus(source, options)
    corpus = records.subset(records.counted_rows)
    if min(k or 0, len(corpus)) > MOST_CLUSTERS:
        raise OptionError(f"-k {k} is past the limit of {MOST_CLUSTERS} clusters; ask for fewer")

    counts = weighted_counts(corpus, weights, options.workers)
    if not counts.nnz:
        raise InputError(f"{source} has only stop words, numbers or text that weighs 0; check the options")
    with threadpool_limits(1):  # threads round sums differently, and the result must not depend on them
        topics = find_topics(counts, method, k, options.workers, **settings)
    names = name_clusters(corpus, topics.members, options.workers)

    known = corpus.labels != ""
    scores = cluster_scores(corpus.labels[known], topics.numbers[known]) if _has_classes(corpus) else None
    found = Clustered(corpus, topics, names, scores, method, k, settings)
    # A duplicate gets the cluster of the record that stands for its paper.
    numbers = topics.numbers[np.searchsorted(records.counted_rows, records.originals)].tolist()
    rows = ((e.id, e.label, n, e.key, e.title) for e, n in zip(records.entries, numbers, strict=True))
    write_csv(folder / "assignments.csv", ("doc", "label", "cluster", "key", "title"), rows)
    write_csv(folder / "clusters.csv", ("cluster", "size", "terms", "typical"), _cluster_rows(found))
    write_cluster_page(folder / "report.html", found)
    _summarise(found, folder)
    return found


def _has_classes(corpus: Corpus) -> bool:
    return len(set(corpus.labels.tolist()) - {""}) > 1


def _cluster_rows(found: Clustered) -> Iterator[tuple[int, int, str, str]]:
    entries = found.corpus.entries
    for number, (names, rows) in enumerate(zip(found.names, found.topics.members, strict=True), 1):
        yield (
            number,
            found.sizes[number],
            ";".join(names),
            ";".join(entries[row].id for row in rows[:TYPICAL]),
        )
    if found.sizes[UNPLACED]:
        yield UNPLACED, found.sizes[UNPLACED], "", ""


def _summarise(found: Clustered, folder: Path) -> None:
    k, asked = len(found.names), found.k
    if unplaced := found.sizes[UNPLACED]:
        log.warning("Put %s that no term ties to the rest in cluster 0", counted(unplaced, "document"))
    if asked and k < asked:
        texts = sum(map(len, found.topics.members))
        log.warning(
            "Found %s, not %s, among %s", counted(k, "cluster"), asked, counted(texts, "distinct text")
        )
    if found.scores:
        log.info("Against the labels: NMI %.3f, adjusted Rand index %.3f, purity %.3f", *found.scores)
    log.info(
        "Wrote %s%s to %s: assignments.csv, clusters.csv and report.html",
        counted(k, "cluster"),
        "" if asked else " (-k sets another number)",
        folder,
    )
