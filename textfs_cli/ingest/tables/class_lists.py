"""`--classes`: a line for each class, with its name and then any words that suggest it."""

import csv
import re
from pathlib import Path

from textfs_cli.core.errors import InputError, naming
from textfs_cli.core.labels import one_spelling
from textfs_cli.ingest.tables.sheets import Row
from textfs_cli.ingest.tables.word_lists import read_rows

_HEADER = re.compile(r"class(?:es)?|label|category|name|类[别名]|分类|标签|名称", re.IGNORECASE)
# The name ends at a colon in "农业：小麦，水稻". A name may hold 、 or /, as 图书馆、情报与档案管理 does.
_COLON = re.compile("[:：]")
_SEMICOLON = re.compile("[;；|]")


def read_class_list(path: Path, encoding: str | None = None) -> dict[str, list[str]]:
    """Each class's words, by its name. Lines that name one class are joined."""
    rows = [cells for row in read_rows(path, encoding)[1] if (cells := _cells(row))]
    rows = [row for row in rows if not row[0].startswith(("# ", "```"))]
    if rows and _HEADER.fullmatch(rows[0][0]):
        rows = rows[1:]
    halves = [[*map(str.strip, _COLON.split(row[0], maxsplit=1)), *row[1:]] for row in rows]
    # In "Physics: Optics" beside "Physics: Acoustics", the colon is part of the name.
    if len({row[0] for row in halves}) == len({row[0] for row in rows}):
        rows = halves
    with naming(path):
        return classes_of(rows)


def classes_of(rows: list[Row]) -> dict[str, list[str]]:
    """Each row is a name and then its words."""
    spelling = one_spelling(row[0] for row in rows)
    classes: dict[str, list[str]] = {}
    for name, *words in rows:
        classes.setdefault(spelling[name], []).extend(filter(None, words))
    if "" in classes:
        raise InputError("a line has words but no name; begin each line with the name of its class")
    if len(classes) < 2:
        raise InputError("it needs two classes or more; write a line for each, such as 农业,小麦,灌溉")
    return classes


def _cells(row: Row) -> Row:
    """
    >>> _cells(['"Chemistry, Physical", catalyst，enthalpy;'])
    ['Chemistry, Physical', 'catalyst', 'enthalpy']
    """
    if len(row) == 1:
        row = next(csv.reader([re.sub("[，\t]", ",", row[0])], skipinitialspace=True))
    # A name with a semicolon would be read back as several labels.
    name, *words = (piece.strip() for cell in row for piece in _SEMICOLON.split(cell))
    words = list(filter(None, words))
    return [name, *words] if name or words else []
