"""Users' text on its way into a table or a figure."""

import re
import unicodedata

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
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def shortened(text: str, most: int) -> str:
    """
    >>> shortened("特征选择方法", 9)
    '特征选择…'
    """
    if width(text) <= most:
        return text
    text = text[:most]
    while width(text) >= most:
        text = text[:-1]
    return text + "…"
