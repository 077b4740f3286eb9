"""Baskets from a FIMI file, with a line each and spaces between items, or from a table."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

import numpy as np

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.own_outputs import is_own_output
from textfs_cli.ingest.short_words import read_short_words
from textfs_cli.mining.baskets import Baskets

_FIMI_SUFFIXES = (".dat", ".data", ".basket", ".baskets")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")


def holds_baskets(path: Path, options: ReadOptions) -> bool:
    """True of a FIMI file, any file of numbers alone, and a table with no title, abstract or text column."""
    if not path.is_file():
        return False
    if path.suffix.lower() in _FIMI_SUFFIXES:
        return True
    if path.suffix.lower() in _TABLE_SUFFIXES:
        from textfs_cli.ingest.grid import naming
        from textfs_cli.ingest.tables import is_corpus_table

        with naming(path):
            return not (options.columns or is_corpus_table(path.read_bytes(), path.suffix, options))
    with path.open("rb") as file:
        return bool(re.fullmatch(r"\s*[0-9][0-9,\s]*", decode(file.read(2**16), options.encoding)))


def read_baskets(path: Path, encoding: str | None = None) -> Baskets:
    """Items are text, taken as written. A blank line is no basket."""
    data = path.read_bytes()
    if is_own_output(data):
        raise InputError(f"{path} is an output of textfs; give the baskets or the corpus that it came from")
    is_table = path.suffix.lower() in _TABLE_SUFFIXES
    text = "" if is_table else decode(data, encoding)
    if "\0" in text:
        raise InputError(
            f"{path} is not readable as text; save it with a basket a line, or name its --encoding"
        )
    if is_table or _is_delimited(text):
        from textfs_cli.ingest.basket_tables import read_table_baskets

        baskets = _numbered(read_table_baskets(path, data, encoding))
    else:
        baskets = read_short_words(text.encode()) or _numbered(_words_by_line(text))
    if not len(baskets.items):
        raise InputError(
            f"{path} holds no baskets; write one a line, with spaces or commas between its items"
        )
    return baskets


def _is_delimited(text: str) -> bool:
    """Whether commas or semicolons, rather than spaces, stand between the items of most lines."""
    lines = text[: 2**16].splitlines()
    delimited = ["," in line or ";" in line for line in lines]
    spaced = sum(not marked and " " in line.strip() for line, marked in zip(lines, delimited, strict=True))
    return sum(delimited) > spaced


def _words_by_line(text: str) -> list[list[str]]:
    # Joined files leave their byte order marks, and DOS ends a file with Ctrl-Z.
    lines = text.replace("\ufeff", "").rstrip("\x1a").splitlines()
    return [words for words in map(str.split, lines) if words]


def _numbered(rows: Sequence[Sequence[str]]) -> Baskets:
    numbers: dict[str, int] = defaultdict(count().__next__)
    items = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.int32)
    return Baskets(list(numbers), items, np.fromiter(map(len, rows), np.intp))
