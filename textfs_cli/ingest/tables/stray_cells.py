"""Closing the gaps in an xlsx sheet, since its reader takes memory for every cell up to the farthest.

One cell typed by accident at XFD5000 would make eight rows cost 3 GB.
"""

import io
import re
import zipfile

_MOST_CELLS = 2_000_000  # A sheet that spans fewer is left as it is.
# <dimension ref="A1:XFD5000"/>
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
# The place of a cell, a row or merged cells: <c r="B7", <row r="7", <mergeCell ref="B7:B9"
_PLACE = re.compile(rb'(<(?:\w+:)?(?:c|row|mergeCell)(?: [^<>]*?)? r(?:ef)?=")([A-Z\d:]+)')
# Such a cell or row follows the one before it, so others cannot be moved around it.
_UNPLACED = re.compile(rb'<(?:\w+:)?(?:c|row)(?=[ />])(?![^<>]* r=")')
_COLUMN_OR_ROW = re.compile(rb"[A-Z]+|\d+")


def without_gaps(workbook: bytes) -> bytes:
    """The workbook, with the unused rows and columns of its vast sheets taken out."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        vast = [name for name in archive.namelist() if _may_be_vast(archive, name)]
        if not vast:
            return workbook
        with zipfile.ZipFile(result := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                copy.writestr(name, _closed_up(archive.read(name)) if name in vast else archive.read(name))
    return result.getvalue()


def _may_be_vast(archive: zipfile.ZipFile, name: str) -> bool:
    if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
        return False
    with archive.open(name) as sheet:
        extent = _EXTENT.search(sheet.read(4096))
    if not extent:
        return True
    # A cell that is really there takes over ten bytes, so a big, full sheet is left alone too.
    most = max(_MOST_CELLS, archive.getinfo(name).file_size // 10)
    return _column_number(extent[1]) * int(extent[2]) > most


def _closed_up(sheet: bytes) -> bytes:
    if _UNPLACED.search(sheet):
        return sheet
    used = set(_COLUMN_OR_ROW.findall(b" ".join(place for _, place in _PLACE.findall(sheet))))
    rows = sorted(filter(bytes.isdigit, used), key=int)
    columns = sorted(filter(bytes.isalpha, used), key=_column_number)
    moved = {row: b"%d" % number for number, row in enumerate(rows, 1)}
    moved |= {column: _column_letters(number) for number, column in enumerate(columns, 1)}
    sheet = _PLACE.sub(lambda tag: tag[1] + _COLUMN_OR_ROW.sub(lambda old: moved[old[0]], tag[2]), sheet)
    return _EXTENT.sub(lambda extent: extent[0].partition(b'"')[0] + b'"A1"', sheet, count=1)


def _column_number(letters: bytes) -> int:
    """
    >>> _column_number(b"XFD"), _column_letters(16384)
    (16384, b'XFD')
    """
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _column_letters(number: int) -> bytes:
    before, last = divmod(number - 1, 26)
    return (_column_letters(before) if before else b"") + bytes([ord("A") + last])
