"""Counting the precedents, so that those of any papers can be taken out again.

A paper must never see its own keywords among the precedents, or the ranker would learn to trust them blindly.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.corpus import Chunk, Corpus
from textfs_cli.keywords import author_keywords
from textfs_cli.keywords.candidates import find_candidates
from textfs_cli.keywords.peers import AuthorKeywords
from textfs_cli.keywords.precedents import PHRASE_COUNTS, WORD_COUNTS, Precedents, as_levels, short_hash
from textfs_cli.keywords.tallies import Tally
from textfs_cli.keywords.texts import fronts, read_text
from textfs_cli.keywords.words import describe_words
from textfs_cli.text.phrases import hash_keys

LEAST_LISTINGS = 1
LEAST_WORD_HOLDERS, LEAST_PHRASE_HOLDERS, LEAST_FOR_A_VECTOR = 4, 10, 30

# For each count: the papers, and the hash that each adds one to.
Marks = list[tuple[NDArray[Any], NDArray[np.uint32]]]


def keyword_keys(corpus: Corpus) -> list[list[str]]:
    return [[keyword.key for keyword in listed] for listed in author_keywords(corpus, range(len(corpus)))]


class Ledger(NamedTuple):
    """For each source and count, a (papers, hashes) matrix of who added to it."""

    hashes: NDArray[np.uint32]
    added: list[list[csr_array]]
    totals: list[NDArray[np.int32]]
    least_holders: int
    listings: int

    @classmethod
    def of(
        cls, sources: Sequence[Marks], sizes: Sequence[int], least_holders: int, listings: int
    ) -> "Ledger":
        """The first count is of holders, and count number `listings` of keywords. Rare hashes are dropped."""
        common = []
        for column, least in ((0, least_holders), (listings, LEAST_LISTINGS)):
            hashes, counts = np.unique(
                np.concatenate([marks[column][1] for marks in sources]), return_counts=True
            )
            common.append(hashes[counts >= least])
        index = Tally(np.union1d(*common), np.zeros(0))

        def matrix(papers: NDArray[Any], hashes: NDArray[np.uint32], size: int) -> csr_array:
            rows = index.rows(hashes)
            cells = papers[rows >= 0], rows[rows >= 0]
            return csr_array((np.ones(len(cells[0]), bool), cells), shape=(size, len(index.phrases)))

        added = [
            [matrix(*count, size) for count in marks] for marks, size in zip(sources, sizes, strict=True)
        ]
        return cls(index.phrases, added, list(map(_sums, added)), least_holders, listings)

    def levels(
        self, source: int = 0, without: NDArray[np.intp] | None = None, foreign: bool = False
    ) -> Tally:
        """As if these papers of a source, or if `foreign` all of it, had never been counted."""
        counts = sum(self.totals[1:], self.totals[0])
        if foreign:
            counts = counts - self.totals[source]
        elif without is not None:
            counts = counts - _sums([matrix[without] for matrix in self.added[source]])
        is_common = (counts[:, 0] >= self.least_holders) | (counts[:, self.listings] >= LEAST_LISTINGS)
        return Tally(self.hashes, as_levels(counts) * is_common[:, np.newaxis])


def _sums(matrices: list[csr_array]) -> NDArray[np.int32]:
    return np.stack(
        [np.bincount(matrix.indices, minlength=matrix.shape[1]) for matrix in matrices], axis=1
    ).astype(np.int32)


class Counts:
    def __init__(self, corpora: Sequence[Corpus]) -> None:
        sizes = list(map(len, corpora))
        self.keys = list(map(keyword_keys, corpora))
        self._words = Ledger.of(
            list(map(_word_marks, corpora)), sizes, LEAST_WORD_HOLDERS, WORD_COUNTS.index("in keywords")
        )
        self._has_vector = np.sum(self._words.totals, axis=0)[:, 0] >= LEAST_FOR_A_VECTOR

        # Which phrases are candidates depends on the words' counts, and on which phrases are ever listed.
        keywords = list(map(AuthorKeywords, self.keys))
        listed = np.unique(short_hash(np.concatenate([listed.hashes for listed in keywords])))
        so_far = Precedents(
            self._words.levels(),
            Tally(listed, np.ones((len(listed), len(PHRASE_COUNTS)), np.uint8)),
            self._has_vector,
        )
        marks = [
            _phrase_marks(corpus, listed, so_far) for corpus, listed in zip(corpora, keywords, strict=True)
        ]
        self._phrases = Ledger.of(marks, sizes, LEAST_PHRASE_HOLDERS, PHRASE_COUNTS.index("listed"))

    def precedents(
        self, source: int = 0, without: NDArray[np.intp] | None = None, foreign: bool = False
    ) -> Precedents:
        words, phrases = (ledger.levels(source, without, foreign) for ledger in (self._words, self._phrases))
        return Precedents(words, phrases, self._has_vector)


def _word_marks(corpus: Corpus) -> Marks:
    hashes = short_hash(hash_keys(corpus.form_keys).value)
    line_feed = corpus.forms.index("\n")

    def words_of(chunks: Iterable[Chunk]) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """Each word as its paper and hash in one number, and as a form."""
        pieces = [(np.repeat(chunk.rows, chunk.lengths.sum(axis=1)), chunk.tokens) for chunk in chunks]
        papers, forms = map(np.concatenate, zip(*pieces, strict=True))
        is_word = hashes[forms] > 0
        return papers[is_word] << 32 | hashes[forms[is_word]], forms[is_word]

    held = _distinct(words_of(fronts(corpus))[0])
    listed, forms = words_of(corpus.chunks(["keywords"]))
    is_end = forms == line_feed
    inside, opens, closes = (
        _distinct(listed[chosen & ~is_end]) for chosen in (True, np.roll(is_end, 1), np.roll(is_end, -1))
    )
    kept = np.intersect1d(held, inside, assume_unique=True)
    return [(cells >> 32, cells.astype(np.uint32)) for cells in (held, kept, inside, opens, closes)]


def _distinct(values: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.unique(values, return_counts=True)[
        0
    ]  # asking for counts makes numpy sort, which is faster here


def _phrase_marks(corpus: Corpus, keywords: AuthorKeywords, precedents: Precedents) -> Marks:
    words = describe_words(corpus, precedents)
    pieces = []
    for chunk in fronts(corpus):
        found = find_candidates(read_text(chunk, words), precedents)
        in_title = found.text.layer[found.first[0]] == 1
        pieces.append(
            (
                found.paper.astype(np.int32) + chunk.rows.start,
                short_hash(found.phrase),
                in_title,
                keywords.include(found),
            )
        )
    papers, hashes, in_title, is_hit = map(np.concatenate, zip(*pieces, strict=True))
    held = [(papers[chosen], hashes[chosen]) for chosen in (slice(None), in_title, is_hit)]
    return [*held, (keywords.row, short_hash(keywords.hashes))]
