"""Charts of counts by year. On a page with a list of papers, their links are searches."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from textfs_cli.report.charts import colour, ticks
from textfs_cli.report.language import tr
from textfs_cli.report.svg import GRID, INK, figure, linked, tag, text_at, text_width
from textfs_cli.report.text import shortened

_TOP, _ROW, _LONGEST_NAME = 32, 21, 40
_MOST_COLUMNS = 25


class YearRow(NamedTuple):
    """`search` lists the row's papers, as {"keyword": "VR"} does."""

    name: str
    counts: Mapping[int, int]
    search: dict[str, object]


def row_names(names: Sequence[str]) -> tuple[list[str], float]:
    """Names cut to a length that leaves room for the chart, and the width that they need."""
    labels = [shortened(name, _LONGEST_NAME) for name in names]
    return labels, max(map(text_width, labels), default=0) + 12


def year_marks(first: int, last: int, room: float) -> range:
    """The years to name on an axis that gives each year `room`."""
    step = next((step for step in (1, 2, 5, 10, 20, 50, 100) if step * room >= 34), 500)
    return range(math.ceil(first / step) * step, last + 1, step)


def papers_by_year(papers: Mapping[int, int], title: str) -> Markup:
    """A column for every year from the first to the last. `papers` must not be empty."""
    first, last, most = min(papers), max(papers), max(papers.values())
    left, high, room = 62, 260, min(72.0, 500 / (last - first + 1))
    wide, bottom = room * (last - first + 1), _TOP + 8 + high
    levels = [level for level in ticks(0, most) if level == int(level)]
    parts = []
    for level in levels:
        y = bottom - high * level / levels[-1]
        parts.append(tag("path", d=f"M{left} {y:.1f}h{wide:.1f}", stroke=GRID if level else INK))
        parts.append(text_at(left - 7, y + 4, f"{level:,.0f}", "end"))
    for year, count in sorted(papers.items()):
        x, tall = left + room * (year - first + 0.5), high * count / levels[-1]
        column = tag(
            "rect", x=x - 0.38 * room, y=bottom - tall, width=0.76 * room, height=tall, fill=colour(0)
        )
        if text_width(str(most), 11) <= room:
            column += text_at(x, bottom - tall - 4, str(count), "middle", font_size=11)
        parts.append(linked(column, {"year": year}, tr("{caption}: {value}", caption=year, value=count)))
    for year in year_marks(first, last, room):
        x = left + room * (year - first + 0.5)
        parts += [
            tag("path", d=f"M{x:.1f} {bottom}v4", stroke=INK),
            text_at(x, bottom + 18, str(year), "middle"),
        ]
    parts.append(text_at(left + wide / 2, bottom + 38, tr("Year"), "middle"))
    parts.append(text_at(-bottom + high / 2, 14, tr("Papers"), "middle", transform="rotate(-90)"))
    return figure(left + wide + 18, bottom + 46, title, parts, role="group")


def periods(first: int, last: int) -> list[range]:
    """Single years or, where those would be too many columns, round periods.

    >>> periods(1988, 2024)[:2], periods(1988, 2024)[-1]
    ([range(1988, 1990), range(1990, 1992)], range(2024, 2025))
    """
    step = next((n for n in (1, 2, 5, 10, 20, 50) if last // n - first // n < _MOST_COLUMNS), 500)
    starts = range(first // step * step, last + 1, step)
    return [range(max(start, first), min(start + step, last + 1)) for start in starts]


def counts_by_year(rows: Sequence[YearRow], papers: Mapping[int, int], title: str) -> Markup:
    """A table of counts, shaded by size, above a row of all `papers` by year, which must not be empty."""
    columns = periods(min(papers), max(papers))
    heads = [str(span[0]) if len(span) == 1 else f"{span[0]}–{span[-1]}" for span in columns]
    labels, left = row_names([*(row.name for row in rows), tr("All papers")])
    *cells, totals = (
        [sum(map(Counter(counts).__getitem__, span)) for span in columns]
        for counts in (*(row.counts for row in rows), papers)
    )
    most = max(map(max, cells), default=1)
    wide = max(34.0, text_width(str(max(totals))) + 6, min(64.0, 480 / len(columns)))
    is_slanted = max(map(text_width, heads)) > wide - 4
    top = _TOP + (56 if is_slanted else 16)
    parts = []
    for place, head in enumerate(heads):
        x = left + wide * (place + 0.5)
        slant = f"translate({x - 4:.1f} {top - 6})rotate(-45)"
        parts.append(
            text_at(0, 0, head, transform=slant) if is_slanted else text_at(x, top - 6, head, "middle")
        )
    for number, (row, label, counts) in enumerate(zip(rows, labels, cells, strict=False)):
        y = top + number * _ROW
        parts.append(linked(text_at(left - 8, y + 15, label, "end"), row.search, row.name))
        parts.append(tag("path", d=f"M{left:.1f} {y}h{wide * len(columns):.1f}", stroke=GRID))
        for place, (span, count) in enumerate(zip(columns, counts, strict=True)):
            if count:
                cell = _shaded_cell(left + wide * place, y, wide, count, count / most)
                parts.append(linked(cell, row.search | {"year": span[0]}) if len(span) == 1 else cell)
    y = top + len(rows) * _ROW
    parts.append(tag("path", d=f"M{left:.1f} {y}h{wide * len(columns):.1f}", stroke=INK))
    parts.append(text_at(left - 8, y + 15, labels[-1], "end"))
    parts += [text_at(left + wide * (at + 0.5), y + 15, str(n), "middle") for at, n in enumerate(totals)]
    right = left + wide * len(columns) + (36 if is_slanted else 4)
    return figure(right, y + _ROW + 4, title, parts, role="group")


def _shaded_cell(x: float, y: float, wide: float, count: int, share: float) -> str:
    shade = 0.95 * math.sqrt(share)
    box = tag("rect", x=x, y=y, width=wide, height=_ROW, fill=colour(0), fill_opacity=f"{shade:.2f}")
    return box + text_at(x + wide / 2, y + 15, str(count), "middle", fill="#fff" if shade > 0.7 else INK)
