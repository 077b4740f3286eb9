from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from textfs_cli.clustering.consensus import consensus, modularities, stability
from textfs_cli.clustering.kmeans import joined, joins, kmeans, unit
from textfs_cli.clustering.latent import nearest, principal_axes
from textfs_cli.clustering.max_min import far_apart, max_min_groups
from textfs_cli.clustering.methods import CLUSTERERS
from textfs_cli.core.errors import OptionError
from textfs_cli.core.parallel import Workers
from textfs_cli.metrics.clusters import cluster_scores

seeds = pytest.mark.parametrize("seed", range(4))


def points(seed, count=40, dimensions=6):
    return unit(np.random.default_rng(seed).standard_normal((count, dimensions), np.float32))


def planted(seed, topics, each=40):
    """Counts in which a third of each document's words come from its topic's own."""
    random = np.random.default_rng(seed)
    labels = random.permutation(np.repeat(np.arange(topics), each))
    rates = np.hstack([np.repeat(np.eye(topics)[labels], 50, axis=1), np.ones((len(labels), 100))])
    return csr_array(random.poisson(0.3 * rates).astype(np.float32)), labels


@seeds
def test_kmeans_ends_where_no_point_would_move_dense_or_sparse(seed):
    x = points(seed)
    clusters = kmeans(x, x[:4])
    means = unit(np.array([x[clusters == number].mean(axis=0) for number in range(4)]))
    assert (x @ means.T).argmax(axis=1).tolist() == clusters.tolist() == kmeans(csr_array(x), x[:4]).tolist()


def test_no_cluster_ends_empty():
    x = points(0)
    assert set(kmeans(x, x[[0, 0, 0, 1]])) == {0, 1, 2, 3}


@seeds
def test_merges_match_trying_every_pair(seed):
    x = points(seed, 9)
    groups = {frozenset([row]) for row in range(len(x))}

    def length(group):
        return np.linalg.norm(x[list(group)].sum(axis=0))

    for step in (joined(joins(x), k) for k in range(len(x) - 1, 0, -1)):
        a, b = min(combinations(groups, 2), key=lambda p: length(p[0]) + length(p[1]) - length(p[0] | p[1]))
        groups = groups - {a, b} | {a | b}
        assert {frozenset(np.flatnonzero(step == number)) for number in range(len(groups))} == groups


@seeds
@pytest.mark.parametrize("theta", [0.5, 0.7])
def test_max_min_follows_the_papers_steps(seed, theta):
    x = points(seed)
    distance = 1 - x @ x.T
    centres = [0, distance[0].argmax()]
    while True:
        gaps = [min(distance[row, centre] for centre in centres) for row in range(len(x))]
        if max(gaps) <= theta * distance[0, centres[1]]:
            break
        centres.append(np.argmax(gaps))
    assert far_apart(x, theta)[0].tolist() == centres


@pytest.mark.parametrize("k", [1, 3, 25, 40])
def test_max_min_merges_or_adds_centres_to_reach_k(k):
    assert set(max_min_groups(points(0), k, np.random.default_rng(0))) == set(range(k))


@seeds
@pytest.mark.parametrize(("landmarks", "count"), [(5, 5), (50, 5), (293, 7)])
def test_nearest_matches_a_full_sort(seed, landmarks, count):
    x = points(seed, 300)
    slow = np.argsort(-x @ x[:landmarks].T)[:, :count]
    assert nearest(x, x[:landmarks], count).tolist() == slow.tolist()


@seeds
def test_principal_axes_match_the_exact_ones(seed):
    x = points(seed, 80, 40) * 0.7 ** np.arange(40, dtype=np.float32)
    exact = np.linalg.svd(x)[2][:5]
    assert np.allclose(np.abs(exact @ principal_axes(csr_array(x), 5, seed)), np.eye(5), atol=1e-2)


@seeds
def test_modularity_matches_its_sum_over_pairs(seed):
    links, pairs = np.random.default_rng(seed).random((12, 12)).round(), joins(points(seed, 12))
    links += links.T
    surplus = links - 0.5 * np.outer(links.sum(axis=1), links.sum(axis=1)) / links.sum()
    cuts = [joined(pairs, k) for k in range(1, 13)]
    slow = [(surplus * np.equal.outer(cut, cut)).sum() / links.sum() for cut in cuts]
    assert modularities(links, pairs, 0.5) == pytest.approx(slow)


@seeds
def test_stability_matches_comparing_sets(seed):
    ours, *trials = np.random.default_rng(seed).permuted(np.tile(np.arange(40) % 5, (4, 1)), axis=1)

    def sets(clusters):
        return [set(np.flatnonzero(clusters == number)) for number in range(5)]

    slow = [np.mean([max(len(a & b) / len(a | b) for b in sets(t)) for t in trials]) for a in sets(ours)]
    assert stability(ours, trials) == pytest.approx(slow)


@seeds
def test_the_consensus_is_right_where_every_trial_has_mistakes(seed):
    random, truth = np.random.default_rng(seed), np.arange(200) % 4
    noisy = [np.where(random.random(200) < 0.2, random.integers(4, size=200), truth) for _ in range(15)]
    trials = [random.permutation(4)[clusters] for clusters in noisy]
    assert cluster_scores(truth, consensus([np.arange(200) % 9, *trials])).nmi == 1


@pytest.mark.parametrize("topics", [2, 5, 20])
def test_the_default_finds_planted_topics_and_their_number(topics):
    counts, labels = planted(topics, topics)
    clusters = CLUSTERERS["diffusion"](counts, None, Workers(1)).clusters
    assert clusters.max() + 1 == topics and cluster_scores(labels, clusters).nmi > 0.98


@pytest.mark.parametrize("method", CLUSTERERS)
def test_every_method_is_far_better_than_chance(method):
    counts, labels = planted(0, 4)
    assert cluster_scores(labels, CLUSTERERS[method](counts, 4, Workers(1)).clusters).nmi > 0.5


@pytest.mark.parametrize("option", [{"theta": 1}, {"theta": float("nan")}, {"samples": 0}])
def test_max_min_refuses_options_out_of_range(option):
    with pytest.raises(OptionError, match="must be from"):
        CLUSTERERS["max-min"](planted(0, 2)[0], 2, Workers(1), **option)
