import csv
import json

import pytest

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.dois import find_doi
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.tables.cells import parse_authors
from textfs_cli.ingest.tables.exports import is_export
from textfs_cli.ingest.tables.records import read_records, to_document

TITLE, ABSTRACT = "Shade and tea", "Shade slows growth by 5% in R&D plots."
AUTHORS = ("Müller, Ann", "Li, Bo")
EXPORTS = {
    "pubmed": "PMID- 1\nOWN - NLM\nDP  - 2019 Feb\nTI  - [Shade and \n      tea].\nLID - S01 [pii]\n"
    "AB  - Shade slows growth by 5% in \n      R&D plots.\nCI  - Copyright 2019.\nFAU - Müller, Ann\n"
    "AU  - Müller A\nFAU - Li, Bo\nJT  - Leaf\nMH  - Humans\nOT  - *shade\nOT  - green\n      tea\n"
    "AID - S01 [pii]\nAID - 10.1000/A_1 [doi]\n\n",
    "cochrane": f"Record #1 of 3\nID: CN-1\nAU: Müller, Ann\nAU: Li, Bo\nTI: {TITLE}\nSO: Leaf\nYR: 2019\n"
    f"KY: Humans; *tea\nDOI: 10.1000/A_1\nAB: {ABSTRACT}\nUS: https://example.org/1\n\n",
    "bibtex": '@Article{same,\n author = {M{\\"u}ller, Ann and\n  Li, Bo and others},\n'
    ' % checked\n Title = "{Shade} and \\emph{tea}",\n'
    " journal = {Leaf}, year = 2019, doi = {10.1000/A\\_1},\n"
    " keywords = {shade, green tea},\n abstract = {Shade slows growth by 5% in R\\&D plots.}\n}\n",
    "refworks": f"RT Journal Article\nA1 Müller, Ann;Li, Bo\nT1 {TITLE}\nJF Leaf\nYR 2019\n"
    f"K1 shade;green tea\nURL https://example.org/1\nAB {ABSTRACT}\nDO 10.1000/A_1\n\n",
    "ris": f"TY  - JOUR\nAU  - Müller, Ann\nAU  - Li, Bo\nTI  - {TITLE}\nT2  - Leaf\nPY  - 2019\n"
    f"KW  - shade\nKW  - green tea\nAB  - {ABSTRACT}\nDO  - https://doi.org/10.1000/A_1\nER  -\n",
    "endnote": f"%0 Thesis\n%A Müller, Ann\n%A Li, Bo\n%T {TITLE}\n%I Leaf\n%D 2019\n%K shade;green tea\n"
    f"%X {ABSTRACT}\n%R 10.1000/A_1\n",
    "web-of-science": f"PT J\nAU Muller, A\n   Li, B\nAF Müller, Ann\n   Li, Bo\nTI {TITLE}\nSO Leaf\n"
    f"DE shade; green tea\nID HUMANS\nAB {ABSTRACT}\nDI 10.1000/A_1\nEA NOV 2019\nER\n\n",
}


def documents(text, suffix=".txt", **columns):
    options = ReadOptions(columns=columns)
    return [to_document(record, options) for record in read_records(text.encode(), suffix, options)]


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize(("count", "suffix", "line_end"), [(1, ".txt", "\n"), (3, ".csv", "\r\n")])
def test_each_format_gives_every_field(name, count, suffix, line_end):
    text = (EXPORTS[name] * count).replace("\n", line_end)
    assert is_export(text.encode())
    papers = documents(text, suffix)
    assert len(papers) == count
    for paper in papers:
        assert (paper.title, paper.abstract, paper.year, paper.body) == (TITLE, ABSTRACT, "2019", "")
        assert (paper.authors, paper.source, paper.doi) == (AUTHORS, "Leaf", "10.1000/a_1")
        assert paper.keywords == (() if name == "cochrane" else ("shade", "green tea"))


@pytest.mark.parametrize(("name", "file"), [("pubmed", "a.nbib"), ("bibtex", "a.bib"), ("cochrane", "a.txt")])
def test_an_export_is_never_one_paper(textfs, tmp_path, name, file):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / file).write_text(EXPORTS[name] * 3, "utf-8")
    textfs("extract", "papers", "-o", "out")
    with (tmp_path / "out/documents.csv").open(encoding="utf-8-sig") as table:
        assert [row["title"] for row in csv.DictReader(table)] == [TITLE] * 3


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"CO$_2$ and Ca$^{2+}$ at 3~5 sites", "CO2 and Ca2+ at 3~5 sites"),
        (r"Caf\'{e}s cost $5 or $10 in S{\~a}o~Paulo", "Cafés cost $5 or $10 in São Paulo"),
        (r"p \textless{} 0.05 for $\beta$-carotene", "p < 0.05 for β-carotene"),
    ],
)
def test_latex_becomes_text(latex, text):
    assert documents(f"@book{{a, title = {{{latex}}}}}", ".bib")[0].title == text


def test_bibtex_as_catalogues_write_it():
    text = (
        'Scopus\nEXPORT DATE: 1 May 2020\n@string{lf = "Leaf"}\n@article{\ntitle = {茶}, journal = lf,\n'
        "keywords = {Humans}, source = {Scopus}}"
    )
    assert [(paper.title, paper.source, paper.keywords) for paper in documents(text)] == [("茶", "Leaf", ())]


