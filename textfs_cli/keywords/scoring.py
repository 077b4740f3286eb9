"""From a corpus to each paper's best-scoring phrases, in two sweeps: count the corpus, then score."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from textfs_cli.core.corpus import Chunk, Corpus
from textfs_cli.core.messages import track
from textfs_cli.core.parallel import Workers
from textfs_cli.keywords.adjustments import for_english, for_full_text, for_vocabulary
from textfs_cli.keywords.candidates import MOST_WORDS, READ_PARTS, Candidates, find_candidates
from textfs_cli.keywords.digests import BORROWED, Digest, best_of_each, make_digest
from textfs_cli.keywords.evidence import Evidence, gather_evidence, habits, worth_scoring
from textfs_cli.keywords.ranker import shipped_ranker
from textfs_cli.keywords.tallies import Tally
from textfs_cli.keywords.words import CAPITAL, Words, describe_words
from textfs_cli.text.phrases import hash_keys

_PAPERS_AT_ONCE = 128
# Most of a paper's best phrases overlap, so its list is drawn from several times as many.
_SHORTLIST = 8


class Phrase(NamedTuple):
    """`uses` is its count in the paper, and `start` and `stop` place its first use."""

    term: str
    key: str
    score: float
    layer: int
    uses: int = 0
    start: int = 0
    stop: int = 0


class _Known(NamedTuple):
    """What the first sweep learns. `usage` tallies `habits`, then the holders that have author keywords."""

    words: Words
    keys: list[str]
    papers: int
    usage: Tally
    vocabulary: Tally


def score_phrases(
    corpus: Corpus, vocabulary: Sequence[str], has_keywords: NDArray[np.bool_], top: int, workers: Workers
) -> Iterator[Iterator[Phrase]]:
    """Each paper's best phrases, enough for a list of `top`. `vocabulary` has a key once for each listing."""
    words = describe_words(corpus)
    digests, usage = _first_sweep(corpus, words, has_keywords, max(top, BORROWED), workers)
    listed = Tally.of(hash_keys(vocabulary).value, np.ones((len(vocabulary), 1), bool))
    second_sweep = partial(
        _score, _Known(words, corpus.form_keys, len(corpus), usage, listed), _SHORTLIST * max(top, 10)
    )
    with threadpool_limits(1):
        for shortlists in track(workers.threads(second_sweep, digests), "Ranking keywords", len(digests)):
            yield from shortlists


def _first_sweep(
    corpus: Corpus, words: Words, has_keywords: NDArray[np.bool_], borrowed: int, workers: Workers
) -> tuple[list[Digest], Tally]:
    def count(chunk: Chunk) -> tuple[Digest, NDArray[np.uint64], NDArray[np.bool_]]:
        digest = make_digest(chunk, words, borrowed)
        found = find_candidates(digest.text, words)
        with_keywords = has_keywords[chunk.rows][digest.text.paper[found.first[0]]]
        return digest, found.phrase, np.column_stack([habits(digest.text, found), with_keywords])

    chunks = corpus.chunks(list(READ_PARTS), most_rows=_PAPERS_AT_ONCE)
    digests, phrases, marks = zip(*workers.threads(count, chunks), strict=True)
    return list(digests), Tally.of(np.concatenate(phrases), np.concatenate(marks))


def _score(known: _Known, most: int, digest: Digest) -> list[Iterator[Phrase]]:
    text, words = digest.text, known.words
    found = find_candidates(text, words)
    usage, listed = known.usage.look_up(found.phrase), known.vocabulary.look_up(found.phrase)[:, 0]
    evidence = gather_evidence(text, found, words, usage[:, :-1] - habits(text, found), known.papers)
    scored = np.flatnonzero(worth_scoring(text, found) | (listed > 0) | (digest.usage.in_rest > 0))
    log_odds = np.zeros(len(found), np.float32)
    log_odds[scored] = shipped_ranker().log_odds(Evidence._make(column[scored] for column in evidence), words)
    log_odds += for_english(digest, found, words)
    log_odds += for_full_text(log_odds, digest, found) + for_vocabulary(listed, usage[:, -1])

    start, stop = found.first
    best = scored[best_of_each(text.paper[start[scored]], log_odds[scored], (start + stop)[scored], most)]
    columns = (
        *_shown(digest, found, words),
        1 / (1 + np.exp(-log_odds.astype(float).clip(-20, 20))),
        text.layer[start],
        digest.usage.uses,
        start,
        stop,
    )
    rows = list(zip(*(column[best].tolist() for column in columns), strict=True))
    forms = np.stack([text.gap, words.form[text.word]], axis=1).ravel()

    def phrases(first: int, last: int) -> Iterator[Phrase]:
        for opening, end, *others in rows[first:last]:
            spelled = [form for form in forms[2 * opening + 1 : 2 * end].tolist() if form >= 0]
            term, key = ("".join(map(texts.__getitem__, spelled)) for texts in (words.forms, known.keys))
            yield Phrase(term, key, *others)

    bounds = text.paper[start[best]].searchsorted(np.arange(len(digest.english) + 1)).tolist()
    return list(map(phrases, bounds[:-1], bounds[1:]))


def _shown(digest: Digest, found: Candidates, words: Words) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The occurrence to show: spelled as the first, but without an English title's capitals if possible."""
    text = digest.text
    ending = words.spelling[text.word]
    differs = ending[found.stop - 1] != ending[found.first[1] - 1][found.owner]
    capitals = np.append(0, np.cumsum((text.role & CAPITAL > 0) & digest.english[text.paper]))
    return found.earliest(differs * (MOST_WORDS + 1) + capitals[found.stop] - capitals[found.start])
