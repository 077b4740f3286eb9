"""All that clustering a corpus finds, and the counts that its tables and charts share."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from textfs_cli.clustering.languages import Languages
from textfs_cli.clustering.topics import UNPLACED, Topics
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.document import PARTS
from textfs_cli.metrics.clusters import ClusterScores, cluster_scores

TYPICAL = 5
# A cluster that is less stable than this should not be reported as a topic of its own.
LEAST_STABLE = 0.6
_PHRASES_IN_NAME = 3
_OPENING_TOKENS, _OPENING_LETTERS = 30, 80


@dataclass(frozen=True)
class Clustered:
    """`records` is as read. `corpus` has one for each paper, and `topics` and `languages` point into it.

    `phrases[i]` are those of cluster i + 1.
    """

    records: Corpus
    corpus: Corpus
    topics: Topics
    phrases: list[list[str]]
    languages: Languages
    method: str
    k: int | None
    settings: dict[str, Any]

    @cached_property
    def sizes(self) -> list[int]:
        """By cluster number."""
        return np.bincount(self.topics.numbers).tolist()

    @property
    def numbers(self) -> list[int]:
        """Of the clusters, with that of the unplaced papers last if there are any."""
        return [*range(1, len(self.phrases) + 1), *([UNPLACED] if self.sizes[UNPLACED] else [])]

    def name(self, number: int, most_phrases: int = _PHRASES_IN_NAME) -> str:
        return "" if number == UNPLACED else " · ".join(self.phrases[number - 1][:most_phrases])

    def stability(self, number: int) -> float | None:
        measured = self.topics.stability
        return round(measured[number - 1], 2) if measured and number != UNPLACED else None

    @property
    def unstable(self) -> list[int]:
        return [number for number in self.numbers if (self.stability(number) or 1) < LEAST_STABLE]

    def typical(self, number: int) -> list[int]:
        return [] if number == UNPLACED else self.topics.members[number - 1][:TYPICAL].tolist()

    def title(self, row: int) -> str:
        """A paper's title, or else its opening words."""
        if title := self.corpus.entries[row].title:
            return title
        tokens = next(filter(len, (self.corpus.part(row, part) for part in PARTS)), self.corpus.tokens[:0])
        words = "".join(map(self.corpus.forms.__getitem__, tokens[:_OPENING_TOKENS].tolist()))
        is_cut = len(tokens) > _OPENING_TOKENS or len(words) > _OPENING_LETTERS
        return " ".join(words[:_OPENING_LETTERS].split()) + "…" * is_cut

    @cached_property
    def paper_of_record(self) -> list[int]:
        return list(np.searchsorted(self.records.counted_rows, self.records.originals).tolist())

    @cached_property
    def years(self) -> list[int | None]:
        """Each paper's year. Where its fullest record has none, a duplicate's serves."""
        latest = [""] * len(self.corpus)
        for row, entry in zip(self.paper_of_record, self.records.entries, strict=True):
            latest[row] = max(latest[row], entry.year)
        years = (entry.year or other for entry, other in zip(self.corpus.entries, latest, strict=True))
        return [int(year) if year.isdecimal() else None for year in years]

    @cached_property
    def papers_by_year(self) -> dict[int, int]:
        return dict(sorted(Counter(filter(None, self.years)).items()))

    @cached_property
    def by_year(self) -> dict[int, Counter[int]]:
        """For each cluster, its papers by year."""
        counts: dict[int, Counter[int]] = {number: Counter() for number in self.numbers}
        for number, year in zip(self.topics.numbers.tolist(), self.years, strict=True):
            if year:
                counts[number][year] += 1
        return counts

    @cached_property
    def classes(self) -> list[str]:
        """The largest first, or none unless there are two."""
        sizes = Counter(filter(None, self.corpus.labels.tolist()))
        return sorted(sizes, key=lambda label: (-sizes[label], label)) if len(sizes) > 1 else []

    @cached_property
    def overlaps(self) -> Counter[tuple[str, int]]:
        """The papers of each class and cluster."""
        return Counter(zip(self.corpus.labels.tolist(), self.topics.numbers.tolist(), strict=True))

    @cached_property
    def scores(self) -> ClusterScores | None:
        labels = self.corpus.labels
        known = labels != ""
        return cluster_scores(labels[known], self.topics.numbers[known]) if self.classes else None

    @cached_property
    def follows_language(self) -> bool:
        return self.languages.divide(self.topics.numbers)
