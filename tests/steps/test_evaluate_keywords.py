"""Anyone's keyword table against a corpus's author keywords."""

import json
from pathlib import Path

import pytest
from helpers import SAMPLE, write_files

GOLD = {"a": ["Neural Networks", "C++", "real-time control", "OS"], "b": ["特征选择", "LDA模型"], "c": []}


def write_truth(gold, name="truth.jsonl", titles=None):
    papers = (
        {"id": doc, "title": f"Wheat {title}", "abstract": f"Yield of plot {title}.", "keywords": keywords}
        for title, (doc, keywords) in zip(titles or gold, gold.items(), strict=True)
    )
    write_files(".", {name: "".join(json.dumps(paper) + "\n" for paper in papers)})


def write_table(name, lists):
    rows = (f"{doc},{rank},{term}\n" for doc, terms in lists.items() for rank, term in enumerate(terms, 1))
    write_files(".", {name: "doc,rank,term\n" + "".join(rows)})


@pytest.fixture
def scores(textfs):
    def run(*arguments):
        result = textfs("evaluate", *arguments, "--truth", "truth.jsonl", "--format", "json")
        return list(map(json.loads, result.stdout.splitlines()))

    write_truth(GOLD)
    return run


def test_exact_and_stemmed_matches_at_any_k(scores):
    lists = {"a": ["c", "neural network", "real time control", "o"], "b": ["模型", "特徵選擇", "ＬＤＡ 模型"]}
    write_table("t.csv", lists)
    (exact,), (stem,) = scores("t.csv", "-k", "2,4"), scores("t.csv", "-k", 2, "-k", 4, "--match", "stem")
    assert (exact["documents"], exact["without_keywords"], exact["warning"]) == (2, 1, None)
    assert exact["at_4"] == pytest.approx({"precision": 1 / 8, "recall": 1 / 4, "f1": 1 / 6})
    assert stem["at_2"]["f1"] == pytest.approx((1 / 3 + 1 / 2) / 2)
    assert stem["at_4"]["f1"] == pytest.approx((1 / 2 + 2 / 3) / 2)


def test_stems_are_porters(scores):
    write_truth({"a": ["generalization"]})  # Snowball's later English stemmer keeps these two apart
    write_table("t.csv", {"a": ["generator"]})
    assert scores("t.csv", "-k", 1, "--match", "stem")[0]["at_1"]["f1"] == 1


def test_inflections_take_one_place(scores):
    write_table("t.csv", {"a": ["neural network", "neural networks", "C++."]})
    assert scores("t.csv", "-k", 2, "--match", "stem")[0]["at_2"]["precision"] == 1 / 2


def test_a_missing_paper_scores_nothing(textfs, scores):
    write_table("t.csv", {"b": ["特征选择"]})
    (record,) = scores("t.csv", "-k", 1)
    assert (record["documents"], record["missing"], record["at_1"]["precision"]) == (2, 1, 0.5)
    assert "0 for 1 missing paper" in textfs("evaluate", "t.csv", "--truth", "truth.jsonl").stdout


def test_files_get_paired_tests(textfs, scores):
    write_truth({f"p{n}": ["wheat", "rice"] for n in range(30)})
    for name, right in {"good.csv": 28, "close.csv": 27, "poor.csv": 5}.items():
        write_table(name, {f"p{n}": ["wheat" if n < right else "tea"] for n in range(30)})
    good, _, poor = scores("good.csv", "close.csv", "poor.csv", "-k", 1)
    close, far = (test["at_1"] for test in good["tests"])
    assert (close["p_holm"], far["p_holm"] < 0.001) == (1, True)
    assert far["difference"] == -poor["tests"][0]["at_1"]["difference"] == pytest.approx(23 / 30 * 2 / 3)
    assert [len(one["tests"]) for one in scores("good.csv", "close.csv", "--baseline", "poor.csv")] == [
        2,
        1,
        1,
    ]
    assert "Holm" in textfs("evaluate", "good.csv", "poor.csv", "--truth", "truth.jsonl").stdout


def test_keywords_in_view_never_score_silently(textfs):
    textfs("extract", SAMPLE, "-o", "shown")
    assert "--hide-keywords" in textfs("evaluate", "shown", "--truth", SAMPLE, code=1).stderr
    Path("shown/keywords.csv").rename("moved.csv")
    for format in ("table", "json", "csv"):
        result = textfs("evaluate", "moved.csv", "--truth", SAMPLE, "--format", format)
        assert "probably saw them" in result.stdout
        assert "probably saw them" in result.stderr


def test_a_folder_scores_the_same_against_its_corpus(textfs):
    textfs("extract", SAMPLE, "--hide-keywords", "-o", "out")
    alone = textfs("evaluate", "out").stdout
    assert textfs("evaluate", "out", "--truth", SAMPLE).stdout == alone
    assert "probably" not in alone


def test_a_truth_whose_rows_have_moved_is_refused(textfs, scores):
    textfs("extract", "truth.jsonl", "--hide-keywords", "-o", "out")
    write_truth(GOLD, "moved.jsonl", titles="bca")
    assert "another paper" in textfs("evaluate", "out", "--truth", "moved.jsonl", code=1).stderr


@pytest.mark.parametrize(
    ("table", "options", "code", "message"),
    [
        ("doc,rank,term\na,1,x\n", [], 1, "add --truth"),
        ("doc,rank,term\na.txt,1,x\n", ["--truth", "truth.jsonl"], 1, "the same ids"),
        ("doc,rank,term\na,nan,x\n", ["--truth", "truth.jsonl"], 1, "not a number"),
        ("doc,rank,term\na,1,x\n,2,y\n", ["--truth", "truth.jsonl"], 1, "has no doc"),
        ("doc,rank,term\na,1,x\n", ["-k", "5,0"], 2, "-k"),
        ("doc,rank,term\na,1,x\n", ["--truth", "truth.jsonl", "-o", "truth.jsonl"], 2, "is an input"),
        ("label,predicted\na,a\n", ["--match", "stem"], 2, "are for keywords"),
    ],
)
def test_bad_input_is_named(textfs, scores, table, options, code, message):
    write_files(".", {"t.csv": table})
    assert message in textfs("evaluate", "t.csv", *options, code=code).stderr
