"""The scores against scikit-learn's, and the resampling against its slow, obvious form."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from textfs_cli.metrics.classification import Confusion
from textfs_cli.metrics.clusters import cluster_scores
from textfs_cli.metrics.intervals import intervals
from textfs_cli.metrics.keywords import keyword_scores
from textfs_cli.metrics.significance import holm, paired_mean_test, paired_test


def answers(random, truth, right):
    return [true if random.random() < right else str(random.choice([*"abcz", ""])) for true in truth]


def measures(truth, predicted):
    confusion = Confusion.of(truth, predicted)
    return np.array([confusion.accuracy, confusion.macro.f1])


@pytest.mark.parametrize("seed", range(10))
def test_scores_agree_with_scikit_learn_over_the_true_labels(seed):
    random = np.random.default_rng(seed)
    truth = random.choice([*"abcd"], random.integers(1, 40)).tolist()
    predicted = answers(random, truth, 0.5)
    confusion = Confusion.of(truth, predicted)
    assert confusion.accuracy == pytest.approx(metrics.accuracy_score(truth, predicted))
    for average, ours in (
        (None, confusion.by_class),
        ("macro", confusion.macro),
        ("micro", confusion.micro),
        ("weighted", confusion.weighted),
    ):
        theirs = metrics.precision_recall_fscore_support(
            truth, predicted, labels=sorted(set(truth)), average=average, zero_division=0
        )
        np.testing.assert_allclose(ours, theirs[:3])


@pytest.mark.parametrize(("size", "classes", "clusters"), list(product([1, 2, 50], [1, 3, 999], [1, 4, 999])))
def test_cluster_scores_agree_with_scikit_learn(size, classes, clusters):
    random = np.random.default_rng(size)
    labels, found = random.integers(classes, size=size), random.integers(clusters, size=size)
    purity = metrics.cluster.contingency_matrix(labels, found).max(axis=0).sum() / size
    theirs = (
        metrics.normalized_mutual_info_score(labels, found),
        metrics.adjusted_rand_score(labels, found),
        purity,
    )
    assert cluster_scores(labels.astype(str), found) == pytest.approx(theirs, abs=1e-9)


def test_a_keyword_hits_once_and_only_within_k():
    scores = keyword_scores([["svm", "svm", "小麦"], []], [{"svm", "小麦"}, {"水稻"}], k=2)
    assert np.array(scores).tolist() == [[0.5, 0], [0.5, 0], [0.5, 0]]


def test_paired_test_agrees_with_trying_every_swap():
    random = np.random.default_rng(1)
    truth = [*"aaaaabbbcc"]
    pair = np.array([answers(random, truth, 0.9), answers(random, truth, 0.2)])
    swaps = np.array(list(product([0, 1], repeat=10)))
    differences = np.abs(
        [measures(truth, pair[s, range(10)]) - measures(truth, pair[1 - s, range(10)]) for s in swaps]
    )
    exact = (differences >= differences[0] - 1e-12).mean(axis=0)
    assert paired_test(truth, *pair.tolist(), range(10)) == pytest.approx(exact, abs=0.01)


def test_the_test_of_accuracy_is_mcnemars():
    truth, first, second = ["a"] * 400, ["a"] * 170 + ["b"] * 140 + ["a"] * 90, ["b"] * 170 + ["a"] * 230
    p = paired_test(truth, first, second, range(400))
    assert p.accuracy == pytest.approx(binomtest(170, 310).pvalue, abs=0.01)
    assert paired_test(truth, first, first, range(400)) == (1, 1)


def test_copies_and_order_add_no_evidence():
    random = np.random.default_rng(2)
    truth = random.choice([*"abc"], 40).tolist()
    first, second, groups = answers(random, truth, 0.8), answers(random, truth, 0.6), list(range(40))
    copied = [column[::-1] * 5 for column in (truth, first, second, groups)]
    assert paired_test(*copied) == paired_test(truth, first, second, groups)
    np.testing.assert_allclose(intervals(*copied[:2], copied[3]), intervals(truth, first, groups))


def test_the_test_of_means_agrees_with_trying_every_swap():
    differences = np.random.default_rng(0).integers(-2, 5, 12) / 7
    exact = (
        np.abs(np.array(list(product([1, -1], repeat=12))) @ differences) >= differences.sum() - 1e-9
    ).mean()
    assert paired_mean_test(differences, range(12)) == pytest.approx(exact, abs=0.01)
    assert paired_mean_test(np.tile(differences, 3), [*range(12)] * 3) == pytest.approx(exact, abs=0.01)
    assert paired_mean_test([0, 0], "ab") == 1


def test_holm():
    assert holm([0.01, 0.5, 0.011, 0.6]).tolist() == pytest.approx([0.04, 1, 0.04, 1])
    assert holm([]).tolist() == []
