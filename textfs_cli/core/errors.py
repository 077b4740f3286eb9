"""The failures that a user can put right."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Bad input. The message is one line that names the file, the cause and the fix."""


class OptionError(InputError):
    """Options that make no sense, alone or together, whatever the input."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before the message of a reader that saw only bytes. Bad usage stays bad usage."""
    try:
        yield
    except InputError as error:
        kind = OptionError if isinstance(error, OptionError) else InputError
        raise kind(f"{path}: {error}") from error


def look_up(table: Mapping[str, T], name: str, kind: str) -> T:
    """Find a method in its name-to-function table, or answer with the valid names."""
    if name not in table:
        raise OptionError(f"unknown {kind} {name!r}; choose from {', '.join(table)}")
    return table[name]
