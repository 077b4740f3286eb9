"""The page of `cluster`, used in a browser."""

import csv

import numpy as np
import pytest
from browser import PHONE, as_printed, chromium, smallest_chart_text, visiting

from textfs_cli.loading.options import CorpusOptions
from textfs_cli.report.language import writing_in
from textfs_cli.steps.cluster import cluster

SIZES = [90, *range(30, 19, -1)]
MAPPED = 250


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Twelve topics of made-up words, with more papers than the map shows, in both languages."""
    root, random = tmp_path_factory.mktemp("topics"), np.random.default_rng(0)
    with (root / "in.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["title", "abstract", "year", "label"])
        for letter, size in zip("bcdfghjklmnp", SIZES, strict=True):
            words = [f"{letter}{vowel}{end}" for vowel in "aeiou" for end in ("rox", "lun", "vix")]
            for number in range(size):
                title = f"{words[0]} {'effect' if number else 'CT'} <i {letter}{number}q"
                table.writerow([title, ", ".join(random.choice(words, 20)), 2020 + number % 3, letter < "h"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("textfs_cli.clustering.latent.LANDMARKS", MAPPED)
        for language in ("en", "zh"):
            with writing_in(language):
                cluster(root / "in.csv", root / language, CorpusOptions(jobs=1), k=len(SIZES))
    return root


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, folder):
    with visiting(browser, folder / "en/report.html") as opened:
        yield opened


def listed(page):
    return page.locator("#list h3").all_inner_texts()


def test_topics_stand_in_order_of_number_with_their_names(page):
    names = page.locator(".card h3").all_inner_texts()
    assert [name.split()[0] for name in names] == [str(number) for number in range(1, 13)]
    assert "barox" in names[0]
    assert page.locator("#legend button").all_inner_texts() == names
    assert page.locator("#topic option").all_inner_texts()[1:] == names
    assert page.locator(".stability").all_inner_texts() == ["stability 1.00"] * 12


def test_a_topic_lists_all_its_papers_and_takes_the_focus(page):
    page.get_by_role("link", name="90 papers").click()
    assert page.evaluate("document.activeElement.id") == "papers"
    while page.is_visible("#more"):
        page.click("#more")
    assert sorted(title.split()[-1] for title in listed(page)) == sorted(f"b{n}q" for n in range(90))


def test_search_finds_papers_that_the_map_leaves_out(page):
    assert f"The map shows {MAPPED} of the papers" in page.inner_text("main")
    page.fill("#query", "effect")
    assert page.inner_text("#found") == f"{sum(SIZES) - 12} of {sum(SIZES)}."


def test_searched_words_are_whole_and_marked(page):
    page.fill("#query", "CT")
    assert page.locator("#list mark").all_inner_texts() == ["CT"] * 12 and len(listed(page)) == 12


def test_back_and_reload_restore_the_controls_and_their_results(page):
    def state():
        pressed = page.locator("#legend [aria-pressed=true]").all_inner_texts()
        return pressed, page.input_value("#query"), page.input_value("#colours"), listed(page)

    page.locator("#legend button").nth(1).click()
    page.fill("#query", "CT")
    narrowed = state()
    assert len(narrowed[0]) == 1 and narrowed[3] == ["carox CT <i c0q"]
    page.select_option("#colours", "label")
    by_class = state()
    page.reload()
    assert state() == by_class and page.locator("#legend button").all_inner_texts() == ["True", "False"]
    page.go_back()
    assert state() == narrowed


def test_the_legend_keeps_the_focus_and_lights_the_map(page):
    picture = "document.querySelector('canvas').toDataURL()"
    whole, button = page.evaluate(picture), page.locator("#legend button").first
    button.press("Enter")
    assert page.evaluate("document.activeElement.value") == "1" and page.evaluate(picture) != whole
    assert page.inner_text("#chosen") == f"List the papers (90 of {sum(SIZES)})"
    page.keyboard.press("Enter")
    assert page.evaluate(picture) == whole


def test_a_cell_of_the_years_lists_its_papers(page):
    page.click("a[href='#topic=2&year=2021']")
    assert len(listed(page)) == 10


def test_printing_keeps_the_results_the_filters_and_the_whole_legend(browser, folder):
    with visiting(browser, folder / "en/report.html", "topic=1", **PHONE) as page:
        is_cut = "byId('legend').scrollHeight > byId('legend').clientHeight"
        assert page.evaluate(is_cut)
        printed = f"[byId('list').children.length, byId('filters').innerText, {is_cut}]"
        papers, filters, is_legend_cut = as_printed(page, printed)
        assert papers == 90 and filters.startswith("Topic: 1 ") and not is_legend_cut


def test_on_a_phone_charts_are_legible_and_a_tapped_title_stays(browser, folder):
    with visiting(browser, folder / "zh/report.html", **PHONE) as page:
        assert smallest_chart_text(page) >= 11 and page.evaluate("document.body.scrollWidth") <= 375
        place = """() => {
            const {grid, papers} = JSON.parse(byId("data").textContent);
            const [x, y] = papers.find((paper) => paper.length > 7).slice(7);
            const at = (share, length) => MARGIN + share / grid * (length - 2 * MARGIN);
            return {x: at(x, canvas.clientWidth), y: at(y, canvas.clientHeight)};
        }"""
        page.tap("canvas", position=page.evaluate(place))
        tip = page.locator("#tip").bounding_box()
        assert page.inner_text("#tip").startswith("barox") and 0 <= tip["x"] <= 375 - tip["width"]
        assert page.inner_text("h1") == f"{sum(SIZES)} 篇论文的主题聚类"
