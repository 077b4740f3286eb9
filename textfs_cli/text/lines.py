"""Printed lines back to paragraphs."""

import re
import string
from bisect import bisect_left
from itertools import accumulate
from math import ceil

HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
SENTENCE_ENDS = "。！？!?.…"
# What a paragraph may end with. A line that ends otherwise is wrapped, or is a heading or a table row.
PARAGRAPH_ENDS = SENTENCE_ENDS + '：:；;”")）'

_PARAGRAPH_ENDS = frozenset(PARAGRAPH_ENDS)
_NEVER_LAST = "，、,（“《"
_NEVER_FIRST = "，。、；：？！）”》"
_CONTINUES = _NEVER_FIRST + string.ascii_lowercase
_FULL = 0.7  # of the usual width: lines with many narrow characters, or before a long word, vary that much
_NARROWEST_PAGE = 10  # below this width, the length of a line says nothing
_NARROWEST_COLUMN = 16
_WIDEST_PAGE = 100
_BRIMMING = 0.95
_MEASURED_LINES = 40  # of a longer text, a sample is measured

# Each pattern starts with the character that it replaces, which lets the engine skip ahead to it.
_GAP = re.compile("  +")
_SPACE_IN_CHINESE = re.compile(
    f" (?<=[{HAN}，。、；：？！（）《》【】“”] )(?=[{HAN}，。、；：？！（）《》【】“”])"
)
_ANY_HAN = re.compile(f"[{HAN}]").search
_ONE_HAN = re.compile(f"[{HAN}]").match
# Halves that keep their hyphen when a line ends there.
_HYPHENATED = re.compile(
    r"\b(?:self|non|well|cross|high|low|long|short|large|small|real|two|three|state|\w+-\w+|\w)-\n"
    r"|\n(?:based|driven|aware|scale|level|term|time|specific|free|like|wise|dimensional|\w+-\w+)\b",
    re.IGNORECASE,
)


def unwrap(text: str, keep_spaces: bool = False) -> str:
    r"""Give each paragraph one line, and drop the spaces that fall inside Chinese words.

    With `keep_spaces` the text is already segmented, so every space and line end is a word boundary.

    >>> unwrap("土 壤 水\n分影响小麦产\n量")
    '土壤水分影响小麦产量'
    """
    text = text.rstrip().lstrip("\n")
    if "\n" not in text:
        return _tidy_spaces(text.strip(), keep_spaces)
    lines = text.split("\n")
    if _is_unwrapped(lines):
        return _tidy_spaces("\n".join(filter(None, map(str.strip, lines))), keep_spaces)
    return _tidy_spaces("".join(_end_lines(lines, keep_spaces))[:-1], keep_spaces)


def _is_unwrapped(lines: list[str]) -> bool:
    """Whether each line plainly is a paragraph, as in news: blank lines part them, or each ends as one."""
    if not any(lines[1::2]):
        return True
    if len(lines) >= _MEASURED_LINES:
        return False
    paragraphs = [line for line in map(str.strip, lines) if line]
    lasts, firsts = {line[-1] for line in paragraphs[:-1]}, {line[0] for line in paragraphs}
    return lasts <= _PARAGRAPH_ENDS and firsts.isdisjoint(_NEVER_FIRST)


def has_han(text: str) -> bool:
    return not text.isascii() and _ANY_HAN(text) is not None


