"""Titles, headings and labels, for the formats that record type sizes or styles."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from textfs_cli.text.lines import HAN

CHINESE = re.compile(f"[{HAN}]")
# The label of an abstract or keyword list, as against a sentence or title that begins with the same word.
FRONT_LABEL = re.compile(
    r"\W*(?:(?:中\s*文|内\s*容)?\s*[摘提]\s*要|关\s*键\s*[词字])(?![^\W\da-zA-Z])"
    r"|\W*(?:A ?(?i:b ?s ?t ?r ?a ?c ?t)|(?i:key\s*words?|index terms))(?![a-z]| [a-z])"
)
CONTENTS_HEADING = re.compile(
    r"目\s*[录次]|[插附图表格]{1,2}(?:目录|清单|索引)|(?:table of )?contents|list of (?:figures|tables)",
    re.IGNORECASE,
)
TITLE_LABEL = re.compile(r"(?:(?:论\s*文|中\s*文)?\s*题\s*[目名]|(?i:title)(?=[:：]))\s*[:：\s]\s*")
# What else is set large on a first page: the journal, its section, a university, the kind of thesis.
NOT_A_TITLE = re.compile(
    r".{0,16}(?:学报|杂志|大学|学院|研究[院所]|[学位业士]论文|毕业设计)(?:[(（].*)?|[·•【].*[·•】]"
    r"|\w{0,16}journalof.*|\w+transactionson.*|proceedingsof.*|international.*con(?:ference|gress).*"
    r"|(?:original|research|review)?(?:article|paper)|sciencedirect|.{0,30}university|universityof.{0,20}"
    r"|\d?introduction|references|.*(?:https?:|www\.|doi:).*",
    re.IGNORECASE,
)
NUMBERED_HEADING = re.compile(r"\d(?:\.\d)*(?:[.、]?\s|[.、]\D)|[一二三四五]、|第.{1,3}[章节]\s")
CITATION_MARK = re.compile(r"[\d\s\[\]［］,，\-–~～*＊①-⑳]+")  # when raised
SUBTITLE_MARKS = ("—", "--", "―")
STANDS_OUT = 1.08  # times the size of the text
MAX_TITLE_LENGTH = 300


class Passage(NamedTuple):
    text: str
    size: float


def is_chinese_paper(text: str) -> bool:
    """Whether a paper is in Chinese, though its English abstract and references may have more characters."""
    return 8 * len(CHINESE.findall(text)) > len(text)


def choose_title(passages: Sequence[Passage], body_size: float, chinese: bool) -> int | None:
    """The largest passage above the abstract, in Chinese if the paper is; None if none stands out."""
    has_abstract = any(FRONT_LABEL.match(passage.text) for passage in passages)
    candidates: list[int] = []
    for number, (text, size) in enumerate(passages):
        if label := TITLE_LABEL.match(text):
            if text[label.end() :] and len(text) < MAX_TITLE_LENGTH:
                return number
        elif FRONT_LABEL.match(text):
            if not chinese or CHINESE.search(text):
                break
        elif "journal homepage" in text.lower():  # The masthead ends here, however large its type.
            candidates.clear()
        elif size > STANDS_OUT * body_size and could_be_title(text):
            candidates.append(number)
        elif (
            not has_abstract
            and text.endswith("。" if chinese else ".")
            and len(text) > (10 if chinese else 60)
        ):
            break  # The text has begun, so any larger type below is a heading.
    if chinese:
        candidates = [number for number in candidates if CHINESE.search(passages[number].text)] or candidates
    largest = max((passages[number].size for number in candidates), default=0)
    return next((number for number in candidates if passages[number].size > 0.96 * largest), None)


def could_be_title(text: str) -> bool:
    if len(text) > MAX_TITLE_LENGTH or NOT_A_TITLE.fullmatch("".join(text.split())):
        return False
    if text.isascii() and " " not in text and not text.isalpha():  # A paper's number.
        return False
    return sum(map(str.isalpha, text)) >= 4 and not NUMBERED_HEADING.match(text)


def continues_title(first: Passage, second: Passage) -> bool:
    """Whether two lines, one just below the other, could be parts of one title."""
    if NOT_A_TITLE.fullmatch("".join(first.text.split())) or FRONT_LABEL.match(second.text):
        return False
    if second.text.startswith(SUBTITLE_MARKS):  # A subtitle is often in smaller type.
        return True
    languages = {bool(CHINESE.search(text)) for text in (first.text, second.text)}
    if len(languages) == 2 and max(len(first.text), len(second.text)) > 25:
        return False
    if first.text.isascii() and first.text.isupper() and not second.text.isupper():
        return False
    field = re.match(rf"[{HAN}\s]{{2,12}}[:：\t]", second.text) and TITLE_LABEL.match(first.text)
    return (
        abs(first.size - second.size) < 0.07 * first.size and not field and not TITLE_LABEL.match(second.text)
    )


def mark_heading(text: str) -> str:
    """Mark a section's heading as Markdown does, where it has no number for the parser to know it by."""
    is_plain = re.fullmatch(r"[^\W\d_][^\n。；;]{0,78}[^\W_]", text) and not NUMBERED_HEADING.match(text)
    return f"# {text}" if is_plain and not text[0].islower() and len(text.encode()) < 100 else text


def tidy_title(text: str) -> str:
    """Without its label, or the mark of a footnote."""
    label = TITLE_LABEL.match(text)
    bare = text[label.end() if label else 0 :].rstrip("*∗†☆① ")
    # Typesetters pad Latin letters among Chinese with thin spaces.
    return re.sub(f"(?<=[{HAN}]) (?=[!-~])|(?<=[!-~]) (?=[{HAN}])", "", bare)
