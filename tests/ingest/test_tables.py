import json

import pytest
from helpers import write_files
from workbooks import xlsx

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.tables.metadata import read_metadata
from textfs_cli.ingest.tables.records import is_corpus_table, read_records, to_document

PAPER = {
    "id": "007",
    "label": "农业",
    "year": 2019,
    "title": "小麦研究",
    "abstract": "研究灌溉。",
    "keywords": ["小麦", "random forest"],
}
ROW = "007,农业,2019,小麦研究,研究灌溉。,小麦;random forest"
HEADER = ",".join(PAPER)


def documents(content, suffix=".csv", **columns):
    data, options = content.encode() if isinstance(content, str) else content, ReadOptions(columns=columns)
    return [to_document(record, options) for record in read_records(data, suffix, options)]


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        (f"{HEADER}\n{ROW}\n{ROW}", ".csv"),
        (f"摘要\n导出日期,2020\n\n{HEADER.upper()}\n{ROW}\n,,,,,\n{HEADER.upper()}\n{ROW}", ".csv"),
        (
            f"编号,类别,年份,题名,摘　要,关键词,作者,分类号\n{ROW},某某,S5\n{ROW},某某,S5".encode("gbk"),
            ".csv",
        ),
        (f"doc,Class,Publication Year,Article Title,Abstract,Author Keywords\n{ROW}\n{ROW}", ".csv"),
        (f"UT,label,PY,TI,AB,DE,ID\n{ROW},PLUS\n{ROW},PLUS".replace(",", "\t"), ".txt"),
        (f"{HEADER}\n" + "007,农业,2019.0,小麦研究,研究灌溉。,\"['小麦', 'random forest']\"\n" * 2, ".csv"),
        (xlsx([["说明"]], [list(PAPER), ROW.split(",")], [list(PAPER), ROW.split(",")]), ".xlsx"),
        (f"\ufeff{json.dumps(PAPER)}\r\n\r\n{json.dumps(dict(reversed(PAPER.items())))}", ".jsonl"),
        (json.dumps([PAPER, PAPER], indent=2), ".json"),
        (json.dumps({"data": [PAPER, PAPER]}), ".json"),
        (json.dumps({"a": PAPER, "b": PAPER}), ".json"),
        (json.dumps({name: {"0": value, "1": value} for name, value in PAPER.items()}), ".json"),
    ],
    ids=range(12),
)
def test_each_kind_of_table_gives_the_same_papers(content, suffix):
    papers = documents(content, suffix)
    assert [(paper.id, paper.label, paper.year) for paper in papers] == [("007", "农业", "2019")] * 2
    for paper in papers:
        assert list(filter(None, paper.texts())) == ["小麦研究", "小麦\nrandom forest", "研究灌溉。"]


def test_cnki_changes_its_columns_for_each_kind_of_source():
    rows = [
        ["SrcDatabase-来源库", "Title-题名", "Author-作者", "Summary-摘要", "PubTime-发表时间", "Year-年"],
        ["期刊", "小麦", "某某", "灌溉。", "2018-12-01", "2019"],
        ["SrcDatabase-来源库", "Author-作者", "Title-题名", "Teacher-导师", "Summary-摘要"],
        ["硕士", "某某", "水稻", "某某", "施肥。"],
    ]
    table = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)
    found = [(paper.title, paper.abstract, paper.year) for paper in documents(table, ".xls")]
    assert found == [("小麦", "灌溉。", "2019"), ("水稻", "施肥。", "")]


def test_a_title_column_leaves_the_first_line_in_the_text():
    text = "土壤水分\n1 引言\n影响产量。\n2 方法\n田间试验。\n3 结论\n需要灌溉。"
    (paper,) = documents(json.dumps({"title": "小麦研究", "text": text}), ".jsonl")
    assert paper.title == "小麦研究"
    assert "土壤水分" in "".join(paper.texts()[1:])
    assert ("影响产量" in paper.introduction, "需要灌溉" in paper.conclusion) == (True, True)


def test_what_the_text_adds_to_the_columns_is_kept():
    text = "摘要：研究施肥。\n关键词：小麦；施肥\n1 引言\n田间试验。"
    (paper,) = documents(json.dumps(PAPER | {"text": text}), ".jsonl")
    assert (paper.abstract, paper.keywords) == ("研究灌溉。", ("小麦", "random forest", "施肥"))
    assert "研究施肥" in paper.body


def test_one_column_of_text_keeps_its_commas():
    records = read_records(b"text\nwheat, rain\nvirus, cell, drug\ntext\n", ".csv", ReadOptions())
    assert [record.text for record in records] == ["wheat, rain", "virus, cell, drug", "text"]


def test_options_name_the_columns():
    (paper,) = documents("组,名称,title\n农业,小麦研究,教授", label="组", title="名称")
    assert (paper.label, paper.title) == ("农业", "小麦研究")


def test_text_under_an_unknown_name_is_pointed_out(caplog):
    documents("标题,报道\n小麦,今年丰收。")
    assert "--column text=报道" in caplog.text


