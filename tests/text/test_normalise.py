import random
import textwrap

import pytest

from textfs_cli.text import normalise as module
from textfs_cli.text.normalise import normalise, unwrap
from textfs_cli.text.scripts import simplify_lines

CHINESE = [
    "土壤水分是影响小麦产量的主要因素，在干旱的年份里，灌溉的时间比灌溉的数量更加重要，这一点已经得到多年试验的证实。",
    "试验在三个地点进行。"
    "每个地点设置四种处理，每种处理重复三次，收获以后测定穗数、粒数和千粒重，并且计算水分利用效率。",
    "结果表明，拔节期灌溉的效果最好，灌浆期次之，而越冬期的灌溉几乎没有增加产量。",
]
ENGLISH = [
    "Soil water limits wheat. In dry years the timing of irrigation matters more than its amount.",
    "We ran the trial at three sites, with four treatments at each, and weighed the grain after the harvest.",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("基于ＳＶＭ的分类１２％", "基于SVM的分类12%"),
        ("\u2f54稻\u2f63\u2ed3模型", "水稻生长模型"),
        ("\u2fa7\u2ed1\u2ecb\u2ee2", "长长车马"),
        ("特徵選擇與乾燥，乾隆", "特征选择与干燥，乾隆"),
        ("動態(tài)聚類", "动态聚类"),
        ("甲，乙；丙：丁？戊！（己）……", "甲，乙；丙：丁？戊！（己）……"),
        ("e\ufb03cient cafe\u0301 CO₂ Ⅱ型 𝐱", "efficient café CO2 II型 x"),
        ("产量①25℃", "产量①25℃"),
        ("\ufeff小\u200b麦\x00\ue003 clas\xadsify\xa0it", "小麦 classify it"),
        ("a\r\nb\rc\r\r\nd\u2028e\x0cf\r\rg", "a\nb\nc\nd\ne\nf\n\ng"),
        ("  小麦\t水稻\u3000玉米 \n\n", "  小麦\t水稻\u3000玉米 \n\n"),
        ("🌾𠀀\ud800", "🌾𠀀"),
    ],
)
def test_folds(text, expected):
    assert normalise(text) == expected


def test_every_radical_but_the_repeat_mark_becomes_an_ideograph():
    radicals = "".join(
        chr(code) for code in [*range(0x2E81, 0x2EF4), *range(0x2F00, 0x2FD6)] if code != 0x2E9A
    )
    assert min(normalise(radicals)) >= "\u3400"


def test_the_table_agrees_with_folding_each_character_and_a_second_pass_changes_nothing():
    codes = [code for code in range(0x10000) if chr(code) not in "\n\r\xad"]
    folded = normalise("|\n".join(map(chr, codes)))
    lines = [module._fold_line(chr(code)) for code in codes]
    assert folded == "|\n".join(simplify_lines(lines, range(len(lines))))
    assert normalise(folded) == folded


def test_normalising_mixed_text_twice_changes_nothing():
    rng = random.Random(0)
    for _ in range(500):
        text = normalise("".join(rng.choices("ae\u0301\u200b乾隆薴態(à)\r\n\xadＡ\u2fa7ｶﾞ가\u11a8 ", k=12)))
        assert normalise(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("土 壤 水 分 影 响 小 麦 产 量", "土壤水分影响小麦产量"),
        ("土  壤  水  分", "土壤水分"),
        ("土壤水\n分影响小麦产\n量", "土壤水分影响小麦产量"),
        ("小麦 产量 ， 水稻 。", "小麦产量，水稻。"),
        ("节约用水   增加产量", "节约用水\u3000增加产量"),
        ("用 random   forest 预测", "用 random forest 预测"),
        (
            "the classi-\nfication of well-\nknown rule-\nbased texts",
            "the classification of well-known rule-based texts",
        ),
        ("这种方法用到了SV\nM和其他分类器。", "这种方法用到了SVM和其他分类器。"),
        (f"灌溉制度\n{CHINESE[0]}\n\n\n{CHINESE[1]}\n", f"灌溉制度\n{CHINESE[0]}\n{CHINESE[1]}"),
        (" \n\t\n", ""),
    ],
)
def test_unwraps(text, expected):
    assert unwrap(text) == expected


def test_a_soft_hyphen_at_the_margin_joins_its_word():
    assert unwrap(normalise("the classi\xad\nfication of texts")) == "the classification of texts"


def test_segmented_text_keeps_its_boundaries():
    assert unwrap("土壤  水分\n影响 小麦", keep_spaces=True) == "土壤 水分 影响 小麦"


@pytest.mark.parametrize("margin", ["", " " * 13])
@pytest.mark.parametrize("width", range(16, 42))
def test_indented_chinese_paragraphs_survive_any_width(width, margin):
    lines = [line for text in CHINESE for line in textwrap.wrap(text, width, initial_indent="\u3000\u3000")]
    assert unwrap("\n".join(margin + line for line in lines)) == "\n".join(CHINESE)


@pytest.mark.parametrize("width", range(30, 90, 7))
def test_english_words_survive_any_width(width):
    text = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in ENGLISH)
    assert unwrap(text).split() == " ".join(ENGLISH).split()
    assert "amount.\nWe" in unwrap(text)
