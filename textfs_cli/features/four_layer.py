"""Paper 1's feature set: the union of every paper's levels 1 to 3 and every class's level 4, ranked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.document import LAYERS
from textfs_cli.core.parallel import Workers
from textfs_cli.features.layer_terms import layer_terms
from textfs_cli.text.counting import count_terms

SUPPORT_PERCENT = 40
# What it counts for that a paper has a term in level 1, 2 or 3, or anywhere in its body.
WORTH = (1.0, 0.6, 0.4, 0.3)

# jieba's tags for conjunctions, adverbs, numerals, prepositions, pronouns, particles and the like.
_FUNCTION_TAGS = frozenset("cdefhkmopqruy")


class Features(NamedTuple):
    """Terms from the best down: the column of each, its score, its layer, and the label it speaks for or ""."""

    columns: NDArray[np.intp]
    scores: NDArray[np.float64]
    layers: NDArray[np.intp]
    labels: NDArray[np.str_]


def four_layer_features(
    corpus: Corpus, *, seeding: str = "terms", workers: Workers | None = None
) -> Features:
    """A term's layer is the first that chose it in the class it speaks for. Unlabelled papers are one class."""
    names, classes = np.unique(corpus.labels, return_inverse=True)
    levels = layer_terms(corpus, seeding=seeding, workers=workers)
    bodies = count_terms(corpus, LAYERS[4], workers=workers)
    members = _members(classes)
    by_class = [members @ level for level in levels] + [frequent_terms(corpus, bodies, classes)]
    first = by_class[0].astype(bool) * 4
    for number, level in enumerate(by_class[1:], 2):
        first = first.maximum(level.astype(bool) * (5 - number))
    pairs = first.tocoo()
    owners, columns, layers = pairs.row, pairs.col, 5 - pairs.data

    held = bodies.astype(bool) * WORTH[3]
    for level, worth in zip(levels, WORTH[:3], strict=True):
        held = held.maximum(level.astype(bool) * worth)
    table = members @ held
    table.sort_indices()
    inside = table[owners, columns] if len(owners) else np.zeros(0)
    total, sizes, n = table.sum(axis=0)[columns], np.bincount(classes)[owners], len(corpus)
    if len(names) > 1:
        excess = n * inside - sizes * total
        scores = n * excess * np.abs(excess) / (sizes * (n - sizes) * total * np.maximum(n - total, 0.5))
    else:
        scores = inside
    scores = scores.round(9)
    order = np.lexsort((columns, -scores, owners))
    turns = np.empty(len(order), np.intp)
    turns[order] = np.arange(len(order)) - owners[order].searchsorted(owners[order])
    order = np.lexsort((columns, -scores, turns, scores <= 0))
    order = order[np.sort(np.unique(columns[order], return_index=True)[1])]
    return Features(columns[order].astype(np.intp), scores[order], layers[order], names[owners[order]])


def frequent_terms(corpus: Corpus, bodies: csr_array, classes: NDArray[np.intp]) -> csr_array:
    """Level 4, (classes, terms): the support of the terms that are in 40% of a class's bodies or more.

    They are all the terms that frequent itemsets hold, so no itemset is listed. Those that no more than
    occur once in each body go, and so do function words.
    """
    if len(corpus) == 1:
        bodies = _paragraphs(corpus)
        classes = np.zeros(bodies.shape[0], np.intp)
    members = _members(classes)
    transactions = members @ (np.diff(bodies.indptr) > 0)
    holding = (members @ bodies.astype(bool)).tocoo()
    frequent = 100 * holding.data >= SUPPORT_PERCENT * transactions[holding.row]
    owners, columns, counts = holding.row[frequent], holding.col[frequent], holding.data[frequent]
    distinct, places = np.unique(columns, return_inverse=True)
    occurrences = (members @ bodies[:, distinct]).toarray()[owners, places]
    kept = (occurrences > 1) & _may_be_nouns([corpus.terms[column] for column in distinct])[places]
    support = counts / transactions[owners]
    return csr_array((support[kept], (owners[kept], columns[kept])), holding.shape)


def _members(classes: NDArray[np.intp]) -> csr_array:
    shape = (classes.max(initial=0) + 1, len(classes))
    return csr_array((np.ones(len(classes)), (classes, np.arange(len(classes)))), shape)


def _paragraphs(corpus: Corpus) -> csr_array:
    """The counts in each paragraph of a lone paper's body."""
    tokens = corpus.part(0, "body")
    breaks = np.isin(tokens, [form for form in np.unique(tokens) if corpus.forms[form] == "\n"])
    columns = corpus.term_of_form[tokens]
    cells = (breaks.cumsum()[columns >= 0], columns[columns >= 0])
    return csr_array((np.ones(len(cells[0])), cells), (breaks.sum() + 1, len(corpus.terms)))


def _may_be_nouns(words: Sequence[str]) -> NDArray[np.bool_]:
    """Chinese verbs and adjectives serve as nouns too, and the tagger errs, so only function words fail."""
    if all(map(str.isascii, words)):
        return np.ones(len(words), bool)
    import rjieba

    tags = ({tag[0] for _, tag in rjieba.tag(word) if tag != "eng"} for word in words)
    return np.array(
        [word.isascii() or not found <= _FUNCTION_TAGS for word, found in zip(words, tags, strict=True)]
    )
