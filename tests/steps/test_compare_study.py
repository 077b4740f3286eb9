"""Several corpora, repeats, sweeps and other baselines, against scikit-learn and SciPy."""

import json
import pickle
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import read_rows, write_files
from scipy import stats
from selectolax.lexbor import LexborHTMLParser
from sklearn.metrics import accuracy_score, f1_score
from sklearn.svm import LinearSVC

from textfs_cli import __version__
from textfs_cli.loading.corpora import load_corpora
from textfs_cli.report import grid_files
from textfs_cli.report.grid_sheets import sheets
from textfs_cli.steps.compare.config import make_config
from textfs_cli.steps.compare.measure import measure
from textfs_cli.steps.compare.own_classifier import OwnClassifier
from textfs_cli.store.own_outputs import is_own_output
from textfs_cli.vectors.bigrams import count_with_bigrams, written_bigrams

OWN = """
def score(counts, labels, terms, layers, alpha=1):
    assert (sum(layers.values()) != counts).nnz == 0 and list(layers) == [1, 2, 3, 4]
    assert all(term.startswith("c") for term, n in zip(terms, layers[1].sum(axis=0)) if n)
    return alpha * layers[1].sum(axis=0) + layers[2].sum(axis=0)
"""
ONE = 'corpus = "a.jsonl"\nfolds = 3\n'
STUDY = """
corpus = ["a.jsonl", "b.jsonl", { path = "c.jsonl", name = "丙" }]
folds = 3
repeats = 2
top = 9
selectors = [{ method = "mine.py:score", alpha = 9, sweep = { alpha = [0, 9] } }, "df", "mi"]
"""


def records(seed):
    """A title's word gives the class four times in five, and the abstract says nothing."""
    chance = random.Random(seed)
    for number in range(60):
        hinted = number % 3 if chance.random() < 0.8 else chance.randrange(3)
        abstract = " ".join(f"w{chance.randrange(40)}x" for _ in range(15))
        title = f"c{hinted}t{chance.randrange(3)}"
        yield {"id": f"d{number}", "label": "甲乙丙"[number % 3], "title": title, "abstract": abstract}


@pytest.fixture
def compare(textfs, monkeypatch):
    monkeypatch.delitem(grid_files._TABLE_FILES, "tables.docx")
    corpora = {f"{name}.jsonl": "\n".join(map(json.dumps, records(name))) for name in "abc"}
    write_files(".", {**corpora, "mine.py": OWN})

    def run(config, *options, code=0):
        write_files(".", {"grid.toml": config})
        result = textfs("compare", "grid.toml", "-o", "out", "-j", 1, *options, code=code)
        return result.stderr if code else read_rows("out/results.csv")

    return run


def table(title):
    """The header, rows and note of the first Markdown table whose title starts so."""
    text = Path("out/tables.md").read_text("utf-8").replace("**", "").replace("\\", "")
    _, lines, note, *_ = text[text.index(f"### {title}") :].split("\n\n")
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines.splitlines())
    return header, rows, note


