"""The formats that tables are written in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from textfs_cli.core.errors import look_up
from textfs_cli.report.language import tr
from textfs_cli.report.tables import Number, Table
from textfs_cli.report.text import one_line, width
from textfs_cli.store.atomic import is_stream, output
from textfs_cli.store.versions import MADE_BY


def _aligned(table: Table) -> str:
    def line(row: list[Number]) -> str:
        cells = []
        for cell, room, right, mark in zip(
            row, table.widths, table.numeric, table.longest_marks, strict=True
        ):
            text = cell.text + cell.mark + " " * (width(mark) - width(cell.mark))
            gap = " " * (room - width(text))
            cells.append(gap + text if right else text + gap)
        return "  ".join(cells).rstrip()

    rule = "  ".join("-" * room for room in table.widths)
    lines = [
        one_line(table.title),
        line(table.shown_header),
        rule,
        *map(line, table.shown),
        table.shown_note,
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
        cells = (
            (f"**{escaped(text)}**" if bold else escaped(text)) + escaped(mark) for text, bold, mark in row
        )
        return f"| {' | '.join(cells)} |"

    rule = f"|{'|'.join('--:' if right else ':--' for right in table.numeric)}|"
    lines = "\n".join([line(table.shown_header), rule, *map(line, table.shown)])
    return "\n\n".join(
        filter(None, [table.title and f"### {escaped(table.title)}", lines, escaped(table.shown_note)])
    )


def as_markdown(tables: Sequence[Table]) -> bytes:
    return "\n\n".join([*map(_markdown, tables), f"<!-- {MADE_BY} -->\n"]).encode()


def as_latex(tables: Sequence[Table]) -> bytes:
    from textfs_cli.report.latex import latex_tables

    return latex_tables(tables).encode()


def as_html(tables: Sequence[Table]) -> bytes:
    from textfs_cli.report.pages import render_page

    return render_page("tables.html", title=tr("Results"), tables=tables).encode()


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
    if not is_stream(path):  # so that the tables of several files can stand in one paper
        tables = [replace(table, label=f"{path.stem}:{table.label}") for table in tables]
    data = look_up(FORMATS, format, "format")(tables)
    with output(path) as file:
        file.write(data)
