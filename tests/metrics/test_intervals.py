"""Intervals hold their estimate, cover the true score, and are no wider than that needs."""

import numpy as np
import pytest
from scipy.stats import binom

from textfs_cli.metrics import intervals as module
from textfs_cli.metrics.classification import Confusion
from textfs_cli.metrics.intervals import blaker_interval, intervals
from textfs_cli.metrics.tallies import Tallies, count_kinds, measure


def population(classes, skew, best_recall, worst_recall):
    """The chance of each true label (row) and prediction. Rarer classes have lower recall."""
    shares = 1 / np.arange(1, classes + 1) ** skew
    recalls = np.linspace(best_recall, worst_recall, classes)
    mistakes = shares * (1 - np.eye(classes))
    answers = np.diag(recalls) + mistakes * ((1 - recalls) / mistakes.sum(axis=1))[:, np.newaxis]
    return answers * (shares / shares.sum())[:, np.newaxis]


def simulate(chances, groups, copies, trials, seed=0):
    """For each measure, a row for each test set that got an interval: low, high, estimate and true score."""
    random = np.random.default_rng(seed)
    f1 = 2 * chances.diagonal() / (chances.sum(axis=0) + chances.sum(axis=1))
    found = [], []
    for _ in range(trials):
        group_of = np.repeat(np.arange(groups), random.choice(copies, groups))
        cells = random.choice(chances.size, groups, p=chances.ravel())[group_of]
        true, given = np.divmod(cells, len(chances))
        truth, predicted = true.astype(str).tolist(), given.astype(str).tolist()
        confusion = Confusion.of(truth, predicted)
        scores = (confusion.accuracy, chances.trace()), (confusion.macro.f1, f1[np.unique(true)].mean())
        for rows, ends, score in zip(
            found, intervals(truth, predicted, group_of.tolist()), scores, strict=True
        ):
            rows += [(*ends, *score)] if ends else []
    return [np.array(rows).reshape(-1, 4) for rows in found]


@pytest.mark.parametrize(
    ("chances", "groups", "copies"),
    [
        (population(2, 0, 0.78, 0.78), 10, [1]),
        (population(3, 1, 0.97, 0.9), 30, [1]),
        (population(8, 1.5, 0.9, 0.3), 100, [1]),
        (population(12, 2, 0.95, 0.2), 1000, [1]),
        (population(30, 0, 0.4, 0.4), 120, [1]),
        (population(4, 1, 0.9, 0.7), 50, [1, 1, 1, 2, 8]),
    ],
    ids=["ten", "nearly all right", "rare", "rare in a thousand", "many small classes", "copies"],
)
def test_intervals_cover_and_are_not_needlessly_wide(chances, groups, copies, monkeypatch):
    monkeypatch.setattr(module, "DRAWS", 500)
    for rows in simulate(chances, groups, copies, trials=200):
        low, high, estimate, true = rows.T
        assert len(rows) > 150
        assert ((low <= estimate + 1e-12) & (estimate - 1e-12 <= high)).all()
        assert ((low <= true) & (true <= high)).mean() >= 0.92
        assert (high - low).mean() < 1.6 * 2 * np.quantile(abs(estimate - true), 0.95)


@pytest.mark.parametrize("trials", [1, 10, 13, 50, 200])
def test_accuracy_covers_whatever_the_true_score(trials):
    successes = np.arange(trials + 1)
    low, high = np.transpose([blaker_interval(x, trials) for x in successes])
    p = np.linspace(0.0003, 0.9997, 997)[:, np.newaxis]
    assert (binom.pmf(successes, trials, p) * ((low <= p) & (p <= high))).sum(axis=1).min() >= 0.95


@pytest.mark.parametrize(("successes", "trials"), [(1, 10), (5, 10), (9, 10), (3, 40), (45, 60)])
def test_blaker_agrees_with_trying_every_proportion(successes, trials):
    p, x = np.linspace(0, 1, 2001)[:, np.newaxis], np.arange(trials + 1)
    tail = np.minimum(binom.cdf(x, trials, p), binom.sf(x - 1, trials, p))
    accepted = p[(binom.pmf(x, trials, p) * (tail <= tail[:, [successes]])).sum(axis=1) > 0.05]
    assert blaker_interval(successes, trials) == pytest.approx((accepted.min(), accepted.max()), abs=0.001)


@pytest.mark.parametrize("seed", range(5))
def test_tallies_agree_with_counting_the_documents(seed):
    random = np.random.default_rng(seed)
    truth, predicted = random.choice([*"abc"], 60).tolist(), random.choice([*"abz", ""], 60).tolist()
    kinds, counts = count_kinds(random.integers(30, size=60).tolist(), zip(truth, predicted, strict=True))
    confusion = Confusion.of(truth, predicted)
    scores = measure(Tallies.of(kinds, confusion.labels).totals(counts[np.newaxis]))
    assert np.ravel(scores) == pytest.approx([confusion.accuracy, confusion.macro.f1])
