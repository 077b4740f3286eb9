"""Users' text on its way into a table or a figure."""

import re
import unicodedata
from bisect import bisect_left
from functools import cache
from itertools import accumulate

# Characters that XML forbids or a terminal would obey.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)


def width(text: str) -> int:
    """The columns that `text` fills in a terminal.

    >>> width("农业 A")
    6
    """
    if text.isascii():
        return len(text)
    return sum(map(_character_width, text))


@cache
def _character_width(character: str) -> int:
    return 0 if unicodedata.combining(character) else 1 + (unicodedata.east_asian_width(character) in "WF")


def shortened(text: str, most: int) -> str:
    """
    >>> shortened("特征选择方法", 9)
    '特征选择…'
    """
    if 2 * len(text) <= most:
        return text
    edges = list(accumulate(map(_character_width, text)))
    return text if edges[-1] <= most else text[: bisect_left(edges, most)] + "…"
