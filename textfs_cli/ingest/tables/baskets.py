"""Baskets from a FIMI file, with a line each and spaces between items, or from a table."""

import codecs
import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from textfs_cli.core.errors import InputError, naming
from textfs_cli.core.messages import log
from textfs_cli.ingest.decoding import decode, decode_unchecked
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.tables.basket_tables import read_table_baskets, starts_with_header
from textfs_cli.ingest.tables.short_words import read_short_words
from textfs_cli.itemsets.baskets import Baskets
from textfs_cli.store.own_outputs import is_own_output

_FIMI_SUFFIXES = (".dat", ".data", ".basket", ".baskets")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")
_IN_CODES = (string.ascii_letters + string.digits + "_.-\r\n").encode()
_SEPARATORS = b",;\t"
_SEPARATORS_TO_SPACES = bytes.maketrans(_SEPARATORS, b"   ")
_HEAD_LINES = 200


def holds_baskets(path: Path, options: ReadOptions) -> bool:
    """True of a FIMI file, any file of numbers alone, and a table with no title, abstract or text column."""
    if not path.is_file():
        return False
    if path.suffix.lower() in _FIMI_SUFFIXES:
        return True
    if path.suffix.lower() in _TABLE_SUFFIXES:
        from textfs_cli.ingest.tables.records import is_corpus_table

        data = path.read_bytes()
        if _is_bare(data):
            data, options = _head(data), replace(options, encoding="utf-8")
        with naming(path):
            return not (options.columns or is_corpus_table(data, path.suffix, options))
    with path.open("rb") as file:
        return bool(re.fullmatch(r"\s*[0-9][0-9,\s]*", decode_unchecked(file.read(2**16), options.encoding)))


def read_baskets(path: Path, encoding: str | None = None) -> Baskets:
    """Items are text, taken as written. A blank line is no basket."""
    data = path.read_bytes()
    if is_own_output(data):
        raise InputError(f"{path} is an output of textfs; give the baskets or the corpus that it came from")
    with naming(path):
        if path.suffix.lower() in _TABLE_SUFFIXES:
            baskets = _from_table(path, data, encoding)
        else:
            baskets = read_short_words(data) or _from_text(path, data, encoding)
    if not len(baskets.items):
        raise InputError(f"{path} holds no baskets; write one a line, with spaces or commas between items")
    _warn_of_look_alikes(baskets.names)
    return baskets


def _from_table(path: Path, data: bytes, encoding: str | None) -> Baskets:
    baskets, has_header = None, False
    if _is_bare(data) and not starts_with_header(_head(data), path.suffix):
        baskets = read_short_words(data.removeprefix(codecs.BOM_UTF8).translate(_SEPARATORS_TO_SPACES))
    if baskets is None:
        rows, has_header = read_table_baskets(data, path.suffix, encoding)
        baskets = _numbered(rows)
    if not has_header and len(baskets.sizes) > 1:
        first, rest = np.split(baskets.items, baskets.sizes[:1])
        if not any(item in rest for item in first):
            log.warning(
                "The first row of %s shares no item with the rest; if it is a heading, delete it", path
            )
    return baskets


def _is_bare(data: bytes) -> bool:
    """Whether a table is only ASCII codes with one kind of separator, as generated baskets are."""
    rest = data.removeprefix(codecs.BOM_UTF8).translate(None, _IN_CODES)
    return rest[:1] in _SEPARATORS and rest.count(rest[:1]) >= len(rest)


def _head(data: bytes) -> bytes:
    return b"\n".join(data.split(b"\n", _HEAD_LINES)[:_HEAD_LINES])


def _from_text(path: Path, data: bytes, encoding: str | None) -> Baskets:
    text = decode(data, encoding)
    if "\0" in text:
        raise InputError("not readable as text; save it as UTF-8, or name its --encoding")
    if _is_delimited(text):
        return _from_table(path, data, encoding)
    # Joined files leave their byte order marks, and DOS ends a file with Ctrl-Z.
    lines = text.replace("\ufeff", "").rstrip("\x1a").splitlines()
    return _numbered(filter(None, map(str.split, lines)))


def _is_delimited(text: str) -> bool:
    """Whether commas or semicolons, rather than spaces, stand between the items of most lines."""
    lines = text[: 2**16].splitlines()
    delimited = ["," in line or ";" in line for line in lines]
    spaced = sum(not marked and " " in line.strip() for line, marked in zip(lines, delimited, strict=True))
    return sum(delimited) > spaced


def _numbered(rows: Iterable[list[str]]) -> Baskets:
    numbers: dict[str, int] = defaultdict(count().__next__)
    items: list[int] = []
    sizes = []
    for row in rows:
        items += map(numbers.__getitem__, row)
        sizes.append(len(row))
    # An accent may be saved in its letter or after it.
    composed: dict[str, int] = defaultdict(count().__next__)
    renumbering = np.array([composed[unicodedata.normalize("NFC", name)] for name in numbers], np.int32)
    return Baskets(list(composed), renumbering[np.array(items, np.intp)], np.array(sizes, np.intp))


def _warn_of_look_alikes(names: Sequence[str]) -> None:
    """They stay apart, because in coded data `a` and `A` are often two items."""
    if "".join(names).isdecimal() and all(map(str.isascii, names)):
        return
    seen: dict[str, str] = {}
    for name in names:
        if (
            other := seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip(".。"), name)
        ) != name:
            log.warning("%r and %r are counted as two items; spell them alike if they are one", other, name)
            return
