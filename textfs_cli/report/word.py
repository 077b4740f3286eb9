"""Tables as a Word file, in the three-line style that Chinese journals ask for."""

import io
from collections.abc import Sequence
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from textfs_cli.report.language import language, tr
from textfs_cli.report.page_fit import COLUMN_WIDTH, Part, fitted
from textfs_cli.report.tables import Number, Table
from textfs_cli.report.text import one_line, width
from textfs_cli.store.versions import MADE_BY

_A4, _MARGIN = (Mm(210), Mm(297)), Mm(20)
_ONE_COLUMN, _BOTH_COLUMNS = Mm(80), Mm(170)
# 小五 and 六号, the sizes of tables and their notes in Chinese journals.
_FONT_POINTS, _NOTE_POINTS = 9.0, 7.5
# As shares of the font size: the width of a character, and of a mark, which is smaller.
_CHARACTER, _MARK = 0.5, 0.33
# In points: a cell's margin on each side, and what the cell has in all beyond its characters.
_CELL_MARGIN, _PADDING, _ROOMY_PADDING = 1, 5.5, 14
_PAGE_ROWS = 25
# Word measures rules in eighths of a point.
_OUTER_RULE, _INNER_RULE = 12, 6


def word_tables(tables: Sequence[Table]) -> bytes:
    document = _blank_document()
    for number, table in enumerate(tables, 1):
        parts = fitted(table)
        for part in parts:
            _add_caption(document, table.title, number, is_continued=part is not parts[0])
            table_points = _add_table(document, part)
        _add_note(document, table.shown_note, table_points)
    saved = io.BytesIO()
    document.save(saved)
    return _undated(saved)


def _blank_document() -> Any:
    document = Document()
    document.core_properties.author, document.core_properties.comments = "", MADE_BY
    page = document.sections[0]
    page.left_margin = page.right_margin = _MARGIN
    page.page_width, page.page_height = _A4

    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(_FONT_POINTS)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "宋体")
    normal.element.rPr.append(parse_xml(f'<w:lang {nsdecls("w")} w:eastAsia="zh-CN"/>'))
    normal.paragraph_format.space_before = normal.paragraph_format.space_after = Pt(1.5)
    normal.paragraph_format.line_spacing = 1

    caption = document.styles["Caption"]
    caption.font.color.rgb = RGBColor(0, 0, 0)
    caption.paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    caption.paragraph_format.space_before, caption.paragraph_format.keep_with_next = Pt(14), True
    note = document.styles.add_style("Table Note", WD_STYLE_TYPE.PARAGRAPH)
    note.base_style, note.font.size = normal, Pt(_NOTE_POINTS)
    return document


def _add_caption(document: Any, title: str, number: int, is_continued: bool) -> None:
    """With the field that Insert Caption uses, so that Word renumbers it and can refer to it."""
    name = tr("Table")
    paragraph = document.add_paragraph(f"{name} ", "Caption")
    # The switch \c repeats the last number.
    instruction = f" SEQ {name} " + (r"\c " if is_continued else "") + r"\* ARABIC "
    for content in (
        '<w:fldChar w:fldCharType="begin"/>',
        f'<w:instrText xml:space="preserve">{instruction}</w:instrText>',
        '<w:fldChar w:fldCharType="separate"/>',
        f"<w:t>{number}</w:t>",
        '<w:fldChar w:fldCharType="end"/>',
    ):
        paragraph._p.append(parse_xml(f"<w:r {nsdecls('w')}>{content}</w:r>"))
    title = tr("{title} (continued)", title=title) if is_continued else title
    paragraph.add_run(("\u3000" if language() == "zh" else ". ") + one_line(title))


def _add_note(document: Any, note: str, table_points: float) -> None:
    """Centred under a narrow table. Indents would not survive being pasted into a column."""
    paragraph = document.add_paragraph(note, "Table Note")
    if table_points < 0.9 * _BOTH_COLUMNS.pt:
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER


def _column_points(part: Part) -> tuple[float, list[float]]:
    """The largest font size at which the part fits one column, or else both; and its columns' widths."""
    room = (_ONE_COLUMN if part.width <= COLUMN_WIDTH else _BOTH_COLUMNS).pt
    columns, ems = len(part.widths), _CHARACTER * max(sum(part.widths), 1)
    points = min(int(2 * (room - _PADDING * columns) / ems) / 2, _FONT_POINTS)
    padding = min((room - ems * points) / columns, _ROOMY_PADDING)
    return points, [characters * _CHARACTER * points + padding for characters in part.widths]


def _add_table(document: Any, part: Part) -> float:
    """Returns its width in points."""
    table, (points, widths) = part.table, _column_points(part)
    word_table = document.add_table(0, len(table.header))
    word_table.alignment, word_table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, column_points in zip(word_table.columns, widths, strict=True):
        column.width = Pt(column_points)
    sides = "".join(f'<w:{side} w:w="{Pt(_CELL_MARGIN).twips}" w:type="dxa"/>' for side in ("left", "right"))
    margins = parse_xml(f"<w:tblCellMar {nsdecls('w')}>{sides}</w:tblCellMar>")
    word_table._tbl.tblPr.insert_element_before(margins, "w:tblLook")

    # Written as XML, since python-docx spends hundreds of calls on each cell.
    columns = [
        (Pt(column_points).twips, right, mark)
        for column_points, right, mark in zip(widths, table.numeric, table.longest_marks, strict=True)
    ]
    keep = "<w:keepNext/>" if len(table.rows) <= _PAGE_ROWS else ""
    for number, cells in enumerate([table.shown_header, *table.shown]):
        rules = {"top": _OUTER_RULE, "bottom": _INNER_RULE} if number == 0 else {}
        if number == len(table.rows):
            rules["bottom"] = _OUTER_RULE
        frame = _borders(rules) + '<w:vAlign w:val="center"/>'
        row = ["<w:trPr><w:tblHeader/></w:trPr>"] if number == 0 else []  # repeated on each page
        for cell, (twips, right, mark) in zip(cells, columns, strict=True):
            layout = keep + (_right_aligned(cell, mark, points) if right else "")
            row.append(
                f'<w:tc><w:tcPr><w:tcW w:type="dxa" w:w="{twips}"/>{frame}</w:tcPr>'
                f"<w:p><w:pPr>{layout}</w:pPr>{_runs(cell, points)}</w:p></w:tc>"
            )
        word_table._tbl.append(parse_xml(f"<w:tr {nsdecls('w')}>{''.join(row)}</w:tr>"))
    return sum(widths)


def _right_aligned(cell: Number, longest_mark: str, points: float) -> str:
    missing = width(longest_mark) - width(cell.mark)
    indent = f'<w:ind w:right="{Pt(missing * _MARK * points).twips}"/>' if missing else ""
    return indent + '<w:jc w:val="right"/>'


def _runs(cell: Number, points: float) -> str:
    size = "" if points == _FONT_POINTS else f'<w:sz w:val="{round(2 * points)}"/>'
    runs = [(cell.text, ("<w:b/>" if cell.bold else "") + size)]
    if cell.mark:
        runs.append((cell.mark, size + '<w:vertAlign w:val="superscript"/>'))
    return "".join(
        f'<w:r><w:rPr>{font}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'
        for text, font in runs
    )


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
