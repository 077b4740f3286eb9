"""`--classes`: a line for each class, with its name and then any words that suggest it."""

import csv
import re
from pathlib import Path

from textfs_cli.core.errors import InputError, naming
from textfs_cli.core.labels import one_spelling
from textfs_cli.core.messages import log
from textfs_cli.ingest.tables.sheets import CODE_FENCE, Row
from textfs_cli.ingest.tables.word_lists import read_rows

_HEADER = re.compile(r"class(?:es)?|label|category|name|类[别名]|分类|标签|名称", re.IGNORECASE)
_WORDS_HEADER = re.compile(r"(?:key|seed )?words?|terms?|.{0,3}词[语汇]?|关键字", re.IGNORECASE)
# "表1 论文分类", "My classes" or "Topics:", but not the classes 文本分类 and "Category theory".
_TITLE = re.compile(
    r"(?:表|table) ?\d.*|.*(?:[类词题列别]表|清单|类别|分类(?:体系|方案|标准)|如下)|"
    r"(?:list of .*|my |our |the )?(?:classes|categories|topics|labels)|"
    r"(?:class|category|topic|label) (?:list|names)",
    re.IGNORECASE,
)
# The name ends at a colon in "农业：小麦，水稻". A name may hold 、 or /, as 图书馆、情报与档案管理 does.
_COLON = re.compile("[:：]")
_SEMICOLON = re.compile("[;；|]")


def read_class_list(path: Path, encoding: str | None = None) -> dict[str, list[str]]:
    """Each class's words, by its name. Lines that name one class are joined."""
    rows = [cells for row in read_rows(path, encoding)[1] if (cells := _cells(row))]
    rows = [row for row in rows if not (row[0].startswith("# ") or CODE_FENCE.fullmatch(row[0]))]
    rows = _below_heading(rows, path)
    halves = [[*map(str.strip, _COLON.split(row[0], maxsplit=1)), *row[1:]] for row in rows]
    # In "Physics: Optics" beside "Physics: Acoustics", the colon is part of the name.
    if len({row[0] for row in halves}) == len({row[0] for row in rows}):
        rows = halves
    if len(rows) > 2 and not any(rows[0][1:]) and all(any(row[1:]) for row in rows[1:]):
        log.warning(
            "%s: %r is read as a class, though it alone has no words; delete a title", path, rows[0][0]
        )
    with naming(path):
        return classes_of(rows)


def _below_heading(rows: list[Row], path: Path) -> list[Row]:
    """Drop a header and any titles above it, or else a first line that can only be a title."""
    for number, row in enumerate(rows):
        # Further down, 分类 may well be a class.
        if _HEADER.fullmatch(row[0]) and (not number or any(map(_WORDS_HEADER.fullmatch, row[1:]))):
            return rows[number + 1 :]
        if len(row) > 1:
            break
    if len(rows) > 2 and len(rows[0]) == 1 and _is_title(rows[0][0], rows[1:]):
        log.warning("%s: passed over the title %r; if it is a class, give it a word", path, rows[0][0])
        return rows[1:]
    return rows


def _is_title(line: str, below: list[Row]) -> bool:
    # Above "医学：患者", the line "农业：" is a class that has no words yet.
    introduces = line.endswith((":", "：")) and not any(_COLON.search(row[0]) for row in below)
    return introduces or bool(_TITLE.fullmatch(line.rstrip(":：")))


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
