"""Names for clusters: the keywords of their documents that best tell each cluster from the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.parallel import Workers
from textfs_cli.features.keywords import extract_keywords
from textfs_cli.mining.kmeans import cluster_sums
from textfs_cli.text.counting import count_phrases

PHRASES = 8
_READ_EACH, _READ_IN_ALL = 60, 800


def name_clusters(
    corpus: Corpus, members: Sequence[NDArray[np.intp]], workers: Workers | None = None
) -> list[list[str]]:
    """Up to `PHRASES` for each cluster, best first, given its rows with the most typical first.

    A phrase scores √votes × p ln(1 + p / q): `votes` of the cluster's documents have it as a keyword, and
    it occurs in a share p of them and a share q of the others.
    """
    each = int(np.clip(_READ_IN_ALL // len(members), 5, _READ_EACH))
    samples = [_spread(rows, each) for rows in members]
    sizes = np.array([len(rows) for rows in samples])
    read, owners = corpus.subset(np.concatenate(samples)), np.repeat(np.arange(len(samples)), sizes)

    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    votes: list[Counter[str]] = [Counter() for _ in samples]
    for owner, keywords in zip(owners, extract_keywords(read, 10, workers), strict=True):
        for keyword in keywords:
            spellings[keyword.key][keyword.term] += 1
            votes[owner][keyword.key] += 1
    column = {key: number for number, key in enumerate(spellings)}
    holders = cluster_sums(count_phrases(read, list(column), workers=workers).sign(), owners, len(samples))
    inside = holders / sizes[:, np.newaxis]
    outside = (holders.sum(axis=0) - holders + 1) / (len(read) - sizes[:, np.newaxis] + 1)
    telling = inside * np.log1p(inside / outside)

    names = []
    for voted, scores in zip(votes, telling, strict=True):
        ranked = sorted(voted, key=lambda key: (-(voted[key] ** 0.5) * scores[column[key]], -len(key), key))
        names.append([spellings[key].most_common(1)[0][0] for key in _distinct(ranked, voted)])
    return names


def _spread(rows: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """Evenly through the more typical half: the very first are often all about one thing."""
    reach = min(len(rows), max(count, len(rows) // 2))
    return rows[np.linspace(0, reach - 1, min(count, reach)).astype(np.intp)]


def _distinct(ranked: Iterable[str], votes: Counter[str]) -> list[str]:
    """The first keys that are no part of one another. A word gives way to a phrase with half its votes."""
    chosen: list[str] = []
    for key in ranked:
        whole = (other for other in votes if _holds(other, key) and 2 * votes[other] >= votes[key] > 1)
        key = max(whole, key=lambda other: (len(other), other), default=key)
        if not any(_holds(key, other) or _holds(other, key) for other in chosen):
            chosen.append(key)
            if len(chosen) == PHRASES:
                break
    return chosen


def _holds(phrase: str, part: str) -> bool:
    """
    >>> _holds("神经网络", "网络"), _holds("modern art ", "art "), _holds("chart ", "art ")
    (True, True, False)
    """
    return f" {part}" in f" {phrase}" if part.isascii() and phrase.isascii() else part in phrase
