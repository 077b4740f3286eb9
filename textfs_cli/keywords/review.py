"""All that `extract` finds for a literature review."""

from collections.abc import Sequence
from dataclasses import dataclass

from textfs_cli.core.corpus import Corpus
from textfs_cli.keywords.bursts import Burst, Trend, find_bursts, trends
from textfs_cli.keywords.coword import CoWordMap, co_word_map
from textfs_cli.keywords.lists import Keyword
from textfs_cli.keywords.literature import (
    Literature,
    Pair,
    TermCount,
    count_keywords,
    count_literature,
    count_pairs,
)
from textfs_cli.keywords.synonyms import suggest_synonyms


@dataclass(frozen=True)
class Review:
    """Each list of named tuples is a table. `pairs` has all of `min_weight` or more."""

    literature: Literature
    counts: list[TermCount]
    pairs: list[Pair]
    min_weight: int
    trends: list[Trend]
    bursts: list[Burst]
    map: CoWordMap
    synonyms: list[list[str]]


def review_keywords(
    corpus: Corpus,
    keywords: Sequence[Sequence[Keyword]],
    count: str = "authors",
    min_weight: int | None = None,
) -> Review:
    """`keywords` has a list for each of `corpus.entries`."""
    literature = count_literature(corpus, keywords, count)
    pairs, min_weight = count_pairs(literature, min_weight)
    bursts = find_bursts(literature)
    return Review(
        literature=literature,
        counts=count_keywords(literature),
        pairs=pairs,
        min_weight=min_weight,
        trends=list(trends(literature, bursts)),
        bursts=bursts,
        map=co_word_map(literature),
        synonyms=suggest_synonyms(corpus, literature),
    )
