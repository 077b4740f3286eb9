"""The report of `textfs cluster`: a map, each cluster's phrases and documents, and agreement with labels."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from textfs_cli.clustering.topics import UNPLACED, Topics
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.document import PARTS
from textfs_cli.metrics.clusters import ClusterScores
from textfs_cli.report.charts import colour, heat_map
from textfs_cli.report.pages import write_page
from textfs_cli.report.text import one_line, shortened

TYPICAL = 5
_MOST_IN_HEAT_MAP = 40
_GRID = 10_000


@dataclass(frozen=True)
class Clustered:
    """All that one run finds. `topics` points into `corpus.entries`; `names[i]` is for cluster i + 1."""

    corpus: Corpus
    topics: Topics
    names: list[list[str]]
    scores: ClusterScores | None
    method: str
    k: int | None
    settings: dict[str, Any]

    @cached_property
    def sizes(self) -> list[int]:
        """By cluster number, copies included."""
        return np.bincount(self.topics.numbers).tolist()


def write_cluster_page(path: Path, found: Clustered) -> None:
    corpus, numbers = found.corpus, found.topics.numbers
    by_class = Counter(filter(None, corpus.labels.tolist())) if found.scores else Counter()
    classes = sorted(by_class, key=lambda label: (-by_class[label], label))
    overlaps = Counter(zip(corpus.labels.tolist(), numbers.tolist(), strict=True))
    clusters = [_cluster(found, number, classes, overlaps) for number in range(1, len(found.names) + 1)]
    stats: list[tuple[str, int | str]] = [("Documents", len(corpus)), ("Clusters", len(clusters))]
    if found.scores:
        figures = (f"{score:.3f}" for score in found.scores)
        stats += zip(("NMI", "Adjusted Rand index", "Purity"), figures, strict=True)
    shown, columns = clusters[:_MOST_IN_HEAT_MAP], classes[:_MOST_IN_HEAT_MAP]
    counts = [[overlaps[label, cluster["number"]] for label in columns] for cluster in shown]
    write_page(
        path,
        "cluster.html",
        title="Clusters",
        found=found,
        stats=stats,
        clusters=clusters,
        unplaced=[
            entry.id for entry, number in zip(corpus.entries, numbers, strict=True) if number == UNPLACED
        ],
        heat_map=heat_map(counts, [cluster["name"] for cluster in shown], columns) if classes else "",
        heat_map_is_whole=max(len(clusters), len(classes)) <= _MOST_IN_HEAT_MAP,
        map=_map(found, clusters, classes),
    )


def _caption(corpus: Corpus, row: int) -> tuple[str, str]:
    """A document's id and its title, or else its opening words."""
    entry = corpus.entries[row]
    openings = (corpus.part(row, part)[:60].tolist() for part in PARTS)
    title = entry.title or "".join(corpus.forms[form] for tokens in openings for form in tokens)
    return entry.id, shortened(one_line(title), 90)


def _cluster(
    found: Clustered, number: int, classes: list[str], overlaps: Counter[tuple[str, int]]
) -> dict[str, Any]:
    phrases, size = found.names[number - 1], found.sizes[number]
    leading = sorted(classes, key=lambda label: -overlaps[label, number])[:3]
    return {
        "number": number,
        "name": f"{number} {shortened(' · '.join(phrases[:3]), 44)}",
        "colour": colour(number - 1),
        "size": size,
        "phrases": phrases,
        "typical": [_caption(found.corpus, row) for row in found.topics.members[number - 1][:TYPICAL]],
        "classes": [(label, share) for label in leading if (share := overlaps[label, number] / size) >= 0.05],
    }


def _map(found: Clustered, clusters: list[dict[str, Any]], classes: list[str]) -> dict[str, Any]:
    """What the page's script draws: documents, and two ways to group them, which each document numbers."""
    topics, class_of = found.topics, {label: number for number, label in enumerate(classes)}
    places = np.rint(_GRID * topics.places).astype(int).tolist()
    numbers = topics.numbers[topics.mapped].tolist()
    by_cluster = [
        (
            cluster["name"],
            shortened(f"{cluster['number']} {''.join(cluster['phrases'][:1])}", 22),
            cluster["colour"],
        )
        for cluster in clusters
    ]
    by_class = [(label, shortened(label, 22), colour(number)) for label, number in class_of.items()]
    return {
        "grid": _GRID,
        "groupings": [by_cluster, by_class],
        "documents": [
            [*place, number - 1, class_of.get(found.corpus.labels[row], -1), *_caption(found.corpus, row)]
            for place, number, row in zip(places, numbers, topics.mapped, strict=True)
        ],
    }