def test_only_the_record_without_text_is_refused():
    empty, full = read_records("id,title\n1,\n2,小麦".encode(), ".csv", ReadOptions())
    assert (full.row, to_document(full, ReadOptions()).title) == (2, "小麦")
    with pytest.raises(InputError, match="no title"):
        to_document(empty, ReadOptions())


def test_half_an_emoji_is_dropped():
    assert documents(r'{"id": "a\ud83d", "title": "wheat"}', ".jsonl")[0].id == "a"


@pytest.mark.parametrize(
    ("content", "suffix", "columns", "message"),
    [
        ("甲,乙\n1,2", ".csv", {}, r"--column FIELD=HEADER \(its columns are: 甲, 乙\)"),
        ('{"a": 1}', ".jsonl", {}, "its columns are: a"),
        ("正文,内容\n1,2", ".csv", {}, "both 正文 and 内容 could be the text.*--column text=HEADER"),
        ("title,b\n1,2", ".csv", {"label": "c"}, "no column for --column label=c; its columns are: title, b"),
        ("title,b\n1,2", ".csv", {"colour": "b"}, "unknown field 'colour'"),
        ('{"text": "a"}\n\n{"text": "b"\n{"text": "c"}', ".jsonl", {}, "line 3: not valid JSON"),
        ('[\n{"text": "a"},\n{"text": b}\n]', ".json", {}, "line 3: not valid JSON"),
        ('{"text": "a"}\n"b"', ".jsonl", {}, "line 2: write each record as an object"),
        ("[" * 5000, ".json", {}, "nested too deeply"),
    ],
    ids=range(9),
)
def test_an_unclear_table_names_the_cause(content, suffix, columns, message):
    with pytest.raises(InputError, match=message):
        documents(content, suffix, **columns)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("文献列表\n类别,正文\n农业,小麦", True),
        ("outlook,play\nsunny,no", False),
        ("soil,rain\ncell,text\nrain", False),
        ("", False),
    ],
)
def test_a_corpus_is_told_from_other_tables(text, expected):
    assert is_corpus_table(text.encode(), ".csv", ReadOptions()) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "doc,label,status,note,year,title,author_keywords,abstract\n007,农业,ok,,,'-小麦,a;b,",
            {"label": "农业", "year": "", "title": "-小麦", "keywords": "a;b", "abstract": ""},
        ),
        ("doc,label,cluster\n007,小麦,3", {"label": "3"}),
        ("分类表\n序号;文件名;类别\n1;007;农业\n2;007;农业", {"label": "农业"}),
        ("id,doc,title\n1,007,小麦", {"title": "小麦"}),
    ],
)
def test_metadata_has_the_fields_that_its_table_has(tmp_path, text, expected):
    (tmp_path / "a.csv").write_bytes(text.encode("gbk"))
    (row,) = read_metadata(tmp_path / "a.csv", None, {"text": "only in the corpus"})
    assert (row.doc, row.values) == ("007", expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,label\na,b", r"metadata needs a doc or key column.*name, label"),
        ("doc,label\na,b\na,c", "a has two rows that differ in label"),
        ("doc,label\n,b", "names no doc"),
    ],
)
def test_unclear_metadata_is_refused(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_metadata(tmp_path / "a.csv")


def test_a_folder_of_exports_and_tables_is_one_corpus(textfs, tmp_path):
    files = {
        "农业/a.txt": "%0 Thesis\n%A 某某\n%T 小麦\n%K CO<sub>2</sub>\n\n%0 Thesis\n%T 水稻\n".encode("gbk"),
        "医学/b.xlsx": xlsx([["文献表"], ["作者", "篇名"], ["某某", "病毒"], ["某某", None]]),
    }
    result = textfs("segment", write_files(tmp_path / "papers", files), "-o", "-")
    assert result.stdout.splitlines() == [
        "农业/a.txt#1\t农业\t小麦 CO2",
        "农业/a.txt#2\t农业\t水稻",
        "医学/b.xlsx#1\t医学\t病毒",
    ]
    assert "Skipped 医学/b.xlsx#2" in result.stderr


def test_the_error_for_unknown_columns_leads_to_the_fix(textfs, tmp_path):
    write_files(tmp_path, {"a.csv": "组;名称\n农业;小麦\n"})
    refusal = textfs("segment", "a.csv", "-o", "-", code=1).stderr
    assert "a.csv" in refusal and "--column FIELD=HEADER" in refusal and "组, 名称" in refusal
    result = textfs("segment", "a.csv", "-o", "-", "--column", "text=名称", "--column", "label=组")
    assert result.stdout == "1\t农业\t小麦\n"


def test_metadata_saved_by_excel_corrects_a_title(textfs, tmp_path):
    corrections = xlsx([["文件名", "类别", "标题"], [7, "农业", "水稻"]])
    write_files(tmp_path, {"a.csv": "id,title\n007,小麦\n", "fixed.xlsx": corrections})
    assert textfs("segment", "a.csv", "-o", "-", "--metadata", "fixed.xlsx").stdout == "007\t农业\t水稻\n"
