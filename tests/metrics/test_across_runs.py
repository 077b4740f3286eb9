"""The tests over folds and over corpora, against SciPy and against chance."""

import numpy as np
import pytest
from scipy import stats

from textfs_cli.metrics.across_runs import corrected_t_test, friedman


def fold_differences(random, documents, folds, repeats, advantage=0.0):
    """Cross-validate two nearest-mean classifiers, each on its own five features, which are equally good."""
    labels = np.arange(documents) % 2
    gaps = np.array([0.4 + advantage, 0.4])[:, np.newaxis, np.newaxis]
    features = random.normal(size=(2, documents, 5)) + gaps * labels[:, np.newaxis]
    differences = []
    for _ in range(repeats):
        fold_of = random.permutation(documents) % folds
        for fold in range(folds):
            tested = fold_of == fold
            means = np.stack([features[:, ~tested & (labels == label)].mean(axis=1) for label in (0, 1)])
            distances = ((features[:, tested] - means[:, :, np.newaxis]) ** 2).sum(axis=-1)
            first, second = (distances.argmin(axis=0) == labels[tested]).mean(axis=1)
            differences.append(first - second)
    return differences


@pytest.mark.parametrize(("folds", "repeats"), [(5, 1), (5, 5), (10, 2)])
def test_equal_methods_seldom_differ_significantly(folds, repeats):
    random = np.random.default_rng(0)
    studies = [fold_differences(random, 100, folds, repeats) for _ in range(300)]
    assert np.mean([corrected_t_test(study, 1 / (folds - 1)) < 0.05 for study in studies]) <= 0.07
    if repeats > 1:
        assert (stats.ttest_1samp(studies, 0, axis=1).pvalue < 0.05).mean() > 0.15


def test_a_better_method_is_found():
    random = np.random.default_rng(0)
    studies = [fold_differences(random, 200, 5, 3, advantage=0.6) for _ in range(40)]
    assert np.mean([corrected_t_test(study, 1 / 4) < 0.05 for study in studies]) > 0.9


def test_without_overlap_it_is_the_paired_t_test():
    differences = np.random.default_rng(0).normal(0.3, size=12)
    assert corrected_t_test(differences, 0) == pytest.approx(stats.ttest_1samp(differences, 0).pvalue)


def test_folds_that_all_agree_are_no_certainty():
    assert corrected_t_test([0, 0, 0], 1 / 2) == 1
    assert corrected_t_test([0.1] * 5, 1 / 4) == corrected_t_test([0.1] * 25, 1 / 4) == 1 / 16


@pytest.mark.parametrize("seed", range(10))
def test_friedman_agrees_with_scipy(seed):
    random = np.random.default_rng(seed)
    scores = random.integers(6, size=random.integers(3, 9, size=2)) / 10
    ranking = friedman(scores)
    assert ranking[1:] == pytest.approx(tuple(stats.friedmanchisquare(*scores.T)))
    slow = [[(row > score).sum() + ((row == score).sum() + 1) / 2 for score in row] for row in scores]
    assert ranking.average_ranks == pytest.approx(np.mean(slow, axis=0))


def test_friedman_with_two_methods_or_only_ties():
    assert friedman([[0.9, 0.1]] * 4).statistic == 4
    assert friedman([[0.5, 0.5]] * 3).p == 1
    with pytest.raises(ValueError, match="two corpora"):
        friedman([[0.1, 0.2]])
