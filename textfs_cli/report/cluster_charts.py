"""The charts of `textfs cluster`, for its page and as SVG files."""

import numpy as np
from markupsafe import Markup

from textfs_cli.clustering.findings import Clustered
from textfs_cli.clustering.topics import UNPLACED
from textfs_cli.report.charts import bar_chart, colour, heat_map
from textfs_cli.report.language import tr
from textfs_cli.report.svg import GRID, figure, tag, text_at
from textfs_cli.report.text import shortened, width
from textfs_cli.report.year_charts import YearRow, counts_by_year, row_names

CHARTS = ("map", "sizes", "years", "classes")
MOST_CHARTED = 50
_UNPLACED_COLOUR = "#c5ccd3"
_ROOM_ON_PAGE, _ROOM_IN_CHART = 64, 40
_BADGE_RADIUS = 9
_TOP, _MAP_WIDTH, _MAP_HEIGHT, _INSET, _LEGEND_ROW = 28, 520, 420, 12, 20


def caption(found: Clustered, number: int, room: int = _ROOM_ON_PAGE) -> str:
    """A cluster's number, and as many phrases of its name as fit in `room` columns."""
    if number == UNPLACED:
        return f"{number} " + tr("Unplaced")
    fitting = (text for most in (3, 2) if width(text := f"{number} {found.name(number, most)}") <= room)
    return next(fitting, shortened(f"{number} {found.name(number, 1)}", room))


def cluster_colour(number: int) -> str:
    return _UNPLACED_COLOUR if number == UNPLACED else colour(number - 1)


def cluster_charts(found: Clustered) -> dict[str, Markup]:
    """Those of `CHARTS` that the corpus allows."""
    captions = {number: caption(found, number, _ROOM_IN_CHART) for number in found.numbers[:MOST_CHARTED]}
    sizes = {text: found.sizes[number] for number, text in captions.items()}
    charts = {"map": _map(found, captions), "sizes": bar_chart(sizes, tr("Papers by topic"))}
    if len(found.papers_by_year) > 1:
        rows = [YearRow(text, found.by_year[number], {"topic": number}) for number, text in captions.items()]
        charts["years"] = counts_by_year(rows, found.papers_by_year, tr("Topics by year"))
    if classes := found.classes[:MOST_CHARTED]:
        counts = [[found.overlaps[label, number] for label in classes] for number in captions]
        charts["classes"] = heat_map(counts, list(captions.values()), classes, tr("Topics against classes"))
    return charts


def _map(found: Clustered, captions: dict[int, str]) -> Markup:
    """A dot for each mapped paper, with its cluster's number where they are thickest, and a legend."""
    topics = found.topics
    spots = topics.places * (_MAP_WIDTH - 2 * _INSET, _MAP_HEIGHT - 2 * _INSET) + (_INSET, _TOP + _INSET)
    numbers, dot = topics.numbers[topics.mapped], min(10.0, 1.5 + 90 / len(spots) ** 0.5)
    parts = [tag("rect", x=1, y=_TOP, width=_MAP_WIDTH, height=_MAP_HEIGHT, fill="none", stroke=GRID)]
    drawn = {number: spots[numbers == number] for number in np.unique(numbers).tolist()}
    for number, own in drawn.items():
        # A line of almost no length, with round ends, is the shortest way to write a dot.
        path = "".join(f"M{x:.1f} {y:.1f}h.1" for x, y in own.tolist())
        look = {"stroke": cluster_colour(number), "stroke_width": dot, "stroke_linecap": "round"}
        parts.append(tag("path", d=path, stroke_opacity=0.75, **look))
    listed = [number for number in captions if number in drawn]
    labels, room = row_names([captions[number] for number in listed])
    badges: list[tuple[float, float]] = []
    for row, (number, label) in enumerate(zip(listed, labels, strict=True)):
        x, y = _free_spot(drawn[number], badges)
        badges.append((x, y))
        parts.append(tag("circle", cx=x, cy=y, r=_BADGE_RADIUS, fill="#fff", stroke=cluster_colour(number)))
        parts.append(text_at(x, y + 4, str(number), "middle", font_size=11, font_weight="bold"))
        line = _TOP + 10 + row * _LEGEND_ROW
        parts.append(tag("circle", cx=_MAP_WIDTH + 20, cy=line, r=5, fill=cluster_colour(number)))
        parts.append(text_at(_MAP_WIDTH + 32, line + 4, label))
    high = _TOP + max(_MAP_HEIGHT, _LEGEND_ROW * len(listed)) + 4
    return figure(_MAP_WIDTH + 32 + room, high, tr("Map of the papers"), parts)


def _free_spot(dots: np.ndarray, taken: list[tuple[float, float]]) -> tuple[float, float]:
    """The dot nearest to their median that is clear of the `taken` spots, if any is."""
    distances = np.linalg.norm(dots - np.median(dots, axis=0), axis=1)
    for spot in taken:
        distances[np.linalg.norm(dots - spot, axis=1) < 2 * _BADGE_RADIUS] += _MAP_WIDTH
    x, y = dots[distances.argmin()].tolist()
    return x, y
