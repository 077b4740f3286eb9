"""A table for people to read, whatever format it is written in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from textfs_cli.report.text import one_line, width


class Number(NamedTuple):
    """A figure that is already formatted."""

    text: str
    bold: bool = False


CellValue = str | int | float | Number | None


def percent(share: float, bold: bool = False) -> Number:
    return Number(f"{100 * share:.2f}", bold)


def _shown(cell: CellValue) -> Number:
    if isinstance(cell, Number):
        return cell
    if isinstance(cell, str) or cell is None:
        return Number(one_line(cell or ""))
    return Number(f"{cell:.4f}" if isinstance(cell, float) else f"{cell:,}")


@dataclass(frozen=True)
class Table:
    """Every `str` is plain text, which each format escapes. Columns without any are aligned as numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[CellValue]]
    note: str = ""

    @cached_property
    def numeric(self) -> list[bool]:
        return [not any(isinstance(row[at], str) for row in self.rows) for at in range(len(self.header))]

    @cached_property
    def shown(self) -> list[list[Number]]:
        return [list(map(_shown, row)) for row in self.rows]

    @cached_property
    def shown_header(self) -> list[Number]:
        return list(map(_shown, self.header))

    @cached_property
    def widths(self) -> list[int]:
        columns = zip(self.shown_header, *self.shown, strict=True)
        return [max(width(cell.text) for cell in column) for column in columns]
