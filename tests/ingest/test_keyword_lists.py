import pytest

from textfs_cli.ingest.paper.keyword_lists import split_keywords
from textfs_cli.ingest.paper.structure import parse_paper


@pytest.mark.parametrize(
    "separator",
    ["；", ";", "; ", ";;", "，", ",", "、", "/", " / ", "·", " · ", " ", "  ", "\u3000", "\t", "∥", "\n"],
)
def test_any_separator(separator):
    assert split_keywords(separator.join(["小麦", "土壤水分", "灌溉"]) + "。") == ("小麦", "土壤水分", "灌溉")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TCP/IP", ["TCP/IP"]),
        ("random forest", ["random forest"]),
        ("1,2-二氯乙烷", ["1,2-二氯乙烷"]),
        ("网络/TCP/IP/协议", ["网络", "TCP/IP", "协议"]),
        ("分类 random forest 回归", ["分类", "random forest", "回归"]),
        ("CO2,1,2-二氯乙烷,土壤", ["CO2", "1,2-二氯乙烷", "土壤"]),
        ("Bezier 曲线\u3000插值", ["Bezier 曲线", "插值"]),
        ("串行DAC WIN95环境 通信", ["串行DAC", "WIN95环境", "通信"]),
        ("马克·吐温；《战争，和平》；土 壤", ["马克·吐温", "《战争，和平》", "土壤"]),
        ("自由基(OH、RO)、光解", ["自由基(OH、RO)", "光解"]),
        ("贫血,缺铁性;;儿童", ["贫血,缺铁性", "儿童"]),
        ("小麦；灌溉，产量；小麦", ["小麦", "灌溉", "产量"]),
        ("C++; .NET; C#; k-means.", ["C++", ".NET", "C#", "k-means"]),
        ("Wheat · Soil water · Yield", ["Wheat", "Soil water", "Yield"]),
        ("小麦；土壤水\n分；灌溉", ["小麦", "土壤水分", "灌溉"]),
        ("聚类；K-\nmeans；classi-\nfication", ["聚类", "K-means", "classification"]),
        ("；。", []),
        ("", []),
    ],
)
def test_what_stays_whole(text, expected):
    assert list(split_keywords(text)) == expected


@pytest.mark.parametrize(
    "lines",
    [
        "关键词：小麦；土壤水分",
        "关 键 词\u3000小麦\u3000土壤水分",
        "【关键词】小麦/土壤水分wheat/soil water",
        "[关键字] 小麦，土壤水分。",
        "主题词: 小麦 土壤水分 中图分类号：S512",
        "关键词\n小麦；土壤水分",
        "关键词：小麦；\n土壤水分",
        "Key words: wheat; soil water\n关键词：小麦；土壤水分",
        "关键词(Keywords)：小麦；土壤水分",
    ],
)
def test_lists_in_a_paper(lines):
    paper = parse_paper(f"小麦产量研究\n摘要：研究灌溉。\n{lines}\n田间试验表明灌溉有效。")
    assert paper.keywords == ("小麦", "土壤水分")
    assert (paper.abstract, paper.body) == ("研究灌溉。", "田间试验表明灌溉有效。")


@pytest.mark.parametrize(
    "lines",
    [
        "Index Terms—Wheat, soil water, yield.",
        "Index Terms—Wheat, soil\nwater, yield.",
        "KEY WORDS: Wheat; soil\nwater; yield",
        "Keywords\nWheat\nsoil water\nyield\n",
        "Keywords Wheat · soil water · yield",
    ],
)
def test_english_lists_in_a_paper(lines):
    paper = parse_paper(
        f"Wheat Yield\nAbstract—We study water.\n{lines}\nI. INTRODUCTION\nWheat needs water."
    )
    assert paper.keywords == ("Wheat", "soil water", "yield")
    assert (paper.introduction, paper.body) == ("Wheat needs water.", "")


def test_english_terms_at_the_end_of_a_list_are_no_translation():
    paper = parse_paper("小麦研究\n关键词：深度学习；改进Transformer；long short term memory\n正文很短。")
    assert paper.keywords == ("深度学习", "改进Transformer", "long short term memory")
