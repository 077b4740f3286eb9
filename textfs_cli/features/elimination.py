"""Recursive elimination by SVM weights."""

import numpy as np

from textfs_cli.features.ranking import Ranking, Sample, rank_by_formula, with_classes
from textfs_cli.features.term_scores import chi_square
from textfs_cli.models.linear import svm
from textfs_cli.models.weighting import tfidf


def eliminate(sample: Sample, top: int | None) -> Ranking:
    columns = rank_by_formula(sample, max(top or 0, 20_000), chi_square, None, "turns", 1).columns
    copies = np.ones(len(sample.classes), np.float32)
    size = len(columns)
    while size > 10:
        weights = svm(tfidf(sample.counts[:, columns[:size]]), sample.classes, copies, sample.workers).weights
        columns[:size] = columns[np.argsort(-(weights**2).sum(axis=1), kind="stable")]
        size = size * 2 // 3
    return with_classes(sample, columns[:top], 1 / np.arange(1, len(columns[:top]) + 1))
