"""The labels and headings that papers print, and the blocks of text that they open."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import groupby


class Kind(Enum):
    START = auto()  # whatever stands before the first label
    TITLE = auto()
    KEYWORDS = auto()
    ABSTRACT = auto()
    CATALOGUE = auto()  # a field that belongs to the front matter
    NOTE = auto()  # a field that may stand anywhere, even in the middle of a sentence, as a footnote does
    TEXT = auto()
    CONTENTS = auto()
    COURTESY = auto()  # declarations, thanks and the like
    REFERENCES = auto()
    INTRODUCTION = auto()
    CONCLUSION = auto()
    DISCUSSION = auto()
    APPENDIX = auto()
    STOCK_HEADING = auto()  # says nothing about the subject
    HEADING = auto()


# In English names, `_` stands for a space.
_NAMES = {
    Kind.TITLE: "标题 题目 题名 篇名 论文题目 论文标题 中文题目 中文标题 中文题名 title subject",
    Kind.KEYWORDS: """关键词 关键字 主题词 标引词 中文关键词 英文关键词 key_words key_word key_terms index_terms
        subject_terms subject_words key_words_and_phrases additional_key_words_and_phrases""",
    Kind.ABSTRACT: """摘要 提要 文摘 内容摘要 内容提要 中文摘要 论文摘要 文章摘要 摘要题 英文摘要 英文提要
        abstract abstracts summary""",
    Kind.CATALOGUE: """中图分类号 中图法分类号 中国图书分类号 中国图书资料分类法分类号 图书分类号 分类号 分类名
        学科分类号 文献标识码 文献标志码 文章编号 文献号 原文出处 原刊地名 原刊期号 原刊页号 复印期号 版号 日期
        文章日期 英文标题 英文题目 英文题名 副标题 标题注释 作者 译者 校对者 发信人 发信站 引用格式 引文格式 引用本文
        开放科学 中图号 中图分类法 答辩日期 完成日期 提交日期 udc clc_number document_code article_id ccs_concepts
        categories_and_subject_descriptors general_terms acm_reference_format jel_classification jel_codes pacs
        author authors""",
    Kind.NOTE: """收稿日期 收稿 修回日期 修稿日期 修稿 修改日期 修订日期 改回日期 录用日期 接受日期 定稿日期 上网日期
        出版日期 收到日期 原稿收到日期 修改稿收到日期 网络首发时间 网络出版时间 网络出版地址 基金项目 资助项目 资金项目
        项目来源 课题来源 作者简介 作者介绍 第一作者 第一作者简介 作者单位 作者工作单位 译者单位 单位地址 通讯作者
        通信作者 通讯地址 联系地址 通讯联系人 本文通讯联系人 本文作者 责任编辑 本文责任编辑 责编 编辑 责任校对
        doi received accepted revised manuscript_received corresponding_author e_mail e_mail_address e_mail_addresses""",
    Kind.TEXT: "正文 全文",
    Kind.CONTENTS: "目录 目次 图目录 表目录 图表目录 contents table_of_contents list_of_figures list_of_tables",
    Kind.COURTESY: """致谢 鸣谢 谢辞 志谢 声明 原创性声明 独创性声明 学位论文原创性声明 学位论文独创性声明 授权声明
        版权声明 学位论文版权使用授权书 学位论文使用授权声明 关于论文使用授权的说明 个人简历 作者简历 攻读学位期间发表的学术论文
        攻读硕士学位期间发表的论文 攻读博士学位期间发表的论文 利益冲突
        acknowledgment acknowledgments acknowledgement acknowledgements declaration funding conflict_of_interest
        conflicts_of_interest competing_interests declaration_of_competing_interest author_contributions
        biographies""",
    Kind.REFERENCES: """参考文献 主要参考文献 参考资料 主要参考资料 参考书目 主要参考书目 引用文献 注释 注 附注
        注释与参考文献 字库未存字注释 references reference bibliography works_cited literature_cited notes""",
    Kind.INTRODUCTION: """引言 前言 绪论 绪言 导言 导论 序言 序论 引论 概述 问题的提出 问题提出 研究背景
        introduction background""",
    Kind.CONCLUSION: """结论 结语 结束语 总结 小结 余论 展望 结论与展望 总结与展望 结论与建议 结论与讨论 讨论与结论
        conclusion conclusions concluding_remarks conclusion_and_future_work conclusions_and_future_work
        summary_and_conclusions discussion_and_conclusion discussion_and_conclusions""",
    Kind.DISCUSSION: "讨论 discussion",
    Kind.APPENDIX: "附录 appendix appendices",
    Kind.STOCK_HEADING: """方法 研究方法 实验方法 试验方法 材料与方法 材料和方法 资料与方法 对象与方法 研究对象与方法
        实验 试验 实验部分 结果 实验结果 试验结果 结果与分析 结果与讨论 结果和讨论 相关工作 本章小结 method methods
        methodology materials_and_methods experiment experiments results results_and_discussion related_work""",
}
_KINDS = {name.replace("_", ""): kind for kind, names in _NAMES.items() for name in names.split()}
_FIELDS = {Kind.TITLE, Kind.KEYWORDS, Kind.ABSTRACT, Kind.CATALOGUE, Kind.NOTE, Kind.TEXT}
# Everyday words, which are labels only before a colon or in brackets.
_EVERYDAY = {"标题", "题目", "日期", "作者", "译者", "编辑", "本文作者", "第一作者", "全文", "正文"}
_LONGEST_NOTE = 400
_LONGEST_CHINESE_HEADING = 40

_GAP = "[ \t\u3000]*+"
_WORD_GAP = "[ \u3000-]{0,2}"
_NUMBER = (
    r"\d{1,2}+(?:\.0|[.、])?+(?!\d)|[一二三四五六七八九十]{1,2}+[、.， \u3000]|[IVX]{1,4}+[.、]|[IVX]{2,4}+ |I (?=INTRO|Intro)|V (?=[A-Z])"
    r"|第 ?[一二三四五六七八九十\d]{1,2} ?(?:章|部分)|C(?i:hapter) \d{1,2}[.:]?"
)
_OPENS = re.compile("引 ?言|绪 ?论|前 ?言|导 ?论|^introduction", re.IGNORECASE).search
_CLOSES = re.compile(
    "结 ?论|结 ?语|结束语|^(?:全文)?总结(?:$|[与和及])|^小结|[与和及]小结$|conclu(?:sion|ding)|^summary and",
    re.IGNORECASE,
).search
_CITATION = re.compile(r"(?:1[89]|20)\d\d|《|https?:|\[[JMCD]\]|\A\W*1\W|@")
_FIRST_CITATION = re.compile(r"\s*+(?:①|\W?1\W).*(?:《|(?:19|20)\d\d)").match
_APPENDIX_TITLE = re.compile(
    r"(?:[A-Z\d一二三四五](?:[.:：\s][^。，,]{0,80})?|[^。，,a-z]{0,20})(?<!\.)$"
).match
_UNITS = "年月日时个名位种项次万亿天岁家国"  # which make a number a quantity
_PAGE_NUMBER = re.compile(r"[\s.…·\-(（](?:\d{1,3}|[IVXivx]{1,5})[)）]?$")
# Labels that follow other text on its line.
_RUN_IN = re.compile(
    r"[关摘中KA【](?:(?<=[。.\s]关)键[词字] ?[:：]|(?<=。关)键词\s|(?<=[。\s]摘)\s{0,2}要 ?[:：]|(?<=中)图法?分类号"
    r"|(?<=[.。] K)ey ?words ?[:：—]|(?<=[\s)]A)bstract ?[:：]|(?<=\d\)A)bstract |(?<=【)(?:摘要|关键[词字])】)"
)
_FRONT = 3000  # characters in which run-in labels are looked for


@dataclass(slots=True)
class Block:
    kind: Kind
    label: str  # as printed
    name: str = ""  # the label in lower case, without its number and spaces
    number: str = ""  # without spaces and stops, such as 3, 三 or 第3章
    text: str = ""  # up to the next label

    @property
    def is_bracketed(self) -> bool:
        return "】" in self.label or "]" in self.label

    @property
    def stands_alone(self) -> bool:
        """Whether the label has its line to itself."""
        return self.text[:1] in ("\n", "")


def cut_blocks(text: str) -> list[Block]:
    """Cut the text at each label and top-level heading. The first block is `START`."""
    text = "\n" + _RUN_IN.sub(_start_line, text[:_FRONT]) + text[_FRONT:]
    blocks = [Block(Kind.START, "")]
    start = position = 0
    search = _pattern().search
    while found := search(text, position):
        position = found.end()
        if block := _read_label(found):
            blocks[-1].text = text[start : found.start()]
            blocks.append(block)
            if not block.name and block.label:  # a heading in the author's words takes its whole line
                position = _end_of_line(text, position)
            elif block.kind is Kind.CONTENTS:
                position = _end_of_contents(text, position)
            start = position
    blocks[-1].text = text[start:]
    return blocks


def _end_of_line(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _start_line(label: re.Match[str]) -> str:
    before = label.string[max(label.start() - 12, 0) : label.start()].rpartition("\n")[2]
    return "\n" + label[0] if len(before.strip()) > 2 else label[0]


def _spell(names: Iterable[str]) -> str:
    """A pattern for the names, letter-spaced or not. It branches on the first character, to fail fast."""
    branches = []
    for first, group in groupby(sorted(names, key=lambda name: (name[0], -len(name))), lambda name: name[0]):
        if first.isascii():
            rests = (
                " ?".join(name[1:].replace("_", "")) if name == "abstract" else name[1:] for name in group
            )
            branches.append(f"{first.upper()} ?(?i:{'|'.join(rests).replace('_', _WORD_GAP)})(?![A-Za-z])")
        else:
            rests = ("".join(r"[^\S\n]*+" + character for character in name[1:]) for name in group)
            branches.append(f"{first}(?:{'|'.join(rests)})")
    return "|".join(branches)


@cache
def _pattern() -> re.Pattern[str]:
    names = " ".join(_NAMES.values()).split()
    firsts = "".join(sorted({name[0].upper() for name in names}))
    return re.compile(
        rf"\n{_GAP}(?=[#*【\[〔〖(（\d一二三四五六七八九十第IVXCka{firsts}])(?P<hashes>#{{1,2}} )?"
        rf"(?:(?P<number>{_NUMBER}){_GAP})?"
        rf"(?:(?P<open>[*【\[〔〖(（]{_GAP})?(?P<name>{_spell(names)}|key ?words|abstract|e-?mail|doi)"
        rf"(?P<gloss> ?[(（/]? ?(?i:references?|abstract|key ?words)[)）]?)?"
        rf"(?P<gap>{_GAP})(?P<close>[】\]〕〗]{_GAP}[:：]?|[:：∶—–]++|[.;-](?=\s)|；)?{_GAP}"
        rf"(?(close)|(?(number)(?:(?<=\s)|(?![^\n]))))"
        rf"|(?(number)|(?(hashes)|(?!)))(?P<words>[^\W\d_][^\n。；;]{{1,80}}+)(?![^\n])"
        rf"|(?=[\[〔]1[\]〕]))"
    )


def _read_label(found: re.Match[str]) -> Block | None:
    """The block that a match opens, unless it is only running text that looks like a label."""
    hashes, number, bracket, name, _, gap, close, words = found.groups()
    text, end = found.string, found.end()
    number = "".join(number.split()).rstrip(".、，:") if number else ""
    if name is None:
        return _read_heading(found, words, number) if words else _read_first_citation(found)
    key = "".join(name.lower().replace("-", "").split())
    kind = _KINDS.get(key, Kind.HEADING)
    if bracket and close and kind in _FIELDS:
        return Block(kind, found[0], key)

    rest = text[end : end + _LONGEST_NOTE + 1].partition("\n")[0]
    is_set_off = bool(close or gap > " ")
    if key == "summary" and (number or found.start() > max(_FRONT, len(text) / 2)):
        kind = Kind.CONCLUSION
    if kind is Kind.REFERENCES:
        is_label = (not rest or bool(close) or rest[:2] in ("[1", "〔1")) and _cites(key, text, end)
    elif kind is Kind.COURTESY and rest:
        kind, is_label = Kind.NOTE, key.startswith(("致谢", "ack")) and is_set_off
    elif kind is Kind.APPENDIX:
        is_label = bool(_APPENDIX_TITLE(rest))
    elif number and (kind in _FIELDS or (rest and not (is_set_off or "。" in rest or len(rest) > 80))):
        return _read_heading(found, name + gap + rest, number, rest)
    elif kind in _FIELDS:
        is_label = _is_field(kind, key, rest, close or "", bool(gap or bracket or hashes))
    else:
        is_label = not rest or bool(number)
    return Block(kind, found[0], key, number) if is_label else None


def _is_field(kind: Kind, key: str, rest: str, close: str, is_set_off: bool) -> bool:
    """Whether a field's name labels the rest of its line, or only begins a sentence."""
    if kind in (Kind.CATALOGUE, Kind.NOTE, Kind.TITLE) and len(rest) > _LONGEST_NOTE:
        return False
    if ":" in close or "：" in close:
        return True
    if kind is Kind.ABSTRACT and key != "summary":
        if key.isascii():
            return bool(close) or not rest[:1].islower()
        return not rest or bool(close) or is_set_off or rest[0] == "本"
    if kind is Kind.KEYWORDS:
        is_sentence = "。" in rest.rstrip("。 ") or (
            key.isascii() and rest.startswith(("are ", "is ", "and "))
        )
        return not is_sentence and (is_set_off or bool(close) or not rest or "；" in rest or "," in rest)
    if not rest:
        return key in ("summary", "正文", "作者简介", "作者单位")
    if key.isascii():
        return kind is Kind.NOTE and bool(re.match(r"(?:\d\d? )?[A-Z][a-z]+\.? [\d, ]*\d{4}|10\.\d{4}", rest))
    return key not in _EVERYDAY and (is_set_off or rest[0].isascii())


