"""The formats that tables are written in."""

from collections.abc import Callable, Sequence
from pathlib import Path

from textfs_cli.core.errors import look_up
from textfs_cli.report.tables import Number, Table
from textfs_cli.report.text import one_line, width
from textfs_cli.store.atomic import output
from textfs_cli.store.versions import MADE_BY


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
    lines = "\n".join([line(table.shown_header), rule, *map(line, table.shown)])
    return "\n\n".join(
        filter(None, [table.title and f"### {escaped(table.title)}", lines, escaped(table.note)])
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
