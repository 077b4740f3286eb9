import random
import re
from dataclasses import replace

import pytest

from textfs_cli.core.document import Document
from textfs_cli.core.errors import InputError
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.plain import read_markdown, read_text

TEXT = (
    "小麦产量研究\n摘要：研究灌溉。\n关键词：小麦；灌溉\n1 引言\n"
    "土壤水分影响产量。\n2 方法\n田间试验。\n3 结论\n需要灌溉。\n"
)
PAPER = Document(
    title="小麦产量研究",
    abstract="研究灌溉。",
    keywords=("小麦", "灌溉"),
    introduction="土壤水分影响产量。",
    body="田间试验。",
    conclusion="需要灌溉。",
)


def markdown(source):
    return read_markdown(source.encode(), ReadOptions())


@pytest.mark.parametrize("read", [read_text, read_markdown])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\n"])
def test_any_way_of_saving(read, encoding, line_end):
    assert read(TEXT.replace("\n", line_end).encode(encoding), ReadOptions()) == PAPER


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (random.Random(0).randbytes(3000), "not text"),
        ("wheat yield".encode("utf-16-le"), "--encoding"),
        (b"%PDF-1.4\n1 0 obj", "rename it .pdf"),
    ],
    ids=range(5),
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=message):
        read_text(data, ReadOptions())


def test_punctuation_and_padding_are_no_errors():
    assert read_text("。。。".encode(), ReadOptions()).body == "。。。"
    assert read_text(TEXT.encode() + b"\x1a" + bytes(500), ReadOptions()) == PAPER


@pytest.mark.parametrize(
    "front",
    [
        "# 小麦产量研究\n\n**摘要：**研究灌溉。\n\n**关键词**：小麦；灌溉",
        "小麦产量研究\n===\n\n## 摘要\n\n> 研究灌溉。\n\n## 关键词\n\n- 小麦\n- 灌溉",
        '---\ntitle: "小麦产量研究"\nabstract: >\n  研究灌溉。\nkeywords:\n  - 小麦\n  - 灌溉\n---',
        "+++\ntitle = '小麦产量研究'\nabstract = '研究灌溉。'\ntags = ['小麦', '灌溉']\n+++\n# 小麦产量研究",
    ],
)
def test_markdown_papers(front):
    sections = (
        "## 引言\n土壤*水分*影响[产量](a_(b).html)[^1]。\n## 方法\n"
        "`田间`试验。\n```py\n# code\n\n```\n## 结论\n需要灌溉。"
    )
    assert markdown(f"{front}\n\n{sections}\n\n[^1]: 某某，1995。\n<!-- 草稿\n-->") == PAPER


def test_markdown_shows_its_words_only():
    paper = markdown(
        "---\ndate: 2019-05-01\n---\n# Wheat\n## Introduction\n"
        "It is _dry_ &amp; <b>hot</b>.\n### Sites\nThere are two.\n"
        "## Water use\n![plot](a.png)\n\n| crop | mm |\n|---|--:|\n| wheat | 400 |\n\n* top_soil \\* 2 < 3\n"
    )
    assert (paper.year, paper.title) == ("2019", "Wheat")
    assert paper.introduction == "It is dry & hot.\nSites\nThere are two."
    assert "\n".join([paper.body, paper.conclusion]).split() == [
        "Water",
        "use",
        "crop",
        "mm",
        "wheat",
        "400",
        "top_soil",
        "*",
        "2",
        "<",
        "3",
    ]


@pytest.mark.parametrize(
    "unit", ["[", "![a](", "*a ", " _a", "<a ", "<!--", "```\n", "# a\n", "$$", "> ", "-"]
)
def test_unclosed_markup_does_not_stall_a_pattern(unit):
    assert markdown(f"# Wheat\n\nIt is dry.\n\n{unit * 20_000}x").introduction.startswith("It is dry.")


def test_a_converter_may_give_every_heading_the_same_level():
    source = "2019年 第20卷 第4期\n\n# 小麦产量研究\n\n某某\n\n" + TEXT.partition("\n")[2]
    assert markdown(re.sub(r"(?m)^(?=\d )", "# ", source)) == replace(PAPER, year="2019")


@pytest.mark.parametrize("read", [read_text, read_markdown])
def test_glyph_codes_from_a_pdf_converter_are_never_text(read):
    assert read(TEXT.replace("田间", "田间(cid:88)").encode(), ReadOptions()) == PAPER
    with pytest.raises(InputError, match="run OCR"):
        read(b"(cid:4101)(cid:88) 1 (cid:2730)", ReadOptions())
