"""Training examples: papers dealt into corpora of every size, some of them damaged as users' papers are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations

import numpy as np
from numpy.typing import NDArray

from ranker.counting import Counts
from textfs_cli.core.corpus import ALL_PARTS, Corpus, Segmented
from textfs_cli.core.parallel import Workers
from textfs_cli.keywords.candidates import Candidates, find_candidates, identities, runs
from textfs_cli.keywords.peers import MOST_PEERS, AuthorKeywords, Peers
from textfs_cli.keywords.shortlists import Field
from textfs_cli.keywords.tallies import Tally
from textfs_cli.keywords.texts import read_text, whole_papers
from textfs_cli.keywords.words import describe_words
from textfs_cli.text.lexicon import with_terms
from textfs_cli.text.phrases import hash_keys

CORPUS_SIZES = (1, 5, 30, 30, 200, 200, 1000, 1000, MOST_PEERS)
# The share of corpora that show their authors' keywords, and of papers that lose their title or abstract.
SHOWN, LOST_PARTS = 0.3, 0.04
# The share of papers that get no precedents from their own source, as a paper of another field gets none.
FOREIGN = 0.3
# The share of English papers that lose their capitals and hyphens, as in many prepared collections, and the
# share of the others that are put in capitals.
FLATTENED, SHOUTED = 0.3, 0.04
# The share of full papers that are cut to their abstracts.
CUT = 0.35


class Dealer:
    """Draws papers from one source. Each comes with its keywords' keys, and precedents that leave it out."""

    def __init__(self, corpus: Corpus, source: int, counts: Counts, random: np.random.Generator) -> None:
        self._corpus, self._source, self._counts, self._random = corpus, source, counts, random
        self._precedents = counts.precedents()
        capitals = replace(corpus, forms=list(map(str.upper, corpus.forms)))
        self._words, self._capitals = (describe_words(one, self._precedents) for one in (corpus, capitals))
        self._flat = (
            _flattened(corpus)
            if read_text(next(whole_papers(corpus)), self._words).english.mean() > 0.5
            else None
        )
        self._flat_words = describe_words(self._flat, self._precedents) if self._flat else self._words

    def fields(self, papers: int) -> Iterator[tuple[Field, list[list[str]]]]:
        while papers > 0:
            rows = self._draw(min(papers, MOST_PEERS))
            papers -= len(rows)
            yield from self._deal(rows)

    def _draw(self, papers: int) -> NDArray[np.intp]:
        """At random, but half of them beside others that share a keyword, as a search would find them."""
        keys, random = self._counts.keys[self._source], self._random
        rows = random.permutation(len(keys))[:papers]
        on_topic = rows[: len(rows) // 2]
        topics = hash_keys([keys[row][random.integers(len(keys[row]))] for row in on_topic]).value
        on_topic[:] = on_topic[topics.argsort(kind="stable")]
        return rows

    def _deal(self, rows: NDArray[np.intp]) -> Iterator[tuple[Field, list[list[str]]]]:
        random, keys = self._random, [self._counts.keys[self._source][row] for row in rows]
        flat = self._flat if random.random() < FLATTENED else None
        corpus = _damaged((flat or self._corpus).subset(rows), random)
        words = self._flat_words if flat else self._words
        # Each third of the papers is dealt into corpora of one size, unless the first size takes them all.
        sizes = random.choice(CORPUS_SIZES, 3)
        place = np.arange(len(rows))
        third = place * 3 // len(rows) * (sizes[0] < MOST_PEERS)
        circle = (place - third.searchsorted(third)) // sizes[third] * 3 + third
        shown = (random.random(circle.max() + 1) < SHOWN)[circle] & (random.random(len(rows)) < 0.8)
        visible = AuthorKeywords([listed if show else [] for listed, show in zip(keys, shown, strict=True)])
        peers = Peers(corpus, words, self._precedents, visible, [], Workers(1), circle)
        for chunk in whole_papers(corpus):
            precedents = self._counts.precedents(self._source, rows[chunk.rows], random.random() < FOREIGN)
            shouted = not flat and random.random() < SHOUTED
            found = find_candidates(read_text(chunk, self._capitals if shouted else words), precedents)
            yield Field(found, precedents, peers), keys[chunk.rows.start : chunk.rows.stop]


def _flattened(corpus: Corpus) -> Corpus:
    """The same papers in lower case, with a space for each hyphen."""
    numbers: dict[str, int] = {}
    pieces = [
        [
            numbers.setdefault(piece, len(numbers))
            for piece in re.split("( )", form.lower().replace("-", " "))
            if piece
        ]
        for form in corpus.forms
    ]
    sizes = np.array(list(map(len, pieces)))
    places, bounds = runs((sizes.cumsum() - sizes)[corpus.tokens], sizes[corpus.tokens])
    tokens = np.fromiter(chain.from_iterable(pieces), np.int32)[places]
    flat = Segmented(
        corpus.name, corpus.listing, list(numbers), tokens, bounds[corpus.spans], corpus.tokeniser
    )
    return with_terms([flat], reuse_pool=True)[0]


def _damaged(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Some papers lose their title or their abstract, and in some the abstract is taken for the body."""
    spans = corpus.spans.copy()
    title, abstract, body = map(ALL_PARTS.index, ("title", "abstract", "body"))
    no_title, no_abstract, unmarked = random.random((3, len(corpus))) < LOST_PARTS
    cut = (random.random(len(corpus)) < CUT) & (spans[:, abstract, 0] < spans[:, abstract, 1]) & ~no_abstract
    for part in ("introduction", "conclusion", "body"):
        spans[cut, ALL_PARTS.index(part)] = 0
    unmarked &= spans[:, body, 0] == spans[:, body, 1]
    spans[unmarked, body] = spans[unmarked, abstract]
    spans[no_title, title] = 0
    spans[no_abstract | unmarked, abstract] = 0
    return replace(corpus, spans=spans)


def overlaps(found: Candidates, keys: Sequence[list[str]]) -> NDArray[np.bool_]:
    """(candidates, 6): it is one of its paper's keywords, lies in one, starts one or ends one; its first word
    starts one; its last word ends one.
    """
    pieces = [
        (key[start:stop], paper, start == 0, stop == len(key))
        for paper, listed in enumerate(keys)
        for key in listed
        for start, stop in combinations(_boundaries(key), 2)
    ]
    piece_keys, *columns = zip(*pieces, strict=True)
    paper, starts, ends = map(np.array, columns)
    marks = np.stack([starts & ends, starts | True, starts, ends], axis=1)
    places = Tally.of(identities(hash_keys(piece_keys).value, paper), marks)
    text = found.text
    first, last = (
        places.look_up(identities(text.words.hashes.value[text.word[place]], found.paper))
        for place in (found.first[0], found.first[1] - 1)
    )
    return np.column_stack([places.look_up(found.identity), first[:, 2], last[:, 3]]) > 0


def _boundaries(key: str) -> list[int]:
    """
    >>> _boundaries("lda 模型")
    [0, 4, 5, 6]
    """
    return [
        0,
        *(
            place
            for place, last in enumerate(key, 1)
            if last == " " or not last.isascii() or place == len(key)
        ),
    ]
