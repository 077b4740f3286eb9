"""The rows of delimited text, a workbook or an HTML table, as strings."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.limits import check_archive
from textfs_cli.ingest.tables.stray_cells import without_gaps
from textfs_cli.store.csv_files import unguard

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

Row = list[str]

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# In order of preference: a comma is likelier than a tab or a semicolon to be part of a value.
_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\0"
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_LINES = 100
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'(?<![^\t;,|\r\n ])"(?:[^"]++|"")*+"?')
# The line that opens or closes a block copied from Markdown, such as ```csv.
CODE_FENCE = re.compile(r"(?:`{3,}|~{3,}) ?[a-z]*")
# What a failed formula leaves in a CSV. In a workbook, such a cell is read as empty too.
_FORMULA_ERRORS = frozenset(("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"))


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_sheets(
    data: bytes, suffix: str, encoding: str | None, split: bool = True
) -> Iterator[Iterator[Row]]:
    """The non-blank rows of each sheet, cells stripped. Without `split`, a line of text is one cell.

    The content says which kind of file it is, because an `.xls` is as often HTML or tab-separated text.
    """
    if is_workbook(data):
        return map(_tidy, _workbook_sheets(data))
    text = decode(data, encoding)
    if suffix.lower() in (".xls", ".xlsx", ".htm", ".html") and re.match(r"\s*<", text):
        return map(_tidy, _html_sheets(text))
    if declared := _SEPARATOR_LINE.match(text):
        text, separator = "\n" + text[declared.end() :], declared[1]
    else:
        separator = _find_separator(text, "\t" if suffix.lower() == ".tsv" else ",")
    return iter([_tidy(_delimited_rows(text, separator if split else _NO_SEPARATOR))])


def _tidy(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        cells = list(map(str.strip, row))
        joined = "".join(cells)
        if "#" in joined:
            cells = ["" if cell in _FORMULA_ERRORS else cell for cell in cells]
            joined = "".join(cells)
        if CODE_FENCE.fullmatch(joined):
            continue
        if "'" in joined or "=" in joined or "\ufeff" in joined:
            yield [_plain(cell) if cell.startswith(("'", "=", "\ufeff")) else cell for cell in cells]
        elif joined:
            yield cells


def _plain(cell: str) -> str:
    """Undo the two ways to keep Excel from computing a cell, and drop the mark that joined files leave."""
    if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2:
        return cell[2:-1]
    return unguard(cell.lstrip("\ufeff"))


def _find_separator(text: str, usual: str) -> str:
    """The separator that, outside quotes, is on most lines and most often in equal numbers."""
    sample = _QUOTED_CELL.sub("", text[:_SAMPLE_CHARACTERS])
    lines = re.split(r"[\r\n]+", sample, maxsplit=_SAMPLE_LINES)[:_SAMPLE_LINES]

    def evidence(separator: str) -> int:
        # Padding, as in "a,\tb", separates nothing.
        unpadded = (re.sub(r"(?<=[,;|])\t|\t(?=[,;|])", "", line) for line in lines)
        counts = Counter(line.count(separator) for line in (lines if separator == usual else unpadded))
        del counts[0]
        return counts.total() + max(counts.values(), default=0)

    if usual == "\t" and "\t" in sample:
        return usual
    best = max(_SEPARATORS, key=evidence)
    # A stray semicolon in a one-column list is no separator.
    return best if evidence(best) >= len(lines) / 2 else usual


def _delimited_rows(text: str, separator: str) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)  # a cell may hold a thesis; this is the most that Windows takes
    lines = io.StringIO(text, newline="").readlines()
    start = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        done = 0
        try:
            for row in reader:
                done = reader.line_num
                yield row
            return
        except csv.Error as error:
            line = lines[start + done]
            if separator in ("\t", _NO_SEPARATOR):  # often written with no quoting at all
                yield line.split(separator)
            elif line.count('"') % 2 == 0:  # a cell that merely starts with a quotation
                yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            else:
                raise InputError(
                    f'line {start + done + 1}: a cell opens with " and is not closed; '
                    'close it, and write "" for a quotation mark inside a cell'
                ) from error
            start += done + 1


def _workbook_sheets(data: bytes) -> Iterator[Iterable[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            check_archive(data)
            data = without_gaps(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                yield _sheet_rows(book.get_sheet_by_name(sheet.name, load_merged_cells=True))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            "the workbook is damaged, has a password or spans too many cells; copy its table to a new one"
        ) from error


def _sheet_rows(sheet: "CalamineSheet") -> Iterator[Row]:
    rows = sheet.to_python()
    top, left = sheet.start or (0, 0)
    # A label merged down over several rows belongs to each.
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        if 0 <= first - top < len(rows) and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return (list(map(_as_shown, row)) for row in rows if row.count("") < len(row))


def _as_shown(value: object) -> str:
    """
    >>> _as_shown(2019.0), _as_shown(0.1 + 0.2), _as_shown(True)
    ('2019', '0.3', 'TRUE')
    """
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _html_sheets(text: str) -> Iterator[Iterable[Row]]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(text)
    for line_break in page.css("br"):
        line_break.replace_with("\n")
    rows = [[cell.text() for cell in row.iter() if cell.tag in ("td", "th")] for row in page.css("tr")]
    if not rows:
        raise InputError("holds markup but no table; open it in Excel and save it as xlsx")
    yield rows
