"""One model of a table, and the formats that it is written in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from textfs_cli.core.errors import look_up
from textfs_cli.report.text import one_line, width
from textfs_cli.store.atomic import output
from textfs_cli.store.versions import MADE_BY


class Number(NamedTuple):
    """A figure that is already formatted."""

    text: str
    bold: bool = False


Cell = str | int | float | Number | None


def percent(share: float, bold: bool = False) -> Number:
    return Number(f"{100 * share:.2f}", bold)


def _shown(cell: Cell) -> Number:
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
    rows: Sequence[Sequence[Cell]]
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


def _aligned(table: Table) -> str:
    def line(row: list[Number]) -> str:
        gaps = (" " * (room - width(cell.text)) for cell, room in zip(row, table.widths, strict=True))
        cells = zip(row, gaps, table.numeric, strict=True)
        return "  ".join(gap + cell.text if right else cell.text + gap for cell, gap, right in cells).rstrip()

    rule = "  ".join("-" * room for room in table.widths)
    lines = [
        one_line(table.title),
        line(table.shown_header),
        rule,
        *map(line, table.shown),
        one_line(table.note),
    ]
    return "\n".join(filter(None, lines))


def as_text(tables: Sequence[Table]) -> bytes:
    return "\n\n".join([*map(_aligned, tables), MADE_BY + "\n"]).encode()


_MARKDOWN_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "\\`*_[]|~$#"} | {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
)


def _markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return one_line(text).translate(_MARKDOWN_ESCAPES)

    def line(row: list[Number]) -> str:
        return f"| {' | '.join(f'**{escaped(text)}**' if bold else escaped(text) for text, bold in row)} |"

    rule = f"|{'|'.join('--:' if right else ':--' for right in table.numeric)}|"
    grid = "\n".join([line(table.shown_header), rule, *map(line, table.shown)])
    return "\n\n".join(
        filter(None, [table.title and f"### {escaped(table.title)}", grid, escaped(table.note)])
    )


def as_markdown(tables: Sequence[Table]) -> bytes:
    return "\n\n".join([*map(_markdown, tables), f"<!-- {MADE_BY} -->\n"]).encode()


def as_latex(tables: Sequence[Table]) -> bytes:
    from textfs_cli.report.latex import latex_tables

    return latex_tables(tables).encode()


def as_html(tables: Sequence[Table]) -> bytes:
    from textfs_cli.report.pages import render_page

    return render_page("tables.html", title="Results", tables=tables).encode()


def as_docx(tables: Sequence[Table]) -> bytes:
    from textfs_cli.report.word import word_tables

    return word_tables(tables)


FORMATS: dict[str, Callable[[Sequence[Table]], bytes]] = {
    "table": as_text,
    "markdown": as_markdown,
    "latex": as_latex,
    "html": as_html,
    "docx": as_docx,
}


def write_tables(path: Path, tables: Sequence[Table], format: str) -> None:
    data = look_up(FORMATS, format, "format")(tables)
    with output(path) as file:
        file.write(data)