def _read_heading(found: re.Match[str], words: str, number: str, unmatched: str = "") -> Block | None:
    """A numbered or marked heading in the author's own words."""
    words = words.strip()
    if (
        len(words) > 80
        or words[-1] in ",，、."
        or (len(words) > _LONGEST_CHINESE_HEADING and not words.isascii())
    ):
        return None
    if words[0].islower() or (number.isdigit() and ("，" in words or words.count(".") > 1)):
        return None
    is_title = found.start() < _FRONT and not found.string[: found.start()].strip()
    if is_title or (words[0] in _UNITS and found["number"] == number):
        return None
    kind = Kind.HEADING
    if len(words) <= (50 if words.isascii() else 14):
        kind = Kind.CONCLUSION if _CLOSES(words) else Kind.INTRODUCTION if _OPENS(words) else kind
    return Block(kind, (found[0] + unmatched).strip().lstrip("# "), "", number)


def _cites(key: str, text: str, start: int) -> bool:
    """Whether citations follow. Everything after them is dropped, so a guess near the top needs more."""
    ahead = text[start : start + _LONGEST_NOTE]
    if key in ("注", "附注", "notes", "reference") or start < min(len(text) / 10, _FRONT):
        return start > 0.6 * len(text) and bool(_FIRST_CITATION(ahead))
    return key == "字库未存字注释" or not ahead.strip() or bool(_CITATION.search(ahead))


