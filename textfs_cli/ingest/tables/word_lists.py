"""Stop lists, user dictionaries and synonym lists, typed in an editor or kept in a spreadsheet."""

import re
from collections.abc import Iterable
from pathlib import Path

from textfs_cli.core.errors import naming
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.readability import check_readable
from textfs_cli.ingest.tables.headers import read_table_rows
from textfs_cli.ingest.tables.sheets import Row, is_workbook
from textfs_cli.text.lines import HAN

_COMMENT = re.compile(r"#+\s+\S")
_HEADER = re.compile(
    r"(?:stop[ _]?|key)?words?|terms?|preferred(?:[ _]term)?|synonyms?|"
    r"(?:停用|关键|标准|规范|首选|同义)词|词[语汇条]?|术语",
    re.IGNORECASE,
)

_COMMA = r"(?<![\dNO']),|,(?![\dNO][-,'])(?!(?<=\d,)\d)"  # not the one in 1,3-丙二醇 or N,N-二甲基
_BETWEEN_ENTRIES = re.compile(rf"[\t，;；、]|{_COMMA}")
_BETWEEN_SYNONYMS = re.compile(
    rf"{_BETWEEN_ENTRIES.pattern}|=>|->|[=＝|｜→：]|: |(?<=[{HAN}])[:/]|[:/](?=[{HAN}])"
)
_SPACE_BESIDE_CHINESE = re.compile(rf"(?<=[{HAN}])\s|\s(?=[{HAN}])")
_LONGEST_PHRASE = 4

# jieba's part-of-speech tags. Any other word after a space is part of the term, as in "type 2 diabetes".
_TAG = (
    "(?:a[dgn]?|d[fg]?|eng|m[gq]?|n[grstwxz]?|nrfg|nrt|r[grz]?|tg?|"
    "u[dgjlvz]?|v[dginq]?|zg?|[bcefghijklopqswxy])"
)
_FREQUENCY_AND_TAG = re.compile(rf" \d+(?: {_TAG})?$|(?<=[{HAN}]) (?:\d+ [a-z]+|{_TAG})$")
# Without such a line, the 9001 of "ISO 9001" and the c of "维生素 c" belong to their terms.
_JIEBA_LINE = re.compile(rf" \d+ {_TAG}$|[{HAN}] (?:\d+|\d+ [a-z]+|(?=[nv]){_TAG})$")


def read_word_list(path: Path, encoding: str | None = None) -> list[str]:
    """The distinct entries of a list that has one a line, or several between commas or tabs."""
    has_header, rows = read_rows(path, encoding)
    if has_header:
        column = next(index for index, name in enumerate(rows[0]) if _HEADER.fullmatch(name))
        return _distinct(cell for row in rows[1:] for cell in row[column : column + 1])
    return _distinct(entry for row in rows for entry in _entries(row))


def read_user_dict(path: Path, encoding: str | None = None) -> list[str]:
    """The distinct terms of a word list, whose lines may end in jieba's frequency and tag."""
    lines = read_word_list(path, encoding)
    if any(map(_JIEBA_LINE.search, lines)):
        return _distinct(_FREQUENCY_AND_TAG.sub("", line) for line in lines)
    return lines


def read_synonyms(path: Path, encoding: str | None = None) -> list[list[str]]:
    """A group a line, its preferred term first."""
    has_header, rows = read_rows(path, encoding)
    groups = [_synonyms(row) for row in rows[has_header:]]
    if alone := [group[0] for group in groups if len(group) == 1]:
        log.warning(
            "%s: ignored %s with one term, such as %r; put commas between synonyms",
            path,
            counted(len(alone), "line"),
            alone[0],
        )
    return [group for group in groups if len(group) > 1]


def read_rows(path: Path, encoding: str | None) -> tuple[bool, list[Row]]:
    """Whether the first row is a header, and the rows. A line of plain text is one cell."""
    data = path.read_bytes()
    with naming(path):
        if is_workbook(data) or path.suffix.lower() in (".csv", ".tsv", ".xls"):
            rows = read_table_rows(data, path.suffix, encoding)
            check_readable("\n".join(map("\t".join, rows)))  # a workbook is not decoded
            return bool(rows) and any(map(_HEADER.fullmatch, rows[0])), rows
        lines = map(str.strip, decode(data, encoding).replace("\ufeff", "").splitlines())
    return False, [[line] for line in lines if line and not _COMMENT.match(line)]


def _entries(row: Row) -> list[str]:
    # Stop lists name punctuation too, so a line with no word in it stays whole.
    if len(row) == 1 and re.search(r"\w", row[0]):
        row = _BETWEEN_ENTRIES.split(row[0])
    if len(row) == 1 and len(words := _distinct(_SPACE_BESIDE_CHINESE.split(row[0]))) > _LONGEST_PHRASE:
        return words
    # A term may be followed by its count or its tag.
    is_annotated = len(row) in (2, 3) and re.fullmatch(r"[\d.]+|(?=[nv])" + _TAG, row[1].strip())
    return row[:1] if is_annotated else row


def _synonyms(row: Row) -> list[str]:
    terms = _distinct(term for cell in row for term in _BETWEEN_SYNONYMS.split(cell))
    return _distinct(_SPACE_BESIDE_CHINESE.split(terms[0])) if len(terms) == 1 else terms


def _distinct(entries: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(words) for entry in entries if (words := entry.split())))
