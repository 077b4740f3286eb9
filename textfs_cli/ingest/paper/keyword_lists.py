"""Authors' keyword lists, in the spellings that journals and databases give them."""

import re
from itertools import pairwise

from textfs_cli.text.lines import HAN, end_latin_line, has_han, unwrap

_COMMA = r"[，、]|(?<!\d),|,(?!\d)|(?<=[A-Za-z]\d),"  # not the one in 1,2-二氯乙烷
_SLASH = rf"(?<=[{HAN}》”）)\s])/|/(?=[{HAN}《“\s])"  # not the one in TCP/IP
# wheat · water, wheat . water. Some publishers' fonts give the dot or a bar the code of Á, Æ or 兩.
_DOT = r"(?<=[!-~]) (?:[·•∙⋅.ÁÆ兩两] |[·•∙⋅])(?=[!-~])|(?<=[!-~])[·∙⋅] (?=[A-Z])"
_DASH = r"\s[·•∙⋅・.■□▪◆●–—-]\s|•"
_LONG_DASH = re.compile(r"\s[–—]\s")  # stars: winds, outflows – methods: numerical
_GAP = r"[\t\u3000]| {2}"
# A single space next to Chinese: 小麦 RS, but not random forest
_SPACE = rf"(?<=[{HAN}》”）)]) | (?=[{HAN}《“])"
# A list has one kind of separator: the first of these that it uses. The others may stand inside a keyword.
_SEPARATORS = [
    re.compile(pattern) for pattern in (r"[;；|｜∣│∥‖]", _DOT, _COMMA, _SLASH, _DASH, _GAP, _SPACE, "·")
]
# Typists mix separators, and these two never stand inside a Chinese keyword: 小麦；灌溉，产量
_SLIP = re.compile(rf"(?<=[{HAN}]{{2}})(?:[,，] ?|\u3000)(?=[{HAN}]{{2}})")
# The English that ends "小麦 灌溉 wheat/irrigation"
_TRANSLATION = re.compile(rf"(?<=[{HAN}》”）])\s?[A-Za-z][a-z]{{2}}[^{HAN}]*+$")
# Two to ten short lines with no stops: "Wheat\nWater use\nDrought"
_COLUMN = re.compile(r"[^\n。.;；]{1,45}(?:\n\n?[^\n。.;；，]{1,45}(?![^\n])){1,9}")
_CLAUSE = re.compile(f"[{HAN}]{{16}}|[是了]")
_BRACKETED = re.compile(r"[（(《][^（()）《》]{1,80}[)）》]")
_FIELD = re.compile(f"[{HAN}]{{2,6}}：").match
_LETTER = re.compile(r"[^\W_]")
_MOST_LINES = 6
_LONGEST_LIST = 500
_EDGES = " \u3000\t。．,，;；:：、/·|*▲■"


def split_keywords(text: str) -> tuple[str, ...]:
    """Split a list into its distinct keywords, in order.

    >>> split_keywords("TCP/IP，random forest，1,2-二氯乙烷。")
    ('TCP/IP', 'random forest', '1,2-二氯乙烷')
    """
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    # With no separator in sight, the list has a keyword to a line.
    pieces = _split(_join(text)) if len(lines) < 2 or any(map(_separator, lines)) else lines
    # What starts with a colon is the value of another field, whose label was lost.
    keywords = (
        _trim(unwrap(piece)) for index, piece in enumerate(pieces) if not index or piece[:1] not in ":："
    )
    return tuple(dict.fromkeys(keyword for keyword in keywords if _LETTER.search(keyword)))


def take_list(label: str, text: str, *, above: str, is_whole: bool) -> tuple[str, str]:
    """The list that follows a label, and the text after it.

    The lines `above` show how wide the page is. It `is_whole` if it is a field of a record.
    """
    if is_whole and len(text) < _LONGEST_LIST:
        return _without_translation(_join(text)), ""
    if text.startswith("\n"):
        text, label = text.lstrip(), ""
    lines = text.split("\n", _MOST_LINES)[:_MOST_LINES]
    if not label and (column := _read_column(text)):
        return ";".join(column.split("\n")), text[len(column) :]
    width = max(map(len, above[-400:].split("\n")[-3:]))
    end = 1
    for line, following in pairwise([label.strip() + lines[0], *lines[1:]]):
        if not _goes_on(line.strip(), following.strip(), width):
            break
        end += 1
    words = "\n".join(lines[:end])
    stop = words.find("。") + 1
    if stop and words[stop:].strip():
        words = words[:stop]
    if len(words) > _LONGEST_LIST or (stop and not label and not _separator(words.replace("，", ""))):
        return "", "\n" + text
    rest = text[len(words) :]
    return _without_translation(_join(words)), rest if rest[:1] in ("\n", "") else "\n" + rest.lstrip(" ")


