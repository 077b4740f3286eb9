import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import SAMPLE, read_rows, write_files

from textfs_cli.core.tokeniser import Tokeniser
from textfs_cli.store.own_outputs import is_own_output
from textfs_cli.store.provenance import Provenance, write_sidecar

PREDICTIONS = """doc,label,predicted,score,seen_in_training
1,农业,农业,0.9,1
2,农业,农业,0.8,0
3,农业,,,0
4,医学,医学,0.7,0
5,医学,经济,0.6,0
6,医学,农业,0.5,0
7,,农业,0.5,0
"""


@pytest.fixture
def scores(textfs):
    def run(*arguments):
        return list(map(json.loads, textfs("evaluate", *arguments, "--format", "json").stdout.splitlines()))

    write_files(".", {"p.csv": PREDICTIONS})
    return run


def predictions(right, documents=60, copies=1, order=iter):
    rows = [
        f"{n}-{copy},{'ab'[n % 2]},{'ab'[(n + (n >= right)) % 2]},{f'{n}-0' if copy else ''}\n"
        for n in range(documents)
        for copy in range(copies)
    ]
    return "doc,label,predicted,copy_of\n" + "".join(order(rows))


def test_empty_and_foreign_predictions_are_misses(scores):
    (record,) = scores("p.csv")
    assert (record["file"], record["documents"], record["accuracy"], record["unlabelled"]) == (
        "p.csv",
        6,
        0.5,
        1,
    )
    assert record["classes"]["医学"] == pytest.approx(
        {"precision": 1, "recall": 1 / 3, "f1": 0.5, "support": 3}
    )
    assert list(record["classes"]) == ["农业", "医学"]
    assert record["macro"] == pytest.approx({"precision": 5 / 6, "recall": 0.5, "f1": 7 / 12})
    assert record["confusion"]["counts"] == [[2, 0, 1, 0], [1, 1, 0, 1]]
    assert (record["unseen"]["documents"], record["unseen"]["accuracy"]) == (5, 0.4)


def test_unseen_when_none_or_all_were_seen(scores):
    write_files(
        ".", {"none.csv": "label,predicted\na,a\n", "all.csv": "label,predicted,seen_in_training\na,a,TRUE\n"}
    )
    none, every = scores("none.csv") + scores("all.csv")
    assert (none["unseen"]["accuracy"], every["unseen"]["documents"], every["unseen"]["accuracy"]) == (
        1,
        0,
        None,
    )


def test_the_table_has_classes_averages_and_confusions(textfs, scores):
    result = textfs("evaluate", "p.csv")
    lines = [line.split() for line in result.stdout.splitlines()]
    assert ["医学", "3", "100.00", "33.33", "50.00"] in lines
    assert ["macro", "average", "6", "83.33", "50.00", "58.33"] in lines
    assert ["农业", "2", "0", "1", "0"] in lines
    assert "without copies of training documents" in result.stdout
    assert "left out 1 row with no true label" in result.stderr


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("s.txt", b"Scores (%)"),
        ("s.json", b'{"file": "p.csv"'),
        ("s.csv", b"\xef\xbb\xbffile,class,precision,recall,f1,support"),
        ("s.md", b"| File |"),
        ("s.tex", b"\\toprule"),
        ("s.HTML", b"<table>"),
        ("s.docx", b"word/document.xml"),
    ],
)
def test_the_suffix_chooses_the_format(textfs, scores, name, mark):
    assert textfs("evaluate", "p.csv", "-o", name).stdout == ""
    assert mark in Path(name).read_bytes()
    assert is_own_output(Path(name).read_bytes())


def test_csv_rows(textfs, scores):
    textfs("evaluate", "p.csv", "-o", "s.out", "--format", "csv")
    rows = {(row["subset"], row["class"]): row for row in read_rows("s.out")}
    assert (rows["all", "医学"]["f1"], rows["unseen", "(macro)"]["accuracy"]) == ("0.5", "0.4")


def test_files_are_paired_by_document(textfs, scores):
    files = {"a.csv": predictions(58), "b.csv": predictions(30, order=reversed), "c.csv": predictions(57)}
    write_files(".", files)
    first, *_, apart = scores(*files, "p.csv")
    worse, close = first["tests"]
    assert (worse["against"], worse["accuracy"]["difference"]) == ("b.csv", pytest.approx(28 / 60))
    assert worse["macro_f1"]["p_holm"] == pytest.approx(3 * worse["macro_f1"]["p"])
    assert worse["macro_f1"]["p_holm"] < 0.001
    assert (close["accuracy"]["p_holm"], apart["tests"]) == (1, [])
    assert [len(record["tests"]) for record in scores("a.csv", "c.csv", "--baseline", "b.csv")] == [2, 1, 1]
    assert "Holm-corrected for 3 comparisons" in textfs("evaluate", *files).stdout


