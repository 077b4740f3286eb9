"""Counts of words and of pairs of neighbouring words, the usual strong baseline."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.document import PARTS
from textfs_cli.core.numeric import Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.text.counting import count_occurrences
from textfs_cli.vectors.counts import WHOLE, Counts, count

# Between the two keys of a pair. No term's key holds it.
_JOINT = "\0"


def count_with_bigrams(corpora: Sequence[Corpus], workers: Workers | None = None) -> list[Counts]:
    """For corpora that were loaded together: each one's terms, then its bigrams, in the same columns.

    A bigram is two terms with nothing but spaces between them. It counts in the whole document only, so the
    other stretches are those of the words alone.
    """
    terms, term_of_form = corpora[0].terms, corpora[0].term_of_form
    is_space = np.array([form.isspace() and "\n" not in form for form in corpora[0].forms], bool)

    def pairs(tokens: NDArray[np.int32]) -> tuple[Integers, NDArray[np.int64]]:
        places = np.flatnonzero(~is_space[tokens])
        found = term_of_form[tokens[places]].astype(np.int64)
        firsts = np.flatnonzero((found[:-1] >= 0) & (found[1:] >= 0))
        return places[firsts], found[firsts] * len(terms) + found[firsts + 1]

    chunks = (chunk for corpus in corpora for chunk in corpus.chunks())
    codes = np.unique(np.concatenate([np.unique(pairs(chunk.tokens)[1]) for chunk in chunks]))
    sides = (side.tolist() for side in np.divmod(codes, len(terms)))
    keys = terms + [terms[first] + _JOINT + terms[second] for first, second in zip(*sides, strict=True)]

    def find(tokens: NDArray[np.int32]) -> tuple[Integers, Integers]:
        places, found = pairs(tokens)
        return places, codes.searchsorted(found)

    def widened(corpus: Corpus) -> Counts:
        words = count(corpus, workers=workers)
        texts = corpus.subset(np.unique(words.rows, return_index=True)[1])
        bigrams = count_occurrences(texts, PARTS, len(codes), find, workers)
        nothing = csr_array(bigrams.shape, dtype=np.float32)
        blocks = tuple(
            hstack([block, bigrams if stretch == WHOLE else nothing], format="csr")
            for stretch, block in enumerate(words.blocks)
        )
        return replace(words, keys=keys, blocks=blocks)

    return list(map(widened, corpora))


def written_bigrams(corpus: Corpus, keys: Iterable[str]) -> dict[str, str]:
    """Each word's or bigram's spelling in `corpus`, by key."""
    parts = {key: key.split(_JOINT) for key in keys}
    words = sorted({word for pair in parts.values() for word in pair})
    spelt = dict(zip(words, corpus.written(corpus.find_terms(words)), strict=True))
    return {key: " ".join(map(spelt.__getitem__, pair)) for key, pair in parts.items()}
