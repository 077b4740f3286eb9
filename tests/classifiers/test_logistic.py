"""Logistic regression, against scikit-learn's default solver and through a saved model."""

from pathlib import Path

import numpy as np
import pytest
from helpers import SAMPLE, read_rows
from scipy.sparse import random_array
from sklearn.linear_model import LogisticRegression

from textfs_cli.classifiers.logistic import logistic
from textfs_cli.core.parallel import Workers


@pytest.mark.parametrize("number", [2, 4])
def test_copies_count_as_rows_with_balanced_classes(number):
    random = np.random.default_rng(number)
    x = random_array((60, 20), density=0.3, format="csr", dtype=np.float32, rng=random)
    classes, copies = random.integers(number + 1, size=60) % number, random.integers(1, 4, size=60)
    ours = logistic(x, classes, copies.astype(np.float32), Workers(1)).decide(x)
    rows = np.repeat(np.arange(60), copies)
    theirs = LogisticRegression(C=10, class_weight="balanced", tol=1e-8, max_iter=1000)
    assert ours.scores == pytest.approx(
        theirs.fit(x[rows], classes[rows]).predict_proba(x).max(axis=1), abs=0.01
    )


def test_a_saved_model_answers_alike(textfs):
    textfs("split", SAMPLE, "--train", "train.parquet", "--test", "test.parquet")
    training = "--train", "train.parquet", "--classifier", "logistic", "--save-model", "model.npz"
    textfs("classify", *training, "--test", "test.parquet", "-o", "first.csv")
    textfs("classify", "--model", "model.npz", "--test", "test.parquet", "-o", "second.csv")
    assert Path("first.csv").read_bytes() == Path("second.csv").read_bytes()
    assert np.mean([row["label"] == row["predicted"] for row in read_rows("first.csv")]) > 0.7
