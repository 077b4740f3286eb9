"""The unlabelled lines at the top of a document: a masthead or cover, and the title."""

import re
from typing import NamedTuple

from textfs_cli.ingest.bylines import has_address, is_byline, skip_bylines
from textfs_cli.text.lines import has_han, indent, is_chinese, runs_on, unwrap

_TOP = 40  # lines in which front matter is looked for
_LONGEST_TITLE = 120  # columns, of which a Chinese character takes two
_CENTRED = 6  # columns of indent; a paragraph has up to four
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?=(?:[01]\d)?(?:[0-3]\d)?(?!\d))")
_VOLUME = re.compile(r"(?<![a-z])vol(?:ume)?\W{0,3}\d|\d\s?卷", re.IGNORECASE)
_ISSUE = re.compile(r"(?<![a-z])(?:no|issue)\W{0,3}\d|\d\s?期|增刊", re.IGNORECASE)
_IMPRINT_WORDS = re.compile(
    r"[\W\d_第卷期年月日总增刊]+|科技期刊|vol(?:ume)?|issue"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
    r"|no|pp?\b",
    re.IGNORECASE,
)
# A masthead on one line: 某某研究 2021年第3期, or Some Review, 2021, 12(3): 45-52.
_NAME_AND_ISSUE = re.compile(
    r"\D{2,70}(?:19|20)\d\d\W{0,2}(?:年\W{0,2})?(?:\d\d?月\W{0,2})?"
    r"(?:第? ?[\d一二三四五六七八九十]{1,3} ?期|(?i:no|issue)\W{0,2}\d+|\d{0,3} ?[(（]\d\d?[)）])"
    r"[\W\d总第期页]{0,20}"
)
# Matched against a line without its spaces.
_PUBLISHER = re.compile(
    r".{0,20}(?:学报|杂志)(?:[(（].{2,12}[)）])?|科技期刊|\w{2,12}(?:大学|学院)"
    r"|.{0,20}(?:学位|毕业|[硕博学]士)(?:论文|设计)\W?(?:论文|设计)?\W?"
    r"|(?:密级|学号|编号|学校代码|单位代码|journalof"
    r"|proceedingsof|ieeetrans|acmtrans|arxiv:|issn|https?://).*"
)
_NOTE_ON_TITLE = re.compile(r"（注：.{0,300}?[。.]）|(?:[*∗†①②☆]{1,3}|(?<=[^\x00-\x7f])\d\)|\[[\d*]\])$")
_NOT_IN_TITLE = re.compile("[。，]|(?:[.：]|课题组|大学|学院|研究所|[局厅].{0,6}(?:中心|处|室))$")
_DANGLING = (
    "的",
    "与",
    "和",
    "及",
    "对",
    "在",
    ":",
    " of",
    " for",
    " and",
    " in",
    " on",
    " with",
    " the",
    " a",
)


class Top(NamedTuple):
    title: str
    year: str
    rest: str
    is_paper: bool


def find_year(text: str) -> str:
    found = _YEAR.search(text, 0, 200)
    return found[0] if found else ""


def read_top(text: str, title: str, *, is_paper: bool, chinese: bool, keep_spaces: bool) -> Top:
    """Divide the start of a document into its title, the year in its masthead, and the text that follows.

    News has no front matter, so nothing is dropped unless it `is_paper` or a masthead or address shows so.
    """
    lines = text.split("\n", _TOP)
    more = lines[_TOP:]
    del lines[_TOP:]
    masthead, year = _read_masthead(lines, is_paper)
    is_paper = is_paper or bool(masthead) or has_address(text)
    if title:
        start, end = _find_title(lines, title)
        if masthead < start and (not is_paper or any(map(_is_prose, lines[:start]))):
            del lines[start:end]
            end = masthead
    else:
        start, end = _guess_title(lines, masthead, is_paper)
        title = join_title(lines[start:end], keep_spaces)
    rest = "\n".join(lines[max(end, masthead) :] + more)
    return Top(title, year, skip_bylines(rest, chinese) if is_paper and title else rest, is_paper)


def join_title(lines: list[str], keep_spaces: bool) -> str:
    """One line, without the marks of footnotes."""
    title = ""
    for line in filter(None, map(str.strip, lines)):
        is_spaced = keep_spaces or (title[-1:].isascii() and line[0].isascii() and title[-1:] != "-")
        title += " " + line if is_spaced else line
    return _NOTE_ON_TITLE.sub("", unwrap(title, keep_spaces)).strip()


def read_labelled_title(value: str, keep_spaces: bool) -> str:
    """A title from a field of its own, where a short line ends a headline and a translation may follow."""
    lines = [line for line in map(str.strip, value.split("\n")) if line]
    if len(lines) > 1 and has_han(lines[0]):
        lines = [line for line in lines if has_han(line) or len(line) < 15]
        if not keep_spaces and len(lines[0]) < 25 and not lines[-1].startswith("—"):
            lines = ["\u3000".join(lines)]
    return join_title(lines, keep_spaces)


def keep_prose(text: str, chinese: bool) -> str:
    """The running text among front matter, as when columns were read in the wrong order."""
    lines = text.split("\n")
    prose = (index for index, line in enumerate(lines) if _is_prose(line) and is_chinese(line) == chinese)
    start = next(prose, None)
    if start is None:
        return ""
    while start and _columns(lines[start - 1]) > 40 and not is_byline(lines[start - 1].strip()):
        start -= 1
    return "\n".join(lines[start:])


