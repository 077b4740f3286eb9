"""Names for clusters: the keywords of their documents that best tell each cluster from the rest."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from textfs_cli.clustering.kmeans import cluster_sums
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.numeric import Integers, ranges
from textfs_cli.core.parallel import Workers
from textfs_cli.keywords import extract_keywords
from textfs_cli.text.counting import count_phrases

PHRASES = 8
_READ_EACH, _READ_IN_ALL = 50, 600
_TOKENS_OF_A_PART = 1000


def name_clusters(
    corpus: Corpus, members: Sequence[Integers], workers: Workers | None = None
) -> list[list[str]]:
    """Up to `PHRASES` for each cluster, best first, given its rows with the most typical first.

    A phrase scores √votes × p ln²(1 + p / q): `votes` of the cluster's documents have it as a keyword, and
    it occurs in a share p of them and a share q of the others.
    """
    each = int(np.clip(_READ_IN_ALL // len(members), 5, _READ_EACH))
    samples = [_spread(rows, each) for rows in members]
    sizes = np.array([len(rows) for rows in samples])
    read, owners = excerpts(corpus, np.concatenate(samples)), np.repeat(np.arange(len(samples)), sizes)

    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    votes: list[Counter[str]] = [Counter() for _ in samples]
    for owner, keywords in zip(owners, extract_keywords(read, None, workers), strict=True):
        for keyword in keywords:
            spellings[keyword.key][keyword.term] += 1
            votes[owner][keyword.key] += 1
    column = {key: number for number, key in enumerate(spellings)}
    holders = cluster_sums(count_phrases(read, list(column), workers=workers).sign(), owners, len(samples))
    inside = holders / sizes[:, np.newaxis]
    outside = (holders.sum(axis=0) - holders + 1) / (len(read) - sizes[:, np.newaxis] + 1)
    distinctiveness = inside * np.log1p(inside / outside) ** 2

    names = []
    for voted, scores, held in zip(votes, distinctiveness, holders, strict=True):
        merits = {key: count**0.5 * scores[column[key]] for key, count in voted.items()}
        ranked = sorted(voted, key=lambda key: (-merits[key], -len(key), key))
        keys = _distinct({key: held[column[key]] for key in ranked})
        names.append([spellings[key].most_common(1)[0][0] for key in keys])
    return names


def excerpts(corpus: Corpus, rows: Integers) -> Corpus:
    """The start of each part of `rows`, as a corpus that knows only its own forms.

    Finding keywords describes every form, and a subset would keep all those of the whole corpus.
    """
    chosen = corpus.subset(rows)
    starts, stops = chosen.spans[:, :, 0].ravel(), chosen.spans[:, :, 1].ravel()
    lengths = np.minimum(stops - starts, _TOKENS_OF_A_PART)
    ends = lengths.cumsum()
    _, places = ranges(starts, lengths)
    places[ends[lengths > 0] - 1] = stops[lengths > 0] - 1  # each part keeps its final line feed
    tokens = corpus.tokens[places]
    is_used = np.bincount(tokens, minlength=len(corpus.forms)) > 0
    used, renumbered = np.flatnonzero(is_used).tolist(), is_used.cumsum(dtype=np.int32) - 1
    return replace(
        chosen,
        tokens=renumbered[tokens],
        spans=np.stack([ends - lengths, ends], axis=1).reshape(chosen.spans.shape),
        forms=[corpus.forms[form] for form in used],
        form_keys=[corpus.form_keys[form] for form in used],
        term_of_form=corpus.term_of_form[is_used],
        compounds={int(renumbered[form]): sides for form, sides in corpus.compounds.items() if is_used[form]},
        shouted=frozenset(int(renumbered[form]) for form in corpus.shouted if is_used[form]),
    )


def _spread(rows: Integers, count: int) -> Integers:
    """Evenly through the more typical half: the very first are often all about one thing."""
    reach = min(len(rows), max(count, len(rows) // 2))
    return rows[np.linspace(0, reach - 1, min(count, reach)).astype(np.intp)]


def _distinct(holders: Mapping[str, float]) -> list[str]:
    """The first keys that are no part of one another, given how many documents hold each.

    A word gives way to a phrase that holds it, if that stands in half as many documents.

    >>> _distinct({"网络": 8, "神经网络": 6, "艺术": 9, "后现代艺术": 2})
    ['神经网络', '艺术']
    """
    chosen: list[str] = []
    for key, count in holders.items():
        whole = (other for other in holders if holders[other] >= max(2, count / 2) and _holds(other, key))
        name = max(whole, key=len, default=key)
        if not any(_holds(name, other) or _holds(other, name) for other in chosen):
            chosen.append(name)
            if len(chosen) == PHRASES:
                break
    return chosen


def _holds(phrase: str, part: str) -> bool:
    """
    >>> _holds("神经网络", "网络"), _holds("modern art ", "art "), _holds("chart ", "art ")
    (True, True, False)
    """
    return f" {part}" in f" {phrase}" if part.isascii() and phrase.isascii() else part in phrase
