"""A paper's title, by its type size."""

import re
from typing import NamedTuple

from textfs_cli.ingest.pdf_lines import CHINESE, Line
from textfs_cli.ingest.pdf_margins import FRONT_LABEL, squeezed
from textfs_cli.ingest.pdf_paragraphs import join_lines

# What else is set large on a first page: the journal, its section, a university, the kind of thesis.
NOT_A_TITLE = re.compile(
    r".{0,16}(?:学报|杂志|大学|学院|研究[院所])(?:\(.*\))?|.{0,16}(?:[学位业士]论文|毕业设计)(?:\(.*\))?|[·•【].*[·•】]"
    r"|(?:the)?(?:\w+)?journalof.*|\w+transactionson.*|(?:original|research|review)?(?:article|paper)|sciencedirect"
    r"|第.{1,3}章.*|[01]\W?(?:引言|绪论|前言|introduction)|引言|目录|.*(?:https?:|www\.|doi:).*",
    re.IGNORECASE,
)
TITLE_LABEL = re.compile(r"^(?:论\s*文|中\s*文)?\s*题\s*目\s*[: ]\s*")


class Title(NamedTuple):
    text: str
    lines: list[Line]


def find_title(lines: list[Line], body_size: float, chinese: bool) -> Title:
    """The largest passage above the abstract, in Chinese if the paper is. Empty if none stands out."""
    passages: list[list[Line]] = []
    for line in lines:
        if (
            FRONT_LABEL.match(line.text)
            and line.size < 1.3 * body_size
            and _any_title(passages, body_size, chinese)
        ):
            break
        if "journal homepage" in line.text.lower():  # The masthead ends here, however large its type.
            passages.clear()
        elif passages and _goes_on(passages[-1][-1], line):
            passages[-1].append(line)
        else:
            passages.append([line])
    for language in (chinese, False):
        if candidates := _any_title(passages, body_size, language):
            largest = max(passage[0].size for passage in candidates)
            best = next(passage for passage in candidates if passage[0].size > 0.96 * largest)
            text = TITLE_LABEL.sub("", join_lines([line.text for line in best], set()))
            return Title(text.rstrip("*∗†☆ "), best)
    return Title("", [])


def _any_title(passages: list[list[Line]], body_size: float, chinese: bool) -> list[list[Line]]:
    return [
        passage
        for passage in passages
        if passage[0].size > 1.1 * body_size
        and len(passage) <= 5
        and _could_be_title(text := "".join(line.text for line in passage))
        and (not chinese or CHINESE.search(text))
    ]


def _could_be_title(text: str) -> bool:
    label = FRONT_LABEL.match(text)
    if (label and not text[label.end() :].strip(" :]】")) or NOT_A_TITLE.fullmatch(squeezed(text)):
        return False
    return sum(map(str.isalpha, text)) >= 4


def _goes_on(last: Line, line: Line) -> bool:
    if not 0 < line.y - last.y < 2.6 * last.size or NOT_A_TITLE.fullmatch(squeezed(last.text)):
        return False
    if line.text.startswith(("—", "--", "―")):  # A subtitle, often in smaller type.
        return True
    translated = len(line.text) > 25 and bool(CHINESE.search(last.text)) != bool(CHINESE.search(line.text))
    return abs(line.size - last.size) < 0.07 * last.size and not translated
