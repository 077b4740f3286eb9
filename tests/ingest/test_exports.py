import random

import pytest

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.tables.exports import is_export, parse_export
from textfs_cli.ingest.tables.records import read_records, to_document

ABSTRACT = "研究灌溉。\nAI 可以预测产量。"
EXPORTS = {
    "refworks": "RT Journal Article\nSR 1\nA1 某某\nT1 小麦研究\nJF 某学报\nYR 2019\nvo \n"
    f"K1 小麦;random forest\nAB {ABSTRACT}\nDS CNKI\n",
    "refworks-wanfang": f"RT Journal\nT1 小麦研究\nT1 Wheat\nFD 2019\nK1 小麦%random forest\nAB {ABSTRACT}\n",
    "noteexpress": "{Reference Type}: Thesis\n{Title}: 小麦研究\n{Author}: 某某\n{Year}: 2019\n"
    "{Keywords}: 小麦;;random forest\n"
    "{Abstract}: Abstract(#br)研究灌溉。(#br)AI 可以预测产量。\n{ISBN/ISSN}: 0\n",
    "noteexpress-wanfang": "{Reference Type}: Journal Article\n{Title}: 小麦研究\n{Translated Title}: Wheat\n"
    f"{{Year}}: 2019\n{{Keywords}}: 小麦\n{{Keywords}}:  random forest\n{{Abstract}}: {ABSTRACT}\n",
    "endnote": "%0 Thesis\n%A 某某\n%+ 某大学\n%T 小麦研究\n%D 2019\n"
    f"%K 小麦\nrandom forest\n%X {ABSTRACT}\n%W CNKI\n",
    "ris": "TY  - JOUR\nAU  - 某某\nTI  - 小麦研究\nPY  - 2019/05/01/\nKW  - 小麦\nKW  - random forest\n"
    f"N2  - {ABSTRACT}\nER  -\n",
    "custom": "SrcDatabase-来源库:  期刊\nTitle-题名:  小麦研究\nKeyword-关键词:  小麦;;random forest\n"
    f"Summary-摘要:  {ABSTRACT}\nFund-基金:  某基金;;\n另一基金\nPubTime-发表时间:  2019-12-21 15:17\n",
    "e-study": "DataType: 1\nTitle-题名: 小麦研究\nYear-年: 2019\nKeyword-关键词: 小麦;random forest\n"
    f"Summary-摘要: {ABSTRACT}\nDOI-DOI: 10.0/0\nSrcDatabase-来源数据库: 期刊\n",
    "web-of-science": "FN Export\nVR 1.0\nPT J\nTI 小麦研究\nDE 小麦; random\n   forest\nID OTHER\n"
    "AB 研究灌溉。\n   AI 可以预测产量。\nPY 2019\nER\n",
}


def documents(data, suffix=".txt"):
    return [to_document(record, ReadOptions()) for record in read_records(data, suffix, ReadOptions())]


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize(
    ("encoding", "line_end", "gap"),
    [("utf-8-sig", "\r\n", "\n"), ("gbk", "\n", ""), ("utf-16", "\r", "\n\n")],
)
def test_each_format_gives_the_same_papers(name, encoding, line_end, gap):
    data = gap.join([EXPORTS[name]] * 3).replace("\n", line_end).encode(encoding)
    assert is_export(data[:2048])
    papers = documents(data)
    assert len(papers) == 3
    for paper in papers:
        assert (paper.title, paper.year, paper.keywords) == ("小麦研究", "2019", ("小麦", "random forest"))
        assert "".join(paper.abstract.split()) == "研究灌溉。AI可以预测产量。"
        assert not paper.body


def test_joined_files_keep_every_record():
    assert len(documents(EXPORTS["endnote"].encode("utf-8-sig") * 2)) == 2


def test_a_custom_record_may_lack_the_first_field():
    source = "SrcDatabase-来源库: 期刊\n"
    text = f"{source}Title-题名: 甲\n\nTitle-题名: 乙\n\n{source}Title-题名: 丙\n"
    assert [paper.title for paper in documents(text.encode())] == ["甲", "乙", "丙"]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_table_saved_as_text_is_an_export(encoding):
    data = "题名\t作者\t摘要\r\n小麦研究\t某某\t研究灌溉。\r\n".encode(encoding)
    assert is_export(data)
    assert [paper.abstract for paper in documents(data)] == ["研究灌溉。"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "RT Qpcr 检测病毒\n摘要:提出一种方法。",
        "Title-based retrieval: a survey\nAuthor-level metrics: none",
        "【标题】小麦研究\n【作者】某某",
        "标题\t小麦研究\n摘要\t研究灌溉。",
        "%0 of the plots\nwere flooded.",
    ],
)
def test_a_paper_is_no_export(text):
    assert not is_export(text.encode())


def test_an_unknown_export_names_the_known_ones():
    with pytest.raises(InputError, match="RefWorks"):
        documents(b"*Vertices 2\n", ".net")


def mangled(rng):
    text = rng.choice(list(EXPORTS.values())) * 3
    for _ in range(rng.randint(1, 8)):
        at, other = rng.randrange(len(text) + 1), rng.choice(list(EXPORTS.values()))
        insertion = rng.choice([other[rng.randrange(len(other)) :], *'\n\r\t\0 {}%-:"[\ufeff', ""])
        text = text[:at] + insertion * rng.randint(1, 3) + text[at + rng.randint(0, 20) :]
    return text.encode(rng.choice(["utf-8", "gb18030", "utf-16"]))[: rng.randint(0, 2000)]


def test_mangled_exports_are_read_or_refused():
    rng = random.Random(0)
    read = 0
    for _ in range(600):
        data = mangled(rng)
        is_export(data)
        try:
            read += bool(documents(data, rng.choice([".txt", ".txt", ".csv", ".jsonl"])))
        except InputError as error:
            assert "\n" not in str(error)
    assert read > 100


@pytest.mark.parametrize("name", EXPORTS)
def test_long_runs_of_one_fragment_lose_no_record(name):
    """At this size, a parser that is worse than linear would not finish."""
    rng = random.Random(name)
    for fragment in rng.sample([" ", "x\n", "{a", "Title-题", "A-", "%", ";\n", "\r"], 3):
        text = f"{EXPORTS[name]}.{fragment * 50_000}\n{EXPORTS[name]}"
        assert [record["title"] for record in parse_export(text)] == ["小麦研究"] * 2
