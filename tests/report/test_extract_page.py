import json
import random
import re
from itertools import combinations
from urllib.parse import urlencode

import pytest
from browser import PHONE, as_printed, chromium, smallest_chart_text, visiting
from click.testing import CliRunner
from helpers import SAMPLE, read_rows, write_files
from openpyxl import load_workbook

from textfs_cli.cli.main import main
from textfs_cli.report import extract_page, pages

# Some of these are one keyword, and some only look alike.
SPELLINGS = [
    "neural network",
    "Neural Networks",
    "SARS",
    "SAR",
    "AIDS",
    "aid",
    "Co",
    "CO",
    "studies",
    "study",
]
ABSTRACTS = [
    "Chest CT shows it.",
    "The effect of training aids.",
    "胸部CT与AI诊断。",
    "Two CTs for IT staff.",
]


def extract(folder, papers, *options):
    write_files(folder, {"c.jsonl": "\n".join(map(json.dumps, papers))})
    arguments = ["extract", str(folder / "c.jsonl"), "-o", str(folder / "out"), *options]
    assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
    return folder / "out/report.html"


def library():
    generator = random.Random(0)
    return [
        {
            "id": f"p{number}",
            "title": f"Paper {number}",
            "abstract": ABSTRACTS[number] if number < len(ABSTRACTS) else f"Result {number}.",
            "keywords": [*generator.sample(SPELLINGS, 3), *["元宇宙"] * (number % 4 == 3)],
            "year": 2020 + number % 4,
            "label": ("医学", "工程", "")[number % 3],
        }
        for number in range(80)
    ]


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    copy, empty = library()[5] | {"id": "again"}, [{"id": f"empty{number}"} for number in range(11)]
    return extract(tmp_path_factory.mktemp("library"), [*library(), copy, *empty])


@pytest.fixture
def page(browser, report):
    with visiting(browser, report) as opened:
        yield opened


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def listed(page):
    return [line.split(" · ")[0] for line in texts(page, "article .note")]


def found(page):
    return int(page.inner_text("#found").split()[0])


def test_every_count_agrees_with_its_list(page):
    links = (
        ".card .chip, td .chip, #keywords-chart a, #years-chart a, #coword-chart a, #trends-chart a:has(rect)"
    )
    pairs = page.eval_on_selector_all(
        links,
        """(links) => links.map((link) => {
            link.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true}));
            const isNode = link.closest("#coword-chart");
            const count = link.querySelector(isNode ? "title" : "small, text:last-of-type");
            return [count.textContent.split(" ").at(-1), document.getElementById("found").textContent];
        })""",
    )
    assert len(pairs) > 100 and texts(page, ".card h3")[0] == "No label26 papers"
    assert [result for _, result in pairs] == [f"{count} of 80." for count, _ in pairs]


@pytest.mark.parametrize(
    ("query", "papers", "marks"),
    [
        ("CT", ["p0", "p2", "p3"], ["CT", "CT", "CTs"]),
        ("ｃｔ chest", ["p0"], ["Chest", "CT"]),
        ("ai", ["p2"], ["AI"]),
        ("IT", ["p3"], ["IT"]),
        ("train", ["p1"], ["training"]),
        ("胸部", ["p2"], ["胸部"]),
        ('"paper 7"', ["p7"], ["Paper 7"]),
        ("again", ["p5"], ["again"]),
        ("(.*", [], []),
    ],
)
def test_searched_words_are_whole_and_marked(page, query, papers, marks):
    page.fill("#query", query)
    assert listed(page) == papers
    assert texts(page, "article :is(h3, p) > mark") == marks


def test_back_and_reload_keep_the_search_with_its_results(page):
    def state():
        return page.input_value("#query"), page.input_value("#year"), found(page), len(listed(page))

    states = [state()]
    page.locator("#query").press_sequentially("Result")
    page.click("#more")
    states.append(state())
    page.select_option("#year", "2021")
    states.append(state())
    page.click("nav a")
    page.reload()
    assert states == [("", "", 80, 30), ("Result", "", 76, 60), ("Result", "2021", 19, 19)]
    assert state() == states[-1]
    page.click("#keywords-chart a >> nth=0")
    assert state()[:2] == ("", "") and found(page) < 80
    for earlier in reversed(states):
        page.go_back()
        assert state() == earlier
    page.go_forward()
    page.click("#clear")
    assert state() == states[0]


def test_print_has_every_result_the_filters_and_folded_sections(page):
    page.fill("#query", "Result")
    printed = as_printed(page, "document.body.innerText")
    assert printed.count("Result ") >= 76 and "Paper 79" in printed
    assert "Search: Result" in printed and "empty10" in printed and "Show more" not in printed
    assert len(listed(page)) == 30 and "empty10" not in page.inner_text("body")
    page.select_option("#label", "医学")
    assert "Class: 医学" in as_printed(page, "document.body.innerText")


def test_print_says_where_a_very_long_list_ends(browser, tmp_path):
    papers = [{"title": f"第{number}篇", "keywords": ["小麦"]} for number in range(2010)]
    with visiting(browser, extract(tmp_path, papers, "--method", "tfidf")) as page:
        assert "The first 2,000 of 2,010 are listed." in as_printed(page, "document.body.innerText")


