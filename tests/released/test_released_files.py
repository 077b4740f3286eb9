"""What 0.1.0 stored still opens, predicts as it did, and trips the leak guard."""

import shutil
from pathlib import Path

import pytest
from helpers import read_rows

TRAINING = ["train.jsonl", "train.parquet"]
TESTS = ["test.jsonl", "test.parquet"]
FITTED = {
    "chi": ["--features", "chi.csv"],
    "projection": ["--projection", "projection.npz", "--classifier", "knn"],
}


@pytest.fixture(autouse=True)
def released_files(textfs):
    shutil.copytree(Path(__file__).parent / "0.1.0", ".", dirs_exist_ok=True)


def cells(path, *columns):
    return [[row[column] for column in columns] for row in read_rows(path)]


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize(
    ("model", "then"), [("model", "model"), ("chi-model", "chi"), ("projection-model", "projection")]
)
def test_a_model_predicts_as_it_did(textfs, model, then, test):
    textfs("classify", "--model", f"{model}.npz", "--test", test, "-o", "now.csv")
    assert cells("now.csv", "doc", "predicted") == cells(f"{then}.pred.csv", "doc", "predicted")
    scores = [[float(score) for (score,) in cells(path, "score")] for path in ("now.csv", f"{then}.pred.csv")]
    assert scores[0] == pytest.approx(scores[1], abs=2e-4)


@pytest.mark.parametrize("training", TRAINING)
def test_a_model_knows_its_training_documents(textfs, training):
    textfs("classify", "--model", "model.npz", "--test", training, "-o", "now.csv")
    assert cells("now.csv", "seen_in_training") == [["1"]] * 15


@pytest.mark.parametrize(("training", "test"), list(zip(TRAINING, TESTS, strict=True)))
@pytest.mark.parametrize("name", FITTED)
def test_features_and_projections_give_the_same_labels(textfs, name, training, test):
    textfs("classify", "--train", training, "--test", test, *FITTED[name], "-o", "now.csv")
    assert cells("now.csv", "doc", "predicted") == cells(f"{name}.pred.csv", "doc", "predicted")


@pytest.mark.parametrize("training", TRAINING)
@pytest.mark.parametrize("name", FITTED)
def test_features_and_projections_trip_the_leak_guard(textfs, name, training):
    result = textfs(
        "classify", "--train", "test.jsonl", "--test", training, *FITTED[name], "-o", "now.csv", code=1
    )
    assert "was fitted on 15 documents of the test corpus" in result.output


@pytest.mark.parametrize("corpus", ["train.parquet", "train.tokens.txt"])
def test_a_stored_corpus_opens_whole(textfs, corpus):
    textfs("extract", corpus, "-o", "now")
    columns = ["doc", "label"] + ["year", "title", "author_keywords"] * corpus.endswith(".parquet")
    assert cells("now/documents.csv", *columns) == cells("extract/documents.csv", *columns)


def test_its_tables_still_serve_as_metadata(textfs):
    edited = Path("extract/documents.csv").read_text("utf-8").replace("湿地土壤的碳排放", "湿地的碳排放")
    Path("edited.csv").write_text(edited, "utf-8")
    textfs("extract", "train.jsonl", "--metadata", "edited.csv", "-o", "now")
    assert read_rows("now/documents.csv")[9]["title"] == "湿地的碳排放"
    textfs("extract", "train.jsonl", "--metadata", "cluster/assignments.csv", "-o", "topics")
    assert cells("topics/documents.csv", "label") == cells("cluster/assignments.csv", "cluster")
