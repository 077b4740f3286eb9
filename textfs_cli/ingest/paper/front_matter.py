"""The title among the unlabelled lines at the top of a document."""

import re
from typing import NamedTuple

from textfs_cli.ingest.paper.bylines import has_address, is_byline, is_signature, skip_bylines, without_names
from textfs_cli.ingest.paper.mastheads import (
    cites_issue,
    find_year,
    is_dateline,
    is_imprint,
    is_masthead,
    is_plain_prose,
    may_be_masthead,
    read_masthead,
    squeeze,
)
from textfs_cli.text.lines import PARAGRAPH_ENDS, has_han, indent, is_chinese, runs_on, unwrap

_TOP = 40  # lines in which front matter is looked for
_LONGEST_TITLE = 120  # columns, of which a Chinese character takes two
_NARROW_PAGE = 48  # columns
_CENTRED = 6  # columns of indent; a paragraph has up to four
_WRAP_SAMPLE = 12  # lines that show whether a text is wrapped
_NEVER_ENDS_HEADLINE = "，,；;.:："
# （注：…。）, or a closing *, ①, 1) or [1]
_NOTE_ON_TITLE = re.compile(
    r"（注：.{0,300}?[。.]）|(?:[*∗†①②☆]{1,3}|(?<=[^\x00-\x7f])\d\)|\[[\d*]\]|被引量：\d+|(?<=[a-z]{4})\.)$"
)
# A sentence, or a line that ends in a workplace: 某某课题组, 某某市农业局
_NOT_IN_TITLE = re.compile(
    r"[。，]|(?:[.：]|课题组|大学|学院|研究所|[局厅].{0,6}(?:中心|处|室)|[省市县]\w{2,6}[局厅])$"
)
_ON_A_COVER = re.compile(r"A (?i:thesis|dissertation) |Submitted (?:to|in) |[Bb]y$|Anonymous").match
_DANGLING = (*"的与和及对在:", " of", " for", " and", " in", " on", " with", " the", " a")


class Top(NamedTuple):
    title: str
    year: str
    rest: str
    is_paper: bool


def read_top(text: str, title: str, *, is_paper: bool, chinese: bool, keep_spaces: bool) -> Top:
    """Divide the start of a document into its title, the year in its masthead, and the text that follows.

    News has no front matter, so only its dateline is dropped, unless a masthead or address shows a paper.
    """
    lines = text.split("\n", _TOP)
    more = lines[_TOP:]
    del lines[_TOP:]
    masthead, year = read_masthead(lines, is_paper=is_paper, has_title=bool(title))
    is_paper = is_paper or bool(masthead) or has_address(text)
    if title:
        start, end = _find_title(lines, title)
        if masthead < start and (not is_paper or any(map(_is_prose, lines[:start]))):
            del lines[start:end]
            end = masthead
    else:
        start, end = _guess_title(lines, masthead, is_paper)
        printed = lines[start:end]
        if is_paper and printed:
            printed[-1] = without_names(printed[-1])
        title = join_title(printed, keep_spaces)
    end = max(end, masthead)
    if is_paper:
        year = year or read_masthead(lines[end:], is_paper=True, has_title=True)[1] or _find_date(lines[end:])
    elif title:
        start, end = end, end + _count_signatures(lines[end:])
        year = _find_date(lines[start:end])
    rest = "\n".join(lines[end:] + more)
    return Top(title, year, skip_bylines(rest, chinese) if is_paper and title else rest, is_paper)


