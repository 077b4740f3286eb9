"""Exported matrices, as other programs read them."""

import json
from pathlib import Path

import arff
import numpy as np
import pytest
from helpers import SAMPLE, read_rows, write_files
from scipy.sparse import load_npz
from sklearn.datasets import load_svmlight_file
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier

TRAIN = [("b", "wheat wheat soil"), ("b", "soil rain"), ("a", "virus cell cell cell"), ("a", "cell zinc")]
TEST = [("b", "rain wheat unseen"), ("", "virus"), ("A new one", "unseen"), ("a", ""), ("a", "cell soil")]


def corpus(name, documents):
    records = (
        {"label": label, "abstract": text, "id": f"{name}{at}"} for at, (label, text) in enumerate(documents)
    )
    write_files(".", {f"{name}.jsonl": "\n".join(map(json.dumps, records))})
    return f"--{name}", f"{name}.jsonl"


def read_back(path):
    """The dense matrix and the class numbers."""
    if path.endswith(".libsvm"):
        x, y = load_svmlight_file(path)
        return x.toarray(), y.tolist()
    if path.endswith(".npz"):
        with np.load(path) as arrays:
            return load_npz(path).toarray(), arrays["y"].tolist()
    table = arff.loads(Path(path).read_text("utf-8"))
    labels = [None, *table["attributes"][-1][1]]
    return np.array([row[:-1] for row in table["data"]]), [labels.index(row[-1]) for row in table["data"]]


@pytest.mark.parametrize("format", ["libsvm", "arff", "npz"])
def test_tfidf_is_scikit_learn_s_fitted_on_the_training_set(textfs, format):
    sets = *corpus("train", TRAIN), *corpus("test", TEST)
    textfs("export", *sets, "--weighting", "tfidf", "--format", format, "-o", "out")
    oracle = TfidfVectorizer(sublinear_tf=True).fit([text for _, text in TRAIN])
    columns = read_rows("out/columns.csv")
    assert [row["term"] for row in columns] == list(oracle.get_feature_names_out())
    assert [float(row["weight"]) for row in columns] == pytest.approx(oracle.idf_, rel=1e-5)
    for name, documents, classes in ("train", TRAIN, [2, 2, 1, 1]), ("test", TEST, [2, 0, 3, 1, 1]):
        x, y = read_back(f"out/{name}.{format}")
        assert x == pytest.approx(oracle.transform([text for _, text in documents]).toarray(), abs=1e-6)
        rows = [row for row in read_rows("out/rows.csv") if row["set"] == name]
        assert y == classes == [int(row["class"]) for row in rows]
        assert [row["doc"] for row in rows] == [f"{name}{at}" for at in range(len(documents))]


@pytest.mark.parametrize("features", [(), ("--features", "df.csv")])
def test_the_vectors_are_those_that_classify_uses(textfs, features):
    textfs("split", SAMPLE, "--train", "sets/train.parquet", "--test", "sets/test.parquet")
    sets = "--train", "sets/train.parquet", "--test", "sets/test.parquet", *features
    textfs("select", "sets/train.parquet", "--method", "df", "--top", 30, "-o", "df.csv")
    textfs("classify", *sets, "--classifier", "knn", "-k", 1, "-o", "predictions.csv")
    textfs("export", *sets, "--format", "npz", "-o", "out")
    with np.load("out/train.npz") as train:
        nearest = KNeighborsClassifier(1, metric="cosine").fit(load_npz("out/train.npz"), train["labels"])
    test = load_npz("out/test.npz")
    predicted = np.where(test.sum(axis=1) > 0, nearest.predict(test), "").tolist()
    assert predicted == [row["predicted"] for row in read_rows("predictions.csv")]
    columns = read_rows("out/columns.csv")
    assert {row["view"] for row in columns} == {"text", "head", "head-characters", "opening-characters"}
    characters = {row["term"] for row in columns if row["view"] == "head-characters" and row["term"] > "一"}
    assert characters and characters <= set("".join(row["term"] for row in columns if row["view"] == "text"))


def test_users_text_stays_text_in_arff(textfs):
    labels = ["?", "it's {a}, 5%", "@data", 'back\\slash "q"', "农业"]
    write_files(".", {"words.txt": "class\nO'Brien\nrandom forest\n"})
    train = corpus(
        "train", [(label, f"class O'Brien random forest w{at}") for at, label in enumerate(labels)]
    )
    textfs(
        "export", *train, "--features", "words.txt", "--weighting", "tfidf", "--format", "arff", "-o", "out"
    )
    table = arff.loads(Path("out/train.arff").read_text("utf-8"))
    assert [row[-1] for row in table["data"]] == labels
    # This reader leaves the escapes in a name.
    assert [name for name, _ in table["attributes"]] == ["class", r"O\'Brien", "random forest", "@@class@@"]


def test_features_that_saw_the_test_set_are_refused_and_copies_are_marked(textfs):
    sets = *corpus("train", TRAIN), *corpus("test", [*TEST, TRAIN[0]])
    textfs("select", "test.jsonl", "--method", "df", "-o", "leaked.csv")
    refusal = textfs("export", *sets, "--features", "leaked.csv", "--format", "npz", "-o", "out", code=1)
    assert "would inflate" in refusal.stderr
    assert not Path("out").exists()
    textfs("export", *sets, "--format", "npz", "-o", "out")
    assert [row["doc"] for row in read_rows("out/rows.csv") if row["seen_in_training"] == "1"] == ["test5"]


def test_no_earlier_test_set_stays_beside_a_new_training_set(textfs):
    train = corpus("train", TRAIN)
    write_files("out", {"test.npz": "the user's own"})
    textfs("export", *train, *corpus("test", TEST), "--format", "libsvm", "-o", "out")
    assert "Removed" in textfs("export", *train, "--format", "libsvm", "-o", "out").stderr
    assert (
        "train.libsvm is from an earlier run"
        in textfs("export", *train, "--format", "npz", "-o", "out").stderr
    )
    assert {path.name for path in Path("out").glob("t*")} == {"train.libsvm", "train.npz", "test.npz"}
