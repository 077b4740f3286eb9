import random

import pytest
from helpers import write_files
from pdf_files import PICTURE, Text, column, make_pdf

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.pdf import reader as pdf
from textfs_cli.ingest.pdf.layout import read_printed

TITLE = Text(150, 150, "灌溉对小麦产量的影响", 18)
FRONT = [TITLE, *column(60, 200, ["摘　要：研究灌溉制度对冬小麦产量的影响。", "关 键 词：小麦；灌溉"])]
SENTENCE = "土壤水分是限制旱地冬小麦产量的主要因素而合理灌溉能够明显提高水分利用效率"


def read(*pages):
    return pdf.read_pdf(make_pdf(*pages), ReadOptions(ocr="never"))


def paragraphs(*pages):
    return read_printed(*pdf.read_runs(make_pdf(*pages))).paragraphs


def text_of(*pages):
    return "".join("".join(paragraphs(*pages)).split())


def prose(x, y, lines, width=20, seed=0):
    """A column of full lines, and its text."""
    generator = random.Random(seed)
    rows = ["".join(generator.choices(SENTENCE, k=width)) for _ in range(lines)]
    return column(x, y, rows), "".join(rows)


@pytest.mark.parametrize("right_x", [130, 320])
@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 1, 3)])
@pytest.mark.parametrize("top", [60, 300])
def test_two_columns_read_the_same_however_they_are_drawn(order, right_x, top):
    pieces = column(60, top, ["小麦产量", "逐年提高。"]) + column(right_x, top, ["水稻需要", "灌溉。"])
    assert text_of([pieces[index] for index in order]) == "小麦产量逐年提高。水稻需要灌溉。"


@pytest.mark.parametrize("seed", range(25))
def test_any_stack_of_columns_is_read_in_order_from_shuffled_characters(seed):
    generator = random.Random(seed)
    lines, expected, y = [], "", 130
    for count in generator.sample([1, 2, 3], 3):
        width, height = {1: 46, 2: 22, 3: 14}[count], generator.randint(3, 9)
        for number in range(count):
            offset = generator.choice([0, 0, 4, 7])
            drawn, text = prose(60 + number * (width + 2) * 10, y + offset, height, width, generator.random())
            lines += drawn
            expected += text
        y += 15 * height + 15
    characters = [Text(x + 10 * n, y, each) for x, y, text, *_ in lines for n, each in enumerate(text)]
    generator.shuffle(characters)
    assert text_of(characters) == expected


def test_a_paper_is_divided_into_its_parts():
    masthead = [Text(60, 50, "第12卷第3期"), Text(250, 50, "某某学报", 24), Text(60, 65, "2021年3月")]
    body = ["1 引言", "土壤水分影响小麦产量。", "2 方法", "田间试验。", "3 结论", "水稻需要灌溉。"]
    last_page = [
        Text(150, 200, "Irrigation and wheat yield", 14),
        *column(60, 240, ["Abstract: Irrigation raises the yield.", "Key words: wheat; irrigation"]),
    ]
    paper = read(masthead + FRONT + column(60, 300, body), last_page)
    assert (paper.title, paper.keywords, paper.year) == (TITLE.text, ("小麦", "灌溉"), "2021")
    assert paper.abstract == "研究灌溉制度对冬小麦产量的影响。"
    assert paper.second_abstract == "Irrigation raises the yield."
    assert (paper.introduction, paper.body, paper.conclusion) == (body[1], body[3], body[5])


def test_a_paragraph_runs_past_heads_page_numbers_footnotes_and_a_caption():
    (first, a), (second, b), (third, c) = (
        prose(60, 300, 8, seed=1),
        prose(300, 300, 8, seed=2),
        prose(60, 300, 8),
    )
    note = column(60, 740, ["收稿日期：2020-01-01", "作者简介：某某，研究方向为作物栽培"], 8)
    pages = [first + second + note, [Text(100, 260, "图1 试验田的位置", 8), *third]]
    for number, page in enumerate(pages):
        page += [Text(250, 50, "某某农业科学", 9), Text(290, 800, f"- {41 + number} -", 9)]
    assert paragraphs(*pages) == ["图1 试验田的位置", a + b + c]


