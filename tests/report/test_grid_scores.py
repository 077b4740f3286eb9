"""A comparison's files say what was left unclassified, and why an interval is missing."""

from pathlib import Path

from helpers import read_rows, write_files


def test_unclassified_documents_and_missing_intervals(textfs):
    words = ["wheat", "tea", "rice", "maize"]
    write_files("train", {f"{word}/{n}.txt": f"{word} {word} plot{n}" for word in words for n in range(3)})
    write_files("test", {f"{word}/new.txt": "zebra" if word == "tea" else word for word in words})
    config = 'train = "train"\ntest = "test"\nselectors = ["chi"]\ntop = [4]\nclassifiers = ["svm"]\n'
    write_files(".", {"grid.toml": config})
    textfs("compare", "grid.toml", "-o", "out", "-j", 1)
    (fold,), (cell,) = read_rows("out/results.csv"), read_rows("out/summary.csv")
    for row in (fold, cell):
        assert (row["unclassified"], round(float(row["micro_f1"]), 3)) == ("1", 0.857)
    assert (cell["macro_f1_low"], "4 of the 4 classes" in cell["interval_note"]) == ("", True)
    for name in ("tables.md", "tables.tex", "report.html"):
        text = Path("out", name).read_text(encoding="utf-8")
        assert all(said in text for said in ("Micro-F1", "misses: 1 of 4 documents", "4 of the 4 classes"))
