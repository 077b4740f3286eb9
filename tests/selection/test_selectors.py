"""The selectors' formulas and algorithms, against slow and obvious twins."""

from collections import Counter
from math import log2
from statistics import NormalDist

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score

from textfs_cli.selection.elimination import _candidates
from textfs_cli.selection.iaca import Distances
from textfs_cli.selection.ranking import Sample, rank_in_equal_turns
from textfs_cli.selection.selectors import SELECTORS
from textfs_cli.vectors.rows import tfidf


def random_sample(seed, documents=45, terms=30):
    random = np.random.default_rng(seed)
    classes = np.append([0, 1, 2], random.choice(3, documents - 3, p=[0.6, 0.3, 0.1]))
    counts = random.poisson(random.exponential(0.4, (3, terms))[classes])
    counts[0] += 1
    return counts, classes, Sample(csr_array(counts.astype(np.float32)), classes)


def bits(first, second):
    return mutual_info_score(first, second) / np.log(2)


def against_class(method, held, inside):
    a, b = int((held & inside).sum()), int((held & ~inside).sum())
    c, d = int(inside.sum()) - a, int((~inside).sum()) - b
    n, rate, other, purity = len(held), a / (a + c), b / (b + d), a / (a + b)
    normal = [NormalDist().inv_cdf(min(max(share, 0.0005), 0.9995)) for share in (rate, other)]
    return {
        "chi": lambda: chi2_contingency([[a, b], [c, d]], correction=False).statistic,
        "ig": lambda: bits(held, inside),
        "mi": lambda: log2(purity / inside.mean()) if a else min(0, log2(0.5 / (a + b) / inside.mean())),
        "ece": lambda: a and held.mean() * purity * log2(purity / inside.mean()),
        "te": lambda: a and purity * log2(3 * purity),
        "or": lambda: log2((a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5))),
        "bns": lambda: abs(normal[0] - normal[1]),
        "dfs": lambda: purity / (1 - rate + other + 1),
        "ndm": lambda: abs(rate - other) / (min(rate, other) or 1 / n),
        "df": lambda: a,
    }[method]()


def scores_by_column(ranking):
    assert (np.diff(ranking.scores) <= 1e-6).all()
    return ranking.scores[np.argsort(ranking.columns)]


@pytest.mark.parametrize("method", ["chi", "ig", "mi", "ece", "te", "or", "bns", "dfs", "ndm", "df"])
def test_formulas_and_their_combinations(method):
    counts, classes, sample = random_sample(1)
    table = np.array([[against_class(method, held, classes == c) for held in counts.T > 0] for c in range(3)])
    expected = {"max": table.max(axis=0), "mean": np.bincount(classes) @ table / len(classes)}
    if method in ("ece", "te", "dfs", "df"):
        expected["overall"] = table.sum(axis=0)
    elif method == "ig":
        expected["overall"] = [bits(held, classes) for held in counts.T > 0]
    for combine, scores in expected.items():
        ranking = SELECTORS[method].function(sample, None, combine=combine)
        assert scores_by_column(ranking) == pytest.approx(scores, abs=1e-9)


def test_word_frequency_counts_every_occurrence():
    counts, _, sample = random_sample(2)
    assert scores_by_column(SELECTORS["wf"].function(sample, None)).tolist() == counts.sum(axis=0).tolist()


def test_classes_take_turns_and_terms_for_no_class_come_last():
    never = -np.inf
    scores = np.array([[9, 8, 7, never, never], [1, never, never, 0.5, never]])
    ranking = rank_in_equal_turns(scores, np.ones(5, int), None)
    assert ranking.columns.tolist() == [0, 1, 3, 2, 4]
    assert ranking.classes.tolist() == [0, 0, 1, 0, -1]


@pytest.mark.parametrize(
    "method", [name for name, row in SELECTORS.items() if not row.depends_on_top and not row.needs_text]
)
def test_a_short_ranking_starts_a_longer_one(method):
    sample = random_sample(3)[2]
    assert (
        SELECTORS[method].function(sample, 7).columns.tolist()
        == SELECTORS[method].function(sample, 25).columns[:7].tolist()
    )


def test_term_strength_counts_related_pairs():
    counts, _, sample = random_sample(4)
    vectors = tfidf(sample.counts).toarray()
    nearest = np.argsort(-vectors @ vectors.T, axis=1)[:, 1:11]
    first, both = Counter(), Counter()
    for document, others in zip(counts, nearest, strict=True):
        for other in others:
            first.update(np.flatnonzero(document))
            both.update(np.flatnonzero(document * counts[other]))
    expected = [both[term] / first[term] for term in range(counts.shape[1])]
    assert scores_by_column(SELECTORS["ts"].function(sample, None)) == pytest.approx(expected)


def test_iaca_distance_is_two_conditional_informations():
    counts, classes, sample = random_sample(5, terms=6)
    held = counts.T > 0

    def conditional(term, given):
        sides = (side for side in (given, ~given) if side.any())
        return sum(side.mean() * bits(term[side], classes[side]) for side in sides)

    gains = np.array([bits(term, classes) for term in held])
    found = Distances(sample.counts, classes, gains).between(np.arange(6), np.arange(6))
    expected = [[conditional(a, b) + conditional(b, a) for b in held] for a in held]
    assert found == pytest.approx(np.array(expected), abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_iaca_keeps_the_most_relevant_term_of_each_cluster(seed):
    counts, classes, sample = random_sample(seed)
    gains = np.array([bits(held, classes) for held in counts.T > 0])
    centres = SELECTORS["iaca"].function(sample, 6, seed=seed).columns
    distances = Distances(sample.counts, classes, gains).between(np.arange(len(gains)), centres)
    assert len(set(centres)) == 6
    assert (gains <= gains[centres[distances.argmin(axis=1)]] + 1e-9).all()


def test_elimination_prefers_a_weaker_term_to_a_repetition():
    classes = np.repeat([0, 1, 2], 20)
    random = np.random.default_rng(0)
    strong, weaker = classes == 0, (classes == 1) & (random.random(60) < 0.7)
    counts = np.column_stack([*[strong] * 5, weaker, random.random((60, 60)) < 0.2])
    sample = Sample(csr_array(counts.astype(np.float32)), classes)
    assert 5 not in SELECTORS["chi"].function(sample, 3).columns
    assert 5 in SELECTORS["rfe"].function(sample, 3).columns


@pytest.mark.parametrize("top", [None, 4, 20, 100])
@pytest.mark.parametrize("classes", [1, 3, 15])
def test_elimination_starts_from_information_gain_in_turns(classes, top):
    counts = np.column_stack([random_sample(classes)[0], np.ones(45), np.zeros(45)])
    sample = Sample(csr_array(counts.astype(np.float32)), np.arange(45) % classes)
    expected = SELECTORS["ig"].function(sample, top, combine="turns").columns
    assert _candidates(sample, top).tolist() == expected.tolist()