def test_the_figures_follow_from_the_prediction_files(compare):
    scores = {}
    for row in compare(STUDY):
        given = read_rows(Path("out", row["predictions"]))
        assert {line["repeat"] for line in given} == {row["repeat"]} and len(given) == 60
        sides = list(
            zip(*((r["label"], r["predicted"]) for r in given if r["fold"] == row["fold"]), strict=True)
        )
        macro, micro = (f1_score(*sides, labels=list("甲乙丙"), average=mean) for mean in ("macro", "micro"))
        ours = [float(row[name]) for name in ("accuracy", "macro_f1", "micro_f1", "unclassified")]
        assert ours == pytest.approx([accuracy_score(*sides), macro, micro, sides[1].count("")], abs=1e-5)
        scores.setdefault((row["corpus"], row["selector"]), []).append(macro)
    assert [len(runs) for runs in scores.values()] == [6] * 12

    for row in read_rows("out/summary.csv"):
        runs = scores[row["corpus"], row["selector"]]
        error = stats.sem(runs) * (1 + 6 / 2) ** 0.5
        theirs = np.mean(runs), np.std(runs, ddof=1), max(0, stats.t.ppf(0.025, 5, np.mean(runs), error))
        assert [float(row[f"macro_f1{end}"]) for end in ("", "_sd", "_low")] == pytest.approx(
            theirs, abs=1e-5
        )

    starred = set()
    for corpus in ("a", "b", "丙"):
        tests = [
            r
            for r in read_rows("out/significance.csv")
            if (r["corpus"], r["measure"]) == (corpus, "macro_f1")
        ]
        ts = [
            stats.ttest_rel(scores[corpus, name], scores[corpus, "score"]).statistic for name in ("df", "mi")
        ]
        p = 2 * stats.t.sf(np.abs(ts) / (1 + 6 / 2) ** 0.5, 5)
        holm = np.minimum(np.where(p == p.min(), 2 * p, np.maximum(p, 2 * p.min())), 1)
        assert [float(r[key]) for key in ("p", "p_holm") for r in tests] == pytest.approx(
            [*p, *holm], rel=1e-4
        )
        starred |= {(corpus, name) for name, value in zip(("df", "mi"), holm, strict=True) if value < 0.05}
    assert starred

    header, rows, note = table("Macro-F1 (%) by corpus")
    assert header == ["Selector", "Terms used", "a", "b", "丙", "Average rank"]
    assert [row[0] for row in rows] == ["score", "df", "mi"]
    means = np.array([[np.mean(scores[corpus, row[0]]) for corpus in header[2:5]] for row in rows])
    for (name, _, *cells, rank), ranks in zip(rows, stats.rankdata(-means, axis=0), strict=True):
        for corpus, cell in zip(header[2:5], cells, strict=True):
            runs = 100 * np.array(scores[corpus, name])
            assert cell == f"{runs.mean():.2f} ± {runs.std(ddof=1):.2f}" + "*" * ((corpus, name) in starred)
        assert rank == f"{ranks.mean():.2f}"
    statistic, p = stats.friedmanchisquare(*means)
    assert f"χ²(2) = {statistic:.2f}, p = {p:.4f}" in note and "layered weighting" in note
    by_class = {row[0]: row[1] for row in table("F1 by class")[1]}
    assert by_class["macro average"] == f"{100 * np.mean(scores['a', 'score']):.2f}"
    ranked = next(row for row in read_rows("out/ranks.csv") if row["measure"] == "macro_f1")
    assert float(ranked["p"]) == pytest.approx(p, rel=1e-4)
    assert all(is_own_output(path.read_bytes()) for path in Path("out").glob("[a-z]*.*"))


def test_a_repeat_is_the_run_with_a_later_seed(compare):
    def folds(row):
        return {line["doc"]: line["fold"] for line in read_rows(Path("out", row["predictions"]))}

    rows = compare(ONE + 'selectors = "all"\nrepeats = 2')
    first, second = folds(rows[0]), folds(rows[-1])
    assert first != second == folds(compare(ONE + 'selectors = "all"\nseed = 1')[0])


def test_corpora_may_be_divided_and_read_in_their_own_ways(compare):
    rows = compare(
        'corpus = [{ path = "a.jsonl", largest_classes = 2 }, { train = "b.jsonl", test = "c.jsonl" }]\n'
        'test_share = 0.25\nrepeats = 3\nclassifiers = ["svm", "nb"]\nselectors = "all"'
    )
    assert Counter(row["corpus"] for row in rows) == {"a": 6, "b": 2}
    assert len(read_rows(Path("out", rows[0]["predictions"]))) == 10
    tests = {row["corpus"]: row["test"] for row in read_rows("out/significance.csv")}
    assert tests == {"a": "corrected resampled t-test", "b": "randomisation test"}
    assert {row["kind"] for row in read_rows("out/ranks.csv")} == {"classifier"}


def test_everything_is_in_chinese(compare):
    write_files(".", {"list.txt": "c0t0\nc1t0\nc2t0\n"})
    config = STUDY.replace('"df", "mi"', '"list.txt", "bigrams"').replace("top = 9", "top = [5, 9]")
    compare('title = "对比"\n' + config, "--lang", "zh")
    page = LexborHTMLParser(Path("out/report.html").read_text("utf-8"))
    page.strip_tags(["style", "script", "code", "footer"])
    tables = Path("out/tables.md").read_text("utf-8").replace("&lt;", "").rpartition("<!--")[0]
    text = re.sub(r"predictions/\S+", "", page.body.text(separator=" ")) + tables
    names = {"score", "alpha", "list", "svm", "jsonl", "rjieba", "textfs", "Holm", "Friedman"}
    assert set(re.findall("[A-Za-z]{3,}", text.replace(__version__, ""))) == names
    assert "cross-validation" in read_rows("out/results.csv")[0]["settings"]


