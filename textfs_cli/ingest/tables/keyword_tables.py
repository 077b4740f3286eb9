"""Anyone's table of ranked keywords, and the authors' keywords in a folder from `extract`."""

import math
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.tables.headers import read_columns


class Paper(NamedTuple):
    """What a paper's list is scored against. Copies share a `group`, and a skipped paper has none."""

    keywords: tuple[str, ...]
    group: str
    title: str


class KeywordFile(NamedTuple):
    """Each paper's terms, best first. `hidden` says whether its authors' keywords were, if that is known.

    A table in memory has no documents.csv beside it, so it brings the papers `listed` there, or none.
    """

    path: Path
    ranked: dict[str, list[str]]
    hidden: bool | None = None
    listed: dict[str, Paper] | None = None


def keyword_file(path: Path, columns: dict[str, list[str]]) -> KeywordFile:
    rows = [row for row in zip(columns["rank"], columns["doc"], columns["term"], strict=True) if row[2]]
    if not rows:
        raise InputError(f"{path} has no keywords, so there is nothing to score")
    ranked: dict[str, list[str]] = {}
    for rank, doc, term in sorted(rows, key=lambda row: _rank(path, row[0])):
        if not doc:
            raise InputError(f"{path}: {term!r}, at rank {rank}, has no doc; name the paper in every row")
        ranked.setdefault(doc, []).append(term)
    return KeywordFile(path, ranked)


def _rank(path: Path, cell: str) -> float:
    with suppress(ValueError):
        if math.isfinite(rank := float(cell)):
            return rank
    raise InputError(f"{path}: the rank {cell!r} is not a number; correct it")


def listed_papers(listing: Path, encoding: str | None) -> dict[str, Paper]:
    """The papers in a documents.csv, by id."""
    columns = read_columns(listing, ["doc", "status", "author_keywords"], encoding)
    blank = [""] * len(columns["doc"])
    names = "doc", "status", "author_keywords", "duplicate_of", "title"
    return {
        doc: Paper(
            tuple(re.findall(r"[^;；\s][^;；]*", keywords)),
            "" if status in ("skipped", "excluded") else original or doc,
            title,
        )
        for doc, status, keywords, original, title in zip(
            *(columns.get(name, blank) for name in names), strict=True
        )
    }
