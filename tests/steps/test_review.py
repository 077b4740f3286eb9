"""The tables, workbook and suggestions that `extract` makes for a literature review."""

import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import SAMPLE, read_rows, write_files
from openpyxl import load_workbook

from textfs_cli.store.own_outputs import is_own_output

WHEAT = "节水灌溉提高了冬小麦的水分利用效率，土壤水分决定冬小麦产量。"


@pytest.fixture
def extract(textfs):
    def run(papers, *options):
        numbered = ({"title": f"第{number}篇"} | paper for number, paper in enumerate(papers))
        write_files(".", {"c.jsonl": "\n".join(map(json.dumps, numbered))})
        return textfs("extract", "c.jsonl", "-o", "out", *options)

    return run


def totals():
    found = Counter()
    for row in read_rows("out/terms.csv"):
        found[row["term"]] += int(row["documents"])
    return found


def sheets():
    return {sheet.title: list(sheet.values) for sheet in load_workbook("out/review.xlsx")}


def suggested():
    lines = Path("out/synonyms.suggested.txt").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def test_a_paper_counts_by_its_authors_keywords_and_by_ours_only_without_them(extract):
    papers = [{"id": "a", "abstract": WHEAT, "keywords": ["农业"]}, {"id": "b", "abstract": "病毒感染细胞。"}]
    extract(papers, "--top", 4)
    lists = read_rows("out/keywords.csv")
    assert len([row for row in lists if row["doc"] == "a"]) == 4
    assert totals() == Counter(["农业", *(row["term"] for row in lists if row["doc"] == "b")])
    assert "农业" not in Path("out/cooccurrence.csv").read_text("utf-8")
    assert "authors' keywords for 1 paper, and of extracted ones for the 1" in sheets()["Notes"][1][0]
    extract(papers, "--top", 4, "--count", "all")
    assert totals() == Counter(row["term"] for row in lists)
    assert "both" in sheets()["Notes"][1][0]
    extract(papers, "--hide-keywords")
    assert "农业" not in totals()
    assert sheets()["Notes"][1][0].startswith("No author keywords")


@pytest.mark.parametrize("options", [(), ("--top", 2)])
def test_every_author_keyword_counts_however_short_the_lists(extract, options):
    twelve = re.split(" ", "SARS SAR AIDS aid AIS AI Co CO transit transition positive position")
    extract([{"keywords": twelve}], *options)
    assert totals() == Counter(twelve)


def test_duplicates_count_once_with_what_any_of_them_knows(extract):
    extract([{"doi": "10.1000/a", "title": "节水", "abstract": WHEAT},
             {"doi": "10.1000/a", "title": "节水", "keywords": ["灌溉"], "year": 2020}])  # fmt: skip
    assert [tuple(row.values()) for row in read_rows("out/terms.csv")] == [("灌溉", "", "2020", "1", "1")]
    assert len(sheets()["List of papers"]) == 2


def test_the_workbook_agrees_with_a_plain_count(extract):
    generator, terms = (
        random.Random(0),
        [f"{crop}{topic}" for crop in "麦稻豆" for topic in ("种", "田", "价")],
    )
    papers = [
        {"keywords": generator.sample(terms, 3), "year": generator.choice([2018, 2019, 2021, ""])}
        for _ in range(60)
    ]
    papers[0] |= {"authors": ["甲", "乙"], "source": "作物", "year": 2018}
    extract(papers)
    book = sheets()

    def having(*wanted, year=None):
        return sum(set(wanted) <= set(p["keywords"]) and year in (None, p["year"]) for p in papers)

    assert book["List of papers"][1][:4] == ("第0篇", "甲; 乙", "作物", 2018)
    assert (
        {row[0]: row[1] for row in book["Keywords"][1:]} == {term: having(term) for term in terms} == totals()
    )
    (_, *years), everything, *rows = book["Keywords by year"]
    assert years == [2018, 2019, 2020, 2021] and everything[1:] == tuple(having(year=year) for year in years)
    assert {row[0]: list(row[1:]) for row in rows} == {t: [having(t, year=y) for y in years] for t in terms}
    (_, *columns), *rows = book["Co-word matrix"]
    assert {row[0]: list(row[1:]) for row in rows} == {t: [having(t, u) for u in columns] for t in terms}
    pairs = {(row["source"], row["target"]): int(row["weight"]) for row in read_rows("out/cooccurrence.csv")}
    assert pairs == {pair: having(*pair) for pair in combinations(sorted(terms), 2) if having(*pair)}
    assert any(f"leave out {having(year='')} papers" in note for (note,) in book["Notes"])


