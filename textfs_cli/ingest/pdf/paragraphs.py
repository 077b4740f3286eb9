"""Lines to paragraphs, across columns and pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from textfs_cli.ingest.paper.paragraph_kinds import NOTICE, SENTENCE_END
from textfs_cli.ingest.paper.titles import CHINESE, FRONT_LABEL, STANDS_OUT, Passage, mark_heading
from textfs_cli.ingest.pdf.jumps import Columns
from textfs_cli.ingest.pdf.lines import Line

# What starts a paragraph, even under a full line: 中图分类号, DOI, CCS Concepts, JEL codes
FIELD = re.compile(
    r"""\W?(?:中图分类号|文献标[识志]码|文章编号|DOI\b|©|参\s*考\s*文\s*献\W*$
    |Categories\ and\ Subject|CCS\ Concepts|General\ Terms|JEL\ (?:c|n)|PACS\b|MSC\b|Paper\ type)""",
    re.IGNORECASE | re.VERBOSE,
)
# [3], (2), 2.1 Methods, 三、, 第二章, IV.
NUMBERED = re.compile(
    r"\[\d+\]|[(（]?\d\d?[)）]|\d\d?(?:\.\d\d?)*[.、]?(?:\s|[\u4e00-\u9fff]|[A-Z][a-z]{2})"
    r"|[一二三四五六七八九十]+、|第.{1,3}[章节]|[IVX]+\."
)
# 2.1 Field trials, 2 试验设计
HEADING = re.compile(r"(?:\d(?:\.\d+)+\s|\d(?:\.\d+)*\s*[\u4e00-\u9fff])[^,，。]*$")
INTRODUCTION = re.compile(r"[引前绪]\s*[言论]|introduction", re.IGNORECASE)
FORM_LINE = re.compile(r"[\u4e00-\u9fff\s]{2,8}[:：][^，。]*$")  # as on the cover of a thesis
CAPTION = re.compile(r"(?:[图表]|Fig(?:ure|\.)|Tab(?:le|\.)) ?\d")
KEYWORDS_LABEL = re.compile(
    r"\W?(?:k ?e ?y ?w ?o ?r ?d ?s?|index terms|关\s*键\s*[词字])\s*[:：]?", re.IGNORECASE
)
# wheat; water, wheat · water, wheat . water, wheat | water
KEYWORD_SEPARATOR = re.compile(r"[;；,，·•、|]| [.ÁÆ](?: |$)|^\. | [–—]$")
# © 2020 Some Publisher. All rights reserved.
COPYRIGHT = re.compile(
    r"(?:(?:Crown )?Copyright )?(?:©|^\S?) ?(?:19|20)\d\d (?:Published by .*|.{0,70}rights reserved.*|IEEE$)"
    r"|^This work (?:is|was) supported by.*"
)
OPERATOR = re.compile("[=≤≥<>∑∈⁄ð]")
# Chinese, or a word of four letters
PROSE = re.compile(r"[、。\u3400-\u9fff]|\b[A-Za-z][a-z]{3}|[A-Z]{5}")
WORD = re.compile("[a-z]+(?:-[a-z]+)*")
AFTER_WORD = re.compile("[^!-~]")
SAME_SIZE = 0.85  # the least ratio of two sizes in one paragraph


@dataclass(slots=True)
class _Placed:
    """A line, and how it stands in its column."""

    text: str
    size: float
    indented: bool
    full: bool  # It reaches the right margin, so its paragraph may go on.
    spaced: bool  # White space stands above it.
    opens_column: bool
    width: float
    page: int


def build_paragraphs(pages: list[Columns]) -> list[Passage]:
    columns = [(number, column) for number, page in enumerate(pages) for column in page]
    text = "\n".join(line.text for _, column in columns for line in column)
    words = set(WORD.findall(text.lower())) if "-\n" in text else set()
    return [
        Passage(
            join_lines([line.text for line in lines], words).removeprefix("■").lstrip() or "■",
            # A label in other type may take up most of the first line.
            lines[len(lines) > 1].size,
            lines[0].page,
            max(line.width for line in lines[:3]),
            is_attached=not (lines[0].spaced or lines[0].opens_column),
        )
        for lines in _group(columns)
    ]


def mark_headings(passages: list[Passage], body_size: float) -> list[Passage]:
    """Mark the headings that only their type shows, which is that of the introduction's."""
    start = next((n for n, passage in enumerate(passages) if INTRODUCTION.fullmatch(passage.text)), None)
    if start is None or (size := passages[start].size) <= STANDS_OUT * body_size:
        return passages
    return passages[:start] + [
        each._replace(text=mark_heading(each.text)) if abs(each.size - size) < 0.1 else each
        for each in passages[start:]
    ]