def read_headline(text: str, title: str, keep_spaces: bool) -> Top | None:
    """A short cut to what `read_top` finds in most news; None if the text may have front matter.

    It takes a line alone, prose from the start, or a headline with the text right under it.
    """
    first, _, rest = text.removeprefix("\n").partition("\n")
    line = first.strip()
    if not line or (rest and has_address(text)):
        return None
    if is_plain_prose(line):
        if title and (is_signature(line) or any(_find_title(text.split("\n", _TOP)[:_TOP], title))):
            return None
        return Top(title, "", text, False)
    is_alone = not rest or rest.isspace()
    if title or may_be_masthead(line) or line[-1] in _NEVER_ENDS_HEADLINE:
        return None
    if _columns(line) > _LONGEST_TITLE / (1 + is_alone) or not (is_alone or _has_text_under(first, rest)):
        return None
    return Top(join_title([line], keep_spaces), "", rest, False)


def _has_text_under(headline: str, rest: str) -> bool:
    """Whether a paragraph follows a headline, with no byline, date or issue between them."""
    lines = [headline, *rest.split("\n", _WRAP_SAMPLE - 1)[: _WRAP_SAMPLE - 1]]
    next_line = lines[1].strip()
    below = next_line or "".join(lines[2:3]).strip()
    if not below or is_signature(below) or (next_line and not _is_unwrapped(lines)):
        return False
    if is_plain_prose(below):
        return True
    top = [headline, *rest.split("\n", _TOP - 2)[: _TOP - 2]]
    return not is_dateline(below) and not read_masthead(top, is_paper=False, has_title=False)[0]


def join_title(lines: list[str], keep_spaces: bool) -> str:
    """One line, without the marks of footnotes."""
    title = ""
    for line in filter(None, map(str.strip, lines)):
        is_spaced = keep_spaces or (title[-1:].isascii() and line[0].isascii() and title[-1:] != "-")
        title += " " + line if is_spaced else line
    title = unwrap(title, keep_spaces)
    may_have_note = "（注" in title or not title[-1:].isalpha()
    return _NOTE_ON_TITLE.sub("", title).strip() if may_have_note else title


def read_labelled_title(value: str, keep_spaces: bool) -> str:
    """A title from a field of its own, where a short line ends a headline and a translation may follow."""
    lines = [line for line in map(str.strip, value.split("\n")) if line]
    if len(lines) > 1 and has_han(lines[0]):
        lines = [line for line in lines if has_han(line) or len(line) < 15]
        if not keep_spaces and len(lines[0]) < 25 and not lines[-1].startswith("—"):
            lines = ["\u3000".join(lines)]
    return join_title(lines, keep_spaces)


def has_prose(text: str) -> bool:
    lines = text.split("\n", _TOP)
    return len(lines) > _TOP or any(map(_is_prose, lines))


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


def _is_prose(line: str) -> bool:
    line = line.strip()
    if "。" in line:
        return True
    if len(line) < 30:
        return False
    if has_han(line):
        return line.count("的") > 1 and ("，" in line or "," in line)
    is_wordy = sum(map(str.islower, line.split())) > (4 if line[-1] == "." else 7)
    return is_wordy and not (is_byline(line) or _ON_A_COVER(line))


def _find_date(lines: list[str]) -> str:
    """The year in a dateline above the running text."""
    for line in filter(None, map(str.strip, lines)):
        if is_dateline(line):
            return find_year(line)
        if _is_prose(line):
            break
    return ""


def _count_signatures(lines: list[str]) -> int:
    """How many lines under a headline only say who wrote the text, and when."""
    count = 0
    for index, line in enumerate(map(str.strip, lines)):
        if is_dateline(line) or is_signature(line):
            count = index + 1
        elif line:
            return count if count and any(map(_is_prose, lines[index : index + 5])) else 0
    return 0


def _find_title(lines: list[str], title: str) -> tuple[int, int]:
    """The span of lines that spell a known title, or an empty one."""
    wanted = squeeze(title)
    for start, first in enumerate(lines):
        if first.lstrip("# \t\u3000")[:1].casefold() != wanted[:1]:
            continue
        spelt = ""
        for end, line in enumerate(lines[start:], start + 1):
            spelt += squeeze(line).lstrip("#")
            if spelt == wanted or _NOTE_ON_TITLE.sub("", spelt[:400]) == wanted:
                return start, end
            if not wanted.startswith(spelt):
                break
    return 0, 0