def drop_translated_title(text: str) -> str:
    """Drop the English title and authors that end Chinese text before an English abstract."""
    lines = text.rsplit("\n", _TOP)
    while lines and len(lines[-1]) < 400 and not has_han(lines[-1]):
        lines.pop()
    return "\n".join(lines)


def _columns(line: str) -> int:
    line = line.strip()
    return (len(line) + len(line.encode(errors="ignore"))) // 2


def _squeeze(text: str) -> str:
    return "".join(text.split()).casefold()


def _is_prose(line: str) -> bool:
    line = line.strip()
    if "。" in line:
        return True
    if len(line) < 30:
        return False
    if has_han(line):
        return line.count("的") > 1 and ("，" in line or "," in line)
    return sum(map(str.islower, line.split())) > (4 if line[-1] == "." else 7) and not is_byline(line)


def _read_masthead(lines: list[str], is_paper: bool) -> tuple[int, str]:
    """How many lines a journal's name and issue take, or the head of a cover, and the year among them."""
    end = others = 0
    year = ""
    for index, line in enumerate(map(str.strip, lines)):
        if not line:
            continue
        if len(line) > 150 or "。" in line:
            break
        is_trusted = not others and (is_paper or end > 0)
        if _is_imprint(line, is_trusted or end > 0) or (is_paper and _NAME_AND_ISSUE.fullmatch(line)):
            end, others, year = index + 1, 0, year or find_year(line)
        elif is_trusted and _PUBLISHER.fullmatch(_squeeze(line)):
            end = index + 1
        else:
            others += 1
            if others > (1 if end else 4):
                break
    return end, year


def _is_imprint(line: str, is_expected: bool) -> bool:
    """Whether a line gives a journal's volume and issue; or any of them, where one `is_expected`."""
    has_year = _YEAR.search(line) is not None
    if not (has_year or is_expected or "卷" in line or "ol" in line or "OL" in line):
        return False
    has_volume = _VOLUME.search(line) is not None
    marks = has_year + has_volume + (_ISSUE.search(line) is not None)
    if marks < (1 if is_expected else 2):
        return False
    names_journal = has_volume and marks > 1 and sum(map(str.islower, line.split())) < 6
    return names_journal or len(_IMPRINT_WORDS.sub("", line)) <= 2 * marks - 2


def _find_title(lines: list[str], title: str) -> tuple[int, int]:
    """The span of lines that spell a known title, or an empty one."""
    wanted = _squeeze(title)
    for start, first in enumerate(lines):
        if first.lstrip("# \t\u3000")[:1].casefold() != wanted[:1]:
            continue
        spelt = ""
        for end, line in enumerate(lines[start:], start + 1):
            spelt += _squeeze(line).lstrip("#")
            if spelt == wanted or _NOTE_ON_TITLE.sub("", spelt[:400]) == wanted:
                return start, end
            if not wanted.startswith(spelt):
                break
    return 0, 0


def _guess_title(lines: list[str], masthead: int, is_paper: bool) -> tuple[int, int]:
    """The span of lines that look like the title, or an empty one if the text starts at once."""
    printed = [index for index, line in enumerate(lines) if line and not line.isspace()]
    below = [index for index in printed if index >= masthead]
    if masthead and (not below or (is_byline(lines[below[0]].strip()) and has_address("\n".join(lines)))):
        below = [index for index in printed[:1] if not _is_imprint(lines[index], True)] or below
    if not below:
        return 0, 0
    start = below[0]
    length = _paper_title_lines(lines[start:]) if is_paper else _headline_lines(lines[start:])
    return (start, start + length) if length else (0, 0)


def _paper_title_lines(lines: list[str]) -> int:
    if _columns(lines[0]) > 2 * _LONGEST_TITLE or "。" in lines[0]:
        return 0
    length, chinese = 1, has_han(lines[0])
    for index, line in enumerate(map(str.strip, lines[1:5]), 1):
        last = lines[length - 1].rstrip().lower()
        is_unfinished = last.endswith(_DANGLING) or line.startswith("—")
        if not line:
            continue
        if has_han(line) != chinese or _columns(line) > _LONGEST_TITLE or _NOT_IN_TITLE.search(line):
            break
        if not is_unfinished and (index > length or last[-1] == "*" or is_byline(line)):
            break
        length = index + 1
    return length


def _headline_lines(lines: list[str]) -> int:
    first = lines[0].strip()
    is_alone = not any(map(str.strip, lines[1:]))
    if _columns(first) > _LONGEST_TITLE / (1 + is_alone) or "。" in first:
        return 0
    wrapped = runs_on(lines[:12])
    if not is_alone and lines[1].strip() and indent(lines[0]) >= indent(lines[1]) + _CENTRED:
        # A headline that fills its line goes on in a shorter one.
        is_full = _columns(first) > max(36, _columns(lines[1]) + 2)
        return 1 + (is_full and not wrapped[1] and "。" not in lines[1])
    return 0 if wrapped[0] or first[-1] in "，,；;.:：" else 1
