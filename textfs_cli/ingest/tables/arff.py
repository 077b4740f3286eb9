"""Weka's ARFF format, dense or sparse."""

import re
from collections.abc import Iterator

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.tables.sheets import Row

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_UNCOMMENTED = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_VALUE = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})(?=\s*(?:[,\t]|$))|[^,\t]*) *(?:\t*,|\t|$)")
_WORD = re.compile(rf"{_QUOTED}|\S+")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")


def is_arff(text: str) -> bool:
    return re.match(r"(?:\s*+%.*+)*+\s*@(?:relation|attribute)\b", text.replace("\r", "\n"), re.I) is not None


def read_arff(text: str) -> tuple[Row, list[Row]]:
    """The attributes' names, and the rows.

    >>> read_arff("@attribute 'a b' {x,y}\\n@attribute d real\\n@data\\n'y',? % note\\n{1 2.5}")
    (['a b', 'd'], [['y', '?'], ['x', '2.5']])
    """
    lines = _lines(text)
    names, defaults = [], []
    for number, line in lines:
        if line.lower() == "@data":
            break
        if attribute := _ATTRIBUTE.fullmatch(line):
            name, kind = attribute.groups()
            if kind.lower().startswith("relational"):
                raise InputError(f"line {number}: a relational attribute cannot be reduced; flatten it")
            names.append(_unquoted(name))
            defaults.append(_unquoted(_values(kind.strip("{}"))[0]) if kind.startswith("{") else "0")
        elif line.startswith("@") and not line.lower().startswith("@relation"):
            raise InputError(f"line {number}: not a declaration; write @attribute NAME TYPE, or @data")
    else:
        raise InputError("has no @data line; add one before the rows")
    return names, [_row(number, line, defaults) for number, line in lines]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if "%" in line and (code := _UNCOMMENTED.match(line)):
            line = code[0]
        if line := line.strip():
            yield number, line


def _values(text: str) -> Row:
    found = _VALUE.findall(text)
    return found if text.endswith(",") or not text else found[:-1]


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1]) if "\\" in value else value[1:-1]
    return value


def _row(number: int, line: str, defaults: Row) -> Row:
    if line.endswith("}") and _WEIGHT.search(line):
        raise InputError(f"line {number}: the row has a weight, and a reduct counts rows; remove the weights")
    if line.startswith("{"):
        row = defaults.copy()
        for pair in filter(str.strip, _values(line.strip("{}"))):
            place, _, value = pair.strip().partition(" ")
            if not place.isdecimal() or int(place) >= len(row):
                raise InputError(f"line {number}: there is no attribute {place}; they are numbered from 0")
            row[int(place)] = _unquoted(value)
        return row
    values = _values(line)
    if len(values) == 1:  # Weka also takes spaces between values
        values = _WORD.findall(line)
    if len(values) < len(defaults) or any(values[len(defaults) :]):
        raise InputError(
            f"line {number} has {len(values)} values for {len(defaults)} attributes; "
            "write ? for a missing value, and quote one that holds a comma"
        )
    return list(map(_unquoted, values[: len(defaults)]))