def _group(columns: list[tuple[int, list[Line]]]) -> list[list[_Placed]]:
    paragraphs: list[list[_Placed]] = []
    interrupted: list[_Placed] = []
    for page, column in columns:
        for line in _place(_join_keyword_column(column), page):
            if _is_debris(line.text):
                continue
            if paragraphs and _belongs(paragraphs[-1], line):
                paragraphs[-1].append(line)
            elif interrupted and line.full and _continues(interrupted[-1], line, after_figure=True):
                interrupted.append(line)
                paragraphs.append(interrupted[:])
                interrupted.clear()
            else:
                # A figure or table in smaller type may stand in the middle of a sentence.
                last = paragraphs[-1] if paragraphs else []
                if len(last) > 1 and last[-1].full and line.size < 0.93 * last[-1].size and not interrupted:
                    interrupted = [] if SENTENCE_END.search(last[-1].text) else last
                elif interrupted and line.size >= 0.93 * interrupted[-1].size:
                    interrupted = []
                paragraphs.append([line])
    return [lines for lines in paragraphs if lines]


def _is_debris(text: str) -> bool:
    """A piece of a formula, or a publisher's notice."""
    if COPYRIGHT.match(text):
        return True
    return not PROSE.search(text) and bool(OPERATOR.search(text) or not any(map(str.isalnum, text)))


def _join_keyword_column(column: list[Line]) -> list[Line]:
    """Some publishers print a keyword a line, with nothing else between them."""
    for start, label in enumerate(column):
        if not KEYWORDS_LABEL.fullmatch(label.text):
            continue
        entries: list[str] = []
        for above, line in pairwise(column[start:]):
            opens_next = (
                INTRODUCTION.search(line.text) or FRONT_LABEL.match(line.text) or FIELD.match(line.text)
            )
            is_field = line.text.endswith(":") or NOTICE(line.text)
            if opens_next or is_field or line.y - above.y > (1.9 if entries else 3) * label.size:
                break
            entries.append(line.text)
        if len(entries) < 2 or "。" in "".join(entries):
            continue
        separated = sum(KEYWORD_SEPARATOR.search(entry) is not None for entry in entries)
        if 3 * separated > len(entries) or max(map(len, entries)) > 60:
            if max(map(len, entries)) > 60 or CHINESE.search(label.text):
                continue
            listed = join_lines(entries, set())  # a list that is wrapped in a narrow sidebar
        else:
            capitalised = entries[0][0].isupper()
            listed = "".join((" " if capitalised and entry.islower() else "; ") + entry for entry in entries)[
                2:
            ]
        joined = label._replace(text=f"{label.text.rstrip(':： ')}: {listed}")
        return [*column[:start], joined, *column[start + 1 + len(entries) :]]
    return column


def _place(column: list[Line], page: int) -> Iterator[_Placed]:
    width = max(line.right for line in column) - min(line.left for line in column)
    for number, line in enumerate(column):
        em = line.size
        # An abstract has margins of its own, so measure against the lines nearby in the same size.
        low, high = SAME_SIZE * em, em / SAME_SIZE
        nearby = [other for other in column[max(number - 3, 0) : number + 4] if low < other.size < high]
        above = column[number - 1] if number else None
        below = column[number + 1] if number + 1 < len(column) else None
        room = max(other.right for other in nearby) - line.right
        # Ragged text leaves room for the word that did not fit. Where Chinese breaks is less regular.
        next_word = len(AFTER_WORD.split(below.text, 1)[0]) if below else 0
        slack = 0.55 * next_word + (3.2 if CHINESE.match(line.text[-1]) and width > 15 * em else 1.6)
        pitches = [b.y - a.y for a, b in pairwise(nearby) if b.y - a.y > 0.9 * em]
        margin = min(line.left, (above or line).left, (below or line).left)
        yield _Placed(
            line.text,
            em,
            indented=line.left - margin > 0.7 * em,
            full=room < slack * em and line.right - line.left > 0.55 * width,
            spaced=above is not None and line.y - above.y > 1.35 * min([2.2 * em, *pitches]),
            opens_column=above is None,
            width=line.right - line.left,
            page=page,
        )


