"""Charts as SVG whose labels are real text, so that Chinese needs a font only where it is read.

Each function returns markup that stands in a page or, as it is, in an .svg file.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from textfs_cli.report.svg import GRID, INK, figure, tag, text_at, text_width
from textfs_cli.report.text import shortened

Point = tuple[float, float]
# (x, y), or (x, y, error) for a bar from y - error to y + error. An x that is text names a category.
Reading = tuple[float | str, float] | tuple[float | str, float, float]
Series = Mapping[str, Sequence[Reading]]

# The first seven are Okabe and Ito's, which colour-blind readers can tell apart.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#7b4fa3", "#8c613c"),
    *("#9aa400", "#b0173f", "#00a5b5", "#8a94a0", "#f08f84", "#2b3f8c", "#74c476", "#b39ddb", "#c9a66b"),
    *("#1b5e20", "#e7298a"),
)
# Journals print in grey, so lines have dark colours, and differ in their dashes and markers too.
_LINE_COLOURS = ("#005a8d", "#b84a00", "#00704f", "#222222", "#7b4fa3", "#8c613c", "#b0173f")
_DASHES = ("none", "7 3", "2 2.5", "9 3 2 3", "4 4")
_LEVEL_DASHES = ("1 3", "12 4", "8 3 1 3 1 3", "4 2")
_MARKERS = (
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3-3h6v6h-6z",
    "m0-4.5l4 7.5h-8z",
    "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z",
    "m0 4.5l4-7.5h-8z",
    "m-1-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z",
)
_LINE, _LONGEST_LABEL = 20, 40
_LEFT, _TOP, _BELOW = 58, 32, 46
# Small enough that the labels can be read once the figure is scaled to one column of two.
_PLOT_WIDTH, _PLOT_HEIGHT, _INSET = 310, 210, 20
_MOST_TICKED_VALUES, _LOG_SPAN = 12, 50


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def ticks(low: float, high: float) -> list[float]:
    """Round numbers that span the range in about five steps.

    >>> ticks(-1, 1), ticks(61.4, 83.2)
    ([-1.0, -0.5, 0.0, 0.5, 1.0], [60.0, 65.0, 70.0, 75.0, 80.0, 85.0])
    """
    if math.isclose(low, high, abs_tol=1e-9):
        low, high = low - 1, high + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 6 >= high - low)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [round(number * step, 12) for number in range(first, last + 1)]


def _labels(names: Sequence[str]) -> tuple[list[str], int]:
    """Names cut to a length that leaves room for the chart, and the width that they need."""
    labels = [shortened(name, _LONGEST_LABEL) for name in names]
    return labels, math.ceil(max(map(text_width, labels), default=0)) + 12


class _Axis(NamedTuple):
    """Ticks with their labels, and where a value falls in the figure."""

    labels: dict[Any, str]
    place: Callable[[Any], float]


def _x_axis(xs: Sequence[Any], log_x: bool | None) -> _Axis:
    warp: Callable[[Any], float]
    if any(isinstance(x, str | bool) for x in xs):
        labels = {x: shortened(str(x), _LONGEST_LABEL // 2) for x in xs}
        warp, inset = list(labels).index, _PLOT_WIDTH / (2 * len(labels))
    else:
        values = sorted(set(xs))
        is_log = values[0] > 0 and (values[-1] >= _LOG_SPAN * values[0] if log_x is None else log_x)
        marked = values if is_log or len(values) <= _MOST_TICKED_VALUES else ticks(values[0], values[-1])
        labels = {x: f"{x:,.10g}" for x in marked}
        warp, inset = math.log if is_log else float, _INSET
    first, last = min(map(warp, labels)), max(map(warp, labels))

    def place(x: Any) -> float:
        share = (warp(x) - first) / (last - first) if last > first else 0.5
        return _LEFT + inset + (_PLOT_WIDTH - 2 * inset) * share

    return _Axis(labels, place)


def _y_axis(ys: Sequence[float]) -> _Axis:
    marked = ticks(min(ys), max(ys))
    return _Axis(
        {y: f"{y:,.10g}" for y in marked},
        lambda y: _TOP + _PLOT_HEIGHT * (marked[-1] - y) / (marked[-1] - marked[0]),
    )


def _axes(across: _Axis, down: _Axis, x_label: str, y_label: str) -> tuple[list[str], float]:
    """The axes as drawn, and where their labels end."""
    bottom = _TOP + _PLOT_HEIGHT
    parts = [tag("path", d=f"M{_LEFT} {_TOP}V{bottom}h{_PLOT_WIDTH}", stroke=INK, fill="none")]
    for y, label in down.labels.items():
        parts.insert(0, tag("path", d=f"M{_LEFT} {down.place(y):.1f}h{_PLOT_WIDTH}", stroke=GRID))
        parts.append(text_at(_LEFT - 7, down.place(y) + 4, label, "end"))
    # A crowded number can be left out, but every category must be named.
    longest = max(map(text_width, across.labels.values()))
    has_names = any(isinstance(x, str) for x in across.labels)
    slanted = has_names and longest > _PLOT_WIDTH / len(across.labels)
    free_from = 0.0
    for x, label in across.labels.items():
        at, half = across.place(x), text_width(label) / 2
        parts.append(tag("path", d=f"M{at:.1f} {bottom}v4", stroke=INK))
        if slanted:
            parts.append(
                text_at(0, 0, label, "end", transform=f"translate({at + 4:.1f} {bottom + 14})rotate(-50)")
            )
        elif has_names or at - half >= free_from:
            parts.append(text_at(at, bottom + 18, label, "middle"))
            free_from = at + half + 4
    end = bottom + _BELOW + (0.77 * longest if slanted else 0)
    parts.append(text_at(_LEFT + _PLOT_WIDTH / 2, end - 8, x_label, "middle"))
    parts.append(text_at(-_TOP - _PLOT_HEIGHT / 2, 14, y_label, "middle", transform="rotate(-90)"))
    return parts, end


def _with_legend(
    title: str, parts: list[str], top: float, names: Sequence[str], keys: Sequence[str]
) -> Markup:
    """Put a legend below a plot. Each of `keys` is a sample of its line, drawn around the origin."""
    room = max(map(text_width, names), default=0) + 54
    columns = max(1, min(len(names), int((_PLOT_WIDTH + _LEFT) / room)))
    left = max(4, min(_LEFT + (_PLOT_WIDTH - columns * room) / 2, _LEFT + _PLOT_WIDTH - columns * room))
    for number, (name, key) in enumerate(zip(names, keys, strict=True)):
        row, column = divmod(number, columns)
        place = f"translate({left + 20 + column * room:.1f} {top + 10 + row * _LINE:.1f})"
        parts.append(tag("g", key + text_at(24, 4, name), transform=place))
    high = top + _LINE * math.ceil(len(names) / columns) + 4
    return figure(max(_LEFT + _PLOT_WIDTH + 12, left + room), high, title, parts)


def _line(number: int, through: Sequence[Point], spots: Sequence[Point], bars: str = "") -> str:
    """The line of that number, with markers at `spots`. Neighbours' markers are solid and hollow in turn."""
    ink = _LINE_COLOURS[number % len(_LINE_COLOURS)]
    path = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in through)
    markers = "".join(f"M{x:.1f} {y:.1f}{_MARKERS[number % len(_MARKERS)]}" for x, y in spots)
    is_hollow = (number + number // len(_MARKERS)) % 2
    dashes = _DASHES[number % len(_DASHES)]
    return (
        tag("path", d=path, stroke=ink, stroke_width=1.5, stroke_dasharray=dashes, fill="none")
        + (bars and tag("path", d=bars, stroke=ink, fill="none"))
        + tag("path", d=markers, stroke=ink, fill="#fff" if is_hollow else ink)
    )


def _level(number: int, left: float, y: float, length: float) -> str:
    dashes = _LEVEL_DASHES[number % len(_LEVEL_DASHES)]
    return tag("path", d=f"M{left} {y:.1f}h{length}", stroke=INK, stroke_width=1.2, stroke_dasharray=dashes)


def line_chart(
    series: Series,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    *,
    log_x: bool | None = None,
    levels: Mapping[str, float] | None = None,
) -> Markup:
    """A line per series. `levels` are broken lines across the whole chart.

    Categories stand in the order given. Without `log_x`, the axis is logarithmic if x spans a factor of 50.
    """
    levels = levels or {}
    lines = {
        name: [(point[0], point[1], point[2] if len(point) > 2 else 0) for point in points]
        for name, points in series.items()
        if points
    }
    readings = [reading for line in lines.values() for reading in line]
    across = _x_axis([x for x, _, _ in readings] or [1], log_x)
    down = _y_axis(
        [*(y + side * error for _, y, error in readings for side in (-1, 1)), *levels.values()] or [1]
    )
    parts, end = _axes(across, down, x_label, y_label)
    parts += [_level(number, _LEFT, down.place(y), _PLOT_WIDTH) for number, y in enumerate(levels.values())]

    # Error bars at one x would hide each other, so the lines stand a little apart.
    apart = min(4, 14 / len(lines)) if any(error for _, _, error in readings) else 0
    for number, line in enumerate(lines.values()):
        shift = apart * (number - (len(lines) - 1) / 2)
        placed = sorted((across.place(x) + shift, y, error) for x, y, error in line)
        spots = [(x, down.place(y)) for x, y, _ in placed]
        bars = "".join(
            f"M{x - 3:.1f} {down.place(y - error):.1f}h6m-3 0V{down.place(y + error):.1f}m-3 0h6"
            for x, y, error in placed
            if error
        )
        parts.append(_line(number, spots, spots, bars))
    keys = [_line(number, [(-18, 0), (18, 0)], [(0, 0)]) for number in range(len(lines))]
    keys += [_level(number, -18, 0, 36) for number in range(len(levels))]
    return _with_legend(title, parts, end, [*lines, *levels], keys)


def bar_chart(values: Mapping[str, float], title: str = "", number_format: str = "{:,}") -> Markup:
    """Horizontal bars in the order given, each with its value."""
    labels, left = _labels(list(values))
    low, high = min([0, *values.values()]), max([0, *values.values()])
    scale, top = 320 / (high - low or 1), _TOP if title else 4
    parts = []
    for number, (label, value) in enumerate(zip(labels, values.values(), strict=True)):
        y, start, length = top + number * _LINE, left + scale * (min(value, 0) - low), scale * abs(value)
        parts.append(text_at(left - 8, y + 11, label, "end"))
        parts.append(tag("rect", x=start, y=y, width=length, height=14, fill=colour(0)))
        parts.append(text_at(start + length + 6, y + 11, number_format.format(value)))
    return figure(left + 400, top + _LINE * len(values), title, parts)


def heat_map(
    counts: Sequence[Sequence[int]], rows: Sequence[str], columns: Sequence[str], title: str = ""
) -> Markup:
    """A table of counts, such as a confusion matrix, shaded by each one's share of its row."""
    (row_labels, left), (column_labels, slant) = _labels(rows), _labels(columns)
    top = (_TOP if title else 8) + round(0.71 * slant)
    wide = max(28, 8 + text_width(str(max(map(max, counts), default=0))))
    parts = []
    for number, label in enumerate(column_labels):
        parts.append(
            text_at(0, 0, label, transform=f"translate({left + wide * (number + 0.5)} {top - 6})rotate(-45)")
        )
    for number, (label, row) in enumerate(zip(row_labels, counts, strict=True)):
        y, total = top + number * _LINE, sum(row)
        parts.append(text_at(left - 8, y + 14, label, "end"))
        parts.append(tag("rect", x=left, y=y, width=wide * len(row), height=_LINE, fill="none", stroke=GRID))
        for place, count in enumerate(row):
            if count:
                x, shade = left + wide * place, 0.06 + 0.94 * count / total
                box = {"width": wide, "height": _LINE, "fill": colour(0), "fill_opacity": f"{shade:.2f}"}
                parts.append(tag("rect", x=x, y=y, **box))
                parts.append(
                    text_at(x + wide / 2, y + 14, str(count), "middle", fill="#fff" if shade > 0.8 else INK)
                )
    return figure(left + wide * len(columns) + 0.71 * slant, top + _LINE * len(rows) + 4, title, parts)
