"""The numbers that Word puts before headings and list items, which the paragraphs' text does not hold."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

ROMAN = {"XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}


class _Level(NamedTuple):
    start: int
    style: str
    template: str
    arabic: bool  # The levels above it are written in digits: 第一章, but 1.1.


def value(element: Element | None, path: str, default: str = "") -> str:
    """The `val` attribute of the element at `path`."""
    found = element.find(path) if element is not None else None
    return default if found is None else found.get("val", "true")


class Numbering:
    """Counts a document's numbered paragraphs, which must be given in order."""

    def __init__(self, definitions: Element) -> None:
        self.levels = {
            (scheme.get("abstractNumId", ""), int(level.get("ilvl", 0))): _Level(
                int(value(level, "start", "0")),
                value(level, "numFmt", "decimal"),
                value(level, "lvlText"),
                level.find("isLgl") is not None,
            )
            for scheme in definitions.findall("abstractNum")
            for level in scheme.findall("lvl")
        }
        lists = definitions.findall("num")
        self.schemes = {entry.get("numId"): value(entry, "abstractNumId") for entry in lists}
        self.restarts = {
            (entry.get("numId"), int(override.get("ilvl", 0))): int(start)
            for entry in lists
            for override in entry.findall("lvlOverride")
            if (start := value(override, "startOverride"))
        }
        self.counts: dict[str, dict[int, int]] = {}

    def next_label(self, list_id: str, depth: int) -> str:
        scheme = self.schemes.get(list_id, "")
        level = self.levels.get((scheme, depth))
        if level is None or level.style in ("bullet", "none"):
            return ""
        counts = {above: count for above, count in self.counts.get(scheme, {}).items() if above <= depth}
        counts[depth] = self.restarts.pop((list_id, depth), counts.get(depth, level.start - 1) + 1)
        self.counts[scheme] = counts

        def fill(slot: re.Match[str]) -> str:
            source = self.levels.get((scheme, int(slot[1]) - 1), level)
            return spell(
                counts.get(int(slot[1]) - 1, source.start), "decimal" if level.arabic else source.style
            )

        return re.sub(r"%(\d)", fill, level.template)


def spell(number: int, style: str) -> str:
    """
    >>> [spell(14, style) for style in ("decimal", "chineseCountingThousand", "upperRoman", "lowerLetter")]
    ['14', '十四', 'XIV', 'n']
    """
    if not 0 < number < 100:
        return str(number)
    if "Counting" in style or style.startswith(("chinese", "ideograph")):
        tens, units = ("零一二三四五六七八九"[digit] for digit in divmod(number, 10))
        return f"{tens}十{units}".removeprefix("零十").replace("一十", "十").removesuffix("零")
    if style.endswith("Roman"):
        letters = ""
        for numeral, worth in ROMAN.items():
            times, number = divmod(number, worth)
            letters += numeral * times
    elif style.endswith("Letter"):
        letters = chr(ord("A") + (number - 1) % 26)
    else:
        return str(number)
    return letters.lower() if style.startswith("lower") else letters
