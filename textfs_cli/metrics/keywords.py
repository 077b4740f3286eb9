"""Ranked keywords against the authors' own."""

from collections.abc import Iterable, Sequence

import numpy as np

from textfs_cli.metrics.classification import Scores, class_scores


def keyword_scores(ranked: Sequence[Sequence[str]], authors: Sequence[Iterable[str]], k: int) -> Scores:
    """Each paper's P = hits / k, R = hits / its author keywords, and F1, by exact match with case folded.

    A list shorter than `k` is still charged for `k` places, and a repeated term hits once.

    >>> keyword_scores([["svm", "模型"]], [["SVM", "分类", "特征选择"]], k=5).f1.tolist()
    [0.25]
    """
    wanted = [_folded(keywords) for keywords in authors]
    hits = [len(_folded(terms[:k]) & keywords) for terms, keywords in zip(ranked, wanted, strict=True)]
    return class_scores(np.array(hits), k, np.array([len(keywords) for keywords in wanted]))


def _folded(terms: Iterable[str]) -> set[str]:
    return {term.strip().casefold() for term in terms} - {""}
