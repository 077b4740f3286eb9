"""The co-word map as a picture in which no label or circle touches another."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from textfs_cli.keywords.coword import CoWordMap, Node
from textfs_cli.report.charts import colour
from textfs_cli.report.language import tr
from textfs_cli.report.svg import figure, linked, tag, text_at, text_width
from textfs_cli.report.text import one_line, shortened

_WIDTH, _TOP, _ROW = 900, 30, 20
_LONGEST_LABEL, _GAP, _STEP = 32, 6, 4
_LARGEST_RADIUS, _ALL_CIRCLES = 32, 24_000


class _Mark(NamedTuple):
    """A circle with its label below."""

    label: str
    radius: float
    font_size: float

    @property
    def width(self) -> float:
        return max(2 * self.radius, text_width(self.label, self.font_size)) + _GAP

    @property
    def height(self) -> float:
        return 2 * self.radius + 1.5 * self.font_size + _GAP


def co_word_chart(network: CoWordMap) -> Markup:
    nodes = network.nodes
    marks = _marks(nodes)
    tops = _places(nodes, marks)
    centres = [(x, y + mark.radius) for (x, y), mark in zip(tops, marks, strict=True)]
    heaviest = max(weight for *_, weight in network.links)
    parts = []
    for one, other, weight in network.links:
        is_within = nodes[one].community == nodes[other].community
        pen = {
            "stroke": colour(nodes[one].community - 1) if is_within else "#8a94a0",
            "stroke_width": 0.5 + 3 * math.sqrt(weight / heaviest),
            "stroke_opacity": "0.35" if is_within else "0.22",
        }
        parts.append(
            tag("path", d="M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*centres[one], *centres[other]), **pen)
        )
    for node, mark, (x, y) in zip(nodes, marks, centres, strict=True):
        circle = tag("circle", cx=x, cy=y, r=mark.radius, fill=colour(node.community - 1), stroke="#fff")
        label = _label(mark, x, y + mark.radius)
        tip = tr("{caption}: {value}", caption=node.term, value=node.documents)
        parts.append(linked(circle + label, {"keyword": node.term}, tip))
    legend, bottom = _legend(
        nodes, max(y + mark.height for (_, y), mark in zip(tops, marks, strict=True)) + 14
    )
    return figure(_WIDTH, bottom, tr("Co-word map"), [*parts, *legend], role="group")


def _marks(nodes: Sequence[Node]) -> list[_Mark]:
    """A circle's area follows its count, above a size that can be seen. Together they leave room for text."""
    counts = [node.documents for node in nodes]
    unit = min(5, _LARGEST_RADIUS / math.sqrt(max(counts)), math.sqrt(_ALL_CIRCLES / math.pi / sum(counts)))
    radii = (max(4.0, unit * math.sqrt(count)) for count in counts)
    return [
        _Mark(shortened(one_line(node.term), _LONGEST_LABEL), radius, round(11.2 + radius / 5, 1))
        for node, radius in zip(nodes, radii, strict=True)
    ]


def _label(mark: _Mark, x: float, top: float) -> str:
    """A pale box dims the lines behind the text. A white outline would need `paint-order`, from SVG 2."""
    wide, size = text_width(mark.label, mark.font_size), mark.font_size
    box = tag("rect", x=x - wide / 2, y=top + 2, width=wide, height=1.2 * size, fill="#fff", fill_opacity=0.7)
    return box + text_at(x, top + 1.1 * size, mark.label, "middle", font_size=size)


def _places(nodes: Sequence[Node], marks: Sequence[_Mark]) -> list[tuple[float, float]]:
    """The top centre of each mark: the free spot nearest to its place in the layout, the commonest first."""
    wide, high = min(780.0, 210 * math.sqrt(len(nodes))), min(600.0, 95 * math.sqrt(len(nodes)))
    # There is room below for all of them in one column, so a free spot always exists.
    xs = np.arange(0, _WIDTH, _STEP)
    ys = np.arange(_TOP, _TOP + high + sum(mark.height + _STEP for mark in marks), _STEP)
    places: list[tuple[float, float]] = []
    lowest = _TOP + high
    for node, mark in zip(nodes, marks, strict=True):
        wanted_x, wanted_y = _WIDTH / 2 + (node.x - 0.5) * wide, _TOP + node.y * (high - 40)
        rows = ys[ys <= lowest + _STEP]
        distances = np.add.outer((rows - wanted_y) ** 2, (xs - wanted_x) ** 2)
        distances[:, abs(xs - _WIDTH / 2) > (_WIDTH - mark.width) / 2] = np.inf
        for (x, y), other in zip(places, marks, strict=False):
            reach = (mark.width + other.width) / 2
            above, below = rows.searchsorted([y - mark.height, y + other.height])
            left, right = xs.searchsorted([x - reach, x + reach])
            distances[above:below, left:right] = np.inf
        row, column = np.unravel_index(distances.argmin(), distances.shape)
        places.append((float(xs[column]), float(rows[row])))
        lowest = max(lowest, places[-1][1] + mark.height)
    return places


def _legend(nodes: Sequence[Node], top: float) -> tuple[list[str], float]:
    """Each community by its commonest keyword, and where the legend ends."""
    parts, x, y = [], 4.0, top
    for number in sorted({node.community for node in nodes}):
        leader = next(node.term for node in nodes if node.community == number)
        name = f"#{number} {shortened(one_line(leader), _LONGEST_LABEL)}"
        room = text_width(name) + 36
        if x + room > _WIDTH:
            x, y = 4.0, y + _ROW
        parts.append(tag("rect", x=x, y=y - 10, width=12, height=12, fill=colour(number - 1)))
        parts.append(text_at(x + 17, y, name))
        x += room
    return parts, y + 10