def test_choosing_a_keyword_moves_the_focus_to_its_papers(page):
    page.focus("#coword-chart a >> nth=0")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "papers"
    assert abs(page.locator("#papers").bounding_box()["y"]) < 2
    assert page.inner_text("#filters").startswith("Keyword: ") and texts(page, ".chip mark")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "query"


def test_charts_can_be_read_and_tapped_on_a_phone(browser, report):
    with visiting(browser, report, **PHONE) as page:
        assert page.locator("svg").count() == 7 and smallest_chart_text(page) >= 11
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
        page.tap("#coword-chart circle >> nth=0")
        assert 0 < found(page) < 80


@pytest.mark.parametrize("spelling", ["WWMM WAREHOUSE MANAGEMENT {}", "很长很长的中文关键词第{}号", "k{}"])
def test_no_labels_of_the_map_overlap_or_leave_it(browser, tmp_path, spelling):
    generator, terms = random.Random(0), [spelling.format(number) for number in range(55)]
    papers = [{"title": f"第{number}篇", "keywords": generator.sample(terms, 8)} for number in range(60)]
    with visiting(browser, extract(tmp_path, papers)) as page:
        frame, *boxes = page.eval_on_selector_all(
            "#coword-chart :is(svg, text, circle)",
            "(all) => all.map((one) => one.getBoundingClientRect().toJSON())",
        )

    def overlap(one, other):
        sides = (("left", "right"), ("top", "bottom"))
        return all(max(one[low], other[low]) < min(one[high], other[high]) for low, high in sides)

    assert len(boxes) > 100 and not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert all(frame["left"] <= box["left"] and box["right"] <= frame["right"] for box in boxes)


def test_a_large_page_is_compressed_and_says_if_abstracts_are_cut(browser, tmp_path, monkeypatch):
    generator = random.Random(0)
    papers = [
        {
            "title": f"第{number}篇",
            "abstract": "".join(generator.choices("麦稻豆田水土肥种，", k=300)) + "，其余",
        }
        for number in range(40)
    ]
    for module in (pages, extract_page):
        monkeypatch.setattr(module, "MOST_PLAIN_BYTES", 1000)
    for most, count in ((10**6, 40), (8000, 0)):
        monkeypatch.setattr(extract_page, "MOST_PACKED_BYTES", most)
        with visiting(browser, extract(tmp_path, papers, "--top", "1"), urlencode({"query": "其余"})) as page:
            page.wait_for_selector("#found:not(:empty)")
            assert found(page) == count and len(page.text_content("#data")) < most
            assert ("only the first" in page.inner_text("#papers")) == (count == 0)


def test_the_chinese_page_has_no_english_sentences(browser, textfs):
    textfs("extract", SAMPLE, "-o", "out", "--lang", "zh")
    with visiting(browser, "out/report.html", "query=没有这个词") as page:
        assert page.title() == "40 篇论文的关键词分析"
        assert "符合条件的有 0 篇" in page.inner_text("#found")
        prose = "".join(texts(page, "h1, h2, nav, dt, thead, .note, .muted, button, option, #filters"))
        assert not re.search("[a-z]+ [a-z]+", prose)


def test_topics_are_in_numeric_order_and_have_their_names(browser, textfs):
    textfs("cluster", SAMPLE, "-k", 11, "-o", "out")
    textfs("extract", SAMPLE, "--metadata", "out/assignments.csv", "-o", "out")
    with visiting(browser, "out/report.html") as page:
        _, *names = texts(page, "#label option")
        assert [name.split()[0] for name in names] == [str(number) for number in range(1, 12)]
        for name, topic in zip(names, read_rows("out/clusters.csv"), strict=True):
            assert name.split(" ", 1)[1].split(" · ")[0] in topic["terms"]
        assert all(map(str.startswith, texts(page, ".card h3"), names))
        page.click(".card:last-child .chip >> nth=0")
        assert found(page) > 0 and page.input_value("#label") == names[-1]
    assert {row[4] for row in list(load_workbook("out/review.xlsx").active.values)[1:]} == set(names)


def test_markup_stays_text(browser, tmp_path):
    markup = "</script><script>document.title='ran'</script><img src=x onerror=alert(1)><!--"
    papers = [
        {
            "title": f"小麦 {markup}",
            "abstract": f"用C++研究小麦产量。{markup}",
            "keywords": ["小麦产量", "C++"],
        },
        {"title": "病毒", "abstract": "病毒感染细胞。", "label": markup, "id": markup},
        {"id": f"empty {markup}"},
    ]
    with visiting(browser, extract(tmp_path, papers), urlencode({"query": "ｃ++ 小麦"})) as page:
        assert texts(page, "#found") == ["1 of 2."]
        assert set(texts(page, "mark")) == {"C++", "小麦"}
        assert texts(page, ".author") == ["小麦产量", "C++"]
        assert page.title() == "Keywords of 2 papers"
        assert not page.locator("img").count()
        assert "document.title='ran'" in texts(page, "article")[0]
        assert texts(page, "details li") == [f"empty {markup}"]
        assert "no title, abstract" in texts(page, "summary")[0]