def test_heads_that_never_repeat_are_known_by_their_page_number():
    (first, a), (second, b) = prose(60, 300, 8, seed=1), prose(60, 100, 8)
    head = [Text(60, 50, "某某，等：灌溉与产量", 9), Text(500, 50, "57", 9)]
    assert paragraphs(first, head + second) == [a + b]


def test_an_indent_starts_a_paragraph():
    lines = [Text(80, 300, SENTENCE[:18]), Text(60, 315, SENTENCE[:19] + "。")]
    lines += [Text(80, 330, SENTENCE[2:20]), Text(60, 345, "很重要。")]
    assert paragraphs(lines) == [SENTENCE[:18] + SENTENCE[:19] + "。", SENTENCE[2:20] + "很重要。"]


def test_a_heading_that_fills_its_line_stands_alone():
    lines = [Text(60, 300, f"2 {SENTENCE[:19]}"), Text(80, 315, SENTENCE[:18]), Text(60, 330, "很重要。")]
    assert paragraphs(lines) == [f"2 {SENTENCE[:19]}", SENTENCE[:18] + "很重要。"]


def test_an_online_first_cover_sheet_is_passed_over():
    cover = [
        Text(100, 200, "《某某学报》网络首发论文", 22),
        Text(60, 600, "稿件经历录用定稿、排版定稿等阶段。"),
    ]
    paper = read(cover, FRONT)
    assert paper.title == TITLE.text
    assert "定稿" not in "".join(paper.texts())


@pytest.mark.parametrize(
    ("drawn", "title"),
    [
        ([Text(150, 125, "基于遥感的", 18), TITLE], "基于遥感的" + TITLE.text),
        ([TITLE, Text(200, 175, "——以某地为例", 13)], TITLE.text + "——以某地为例"),
        ([TITLE, Text(330, 142, "*", 9)], TITLE.text),
        ([TITLE, TITLE._replace(x=150.4), TITLE._replace(y=150.4)], TITLE.text),
        ([TITLE, Text(60, 180, "Irrigation and the yield of wheat", 20)], TITLE.text),
        ([Text(200, 60, "某某大学", 30), Text(180, 110, "硕士学位论文", 30), TITLE], TITLE.text),
        ([TITLE, *(Text(20, 140 + 18 * n, each, 16) for n, each in enumerate("农业与技术"))], TITLE.text),
        ([TITLE, Text(100, 600, "仅供内部交流使用", 50, turn="0.7 0.7 -0.7 0.7")], TITLE.text),
    ],
)
def test_the_title_is_found_by_its_size(drawn, title):
    assert read(drawn + FRONT[1:] + prose(60, 300, 10)[0]).title == title


def test_a_large_heading_below_prose_is_no_title():
    page = [Text(60, 200, SENTENCE + "。"), Text(60, 240, "试验田的概况", 16), Text(60, 270, SENTENCE)]
    assert SENTENCE + "。" in "".join(read(page).texts())


def test_citation_marks_go_and_chemical_formulas_stay():
    line = [Text(60, 300, "土壤"), Text(80, 296, "[12]", 6), Text(92, 300, "水分与CO")]
    line += [Text(132, 302, "2", 6), Text(135, 300, "和Cd"), Text(155, 296, "2+", 6)]
    assert paragraphs(line) == ["土壤水分与CO2和Cd2+"]


def test_a_wide_gap_separates_keywords():
    keywords = [Text(60, 215, "关键词：冬小麦"), Text(145, 215, "灌溉制度"), Text(200, 215, "产量")]
    assert read(FRONT[:2] + keywords).keywords == ("冬小麦", "灌溉制度", "产量")


@pytest.mark.parametrize(
    ("below", "last"),
    [("利用效率", "水分利用效率"), ("引言", "水分"), (SENTENCE[:23], "水分"), ("水很重要。要灌溉", "水分")],
)
def test_keywords_that_reach_the_margin(below, last):
    lines = [f"摘要：{SENTENCE[:19]}。", "关键词：旱地农业；冬小麦；灌溉制度；产量；水分", below]
    assert read([TITLE, *column(60, 200, lines)]).keywords[-2:] == ("产量", last)


