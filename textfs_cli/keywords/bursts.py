"""Keywords over time, and the years in which each bursts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.keywords.literature import Literature

# Kleinberg's s and γ: how many times its usual share a burst has, and how dear it is to start one.
RATE_RATIO, GAMMA = 2, 1
_HIGHEST_SHARE = 0.9999


class Burst(NamedTuple):
    """From the year `start` to the year `end`, `documents` papers have the keyword."""

    term: str
    strength: float
    start: int
    end: int
    documents: int
    first_year: int


class Trend(NamedTuple):
    """`documents` papers of the year have the keyword, which is `share` of that year's papers."""

    term: str
    year: int
    documents: int
    share: float
    burst: int


def burst_gains(counts: NDArray[np.integer], papers: NDArray[np.integer]) -> NDArray[np.float64]:
    """What each year's cost falls by in a burst: r ln(p1 / p0) + (d - r) ln((1 - p1) / (1 - p0)).

    r of the year's d `papers` have the term, p0 is its share of all years, and p1 = s p0. `counts` (r) and
    the result are (terms, years). A term that no paper or every paper has gains nothing.
    """
    usual = (counts.sum(axis=1, keepdims=True) / papers.sum()).clip(1e-12, _HIGHEST_SHARE)
    raised = np.minimum(RATE_RATIO * usual, _HIGHEST_SHARE)
    return counts * np.log(raised / usual) + (papers - counts) * np.log((1 - raised) / (1 - usual))


def burst_states(gains: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The cheapest states of Kleinberg's two-state automaton for batches, by Viterbi for all terms at once.

    It starts in the usual state. Entering a burst costs γ ln n for n years, and leaving is free. A tie goes
    to the usual state.
    """
    terms, years = gains.shape
    entry = GAMMA * np.log(years)
    # How much dearer it is to end each year in a burst than out of one.
    excess = np.empty((terms, years))
    before = np.full(terms, entry)
    for year in range(years):
        before = excess[:, year] = before.clip(0, entry) - gains[:, year]
    states = np.zeros((terms, years), bool)
    after = np.zeros(terms, bool)
    for year in reversed(range(years)):
        after = states[:, year] = excess[:, year] < entry * after - 1e-9
    return states


def find_bursts(literature: Literature) -> list[Burst]:
    """The strongest first. A batch is a year that has papers, and a burst's strength is its total gain."""
    years, papers = list(literature.papers_by_year), np.array(list(literature.papers_by_year.values()))
    if len(years) < 2:
        return []
    # One paper gains at most ln 2, which never pays for a burst.
    terms = np.flatnonzero(literature.by_year.sum(axis=1) > 1)
    counts = literature.by_year[terms].toarray()
    gains = burst_gains(counts, papers)
    edges = np.diff(burst_states(gains).astype(np.int8), prepend=0, append=0)
    (rows, starts), (_, stops) = np.nonzero(edges > 0), np.nonzero(edges < 0)
    bursts = [
        Burst(
            term=literature.terms[terms[row]],
            strength=round(float(gains[row, start:stop].sum()), 4),
            start=years[start],
            end=years[stop - 1],
            documents=int(counts[row, start:stop].sum()),
            first_year=years[np.flatnonzero(counts[row])[0]],
        )
        for row, start, stop in zip(rows.tolist(), starts.tolist(), stops.tolist(), strict=True)
    ]
    return sorted(bursts, key=lambda burst: -burst.strength)


def trends(literature: Literature, bursts: Sequence[Burst]) -> Iterator[Trend]:
    """A row for each keyword and year in which it occurs or bursts; the commonest keywords come first."""
    papers = literature.papers_by_year
    bursting: dict[str, set[int]] = {}
    for burst in bursts:
        bursting.setdefault(burst.term, set()).update(papers.keys() & range(burst.start, burst.end + 1))
    table = literature.by_year.sorted_indices()
    starts, counts = table.indptr.tolist(), table.data.tolist()
    years = np.array(list(papers), int)[table.indices].tolist()
    for term, start, stop in zip(literature.terms, starts, starts[1:], strict=False):
        found = dict(zip(years[start:stop], counts[start:stop], strict=True))
        in_burst = bursting.get(term, ())
        for year in sorted({*found, *in_burst}) if in_burst else found:
            documents = found.get(year, 0)
            yield Trend(term, year, documents, documents / papers[year], int(year in in_burst))