def is_chinese(text: str) -> bool:
    """Whether an eighth of the text is Chinese, which says as much as the rest would in English."""
    if text.isascii():
        return False
    sample = text[:: len(text) // 1000 * 2 + 1]  # an odd step, since spaces may alternate with characters
    return has_han(sample) and len(sample.encode(errors="ignore")) > 1.25 * len(sample)


def runs_on(lines: list[str]) -> list[bool]:
    """For each line, whether its paragraph goes on in the next."""
    return [line[-1:] not in "\n" for line in _end_lines(lines, keep_spaces=True)]


def indent(line: str) -> int:
    """The columns of space that a line starts with."""
    lead = line[: len(line) - len(line.lstrip())]
    return len(lead) + lead.count("\u3000") + 3 * lead.count("\t")


def _end_lines(lines: list[str], keep_spaces: bool) -> list[str]:
    """Each line stripped, with a line feed if it ends a paragraph or else with what joins it to the next."""
    bare = list(map(str.strip, lines))
    width, is_wrapped = _measure(bare)
    full, widest = ceil(_FULL * width), int(width / _FULL)
    if not is_wrapped:
        full, widest = max(full, _NARROWEST_COLUMN), _WIDEST_PAGE
    elif width < _NARROWEST_PAGE and not any(line[-1:] in PARAGRAPH_ENDS for line in bare[:-1]):
        full = 1
    # In wrapped text a sentence may end at the margin by chance.
    brimming = ceil(_BRIMMING * width) if width >= _NARROWEST_COLUMN else widest + 1
    margin = -1

    ended = []
    for line, following, raw in zip(bare, bare[1:], lines[1:], strict=False):
        if not (line and following):
            ended.append(line and line + "\n")
            continue
        if (last := line[-1]) in _PARAGRAPH_ENDS:
            wrapped = is_wrapped and (brimming if last in SENTENCE_ENDS else full) <= len(line) <= widest
            wrapped = wrapped or following[0] in _NEVER_FIRST
        elif len(line) >= full:
            wrapped = is_wrapped or len(line) <= widest
        else:
            wrapped = (
                last in _NEVER_LAST
                or following[0] in _CONTINUES
                or (len(line) >= _NARROWEST_COLUMN and len(line) >= _FULL * len(following))
            )
        if wrapped and raw != following and raw[0].isspace():
            if margin < 0:
                margin = _margin(lines, bare, full) if is_wrapped else 0
            wrapped = indent(raw) < margin + 2
        if not wrapped:
            ended.append(line + "\n")
        elif keep_spaces:
            ended.append(line + " ")
        elif last > "\u2e80" or following[0] > "\u2e80":
            ended.append(line)
        else:
            ended.append(end_latin_line(line, following))
    ended.append(bare[-1] and bare[-1] + "\n")
    return ended


def _measure(lines: list[str]) -> tuple[int, bool]:
    """The usual width of a line, and whether lines that wide mostly end in the middle of a sentence."""
    # The width of the line that holds the median character: headings and last lines do not lower it.
    lengths = sorted(map(len, lines))
    totals = list(accumulate(lengths))
    width = lengths[bisect_left(totals, totals[-1] / 2)]
    full = max(_FULL * width, 1)
    stopped = [
        line[-1] in PARAGRAPH_ENDS
        for line in lines[: -1 : len(lines) // _MEASURED_LINES * 2 + 1]
        if len(line) >= full
    ]
    return width, 2 * sum(stopped) < len(stopped) or not stopped


def _margin(lines: list[str], bare: list[str], full: int) -> int:
    """How far the lines inside a paragraph are indented, judged by the first few."""
    indents = sorted(
        indent(raw)
        for line, raw in zip(bare[:20], lines[1:], strict=False)
        if len(line) >= full and line[-1] not in PARAGRAPH_ENDS
    )
    return indents[len(indents) // 2] if indents else 0


def end_latin_line(line: str, following: str) -> str:
    """The line with what joins it to the next: a space, nothing, or the loss of its hyphen."""
    if line[-1] == "-" and line[-2:-1].isalnum():
        broken = line[-2].isalpha() and following[0].islower()
        compound = _HYPHENATED.search(f"{line[-30:]}\n{following[:30]}")
        return line[:-1] if broken and not compound else line
    # Chinese typesetting breaks anywhere, even inside a number or an acronym.
    among_chinese = max(line[-8:]) > "\u2e80" and max(following[:8]) > "\u2e80"
    return line if among_chinese and not (line[-1].islower() and following[0].isalpha()) else line + " "


def _tidy_spaces(text: str, keep_spaces: bool) -> str:
    """Leave single spaces, none inside Chinese, and an ideographic space for a wide gap between words."""
    text = text.replace("\u3000", "  ").replace("\t", "  ")
    if keep_spaces:
        return _GAP.sub(" ", text)
    return _SPACE_IN_CHINESE.sub("", _GAP.sub(_narrow_gap, text)) if " " in text else text


def _narrow_gap(gap: re.Match[str]) -> str:
    text, (start, end) = gap.string, gap.span()
    if not (_ONE_HAN(text, start - 1) and _ONE_HAN(text, end)):
        return " "
    letter_spaced = not (start > 1 and _ONE_HAN(text, start - 2)) and not _ONE_HAN(text, end + 1)
    return "" if letter_spaced else "\u3000"