@pytest.mark.parametrize("letters", ["ｓｏｕｎｄ　ｄａｔａ", "狊狅狌狀犱　犱犪狋犪"])
def test_overlapping_wide_letters_and_founder_codes_read_as_english(letters):
    drawn = [Text(60 + 5 * number, 300, letter) for number, letter in enumerate(letters)]
    assert paragraphs(drawn) == ["sound data"]


def test_keywords_beside_the_abstract_with_one_to_a_line():
    abstract = [
        "We measure how much water winter wheat needs in a dry year, and com-",
        "pare three schedules of irrigation on the plots of one farm, where the",
    ]
    abstract += ["yield rose with each.", "© 2020 Some Publisher. All rights reserved."]
    page = [
        Text(200, 100, "Field Crop Letters", 20),
        Text(180, 125, "journal homepage: example.org", 8),
        Text(60, 170, "Water use of winter wheat", 16),
        *column(60, 230, ["A R T I C L E  I N F O", "Keywords:", "Winter wheat", "Water use", "efficiency"]),
        *column(210, 230, ["A B S T R A C T", *abstract]),
        Text(60, 340, "1. Introduction"),
        Text(
            60,
            360,
            "Wheat is grown on more land than any other crop, and much of that land is short of water.",
        ),
    ]
    paper = read(page)
    assert (paper.title, paper.keywords) == (
        "Water use of winter wheat",
        ("Winter wheat", "Water use efficiency"),
    )
    assert paper.abstract == " ".join(abstract[:3]).replace("com- ", "com")


def test_an_abstract_without_a_label():
    lines = ["wheat needs water in every month of a dry year and more of it in the spring"] * 5 + [
        "than later."
    ]
    page = [
        Text(60, 170, "Water use of wheat", 16),
        *column(60, 220, lines),
        Text(60, 330, "Keywords: wheat, water"),
    ]
    assert read(page).abstract == " ".join(lines)


def test_a_dropped_capital_joins_its_word():
    lines = column(
        80, 300, ["HE yield of wheat depends on water and", "on the soil in which it is grown, so we"]
    )
    assert paragraphs([Text(60, 315, "T", 30), *lines])[0].startswith(
        "THE yield of wheat depends on water and on"
    )


def test_a_thesis_whose_headings_have_no_numbers():
    cover = [TITLE, *column(200, 400, ["作者姓名：某某", "指导教师：某某"], 14)]
    sections = {"引言": SENTENCE + "。", "试验田": "共设九个小区。", "结论": "小麦需要灌溉。"}
    pages = [[Text(60, 200, heading, 14), Text(60, 230, text)] for heading, text in sections.items()]
    thesis = read(cover, FRONT[1:], *pages)
    assert (thesis.introduction, thesis.body) == (SENTENCE + "。", "试验田\n共设九个小区。")


def test_a_table_of_contents_is_dropped():
    contents = ["目录", "第一章 绪论..............1", "第二章 方法", "2.1 试验设计..............5"]
    assert paragraphs(column(60, 200, contents), [Text(60, 300, "正文在此。")]) == ["正文在此。"]


def test_other_papers_on_the_same_pages_are_left_out():
    (own, a), (other, _), (rest, b) = prose(60, 200, 6, seed=1), prose(60, 200, 6), prose(60, 420, 4, seed=2)
    jump, landing = Text(160, 290, "（下转第57页）"), Text(60, 400, "（上接第45页）")
    assert text_of([*own, jump], [*other, landing, *rest]) == a + b
    assert text_of([*own, landing, *rest]) == a


def test_a_page_drawn_sideways_is_read():
    lines = [
        Text(200 + 15 * n, 700, text, turn="0 1 -1 0") for n, text in enumerate(["小麦产量", "逐年提高。"])
    ]
    assert text_of(lines) == "小麦产量逐年提高。"


def test_a_few_unmapped_glyphs_are_left_out():
    assert text_of([Text(60, 300, SENTENCE), Text(60, 400, "ABC", font="Unmapped")]) == SENTENCE


