"""What a thesis has that a paper has not: a cover, and what is left of its university's template."""

import re
from collections.abc import Iterable

from textfs_cli.ingest.paper.mastheads import MONTH, YEAR, find_year, squeeze

# Matched against a line in lower case, without its spaces.
# 本科生毕业设计[论文], （申请工学硕士学位论文）, master'sthesis, athesissubmittedto…
_KIND_OF_THESIS = re.compile(
    r"""[^，。]{0,20} (?:学位|毕业|[硕博学]士|研究生|本科生?|课程|学年) \W? (?:论文|设计)
      [(（\[【/·论文设计说明书报告】\]）)]* (?:[(（].*)?
    | (?:a|the|master\W?s?|bachelor\W?s?|doctoral|ph\W?d\W?|m\W?sc\W?|senior|honou?rs)*
      (?:thesis|dissertation) (?:(?:submitted|presented|for).*)?
    | .* inpartialfulfil .*""",
    re.VERBOSE,
).fullmatch
# 指导教师：某某, 学号 2019…, Supervisor: …
_COVER_FIELD = re.compile(
    r"(?:指导[教老]师|导师姓名|(?:学生|作者|研究生)姓名|学号|答辩日期|论文答辩)"
    r"|(?:学位申请人|学科专业|专业名称|supervisors?|advisors?)[:：]"
).match
# 2018年, 二〇一八年, 2018届, 2018.05, may2018, may12,2018, or 2018 alone
_COVER_DATE = re.compile(
    rf"""(?:{YEAR}|(?:一九|二[〇○零oο0])[〇○零oο0一二三四五六七八九]{{2}}) (?=[年届])
    | {YEAR} (?=[-./][01]?\d(?!\d)) | ^\W*{YEAR}\W*$ | {MONTH} \W? (?:\d\d?(?:th)?,)? {YEAR}""",
    re.VERBOSE,
)
_OTHER_DATE = re.compile("[保解]密|入学|基金|项目|出生|制$|修订").search

# The settings that a template prescribes: 小四号宋体，1.5倍行距，居中
_SETTING = re.compile(
    r"[宋黑楷]体|仿宋|Times ?New ?Roman|小?[初一二三四五1-5]号|小[二三四五2-5]"
    r"|居中|[行间]距|加[粗黑]|缩进|顶格"
    r"|段[前后]|对齐|空[一二两12][行格]|字[体号]|\d ?磅|\d ?[-~—～至到] ?\d ?个|[分逗]号[隔分]",
    re.IGNORECASE,
)
# 摘要应概括论文的主要内容，300字左右
_ADVICE = re.compile(
    r"(?:摘要|关键词).{0,40}(?:[应须]|一般|要求).*(?:\d00 ?个?汉?字|\d ?[-~—～至到] ?\d ?个|第三人称)"
    r"|(?:阅后|用后|打印[前时]|定稿[前时后]).{0,4}删除|删除[此本该](?:文本框|说明|提示|行|段|页)"
).search
_BRACKETED = re.compile(r"\s*[(（\[【][^()（）\[\]【】]{2,150}[)）\]】]")
# 摘要：, 关键词：
_LABEL = re.compile(r"\W?(?:摘\s*要|关\s*键\s*[词字]|abstract|key ?words)\s*[:：]", re.IGNORECASE).match
_LONGEST_INSTRUCTION = 300
_LONGEST_COVER_LINE = 80


def names_thesis(line: str) -> bool:
    """Whether a line says what kind of thesis this is."""
    return _KIND_OF_THESIS(squeeze(line)) is not None


def is_cover_field(line: str) -> bool:
    return _COVER_FIELD(squeeze(line)) is not None


def is_cover(lines: Iterable[str]) -> bool:
    """Whether the lines above a document's abstract are those of a thesis."""
    return any(
        len(line) < _LONGEST_COVER_LINE and (names_thesis(line) or is_cover_field(line)) for line in lines
    )


def cover_year(lines: Iterable[str], title: str) -> str:
    """The latest year in a cover's dates, since it may also say when the work began.

    >>> cover_year(["2030年的小麦", "起止日期：2016年9月～2018年5月", "二〇一八年六月"], "2030年的小麦")
    '2018'
    """
    title = squeeze(title)
    dated = (squeeze(line).replace("_", "") for line in lines if len(line) < _LONGEST_COVER_LINE)
    return max(
        (
            find_year(f"{date}年")
            for line in dated
            if line not in title and not (title and title in line) and not _OTHER_DATE(line)
            for date in _COVER_DATE.findall(line)
        ),
        default="",
    )


def without_instructions(text: str) -> str:
    """A paragraph of a thesis's front matter, without what its template says of how to type it.

    >>> without_instructions("摘要（三号黑体，居中）"), without_instructions("小四号宋体，1.5倍行距")
    ('摘要', '')
    """
    if not (_SETTING.search(text) or _ADVICE(text)):
        return text
    text = _BRACKETED.sub(lambda found: "" if _is_instruction(found[0], fewest=1) else found[0], text).strip()
    if not _is_instruction(text, fewest=2):
        return text
    label = _LABEL(text)
    return label[0] if label and label[0][0] in "摘Aa" else ""


def _is_instruction(text: str, fewest: int) -> bool:
    """Whether settings make up much of a text. A thesis on typography may name some too."""
    settings = _SETTING.findall(text)
    is_dense = len(settings) >= fewest and 6 * sum(map(len, settings)) > len(text)
    return len(text) < _LONGEST_INSTRUCTION and (is_dense or _ADVICE(text) is not None)
