"""The baskets of a table, which may list each one's items, tick a column for each, or give an item a row."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from textfs_cli.core.messages import log
from textfs_cli.ingest.tables.grid import naming, read_grid
from textfs_cli.ingest.tables.sheets import Row

_HEADER_WITHIN_ROWS = 5
_PRESENT = {"1", "1.0", "true", "t", "yes", "y", "是"}
_TICKS = _PRESENT | {"", "0", "0.0", "false", "f", "no", "n", "否", "?"}
# pandas leaves the column of row numbers unnamed.
_NUMBER_COLUMN = re.compile(
    r"(?i)|t?id|(transaction|basket|order)[ _]?(id|no\.?)|(事务|交易|订单)?(编?号|id)|序号"
)


def read_table_baskets(path: Path, data: bytes, encoding: str | None) -> list[Row]:
    with naming(path):
        header, rows = _split_header(read_grid(data, path.suffix, encoding))
    if header and _NUMBER_COLUMN.fullmatch(header[0]):
        header, rows = header[1:], _without_numbers(rows)
    if len(header) > 1 and _are_ticks(rows):
        ticked = (zip(header, map(str.lower, row), strict=False) for row in rows)
        return [[name for name, cell in cells if name and cell in _PRESENT] for cells in ticked]
    rows = [list(filter(None, row)) if "" in row else row for row in rows]
    if all(len(row) <= 1 for row in rows):
        rows = _split_cells(rows)
    if not header and len(rows) > 1 and set(rows[0]).isdisjoint(chain.from_iterable(rows[1:])):
        log.warning("The first row of %s shares no item with the rest; if it is a heading, delete it", path)
    return rows


def _split_header(rows: list[Row]) -> tuple[Row, list[Row]]:
    """Most tables of baskets have no header. Titles above one go with it."""
    for at, row in enumerate(rows[:_HEADER_WITHIN_ROWS]):
        if _is_header(row, rows[at + 1 :]):
            log.info("Took %s as the header", ",".join(row[:3] + ["…"] * (len(row) > 3)))
            return row, rows[at + 1 :]
        if any(row[1:]):
            break
    return [], rows


def _is_header(row: Row, below: list[Row]) -> bool:
    """A header names a column of basket numbers, stands over ticks, or numbers its columns."""
    names, first = list(filter(None, row)), int(not row[0])
    if len(names) < 2 or not below:
        return False
    if row[0] and _NUMBER_COLUMN.fullmatch(row[0]):
        return not any(row[0] in other for other in below)
    if not _are_ticks([row]) and all(
        len(other) == len(row) and _are_ticks([other[first:]]) for other in below
    ):
        return True
    stem = names[0].rstrip("01")
    if not any(names == [f"{stem}{start + step}" for step in range(len(names))] for start in (0, 1)):
        return False
    # Among baskets of I1, I2 and I7, the row I1,I2 is one of them.
    is_alike = re.compile(rf"{re.escape(stem)}\d+").fullmatch
    return not any(len(other) > len(row) or any(map(is_alike, other[first:])) for other in below)


def _are_ticks(rows: Sequence[Row]) -> bool:
    return all(cell.lower() in _TICKS for row in rows for cell in row)


def _without_numbers(rows: list[Row]) -> list[Row]:
    """Drop the column that numbers the baskets. With one other column, rows of one number are one basket."""
    if any(any(row[2:]) or not row[0] for row in rows):
        return [row[1:] for row in rows]
    baskets: dict[str, Row] = defaultdict(list)
    for row in rows:
        baskets[row[0]] += row[1:]
    return list(baskets.values())


def _split_cells(rows: list[Row]) -> list[Row]:
    """One column holds whole baskets, or had too few separators for the table reader to trust them."""
    cells = "".join(chain.from_iterable(rows))
    if separator := next((mark for mark in "\t;,；，、|" if mark in cells), None):
        return [list(filter(None, map(str.strip, "".join(row).split(separator)))) for row in rows]
    if " " in cells:
        log.warning("Every basket has one item; if spaces separate the items, rename the file to end in .dat")
    return rows
