"""A thesis made from its university's template, as a Word file and as a PDF."""

import io

import docx
import pytest
from docx.shared import Pt
from pdf_files import Text, make_pdf

from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.pdf.reader import read_pdf
from textfs_cli.ingest.word.reader import read_docx

TITLE = "滴灌条件下华北平原冬小麦水分利用效率研究"
ABSTRACT = ["华北平原水资源短缺，发展节水农业十分迫切。", "本文开展了两年田间试验，发现滴灌可显著增产。"]
PROMISE = "本人所呈交的论文是在导师指导下独立完成的成果。"
TEXT = "土壤水分是限制旱地冬小麦产量的主要因素，应当合理灌溉。"

# A page is a list of lines, each with its size. A tab divides a form's label from its value.
FIELDS = [("学生姓名\t某某", 15), ("学　　号\t20150101", 15), ("指导教师\t某某某", 15)]
DATE = [("2019年6月", 15)]
DECLARATION = [("诚 信 声 明", 26), (PROMISE, 12), ("签名：　　日期：", 12)]
COVERS = {
    "a form's name in the largest type": [
        [("某某大学", 36), ("本科生毕业设计[论文]", 32), (TITLE, 20), *FIELDS, *DATE]
    ],
    "a declaration after the cover": [[("毕业论文（设计）", 30), (TITLE, 18), *FIELDS, *DATE], DECLARATION],
    "a declaration before the cover": [DECLARATION, [("本科毕业论文", 30), (TITLE, 18), *FIELDS, *DATE]],
    "a title in a form, on two rules": [
        [("毕业设计说明书", 30), (f"题　　目\t{TITLE[:12]}", 15), (f"\t{TITLE[12:]}", 15), *FIELDS, *DATE]
    ],
    "a label that names the kind of work": [
        [
            ("学士学位论文", 30),
            (f"论文（设计）题目：__{TITLE}__", 15),
            ("学　　院\t农学院", 15),
            *FIELDS,
            *DATE,
        ]
    ],
    "a label above the title": [[("硕士学位论文", 30), ("论文题目", 22), (TITLE, 16), *FIELDS, *DATE]],
    "a degree in brackets, and a spelt year": [
        [
            ("（申请农学硕士学位论文）", 24),
            (TITLE[:10], 22),
            (TITLE[10:], 22),
            ("Water use of winter wheat under drip lines", 22),
            *FIELDS,
            ("入学时间：2016年9月", 15),
            ("二O一九年五月", 15),
        ]
    ],
    "instructions on the cover": [
        [("本科毕业论文", 30), (f"{TITLE}（二号黑体）", 18), ("三号宋体，居中", 22), *FIELDS, ("2019届", 15)]
    ],
}
PLAIN_ABSTRACT = [("摘　要", 16), *((text, 12) for text in ABSTRACT), ("关键词：滴灌；冬小麦", 12)]
INSTRUCTED_ABSTRACT = [
    ("摘　要（三号黑体，居中）", 16),
    ("（空一行）", 12),
    ("摘要正文用小四号宋体，1.5倍行距，首行缩进。", 12),
    ("摘要应概括论文的主要内容，一般300字左右。", 12),
    *((text, 12) for text in ABSTRACT),
    ("关键词：滴灌；冬小麦（小四号宋体，3～5个）", 12),
]
CHAPTER = [("第一章 绪论", 16), *[(TEXT, 12)] * 9]


def as_word(pages):
    document = docx.Document()
    for text, size in (line for page in pages for line in page):
        cells = text.split("\t")
        is_form = len(cells) > 1
        row = document.add_table(1, 2).rows[0].cells if is_form else []
        paragraphs = [cell.paragraphs[0] for cell in row] or [document.add_paragraph()]
        for paragraph, cell in zip(paragraphs, cells, strict=True):
            paragraph.add_run(cell).font.size = Pt(size)
    document.save(data := io.BytesIO())
    return read_docx(data.getvalue(), ReadOptions())


def as_pdf(pages):
    drawn = [
        [
            Text(80 + 110 * column, 150 + 42 * row, cell, size)
            for row, (text, size) in enumerate(page)
            for column, cell in enumerate(text.split("\t"))
        ]
        for page in pages
    ]
    return read_pdf(make_pdf(*drawn), ReadOptions())


@pytest.mark.parametrize("read", [as_word, as_pdf])
@pytest.mark.parametrize("cover", COVERS)
def test_the_title_and_year_come_from_the_cover(read, cover):
    thesis = read([*COVERS[cover], PLAIN_ABSTRACT, CHAPTER])
    assert (thesis.title, thesis.year, thesis.note) == (TITLE, "2019", "")
    assert (thesis.abstract.split("\n"), thesis.keywords) == (ABSTRACT, ("滴灌", "冬小麦"))
    assert PROMISE not in "".join(thesis.texts())


