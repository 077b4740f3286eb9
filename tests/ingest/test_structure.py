import random
import re
import sys
import textwrap
from dataclasses import replace

import pytest

from textfs_cli.core.document import Document
from textfs_cli.ingest.paper.structure import parse_paper
from textfs_cli.text.normalise import normalise

ABSTRACT = "在三个地点研究了灌溉时间对小麦产量的影响，发现拔节期灌溉的效果最好，灌浆期次之，越冬期最差。"
SECOND = "We studied how the timing of irrigation changes the yield of wheat at three sites."
OPENING = "土壤水分是影响小麦产量的主要因素，在干旱的年份里，灌溉的时间比灌溉的数量更加重要，这已经得到证实。"
MIDDLE = (
    "试验设置四种处理，每种处理重复三次，收获以后测定穗数、粒数和千粒重，并且计算每个小区的水分利用效率。"
)
CLOSING = "拔节期灌溉使产量提高了一成以上，所以在缺水的地区应当优先保证这一时期的用水，其次才是灌浆期的用水。"
PAPER = Document(
    year="2019",
    title="灌溉时间对小麦产量的影响",
    keywords=("小麦", "灌溉"),
    abstract=ABSTRACT,
    second_abstract=SECOND,
    introduction=OPENING,
    body=MIDDLE,
    conclusion=CLOSING,
)

LAYOUTS = {
    "journal": f"""某某大学学报
JOURNAL OF SOME UNIVERSITY
2019年　第20卷　第4期　Vol.20 No.4

灌溉时间对小麦
产量的影响*
张　某　李某某
(某某大学农学院，北京 100000)
　　摘　要　{ABSTRACT}
　　关键词　小麦　灌溉
中图分类号：S512　文献标识码：A
Timing of Irrigation and the Yield of Wheat
Author Name, Other Name
(Some University, Beijing 100000)
　　Abstract　{SECOND}
　　Key words　wheat　irrigation
0　引　言
　　{OPENING}
1　材料与方法
　　{MIDDLE}
2　结论与建议
　　{CLOSING}
* 某某基金资助项目
作者简介：张某，男，讲师。
　　　　　李某某，女，教授。
参考文献
1　某某.小麦栽培.某某出版社，1995
收稿日期：2018-03-01""",
    "reprint": f"""【 文献号 】1-1
【原文出处】某某学刊
【原刊期号】201904
【分 类 名】农业经济
【 标  题 】灌溉时间对小麦产量的影响
【英文标题】Timing of Irrigation
and the Yield of Wheat
【 作  者 】某某
【内容提要】{ABSTRACT}
【英文摘要】{SECOND}
【关 键 词】小麦/灌溉
【 正  文 】
    {OPENING}
    {MIDDLE}
    {CLOSING}
                （作者单位：某某大学）
【责任编辑】某某
【参考文献】
    1、某某《小麦栽培》1995年版""",
    "footnotes and a late translation": f"""第20卷 第4期
某某科学
Vol.20 No.4
2019年4月
灌溉时间对小麦产量的影响
张某1，李某某2
1.某某大学，北京 100000
摘要:{ABSTRACT}关键词:小麦;灌溉
一、前言
{OPENING[:30]}
收稿日期：2018-03-01
基金项目：某某基金(12345)
{OPENING[30:]}
二、研究方法
{MIDDLE}
三、结束语
{CLOSING}
致谢：感谢审稿人。
[1] 某某.小麦栽培[M].1995.
[2] 某某.灌溉[M].1996.
Timing of Irrigation and the Yield of Wheat
Abstract: {SECOND}
Keywords: wheat; irrigation""",
    "thesis": f"""分类号：S512
密级：公开
某 某 大 学
硕士学位论文
灌溉时间对小麦产量的影响
研究生：某某
指导教师：某某 教授
答辩日期：2019年5月
原创性声明
本人声明，论文是本人独立完成的。
摘  要
{ABSTRACT}
关键词：小麦，灌溉
ABSTRACT
{SECOND}
目  录
摘要........I
第一章 绪论........1
第二章 研究方法\t5
第三章 总结与展望 9
参考文献……12
第一章 绪论
{OPENING}
第二章 研究方法
{MIDDLE}
本章小结
第三章 总结与展望
{CLOSING}
致  谢
感谢我的导师。
参考文献
[1] 某某.小麦栽培[M].1995.""",
}

