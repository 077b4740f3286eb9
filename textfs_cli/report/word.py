"""Tables as a Word file, in the three-line style that Chinese journals ask for."""

import io
from collections.abc import Sequence
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docx import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt

from textfs_cli.report.tables import Table
from textfs_cli.report.text import one_line
from textfs_cli.store.versions import MADE_BY

_A4, _MARGIN = (Mm(210), Mm(297)), Mm(20)
_FONT_POINTS, _SMALLEST_POINTS = 9.0, 5.0
# A character's width as a share of the font size, and a cell's two margins in points.
_CHARACTER, _PADDING = 0.56, 11.5
_PAGE_ROWS = 25
# Word measures rules in eighths of a point.
_OUTER_RULE, _INNER_RULE = 12, 6


def word_tables(tables: Sequence[Table]) -> bytes:
    document = Document()
    document.core_properties.author, document.core_properties.comments = "", MADE_BY
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(_FONT_POINTS)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "宋体")
    normal.paragraph_format.space_before = normal.paragraph_format.space_after = Pt(1.5)
    normal.paragraph_format.line_spacing = 1
    title = document.styles.add_style("Table Title", WD_STYLE_TYPE.PARAGRAPH)
    title.base_style, title.font.bold = normal, True
    title.paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    title.paragraph_format.space_before, title.paragraph_format.keep_with_next = Pt(14), True

    page = document.sections[0]
    page.left_margin = page.right_margin = _MARGIN
    page.page_width, page.page_height = _A4
    if any(_font_points(table, _A4[0]) < _FONT_POINTS - 1.5 for table in tables):
        page.orientation, page.page_height, page.page_width = WD_ORIENT.LANDSCAPE, *_A4
    for table in tables:
        document.add_paragraph(one_line(table.title), title)
        _add_table(document, table, _font_points(table, page.page_width))
        document.add_paragraph(one_line(table.note)).alignment = WD_ALIGN_PARAGRAPH.CENTER
    saved = io.BytesIO()
    document.save(saved)
    return _undated(saved)


def _font_points(table: Table, page_width: Any) -> float:
    """The largest size, in Word's half points, at which no cell wraps."""
    room = page_width.pt - 2 * _MARGIN.pt - _PADDING * len(table.widths)
    fitting = int(2 * room / (_CHARACTER * max(sum(table.widths), 1))) / 2
    return max(min(fitting, _FONT_POINTS), _SMALLEST_POINTS)


def _add_table(document: Any, table: Table, points: float) -> None:
    word_table = document.add_table(0, len(table.header))
    word_table.alignment, word_table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, characters in zip(word_table.columns, table.widths, strict=True):
        column.width = Pt(characters * _CHARACTER * points + _PADDING)
    # Written as XML, since python-docx spends hundreds of calls on each cell.
    widths = [column.width.twips for column in word_table.columns]
    keep = "<w:keepNext/>" if len(table.rows) <= _PAGE_ROWS else ""
    size = "" if points == _FONT_POINTS else f'<w:sz w:val="{round(2 * points)}"/>'
    for number, cells in enumerate([table.shown_header, *table.shown]):
        rules = {"top": _OUTER_RULE, "bottom": _INNER_RULE} if number == 0 else {}
        if number == len(table.rows):
            rules["bottom"] = _OUTER_RULE
        row = ["<w:trPr><w:tblHeader/></w:trPr>"] if number == 0 else []  # repeated on each page
        for (text, bold), twips, right in zip(cells, widths, table.numeric, strict=True):
            layout = keep + ('<w:jc w:val="right"/>' if right else "")
            font = ("<w:b/>" if bold else "") + size
            row.append(
                f'<w:tc><w:tcPr><w:tcW w:type="dxa" w:w="{twips}"/>{_borders(rules)}</w:tcPr>'
                f"<w:p><w:pPr>{layout}</w:pPr><w:r><w:rPr>{font}</w:rPr>"
                f'<w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p></w:tc>'
            )
        word_table._tbl.append(parse_xml(f"<w:tr {nsdecls('w')}>{''.join(row)}</w:tr>"))


def _borders(rules: dict[str, int]) -> str:
    sides = "".join(f'<w:{side} w:val="single" w:sz="{size}"/>' for side, size in rules.items())
    return sides and f"<w:tcBorders>{sides}</w:tcBorders>"


def _undated(saved: io.BytesIO) -> bytes:
    """The same archive without the time of saving, and signed where a reader looks first."""
    result = io.BytesIO()
    with ZipFile(saved) as source, ZipFile(result, "w") as archive:
        archive.comment = MADE_BY.encode()
        for name in source.namelist():
            archive.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return result.getvalue()
