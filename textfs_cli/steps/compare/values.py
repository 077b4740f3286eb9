"""Checks on single values of a config."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from textfs_cli.core.errors import OptionError, look_up
from textfs_cli.vectors.weighting import WEIGHTINGS

_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


def refuse_unknown(given: Sequence[str], valid: Sequence[str], what: str) -> None:
    for name in given:
        if name not in valid:
            hint = "".join(f" (perhaps {close})" for close in get_close_matches(name.lower(), valid, 1))
            raise OptionError(f"unknown {what} {name!r}{hint}; choose from {', '.join(valid)}")


def typed(key: str, value: Any, *types: type) -> Any:
    """`value`, if it has one of the types. A whole number serves as a float, but true is no number."""
    if type(value) is int and float in types and int not in types:
        return float(value)
    if type(value) not in types:
        wanted = " or ".join(_TYPE_NAMES.get(kind, "a table") for kind in types if kind is not type(None))
        raise OptionError(f"{key} must be {wanted}, not {value!r}")
    return value


def whole_number(key: str, value: Any, least: int) -> int:
    if typed(key, value, int) < least:
        raise OptionError(f"{key} must be {least} or more, not {value}")
    return int(value)


def as_list(key: str, value: Any) -> list[Any]:
    if value == []:
        raise OptionError(f"{key} is empty; list one value or more, or leave it out")
    return value if isinstance(value, list) else [value]


def read_sizes(value: Any) -> tuple[int | None, ...]:
    """The distinct values of `top`; None leaves the number of terms to the selector."""
    sizes = as_list("top", value)
    return tuple(dict.fromkeys(None if size == "auto" else whole_number("top", size, 1) for size in sizes))


def read_weighting(value: Any) -> str:
    look_up(WEIGHTINGS, typed("weighting", value, str), "weighting")
    return str(value)


def underscored(table: Mapping[str, Any]) -> dict[str, Any]:
    """Keys may be spelt with hyphens, as the options of the commands are."""
    keys = [key.replace("-", "_") for key in table]
    if twice := repeated(keys):
        raise OptionError(f"{twice[0]} is given twice; delete one")
    return dict(zip(keys, table.values(), strict=True))


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, times in Counter(names).items() if times > 1]
