"""The baskets of a table, which may list each one's items, tick a column for each, or give an item a row."""

import re
from collections.abc import Iterable
from itertools import chain

from textfs_cli.core.messages import log
from textfs_cli.ingest.tables.headers import read_table_rows
from textfs_cli.ingest.tables.order_lines import names_order_columns, read_order_lines
from textfs_cli.ingest.tables.sheets import Row

_HEADER_WITHIN_ROWS = 5
_PRESENT = {"1", "1.0", "true", "t", "yes", "y", "是"}
_TICKS = _PRESENT | {"", "0", "0.0", "false", "f", "no", "n", "否", "?"}
# pandas leaves the column of row numbers unnamed.
_NUMBER_COLUMN = re.compile(
    r"(?i)|t?id|(transaction|basket|order)[ _]?(id|no\.?)|(事务|交易|订单)?(编?号|id)|序号"
)


def read_table_baskets(data: bytes, suffix: str, encoding: str | None) -> tuple[list[Row], bool]:
    """The baskets, and whether the table has a header."""
    header, rows = _split_header(read_table_rows(data, suffix, encoding))
    if header:
        log.info("Took %s as the header", ",".join(header[:3] + ["…"] * (len(header) > 3)))
        rows = _under_header(header, rows)
    rows = [list(filter(None, row)) if "" in row else row for row in rows]
    return _split_cells(rows) if all(len(row) <= 1 for row in rows) else rows, bool(header)


def starts_with_header(head: bytes, suffix: str) -> bool:
    """If the first lines of a table have no header, then nor has the whole."""
    return bool(_split_header(read_table_rows(head, suffix, "utf-8"))[0])


def _under_header(header: Row, rows: list[Row]) -> list[Row]:
    first = int(bool(_NUMBER_COLUMN.fullmatch(header[0])))
    if len(header) - first > 1 and _are_ticks(row[first:] for row in rows):
        ticked = (zip(header[first:], map(str.lower, row[first:]), strict=False) for row in rows)
        return [[name for name, cell in cells if name and cell in _PRESENT] for cells in ticked]
    is_numbered = len(header) > 2 and all(name[-1:].isdigit() for name in header[first:])  # item1, item2
    orders = None if is_numbered else read_order_lines(header, rows)
    return [row[first:] for row in rows] if orders is None else orders


def _split_header(rows: list[Row]) -> tuple[Row, list[Row]]:
    """Most tables of baskets have no header. Titles above one go with it."""
    for at, row in enumerate(rows[:_HEADER_WITHIN_ROWS]):
        if _is_header(row, rows[at + 1 :]):
            return row, rows[at + 1 :]
        # Columns of orders may have another row of headings above them.
        if any(row[1:]) and not any(map(names_order_columns, rows[at + 1 : at + 2])):
            break
    return [], rows


def _is_header(row: Row, below: list[Row]) -> bool:
    """A header names the columns of orders, stands over ticks, or numbers its columns."""
    names, first = list(filter(None, row)), int(not row[0])
    if len(names) < 2 or not below:
        return len(names) > 1 and names_order_columns(row)
    if row[0] and _NUMBER_COLUMN.fullmatch(row[0]):
        return not any(row[0] in other and other != row for other in below)
    if names_order_columns(row) and len(below[0]) == len(row):
        return not any(other != row and not set(names).isdisjoint(other) for other in below)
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


def _are_ticks(rows: Iterable[Row]) -> bool:
    return all(cell.lower() in _TICKS for row in rows for cell in row)


def _split_cells(rows: list[Row]) -> list[Row]:
    """One column holds whole baskets, or had too few separators for the table reader to trust them."""
    cells = "".join(chain.from_iterable(rows))
    if separator := next((mark for mark in "\t;,；，、|" if mark in cells), None):
        return [list(filter(None, map(str.strip, "".join(row).split(separator)))) for row in rows]
    if " " in cells:
        log.warning("Every basket has one item; if spaces separate the items, rename the file to end in .dat")
    return rows
