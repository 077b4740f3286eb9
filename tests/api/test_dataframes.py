"""Each DataFrame is its command's CSV."""

import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from frames import assert_same_table
from helpers import ROOT, SAMPLE
from sklearn.linear_model import RidgeClassifier

from textfs_cli import api
from textfs_cli.api import InputError


@pytest.fixture(scope="module")
def corpus():
    return api.load_corpus(SAMPLE)


@pytest.fixture(scope="module")
def halves(corpus):
    return api.split(corpus)


@pytest.fixture
def split_files(textfs):
    textfs("split", SAMPLE, "--train", "train.parquet", "--test", "test.parquet")
    return "--train", "train.parquet", "--test", "test.parquet"


def assert_same_folder(tables, folder, ignoring=()):
    files = list(Path(folder).glob("*.csv"))
    assert files
    for path in files:
        assert_same_table(tables[path.stem], path, ignoring)


def test_extract(textfs, corpus):
    textfs("extract", SAMPLE, "--top", 5, "--hide-keywords", "--count", "all", "-o", "out")
    tables = api.extract(corpus, 5, hide_keywords=True, count="all")
    assert_same_folder(tables, "out")
    assert_same_table(api.documents(corpus), "out/documents.csv")
    textfs("evaluate", "out", "-k", "3,5", "-o", "scores.csv")
    assert_same_table(api.evaluate({"out": tables}, k=[3, 5]), "scores.csv")
    anyones = pd.read_csv("out/keywords.csv")[["doc", "rank", "term"]]
    assert_same_table(api.evaluate({"out": anyones}, truth=corpus, k=(3, 5)), "scores.csv")
    with pytest.raises(InputError, match="truth"):
        api.evaluate(anyones)


def test_keywords_found_with_the_answers_in_view_are_not_scored(corpus):
    with pytest.raises(InputError, match="author keywords in view"):
        api.evaluate(api.extract(corpus).keywords, truth=corpus)


def test_cluster(textfs, corpus):
    textfs("cluster", SAMPLE, "-k", 4, "--seed", 3, "-o", "topics")
    tables = api.cluster(corpus, 4, seed=3)
    assert_same_folder(tables, "topics")
    textfs("evaluate", "topics", "-o", "scores.csv")
    assert_same_table(api.evaluate({"topics": tables.assignments}), "scores.csv")


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ([], {}),
        (
            ["--method", "chi", "--top", 40, "--min-df", 2],
            {"method": "chi", "top": np.int64(40), "min_df": 2},
        ),
        (["--method", "four-layer", "--layers", "1,2"], {"method": "four-layer", "layers": (1, 2)}),
    ],
)
def test_select(textfs, split_files, halves, arguments, options):
    textfs("select", "train.parquet", *arguments, "-o", "command.csv")
    features = api.select(halves[0], **options)
    assert_same_table(features, "command.csv")
    api.save_features(features, "python.csv")
    for ending in (".csv", ".csv.textfs.json"):
        assert Path("python" + ending).read_bytes() == Path("command" + ending).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "options"),
    [([], {}), (["--classifier", "knn", "-k", 3, "--weighting", "tfidf"], {"classifier": "knn", "k": 3})],
)
def test_classify(textfs, split_files, halves, arguments, options):
    options = options and options | {"weighting": "tfidf"}
    textfs("classify", *split_files, *arguments, "-o", "p.csv", "--save-model", "command.npz")
    assert_same_table(api.classify(*halves, save_model="python.npz", **options), "p.csv")
    assert Path("python.npz").read_bytes() == Path("command.npz").read_bytes()
    assert_same_table(api.classify(test=halves[1], model="command.npz"), "p.csv")
    loaded_apart = api.load_corpus("train.parquet"), api.load_corpus("test.parquet")
    assert_same_table(api.classify(*loaded_apart, **options), "p.csv")
    assert_same_table(api.classify(halves[0], "test.parquet", **options), "p.csv")


def test_classify_by_a_projection(textfs, split_files, halves):
    textfs("project", "train.parquet", "-o", "axes.npz")
    textfs("classify", *split_files, "--projection", "axes.npz", "-o", "p.csv")
    assert_same_table(api.classify(*halves, projection="axes.npz"), "p.csv")


def test_classify_by_the_names_of_classes(textfs, corpus):
    Path("classes.txt").write_text("农业,小麦,土壤\n医学,患者\n经济\n计算机,算法", "utf-8")
    textfs("classify", "--classes", "classes.txt", "--test", SAMPLE, "-o", "p.csv")
    classes = {"农业": ["小麦", "土壤"], "医学": "患者", "经济": [], "计算机": ("算法",)}
    for given in (classes, "classes.txt"):
        assert_same_table(api.classify(test=corpus, classes=given), "p.csv")


def test_evaluate_and_its_tests(textfs, split_files, halves):
    textfs("select", "train.parquet", "--top", 4, "-o", "f.csv")
    textfs("classify", *split_files, "--features", "f.csv", "-o", "few.csv")
    textfs("classify", *split_files, "-o", "all.csv")
    both = {"few.csv": api.classify(*halves, features="f.csv"), "all.csv": api.classify(*halves)}
    textfs("evaluate", *both, "-o", "scores.csv")
    assert_same_table(api.evaluate(both), "scores.csv")
    assert_same_table(api.evaluate(list(both)), "scores.csv")
    printed = textfs("evaluate", *both, "--format", "json").stdout
    (test,) = json.loads(printed.splitlines()[0])["tests"]
    tests = api.paired_tests(both, "all.csv").set_index("measure")
    assert tests.pop("against").tolist() == [test.pop("against")] * len(test)
    assert tests.drop(columns="file").to_dict("index") == test


