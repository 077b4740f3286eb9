"""A table for people to read, whatever format it is written in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev
from typing import NamedTuple

from textfs_cli.report.language import language, tr
from textfs_cli.report.text import one_line, width


class Number(NamedTuple):
    """A figure that is already formatted. Its `mark`, such as * or †, is raised and hangs past the digits."""

    text: str
    bold: bool = False
    mark: str = ""


class Marked(NamedTuple):
    """A name with a raised mark, which the table's note explains."""

    text: str
    mark: str


CellValue = str | int | float | Number | Marked | None


def percent(share: float, bold: bool = False, mark: str = "") -> Number:
    return Number(f"{100 * share:.2f}", bold, mark)


def mean_and_sd(shares: Sequence[float], bold: bool = False, mark: str = "") -> Number:
    """In percent, with the sample standard deviation if there are several values.

    >>> mean_and_sd([0.8, 0.82, 0.84]).text, mean_and_sd([0.8]).text
    ('82.00 ± 2.00', '80.00')
    """
    spread = f" ± {percent(stdev(shares)).text}" if len(shares) > 1 else ""
    return Number(percent(fmean(shares)).text + spread, bold, mark)


def sentences(*parts: str) -> str:
    """Join the sentences of a note. Chinese puts no space between them."""
    return ("" if language() == "zh" else " ").join(filter(None, parts))


def _shown(cell: CellValue) -> Number:
    if isinstance(cell, Number):
        return cell
    if isinstance(cell, Marked):
        return Number(one_line(cell.text), mark=cell.mark)
    if isinstance(cell, str) or cell is None:
        return Number(one_line(cell or ""))
    return Number(f"{cell:.4f}" if isinstance(cell, float) else f"{cell:,}")


@dataclass(frozen=True)
class Table:
    """Every `str` is plain text, which each format escapes. Columns without any are aligned as numbers.

    `label` names the table for cross-references, and is the same in every language.
    """

    title: str
    header: Sequence[str | Marked]
    rows: Sequence[Sequence[CellValue]]
    note: str = ""
    label: str = ""

    @cached_property
    def numeric(self) -> list[bool]:
        columns = range(len(self.header))
        return [not any(isinstance(row[at], str | Marked) for row in self.rows) for at in columns]

    @cached_property
    def shown(self) -> list[list[Number]]:
        return [list(map(_shown, row)) for row in self.rows]

    @cached_property
    def shown_header(self) -> list[Number]:
        return list(map(_shown, self.header))

    @property
    def shown_note(self) -> str:
        return self.note and tr("{note}", note=one_line(self.note))

    @cached_property
    def columns(self) -> list[tuple[Number, ...]]:
        """Each with its header first."""
        return list(zip(self.shown_header, *self.shown, strict=True))

    @cached_property
    def longest_marks(self) -> list[str]:
        """Every cell of a column of numbers leaves room for its longest mark, so that the digits line up."""
        return [
            max((cell.mark for cell in column), key=width) if numeric else ""
            for column, numeric in zip(self.columns, self.numeric, strict=True)
        ]

    @cached_property
    def widths(self) -> list[int]:
        return [
            max(width(cell.text) + width(longest or cell.mark) for cell in column)
            for column, longest in zip(self.columns, self.longest_marks, strict=True)
        ]
