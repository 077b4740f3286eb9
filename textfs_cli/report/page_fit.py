"""Fitting a table to a two-column page, in type that can still be read.

Widths are in characters, of which a Chinese one counts as two.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from textfs_cli.report.tables import Table
from textfs_cli.report.text import width

# What one column and both columns hold in small type, and the gap between two cells.
COLUMN_WIDTH, PAGE_WIDTH, _GAP = 58, 126, 1.5
# Names and headers wrap at the first of these with which the table fits the page.
_WRAP_AT = ((60, 24), (40, 16), (28, 12), (20, 12))
_MOST_KEY_COLUMNS = 3


class Part(NamedTuple):
    """As much of a table as one page takes. A cell that is wider than its column wraps."""

    table: Table
    widths: list[int]

    @property
    def width(self) -> float:
        return _total(self.widths)


def fitted(table: Table, most_lines: int | None = None) -> list[Part]:
    """The table whole if it fits; else in parts, each of which repeats the columns that name the rows."""
    for name_width, header_width in _WRAP_AT:
        widths = _wrapped_widths(table, name_width, header_width)
        if _total(widths) <= PAGE_WIDTH:
            break
    parts = []
    for columns in _column_groups(table, widths):
        for rows in _row_groups(table, columns, widths, most_lines):
            header = [table.header[at] for at in columns]
            cells = [[table.rows[row][at] for at in columns] for row in rows]
            parts.append(Part(replace(table, header=header, rows=cells), [widths[at] for at in columns]))
    return parts


def _total(widths: Sequence[int]) -> float:
    return sum(widths) + _GAP * len(widths)


def _wrapped_widths(table: Table, name_width: int, header_width: int) -> list[int]:
    widths = []
    for (header, *cells), whole, mark, numeric in zip(
        table.columns, table.widths, table.longest_marks, table.numeric, strict=True
    ):
        if numeric:
            figures = max((width(cell.text + mark) for cell in cells), default=0)
            widths.append(min(whole, max(figures, header_width)))
        else:
            widths.append(
                min(max(_name_width(cell.text + cell.mark) for cell in (header, *cells)), name_width)
            )
    return widths


def _name_width(name: str) -> int:
    """Capitals and m and w are about half as wide again as digits.

    >>> _name_width("THUCNews"), _name_width("chi")
    (11, 3)
    """
    return width(name) + math.ceil(sum(letter.isupper() or letter in "mw" for letter in name) / 2)


def _column_groups(table: Table, widths: list[int]) -> list[list[int]]:
    """The fewest groups that fit, of nearly equal size."""
    names = table.numeric.index(True) if any(table.numeric) else 1
    keys = list(range(min(max(names, 1), _MOST_KEY_COLUMNS)))
    others = list(range(len(keys), len(widths)))
    for number in range(1, len(others) + 1):
        size = math.ceil(len(others) / number)
        groups = [keys + others[start : start + size] for start in range(0, len(others), size)]
        if size == 1 or all(_total([widths[at] for at in group]) <= PAGE_WIDTH for group in groups):
            return groups
    return [keys]


def _row_groups(
    table: Table, columns: list[int], widths: list[int], most_lines: int | None
) -> Iterator[list[int]]:
    heights = [
        max(math.ceil(width(row[at].text) / (widths[at] or 1)) or 1 for at in columns) for row in table.shown
    ]
    # Equal shares, so that no last part is a row or two.
    share = sum(heights) / math.ceil(sum(heights) / most_lines) if most_lines and heights else math.inf
    rows: list[int] = []
    lines = 0
    for row, height in enumerate(heights):
        if lines >= share:
            yield rows
            rows, lines = [], 0
        rows.append(row)
        lines += height
    yield rows
