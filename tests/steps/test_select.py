"""`textfs select`."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import SAMPLE, read_rows, write_files

from textfs_cli.selection.selectors import SELECTORS


def eight_documents(repeats=1):
    texts = ["rain " * repeats + "wheat", "rain wheat", "rain wheat", "wheat", "rain", "", "", ""]
    return write_files(
        "eight", {f"{'AB'[at // 4]}/{at}.txt": f"{text} soil" for at, text in enumerate(texts)}
    )


@pytest.mark.parametrize("repeats", [1, 10])
@pytest.mark.parametrize(
    ("method", "scores"), [("chi", [8, 2, 0]), ("ig", [1, 0.1887, 0]), ("mi", [1, 0.585, 0])]
)
def test_textbook_scores(textfs, method, scores, repeats):
    textfs("select", eight_documents(repeats), "--method", method, "-o", "f.csv")
    rows = read_rows("f.csv")
    assert [(row["rank"], row["term"], row["label"]) for row in rows] == [
        ("1", "wheat", "A"),
        ("2", "rain", "A"),
        ("3", "soil", ""),
    ]
    assert [float(row["score"]) for row in rows] == pytest.approx(scores, abs=5e-5)


def test_one_character_words_are_terms(textfs):
    textfs(
        "select",
        write_files("c", {"a/1.txt": "铅污染", "b/2.txt": "镉污染"}),
        "--method",
        "df",
        "-o",
        "f.csv",
    )
    assert {row["term"]: row["score"] for row in read_rows("f.csv")} == {"污染": "2", "铅": "1", "镉": "1"}


@pytest.mark.parametrize("method", SELECTORS)
def test_every_selector_gives_the_same_bytes_however_it_is_run(textfs, method):
    draw = random.Random(0)
    words = [first + second for first in "bcdfghjk" for second in ("ox", "ux", "ix", "az", "oz")]
    papers = [
        json.dumps({"label": "abc"[at % 3], "text": " ".join(draw.choices(words[at % 3 * 8 :][:24], k=12))})
        for at in range(30)
    ]
    write_files(".", {"1.jsonl": "\n".join(papers), "2.jsonl": "\n".join(reversed(papers))})
    for jobs in (1, 2):
        textfs("select", f"{jobs}.jsonl", "--method", method, "--top", 9, "--jobs", jobs, "-o", f"{jobs}.csv")
    assert Path("1.csv").read_bytes() == Path("2.csv").read_bytes()
    assert len({row["term"] for row in read_rows("1.csv")}) == 9


@pytest.mark.parametrize("method", sorted(SELECTORS.keys() - {"four-layer"}))
def test_top_shrinks_to_classes_of_one_document(textfs, method):
    corpus = write_files("c", {"a/1.txt": "wheat soil", "b/2.txt": "virus soil"})
    result = textfs("select", corpus, "--method", method, "--top", 50, "-o", "f.csv")
    terms = {row["term"]: row["label"] for row in read_rows("f.csv")}
    assert (terms["wheat"], terms["virus"]) == ("a", "b")
    assert "of the 50 asked for" in result.stderr


def test_turns_give_each_class_a_term(textfs):
    textfs("select", SAMPLE, "--method", "chi", "--combine", "turns", "--top", 4, "-o", "f.csv")
    assert len({row["label"] for row in read_rows("f.csv")}) == 4


def test_min_df_leaves_out_rare_terms(textfs):
    textfs("select", eight_documents(), "--method", "mi", "--min-df", 5, "-o", "f.csv")
    assert [row["term"] for row in read_rows("f.csv")] == ["soil"]


def test_only_some_selectors_work_without_labels(textfs):
    corpus = write_files("flat", {"1.txt": "wheat soil", "2.txt": "virus soil"})
    assert "no labels" in textfs("select", corpus, "-o", "f.csv", code=1).stderr
    textfs("select", corpus, "--method", "df", "-o", "f.csv")
    assert read_rows("f.csv")[0] == {"rank": "1", "term": "soil", "score": "2", "label": ""}


def test_a_corpus_without_terms_is_refused(textfs):
    corpus = write_files("c", {"a/1.txt": "。。。", "b/2.txt": "2019"})
    assert "has no terms" in textfs("select", corpus, "-o", "f.csv", code=1).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--combine", "max"], "rfe has no option combine"),
        (["--method", "chi", "--combine", "overall"], "max"),
    ],
)
def test_options_of_other_selectors_are_refused(textfs, options, message):
    assert message in textfs("select", eight_documents(), *options, "-o", "f.csv", code=2).stderr


def test_no_slow_library_is_imported(textfs):
    textfs("segment", eight_documents(), "-o", "c.parquet")
    script = (
        "import sys; from textfs_cli.cli.main import main; "
        "main('select c.parquet --method chi -o f.csv'.split(), standalone_mode=False); "
        "print({'pandas', 'sklearn', 'scipy.linalg'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stdout.strip() == b"set()"
