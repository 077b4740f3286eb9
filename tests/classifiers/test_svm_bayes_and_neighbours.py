"""Weighting and the classifiers, against scikit-learn and slow, obvious twins."""

from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from textfs_cli.classifiers.methods import CLASSIFIERS
from textfs_cli.classifiers.svm import fit_hyperplane
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.rows import tfidf


def random_documents(seed, documents=120, terms=80):
    """Some terms are common and some rare, so that both of the neighbour search's products are used."""
    random = np.random.default_rng(seed)
    classes = np.append([0, 1, 2], random.choice(3, documents - 3, p=[0.6, 0.3, 0.1]))
    counts = random.poisson((random.exponential(1, (3, terms)) * np.geomspace(2, 0.005, terms))[classes])
    copies = random.integers(1, 3, documents).astype(np.float32)
    return tfidf(csr_array(counts.astype(np.float32))), classes, copies


@pytest.mark.parametrize(("seed", "cost"), [(0, 1), (1, 0.05), (2, 30)])
def test_the_svm_solves_what_liblinear_solves(seed, cost):
    x, classes, copies = random_documents(seed)
    positive, costs = classes == seed, cost * copies
    twin = LinearSVC(tol=1e-8, max_iter=10**5).fit(x.astype(float), positive, sample_weight=costs)
    best = np.append(twin.coef_, twin.intercept_)

    def objective(w):
        return w @ w / 2 + costs @ (1 - (2 * positive - 1) * (x @ w[:-1] + w[-1])).clip(0) ** 2

    assert fit_hyperplane(x, positive, costs, 1e-8) == pytest.approx(best, abs=0.01)
    assert objective(fit_hyperplane(x, positive, costs, 0.1)) <= objective(best) / 0.9


def test_naive_bayes_is_multinomial():
    x, classes, copies = random_documents(3)
    twin = MultinomialNB(alpha=0.5).fit(x, classes, sample_weight=copies)
    decisions = CLASSIFIERS["nb"](x, classes, copies, Workers(1), alpha=0.5).decide(x)
    assert decisions.classes.tolist() == twin.predict(x).tolist()
    assert decisions.scores == pytest.approx(twin.predict_proba(x).max(axis=1), abs=1e-4)


def slow_knn(points, classes, query, k, vote, by_density):
    def nearest(point, others):
        pairs = sorted((max(np.linalg.norm(point - points[other]), 0.01), other) for other in others)
        return [(other, 1 / distance) for distance, other in pairs[:k]]

    votes, nearness, everyone = Counter(), Counter(), set(range(len(points)))
    for other, similarity in nearest(query, everyone):
        worth = 1 if vote == "count" else similarity
        if vote == "balanced":
            worth /= (classes == classes[other]).sum() ** 0.5
        if by_density:
            worth /= np.mean([pair[1] for pair in nearest(points[other], everyone - {other})])
        votes[classes[other]] += worth
        nearness[classes[other]] += similarity
    winner = max(votes, key=lambda number: (votes[number], nearness[number]))
    return winner, votes[winner] / votes.total()


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize(
    ("name", "k", "vote"),
    [
        ("knn", 5, "similarity"),
        ("knn", 4, "count"),
        ("knn", 500, "balanced"),
        ("density-knn", 6, "similarity"),
    ],
)
def test_neighbours_vote_as_the_paper_says(name, k, vote, dense, monkeypatch):
    monkeypatch.setattr("textfs_cli.classifiers.neighbours._TILE", 17)
    x, classes, copies = random_documents(k)
    x = x.toarray() if dense else x
    fitted = CLASSIFIERS[name](x[:100], classes[:100], copies[:100], Workers(1), k=k, vote=vote)
    decisions = fitted.decide(x[95:])
    rows, points = np.repeat(np.arange(100), copies[:100].astype(int)), csr_array(x).toarray()
    expected = [slow_knn(points[rows], classes[rows], query, k, vote, name != "knn") for query in points[95:]]
    assert decisions.classes.tolist() == [winner for winner, _ in expected]
    assert decisions.scores == pytest.approx([share for _, share in expected], abs=1e-3)
