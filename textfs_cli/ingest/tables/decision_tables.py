"""Decision tables: an ARFF file or a spreadsheet whose last column is the decision."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.errors import InputError, naming
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.decoding import decode, decode_unchecked
from textfs_cli.ingest.files import read_bytes
from textfs_cli.ingest.folders import source
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.tables.arff import is_arff, read_arff
from textfs_cli.ingest.tables.headers import filled_cells, read_table_rows
from textfs_cli.ingest.tables.records import SHEET_SUFFIXES, is_corpus_table
from textfs_cli.ingest.tables.sheets import Row, is_workbook

_MISSING = "?"
# With a leading zero it is a code, and 007 is not 7.
_NUMBER = re.compile(r"[+-]?(?!0\d)(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?")
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum|合计|总计|小计", re.IGNORECASE)


class DecisionTable(NamedTuple):
    """`values` is (rows, attributes). Each column's values are numbered from 0; a missing one is a value."""

    attributes: list[str]
    values: NDArray[np.intp]
    decision: str
    decisions: NDArray[np.intp]


def holds_decision_table(path: Path, options: ReadOptions) -> bool:
    """True of an ARFF file, and of a table with no title, abstract or text column."""
    if not path.is_file():
        return False
    suffix = path.suffix.lower()
    if suffix in (".arff", ".data", ".dat"):
        return True
    with naming(path):
        if suffix in SHEET_SUFFIXES:
            return not (options.columns or is_corpus_table(read_bytes(source(path)), suffix, options))
        return suffix == ".txt" and is_arff(
            decode_unchecked(read_bytes(source(path))[: 2**16], options.encoding)
        )


def read_decision_table(path: Path, encoding: str | None = None) -> DecisionTable:
    with naming(path):
        data = read_bytes(source(path))
        text = "" if is_workbook(data) else decode(data, encoding)
        if is_arff(text):
            names, rows = read_arff(text)
        else:
            names, rows = _split_header(read_table_rows(data, path.suffix, encoding))
        if len(names) < 2 or not rows:
            raise InputError(
                "is no decision table, which needs rows with one attribute or more and then the decision; "
                "for papers, give a folder with a subfolder per class"
            )
        if twice := [name for name, times in Counter(names).items() if times > 1]:
            raise InputError(f"two columns are named {twice[0]}; rename or delete one")
        if undecided := sum(row[-1] in ("", _MISSING) for row in rows):
            log.warning("%s with no %s: that counts as a decision", counted(undecided, "row"), names[-1])
        values = np.column_stack([_numbered(column) for column in zip(*rows, strict=True)])
    return DecisionTable(names[:-1], values[:, :-1], names[-1], values[:, -1])


def _split_header(grid: list[Row]) -> tuple[Row, list[Row]]:
    """The header and the rows, without titles above, notes and totals below, or a column of row numbers."""
    if not grid:
        return [], []
    usual = Counter(map(filled_cells, grid)).most_common(1)[0][0]
    at = next(at for at, row in enumerate(grid) if filled_cells(row) >= min(usual, max(2, usual - 1)))
    header, rows = grid[at], grid[at + 1 :]
    while rows and _is_footer(rows[-1], len(header)):
        log.warning("Left out the last row, which is a note or total: %s", " ".join(rows.pop()).strip()[:60])
    named = max(at for at, name in enumerate(header, 1) if name)
    for number, row in enumerate(rows, 1):
        if len(row) < named or any(row[len(header) :]):
            raise InputError(
                f"row {number} under the header has {len(row)} cells for {len(header)} columns; "
                'write ? for a missing value, and put "quotes" around one that holds the separator'
            )
    rows = [(row + [""] * len(header))[: len(header)] for row in rows]
    if len(rows) > 2 and _is_units(rows[0], rows[1:]):
        log.warning("Left out the row under the header, which gives units: %s", " ".join(rows.pop(0)).strip())
    others = [row for row in rows if row != header]
    columns = list(zip(*others, strict=True))
    if columns and 2 * sum(name in column for name, column in zip(header, columns, strict=True)) > len(
        header
    ):
        log.warning("The first row looks like data, so the columns are named by their numbers")
        return [f"column {number}" for number in range(1, len(header) + 1)], [header, *rows]
    used = [
        at
        for at, (name, column) in enumerate(zip(header, columns, strict=False))
        if name or (any(column) and not (at == 0 and len(set(column)) == len(column)))
    ]
    return [header[at] or f"column {at + 1}" for at in used], [[row[at] for at in used] for row in others]


def _is_footer(row: Row, width: int) -> bool:
    is_note = filled_cells(row) == 1 and (width > 2 or len(row) == 1) and bool(row[0])
    return is_note or (bool(_TOTAL.fullmatch(row[0])) and (len(row) < width or not row[width - 1]))


def _is_units(row: Row, below: list[Row]) -> bool:
    """It has no decision, and nothing but words above columns of numbers."""
    filled = [at for at, cell in enumerate(row) if cell]
    return not row[-1] and all(
        not _NUMBER.fullmatch(row[at]) and all(_NUMBER.fullmatch(other[at] or "0") for other in below[:20])
        for at in filled
    )


def _numbered(column: Sequence[str]) -> NDArray[np.intp]:
    """Number a column's values, so that 1, 1.0 and １ are one value, and so are an empty cell and ?.

    >>> _numbered(["1", "", "1.0", "?", "2"]).tolist()
    [0, 1, 0, 1, 2]
    """
    meanings: dict[str, str | Decimal] = {}
    for cell in dict.fromkeys(column):
        text = unicodedata.normalize("NFKC", cell) or _MISSING
        meanings[cell] = Decimal(text) if _NUMBER.fullmatch(text) else text
    numbers = {meaning: number for number, meaning in enumerate(dict.fromkeys(meanings.values()))}
    return np.array([numbers[meanings[cell]] for cell in column], np.intp)