def _read_column(text: str) -> str:
    """The lines of a list that has one keyword to a line, as Elsevier prints it."""
    found = _COLUMN.match(text)
    return found[0] if found and not _separator(found[0].partition("\n")[0]) else ""


def _goes_on(line: str, following: str, width: int) -> bool:
    if (
        not (line and following)
        or line[-1] in "。."
        or "。" in following[:-1]
        or _FIELD(following)
        or len(following) > len(line) + 20
    ):
        return False
    if has_han(following) and (not has_han(line) or _CLAUSE.search(following)):
        return False
    if following[0].islower() and len(line) > 20:
        return True
    is_list = all(";" in each or "；" in each for each in (line, following))
    if has_han(line) and not has_han(following) and not is_list:
        return False
    if line[-1] in ";；,，、/-":
        return is_list or len(following) < (60 if following.isascii() else 20)
    is_full = len(line) >= max(0.8 * width, 20) and width < 150
    return is_list or (is_full and len(following) < len(line) * 0.7 and following[-1] != "。")


def _join(text: str) -> str:
    """Join the lines of a wrapped list, keeping the gaps that separate its keywords."""
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    ended = (
        end_latin_line(line, following) if (line[-1] + following[0]).isascii() else line
        for line, following in pairwise(lines)
    )
    return "".join([*ended, *lines[-1:]])


def _mask(text: str) -> str:
    """Hide what stands in brackets, where nothing separates."""
    return _BRACKETED.sub(lambda found: found[0][0] + "_" * (len(found[0]) - 2) + found[0][-1], text)


def _separator(text: str) -> re.Pattern[str] | None:
    masked = _mask(text.strip(_EDGES))
    if "," in masked and _is_dashed(masked):
        return _LONG_DASH
    return next((pattern for pattern in _SEPARATORS if pattern.search(masked)), None)


def _is_dashed(text: str) -> bool:
    """Whether dashes part a list whose keywords may hold commas, as astronomers' do."""
    dashes = len(_LONG_DASH.findall(text))
    if not dashes or ";" in text or has_han(text):
        return False
    return dashes > text.count(",") + 1 or (dashes >= text.count(",") and ": " in text)


def _split(text: str) -> list[str]:
    text = text.strip(_EDGES)
    pattern = _separator(text)
    if pattern is None:
        return [text]
    pieces = _cut(text, pattern)
    if pattern.pattern == _SPACE:  # two words that each hold Chinese are two keywords: 串行DAC WIN95环境
        return [
            word
            for piece in pieces
            for word in (piece.split() if all(map(has_han, piece.split())) else [piece])
        ]
    if ";;" in text:  # CNKI joined this list, so a comma is an inverted heading's: 肾病,糖尿病
        return pieces
    return [keyword for piece in pieces for keyword in _cut(piece, _SLIP)]


def _cut(text: str, separator: re.Pattern[str]) -> list[str]:
    if not separator.search(text):
        return [text]
    cuts = [0, *(at for found in separator.finditer(_mask(text)) for at in found.span()), len(text)]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _without_translation(words: str) -> str:
    """Drop a translation of the whole list, which reprints run on after its last keyword."""
    found = _TRANSLATION.search(words)
    own = words[: found.start()] if found else words
    if not found or re.search("[;；,，]", own):
        return words
    count = len(_split(own))
    is_list = found[0].count("/") + found[0].count(";") >= max(1, count // 2)
    is_long = len(found[0].split()) > count and found[0][0] != " "
    return own if count > 1 and (is_list or is_long) else words


def _trim(keyword: str) -> str:
    keyword = keyword.strip(_EDGES).lstrip("+ ").rstrip(". ")
    return keyword if "“" in keyword or keyword.count("”") > 1 else keyword.rstrip("”")