def _read_first_citation(found: re.Match[str]) -> Block | None:
    """References with no heading: late in the text, entry 1 after a finished sentence, then entry 2."""
    text, start = found.string, found.start()
    before, ahead = text[max(start - 40, 0) : start].rstrip(), text[start : start + _LONGEST_NOTE]
    entry = re.match(r"\s*.1.(.*?)\n\s*[\[〔]2[\]〕]", ahead, re.DOTALL)
    if (
        entry
        and start > len(text) / 2
        and before.endswith(tuple("。.！？）)*"))
        and _CITATION.search(entry[1])
    ):
        return Block(Kind.REFERENCES, "")
    return None


def _end_of_contents(text: str, position: int) -> int:
    """Where a table of contents ends: at its last page number, or where its first entry comes again."""
    end, first, unnumbered = position, "", 0
    while unnumbered <= 150 and position < len(text):
        stop = _end_of_line(text, position + 1)
        line = text[position:stop].strip()
        if _PAGE_NUMBER.search(line[-8:]):
            end, unnumbered = stop, 0
        elif first and "".join(line.split()) == first:
            return position
        elif "。" in line or len(line) > 100 or line.endswith("."):
            break
        elif line:
            unnumbered += 1
            first = first or "".join(line.split())
        position = stop
    return end
