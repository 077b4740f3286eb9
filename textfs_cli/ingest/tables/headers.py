"""Tables as people save them: as plain rows, or as rows under the header that names their columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from textfs_cli.core.errors import InputError, naming
from textfs_cli.core.messages import log
from textfs_cli.ingest.tables.sheets import Row, read_sheets

# How many of a row's cells are column names that the caller knows; 0 if it cannot be the header.
HeaderScore = Callable[[Row], int]

_HEADER_WITHIN_ROWS = 30


class Section(NamedTuple):
    """A header, and the rows under it, each as long as the header."""

    header: Row
    rows: list[Row]


class MissingHeaderError(InputError):
    """No row names the wanted columns. `found` lists those of the likeliest header, for a message."""

    def __init__(self, found: str) -> None:
        super().__init__(found)
        self.found = found


def read_table_rows(data: bytes, suffix: str, encoding: str | None = None) -> list[Row]:
    """The non-blank rows, without the empty columns at either side. Of several sheets, the longest.

    >>> read_table_rows(b"a;b;\\n\\n007;'=1;\\nnan\\n", ".csv")
    [['a', 'b'], ['007', '=1'], ['nan']]
    """
    sheets = [rows for sheet in read_sheets(data, suffix, encoding) if (rows := list(sheet))]
    if not sheets:
        return []
    if len(sheets) > 1:
        log.warning("the workbook has %d sheets; only the longest is read", len(sheets))
    rows = max(sheets, key=len)

    def is_used(column: int) -> bool:
        return any(len(row) > column and row[column] for row in rows)

    width = max(map(len, rows))
    first = next(filter(is_used, range(width)))
    end = next(filter(is_used, reversed(range(width)))) + 1
    return rows if end - first == width else [row[first:end] for row in rows]


def read_columns(path: Path, required: Sequence[str], encoding: str | None = None) -> dict[str, list[str]]:
    """Every named column, by lower-cased name, of a table that has at least the `required` ones."""

    def score(row: Row) -> int:
        return int({cell.lower() for cell in row}.issuperset(required))

    with naming(path):
        try:
            sections = read_sections(path.read_bytes(), path.suffix, encoding, score)
        except MissingHeaderError as error:
            raise InputError(f"needs a header with {', '.join(required)}, but {error.found}") from None
        headers = [[name.lower() for name in section.header] for section in sections]
        columns: dict[str, list[str]] = {name: [] for name in chain(*headers) if name}
        for header, section in zip(headers, sections, strict=True):
            if twice := [name for name in required if header.count(name) > 1]:
                raise InputError(f"two columns are named {twice[0]}; rename or delete one")
            for name, values in columns.items():
                index = header.index(name) if name in header else None
                values.extend("" if index is None else row[index] for row in section.rows)
    return columns


def read_sections(data: bytes, suffix: str, encoding: str | None, score: HeaderScore) -> list[Section]:
    """Split every sheet that has a header into sections, passing over titles and notes above it."""
    sections: list[Section] = []
    unheaded: list[Row] = []
    for sheet in read_sheets(data, suffix, encoding):
        top, at = _find_header(sheet, score)
        if at is None:
            unheaded += top
            continue
        header, rows = top[at], [*top[at + 1 :], *sheet]
        if len(header) == 1 and any(len(row) > 1 for row in rows):
            # There is one column, so what looked like separators is its punctuation.
            rows = list(next(read_sheets(data, suffix, encoding, split=False)))[at + 1 :]
        sections += _split_at_headers(header, rows, score)
    if not sections:
        raise MissingHeaderError(describe_columns(max(unheaded, key=filled_cells, default=[])))
    return sections


def has_header(data: bytes, suffix: str, encoding: str | None, score: HeaderScore) -> bool:
    return any(_find_header(sheet, score)[1] is not None for sheet in read_sheets(data, suffix, encoding))


def describe_columns(header: Iterable[str]) -> str:
    """
    >>> describe_columns(["a", "", "b\\nc"])
    'its columns are: a, b c'
    """
    names = [" ".join(name.split()) for name in header if name]
    shown = [name if len(name) <= 30 else name[:29] + "…" for name in names[:40]]
    return f"its columns are: {', '.join(shown + ['…'] * (len(names) > 40))}" if names else "it is empty"


def filled_cells(row: Row) -> int:
    return len(row) - row.count("")


def _find_header(sheet: Iterator[Row], score: HeaderScore) -> tuple[list[Row], int | None]:
    """Take the top rows off a sheet, and say which of them is the header."""
    top = list(islice(sheet, _HEADER_WITHIN_ROWS))
    scores = list(map(score, top))
    if not any(scores):
        return top, None
    at = scores.index(max(scores))
    # One known word below rows that are as full is a value in a table that has no such column.
    if scores[at] == 1 and sum(filled_cells(row) >= max(2, filled_cells(top[at])) for row in top[:at]) > 0:
        return top, None
    return top, at


def _split_at_headers(header: Row, rows: Iterable[Row], score: HeaderScore) -> list[Section]:
    """Joined files repeat their header, and CNKI starts a new one for each kind of source."""
    sections = [Section(header, [])]
    names = set(header) - {""}
    for number, row in enumerate(rows, 1):
        shared = len(names.intersection(row))
        if shared > 1 and 2 * shared > filled_cells(row) and score(row):
            header = row
            sections.append(Section(header, []))
        elif any(row[len(header) :]):
            raise InputError(
                f"row {number} under the header has {len(row)} cells for {len(header)} columns; "
                'put "quotes" around a cell that holds the separator'
            )
        else:
            sections[-1].rows.append(row[: len(header)] + [""] * (len(header) - len(row)))
    return sections