def test_a_sweep_gives_each_setting_as_if_listed_and_a_curve(compare):
    sweep = '{ method = "knn", sweep = { k = [1, 5], weighting = ["tfidf", "layered"] } }'
    swept = compare(ONE + f'selectors = "all"\nclassifiers = [{sweep}]')
    assert [row[1:3] for row in table("Macro-F1 (%) of knn by k, weighting")[1]] == [
        [k, weighting] for k in "15" for weighting in ("tfidf", "layered")
    ]
    curve = LexborHTMLParser(Path("out/figures/sweep-macro_f1-1-knn.svg").read_text("utf-8"))
    assert {"k", "all terms, weighting=tfidf"} <= {node.text() for node in curve.css("text")}
    assert sum(node.attrs["d"].count("h6m-3 0V") for node in curve.css("path")) == 4
    listed = compare(ONE + 'selectors = "all"\nweighting = "tfidf"\nclassifiers = [{method = "knn", k = 5}]')
    same = [row for row in swept if row["sweep"] == "k=5; weighting=tfidf"]
    assert [row["macro_f1"] for row in same] == [row["macro_f1"] for row in listed]


@pytest.mark.parametrize(
    ("entry", "baseline"),
    [
        ("sweep = { alpha = [0, 1, 9] }", "score alpha=1"),
        ("sweep = { alpha = [0, 9] }", "score alpha=0"),
        ("alpha = 4, sweep = { alpha = [0, 9] }", "score"),
    ],
)
def test_a_swept_baseline_is_never_chosen_by_its_score(compare, entry, baseline):
    compare(ONE + f'top = 9\nselectors = ["df", {{ method = "mine.py:score", {entry} }}]')
    assert {row["against"] for row in read_rows("out/significance.csv")} == {f"{baseline} 9 svm"}


def test_layers_dims_and_sizes_can_be_swept(compare):
    rows = compare(
        ONE + 'selectors = [{ method = "four-layer", sweep = { layers = [[1], [1, 2]], top = [9] } }]\n'
        'projections = [{ method = "lsa", sweep = { dims = [2, 3] } }]'
    )
    assert [(row["selector"], row["top"], row["dims"]) for row in rows[::3]] == [
        (f"four-layer layers={layers}", "9", dims) for layers in ([1], [1, 2]) for dims in "23"
    ]
    assert len(list(Path("out/figures").glob("sweep-macro_f1-*"))) == 3


def test_a_short_unchecked_list_is_marked_in_the_tables(compare):
    write_files(".", {"list.txt": "c0t0\nc1t0\nc2t0\n"})
    rows = compare(ONE + 'selectors = ["chi", "list.txt"]\ntop = [2, 9]')
    assert {(row["selector"], row["leak_checked"]) for row in rows} == {("chi", "1"), ("list", "0")}
    _, (chi, listed), note = table("Macro-F1 (%) by number")
    assert (chi[0], listed[0], listed[1].endswith("a"), listed[2][-1]) == ("chi", "list†", False, "a")
    assert "a = 3" in note and "† Unchecked" in note
    assert table("Mean scores")[1][-1][0] == "list + svm (3 features)†"
    for text in Path("out/tables.md").read_text("utf-8").split("### ")[1:]:
        assert ("†" in text.rpartition("|")[0]) and "† Unchecked" in text
    assert "list [unchecked for leaks]" in Path("out/figures/macro_f1-1-svm.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("rival", "said"),
    [
        ('"df"', "which is significant"),
        ('{ method = "chi", top = 12 }', "which could be chance"),
        ('{ method = "mine.py:score", alpha = 99 }', "tie for the best"),
    ],
)
def test_the_report_says_whether_the_best_leads(compare, rival, said):
    compare(ONE + f'top = 9\nrepeats = 2\nselectors = [{{ method = "mine.py:score", alpha = 50 }}, {rival}]')
    assert said in LexborHTMLParser(Path("out/report.html").read_text("utf-8")).css_first(".verdict").text()


def test_classifiers_from_scikit_learn(compare):
    config = ONE + (
        'selectors = "chi"\ntop = 9\nclassifiers = ["logistic", "sklearn.svm.LinearSVC", '
        '"sklearn.naive_bayes:GaussianNB", '
        '{ method = "sklearn.ensemble:RandomForestClassifier", n_estimators = 5 }]'
    )
    rows = compare(config)
    assert all(float(row["accuracy"]) > 0.5 for row in read_rows("out/summary.csv"))
    assert {row["against"] for row in read_rows("out/significance.csv")} == {"chi 9 logistic"}
    for path in Path("out/.textfs-cache").iterdir():
        path.unlink()
    assert compare(config) == rows