ENGLISH = """Journal of Examples, Vol. 3, No. 2, May 2019

Timing of Irrigation and the
Yield of Wheat in Dry Years
Author Name and Other Name
Department of Agronomy, Some University

Abstract—We study when to water wheat, at three sites and over
four years, and find that the timing matters most.
Index Terms—Wheat, irrigation.

I. INTRODUCTION
Soil water limits the yield of wheat, and farmers in dry re-
gions must choose when to irrigate.
II. WATER BALANCE
We weighed the grain.
III. CONCLUSIONS AND OUTLOOK
Water early.
ACKNOWLEDGMENT
We thank the reviewers.
REFERENCES
[1] A. Name, Wheat, 1995."""


def parse(text, **options):
    return parse_paper(normalise(text), **options)


def letters(text):
    return sorted(re.sub(r"\s", "", text))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    assert parse(LAYOUTS[layout]) == PAPER


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("width", [28, 33, 40])
def test_wrapped_lines_change_nothing(layout, width):
    def wrap(line):
        is_prose = any(text[-15:] in line for text in (ABSTRACT, OPENING, MIDDLE, CLOSING))
        return textwrap.fill(line, width) if is_prose and "关键词" not in line else line

    assert parse("\r\n".join(map(wrap, LAYOUTS[layout].split("\n")))) == PAPER


@pytest.mark.parametrize("layout", ["journal", "reprint", "thesis"])
def test_a_known_title_is_taken_out_of_the_text(layout):
    assert parse(LAYOUTS[layout], title=PAPER.title) == PAPER


def test_english_paper():
    assert parse(ENGLISH) == Document(
        year="2019",
        title="Timing of Irrigation and the Yield of Wheat in Dry Years",
        keywords=("Wheat", "irrigation"),
        abstract="We study when to water wheat, at three sites and over four years, "
        "and find that the timing matters most.",
        introduction="Soil water limits the yield of wheat, and farmers in dry regions "
        "must choose when to irrigate.",
        body="II. WATER BALANCE\nWe weighed the grain.",
        conclusion="Water early.",
    )


def test_missing_layers():
    text = "小麦产量研究\n{}1 引言\n土壤水分影响小麦产量。\n2 方法\n田间试验。\n3 结论\n水稻需要灌溉。"
    bare = Document(
        title="小麦产量研究",
        introduction="土壤水分影响小麦产量。",
        body="田间试验。",
        conclusion="水稻需要灌溉。",
    )
    assert parse(text.format("")) == bare
    full = parse(text.format("摘　要：研究灌溉。\n关 键 词：小麦；灌溉\n"))
    assert full == replace(bare, abstract="研究灌溉。", keywords=("小麦", "灌溉"))


@pytest.mark.parametrize(
    "text",
    [
        LAYOUTS["journal"],
        LAYOUTS["reprint"],
        LAYOUTS["thesis"],
        ENGLISH,
        f"小麦研究\n摘要：{ABSTRACT}\n关键词：小麦；灌溉\n{OPENING}\n{MIDDLE}\n{CLOSING}",
        f"小麦研究\n张某\n关键词：小麦；灌溉\n{OPENING}\n{MIDDLE}",
    ],
    ids=range(6),
)
def test_no_other_part_depends_on_the_keywords(text):
    without = re.sub(r"(?m)^\W*(?:关 ?键 ?词|Key words|Index Terms).*\n", "", text)
    assert parse(text).keywords
    assert parse(without) == replace(parse(text), keywords=())


@pytest.mark.parametrize(
    ("lines", "abstract"),
    [
        (
            "摘要：目的：比较处理。\n方法：田间试验。\n结论：应当灌溉。",
            "目的：比较处理。\n方法：田间试验。\n结论：应当灌溉。",
        ),
        (f"摘要\n{ABSTRACT}\n{CLOSING}\n1 引言", f"{ABSTRACT}\n{CLOSING}"),
        (f"张某 摘要：{ABSTRACT}", ABSTRACT),
        (f"〔内容摘要〕{ABSTRACT}", ABSTRACT),
    ],
)
def test_abstracts(lines, abstract):
    paper = parse(f"小麦研究\n{lines}\n{MIDDLE}")
    assert (paper.abstract, paper.introduction + paper.body) == (abstract, MIDDLE)


def test_an_abstract_with_headings_of_its_own():
    paper = parse(
        "Wheat Yield\nAbstract\nBackground\nIt is dry.\nMethods\nWe watered.\nConclusions\nIt helps.\n"
        "Background\nWheat needs water.\nMethods\nWe weighed it.\nConclusions\nWater early."
    )
    assert paper.abstract.split("\n") == [
        "Background: It is dry.",
        "Methods: We watered.",
        "Conclusions: It helps.",
    ]
    assert (paper.introduction, paper.conclusion) == ("Wheat needs water.", "Water early.")