def _guess_title(lines: list[str], masthead: int, is_paper: bool) -> tuple[int, int]:
    """The span of lines that look like the title, or an empty one if the text starts at once."""
    printed = [index for index, line in enumerate(lines) if line and not line.isspace()]
    below = [index for index in printed if index >= masthead]
    if masthead and not _starts_with_title([lines[index].strip() for index in below[:2]]):
        above = [index for index in printed if index < masthead and not is_imprint(lines[index].strip())]
        above = [index for index in above if not is_masthead(lines[index].strip())] or above[-1:]
        # Above an issue stands the journal's name, unless the authors and their address come next.
        is_signed = not below or (is_byline(lines[below[0]].strip()) and has_address("\n".join(lines)))
        if above and (is_signed or not any(cites_issue(line.strip()) for line in lines[:masthead])):
            below = above
    if not below:
        return 0, 0
    start = below[is_paper and _is_journal([lines[index].strip() for index in below[:3]], below)]
    length = _paper_title_lines(lines[start:]) if is_paper else _headline_lines(lines[start:])
    return (start, start + length) if length else (0, 0)


def _starts_with_title(lines: list[str]) -> bool:
    """A short English title looks like a name, so it is known by the names under it."""
    if not lines or "。" in lines[0] or _columns(lines[0]) > 2 * _LONGEST_TITLE:
        return False
    return not is_byline(lines[0]) or (lines[0].isascii() and len(lines) > 1 and is_byline(lines[1]))


def _is_journal(lines: list[str], indexes: list[int]) -> bool:
    """Whether the first of some printed lines is an unknown journal's name, above a title and its authors."""
    if len(lines) < 3 or not has_han(lines[1]) or is_byline(lines[1]) or not is_byline(lines[2]):
        return False
    if _NOT_IN_TITLE.search(lines[1]) or lines[1][0] in "—(（" or is_masthead(lines[1]):
        return False
    if not has_han(lines[0]):
        return lines[0].count(" ") > 1
    return indexes[1] > indexes[0] + 1 and 2 * len(lines[0]) < min(len(lines[1]), 17)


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
        if not is_unfinished and (index > length or last[-1] in "*." or _follows_title(line)):
            break
        length = index + 1
    return length


def _follows_title(line: str) -> bool:
    return is_byline(line) or is_imprint(line) or _ON_A_COVER(line) is not None


def _headline_lines(lines: list[str]) -> int:
    first = lines[0].strip()
    is_alone = not any(map(str.strip, lines[1:]))
    if _columns(first) > _LONGEST_TITLE / (1 + is_alone) or "。" in first:
        return 0
    wrapped = runs_on(lines[:_WRAP_SAMPLE])
    if not is_alone and lines[1].strip() and indent(lines[0]) >= indent(lines[1]) + _CENTRED:
        # A headline that fills its line goes on in a shorter one.
        is_full = _columns(first) > max(36, _columns(lines[1]) + 2)
        return 1 + (is_full and not wrapped[1] and "。" not in lines[1])
    if first[-1] in _NEVER_ENDS_HEADLINE:
        return 0
    return int(not wrapped[0] or _is_unwrapped(lines[:_WRAP_SAMPLE]) or _count_signatures(lines[1:]) > 0)


def _is_unwrapped(lines: list[str]) -> bool:
    """Whether each line after the first is a paragraph, which shows that there is no margin to wrap at."""
    first, *others = filter(None, map(str.strip, lines))
    if indent(lines[0]) > indent(lines[1]):
        return False
    if not others or "，" in first or len(others[0]) < 10 or others[0][0].islower():
        return False
    if _columns(first) > _NARROW_PAGE and has_han(first) and max(map(len, others)) <= len(first):
        return False
    return all(line[-1] in PARAGRAPH_ENDS for line in others)