def test_an_own_classifier_is_always_run_again_and_reaches_workers(compare):
    code = (
        "from sklearn.dummy import DummyClassifier as D\nmake = lambda: D(strategy='constant', constant=%d)"
    )
    answers = []
    for number in (0, 1):
        write_files(".", {"model.py": code % number})
        (row, *_) = compare(ONE + 'selectors = "all"\nclassifiers = "model.py:make"')
        answers.append({line["predicted"] for line in read_rows(Path("out", row["predictions"]))})
    assert answers == [{"丙"}, {"乙"}]
    assert pickle.loads(pickle.dumps(OwnClassifier.load("model.py:make"))).make({}, 0).constant == 1


def test_bigrams_tell_word_order(compare):
    orders = {"first": "wheat follows maize", "second": "maize follows wheat"}
    write_files(
        "order", {f"{label}/{n}.txt": f"{text}, plot{n}" for label, text in orders.items() for n in range(6)}
    )
    rows = compare('corpus = "order"\nfolds = 2\nselectors = ["all", "bigrams"]\ntop = [1, 2]')
    words, pairs = (float(row["accuracy"]) for row in read_rows("out/summary.csv"))
    assert words < 0.7 and pairs == 1
    assert "wheat follows" in read_rows(Path("out", rows[-1]["predictions"]))[0]["deciding_terms"]


def test_bigram_counts_equal_the_obvious_ones(tmp_path):
    chance = random.Random(0)
    vocabulary = ["wheat", "maize", "soil", "rain", "the", ",", "7"]
    texts = [[chance.choice(vocabulary) for _ in range(30)] + ["soil"] for _ in range(12)]
    write_files(tmp_path, {f"{'ab'[n % 2]}/{n:02}.txt": " ".join(text) for n, text in enumerate(texts)})
    corpora = load_corpora([tmp_path / "a", tmp_path / "b"])
    for corpus, counts in zip(corpora, count_with_bigrams(corpora), strict=True):
        written = written_bigrams(corpus, counts.keys)
        for entry, row in zip(corpus.entries, counts.matrix().toarray(), strict=True):
            text = texts[int(entry.id[:2])]
            runs = (text[at : at + n] for n in (1, 2) for at in range(len(text) - n + 1))
            obvious = Counter(" ".join(run) for run in runs if set(run) <= set(vocabulary[:4]))
            assert {written[key]: n for key, n in zip(counts.keys, row, strict=True) if n} == obvious


def test_a_program_may_give_objects_for_names(compare):
    def frequent(counts, labels):
        return (counts > 0).sum(axis=0)

    rows = compare(
        ONE + 'selectors = "df"\ntop = 30\nclassifiers = [{method = "sklearn.svm:LinearSVC", C = 9}]'
    )
    (corpus,) = load_corpora([Path("a.jsonl")])
    keys = {"corpus": corpus, "folds": 3, "selectors": frequent, "top": 30, "classifiers": LinearSVC(C=9)}
    columns, found = sheets(measure(make_config(keys)))["results"]
    ours = [row[columns.index("macro_f1")] for row in found]
    assert ours == pytest.approx([float(row["macro_f1"]) for row in rows], abs=1e-5)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('corpus = ["a.jsonl", "./a.jsonl"]', "two corpora are called"),
        ('corpus = [{ name = "x" }]', "either path"),
        ('corpus = [{ path = "a.jsonl", nmae = "x" }]', "perhaps name"),
        ("corpus = []", "corpus is empty"),
        ('train = "a.jsonl"\ntest = "b.jsonl"\nrepeats = 2', "train and test are fixed"),
        (ONE + "repeats = 0", "repeats must be 1 or more"),
        (ONE + "repeats = 1000000", "100 or fewer"),
        (ONE + "sweep = { k = [1] }", "belongs to a method"),
        (ONE + 'classifiers = [{ method = "knn", sweep = { k = 3 } }]', "sweep must list values"),
        (ONE + 'classifiers = [{ method = "knn", sweep = { kk = [3] } }]', "perhaps k"),
        (ONE + 'classifiers = [{ method = "svm", sweep = { cost = [1, -1] } }]', "must be above 0"),
        (ONE + 'classifiers = "sklearn.svm:SVR"', "SVR is no classifier"),
        (ONE + 'classifiers = "sklearn.svm:Linear"', "LinearSVC"),
        (ONE + 'classifiers = [{ method = "sklearn.svm:SVC", kernel = "x" }]', "'kernel' parameter"),
        (ONE + 'selectors = [{ method = "four-layer", layers = [5] }]', "layer"),
        (ONE + 'selectors = [{ method = "mine.py:score", layers = [1] }]', "unknown score option"),
    ],
)
def test_a_bad_study_is_refused_before_any_work(compare, config, message):
    assert message in compare(config, code=2)
    assert not Path("out").exists()
