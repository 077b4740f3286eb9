"""From a corpus to each paper's phrases, best first, in two sweeps: count the fronts, then score."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from textfs_cli.core.corpus import Chunk, Corpus
from textfs_cli.core.messages import track
from textfs_cli.core.parallel import Workers
from textfs_cli.keywords.candidates import MOST_WORDS, Candidates, find_candidates
from textfs_cli.keywords.peers import AuthorKeywords, Peers
from textfs_cli.keywords.ranker import Ranker, shipped_ranker
from textfs_cli.keywords.scrutiny import seen_words
from textfs_cli.keywords.shortlists import Field, best_first
from textfs_cli.keywords.texts import Text, read_text, whole_papers
from textfs_cli.keywords.words import ACRONYM, CAPITAL, TAGS, Words, describe_words

# How many words on either side of an acronym may define it.
_DEFINITION = 16


class Phrase(NamedTuple):
    """`uses` is its count in the paper, and `start` and `stop` place its first use."""

    term: str
    key: str
    score: float
    layer: int
    uses: int = 0
    start: int = 0
    stop: int = 0


class Ranking(NamedTuple):
    """A paper's phrases. By an acronym's key, `definitions` gives the passage that may define it."""

    phrases: Iterator[Phrase]
    definitions: dict[str, Callable[[], str]]


def rank_phrases(
    corpus: Corpus, listed: Sequence[Collection[str]], vocabulary: Sequence[str], workers: Workers
) -> Iterator[Ranking]:
    """`listed` has the keys of each paper's author keywords, and `vocabulary` those of the user's terms."""
    ranker = shipped_ranker()
    words = describe_words(corpus, ranker.precedents)
    peers = Peers(corpus, words, ranker.precedents, AuthorKeywords(listed), vocabulary, workers)
    with threadpool_limits(1):
        chunks = workers.threads(partial(_rank, ranker, words, peers), whole_papers(corpus))
        yield from track((ranking for chunk in chunks for ranking in chunk), "Ranking keywords", len(corpus))


def _rank(ranker: Ranker, words: Words, peers: Peers, chunk: Chunk) -> list[Ranking]:
    text = read_text(chunk, words)
    found = find_candidates(text, ranker.precedents)
    if not len(found):
        return [Ranking(iter(()), {}) for _ in chunk.rows]
    chance = _chances(ranker, Field(found, ranker.precedents, peers))
    order = best_first(found, chance)
    start, stop = found.first
    rows = np.column_stack([*_shown(found), text.layer[start], found.count, start, stop])

    def phrases(first: int, last: int) -> Iterator[Phrase]:
        for candidate in order[first:last]:
            opening, end, *others = rows[candidate].tolist()
            forms = text.spelled(opening, end)
            term, key = (
                "".join([words.forms[form] for form in forms]),
                "".join([words.keys[form] for form in forms]),
            )
            yield Phrase(term, key, float(chance[candidate]), *others)

    bounds = found.paper[order].searchsorted(np.arange(len(chunk.rows) + 1)).tolist()
    return list(map(Ranking, map(phrases, bounds[:-1], bounds[1:]), _definitions(text)))


def _chances(ranker: Ranker, field: Field) -> NDArray[np.float32]:
    """The judges' for the shortlist, and the sieve's for the others."""
    chance = ranker.sieve.chance(field.inputs)
    chosen, few, inputs = field.shortlist(chance)
    distinct, seen = np.unique(seen_words(few), return_inverse=True)
    chance[chosen] = ranker.judges.chance(inputs, few.text.words.attributes[distinct], seen)
    return chance


def _shown(found: Candidates) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The occurrence to show: spelled as the first, but without an English title's capitals if possible."""
    text = found.text
    ending = text.words.spelling[text.word]
    differs = ending[found.stop - 1] != ending[found.first[1] - 1][found.owner]
    capitals = np.append(0, np.cumsum((text.role & CAPITAL > 0) & text.english[text.paper]))
    return found.earliest(differs * (MOST_WORDS + 1) + capitals[found.stop] - capitals[found.start])


def _definitions(text: Text) -> list[dict[str, Callable[[], str]]]:
    """For each paper, the passages where each acronym first stands before a bracket of either kind."""
    words = text.words

    def passages(places: list[int]) -> str:
        spans = ((max(place - _DEFINITION, 0), place + _DEFINITION) for place in places[:3])
        return "\n".join("".join([words.forms[form] for form in text.spelled(*span)]) for span in spans)

    acronyms = np.flatnonzero(text.role & ACRONYM)
    brackets = [TAGS.index("opening bracket"), TAGS.index("closing bracket")]
    acronyms = acronyms[np.isin(words.attributes[text.word[acronyms + 1], 0], brackets)]
    places: list[dict[str, list[int]]] = [{} for _ in text.rows]
    for place, paper, form in np.column_stack([acronyms, text.paper[acronyms], text.word[acronyms]]).tolist():
        places[paper].setdefault(words.keys[form], []).append(place)
    return [{key: partial(passages, found) for key, found in paper.items()} for paper in places]
