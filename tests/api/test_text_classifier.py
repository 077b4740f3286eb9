"""`TextClassifier` is the command's classifier, and behaves as scikit-learn expects."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from frames import assert_same_table
from helpers import ROOT, SAMPLE, read_rows
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from textfs_cli import api
from textfs_cli.api import InputError, TextClassifier

FILES = sorted(SAMPLE.glob("*/*"))
TEXTS = [file.read_text("utf-8") for file in FILES]
LABELS = [file.parent.name for file in FILES]
NUMBERS = np.repeat([10, 2, 0, 1], 10)
RELEASED = ROOT / "tests/released/0.1.0"


def write_table(name, texts, labels):
    pd.DataFrame({"text": texts, "label": labels}).to_json(name, orient="records", lines=True)
    return name


def test_it_trains_saves_and_loads_the_commands_model(textfs):
    train = write_table("train.jsonl", TEXTS[::2], LABELS[::2])
    test = write_table("test.jsonl", TEXTS[1::2], LABELS[1::2])
    Path("stop.txt").write_text("小麦", "utf-8")
    options = "--cost", 2, "--stop-words", "stop.txt", "--save-model", "command.npz"
    textfs("classify", "--train", train, "--test", test, *options, "-o", "p.csv")
    fitted = TextClassifier(cost=2, stop_words=["小麦"]).fit(TEXTS[::2], LABELS[::2])
    fitted.save("python.npz")
    assert Path("python.npz").read_bytes() == Path("command.npz").read_bytes()
    loaded = TextClassifier.load("command.npz")
    refitted = clone(loaded).fit(train)
    for model in (fitted, loaded, refitted, pickle.loads(pickle.dumps(fitted))):
        assert_same_table(model.predictions(TEXTS[1::2], LABELS[1::2]), "p.csv")
        assert model.predict(TEXTS[1::2]).tolist() == [row["predicted"] for row in read_rows("p.csv")]


def test_a_selector_is_select_and_then_classify():
    train, test = api.split(SAMPLE)
    model = TextClassifier("nb", selector="chi", top=40, selector_options={"combine": "turns"}).fit(train)
    features = api.select(train, "chi", 40, combine="turns")
    assert model.predictions(test).equals(api.classify(train, test, features=features, classifier="nb"))
    assert model.score(train, train.labels) > 0.9


def test_unlabelled_texts_teach_as_in_the_command(textfs):
    known = np.arange(40) % 10 == 0
    labels = [str(number) if is_known else None for number, is_known in zip(NUMBERS, known, strict=True)]
    train = write_table("train.jsonl", TEXTS, labels)
    assert "unlabelled" in textfs("classify", "--train", train, "--test", train, "-o", "p.csv").stderr
    for y, mark in [
        (labels, None),
        (np.where(known, NUMBERS, np.nan), None),
        ([label or "" for label in labels], None),
        ([label or -1 for label in labels], None),
        (np.where(known, NUMBERS, -1), -1),
    ]:
        model = TextClassifier(unlabelled=mark).fit(TEXTS, y)
        assert len(model.classes_) == 4
        assert_same_table(model.predictions(TEXTS, y), "p.csv")
        assert model.score(TEXTS, y) == 1


@pytest.mark.parametrize("y", [NUMBERS, NUMBERS * 1.0, NUMBERS > 1, np.where(NUMBERS > 1, -1, 1)])
def test_labels_keep_their_type_and_order_in_a_file_too(tmp_path, y):
    fitted = TextClassifier().fit(TEXTS, y)
    fitted.save(tmp_path / "model.npz")
    for model in (fitted, TextClassifier.load(tmp_path / "model.npz")):
        predicted, scores = model.predict(TEXTS), model.decision_function(TEXTS)
        assert model.classes_.tolist() == np.unique(y).tolist()
        assert predicted.dtype == y.dtype
        assert (predicted == y).all()
        assert (model.classes_[scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0) * 1] == y).all()


def test_every_text_gets_an_answer_whatever_stands_beside_it(caplog):
    model = TextClassifier().fit(TEXTS[::2], LABELS[::2])
    texts = [TEXTS[11], None, "zzzz", TEXTS[21], "", TEXTS[11]]
    assert model.predict(texts).tolist() == ["医学", "农业", "农业", "经济", "农业", "医学"]
    assert "No known term in 3 texts" in caplog.text
    assert model.predictions(texts)["predicted"].isna().tolist() == [False, True, True, False, True, False]
    assert not model.decision_function(texts)[[1, 2, 4]].any()
    assert (model.decision_function(texts)[3] == model.decision_function([TEXTS[21]])).all()


def test_it_works_in_scikit_learns_tools():
    table = pd.DataFrame({"评论": TEXTS}, index=range(80, 0, -2))
    pipeline = make_pipeline(FunctionTransformer(lambda rows: rows["评论"]), TextClassifier(selector="chi"))
    search = GridSearchCV(pipeline, {"textclassifier__top": np.array([1, 300])}, cv=2, error_score="raise")
    assert search.fit(table, NUMBERS).best_params_ == {"textclassifier__top": 300}
    model = TextClassifier(columns={"text": "评论"})
    assert cross_val_score(model, table, LABELS, cv=2, scoring="f1_macro").min() > 0.6
    assert cross_val_score(TextClassifier(), TEXTS, NUMBERS == 2, cv=2, scoring="roc_auc").min() > 0.8
    assert (cross_val_predict(TextClassifier(), np.array(TEXTS), LABELS, cv=2) == LABELS).mean() > 0.6
    chances = CalibratedClassifierCV(TextClassifier(), cv=2).fit(TEXTS, NUMBERS).predict_proba(TEXTS)
    assert (np.unique(NUMBERS)[chances.argmax(axis=1)] == NUMBERS).all()


def test_features_chosen_before_the_folds_are_refused():
    features = api.select(api.load_corpus(TEXTS, LABELS), "chi", 50)
    with pytest.raises(InputError, match="inflate"):
        cross_val_score(TextClassifier(features=features), TEXTS, LABELS, cv=4, error_score="raise")


@pytest.mark.parametrize("name", ["model", "chi"])
def test_a_released_model_predicts_as_it_did(name):
    model = TextClassifier.load(RELEASED / {"model": "model.npz", "chi": "chi-model.npz"}[name])
    predicted = model.predict(pd.read_json(RELEASED / "test.jsonl", lines=True))
    assert predicted.tolist() == [row["predicted"] for row in read_rows(RELEASED / f"{name}.pred.csv")]
    with pytest.raises(InputError, match="earlier textfs"):
        model.predict(api.load_corpus(RELEASED / "test.jsonl"))


def test_misuse_is_refused(tmp_path):
    with pytest.raises(NotFittedError):
        TextClassifier().predict(TEXTS)
    with pytest.raises(InputError, match="need a selector"):
        TextClassifier(top=10).fit(TEXTS, LABELS)
    with pytest.raises(InputError, match="no labels"):
        TextClassifier().fit(TEXTS)
    with pytest.raises(InputError, match="one item a document"):
        TextClassifier().fit(np.eye(4), [0, 1, 0, 1])
    model = TextClassifier().fit(TEXTS, LABELS)
    with pytest.raises(InputError, match="does not exist"):
        model.predict("小麦的产量")
    with pytest.raises(InputError, match="npz"):
        model.save(tmp_path / "model.pkl")
