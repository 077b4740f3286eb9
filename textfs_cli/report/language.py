"""The language of pages, tables and figures. `chinese/` is the catalogue: each English message's Chinese."""

import re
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
_FIELD = re.compile(r"\{[^{}]*\}")
# A field's edge, marked by \0, between a Chinese character and a letter or digit: 与\0CHI\0的
_MIXED_EDGE = re.compile(r"(?<=[一-鿿])\0+(?=[A-Za-z0-9Α-ω])|(?<=[A-Za-z0-9Α-ω%)\]])\0+(?=[一-鿿])")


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
    """Translate a message, and fill in its `{fields}`. Write it as a literal, so that the tests find it.

    A value may be in either script, so Chinese gets its spaces around fields here.

    >>> with writing_in("zh"):
    ...     [tr("The classifier is {name}.", name=name) for name in ("SVM", "支持向量机")]
    ['分类器为 SVM。', '分类器为支持向量机。']
    """
    if language() == "en":
        return message.format_map(values) if values else message
    text = chinese_messages().get(message, message)
    if not values:
        return text
    filled = _FIELD.sub("\0\\g<0>\0", text).format_map(values)
    return _MIXED_EDGE.sub(" ", filled).replace("\0", "")


def tr_count(number: int, noun: str) -> str:
    """The catalogue has "{n} paper" for the noun "paper", since each noun takes its own measure word.

    >>> with writing_in("zh"):
    ...     tr_count(1200, "paper")
    '1,200 篇论文'
    """
    return counted(number, noun) if language() == "en" else tr(f"{{n}} {noun}", n=f"{number:,}")