def test_compare_writes_nothing_unless_asked(textfs, corpus, monkeypatch):
    shutil.copytree(SAMPLE, "papers")
    Path("comparison.toml").write_text('corpus = "papers"\nselectors = ["chi", "ig"]\ntop = [20]\nfolds = 2')
    textfs("compare", "comparison.toml", "-o", "out", "--lang", "zh")
    before = set(Path().rglob("*"))
    keys = {"selectors": ("chi", "ig"), "top": np.array([20]), "folds": 2}
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "tempdir", "nowhere")
        results = [api.compare("comparison.toml", jobs=1), api.compare(corpus={"papers": corpus}, **keys)]
    assert set(Path().rglob("*")) == before
    results.append(api.compare("comparison.toml", output="mine", lang="zh"))
    assert Path("mine/tables.md").read_bytes() == Path("out/tables.md").read_bytes()
    for tables in results:
        timed = [name for name in tables.timings if name.endswith("_seconds")]
        assert_same_folder(tables, "out", timed)


def test_compare_takes_objects(corpus, halves):
    def frequent(counts, labels):
        return counts.sum(axis=0)

    papers = api.documents(corpus)[["title", "abstract", "label"]]
    keys = {"selectors": [frequent, "chi"], "classifiers": [RidgeClassifier(alpha=2)], "top": 30}
    tables = api.compare(corpus={"whole": corpus, "abstracts": papers}, folds=2, **keys)
    assert tables.summary["corpus"].tolist() == ["whole", "whole", "abstracts", "abstracts"]
    assert set(tables.ranks["selector"]) == {"frequent", "chi"}

    features = api.select(halves[0], "chi", 30)
    selectors = ["chi", {"method": features, "name": "mine"}]
    summary = api.compare(train=halves[0], test=halves[1], selectors=selectors, top=30).summary
    assert summary["macro_f1"].nunique() == 1
    assert summary["leak_checked"].tolist() == [1, 1]


def test_a_config_takes_other_corpora_but_no_other_keys(corpus):
    config = ROOT / "configs/paper3.toml"
    with pytest.raises(InputError, match="set folds there"):
        api.compare(config, corpus=corpus, folds=3)
    with pytest.raises(InputError, match="loaded with another --stop-words"):
        api.compare(corpus=corpus, stop_words=["小麦"])


@pytest.mark.parametrize(
    "derive",
    [
        lambda table: table,
        lambda table: table.head(20),
        lambda table: table[table["score"] > 0].sort_values("term")["term"],
        lambda table: [table.copy(), "小麦"],
    ],
)
def test_features_chosen_on_the_test_set_are_refused(corpus, halves, derive):
    with pytest.raises(InputError, match="was fitted on 20 documents of the test corpus"):
        api.classify(*halves, features=derive(api.select(corpus, "chi", 50)))


def test_the_leak_guard_holds_in_extract_compare_and_saved_files(textfs, split_files, corpus, halves):
    features = api.extract(corpus).features
    api.save_features(features.head(30), "saved.csv")
    features.to_parquet("features.parquet")
    for given in (features, "saved.csv", pd.read_parquet("features.parquet")):
        with pytest.raises(InputError, match="inflate"):
            api.classify(*halves, features=given)
    with pytest.raises(InputError, match="inflate"):
        api.compare(corpus=corpus, selectors=[features])
    assert (
        "inflate" in textfs("classify", *split_files, "--features", "saved.csv", "-o", "p.csv", code=1).stderr
    )


def test_a_plain_list_is_said_to_be_unchecked(halves, caplog):
    features = api.select(halves[0], "chi", 30)
    expected = api.classify(*halves, features=features)
    assert "not checked for leaks" not in caplog.text
    assert api.classify(*halves, features=list(features["term"])).equals(expected)
    assert "not checked for leaks" in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: api.select(c, top=0), "top must be at least 1"),
        (lambda c: api.select(c, "chi", 2.5), "whole number"),
        (lambda c: api.select(c, "chi", theta=1), "no option theta"),
        (lambda c: api.select(c, "chi", min_df="2"), "min_df must be"),
        (lambda c: api.cluster(c, 0), "k must be at least 1"),
        (lambda c: api.extract(c, count="ours"), "unknown count"),
        (lambda c: api.split(c, 20), "between 0 and 1"),
        (lambda c: api.classify(c), "give test"),
        (lambda c: api.classify(c, c, features=[]), "no terms"),
        (lambda c: api.classify(c, c, cost=0), "cost"),
        (lambda c: api.classify(c, c, weighting="bm"), "unknown weighting"),
        (lambda c: api.classify(test=c, model="m.npz", classifier="nb"), "cannot go with model"),
        (lambda c: api.classify(test=c, model="m.npz"), "m.npz"),
        (lambda c: api.classify(test=c, classes=["农业"]), "two classes"),
        (lambda c: api.evaluate(api.documents(c)), "nothing to score"),
        (lambda c: api.evaluate(c), "no table"),
        (lambda c: api.compare(c), "corpus="),
        (lambda c: api.compare(corpus=c, selector="chi"), "perhaps selectors"),
    ],
)
def test_bad_arguments_are_refused(corpus, call, message):
    with pytest.raises(InputError, match=message):
        call(corpus)
