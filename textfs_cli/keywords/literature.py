"""What a literature review counts: keywords by class and year, and the pairs that papers share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, triu

from textfs_cli.core.corpus import Entry
from textfs_cli.keywords import Keyword

# Gephi lays out a graph of about this size on a laptop.
MOST_PAIRS = 100_000


class TermCount(NamedTuple):
    """`documents` of one class and year have the keyword; `by_authors` of them as an author's own."""

    term: str
    label: str
    year: str
    documents: int
    by_authors: int


class Pair(NamedTuple):
    """`weight` documents have both keywords."""

    source: str
    target: str
    weight: int


def term_names(lists: Iterable[Sequence[Keyword]]) -> dict[str, str]:
    """By key, the spelling that most lists use."""
    spellings = Counter((keyword.key, keyword.term) for keywords in lists for keyword in keywords)
    best: dict[str, tuple[int, str]] = {}
    for (key, term), count in spellings.items():
        if key not in best or (-count, term) < best[key]:
            best[key] = (-count, term)
    return {key: term for key, (_, term) in best.items()}


def count_keywords(
    entries: Sequence[Entry], lists: Sequence[Sequence[Keyword]], names: dict[str, str]
) -> list[TermCount]:
    """A row for each keyword, class and year that occur together; the commonest keywords come first."""
    cells: dict[tuple[str, str, str], list[int]] = defaultdict(lambda: [0, 0])
    totals: dict[str, int] = defaultdict(int)
    for entry, keywords in zip(entries, lists, strict=True):
        for keyword in keywords:
            name = names[keyword.key]
            cell = cells[name, entry.label, entry.year]
            cell[0] += 1
            cell[1] += keyword.by_author
            totals[name] += 1
    ordered = sorted(sorted(cells), key=lambda cell: -totals[cell[0]])
    return [TermCount(*cell, *cells[cell]) for cell in ordered]


def count_pairs(
    lists: Sequence[Sequence[Keyword]], names: dict[str, str], min_weight: int | None = None
) -> tuple[list[Pair], int]:
    """The pairs that at least `min_weight` lists hold, heaviest first, and that weight.

    By default it is the least that leaves at most `MOST_PAIRS`.
    """
    terms = sorted(set(names.values()))
    numbers = {term: number for number, term in enumerate(terms)}
    columns = np.array([numbers[names[keyword.key]] for keywords in lists for keyword in keywords], np.int32)
    starts = np.cumsum([0, *map(len, lists)])
    holds = csr_array((np.ones_like(columns), columns, starts), shape=(len(lists), len(terms)))
    shared = triu(holds.T @ holds, 1)
    if min_weight is None:
        at_least = np.bincount(shared.data)[::-1].cumsum()[::-1]
        min_weight = max(1, int((at_least > MOST_PAIRS).sum()))
    sources, targets, weights = (
        column[shared.data >= min_weight] for column in (*shared.coords, shared.data)
    )
    order = np.lexsort((targets, sources, -weights))
    rows = zip(sources[order].tolist(), targets[order].tolist(), weights[order].tolist(), strict=True)
    return [Pair(terms[source], terms[target], weight) for source, target, weight in rows], min_weight