ENCRYPTION = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
UNREADABLE = {
    "scan": (make_pdf([PICTURE]), "scan.*OCR"),
    "stamped scan": (make_pdf(*[[PICTURE, Text(60, 820, "某某数据库")]] * 3), "scan.*OCR"),
    "watermarked scan": (make_pdf(*[[PICTURE, Text(200, 400, "仅供某某大学内部交流使用")]] * 3), "scan.*OCR"),
    "unmapped but for its abstract": (
        make_pdf(
            [
                Text(60, 300, "Abstract: Irrigation raises the yield."),
                Text(60, 400, SENTENCE, font="Unmapped"),
            ]
        ),
        "fonts.*OCR",
    ),
    "corrupt": (make_pdf([PICTURE]).replace(b"595 0 0 842 0 0 cm", b"\xef\xbf\xbd" * 9), "damaged"),
    "corrupt pages": (make_pdf(FRONT).replace(b" Tj ", b" \0\0 "), "damaged"),
    "scan behind a cover": (make_pdf(FRONT, *[[PICTURE]] * 4), "scan.*OCR"),
    "cid codes": (make_pdf([Text(60, 300, "(cid:4101)(cid:88)(cid:2730)")]), "fonts.*OCR"),
    "no map": (make_pdf([Text(60, 300, SENTENCE, font="Unmapped")]), "fonts.*OCR"),
    "subset codes": (make_pdf([Text(60, 300, '!"#$%!&\'(")*#+,')]), "fonts.*OCR"),
    "wrong map": (make_pdf([Text(60, 300, "".join(map(chr, range(0x8800, 0x8830))))]), "fonts.*OCR"),
    "password": (make_pdf(FRONT, trailer=ENCRYPTION), "encrypted.*password"),
    "cut short": (make_pdf(FRONT)[:-200], "damaged.*download"),
    "caj": (b"CAJ\x00\x01\x00" + make_pdf(FRONT), "CAJ.*CNKI"),
    "error page": (b"\n<!DOCTYPE html><title>403</title>", "web page.*download"),
    "empty": (b"", "empty"),
    "text": (b"wheat", "not a PDF"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_gives_the_reason_and_the_remedy(name):
    data, message = UNREADABLE[name]
    with pytest.raises(InputError, match=message):
        pdf.read_pdf(data, ReadOptions(ocr="never"))


def test_the_command_line_skips_names_and_counts_unreadable_files(textfs):
    files = {"scan.pdf": UNREADABLE["scan"][0], "codes.pdf": UNREADABLE["cid codes"][0]}
    write_files("unreadable", files)
    write_files("papers", {**files, "paper.pdf": make_pdf(FRONT)})
    result = textfs("segment", "papers", "--ocr", "never", "-o", "-")
    assert [line.split("\t")[0] for line in result.stdout.splitlines()] == ["paper.pdf"]
    assert "cid" not in result.stdout
    assert all(word in result.stderr for word in ("scan.pdf", "codes.pdf", "OCR"))
    textfs("segment", "unreadable", "--ocr", "never", "-o", "-", code=1)


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 2)
    with pytest.raises(InputError, match="3 pages, past the limit of 2"):
        read(FRONT, FRONT, FRONT)


def test_mangled_files_are_read_or_refused():
    generator = random.Random(0)
    whole = make_pdf(FRONT + prose(60, 300, 4)[0] + prose(300, 300, 4)[0])
    outcomes = set()
    for _ in range(150):
        data = bytearray(whole)
        for _ in range(generator.randint(1, 12)):
            data[generator.randrange(len(data))] = generator.choice(b"0019-. /<>[]")
        try:
            outcomes.add(pdf.read_pdf(bytes(data), ReadOptions(ocr="never")).title)
        except InputError:
            outcomes.add("refused")
    assert {TITLE.text, "refused"} <= outcomes


def test_a_partly_scanned_paper_is_read_with_a_note(textfs):
    write_files(".", {"paper.pdf": make_pdf(FRONT, [PICTURE, Text(60, 820, "某某数据")])})
    result = textfs("segment", "paper.pdf", "--ocr", "never", "-o", "-")
    assert "小麦" in result.stdout
    assert "paper.pdf: 1 page with only pictures; if scanned," in result.stderr
