"""A sidecar follows its table through edits, and is not taken for another table's."""

import shutil
from pathlib import Path

import pytest
from helpers import SAMPLE, read_rows

LEAK = "was fitted on"


@pytest.fixture
def classify(textfs):
    """leaked.csv was chosen on the test set too, and clean.csv was not."""
    textfs("split", SAMPLE, "--train", "train.parquet", "--test", "test.parquet")
    textfs("select", SAMPLE, "--method", "chi", "--top", 60, "-o", "leaked.csv")
    textfs("select", "train.parquet", "--method", "chi", "--top", 60, "-o", "clean.csv")
    corpora = ["--train", "train.parquet", "--test", "test.parquet", "-o", "-"]
    return lambda table, code=0: textfs("-q", "classify", *corpora, "--features", table, code=code).stderr


def saved_by_excel(rows, delimiter, point):
    lines = [[row["rank"], row["term"], f"{float(row['score']):.2f}".replace(".", point)] for row in rows]
    return "".join(delimiter.join(line) + "\r\n" for line in [["rank", "term", "score"], *lines])


EDITS = {
    "saved": lambda rows: saved_by_excel(rows, ",", ".").encode("gbk"),
    "sorted, cut and saved in Europe": lambda rows: saved_by_excel(rows[::-3], ";", ",").encode("utf-8-sig"),
    "terms alone": lambda rows: "\n".join(row["term"] for row in rows).encode(),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_table_is_still_checked(classify, edit):
    for table in map(Path, ("leaked.csv", "clean.csv")):
        table.write_bytes(EDITS[edit](read_rows(table)))
    assert LEAK in classify("leaked.csv", code=1)
    assert "clean.csv" not in classify("clean.csv")


def test_added_terms_are_named_and_the_kept_copy_is_checked_too(classify, textfs):
    for table in map(Path, ("leaked.csv", "clean.csv")):
        table.write_bytes(table.read_bytes() + "61,月球,,\n".encode())
    assert "1 term added to clean.csv, such as 月球" in classify("clean.csv")
    textfs("select", "train.parquet", "-o", "leaked.csv")
    assert LEAK not in classify("leaked.csv")
    assert LEAK in classify("leaked.edited-1.csv", code=1)


@pytest.mark.parametrize(
    ("copied", "over"), [("leaked.csv", "clean.csv"), ("clean.csv.textfs.json", "leaked.csv.textfs.json")]
)
def test_a_clean_sidecar_does_not_vouch_for_a_leaked_table(classify, copied, over):
    shutil.copy(copied, over)
    assert "belongs to another table" in classify(over.removesuffix(".textfs.json"), code=1)


def test_a_word_list_does_not_inherit_a_leak(classify):
    Path("leaked.csv").write_text("研究\n结果\n", "utf-8")
    assert "is a plain word list" in classify("leaked.csv")


def test_a_sidecar_that_is_read_is_not_replaced(classify, textfs):
    arguments = ["train.parquet", "--features", "clean.csv", "-o", "clean.csv.textfs.json"]
    before = Path("clean.csv.textfs.json").read_bytes()
    textfs("project", *arguments, code=2)
    assert Path("clean.csv.textfs.json").read_bytes() == before
