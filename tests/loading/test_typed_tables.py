"""Corpus tables, corrections and class lists, as people type, paste and save them."""

import csv
from pathlib import Path

import pytest

PAPERS = """id,title,year,label
1,小麦灌溉,2011,农业
2,水稻灌溉,2012,农业
3,银行利率,2013,经济
4,银行贷款,2014,经济
"""
CLASSES = "农业,小麦,灌溉\n经济,银行\n"


def write(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def column(path, name):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


@pytest.fixture
def extract(textfs):
    def run(*options, papers=PAPERS, name="papers.csv", output="out", code=0):
        return textfs("extract", write(name, papers), "-o", output, "--method", "tfidf", *options, code=code)

    return run


@pytest.mark.parametrize("opening, closing", [("```csv", "```"), ("~~~", "~~~"), ("Here:\n\n```", "```,,,")])
def test_a_code_fence_is_no_record(extract, opening, closing):
    extract(papers=f"{opening}\n{PAPERS}{closing}\n")
    assert column("out/documents.csv", "doc") == ["1", "2", "3", "4"]


def test_a_code_fence_ends_an_exports_last_field(extract):
    extract(papers="```\n%0 Journal Article\n%T 小麦灌溉\n```\nThat is all.\n", name="papers.enw")
    assert column("out/documents.csv", "title") == ["小麦灌溉"]


@pytest.mark.parametrize(
    "written, keywords",
    [
        ("3-2 各地区粮食产量", "3-2 各地区粮食产量"),
        ("维生素 D", "维生素 D"),
        ("C 语言 教学", "C 语言;教学"),
        ("小麦 灌溉 RS", "小麦;灌溉;RS"),
        ("R;统计", "R;统计"),
    ],
)
def test_a_number_or_letter_stays_with_its_keyword(extract, written, keywords):
    record = f"{{Reference Type}}: Journal Article\n{{Title}}: 粮食产量\n{{Keywords}}: {written}\n"
    extract(papers=record, name="papers.net")
    assert column("out/documents.csv", "author_keywords") == [keywords]


@pytest.mark.parametrize("missing", ["#N/A", "#REF!", "nan", "NULL"])
def test_a_missing_value_is_no_class(extract, missing):
    extract(papers=f"{PAPERS}5,水稻产量,2015,{missing}\n")
    assert column("out/documents.csv", "label")[-1] == ""


def test_a_label_that_may_mean_none_is_named(extract):
    assert "'NA' is read as a class" in extract(papers=f"{PAPERS}5,水稻产量,2015,NA\n").output


@pytest.mark.parametrize("missing", ["#N/A", "NaN"])
def test_a_failed_lookup_corrects_nothing(extract, missing):
    extract(
        "--metadata", write("m.csv", f"doc,label,title,year\n1,{missing},{missing},{missing}\n2,水利,,\n")
    )
    assert column("out/documents.csv", "label")[:2] == ["农业", "水利"]
    assert column("out/documents.csv", "title")[0] == "小麦灌溉"


@pytest.mark.parametrize("doc", ["2.0", "２", "002"])
def test_a_row_number_may_be_spelt_otherwise(extract, doc):
    extract("--metadata", write("m.csv", f"doc,label\n{doc},水利\n"))
    assert column("out/documents.csv", "label") == ["农业", "水利", "经济", "经济"]


def test_a_status_in_chinese_excludes(extract):
    extract("--metadata", write("m.csv", "编号,状态\n1,排除\n2,删除\n3,纳入\n"))
    assert column("out/documents.csv", "status") == ["excluded", "excluded", "ok", "ok"]


def test_a_misspelt_status_is_named(extract):
    assert "'exlcuded'" in extract("--metadata", write("m.csv", "doc,status\n1,exlcuded\n")).output


def test_a_mistyped_year_does_not_erase_the_year(extract):
    assert "the year '201'" in extract("--metadata", write("m.csv", "doc,year\n1,201\n"), code=1).output


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_review_workbook_is_no_table_of_corrections(extract, language):
    extract("--lang", language)
    assert "in documents.csv" in extract("--metadata", "out/review.xlsx", output="again", code=1).output


@pytest.mark.parametrize(
    "above, classes",
    [
        ("表1 论文分类\n", set()),
        ("My classes\n", set()),
        ("我的论文分为：\n", set()),
        ("毕业论文\n2024年3月\n类别,关键词\n", set()),
        ("```text\n", set()),
        ("文本分类\n", {"文本分类"}),
    ],
)
def test_a_title_is_no_class(textfs, above, classes):
    papers = write("papers.csv", f"{PAPERS}5,文本分类,2015,\n")
    result = textfs("classify", "--classes", write("c.txt", above + CLASSES), "--test", papers, "-o", "p.csv")
    assert set(";".join(column("p.csv", "candidates")).split(";")) == {"农业", "经济", *classes}
    assert ("is read as a class" in result.output) == bool(classes)


def test_scores_on_training_documents_alone_are_called_so(textfs):
    papers = write("papers.csv", PAPERS)
    textfs("classify", "--train", papers, "--test", papers, "-o", "p.csv")
    assert "every labelled document was trained on" in textfs("evaluate", "p.csv").output


OTHERS = "id,title,label\n1,小麦产量,\n2,银行存款,\n"


def test_a_row_number_does_not_relabel_two_papers(textfs):
    corpora = "--train", write("train.csv", PAPERS), "--test", write("test.csv", OTHERS), "-o", "p.csv"
    result = textfs("classify", *corpora, "--metadata", write("m.csv", "doc,label\n2,金融\n"), code=1)
    assert "a different record in each corpus" in result.output

    textfs("classify", *corpora, "--metadata", write("m.csv", "doc,label,title\n2,金融,银行存款\n"))
    assert column("p.csv", "label") == ["", "金融"]
    assert "金融" not in "".join(column("p.csv", "candidates"))


def test_guesses_are_not_exported_as_true_test_labels(textfs):
    corpora = "--train", write("train.csv", PAPERS), "--test", write("test.csv", OTHERS)
    textfs("classify", *corpora, "-o", "p.csv")
    textfs("export", *corpora, "--metadata", "p.csv", "--format", "libsvm", "-o", "out")
    assert column("out/rows.csv", "label")[-2:] == ["", ""]


def test_old_corrections_do_not_undo_a_move_to_another_class(textfs):
    Path("papers/农业").mkdir(parents=True)
    write("papers/农业/1.txt", "小麦灌溉研究表明产量提高")
    write("papers/农业/2.txt", "银行利率政策影响贷款")
    textfs("extract", "papers", "-o", "out", "--method", "tfidf")
    write("m.csv", Path("out/documents.csv").read_text("utf-8-sig").replace("2.txt,农业", "2.txt,经济"))
    Path("papers/农业").rename("papers/农学")
    textfs("extract", "papers", "-o", "again", "--method", "tfidf", "--metadata", "m.csv")
    assert column("again/documents.csv", "label") == ["农学", "经济"]
