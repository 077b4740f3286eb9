from math import isqrt

import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.sparse import csr_array
from slow_entropy_kmeans import distance, slow_settle, slow_weights

from textfs_cli.clustering import entropy_kmeans as kmeans
from textfs_cli.clustering.entropy_kmeans import Blocks, entropy_kmeans


def slow_centres(x, k, seed):
    weights, parts = slow_weights(x), min(2 * k, len(x))
    bounds = [part * len(x) // parts for part in range(parts + 1)]
    draws = np.random.default_rng(seed).random(parts)
    seeds = [
        x[start + int(u * (stop - start))] for start, stop, u in zip(bounds, bounds[1:], draws, strict=False)
    ]
    nearest = np.array([np.argmin([distance(point, centre, weights) for centre in seeds]) for point in x])

    def deviation(points):
        squares = sum(distance(point, points.mean(axis=0), weights) ** 2 for point in points)
        return squares / (len(points) - 1) if len(points) > 1 else np.inf

    trial = sorted((x[nearest == part] for part in range(parts)), key=deviation)
    return [points.mean(axis=0) for points in trial[:k]]


def random_points(random, rows, columns):
    x = random.random((rows, columns)) ** random.integers(1, 6, columns)
    return (x - x.min(axis=0)) / np.ptp(x, axis=0)


def renumbered(clusters):
    return np.unique(clusters, return_inverse=True)[1].tolist()


def blocks_of(*sets):
    numbers = np.arange(len(sets))
    rows, columns = zip(*(x.shape for x in sets), strict=True)
    return Blocks(csr_array(block_diag(*sets)), numbers.repeat(rows), numbers.repeat(columns), len(sets))


def test_an_attribute_weighs_more_the_less_evenly_it_is_spread():
    x = np.array([[1.0, 1, 1, 0], [0, 1, 1, 0], [0, 0, 1, 0], [0, 0, 1, 0]])
    assert kmeans.entropy_weights(blocks_of(x)) == pytest.approx([2 / 3, 1 / 3, 0, 0])


@pytest.mark.parametrize("seed", range(15))
def test_agrees_with_the_plain_algorithm(seed):
    random = np.random.default_rng(seed)
    x, k = random_points(random, random.integers(8, 50), 4), int(random.integers(1, 7))
    centres, beta = random.random((k, 4)), random.choice([0, 0.001, 0.05])
    found = entropy_kmeans(x, centres=centres, beta=beta + 1e-12)
    assert found.tolist() == renumbered(slow_settle(x, centres, beta + 1e-12))
    assert entropy_kmeans(x, k, seed=seed).tolist() == renumbered(slow_settle(x, slow_centres(x, k, seed)))


def test_a_final_cluster_takes_no_more_points():
    # Ordinary k-means would hand 3 to the first cluster once the second centre has moved away.
    assert entropy_kmeans([[0], [3], [10], [10]], centres=[[0], [4]]).tolist() == [0, 1, 1, 1]


def test_blocks_are_clustered_as_if_each_were_alone():
    random = np.random.default_rng(0)
    sets = [random_points(random, rows, columns) for rows, columns in [(30, 3), (3, 2), (70, 6), (12, 4)]]
    k = np.array([4, 2, 7, 1])
    blocks, _ = kmeans.weighted(blocks_of(*sets))
    given = kmeans.settle(blocks, kmeans.tightest_centres(blocks, k), k)
    searched = kmeans.best_clusters(blocks)
    for number, x in enumerate(sets):
        rows = blocks.block_of_point == number
        assert renumbered(given[rows]) == entropy_kmeans(x, k[number]).tolist()
        assert renumbered(searched[rows]) == entropy_kmeans(x).tolist()
        assert searched[rows].max() < max(2, isqrt(len(x)))


def test_finds_the_number_of_clear_groups():
    groups = np.arange(4).repeat(20)
    found = entropy_kmeans(5 * np.eye(4)[groups] + np.random.default_rng(1).normal(0, 0.2, (80, 4)))
    assert len(set(found)) == len(set(zip(groups, found, strict=True))) == 4


@pytest.mark.parametrize("k", [None, 1, 9])
def test_identical_points_are_one_cluster(k):
    assert entropy_kmeans(np.ones((5, 3)), k).tolist() == [0] * 5
    assert entropy_kmeans([[1.0, 2.0]], k).tolist() == [0]
