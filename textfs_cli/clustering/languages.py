"""Chinese and English papers share no words. Those that are summarised in the other language link them."""

from bisect import bisect_left
from functools import reduce
from itertools import pairwise
from math import ceil
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, vstack

from textfs_cli.clustering.latent import greatest
from textfs_cli.clustering.term_rows import inverse_frequencies, row_hashes
from textfs_cli.core.corpus import Corpus
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.text.counting import count_terms
from textfs_cli.vectors.rows import dense, members, scale_rows, with_values

_FIRST_HAN = "\u3400"
# Formulas and acronyms can outnumber the words of a Chinese paper.
_LEAST_CHINESE_SHARE = 0.2
# A lone acronym among the keywords is no summary.
_FEWEST_SUMMARY_TERMS = 4
# A paper and an abstract are compared by so many terms each, whatever their lengths.
_COMPARED_TERMS, _BORROWED_TERMS = 60, 100
# A paper borrows from the nearest few in a hundred, which are sought among no more than so many.
_LENDING_SHARE, _MOST_LENDERS, _MOST_CANDIDATES, _BLOCK = 0.03, 5, 3000, 1024
# Unrelated papers reach this cosine through words of style.
_CHANCE_COSINE = 0.08
# At these cosines with its lenders, what a paper borrows has these weights, where its own terms weigh 1.
_COSINES, _LOAN_WEIGHTS = (_CHANCE_COSINE, 0.16, 0.6), (0, 0.5, 1)
_MOST_BORROWED_COUNT = 50
# Under this share, papers in the other language are strays, and a cluster is in one language.
_STRAY_SHARE, _ONE_LANGUAGE_SHARE = 0.02, 0.2


class Languages(NamedTuple):
    """For each document: whether it is in Chinese, in English, and linked to one in the other language."""

    chinese: NDArray[np.bool_]
    english: NDArray[np.bool_]
    linked: NDArray[np.bool_]

    @property
    def are_mixed(self) -> bool:
        return bool(min(self.chinese.sum(), self.english.sum()) >= max(2, _STRAY_SHARE * len(self.chinese)))

    def divide(self, clusters: Integers) -> bool:
        """Whether the clusters follow language: nothing links the two, or most of the rarer stay apart."""
        if not self.are_mixed or len(np.unique(clusters)) < 2:
            return False
        if not self.linked.any():
            return True
        rarer, commoner = sorted((self.chinese, self.english), key=np.count_nonzero)
        own, others = np.bincount(clusters, rarer), np.bincount(clusters, commoner)
        return bool(own[others <= _ONE_LANGUAGE_SHARE * (own + others)].sum() > own.sum() / 2)


def link_languages(corpus: Corpus, counts: csr_array, workers: Workers) -> tuple[csr_array, Languages]:
    """Add to the `counts` of each paper some terms of the papers most like it in the other language.

    An English paper is compared with the English abstracts of Chinese papers, and the reverse.
    """
    is_han = np.arange(len(corpus.terms)) >= bisect_left(corpus.terms, _FIRST_HAN)
    totals = counts @ np.ones(len(is_han), np.float32)
    chinese = counts @ is_han.astype(np.float32) > _LEAST_CHINESE_SHARE * totals
    languages = Languages(chinese, ~chinese & (totals > 0), np.zeros(len(corpus), bool))
    if not (languages.chinese.any() and languages.english.any()):
        return counts, languages
    summaries = count_terms(corpus, ["keywords", "second_abstract"], workers=workers)
    return borrow_terms(counts, summaries, is_han, languages)


