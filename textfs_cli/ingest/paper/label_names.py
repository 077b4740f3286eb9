"""The names of the labels and headings that papers print, and the pattern that finds them."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import Literal

Kind = Literal[
    "start",  # whatever stands before the first label
    "title",
    "keywords",
    "abstract",
    "catalogue",  # a field that belongs to the front matter
    "note",  # a field that may stand anywhere, even inside a sentence, as a footnote does
    "text",
    "contents",
    "courtesy",  # declarations, thanks and the like
    "references",
    "introduction",
    "conclusion",
    "discussion",
    "appendix",
    "stock heading",  # says nothing about the subject
    "heading",
]

# In English names, `_` stands for a space or a hyphen.
_NAMES: dict[Kind, str] = {
    "title": """
        标题 题目 题名 篇名 论文题目 论文标题 中文题目 中文标题 中文题名 title subject
    """,
    "keywords": """
        关键词 关键字 主题词 标引词 中文关键词 英文关键词 key_words key_word key_terms index_terms
        subject_terms subject_words key_words_and_phrases additional_key_words_and_phrases
    """,
    "abstract": """
        摘要 提要 文摘 内容摘要 内容提要 中文摘要 论文摘要 文章摘要 摘要题 英文摘要 英文提要 abstract
        abstracts summary
    """,
    "catalogue": """
        中图分类号 中图法分类号 中国图书分类号 中国图书资料分类法分类号 图书分类号 分类号 分类名
        学科分类号 文献标识码 文献标志码 文章编号 文献号 原文出处 原刊地名 原刊期号 原刊页号 复印期号 版号
        日期 文章日期 英文标题 英文题目 英文题名 副标题 标题注释 作者 译者 校对者 发信人 发信站 引用格式
        引文格式 引用本文 开放科学 中图号 中图分类法 答辩日期 完成日期 提交日期 udc clc_number
        document_code article_id ccs_concepts categories_and_subject_descriptors general_terms
        acm_reference_format jel jel_classification jel_codes pacs author authors
        机标分类号 机构地区 在线公开时间 在线出版日期 网络首发日期 发表时间 年份 期刊 出处 专辑 专题 页数
        citation cite_as academic_editor pmid pmcid published subjects
    """,
    "note": """
        收稿日期 收稿 修回日期 修稿日期 修稿 修改日期 修订日期 改回日期 录用日期 接受日期 定稿日期
        上网日期 出版日期 收到日期 原稿收到日期 修改稿收到日期 网络首发时间 网络出版时间 网络出版地址
        基金资助 资助基金 author_information correspondence
        基金项目 资助项目 资金项目 项目来源 课题来源 作者简介 作者介绍 第一作者 第一作者简介 作者单位
        作者工作单位 译者单位 单位地址 通讯作者 通信作者 通讯地址 联系地址 通讯联系人 本文通讯联系人
        本文作者 责任编辑 本文责任编辑 责编 编辑 责任校对 doi received accepted revised
        manuscript_received corresponding_author e_mail e_mail_address e_mail_addresses
    """,
    "text": "正文 全文 编者按",
    "contents": """
        目录 目次 图目录 表目录 图表目录 contents table_of_contents list_of_figures list_of_tables
    """,
    "courtesy": """
        致谢 鸣谢 谢辞 志谢 声明 原创性声明 独创性声明 学位论文原创性声明 学位论文独创性声明 授权声明
        诚信声明 诚信承诺书 郑重声明
        版权声明 学位论文版权使用授权书 学位论文使用授权声明 关于论文使用授权的说明 个人简历 作者简历
        攻读学位期间发表的学术论文 攻读硕士学位期间发表的论文 攻读博士学位期间发表的论文 利益冲突
        acknowledgment acknowledgments acknowledgement acknowledgements declaration funding
        conflict_of_interest conflicts_of_interest competing_interests declaration_of_competing_interest
        author_contributions biographies credit_authorship_contribution_statement data_availability
        data_availability_statement supporting_information supplementary_materials 作者贡献 作者贡献声明
        利益冲突声明 institutional_review_board_statement informed_consent_statement
    """,
    "references": """
        参考文献 主要参考文献 参考资料 主要参考资料 参考书目 主要参考书目 引用文献 注释 注 附注
        注释与参考文献 字库未存字注释 references reference bibliography works_cited literature_cited notes
    """,
    "introduction": """
        引言 前言 绪论 绪言 导言 导论 序言 序论 引论 概述 问题的提出 问题提出 研究背景 introduction
        background
    """,
    "conclusion": """
        结论 结语 结束语 总结 小结 余论 展望 结论与展望 总结与展望 结论与建议 结论与讨论 讨论与结论
        conclusion conclusions concluding_remarks conclusion_and_future_work conclusions_and_future_work
        summary_and_conclusions discussion_and_conclusion discussion_and_conclusions
    """,
    "discussion": "讨论 discussion",
    "appendix": "附录 appendix appendices",
    "stock heading": """
        方法 研究方法 实验方法 试验方法 材料与方法 材料和方法 资料与方法 对象与方法 研究对象与方法 实验
        试验 实验部分 结果 实验结果 试验结果 结果与分析 结果与讨论 结果和讨论 相关工作 本章小结 method
        methods methodology materials_and_methods experiment experiments results results_and_discussion
        related_work
    """,
}
KINDS = {name.replace("_", ""): kind for kind, names in _NAMES.items() for name in names.split()}

# Other English names need their capital, which tells them from the first word of a wrapped line.
_LOWER_CASE = (
    "a ?b ?s ?t ?r ?a ?c ?t|K E Y W O R D S|key ?words|introduction|conclusions?|references|e-?mail|doi"
)
_GAP = r"[ \t\u3000]*+"
# 3., 1 |, 三、, （三）, 壹、, IV., 第三章, Chapter 3
_NUMBER = r"""
    \d{1,2}+ (?:\.0|[.、]|\ ++\|)?+ (?!\d)
    | [一二三四五六七八九十]{1,2}+ [、.，\ \u3000] | [(（] [一二三四五六七八九十] [)）]
    | [壹贰参肆伍陆柒捌玖拾] 、
    | [IVX]{1,4}+ [.、] | [IVX]{2,4}+ \  | I\ (?=INTRO|Intro) | V\ (?=[A-Z])
    | 第 \ ? [一二三四五六七八九十\d]{1,2} \ ? (?:章|部分) | C(?i:hapter) \ \d{1,2} [.:]?
