"""TF-IDF and TextRank, the usual baselines. They rank single terms, and read no author's keywords."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.corpus import Corpus
from textfs_cli.keywords.scoring import Phrase
from textfs_cli.keywords.texts import READ_PARTS

# As in jieba's TextRank, two terms are neighbours if a window of five words holds both.
_WINDOW = 5
_DAMPING = 0.85
_ROUNDS = 30

# Given a paper's words as numbers of its `terms` (-1 for any other word), a weight for each term.
_Weigher = Callable[[NDArray[np.intp], NDArray[np.int32]], NDArray[np.float64]]


def by_tfidf(corpus: Corpus) -> Iterator[Iterator[Phrase]]:
    """A term weighs its count times 1 + ln((1 + papers) / (1 + papers that hold it))."""
    holders = np.zeros(len(corpus.terms) + 1)
    for row in range(len(corpus)):
        holders[corpus.term_of_form[_read(corpus, row)[0]]] += 1
    idf = 1 + np.log((1 + len(corpus)) / (1 + holders))
    return _ranked(corpus, lambda words, terms: np.bincount(words[words >= 0]) * idf[terms])


def by_textrank(corpus: Corpus) -> Iterator[Iterator[Phrase]]:
    """A term weighs its PageRank among its paper's terms (Mihalcea and Tarau 2004)."""
    return _ranked(corpus, _page_rank)


def _page_rank(words: NDArray[np.intp], terms: NDArray[np.int32]) -> NDArray[np.float64]:
    pairs = np.hstack([[words[:-distance], words[distance:]] for distance in range(1, _WINDOW)])
    pairs = pairs[:, (pairs >= 0).all(axis=0) & (pairs[0] != pairs[1])]
    one, other = np.hstack([pairs, pairs[::-1]])
    degree = np.bincount(other, minlength=len(terms))
    shares = csr_array((_DAMPING / degree[other], (one, other)), shape=(len(terms), len(terms)))
    rank = np.ones(len(terms))
    for _ in range(_ROUNDS):
        rank = 1 - _DAMPING + shares @ rank
    return rank


def _read(corpus: Corpus, row: int) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """A paper's tokens, and the layer of each."""
    parts = [corpus.part(row, part) for part in READ_PARTS]
    return np.concatenate(parts), np.repeat(list(READ_PARTS.values()), list(map(len, parts)))


def _ranked(corpus: Corpus, weigh: _Weigher) -> Iterator[Iterator[Phrase]]:
    """Each paper's terms, heaviest first. A score is the term's share of its paper's weight."""
    is_word = np.array([form != " " for form in corpus.forms], bool)

    def phrases(row: int) -> Iterator[Phrase]:
        tokens, layers = _read(corpus, row)
        tokens, layers = tokens[is_word[tokens]], layers[is_word[tokens]]
        with_none = np.append(corpus.term_of_form[tokens], np.int32(-1))
        terms, first, words = np.unique(with_none, return_index=True, return_inverse=True)
        if len(terms) == 1:
            return
        weights = weigh(words[:-1] - 1, terms[1:])
        scores = (weights / weights.sum()).round(12)
        for best in np.lexsort((first[1:], -scores)):
            place = first[1 + best]
            before, after = corpus.compounds.get(tokens[place], ("", ""))
            text = before + corpus.forms[tokens[place]] + after
            yield Phrase(text, corpus.terms[terms[1 + best]], float(scores[best]), int(layers[place]))

    return map(phrases, range(len(corpus)))