def borrow_terms(
    counts: csr_array, summaries: csr_array, is_han: NDArray[np.bool_], languages: Languages
) -> tuple[csr_array, Languages]:
    """`summaries` counts the parts of each paper that may be in its other language."""
    # In order of content, so that the order of files changes neither samples nor sums.
    order = np.argsort(row_hashes(counts), kind="stable")
    loans = []
    for speaks, others, is_word in (
        (languages.english, languages.chinese, ~is_han),
        (languages.chinese, languages.english, is_han),
    ):
        translations = summaries @ diags_array(is_word.astype(np.float32))
        is_translated = others & (np.diff(translations.indptr) >= _FEWEST_SUMMARY_TERMS)
        natives, translated = order[speaks[order]], order[is_translated[order]]
        if len(translated):
            texts = vstack([counts[natives], translations[translated]], format="csr")
            texts = scale_rows(_strongest(_weighted(texts, _shared_idf(texts)), _COMPARED_TERMS))
            ours, theirs = texts[: len(natives)], texts[len(natives) :]
            # The papers of the rarer language move further, and at even shares both weights are 1.
            share = len(natives) / (len(natives) + others.sum())
            loans.append((natives, translated, 2 * (1 - share) * _affinities(ours, theirs)))
            if languages.are_mixed:
                loans.append((translated, natives, 2 * share * _affinities(theirs, ours)))
    if not loans:
        return counts, languages
    idf = _shared_idf(counts)
    borrowed = reduce(add, (_loan(counts, idf, *loan) for loan in loans))
    return counts + borrowed, languages._replace(linked=np.diff(borrowed.indptr) > 0)


def _shared_idf(counts: csr_array) -> Floats32:
    """A term of one document alone makes it like no other, so it weighs 0."""
    return inverse_frequencies(counts) * (np.bincount(counts.indices, minlength=counts.shape[1]) > 1)


def _weighted(counts: csr_array, idf: Floats32) -> csr_array:
    return with_values(counts, np.log1p(counts.data) * idf[counts.indices])


def _strongest(rows: csr_array, count: int) -> csr_array:
    """Only the `count` greatest cells of each row."""
    kept = rows.sorted_indices()
    for start, stop in pairwise(kept.indptr.tolist()):
        if stop - start > count:
            kept.data[start + np.argpartition(kept.data[start:stop], -count)[:-count]] = 0
    kept.eliminate_zeros()
    return kept


def _affinities(texts: csr_array, others: csr_array) -> csr_array:
    """(texts, others): what each text borrows from its nearest others. A row sums to the loan's weight."""
    candidates = others[:_MOST_CANDIDATES].T.tocsr()
    count = ceil(_LENDING_SHARE * candidates.shape[1])
    blocks = []
    for first in range(0, texts.shape[0], _BLOCK):
        cosines = dense(texts[first : first + _BLOCK] @ candidates)
        closeness = np.take_along_axis(cosines, greatest(cosines, count), 1).mean(axis=1, keepdims=True)
        lenders = greatest(cosines, min(_MOST_LENDERS, cosines.shape[1]))
        shares = (np.take_along_axis(cosines, lenders, 1) - _CHANCE_COSINE).clip(0)
        shares *= np.interp(closeness, _COSINES, _LOAN_WEIGHTS) / shares.sum(axis=1, keepdims=True).clip(1e-9)
        starts = np.arange(len(shares) + 1) * shares.shape[1]
        blocks.append(csr_array((shares.ravel(), lenders.ravel(), starts), (len(shares), others.shape[0])))
    affinities = vstack(blocks, format="csr")
    affinities.eliminate_zeros()
    return affinities


def _loan(
    counts: csr_array, idf: Floats32, borrowers: Integers, lenders: Integers, affinities: csr_array
) -> csr_array:
    """The counts to add to `borrowers`, in the shape of `counts`."""
    asking, asked = np.flatnonzero(np.diff(affinities.indptr)), np.unique(affinities.indices)
    borrowers, affinities = borrowers[asking], affinities[asking][:, asked]
    lent = affinities @ scale_rows(_weighted(counts[lenders[asked]], idf))
    lent = scale_rows(_strongest(lent, _BORROWED_TERMS))
    own_lengths = np.sqrt(_weighted(counts[borrowers], idf).power(2).sum(axis=1))
    lent.data *= np.repeat(affinities.sum(axis=1) * own_lengths, np.diff(lent.indptr))
    # Back from weights to the counts that would give them.
    lent.data = np.expm1((lent.data / idf[lent.indices]).clip(max=np.log(_MOST_BORROWED_COUNT)))
    return members(borrowers, counts.shape[0], np.float32) @ lent.astype(np.float32)
