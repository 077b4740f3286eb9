"""Stop lists, user dictionaries and synonym lists, typed in an editor or kept in a spreadsheet."""

import re
from pathlib import Path

from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.grid import naming, read_grid
from textfs_cli.ingest.sheets import Row, is_workbook

_COMMENT = re.compile(r"#+\s+\S")
_HEADER = re.compile(
    r"(?:stop[ _]?)?words?|terms?|停用词|词语?|词汇|词条|术语|preferred(?:[ _]term)?|标准词|规范词|首选词",
    re.IGNORECASE,
)
# jieba's part-of-speech tags. Any other word after a space is part of the term.
_TAG = (
    "a[dgn]?|b|c|d[fg]?|e|eng|f|g|h|i|j|k|l|m[gq]?|n[grstxz]?|nrfg|nrt|nw|o|p|q|r[grz]?|s|tg?|u[dgjlvz]?|"
    "v[dginq]?|w|x|y|zg?"
)
_FREQUENCY_AND_TAG = re.compile(rf"\s\d+(?:\s+[a-zA-Z]+)?$|(?<=[^\x00-\x7f])\s+(?:{_TAG})$")
_BETWEEN_SYNONYMS = re.compile(r"=>|->|[\t,，;；、=＝|｜→]|[:：]")


def read_word_list(path: Path, encoding: str | None = None) -> list[str]:
    """The distinct entries of a list that has one a line, or several between commas or tabs."""
    cells = (cell for row in _rows(path, encoding) for cell in row)
    entries = (entry.strip() for cell in cells for entry in _entries(cell))
    return list(dict.fromkeys(filter(None, entries)))


def read_user_dict(path: Path, encoding: str | None = None) -> list[str]:
    """The distinct terms of a list that has one a line, with or without jieba's frequency and tag."""
    first_cells = (next(filter(None, row)).partition("\t")[0] for row in _rows(path, encoding))
    terms = (_FREQUENCY_AND_TAG.sub("", " ".join(cell.split())) for cell in first_cells)
    return list(dict.fromkeys(terms))


def read_synonyms(path: Path, encoding: str | None = None) -> list[list[str]]:
    """A group a line, its preferred term first."""
    groups = []
    for row in _rows(path, encoding):
        terms = row if len(row) > 1 else _BETWEEN_SYNONYMS.split(row[0])
        groups.append(list(dict.fromkeys(filter(None, map(str.strip, terms)))))
    return [group for group in groups if len(group) > 1]


def _entries(cell: str) -> list[str]:
    # Stop lists name punctuation too, so a cell with no word in it stays whole.
    return re.split(r"[\t,，;；、]", cell) if re.search(r"\w", cell) else [cell]


def _rows(path: Path, encoding: str | None) -> list[Row]:
    """A spreadsheet's rows without its header, or a text's lines as rows of one cell."""
    data = path.read_bytes()
    with naming(path):
        if is_workbook(data) or path.suffix.lower() in (".csv", ".tsv", ".xls"):
            rows = read_grid(data, path.suffix, encoding)
            return rows[1:] if rows and _HEADER.fullmatch(rows[0][0]) else rows
        lines = map(str.strip, decode(data, encoding).replace("\ufeff", "").splitlines())
        return [[line] for line in lines if line and not _COMMENT.match(line)]