def test_copies_do_not_narrow_an_interval(scores):
    write_files(".", {"once.csv": predictions(45), "copied.csv": predictions(45, copies=9)})
    once, copied = scores("once.csv", "copied.csv")
    for measure, interval in once["intervals"].items():
        assert copied["intervals"][measure] == pytest.approx(interval)
    assert once["intervals"]["accuracy"] == pytest.approx([0.627, 0.85], abs=0.005)


def test_a_file_saved_by_excel_scores_the_same(scores):
    write_files(".", {"saved.csv": PREDICTIONS.replace(",", ";").replace("\n", "\r\n").encode("utf-16")})
    assert scores("saved.csv")[0]["classes"] == scores("p.csv")[0]["classes"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("doc,label,predicted\n", "no rows"),
        ("doc,label,predicted\n1,,a\n", "no true labels"),
        ("doc,label,guess\n1,a,a\n", "nothing to score"),
        ("doc,label,predicted,predicted\n1,a,a,b\n", "two columns are named predicted"),
        ("doc,label,predicted,seen_in_training\n1,a,a,maybe\n", "write 1 or 0"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(textfs, content, message):
    write_files(".", {"bad.csv": content})
    error = textfs("evaluate", "bad.csv", "-o", "s.csv", code=1).stderr
    assert "bad.csv" in error
    assert message in error
    assert not Path("s.csv").exists()


def test_bad_outputs_are_refused(textfs, scores):
    assert "is an input" in textfs("evaluate", "p.csv", "-o", "./p.csv", code=2).stderr
    assert "--format" in textfs("evaluate", "p.csv", "-o", "s.out", code=2).stderr


def extract_folder(**options):
    keywords = "doc,label,rank,term,layer\n" + "".join(
        f"a,,{n},{'svm' if n == 6 else n}\n" for n in range(10, 1, -1)
    )
    documents = "doc,status,author_keywords\na,ok,SVM;小麦;水稻\nb,ok,医学\nc,ok,\nd,skipped,土壤\n"
    write_files("out", {"keywords.csv": keywords + "a,,1,小麦\nc,,1,土壤\n", "documents.csv": documents})
    write_sidecar(Path("out/features.csv"), Provenance({}, Tokeniser(), options))


def test_keywords_against_the_authors(scores):
    extract_folder(hide_keywords=True, top=10)
    (record,) = scores("out")
    assert (record["documents"], record["without_keywords"]) == (2, 1)
    assert record["at_5"] == pytest.approx({"precision": 1 / 10, "recall": 1 / 6, "f1": 1 / 8})
    assert record["at_10"]["f1"] == pytest.approx(2 / 13)


def test_keywords_that_were_in_view_are_refused(textfs):
    extract_folder(hide_keywords=False, top=10)
    assert "--hide-keywords" in textfs("evaluate", "out", code=1).stderr


def test_clusters_beside_predictions(textfs, scores):
    write_files("topics", {"assignments.csv": "doc,label,cluster\n1,a,1\n2,a,1\n3,b,1\n4,b,2\n5,,2\n"})
    folder, _, file = scores("topics", "p.csv", "topics/assignments.csv")
    assert (folder["documents"], folder["purity"], folder["adjusted_rand"]) == (4, 0.75, 0)
    assert folder["nmi"] == file["nmi"] == pytest.approx(0.3437, abs=1e-4)
    assert "0.3437" in textfs("evaluate", "topics", "p.csv").stdout


def test_no_heavy_library_is_imported(scores):
    run = [sys.executable, "-X", "importtime", "-m", "textfs_cli", "evaluate", "p.csv"]
    lines = subprocess.run(run, capture_output=True, encoding="utf-8", check=True).stderr.splitlines()
    assert not {line.split()[-1] for line in lines} & {
        "scipy",
        "sklearn",
        "pandas",
        "pyarrow",
        "jinja2",
        "docx",
    }


def test_folders_as_extract_and_cluster_write_them(textfs, scores):
    textfs("extract", SAMPLE, "--hide-keywords", "--top", 10, "-o", "hidden")
    textfs("cluster", SAMPLE, "-k", 4, "-o", "topics")
    keywords, clusters = scores("hidden", "topics")
    assert keywords["at_10"]["recall"] > keywords["at_5"]["recall"] > 0.1
    assert (clusters["documents"], clusters["clusters"]) == (40, 4)
    textfs("extract", SAMPLE, "-o", "shown")
    assert "--hide-keywords" in textfs("evaluate", "shown", code=1).stderr
