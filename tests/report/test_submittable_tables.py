"""Tables and figures that go into a two-column paper as they are."""

import io
import json
import random
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import docx
import pytest
from docx.shared import Mm
from helpers import read_rows, write_files
from selectolax.lexbor import LexborHTMLParser

from textfs_cli.metrics.keywords import MATCHES
from textfs_cli.report.charts import line_chart
from textfs_cli.report.language import chinese_messages
from textfs_cli.report.page_fit import PAGE_WIDTH, fitted
from textfs_cli.report.table_formats import FORMATS
from textfs_cli.report.tables import Marked, Table, mean_and_sd

MARKED = Table(
    "Marks",
    ["Method", "F1"],
    [[Marked("own", "†"), mean_and_sd([0.8, 0.82, 0.84], True, "**")], ["χ²", mean_and_sd([0.7, 0.7])]],
)
LARGE = Table(
    "Large",
    ["Class", *(f"runs/sweep_{number}/predictions.csv" for number in range(14))],
    [[f"class {row}", *[mean_and_sd([0.5, 0.6], mark="*")] * 14] for row in range(70)],
    "A note.",
)


@pytest.fixture
def files(textfs):
    tiny = "".join(f"{label},甲\n" for label in "甲乙丙丁戊")
    rows = {
        "a.csv": "甲,甲\n乙,\n" * 9,
        "b.csv": "甲,乙\n乙,乙\n" * 9,
        "tiny.csv": tiny,
        "one.csv": "甲,甲\n",
    }
    write_files(".", {name: "label,predicted\n" + text for name, text in rows.items()})
    write_files(".", {"k.csv": "doc,rank,term\n1,1,小麦\n1,2,产量\n", "c.csv": "label,cluster\n甲,1\n乙,2\n"})
    write_files(".", {"truth.csv": "id,title,keywords\n1,小麦栽培,小麦；产量\n2,水稻育种,水稻；育种\n"})


def test_mean_sd_and_marks_in_every_format():
    written = {name: write([MARKED]) for name, write in FORMATS.items()}
    assert "own†    82.00 ± 2.00**\nχ²      70.00 ± 0.00\n" in written["table"].decode()
    assert r"| own† | **82.00 ± 2.00**\*\* |" in written["markdown"].decode()
    assert r"\textbf{82.00 \ensuremath{\pm} 2.00}\textsuperscript{{*}{*}}" in written["latex"].decode()
    assert [sup.text() for sup in LexborHTMLParser(written["html"].decode()).css("td sup")] == ["†", "**", ""]
    cell = docx.Document(io.BytesIO(written["docx"])).tables[0].cell(1, 1)
    runs = [(run.text, run.font.superscript) for run in cell.paragraphs[0].runs]
    assert runs == [("82.00 ± 2.00", None), ("**", True)]


@pytest.mark.parametrize("seed", range(30))
def test_parts_fit_the_page_and_hold_each_cell_once(seed):
    chance = random.Random(seed)
    header = ["name", *(f"{at}{'h' * chance.randrange(40)}" for at in range(chance.randrange(1, 40)))]
    rows = [
        [f"{row}{'类' * chance.randrange(40)}", *(chance.randrange(10**9) for _ in header[1:])]
        for row in range(chance.randrange(90))
    ]

    def cells(table):
        return [(row[0], *pair) for row in table.rows for pair in zip(table.header[1:], row[1:], strict=True)]

    table = Table("", header, rows)
    parts = fitted(table, 30)
    assert all(part.width <= PAGE_WIDTH and len(part.table.rows) <= 30 for part in parts)
    assert sorted(cell for part in parts for cell in cells(part.table)) == sorted(cells(table))