def test_numbered_findings_stay_in_the_conclusion_and_an_appendix_does_not():
    paper = parse(
        f"小麦研究\n1 引言\n{OPENING}\n2 结论\n1 早灌增产\n"
        f"{CLOSING}\n参考文献\n1 某某 1995\n附录A 数据\n{MIDDLE}"
    )
    assert (paper.conclusion, paper.body) == (f"1 早灌增产\n{CLOSING}", f"A 数据\n{MIDDLE}")


def test_a_chapter_summary_is_not_the_conclusion_and_chapters_outlast_their_references():
    paper = parse(
        f"小麦研究\n第1章 绪论\n{OPENING}\n小结\n本章讨论水分。\n参考文献\n[1] 某某.1995.\n"
        f"第2章 田间试验\n{MIDDLE}\n2.5 小结\n本章讨论处理。\n第3章 结论\n{CLOSING}"
    )
    assert paper.introduction == f"{OPENING}\n本章讨论水分。"
    assert paper.body == f"第2章田间试验\n{MIDDLE}\n2.5 小结\n本章讨论处理。"
    assert paper.conclusion == CLOSING


@pytest.mark.parametrize("title", ["今年小麦丰收", "4月份小麦涨价", "3 Ways to Water Wheat"])
def test_news_has_a_headline_an_opening_and_a_close(title):
    news = parse(f"{title}\n{OPENING}\n{MIDDLE}\n{CLOSING}")
    assert news == Document(title=title, introduction=OPENING, body=MIDDLE, conclusion=CLOSING)


def test_a_centred_headline_may_be_as_long_as_a_line():
    title = "北方各地的小麦今年普遍获得丰收"
    assert parse(" " * 11 + title + "\n" + textwrap.fill(OPENING, 18)).title == title


@pytest.mark.parametrize("text", ["土壤水\n分影响小麦产\n量", textwrap.fill(OPENING, 20), OPENING])
def test_a_wrapped_or_long_first_line_is_no_title(text):
    assert parse(text) == Document(body=text.replace("\n", ""))


def test_text_without_line_ends_is_divided_between_sentences():
    assert parse(OPENING + MIDDLE * 5 + CLOSING) == Document(
        introduction=OPENING, body=MIDDLE * 5, conclusion=CLOSING
    )


@pytest.mark.parametrize(
    "text",
    [
        "wheat",
        "。。。",
        "结论",
        "作者：某某认为小麦需要灌溉",
        "2019年第3期国债今日发行\n王府井\n某某大学的专家认为，利率是合理的。",
        "关键词提取是文本分类的第一步。\n参考文献很多，不再列举。\n摘要写得好，读者才会多。",
        "招聘\n声明\n本公司招聘农艺师。\n专业：农学\n导师：不限",
        "Player is No. 1 in 2019\nBig Win\nNew York, Some University said on Monday.\n"
        "References\nare available on request.",
        "Hello Team\nReceived your parcel today.\nAbstract art is on show.\n"
        "Keywords are hard to choose.\nBest Regards",
        "Prices rise\nSource: officials\n1. Wheat\n2. Rice\nNotes\nBoth rose in 2019.",
    ],
)
def test_news_and_short_texts_lose_nothing(text):
    assert letters("".join(parse(text).texts())) == letters(text)


def test_segmented_text_keeps_its_spaces():
    paper = parse("小麦 产量\n摘要 ： 研究 灌溉 。\n1 引言\n土壤 水分\n影响 产量 。", keep_spaces=True)
    assert (paper.title, paper.abstract, paper.introduction) == (
        "小麦 产量",
        "研究 灌溉 。",
        "土壤 水分 影响 产量 。",
    )


def test_mangled_papers_are_divided_without_inventing_text():
    rng = random.Random(0)
    lines = [line for text in (*LAYOUTS.values(), ENGLISH) for line in text.split("\n")]
    for _ in range(1500):
        pieces = [
            line[rng.choice([0, 0, 0, 2]) : rng.choice([None, None, 3, 9])]
            for line in rng.choices(lines, k=8)
        ]
        text = normalise(
            "".join(piece + rng.choice(["\n", "\n", "\n\n", " ", "", "\n\t", "-\n"]) for piece in pieces)
        )
        paper = parse_paper(text, title=rng.choice(["", "", pieces[1]]), keep_spaces=rng.random() < 0.2)
        for part in (paper.abstract, paper.introduction, paper.body, paper.conclusion):
            assert all(line and line == line.strip() for line in part.split("\n")) or not part, text
        assert set(re.findall("[一-鿿]", "".join(paper.texts()))) <= set(text)


