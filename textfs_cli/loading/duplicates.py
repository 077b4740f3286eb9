"""Which records are one paper: the one definition that splits, folds, counts and the leak guard share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.corpus import Entry
from textfs_cli.core.identity import BINS, Identity

# Shares of two texts' runs of letters: past the first they are one text, below the second they conflict.
NEARLY_THE_SAME = 0.8
CONFLICTING = 0.5
# About 100 letters. Shorter texts, such as "hepatitis B" and "hepatitis C", say too little to compare.
_LEAST_FILLED_BINS = 50
# A title, DOI or short text that more records share, such as "Editorial", says nothing.
_CROWD = 50

Pair = tuple[int, int]


def with_duplicates(listing: list[Entry]) -> list[Entry]:
    """Point each duplicate at the fullest record of its paper, or the first of the fullest."""
    places = [place for place, entry in enumerate(listing) if not entry.skipped]
    papers: dict[int, list[int]] = defaultdict(list)
    for place, paper in zip(places, paper_numbers([Identity.of(listing[at]) for at in places]), strict=True):
        papers[paper].append(place)
    marked = list(listing)
    for records in papers.values():
        if len(records) > 1:
            fullest = max(records, key=lambda place: _fullness(listing[place]))
            for place in set(records) - {fullest}:
                marked[place] = listing[place]._replace(duplicate_of=listing[fullest].id)
    return marked


def _fullness(entry: Entry) -> tuple[int, ...]:
    """A whole paper comes before its abstract; but keywords count for more than a few words of text."""
    details = sum(map(bool, (entry.title, entry.year, entry.authors, entry.source, entry.doi)))
    return (
        entry.length > 3 * len(entry.abstract),
        bool(entry.abstract),
        bool(entry.keywords),
        details,
        entry.length,
    )


def paper_numbers(records: Sequence[Identity]) -> list[int]:
    """A number for each record, which those of one paper share. Their order makes no difference."""
    distinct = sorted(set(records))
    parents = list(range(len(distinct)))

    def root(number: int) -> int:
        while parents[number] != number:
            parents[number] = parents[parents[number]]
            number = parents[number]
        return number

    for first, second in chain(_same_doi(distinct), _same_name(distinct), _nearly_same_text(distinct)):
        parents[root(first)] = root(second)
    papers = {record: root(number) for number, record in enumerate(distinct)}
    return [papers[record] for record in records]


def _sharing(values: Iterable[str]) -> Iterator[list[int]]:
    """The places of each value that is repeated."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, value in enumerate(values):
        places[value].append(place)
    return (group for value, group in places.items() if value and 1 < len(group) <= _CROWD)


def _same_doi(records: Sequence[Identity]) -> Iterator[Pair]:
    for group in _sharing(record.doi for record in records):
        yield from (
            pair for pair in combinations(group, 2) if not _are_two_works(*(records[at] for at in pair))
        )


def _same_name(records: Sequence[Identity]) -> Iterator[Pair]:
    """Records with one title, or one text however short, that conflict in nothing.

    A bare title that would fit two different papers joins neither.
    """
    titles, texts = (record.title for record in records), (record.fingerprint for record in records)
    for group in chain(_sharing(titles), _sharing(texts)):
        members = [records[at] for at in group]
        bins = _bins(members)
        unlike = (similarity(bins[:, np.newaxis], bins) < CONFLICTING).tolist()
        fitting = [{a} for a in range(len(group))]
        for a, b in combinations(range(len(group)), 2):
            if not _conflict(members[a], members[b], unlike[a][b]):
                fitting[a].add(b)
                fitting[b].add(a)
        firsts: dict[frozenset[int], int] = {}
        yield from (
            (at, firsts.setdefault(frozenset(fits), at)) for at, fits in zip(group, fitting, strict=True)
        )


def _differ(first: str, second: str) -> bool:
    return bool(first and second and first != second)


def _authors_differ(first: Identity, second: Identity) -> bool:
    """Catalogues write "Smith, J." or "John Smith", and may or may not romanise a name."""
    if not (first.author and second.author) or first.author.isascii() != second.author.isascii():
        return False
    return set(first.author.split(",")).isdisjoint(second.author.split(","))


def _are_two_works(first: Identity, second: Identity) -> bool:
    """Chapters can share their book's DOI, and the parts of a series one abstract."""
    return _differ(first.title, second.title) and (
        _differ(first.doi, second.doi) or _authors_differ(first, second)
    )


def _conflict(first: Identity, second: Identity, texts_are_unlike: bool) -> bool:
    if _differ(first.year, second.year) or _differ(first.doi, second.doi) or _authors_differ(first, second):
        return True
    if not (texts_are_unlike and first.sketch and second.sketch):
        return False
    shorter, longer = sorted((first.length, second.length))
    # A paper and its abstract open alike, as does an abstract that a catalogue cut short.
    return not (longer > 1.5 * shorter and first.opening and first.opening == second.opening)


def _bins(records: Iterable[Identity]) -> NDArray[np.uint16]:
    joined = b"".join(record.sketch or bytes(2 * BINS) for record in records)
    return np.frombuffer(joined, "<u2").reshape(-1, BINS)


def similarity(first: NDArray[np.uint16], second: NDArray[np.uint16]) -> NDArray[np.float64]:
    """From sketches along the last axis, about what share of two texts' runs of letters is in both."""
    agreeing = np.count_nonzero((first == second) & (first != 0), axis=-1)
    return np.asarray(agreeing / np.maximum(np.count_nonzero(first | second, axis=-1), 1))


def _nearly_same_text(records: Sequence[Identity]) -> Iterator[Pair]:
    """Near copies all but surely agree in some four bins in a row, so sorting makes them neighbours."""
    bins = _bins(records)
    long = np.flatnonzero(np.count_nonzero(bins, axis=1) >= _LEAST_FILLED_BINS)
    bands = bins[long].view("<u8").T
    candidates = [np.zeros((0, 2), np.intp)]
    for band, following in zip(bands, np.roll(bands, 1, axis=0), strict=True):
        order = np.lexsort((following, band))
        for gap in (1, 2):
            alike = np.flatnonzero(band[order[gap:]] == band[order[:-gap]])
            candidates.append(long[np.column_stack([order[alike], order[alike + gap]])])
    pairs = np.unique(np.concatenate(candidates), axis=0)
    for first, second in pairs[similarity(bins[pairs[:, 0]], bins[pairs[:, 1]]) >= NEARLY_THE_SAME].tolist():
        if not _are_two_works(records[first], records[second]):
            yield first, second
