"""The language of pages, tables and figures. `chinese/` is the catalogue: each English message's Chinese."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from textfs_cli.core.errors import look_up
from textfs_cli.core.messages import counted

LANGUAGES = ("en", "zh")
_language: ContextVar[str] = ContextVar("language", default="en")


def language() -> str:
    return _language.get()


@contextmanager
def writing_in(name: str) -> Iterator[None]:
    look_up(dict.fromkeys(LANGUAGES), name, "language")
    token = _language.set(name)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def chinese_messages() -> dict[str, str]:
    files = sorted(Path(__file__).with_name("chinese").glob("*.toml"))
    return {english: zh for file in files for english, zh in tomllib.loads(file.read_text("utf-8")).items()}


def tr(message: str, /, **values: object) -> str:
    """Translate a message, and fill in its `{fields}`. Write it as a literal, so that the tests find it."""
    text = chinese_messages().get(message, message) if language() == "zh" else message
    return text.format_map(values) if values else text


def tr_count(number: int, noun: str) -> str:
    """The catalogue has "{n} paper" for the noun "paper", since each noun takes its own measure word.

    >>> with writing_in("zh"):
    ...     tr_count(1200, "paper")
    '1,200 篇论文'
    """
    return counted(number, noun) if language() == "en" else tr(f"{{n}} {noun}", n=f"{number:,}")