def work(text):
    """The calls that parsing makes and the characters that they are given: a cost that no clock disturbs."""
    total = 0

    def count(frame, event, argument):
        nonlocal total
        total += 1
        if event == "call":
            total += sum(len(value) for name, value in frame.f_locals.items() if name == "line") // 100

    sys.setprofile(count)
    try:
        parse_paper(text)
    finally:
        sys.setprofile(None)
    return total


REPEATS = [
    "\n",
    " ",
    "麦",
    "a-\n",
    "摘要：麦\n",
    "关键词：麦\n",
    "收稿日期：1\n",
    "标题：麦\n",
    "目录\n",
    "1 引言\n",
    "结论\n",
    "[1]\n",
]


@pytest.mark.parametrize("unit", REPEATS)
def test_work_grows_in_step_with_the_text(unit):
    parse_paper("")
    assert work("小麦\n" + unit * 1200) < 5 * work("小麦\n" + unit * 300)


@pytest.mark.parametrize("unit", ["\n", " ", "\u3000", "张", "A ", "(", "1", "，", "a-"])
@pytest.mark.parametrize("label", ["", "摘要：", "关键词：", "作者简介：", "1 引言\n"])
def test_huge_runs_do_not_stall_a_pattern(label, unit):
    assert parse(f"小麦研究\n{label}{unit * 100_000}\n\n结论\n{CLOSING}").conclusion == CLOSING


@pytest.mark.parametrize(
    "text",
    [
        "小麦研究 摘要：研究灌溉。 关键词：小麦；灌溉 1 引言 水分影响产量。 "
        "2 方法 田间试验。 3 结论 需要灌溉。",
        "标题：小麦研究\n作者：某某\n摘要：研究灌溉。\n关键词：小麦、灌溉\n"
        "引言：水分影响产量。\n正文：田间试验。\n结论：需要灌溉。",
        "小麦研究\n【摘要】研究灌溉。\n【关键词】小麦 灌溉\n"
        "【引言】水分影响产量。\n【正文】田间试验。\n【结论】需要灌溉。",
        "# 小麦研究\n关键词：小麦 灌溉\n摘要：研究灌溉。\n（一）引言\n"
        "水分影响产量。\n（二）方法\n田间试验。\n（三）结论\n需要灌溉。",
        "小麦研究\n摘要\n研究灌溉。\n关键词\n小麦 灌溉\n引言\n水分影响产量。"
        "\n方法\n田间试验。\n结论\n需要灌溉。\n参考文献\n某某.小麦.",
    ],
    ids=range(5),
)
def test_papers_as_people_type_them(text):
    assert parse(text).texts()[:7] == [
        "小麦研究",
        "小麦\n灌溉",
        "研究灌溉。",
        "",
        "水分影响产量。",
        "需要灌溉。",
        "田间试验。",
    ]


def test_an_unnumbered_introduction_ends_at_a_line_like_a_heading():
    paper = parse(f"小麦研究\n引言\n{OPENING}\n灌溉制度的设计\n{MIDDLE}\n结论\n{CLOSING}")
    assert (paper.introduction, paper.body) == (OPENING, f"灌溉制度的设计\n{MIDDLE}")


@pytest.mark.parametrize("width", range(16, 40))
def test_a_wrapped_line_that_starts_like_a_heading_cuts_no_word(width):
    paragraphs = [
        "今年全省共有497座水库和112条渠道投入了春季灌溉以及30个泵站和25支抗旱服务队参加了这项工作。",
        "一、全省城乡各企业和事业单位以及其他社会组织都要积极宣传节约用水的各项规定并且认真执行。",
        CLOSING,
    ]
    lines = [line for text in paragraphs for line in textwrap.wrap(text, width, initial_indent="　　")]
    assert parse("\n".join(lines)) == Document(
        introduction=paragraphs[0], body=paragraphs[1], conclusion=CLOSING
    )


def test_a_heading_may_begin_with_a_character_that_is_also_a_unit():
    sections = [
        "0 引言",
        "水很重要。",
        "1 国外研究",
        "已有很多。",
        "2 田间试验",
        "九个小区。",
        "3 结论",
        "要灌溉。",
    ]
    assert parse_paper("\n\n".join(sections), title="灌溉").introduction == "水很重要。"


def test_acm_fields_whose_labels_stand_alone():
    front = ["ABSTRACT", "We water wheat.", "CCS CONCEPTS", "• Applied computing → Agriculture."]
    front += ["ACM Reference Format:", "Author Name. 2020. Wheat.", "1 INTRODUCTION", "Wheat needs water."]
    paper = parse_paper("\n\n".join(front), title="Irrigation")
    assert "".join(paper.texts()) == "IrrigationWe water wheat.Wheat needs water."
