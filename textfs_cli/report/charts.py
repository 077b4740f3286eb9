"""Charts as SVG whose labels are real text, so that Chinese needs a font only where it is read.

Each function returns markup that stands in a page or, as it is, in an .svg file.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from textfs_cli.report.text import one_line, shortened, width
from textfs_cli.store.versions import MADE_BY

Point = tuple[float, float]
Series = Mapping[str, Sequence[Point]]

# The first seven are Okabe and Ito's, which colour-blind readers can tell apart.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#7b4fa3", "#8c613c"),
    *("#9aa400", "#b0173f", "#00a5b5", "#8a94a0", "#f08f84", "#2b3f8c", "#74c476", "#b39ddb", "#c9a66b"),
    *("#1b5e20", "#e7298a"),
)
# Lines differ in their markers too, for journals that print in grey.
_MARKERS = (
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3-3h6v6h-6z",
    "m0-4.5l4 7.5h-8z",
    "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z",
    "m0 4.5l4-7.5h-8z",
    "m-1-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z",
)
_FONTS = "Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
_INK, _GRID = "#1f2933", "#e4e8ec"
_CHARACTER, _LINE, _LONGEST_LABEL = 7, 20, 40
_LEFT, _TOP, _BELOW = 58, 32, 46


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


def _tag(name: str, content: str = "", /, **attributes: object) -> str:
    pairs = (
        (key.replace("_", "-"), round(v, 1) if isinstance(v, float) else v) for key, v in attributes.items()
    )
    start = name + "".join(f' {key}="{escape(value)}"' for key, value in pairs)
    return f"<{start}>{content}</{name}>" if content else f"<{start}/>"


def _text(x: float, y: float, text: str, anchor: str = "start", **attributes: object) -> str:
    return (
        _tag("text", str(escape(one_line(text))), x=x, y=y, text_anchor=anchor, **attributes) if text else ""
    )


def _svg(wide: float, high: float, title: str, parts: Sequence[str]) -> Markup:
    wide, high = math.ceil(max(wide, 16 + 8 * width(title))), math.ceil(high)
    heading = [f"<!-- {MADE_BY} -->", _text(4, 16, title, font_size=13, font_weight="bold")]
    content = "\n".join(filter(None, [*heading, *parts]))
    frame = {"width": wide, "height": high, "viewBox": f"0 0 {wide} {high}", "role": "img"}
    look = {"font_family": _FONTS, "font_size": 12, "fill": _INK, "aria_label": one_line(title)}
    return Markup(_tag("svg", content, xmlns="http://www.w3.org/2000/svg", **frame, **look) + "\n")


def _labels(names: Sequence[str]) -> tuple[list[str], int]:
    """Names cut to a length that leaves room for the chart, and the width that they need."""
    labels = [shortened(name, _LONGEST_LABEL) for name in names]
    return labels, _CHARACTER * max(map(width, labels), default=0) + 12


class _Plot(NamedTuple):
    """Axes as drawn, and where a point falls on them."""

    parts: list[str]
    place: Callable[[Point], str]


def _axes(series: Series, x_label: str, y_label: str, size: Point, log_x: bool = False) -> _Plot:
    xs, ys = zip(*([point for points in series.values() for point in points] or [(1, 1)]), strict=True)
    x_ticks = sorted(set(xs)) if log_x else ticks(min(xs), max(xs))
    y_ticks = ticks(min(ys), max(ys))
    warp: Callable[[float], float] = math.log if log_x else float
    first, last = warp(x_ticks[0]), warp(x_ticks[-1])
    wide, bottom = size[0], _TOP + size[1]

    def across(x: float) -> float:
        return _LEFT + 16 + (wide - 32) * ((warp(x) - first) / (last - first) if last > first else 0.5)

    def down(y: float) -> float:
        return bottom - size[1] * (y - y_ticks[0]) / (y_ticks[-1] - y_ticks[0])

    parts = []
    for y in y_ticks:
        parts.append(_tag("path", d=f"M{_LEFT} {down(y):.1f}h{wide}", stroke=_GRID))
        parts.append(_text(_LEFT - 7, down(y) + 4, f"{y:,.10g}", "end"))
    free_from = 0.0
    for x in x_ticks:
        label = f"{x:,.10g}"
        parts.append(_tag("path", d=f"M{across(x):.1f} {bottom}v4", stroke=_INK))
        if across(x) - _CHARACTER * len(label) / 2 >= free_from:
            parts.append(_text(across(x), bottom + 18, label, "middle"))
            free_from = across(x) + _CHARACTER * len(label) / 2 + 4
    parts += [
        _tag("path", d=f"M{_LEFT} {_TOP}V{bottom}h{wide}", stroke=_INK, fill="none"),
        _text(_LEFT + wide / 2, bottom + 38, x_label, "middle"),
        _text(-_TOP - size[1] / 2, 14, y_label, "middle", transform="rotate(-90)"),
    ]
    return _Plot(parts, lambda point: f"{across(point[0]):.1f} {down(point[1]):.1f}")


def _with_legend(
    title: str, size: Point, parts: list[str], names: Sequence[str], keys: Sequence[str]
) -> Markup:
    """Finish a plot. Each of `keys` is a sample of its series, drawn around the origin."""
    labels, room = _labels(names)
    left = _LEFT + size[0] + 28
    for number, (label, key) in enumerate(zip(labels, keys, strict=True)):
        place = f"translate({left} {_TOP + 8 + number * _LINE})"
        parts.append(_tag("g", key + _text(18, 4, label), transform=place))
    return _svg(left + 18 + room, _TOP + max(size[1] + _BELOW, _LINE * len(names)), title, parts)


def _line(through: list[str], spots: list[str], marker: str, pen: Mapping[str, object]) -> str:
    markers = "".join(f"M{spot}{marker}" for spot in spots)
    return _tag("path", d="M" + "L".join(through), **pen) + _tag("path", d=markers, fill=pen["stroke"])


def line_chart(
    series: Series,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    *,
    log_x: bool = False,
    levels: Mapping[str, float] | None = None,
) -> Markup:
    """A line per series. `log_x` puts a tick at each x; `levels` are dashed lines across the whole chart."""
    size = (340, 240)
    xs = [x for points in series.values() for x, _ in points] or [1]
    flat = {name: [(min(xs), y), (max(xs), y)] for name, y in (levels or {}).items()}
    parts, place = _axes({**series, **flat}, x_label, y_label, size, log_x)
    keys = []
    for number, (name, points) in enumerate([*series.items(), *flat.items()]):
        places = [place(point) for point in sorted(points)]
        marker = _MARKERS[number % len(_MARKERS)]
        pen = {"stroke": colour(number), "stroke_width": 1.6, "fill": "none"}
        if name in flat:
            pen["stroke_dasharray"], marker = "5 3", ""
            places = [f"{x} {places[0].split()[1]}" for x in (_LEFT, _LEFT + size[0])]
        parts.append(_line(places, places, marker, pen))
        keys.append(_line(["-12 0", "12 0"], ["0 0"], marker, pen))
    return _with_legend(title, size, parts, [*series, *flat], keys)


def bar_chart(values: Mapping[str, float], title: str = "", number_format: str = "{:,}") -> Markup:
    """Horizontal bars in the order given, each with its value."""
    labels, left = _labels(list(values))
    low, high = min([0, *values.values()]), max([0, *values.values()])
    scale, top = 320 / (high - low or 1), _TOP if title else 4
    parts = []
    for number, (label, value) in enumerate(zip(labels, values.values(), strict=True)):
        y, start, length = top + number * _LINE, left + scale * (min(value, 0) - low), scale * abs(value)
        parts.append(_text(left - 8, y + 11, label, "end"))
        parts.append(_tag("rect", x=start, y=y, width=length, height=14, fill=colour(0)))
        parts.append(_text(start + length + 6, y + 11, number_format.format(value)))
    return _svg(left + 400, top + _LINE * len(values), title, parts)


def heat_map(
    counts: Sequence[Sequence[int]], rows: Sequence[str], columns: Sequence[str], title: str = ""
) -> Markup:
    """A table of counts, such as a confusion matrix, shaded by each one's share of its row."""
    (row_labels, left), (column_labels, slant) = _labels(rows), _labels(columns)
    top = (_TOP if title else 8) + round(0.71 * slant)
    wide = max(28, 8 + _CHARACTER * len(str(max(map(max, counts), default=0))))
    parts = []
    for number, label in enumerate(column_labels):
        parts.append(
            _text(0, 0, label, transform=f"translate({left + wide * (number + 0.5)} {top - 6})rotate(-45)")
        )
    for number, (label, row) in enumerate(zip(row_labels, counts, strict=True)):
        y, total = top + number * _LINE, sum(row)
        parts.append(_text(left - 8, y + 14, label, "end"))
        parts.append(
            _tag("rect", x=left, y=y, width=wide * len(row), height=_LINE, fill="none", stroke=_GRID)
        )
        for place, count in enumerate(row):
            if count:
                x, shade = left + wide * place, 0.06 + 0.94 * count / total
                box = {"width": wide, "height": _LINE, "fill": colour(0), "fill_opacity": f"{shade:.2f}"}
                parts.append(_tag("rect", x=x, y=y, **box))
                parts.append(
                    _text(x + wide / 2, y + 14, str(count), "middle", fill="#fff" if shade > 0.65 else _INK)
                )
    return _svg(left + wide * len(columns) + 0.71 * slant, top + _LINE * len(rows) + 4, title, parts)
