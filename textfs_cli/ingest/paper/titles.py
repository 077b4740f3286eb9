"""Titles, headings and labels, for the formats that record type sizes or styles."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from textfs_cli.ingest.paper.bylines import is_byline, is_signature
from textfs_cli.ingest.paper.theses import is_cover_field, names_thesis
from textfs_cli.text.lines import HAN

CHINESE = re.compile(f"[{HAN}]")
# The label of an abstract or keyword list, as against a sentence or title that begins with the same word:
# 【摘要】, 关键词：, A B S T R A C T, but not 摘要生成研究 or "Abstract art"
FRONT_LABEL = re.compile(
    r"\W*(?:(?:中\s*文|内\s*容)?\s*[摘提]\s*要|关\s*键\s*[词字])(?![^\W\da-zA-Z])"
    r"|\W*(?:A ?(?i:b ?s ?t ?r ?a ?c ?t)|(?i:key\s*words?(?: and phrases)?|index terms))(?![a-z]| [a-z])"
)
# 目　录, 插图清单, List of Figures
CONTENTS_HEADING = re.compile(
    r"目\s*[录次]|[插附图表格]{1,2}(?:目录|清单|索引)|(?:table of )?contents|list of (?:figures|tables)",
    re.IGNORECASE,
)
# 题　目：, 论文（设计）题目, 课题名称：, 题目（中文）：, Title:
TITLE_LABEL = re.compile(
    r"""(?: (?:[毕业学位论文设计中(（)）]\s*){0,10} (?:题\s*[目名]|课\s*题\s*名\s*称) (?:\s*[(（]中文?[)）])?
        | (?i:title)(?=[:：]) ) (?:\s*[:：\s_][\s_]*|$)""",
    re.VERBOSE,
)
# What else is set large on a first page. Matched against a line without its spaces.
NOT_A_TITLE = re.compile(
    r"""
    # The journal or university: 某某学报（自然科学版）, ·论著·, Journal of Examples
      .{0,16} (?:学报|杂志|大学|学院|研究[院所]|[学位业士]论文|毕业设计) (?:[(（].*)? | [·•【].*[·•】]
    | \w{0,16}journalof.* | \w+transactionson.* | proceedingsof.* | international.*con(?:ference|gress).*
    | .{0,30}university | universityof.{0,20} | .*(?:https?:|www\.|doi:|\d卷第?\d+期|\d年第\d+期).*
    # The publisher's banner: PLOS ONE, HHS Public Access
    | sciencedirect | plos[a-z]{3,24} | \w{3,10}(?:publicaccess|fundersgroup) | scientificreports
    | (?:author|accepted)'?s?(?:manuscript|personalcopy) | articleinpress | journalpre-?proofs? | openaccess
    | nberworkingpaperseries | physicalreview\w{0,8}
    # The kind of article: SPECIAL ARTICLE, Brief Communication, 专家论坛
    | (?:original|research|review|special|regular|brief|short|rapid|case|clinical|invited|feature|technical
        |full|length|open|access|(?:article|paper|report|letter|communication|investigation)s?|\W)+
    | editorial | perspectives? | commentary
    | (?:专家|学术|专题|临床|基础|研究) (?:论坛|论著|论文|报告|研究|综述|笔谈)
    # The codes at the top of a thesis's cover: 分类号　学号2019…, 学校代码10001
    | (?:分类号|学校代码|单位代码|密级|学号)+ (?:[:：!-~].*)?
    # A heading, or a form that is bound into a thesis: 诚信声明, 版权使用授权书
    | \d?introduction | references | abstract | declaration(?:of\w{5,12})? | acknowledge?ments?
    | .{0,24} (?:(?:诚信|[原独]创性?|授权|郑重|版权|论文\W?)(?:声明|申明|承诺|保证|责任)书?
        |授权书|授权的?说明|承诺书|任务书|评[定阅审]表)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A list of authors that `is_byline` does not know: Ann Lee, MD, PhD; Bo Li, MSc
_DEGREES = re.compile(r", (?:M\.?D|Ph\.?D|M\.?Sc|M\.?P\.?H)\b").search
# The last word of a line that cannot end a title.
_UNFINISHED = re.compile(
    r"(?:[:：—–、,的与和及对]|\b(?i:of|for|and|in|on|with|the|an?|to|from|by|via))$"
).search
# 2 Methods, 2.1 试验设计, 三、结语, 第二章 方法
NUMBERED_HEADING = re.compile(r"\d(?:\.\d)*(?:[.、]?\s|[.、]\D)|[一二三四五]、|第.{1,3}[章节]\s")
CITATION_MARK = re.compile(r"[\d\s\[\]［］,，\-–~～*＊①-⑳]+")  # when raised
SUBTITLE_MARKS = ("—", "--", "―")
STANDS_OUT = 1.08  # times the size of the text
_FAR_LARGER = 1.3
MAX_TITLE_LENGTH = 300


class Passage(NamedTuple):
    """A paragraph, and as much as its format tells of how it is set."""

    text: str
    size: float
    page: int = 0
    width: float = 0
    is_attached: bool = False  # It stands right under the paragraph before, with no white line between.


def is_chinese_paper(text: str) -> bool:
    """Whether a paper is in Chinese, though its English abstract and references may have more characters."""
    return 8 * len(CHINESE.findall(text)) > len(text)


def choose_title(
    passages: Sequence[Passage], body_size: float, chinese: bool, *, is_thesis: bool = False
) -> int | None:
    """The largest passage above the abstract, in Chinese if the paper is; None if none stands out."""
    has_front_matter = is_thesis or any(FRONT_LABEL.match(passage.text) for passage in passages)
    candidates: list[int] = []
    has_begun = False
    for number, (text, size, *_) in enumerate(passages):
        if (label := TITLE_LABEL.match(text)) and not has_begun:
            if text[label.end() :].strip("_") and len(text) < MAX_TITLE_LENGTH:
                return number
            if is_thesis and any(could_be_title(below.text) for below in passages[number + 1 : number + 2]):
                return number + 1
        elif FRONT_LABEL.match(text):
            if not chinese or CHINESE.search(text):
                break
        elif "journal homepage" in text.lower():  # The masthead ends here, however large its type.
            candidates.clear()
        elif size > STANDS_OUT * body_size and could_be_title(text):
            # Larger type below prose is a heading, unless authors show that the prose ended another paper.
            if not has_begun or (size > _FAR_LARGER * body_size and _is_signed(passages, number)):
                candidates.append(number)
        elif not has_front_matter and _ends_prose(text, chinese):
            if candidates:
                break
            has_begun = True
    if chinese:
        candidates = [number for number in candidates if CHINESE.search(passages[number].text)] or candidates
    chosen = _largest(passages, candidates)
    if chosen is not None and not is_thesis and _may_be_banner(passages, chosen):
        longer = [number for number in candidates if len(passages[number].text) > len(passages[chosen].text)]
        signed = [n for n in longer if _is_signed(passages, n) and not names_authors(passages[n].text)]
        return _largest(passages, signed) if signed else chosen
    return chosen


def _ends_prose(text: str, chinese: bool) -> bool:
    return text.endswith("。" if chinese else ".") and len(text) > (10 if chinese else 60)


def _largest(passages: Sequence[Passage], candidates: list[int]) -> int | None:
    largest = max((passages[number].size for number in candidates), default=0)
    return next((number for number in candidates if passages[number].size > 0.96 * largest), None)


def _may_be_banner(passages: Sequence[Passage], number: int) -> bool:
    """No list has every journal and column. Their names are short, and have no authors under them."""
    text = passages[number].text
    is_short = len(CHINESE.findall(text)) <= 8 if CHINESE.search(text) else len(text.split()) <= 4
    return is_short and not _is_signed(passages, number)


def _is_signed(passages: Sequence[Passage], number: int) -> bool:
    """Whether authors follow a passage, in smaller type."""
    title, *below = passages[number : number + 3]
    if below and CHINESE.search(title.text) and not CHINESE.search(below[0].text):  # its translation
        del below[0]
    return bool(below) and below[0].size < title.size and names_authors(below[0].text)


def names_authors(text: str) -> bool:
    # A title with capitals looks like names too, but has more of them in a row than any person.
    longest = max(len(name.split()) for name in re.split(r"[,;&·•\u3000]| and ", text))
    return bool(_DEGREES(text)) or (is_byline(text) and (longest <= 4 or not text.isascii()))


def could_be_title(text: str) -> bool:
    if len(text) > MAX_TITLE_LENGTH or _is_furniture(text):
        return False
    if text.isascii() and " " not in text and not text.isalpha():  # A paper's number.
        return False
    return sum(map(str.isalpha, text)) >= 4 and not NUMBERED_HEADING.match(text)


def _is_furniture(text: str) -> bool:
    return bool(NOT_A_TITLE.fullmatch("".join(text.split()))) or names_thesis(text) or is_cover_field(text)


def is_unfinished(title: str) -> bool:
    return _UNFINISHED(title) is not None


def continues_title(first: Passage, second: Passage) -> bool:
    """Whether two lines, one just below the other, could be parts of one title."""
    if max(len(first.text), len(second.text)) > MAX_TITLE_LENGTH or FRONT_LABEL.match(second.text):
        return False
    if _is_furniture(first.text) or names_thesis(second.text) or is_cover_field(second.text):
        return False
    if second.text.startswith(SUBTITLE_MARKS):  # A subtitle is often in smaller type.
        return True
    label = TITLE_LABEL.match(first.text)
    # 学　院：某某学院, under the title on a form
    is_field = label and re.match(rf"[{HAN}\s]{{2,12}}[:：\t]|(?:[{HAN}]\s*){{2,4}}\u3000", second.text)
    if is_field or TITLE_LABEL.match(second.text) or (label and label.end() == len(first.text)):
        return False
    languages = {bool(CHINESE.search(text)) for text in (first.text, second.text)}
    if len(languages) == 2 and max(len(first.text), len(second.text)) > 25 and not is_unfinished(first.text):
        return False
    if is_unfinished(first.text) and 0.6 * first.size < second.size <= first.size:
        return True
    if (
        first.text.isascii()
        and first.text.isupper()
        and 2 * sum(map(str.islower, second.text)) > len(second.text)
    ):
        return False
    if len(languages) == 1 and not second.text.isascii() and is_signature(second.text):
        return False
    return abs(first.size - second.size) < 0.07 * first.size


def mark_heading(text: str) -> str:
    """Mark a section's heading as Markdown does, where it has no number for the parser to know it by."""
    is_plain = re.fullmatch(r"[^\W\d_][^\n。；;]{0,78}[^\W_]", text) and not NUMBERED_HEADING.match(text)
    return f"# {text}" if is_plain and not text[0].islower() and len(text.encode()) < 100 else text


def tidy_title(text: str) -> str:
    """Without its label, or the mark of a footnote."""
    label = TITLE_LABEL.match(text)
    bare = text[label.end() if label else 0 :].strip("_ ").rstrip("*∗⁎†‡☆★✩① ")
    # Typesetters pad Latin letters among Chinese with thin spaces.
    return re.sub(f"(?<=[{HAN}]) (?=[!-~])|(?<=[!-~]) (?=[{HAN}])", "", bare)