def test_word_numbers_its_captions_with_fields_and_keeps_to_the_columns():
    document = docx.Document(io.BytesIO(FORMATS["docx"]([MARKED, LARGE])))
    captions = [paragraph for paragraph in document.paragraphs if paragraph.style.name == "Caption"]
    assert [one.text for one in captions[:3]] == [
        "Table 1. Marks",
        "Table 2. Large",
        "Table 2. Large (continued)",
    ]
    fields = [one._p.xpath(".//w:instrText")[0].text.strip() for one in captions[:3]]
    assert fields == [r"SEQ Table \* ARABIC"] * 2 + [r"SEQ Table \c \* ARABIC"]
    narrow, *wide = (sum(column.width for column in table.columns) for table in document.tables)
    assert narrow <= Mm(80) < max(wide) <= Mm(170.5)


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs TeX Live")
@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_latex_compiles_with_nothing_lost_or_overfull(tmp_path, columns):
    body = FORMATS["latex"]([MARKED, LARGE, *[MARKED] * 60]).decode()
    start = rf"\documentclass[{columns}]{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}"
    write_files(tmp_path, {"paper.tex": f"{start}\n{body}\\end{{document}}"})
    subprocess.run(["xelatex", "-no-pdf", "-interaction=batchmode", "paper.tex"], cwd=tmp_path, check=True)
    assert not re.findall("Overfull|Missing character|too large", (tmp_path / "paper.log").read_text("utf-8"))


def test_latex_labels_are_distinct_and_alike_in_both_languages(textfs, files):
    labels = []
    for lang in ("en", "zh"):
        textfs("evaluate", "a.csv", "b.csv", "--details", "--lang", lang, "-o", "my results.tex")
        labels.append(re.findall(r"\\label\{(.*?)\}", Path("my results.tex").read_text("utf-8")))
    assert labels[0] == labels[1]
    assert labels[0][0] == "tab:my-results:scores"
    assert len(set(labels[0])) == 7


def test_chinese_tables_hold_no_english_words(textfs, files):
    inputs = ["a.csv", "b.csv", "tiny.csv", "one.csv", "k.csv", "c.csv"]
    names = [word for name in "子丑寅卯辰巳" for word in ("--name", name)]
    shown = textfs("evaluate", *inputs, *names, "--truth", "truth.csv", "--details", "--lang", "zh").stdout
    assert set(re.findall("[A-Za-z]{4,}", shown.partition("made by")[0])) == {"Blaker", "Holm"}
    assert MATCHES["stem"] in chinese_messages()


def test_names_stand_in_tables_and_beside_paths_in_data(textfs, files):
    given = [
        "evaluate",
        "a.csv",
        "b.csv",
        "--name",
        "CHI",
        "--name",
        "IG",
        "--baseline",
        "./a.csv",
        "--lang",
        "zh",
    ]
    assert ".csv" not in textfs(*given).stdout
    records = list(map(json.loads, textfs(*given, "--format", "json").stdout.splitlines()))
    assert [(one["file"], one["name"]) for one in records] == [("a.csv", "CHI"), ("b.csv", "IG")]
    textfs(*given, "-o", "scores.csv")
    assert {(row["file"], row["name"]) for row in read_rows("scores.csv")} == {
        ("a.csv", "CHI"),
        ("b.csv", "IG"),
    }
    assert "1 name for 2 files" in textfs(*given[:5], code=2).stderr
    assert "repeated" in textfs(*given[:5], "--name", "CHI", code=2).stderr


def test_error_bars_span_the_error_on_an_axis_of_categories():
    chart = ElementTree.fromstring(line_chart({"a": [("tfidf", 70, 10), ("binary", 70, 5)]}))
    places = {text.text: text.attrib for text in chart.findall(".//{*}text")}
    assert float(places["tfidf"]["x"]) < float(places["binary"]["x"])
    paths = "".join(path.get("d") for path in chart.findall(".//{*}path"))
    ends = [float(end) for bar in re.findall(r" ([\d.]+)h6m-3 0V([\d.]+)", paths) for end in bar]
    assert ends == [float(places[tick]["y"]) - 4 for tick in ("60", "80", "65", "75")]


def test_lines_differ_without_their_colours():
    chart = ElementTree.fromstring(line_chart({str(line): [(0, line), (1, 0)] for line in range(12)}))
    keys = [group.findall("{*}path") for group in chart.findall("{*}g")]
    assert len({(line.get("stroke-dasharray"), marker.get("d")) for line, marker in keys}) == 12