"""


@cache
def label_pattern() -> re.Pattern[str]:
    """Finds a line that starts with a name, a numbered or marked heading, or a first citation.

    It starts with a literal and rules out most lines by one character, so a scan is quick.
    """
    names = " ".join(_NAMES.values()).split()
    firsts = "".join(sorted({name[0].upper() for name in names}))
    return re.compile(
        rf"""\n {_GAP} (?=[\#*【\[〔〖(（\d一二三四五六七八九十壹贰参肆伍陆柒捌玖拾第IVXacdeikr{firsts}])
        (?P<hashes>\#{{1,2}}\ )?
        (?: (?P<number>{_NUMBER}) {_GAP} )?
        (?:
            (?P<bracket>[*【\[〔〖(（] {_GAP})?
            (?P<name>(?-x:{_spell(names)}|{_LOWER_CASE}))
            (?: \ ?[(（/]?\ ? (?i:references?|abstract|key\ ?words) [)）]? )?  # its translation
            (?P<gap>{_GAP})
            (?P<close>[】\]〕〗] {_GAP} [:：]? | [:：∶—–]++ | [.;-](?=\s) | ；)? {_GAP}
            (?(close)|(?(number) (?:(?<=\s)|(?![^\n])) ))
        |   (?P<words>(?(hashes) \S [^\n]*+ | (?(number) [^\W\d_] [^\n。；;]{{1,80}}+ | (?!)) )) (?![^\n])
        |   (?=[\[〔]1[\]〕])
        )""",
        re.VERBOSE,
    )


def _spell(names: Iterable[str]) -> str:
    """A pattern for the names, letter-spaced or not, that branches on the first character."""
    branches = []
    for first, group in groupby(sorted(names, key=lambda name: (name[0], -len(name))), lambda name: name[0]):
        if first.isascii():
            rests = "|".join(" ?".join(name[1:]) if name == "abstract" else name[1:] for name in group)
            branches.append(f"{first.upper()} ?(?i:{rests})(?![A-Za-z])".replace("_", "[ \u3000-]{0,2}"))
        else:
            rests = "|".join("".join(r"[^\S\n]*+" + character for character in name[1:]) for name in group)
            branches.append(f"{first}(?:{rests})")
    return "|".join(branches)
