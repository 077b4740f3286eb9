"""What a literature review counts: keywords by class and year, and the pairs that papers share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, triu

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import look_up
from textfs_cli.keywords.lists import Keyword, author_keywords

COUNTS = ("authors", "all")
# Gephi lays out a graph of about this size on a laptop.
MOST_PAIRS = 100_000


class Paper(NamedTuple):
    """A paper as it is counted. `row` is its fullest record in the corpus, and `copies` are the others.

    `terms` numbers its keywords, of which the first `by_authors` are its authors' own.
    """

    row: int
    copies: list[int]
    label: str
    year: str
    terms: list[int]
    by_authors: int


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


@dataclass(frozen=True, eq=False)
class Literature:
    """Every table and chart of a review is made from this, so they agree.

    `terms` has the commonest first. `keys` gives the number of the term that each key is counted as.
    """

    count: str
    papers: list[Paper]
    terms: list[str]
    keys: dict[str, int]

    @cached_property
    def holds(self) -> csr_array:
        """(papers, terms), with 1 where the paper has the keyword."""
        columns = np.fromiter(chain.from_iterable(paper.terms for paper in self.papers), np.int32)
        starts = np.cumsum([0, *(len(paper.terms) for paper in self.papers)])
        return csr_array((np.ones_like(columns), columns, starts), shape=(len(self.papers), len(self.terms)))

    @cached_property
    def totals(self) -> list[int]:
        return np.bincount(self.holds.indices, minlength=len(self.terms)).tolist()

    @cached_property
    def papers_by_year(self) -> dict[int, int]:
        """The years that have papers, in order."""
        years = Counter(int(paper.year) for paper in self.papers if paper.year.isdecimal())
        return dict(sorted(years.items()))

    @cached_property
    def by_year(self) -> csr_array:
        """(terms, years of `papers_by_year`): the papers that have the keyword."""
        column_of = {year: column for column, year in enumerate(self.papers_by_year)}
        dated = [row for row, paper in enumerate(self.papers) if paper.year.isdecimal()]
        columns = [column_of[int(self.papers[row].year)] for row in dated]
        shape = len(self.papers), len(column_of)
        published = csr_array((np.ones(len(dated), np.int32), (dated, columns)), shape=shape)
        return csr_array(self.holds.T @ published)

    def co_words(self, most: int) -> NDArray[np.int32]:
        """For the first `most` terms, the papers that have both of each pair. The diagonal has the totals."""
        leading = self.holds[:, :most]
        return (leading.T @ leading).toarray()


def count_literature(corpus: Corpus, keywords: Sequence[Sequence[Keyword]], count: str) -> Literature:
    """Count each paper once: by its authors' keywords if it has any, or with `count` "all" by its whole list.

    Where its fullest record lacks a year or author keywords, a duplicate's serve.
    """
    look_up(dict.fromkeys(COUNTS), count, "count")
    entries = corpus.entries
    records: dict[int, list[int]] = {row: [row] for row in corpus.counted_rows}
    for row, original in enumerate(corpus.originals.tolist()):
        if row != original:
            records[original].append(row)
    chosen = [next((row for row in rows if entries[row].keywords), rows[0]) for rows in records.values()]
    lists = {row: keywords[row] for row in chosen}
    if count == "authors":
        lists.update(_by_authors(corpus, lists))
    names = _term_names(lists.values())
    # Two keys can share a spelling, and then a paper that has both counts once.
    named = [list(dict.fromkeys([names[keyword.key] for keyword in found])) for found in lists.values()]
    totals = Counter(chain.from_iterable(named))
    terms = sorted(sorted(totals), key=totals.__getitem__, reverse=True)
    numbers = {term: number for number, term in enumerate(terms)}
    papers = [
        Paper(
            row=row,
            copies=copies,
            label=entries[row].label,
            year=entries[row].year or max((entries[copy].year for copy in copies), default=""),
            terms=[numbers[name] for name in own_names],
            by_authors=len({names[keyword.key] for keyword in found if keyword.by_author}),
        )
        for (row, *copies), found, own_names in zip(records.values(), lists.values(), named, strict=True)
    ]
    return Literature(count, papers, terms, {key: numbers[name] for key, name in names.items()})


def _by_authors(corpus: Corpus, lists: dict[int, Sequence[Keyword]]) -> dict[int, list[Keyword]]:
    """All the authors' keywords of the rows that have any, though a list may have ended before they did."""
    rows = [row for row in lists if corpus.entries[row].keywords]
    own = {row: [keyword for keyword in lists[row] if keyword.by_author] for row in rows}
    cut = [row for row in rows if len(own[row]) < len(corpus.entries[row].keywords)]
    return own | dict(zip(cut, author_keywords(corpus, cut), strict=True))


def _term_names(lists: Iterable[Sequence[Keyword]]) -> dict[str, str]:
    """By key, the spelling that most lists use."""
    spellings = Counter((keyword.key, keyword.term) for keywords in lists for keyword in keywords)
    best: dict[str, tuple[int, str]] = {}
    for (key, term), count in spellings.items():
        if key not in best or (-count, term) < best[key]:
            best[key] = (-count, term)
    return {key: term for key, (_, term) in best.items()}


def count_keywords(literature: Literature) -> list[TermCount]:
    """A row for each keyword, class and year that occur together; the commonest keywords come first."""
    cells: dict[tuple[int, str, str], list[int]] = defaultdict(lambda: [0, 0])
    for paper in literature.papers:
        for place, term in enumerate(paper.terms):
            cell = cells[term, paper.label, paper.year]
            cell[0] += 1
            cell[1] += place < paper.by_authors
    return [TermCount(literature.terms[cell[0]], *cell[1:], *cells[cell]) for cell in sorted(cells)]


def count_pairs(literature: Literature, min_weight: int | None = None) -> tuple[list[Pair], int]:
    """The pairs that at least `min_weight` papers hold, heaviest first, and that weight.

    By default it is the least that leaves at most `MOST_PAIRS`.
    """
    alphabetical = sorted(range(len(literature.terms)), key=literature.terms.__getitem__)
    terms, holds = sorted(literature.terms), literature.holds[:, alphabetical]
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