def test_a_broken_bibtex_entry_is_named():
    with pytest.raises(InputError, match="line 2"):
        documents("@book{a, title = {Tea}}\n@book{b, title = {Rice,\n@book{c, title = {Rye}}", ".bib")


@pytest.mark.parametrize(
    "record",
    [
        "TTL: Tea {0}\nAUT: Li\nABS: Shade slows growth.\n\n",
        "<{0}>\nUI  - {0}\nTI  - Tea\nAB  - Shade slows\n      growth.\n\n",
        "【篇名】茶{0}\n【作者】某某\n【摘要】研究遮荫。\n",
        "Title: Tea {0}\nAuthors: Li\nAbstract: Shade\nslows\nits\ngrowth.\n\n",
        "{0}. Leaf. 2019.\n\nTea.\n\nShade slows growth.\n\nPMID: {0}\n\n",
    ],
)
def test_an_unknown_export_is_refused(record):
    text = "".join(record.format(number) for number in (1, 2, 3))
    assert is_export(text.encode())
    with pytest.raises(InputError, match="export it again"):
        documents(text)


@pytest.mark.parametrize(
    "text",
    [
        "Ann: Why tea?\nBo: It grows.\nCy: In shade.\n" * 5,
        "标题：茶\n作者：某某\n摘要：研究遮荫。\nTitle: Tea\nAuthor: Li\nAbstract: On shade.\n",
        "# Tea\n\n```\n@book{a,\n title = {Tea}}\n```\n",
        "1. Introduction\nTea grows in shade.\n",
        "<HTML>\n" + "<H2>Tea\n<UL>\n<LI>Shade\n" * 5,
    ],
)
def test_a_paper_with_tags_is_no_export(text):
    assert not is_export(text.encode())


def test_openalex_has_titles_and_no_authors_keywords():
    table = "id,display_name,publication_year,keywords\nhttps://openalex.org/W1,Tea,2019,Biology\n"
    work = {"id": "https://openalex.org/W1", "title": "Tea", "keywords": [{"display_name": "Biology"}]}
    work["abstract_inverted_index"] = {"Tea": [0], "is": [1, 3], "what": [2]}
    from_table, from_api = documents(table, ".csv") + documents(json.dumps({"results": [work]}), ".json")
    assert (from_table.title, from_table.keywords) == ("Tea", ())
    assert (from_api.abstract, from_api.keywords) == ("Tea is what is", ())


def test_springer_has_titles_and_separate_authors():
    table = "ITEM TITLE,Publication Title,Item DOI,Authors\nTea,Leaf,10.1000/1,Ann LeeProf. Dr. Bo McKay\n"
    [paper] = documents(table, ".csv")
    assert (paper.title, paper.source, paper.doi) == ("Tea", "Leaf", "10.1000/1")
    assert paper.authors == ("Ann Lee", "Bo McKay")


def test_a_table_names_its_journal_and_authors():
    table = (
        "Title,Source,Source title,Who,Publication Year,Early Access Date\nTea,Scopus,Leaf,Li B.,,NOV 2023\n"
    )
    [paper] = documents(table, ".csv", authors="Who")
    assert (paper.source, paper.authors, paper.year) == ("Leaf", ("Li B.",), "2023")


@pytest.mark.parametrize(
    ("cell", "authors"),
    [
        ("张三[1,2] 李四", ("张三", "李四")),
        ("张 三,李四", ("张三", "李四")),
        ("Lee, A. B., Wu, C., & Ng, D.", ("Lee, A. B.", "Wu, C.", "Ng, D.")),
        ("Ann Lee, Bo Wu", ("Ann Lee", "Bo Wu")),
        ("de la Cruz, Ann Marie;Wu, Bo", ("de la Cruz, Ann Marie", "Wu, Bo")),
        ("de la Cruz, Ann", ("de la Cruz, Ann",)),
        ("[No author name available]", ()),
    ],
)
def test_authors_are_told_apart(cell, authors):
    assert parse_authors(cell) == authors


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("DOI:10.1000/J.Tea.2019.01。茶", "10.1000/j.tea.2019.01"),
        ("https://example.org/doi/10.1000%2Fa(1)2/full?from=x", "10.1000/a(1)2"),
        ("[doi: 10.1000/a].", "10.1000/a"),
        ("10.1002/(SICI)1-2(19)5:1<4::AID-A7>3.0.CO;2-X", "10.1002/(sici)1-2(19)5:1<4::aid-a7>3.0.co;2-x"),
        ("110.1234/5 and 10.5/2", ""),
    ],
)
def test_a_doi_has_one_spelling(text, doi):
    assert find_doi(text) == doi


def test_a_garbled_record_is_skipped_alone(textfs, tmp_path):
    records = [{"text": "锟斤拷" * 20}, {"text": "研究遮荫对茶树生长的影响。"}]
    (tmp_path / "papers.json").write_text(json.dumps(records))
    textfs("extract", "papers.json", "-o", "out")
    with (tmp_path / "out/documents.csv").open(encoding="utf-8-sig") as table:
        assert [row["status"] for row in csv.DictReader(table)] == ["skipped", "ok"]
