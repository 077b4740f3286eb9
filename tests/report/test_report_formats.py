"""Tables, charts and pages keep users' text as text."""

import io
import json
from xml.etree import ElementTree

import docx
import pytest
from selectolax.lexbor import LexborHTMLParser

from textfs_cli.report import charts
from textfs_cli.report.pages import script_json
from textfs_cli.report.table_formats import FORMATS
from textfs_cli.report.tables import Table, percent
from textfs_cli.report.text import width
from textfs_cli.store.own_outputs import is_own_output

MARKUP = r"[a]<b>&_%|\input{x}*"
TABLE = Table(
    "结果 " + MARKUP, ["类别", "F1", "n"], [["农业", percent(0.5, True), 1200], [MARKUP, None, 3]], MARKUP
)


def svg_texts(svg):
    return [node.text for node in ElementTree.fromstring(str(svg)).findall(".//{*}text")]


@pytest.mark.parametrize("format", FORMATS)
def test_tables_are_signed_and_the_same_at_any_time(format, monkeypatch):
    first = FORMATS[format]([TABLE] * 5)
    monkeypatch.setattr("time.time", lambda: 1e9)
    assert FORMATS[format]([TABLE] * 5) == first
    assert is_own_output(first)


def test_terminal_columns_line_up_with_chinese():
    lines = FORMATS["table"]([TABLE]).decode().splitlines()[1:5]
    assert len(set(map(width, lines))) == 1
    assert b"\x1b" not in FORMATS["table"]([Table("\x1b[2J", ["\x1b"], [["\x1b[0m"]])])


def test_markdown_and_latex_escape_markup():
    assert r"| \[a\]&lt;b&gt;&amp;\_%\|\\input{x}\* |  | 3 |" in FORMATS["markdown"]([TABLE]).decode()
    latex = FORMATS["latex"]([TABLE]).decode()
    assert (
        r"{[}a{]}\textless{}b\textgreater{}\&\_\%\textbar{}\textbackslash{}input\{x\}{*} &  & 3 \\" in latex
    )
    assert r"农业 & \textbf{50.00} & 1,200 \\" in latex


def test_html_and_word_read_back():
    cells = ["农业", "50.00", "1,200", MARKUP, "", "3"]
    assert [cell.text() for cell in LexborHTMLParser(FORMATS["html"]([TABLE]).decode()).css("td")] == cells
    (table,) = docx.Document(io.BytesIO(FORMATS["docx"]([TABLE]))).tables
    assert [cell.text for row in table.rows[1:] for cell in row.cells] == cells
    rules = [
        [side.tag.split("}")[1] for side in row._tr.xpath("w:tc[1]//w:tcBorders/*")] for row in table.rows
    ]
    assert rules == [["top", "bottom"], [], ["bottom"]]


def test_json_cannot_close_its_script():
    value = {"text": "</script><!-- 小麦"}
    page = LexborHTMLParser(f"<script>{script_json(value)}</script>")
    assert json.loads(page.css_first("script").text()) == value


def test_chinese_labels_and_negative_ticks_are_text():
    texts = svg_texts(charts.line_chart({"农业": [(-1, -1)], "医学": [(1, 1)], MARKUP: [(0, 0)]}, "标题\x01"))
    assert {"农业", "医学", MARKUP, "-1", "-0.5", "1"} <= set(texts)


def test_charts_of_one_value_or_none():
    assert "200" in svg_texts(charts.line_chart({"a": [(200, 100)]}, log_x=True, levels={"all": 100}))
    assert svg_texts(charts.bar_chart({"农业": 0, MARKUP: -2})) == ["农业", "0", MARKUP, "-2"]
    assert svg_texts(charts.bar_chart({})) == []
    assert svg_texts(charts.heat_map([[3, 0]], ["农业"], ["农业", "医学"])) == ["农业", "医学", "农业", "3"]
