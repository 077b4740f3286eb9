"""Traditional Chinese to simplified, only where the text is really traditional.

Many characters that a converter changes are also written in simplified text: 乾县, 昇腾, 二噁英.
"""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import opencc
from numpy.typing import NDArray

_IDEOGRAPHS = "".join(map(chr, range(0x3400, 0xA000)))
_RARE_IN_BIG5 = b"\xc9\x40"


def simplify_lines(lines: list[str], suspects: Sequence[int]) -> list[str]:
    """Convert those of the lines numbered in `suspects` that are traditional.

    A line that does not show its script follows the whole text.

    >>> simplify_lines(["乾燥技術", "乾县的苹果"], [0, 1])
    ['干燥技术', '乾县的苹果']
    """
    simplified = list(lines)
    whole = None
    for number in suspects:
        line = lines[number]
        if not _has_convertible(line):
            continue
        leaning = _leaning(line)
        if not leaning:
            leaning = whole = _leaning("".join(lines)) if whole is None else whole
        # With no sign at all, 乾燥 is traditional because 干燥 converts back to it, and 王昇 is not.
        if leaning > 0 or (not leaning and _converter("s2t").convert(_converted(line)) == line):
            simplified[number] = _simplified(line)
    return simplified


def all_simplified(text: str) -> str:
    """The same text for both scripts, as 0.1.0 read it. It is for matching, since it spoils names."""
    if not _has_convertible(text):
        return text
    return "\n".join(map(_converted, text.split("\n")))


def _converted(line: str) -> str:
    # A simplified form can be another character's traditional one: 薴, 苧, 苎.
    while _has_convertible(line) and (converted := _converter("t2s").convert(line)) != line:
        line = converted
    return line


def _has_convertible(text: str) -> bool:
    units = text.encode("utf-16-le", "surrogatepass")
    return not text.isascii() and bool(_may_convert().take(np.frombuffer(units, "<u2")).any())


def _simplified(line: str) -> str:
    """Some simplified forms are so rare that few fonts have them, and authors write the traditional one."""
    pairs = zip(line, _converted(line), strict=True)
    return "".join(old if new > "\uffff" >= old else new for old, new in pairs)


def _leaning(text: str) -> int:
    """1 for traditional and -1 for simplified, by the characters that only one script has; 0 if none."""
    traditional, simplified = (len(pattern.findall(text)) for pattern in _telling())
    return 0 if not traditional + simplified else 1 if traditional >= simplified else -1


@cache
def _may_convert() -> NDArray[np.bool_]:
    """For each UTF-16 code unit."""
    table = np.zeros(0x10000, bool)
    table[list(map(ord, conversions()))] = table[0xD800:0xDC00] = True
    return table


@cache
def conversions() -> dict[str, str]:
    """Each character that the converter changes when it stands alone."""
    converted = _converter("t2s").convert("\n".join(_IDEOGRAPHS))[::2]
    return {old: new for old, new in zip(_IDEOGRAPHS, converted, strict=True) if old != new}


@cache
def _telling() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The characters of traditional text alone, and of simplified text alone."""

    def encodable(characters: str, encoding: str) -> set[str]:
        return set(characters.encode(encoding, "ignore").decode(encoding))

    results = "".join(conversions().values())
    simplified = encodable(results, "gb2312") - encodable(results, "big5")
    # Big5 has its common characters first. The others, such as 噁, live on in chemistry and in names.
    common = {old for old in encodable("".join(conversions()), "big5") if old.encode("big5") < _RARE_IN_BIG5}
    traditional = {old for old in common if conversions()[old] in simplified}
    return re.compile(f"[{''.join(sorted(traditional))}]"), re.compile(f"[{''.join(sorted(simplified))}]")


@cache
def _converter(name: str) -> opencc.OpenCC:
    return opencc.OpenCC(name)
