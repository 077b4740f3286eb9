"""The page of `textfs cluster`: a map, each topic's phrases and papers, and topics by year and class."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from markupsafe import Markup

from textfs_cli.clustering.findings import LEAST_STABLE, Clustered
from textfs_cli.clustering.topics import UNPLACED
from textfs_cli.report.charts import colour
from textfs_cli.report.cluster_charts import MOST_CHARTED, caption, cluster_colour
from textfs_cli.report.language import tr, tr_count
from textfs_cli.report.pages import render_page
from textfs_cli.report.text import shortened

_GRID = 2000
_LONGEST_MAP_NAME = 22
_LEADING_CLASSES, _LEAST_CLASS_SHARE = 3, 0.05


def is_cluster_page(data: bytes) -> bool:
    """No other command's page has this map."""
    return b'<div class="frame"><canvas role="img"' in data


def cluster_page(found: Clustered, charts: Mapping[str, Markup]) -> str:
    stats: list[tuple[str, int | str]] = [
        (tr("Papers"), len(found.corpus)),
        (tr("Number of topics"), len(found.phrases)),
    ]
    if found.scores:
        figures = (f"{score:.3f}" for score in found.scores)
        stats += zip(("NMI", tr("Adjusted Rand"), tr("Purity")), figures, strict=True)
    return render_page(
        "cluster.html",
        title=tr("Topics of {papers}", papers=tr_count(len(found.corpus), "paper")),
        found=found,
        stats=stats,
        charts=charts,
        most_charted=MOST_CHARTED,
        least_stable=LEAST_STABLE,
        cards=[_card(found, number) for number in found.numbers if number != UNPLACED],
        topic_options=[(number, caption(found, number)) for number in found.numbers],
        class_options=[(label, label) for label in found.classes],
        year_options=[(year, year) for year in reversed(found.papers_by_year)],
        data={"grid": _GRID, "groups": _groups(found), "papers": _papers(found)},
    )


def _card(found: Clustered, number: int) -> dict[str, Any]:
    size = found.sizes[number]
    leading = sorted(found.classes, key=lambda label: -found.overlaps[label, number])[:_LEADING_CLASSES]
    shares = [(label, found.overlaps[label, number] / size) for label in leading]
    return {
        "number": number,
        "name": caption(found, number),
        "colour": cluster_colour(number),
        "size": size,
        "stability": found.stability(number),
        "phrases": found.phrases[number - 1],
        "typical": [shortened(found.title(row), 160) for row in found.typical(number)],
        "classes": [(label, share) for label, share in shares if share >= _LEAST_CLASS_SHARE],
    }


def _groups(found: Clustered) -> dict[str, list[tuple[str, str, str, str]]]:
    """Two ways to colour the map. Each group has its value in a search, name, name on the map and colour."""
    return {
        "topic": [
            (
                str(n),
                caption(found, n),
                shortened(f"{n} {found.name(n, 1)}", _LONGEST_MAP_NAME),
                cluster_colour(n),
            )
            for n in found.numbers
        ],
        "label": [
            (label, label, shortened(label, _LONGEST_MAP_NAME), colour(number))
            for number, label in enumerate(found.classes)
        ],
    }


def _papers(found: Clustered) -> list[list[object]]:
    """Every paper, topic by topic and the most typical first. Only those on the map end in a place."""
    topics, entries = found.topics, found.corpus.entries
    places = dict(
        zip(topics.mapped.tolist(), np.rint(_GRID * topics.places).astype(int).tolist(), strict=True)
    )
    ranked, typicality = np.concatenate(topics.members), np.full(len(entries), len(entries))
    typicality[ranked] = np.arange(len(ranked))
    numbers = topics.numbers.tolist()
    return [
        [
            *(entries[row].id, found.title(row), numbers[row], entries[row].label, found.years[row] or ""),
            *("; ".join(entries[row].authors), "; ".join(entries[row].keywords), *places.get(row, ())),
        ]
        for row in np.lexsort((typicality, topics.numbers, topics.numbers == UNPLACED)).tolist()
    ]
