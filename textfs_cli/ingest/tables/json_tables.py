"""JSON Lines, or a JSON list of objects, as a table."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.tables.databases import flatten_openalex
from textfs_cli.ingest.tables.headers import Section

# Numbers stay as written, and a line break typed inside a string is taken as meant.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
# Keys under which a file may keep its list of records.
_WRAPPERS = ("data", "records", "items", "documents", "papers", "results")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def json_sections(text: str) -> Iterator[Section]:
    """A section for each run of objects with the same keys. A list becomes a cell with an item a line."""
    # Half an emoji, left where a text was cut short, could not be written out again.
    may_be_cut = "\\ud" in text or "\\uD" in text
    for keys, objects in groupby(_objects(text), key=list):
        rows = [list(map(_cell, item.values())) for item in objects]
        if may_be_cut:
            rows = [[_LONE_SURROGATE.sub("", cell) for cell in row] for row in rows]
        yield Section(keys, rows)


def _objects(text: str) -> Iterator[dict[str, Any]]:
    first = end = _skip_gap(text, 0)
    while (start := _skip_gap(text, end)) < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # An object that is cut short fails only on the next line.
            at = start if text[start] == "{" and text[start + 1 : start + 2] not in "\r\n" else error.pos
            cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
            raise InputError(f"line {_line(text, at)}: not valid JSON ({cause}); fix or delete it") from None
        except RecursionError:
            raise InputError(f"line {_line(text, start)}: nested too deeply; flatten or delete it") from None
        if isinstance(value, dict) and start == first and _skip_gap(text, end) == len(text):
            value = _records_inside(value)
        for item in value if isinstance(value, list) else [value]:
            if not isinstance(item, dict):
                raise InputError(f'line {_line(text, start)}: write each record as an object, {{"text": …}}')
            yield flatten_openalex(item) if "abstract_inverted_index" in item else item


def _records_inside(whole: dict[str, Any]) -> list[Any]:
    """A file of one object may hold its records in a list, by id, or by column as pandas writes them."""
    for key in _WRAPPERS:
        if isinstance(whole.get(key), list) and whole[key] and isinstance(whole[key][0], dict):
            return list(whole[key])
    if not all(isinstance(value, dict) for value in whole.values()):
        return [whole]
    indexes = dict.fromkeys(index for column in whole.values() for index in column)
    if all(map(str.isdigit, indexes)):
        return [{name: column.get(index) for name, column in whole.items()} for index in indexes]
    return [{"id": key} | record for key, record in whole.items()]


def _skip_gap(text: str, position: int) -> int:
    gap = _BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position


def _line(text: str, position: int) -> int:
    return (text.count("\n", 0, position) or text.count("\r", 0, position)) + 1


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, dict | list):
        return "\n".join(filter(None, map(_cell, value.values() if isinstance(value, dict) else value)))
    return "" if value is None else str(value).lower()