def _same_size(one: float, other: float) -> bool:
    return SAME_SIZE * other < one < other / SAME_SIZE


def _belongs(paragraph: list[_Placed], line: _Placed) -> bool:
    last = paragraph[-1]
    if not KEYWORDS_LABEL.match(paragraph[0].text):
        return _continues(last, line)
    if line.opens_column or line.spaced or FIELD.match(line.text) or NOTICE(line.text):
        return _continues(last, line) and last.text[-1] in ";；,，·"
    # A list that is set ragged goes on after a separator, however short its line.
    is_open = (
        KEYWORD_SEPARATOR.search(last.text[-2:]) and line.text.isascii() and _same_size(last.size, line.size)
    )
    return bool(is_open or _continues(last, line)) and not _ends_keywords(line)


def _continues(last: _Placed, line: _Placed, after_figure: bool = False) -> bool:
    if (
        not last.full
        or not _same_size(last.size, line.size)
        or FRONT_LABEL.match(line.text)
        or FIELD.match(line.text)
    ):
        return False
    if FORM_LINE.match(last.text) and FORM_LINE.match(line.text):
        return False
    if after_figure:
        return not line.indented and line.size > 0.97 * last.size and not CAPTION.match(line.text)
    if line.spaced or (line.opens_column and CAPTION.match(line.text) and not line.full):
        return False
    if line.opens_column and line.text[0].isupper() and line.width > 1.4 * last.width:
        return False  # an abstract, under an address that is the longest line of its own column
    if NUMBERED.match(line.text) and not line.full and not re.search("[。,，;；]|[a-z]\\.$", line.text):
        return False
    if SENTENCE_END.search(last.text):
        # An abstract may fill its last line, above columns or a notice.
        if (line.opens_column and abs(line.width - last.width) > 0.25 * last.width) or NOTICE(line.text):
            return False
        return (
            not line.indented
            and not NUMBERED.match(line.text)
            and (line.full or bool(SENTENCE_END.search(line.text)))
        )
    if HEADING.match(last.text):
        return not line.indented and not NUMBERED.match(line.text)
    # In the middle of a sentence, an indent is a hanging one.
    return not (line.indented and line.opens_column)


def _ends_keywords(line: _Placed) -> bool:
    """Whether a line is prose or a heading, below a list of keywords that reaches the margin by chance."""
    is_list = re.search(r"[;；·|\u3000]| [.–—] ", line.text) or line.text.count(",") > 1
    return bool(
        re.search("。.", line.text)
        or INTRODUCTION.fullmatch(line.text)
        or (line.full and not is_list and len(line.text) > 15)
    )


def join_lines(lines: list[str], words: set[str]) -> str:
    """Join wrapped lines. A hyphen at the end of one stays if the paper's other `words` say that it should.

    >>> join_lines(["the flow equa-", "tions of a large-", "scale", "grid 的", "解"], {"large-scale"})
    'the flow equations of a large-scale grid 的解'
    """
    pieces = lines[:1]
    for line in lines[1:]:
        last = pieces[-1]
        head = re.search("([A-Za-z]+)-$", last[-40:]) if last[-1] == "-" else None
        if head and (tail := re.match("[a-z]+|[A-Z]+$", line)):
            before, after = head[1].lower(), tail[0].lower()
            compound = f"{before}-{after}" in words or (before + after not in words and head[1].isupper())
            if not compound:
                pieces[-1] = last[:-1]
        elif last[-1] != "-" and max(last[-1], line[0]) < "\u2e80":
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)