@pytest.mark.parametrize("read", [as_word, as_pdf])
def test_a_templates_instructions_are_no_abstract(read):
    thesis = read([*COVERS["a declaration after the cover"], INSTRUCTED_ABSTRACT, CHAPTER])
    assert (thesis.abstract.split("\n"), thesis.keywords) == (ABSTRACT, ("滴灌", "冬小麦"))


@pytest.mark.parametrize("read", [as_word, as_pdf])
def test_an_abstract_keeps_its_list_and_its_sentences_on_keywords(read):
    lines = [ABSTRACT[0], "1. 比较三种灌溉制度", "关键词提取是检索文献的第一步。", ABSTRACT[1]]
    page = [PLAIN_ABSTRACT[0], *((line, 12) for line in lines), PLAIN_ABSTRACT[-1]]
    thesis = read([*COVERS["a declaration after the cover"], page, CHAPTER])
    assert thesis.abstract.split("\n") == lines


def test_an_abstract_about_type_is_no_instruction():
    text = "本文比较了宋体与黑体在手机屏幕上的易读性，发现读者在较暗的环境中阅读黑体更快，错误也更少。"
    thesis = as_word([*COVERS["a declaration after the cover"], [("摘　要", 16), (text, 12)], CHAPTER])
    assert thesis.abstract == text


@pytest.mark.parametrize("read", [as_word, as_pdf])
def test_an_english_thesis(read):
    cover = [("Plain University", 24), ("Water use of winter wheat", 18), ("by Ann Lee", 14)]
    cover += [("A thesis submitted for the degree of Master of Science", 14), ("May 2019", 14)]
    abstract = [
        "Wheat needs more water than the rain can give it.",
        "Drip lines saved a third of that water.",
    ]
    chapter = [("Chapter 1 Introduction", 16), *[("The water table has long been falling.", 12)] * 9]
    thesis = read([cover, [("Abstract", 16), *((text, 12) for text in abstract)], chapter])
    assert (thesis.title, thesis.year) == ("Water use of winter wheat", "2019")
    assert thesis.abstract.split() == " ".join(abstract).split()


@pytest.mark.parametrize("read", [as_word, as_pdf])
@pytest.mark.parametrize("line", [TITLE, "学生：某某　指导教师：某某某"])
def test_a_title_or_names_under_the_abstracts_heading_are_no_part_of_it(read, line):
    page = [PLAIN_ABSTRACT[0], (line, 12), *PLAIN_ABSTRACT[1:]]
    thesis = read([*COVERS["a declaration after the cover"], page, CHAPTER])
    assert thesis.abstract.split("\n") == ABSTRACT


def test_an_english_cover_all_in_one_type():
    title = ["Water use of winter wheat under drip lines", "on the northern plain"]
    cover = [*title, "by", "Ann Lee", "A thesis submitted for the degree of Master of Science", "May 2019"]
    abstract = ["Abstract", "Wheat needs more water than the rain can give it."]
    chapter = ["Chapter 1 Introduction", *["The water table has long been falling."] * 9]
    pages = [
        [Text(80, 150 + 24 * row, line, 12) for row, line in enumerate(page)]
        for page in (cover, abstract, chapter)
    ]
    thesis = read_pdf(make_pdf(*pages), ReadOptions())
    assert (thesis.title, thesis.abstract, thesis.note) == (" ".join(title), abstract[1], "")


def test_the_codes_and_fields_of_a_chinese_cover_are_not_its_english_title():
    title = "Water use of winter wheat"
    cover = [("学校代码 10001", 14), ("硕士学位论文", 30), (title, 20), ("学位申请人：某某", 15), *DATE]
    assert as_pdf([cover, DECLARATION, PLAIN_ABSTRACT, CHAPTER]).title == title


def test_a_degree_above_an_abstract_and_a_dedication_after_it_are_no_part_of_it():
    cover = [("Water use of winter wheat", 18), ("A thesis submitted for the degree of Master", 14)]
    text = "Wheat needs more water than the rain can give it."
    abstract = [("Abstract", 16), ("Ann Lee, B.Sc.", 12), (text, 12)]
    chapter = [("Chapter 1 Introduction", 16), *[("The water table has long been falling.", 12)] * 9]
    assert as_pdf([cover, abstract, [("For my sister.", 12)], chapter]).abstract == text
