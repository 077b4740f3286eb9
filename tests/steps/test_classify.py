"""`textfs classify` and `textfs project`, with their feature lists, saved files and guards."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import SAMPLE, read_rows, write_files

from textfs_cli.classifiers.methods import CLASSIFIERS
from textfs_cli.vectors.projections import PROJECTIONS

TRAIN = {"A/1.txt": "wheat soil", "A/2.txt": "wheat rain", "B/3.txt": "virus cell", "B/4.txt": "virus drug"}
TEST = {"A/5.txt": "wheat soil rain", "B/6.txt": "virus drug cell"}


@pytest.fixture
def classify(textfs):
    """Classify the folder `test` by the folder `train`, and give the rows, or the message of a failure."""
    write_files("train", TRAIN)
    write_files("test", TEST)

    def run(*options, train="train", test="test", code=0):
        source = [] if "--model" in options else ["--train", train]
        Path("p.csv").unlink(missing_ok=True)
        run.stderr = textfs("classify", *source, "--test", test, *options, "-o", "p.csv", code=code).stderr
        assert Path("p.csv").exists() == (code == 0)
        return run.stderr if code else read_rows("p.csv")

    return run


def column(rows, name="predicted"):
    return [row[name] for row in rows]


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_documents_with_no_known_term_get_no_prediction(classify, classifier):
    train = write_files("two", {"农业/a.txt": "wheat", "医学/b.txt": "virus"})
    test = write_files("new", {"1.txt": "", "2.txt": "。。。", "3.txt": "galaxy", "4.txt": "virus"})
    rows = classify("--classifier", classifier, train=train, test=test)
    assert column(rows, "doc") == ["1.txt", "2.txt", "3.txt", "4.txt"]
    assert column(rows) == ["", "", "", "医学"]
    assert column(rows, "deciding_terms") == ["", "", "", "virus"]
    assert "3 documents with no known term" in classify.stderr


def test_characters_help_but_are_not_terms(classify):
    train = write_files("metals", {"a/1.txt": "铅污染，小麦", "b/2.txt": "镉污染，病毒"})
    texts = ["铅污染", "镉污染", "麦田污染", "毒素污染", "麦田"]
    test = write_files("new", {f"{at}.txt": text.replace("污", "，污") for at, text in enumerate(texts)})
    assert column(classify(train=train, test=test)) == ["a", "b", "a", "b", ""]


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_class_of_one_document_can_win(classify, classifier):
    train = write_files("skewed", TRAIN | {"C/5.txt": "galaxy star moon"})
    test = write_files("new", {"1.txt": "galaxy"})
    assert column(classify("--classifier", classifier, train=train, test=test)) == ["C"]


def test_the_defaults_classify_the_sample_corpus(textfs, classify):
    textfs("split", SAMPLE, "--train", "a.parquet", "--test", "b.parquet", "--test-share", 0.25)
    rows = classify(train="a.parquet", test="b.parquet")
    assert sum(row["label"] == row["predicted"] for row in rows) >= 0.8 * len(rows)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("space", [[], ["--features", "f.csv"], ["--projection", "s.npz"]])
def test_a_saved_model_gives_the_same_predictions(textfs, classify, classifier, space):
    textfs("select", "train", "--top", 4, "-o", "f.csv")
    textfs("project", "train", "--features", "f.csv", "-o", "s.npz")
    rows = classify("--classifier", classifier, *space, "--save-model", "m.npz")
    assert column(rows) == ["A", "B"]
    assert [terms.split(";")[0] for terms in column(rows, "deciding_terms")] == ["wheat", "virus"]
    assert classify("--model", "m.npz") == rows


def test_a_model_does_not_depend_on_the_test_corpus_or_the_jobs(classify):
    classify("--save-model", "1.npz", "--jobs", 1, train=SAMPLE)
    classify(
        "--save-model", "2.npz", "--jobs", 2, train=SAMPLE, test=write_files("new", {"1.txt": "银河 麦"})
    )
    assert Path("1.npz").read_bytes() == Path("2.npz").read_bytes()


def test_a_model_brings_its_tokeniser(textfs, classify):
    write_files(".", {"same.txt": "virus, phage", "stop.txt": "rain", "new/1.txt": "phage"})
    classify("--synonyms", "same.txt", "--save-model", "m.npz")
    assert column(classify("--model", "m.npz", test="new")) == ["B"]
    assert "--stop-words" in classify("--model", "m.npz", "--stop-words", "stop.txt", code=1)
    textfs("segment", "new", "--segmenter", "whitespace", "-o", "new.parquet")
    assert "--segmenter" in classify("--model", "m.npz", test="new.parquet", code=1)


def test_damaged_newer_and_mistaken_files_are_refused_by_name(textfs, classify):
    classify("--save-model", "m.npz")
    whole = Path("m.npz").read_bytes()
    for broken in (b"", whole[:100], whole[:-30], whole.replace(b"wheat", b"wheal"), b"rank,term"):
        Path("bad.npz").write_bytes(broken)
        assert "bad.npz is truncated" in classify("--model", "bad.npz", code=1)
    with np.load("m.npz") as arrays:
        header = json.dumps(json.loads(arrays["header"].tobytes()) | {"format": 99}).encode()
        np.savez("new.npz", **{**arrays, "header": np.frombuffer(header, np.uint8)})
    assert "new.npz has the newer model format" in classify("--model", "new.npz", code=1)
    assert "m.npz is a model file" in classify("--projection", "m.npz", code=1)
    assert "m.npz is not a list of terms" in classify("--features", "m.npz", code=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "m.npz", "--train", "train"], "either --train or --model"),
        (["--model", "m.npz", "--classifier", "knn"], "leave out --classifier"),
        (["--save-model", "train"], "train is an input"),
        (["-k", 3], "svm has no option k"),
        (["--cost", "nan"], "--cost must be"),
        (["--projection", "s.npz", "--weighting", "tfidf"], "brings its own weighting"),
    ],
)
def test_options_that_do_not_go_together(classify, options, message):
    assert message in classify(*options, code=2)


@pytest.mark.parametrize("method", PROJECTIONS)
def test_projections_keep_two_classes_apart(textfs, classify, method):
    textfs("project", "train", "--method", method, "--weighting", "tfidf", "-o", "s.npz")
    assert column(classify("--projection", "s.npz", "--classifier", "knn", test=write_files("t", TEST))) == [
        "A",
        "B",
    ]


@pytest.mark.parametrize("method", ["scatter", "lda"])
def test_one_supervised_dimension_separates_sparse_text(textfs, classify, method):
    assert "1 dimension" in textfs("project", "train", "--method", method, "--dims", 1, "-o", "s.npz").stderr
    classify("--projection", "s.npz", "--classifier", "knn", "--save-model", "m.npz")
    with np.load("m.npz") as model:
        points, classes = model["points"], model["classes"]
    assert points.shape == (4, 1)
    assert (points[classes == 0] * points[classes == 1].T < 0).all()


def test_lda_says_how_many_dimensions_the_classes_allow(textfs, classify):
    result = textfs("project", "train", "--method", "lda", "--dims", 2, "-o", "s.npz", code=1)
    assert "2 classes allow at most 1" in result.stderr


def test_a_projection_refuses_other_features(textfs, classify):
    write_files(".", {"a.txt": "wheat\nvirus\nmoon", "b.txt": "soil\ncell"})
    textfs("project", "train", "--features", "a.txt", "-o", "s.npz")
    assert column(classify("--projection", "s.npz", "--features", "a.txt")) == ["A", "B"]
    assert "other features" in classify("--projection", "s.npz", "--features", "b.txt", code=1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("words.txt", "\ufeffWheats\r\nＶＩＲＵＳ\r\nmoon\r\n"),
        ("words.csv", "term\nwheat\nvirus\nmoon\n"),
        ("edited.csv", "My terms\n\nRank;Term;Score\n1;wheat;2\n2;virus;1\n3;moon;0\n"),
        (
            "layers.csv",
            "doc,label,layer,term,score\n1,A,1,wheat,1\n2,A,1,wheat,1\n3,B,2,virus,1\n3,B,2,moon,1\n",
        ),
        ("itemsets.csv", "label,items,size,count,support\nA,moon;wheat,2,2,1\nB,virus,1,2,1\n"),
        ("clusters.csv", "cluster,size,terms\n1,2,wheat; moon\n2,2,virus\n"),
    ],
)
def test_features_come_from_any_list_of_terms(classify, name, content):
    rows = classify("--features", write_files(".", {name: content}) / name)
    assert "Matched 2 of 3 features" in classify.stderr
    assert column(rows) == ["A", "B"]


def test_lists_are_united_and_phrases_match_runs_of_tokens(classify):
    train = write_files("t", {"a/1.txt": "支持向量机", "b/2.txt": "Random forests", "c/3.txt": "向量 forest"})
    test = write_files(
        "new", {"1.txt": "用支持向量机", "2.txt": "a random-forest", "3.txt": "forest, random"}
    )
    write_files(".", {"a.txt": "支持向量機", "b.txt": "random forest\n支持向量机"})
    rows = classify("--features", "a.txt", "--features", "b.txt", train=train, test=test)
    assert column(rows) == ["a", "b", ""]
    assert rows[1]["deciding_terms"] == "random forest"
    assert "Matched 2 of 2" in classify.stderr
    assert "No document of c" in classify.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("moon", "none of the 1 feature"),
        ("", "no terms"),
        ("doc,label,predicted,score,seen_in_training\n", "no column of terms"),
    ],
)
def test_features_that_match_nothing_are_refused(classify, content, message):
    assert message in classify("--features", write_files(".", {"f.csv": content}) / "f.csv", code=1)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_features_of_one_class_predict_that_class(classify, classifier):
    features = write_files(".", {"f.txt": "wheat"}) / "f.txt"
    assert column(classify("--features", features, "--classifier", classifier)) == ["A", ""]


@pytest.mark.parametrize(("command", "option"), [("select", "--features"), ("project", "--projection")])
@pytest.mark.parametrize("fitted_on", ["test", "whole", "renamed"])
def test_what_was_fitted_on_the_test_corpus_is_refused(textfs, classify, command, option, fitted_on):
    write_files("whole", TRAIN | TEST)
    write_files("renamed", {name.replace("/", "/x"): text for name, text in (TRAIN | TEST).items()})
    textfs(command, fitted_on, "-o", "fitted")
    assert "fitted on 2 documents of the test corpus" in classify(option, "fitted", code=1)


def test_a_leak_is_followed_through_projections_and_models(textfs, classify):
    textfs("select", "test", "-o", "f.csv")
    textfs("project", "train", "--features", "f.csv", "-o", "s.npz")
    assert "test corpus" in classify("--projection", "s.npz", code=1)
    classify("--features", "f.csv", "--save-model", "m.npz", test=write_files("new", {"1.txt": "wheat"}))
    assert "test corpus" in classify("--model", "m.npz", code=1)


def test_copies_of_training_documents_are_only_marked(textfs, classify):
    textfs("select", "train", "-o", "f.csv")
    write_files("test", {"A/1.txt": TRAIN["A/1.txt"], "A/7.txt": TRAIN["A/1.txt"]})
    rows = classify("--features", "f.csv")
    assert column(rows, "seen_in_training") == ["1", "0", "1", "0"]
    assert column(rows, "copy_of") == ["", "", "A/1.txt", ""]
    assert "test corpus" in classify("--features", "f.csv", test=shutil.copytree("train", "again"), code=1)


@pytest.mark.parametrize(("command", "option"), [("select", "--features"), ("project", "--projection")])
def test_another_tokeniser_is_refused(textfs, classify, command, option):
    textfs(command, "train", "--segmenter", "whitespace", "-o", "fitted")
    assert "another --segmenter" in classify(option, "fitted", code=1)
    assert column(classify(option, "fitted", "--segmenter", "whitespace")) == ["A", "B"]
