"""The slow, obvious twin of paper 1's entropy-weighted k-means."""

from math import log

import numpy as np

from textfs_cli.clustering import entropy_kmeans as kmeans


def slow_weights(x):
    diversity = []
    for column in x.T:
        entropy = -sum(m * log(m) for m in column / (column.sum() or 1) if m) / log(len(x))
        diversity.append(1 - entropy if column.any() else 0)
    return np.array(diversity) / sum(diversity)


def distance(a, b, weights):
    return np.sqrt((weights * (a - b) ** 2).sum())


def slow_settle(x, centres, beta=kmeans.BETA):
    weights, centres = slow_weights(x), dict(enumerate(centres))
    clusters, left = {}, list(range(len(x)))
    while left:
        for row in left:
            clusters[row] = min(centres, key=lambda number: distance(x[row], centres[number], weights))
        for number, old in list(centres.items()):
            rows = [row for row in left if clusters[row] == number]
            if rows and distance(x[rows].mean(axis=0), old, weights) > beta:
                centres[number] = x[rows].mean(axis=0)
            else:
                del centres[number]
        left = [row for row in left if clusters[row] in centres]
    return [clusters[row] for row in range(len(x))]