def test_users_text_stays_text_in_the_workbook_and_charts(extract):
    texts = ["=SUM(A1)", "{=A1}", "007", "<r><t>x</t></r>", "https://example.org/a", "A&B", "1e5"]
    extract([{"id": text, "title": text, "keywords": ["=A1+B1", "a<1&c"], "year": 2020} for text in texts])
    book = load_workbook("out/review.xlsx")
    assert [row[-1].value for row in book["List of papers"].iter_rows(min_row=2)] == texts
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    for name in ("keywords", "coword"):
        assert {"=A1+B1", "a<1&c"} <= set(ElementTree.parse(f"out/{name}.svg").getroot().itertext())


def test_every_run_writes_the_same_bytes(tmp_path):
    runs = []
    for seed in "12":
        command = [sys.executable, "-c", "from textfs_cli.cli.main import main; main()", "extract", SAMPLE]
        subprocess.run(
            [*command, "-j1", "-o", tmp_path / seed], env=os.environ | {"PYTHONHASHSEED": seed}, check=True
        )
        runs.append({path.name: path.read_bytes() for path in (tmp_path / seed).glob("[!.]*")})
    assert runs[0] == runs[1]
    assert is_own_output(runs[0]["review.xlsx"]) and is_own_output(runs[0]["coword.svg"])


def test_a_chart_with_nothing_left_to_show_is_removed(extract):
    extract([{"keywords": ["小麦", "水稻"], "year": year} for year in (2020, 2021)])
    assert {path.stem for path in Path("out").glob("*.svg")} == {"keywords", "years", "trends", "coword"}
    extract([{"keywords": ["小麦"]}])
    assert {path.stem for path in Path("out").glob("*.svg")} == {"keywords"}


def test_chinese_outputs_have_no_english_words(extract):
    extract([{"keywords": ["小麦" if n < 12 else "水稻", "农业"], "year": 2020 + n // 12} for n in range(48)],
            "--lang", "zh")  # fmt: skip
    charts = ["".join(ElementTree.parse(path).getroot().itertext()) for path in Path("out").glob("*.svg")]
    book = sheets()
    del book["说明"]
    cells = [str(cell) for name, rows in book.items() for cell in (name, *rows[0], *rows[1]) if cell]
    assert len(charts) == 5
    assert set(re.findall("[A-Za-z]{2,}", "".join(charts + cells))) == {"DOI"}
    assert list(read_rows("out/trends.csv")[0]) == ["term", "year", "documents", "share", "burst"]


def test_suggestions_merge_nothing_until_they_are_passed_back(extract):
    papers = [
        {"keywords": ["虚拟现实"], "text": "沉浸感来自虚拟现实（virtual reality，VR）设备。"},
        *({"keywords": [term]} for term in ("VR", "VR", "虚拟现实技术", "Virtual Reality", "VR技术")),
        *({"keywords": [term]} for term in ("增强现实", "AR", "麦子", "小麦")),
    ]
    write_files(".", {"mine.txt": "小麦,麦子\n"})
    extract(papers, "--synonyms", "mine.txt")
    mine, line = suggested()
    assert mine == "小麦, 麦子" and not line.startswith("VR,")
    assert set(line.split(", ")) == {"虚拟现实", "VR", "虚拟现实技术", "Virtual Reality", "VR技术"}
    assert totals()["VR"] == 2

    pruned = write_files("out", {"synonyms.suggested.txt": line + "\n"}) / "synonyms.suggested.txt"
    extract(papers, "--synonyms", pruned)
    assert totals()[line.split(", ")[0]] == 6
    assert suggested() == [line]


def test_near_spellings_are_suggested_and_different_terms_are_not(extract):
    alike = [
        ("archaeology", "archeology"), ("behavior", "behaviour"), ("optimisation", "optimization"),
        ("multi-scale", "multiscale"), ("2型糖尿病", "II型糖尿病"), ("层次分析", "层次分析法"),
        ("finite element", "finite element method"), ("支持向量机", "支持向量机(SVM)"),
    ]  # fmt: skip
    different = [
        ("数字", "数字技术"), ("著作权", "著作权法"), ("Co", "CO"), ("FIELD", "FIELD TECHNIQUES"),
        ("hepatitis B", "hepatitis C"), ("铬(VI)", "铬(III)"), ("four", "for"), ("I型糖尿病", "型糖尿病"),
        ("输入/输出", "输入/输出研究"),
    ]  # fmt: skip
    extract([{"keywords": [term]} for pair in alike + different for term in pair])
    assert {frozenset(line.split(", ")) for line in suggested()} == set(map(frozenset, alike))
    assert (
        "ignored" not in extract([{"keywords": ["小麦"]}], "--synonyms", "out/synonyms.suggested.txt").stderr
    )
