"""How the lower tiers speak to the user without knowing about a terminal."""

import logging
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")
ProgressBar = Callable[[Iterable[Any], str, int], Iterable[Any]]

log = logging.getLogger("textfs")
_progress_bar: ProgressBar | None = None


def show_progress_with(bar: ProgressBar | None) -> None:
    global _progress_bar
    _progress_bar = bar


def track(items: Iterable[T], description: str, total: int) -> Iterable[T]:
    """Pass `items` through, behind a progress bar if the caller has installed one."""
    return _progress_bar(items, description, total) if _progress_bar else items


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "class"), counted(2, "class"), counted(1200, "copy")
    ('1 class', '2 classes', '1,200 copies')
    """
    if number != 1:
        noun = noun[:-1] + "ies" if noun.endswith("y") else noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun}"
