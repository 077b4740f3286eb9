"""The inputs that are cheap enough to find for every candidate. The ranker's sieve sees only these."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textfs_cli.keywords.candidates import Candidates
from textfs_cli.keywords.peers import USAGES
from textfs_cli.keywords.precedents import PHRASE_COUNTS, WORD_COUNTS, Precedents, as_logarithms, short_hash
from textfs_cli.keywords.words import ACRONYM, LATIN, MEANS

# A name, and a value for each candidate.
Inputs = Iterator[tuple[str, NDArray[Any]]]
SIDES = ("left", "right")


def log_count(counts: NDArray[Any]) -> NDArray[np.float32]:
    return np.log1p(counts.astype(np.float32, copy=False))


def value_of(values: NDArray[Any], candidates: NDArray[np.int32]) -> NDArray[Any]:
    """The value of each candidate, and 0 for -1."""
    return np.append(values, values.dtype.type(0))[candidates]


def word_precedents(found: Candidates, precedents: Precedents, places: NDArray[np.intp]) -> dict[str, Any]:
    """For the words at `places`: the logarithm of their holders, and of each other count's ratio to that."""
    rows = found.text.words.precedent[found.text.word[places]]
    holders, *others = as_logarithms(precedents.words.at(rows)).T
    return dict(zip(WORD_COUNTS, [holders, *(count - holders for count in others)], strict=True))


def first_look(found: Candidates, precedents: Precedents, usages: NDArray[np.float32]) -> Inputs:
    yield from _places(found)
    yield from _boundaries(found)
    yield from _make_up(found, precedents)
    counts = as_logarithms(precedents.phrases.look_up(short_hash(found.phrase)))
    yield from ((f"precedents: {name}", count) for name, count in zip(PHRASE_COUNTS, counts.T, strict=True))
    for name in ("holders", "titles", "with keywords", "listed"):
        yield f"peers: {name}", log_count(usages[USAGES.index(name)])


def _places(found: Candidates) -> Inputs:
    text, paper = found.text, found.paper
    lengths = text.sizes.sum(axis=1)
    in_front = found.total(text.in_front[found.start])
    yield "paper is English", text.english[paper]
    yield "length of the title", log_count(text.sizes[:, 0])[paper]
    yield "length of the front", log_count(lengths - text.rest_length)[paper]
    yield "length of the rest", log_count(text.rest_length)[paper]
    yield "is in the title", text.layer[found.first[0]] == 1
    yield "uses in the front", log_count(in_front)
    yield "uses in the rest", log_count(found.count - in_front)
    yield "words before it", log_count(found.first[0] - (lengths.cumsum() - lengths)[paper])


def _boundaries(found: Candidates) -> Inputs:
    """Whether the candidate is whole: how often it stands free, and how often inside one longer phrase."""
    count = found.count.astype(np.float32)
    free = ~found.text.runs_on[found.start], ~found.text.runs_on[found.stop]
    for side, name in enumerate(SIDES):
        yield f"share free on the {name}", found.total(free[side]) / count
        yield (
            f"uses outside the commonest {name} extension",
            log_count((count - found.over_longer(side, count)).clip(min=0)),
        )
    yield "uses alone", log_count(found.total(free[0] & free[1]))


def _make_up(found: Candidates, precedents: Precedents) -> Inputs:
    text, words = found.text, found.text.words
    start, stop = found.first
    size = (stop - start).astype(np.float32)
    yield "words", size
    yield "is one word", size == 1
    yield "length", np.log(found.members @ words.length[text.word])
    yield "function words", found.members @ (text.role & MEANS == 0)
    yield "ends in Latin letters", text.role[stop - 1] & LATIN > 0
    yield "ends in an acronym", text.role[stop - 1] & ACRONYM > 0
    uses = log_count(text.uses())
    for name, place, edge in (("first", start, "opens"), ("last", stop - 1, "closes")):
        yield f"{name} word: uses", uses[text.entry[place]]
        yield f"{name} word: frequency", words.frequency[text.word[place]]
        counts = word_precedents(found, precedents, place)
        yield from ((f"{name} word: {count}", counts[count]) for count in ("holders", "kept", edge))
