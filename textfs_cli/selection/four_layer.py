"""Paper 1's feature set: the union of every paper's levels 1 to 3 and every class's level 4, ranked."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.document import LAYERS
from textfs_cli.core.errors import OptionError
from textfs_cli.core.numeric import Floats, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.itemsets.baskets import least_count
from textfs_cli.selection.debris import is_function_word, without_debris
from textfs_cli.selection.layer_terms import layer_terms
from textfs_cli.selection.ranking import paced_by_size
from textfs_cli.selection.term_baskets import term_baskets
from textfs_cli.text.counting import count_terms
from textfs_cli.vectors.rows import members

SUPPORT = Fraction(2, 5)
# The weight of a paper that has a term in level 1, 2 or 3, or merely contains it.
LEVEL_WEIGHTS = (1.0, 0.7, 0.5, 0.4)

# Smoothing: added to a term's paper count, so that one or two occurrences score little.
_PSEUDO_COUNT = 8
# A term's layer is the first whose share reaches this much of its greatest. So a word that is in most
# bodies and in one title of a thousand comes from layer 4.
_LEAST_LAYER_SHARE = 1 / 20


class Features(NamedTuple):
    """Terms, best first: the column of each, its score, its layer, and the label that it indicates or ""."""

    columns: Integers
    scores: Floats
    layers: Integers
    labels: NDArray[np.str_]


def chosen_layers(layers: Collection[object] | None) -> Collection[object]:
    if layers is not None and not (
        layers and all(type(layer) is int and layer in LAYERS for layer in layers)
    ):
        raise OptionError(f"layers must be one or more of 1, 2, 3 and 4, not {list(layers)}")
    return layers or LAYERS


def four_layer_features(
    corpus: Corpus,
    *,
    layers: Collection[int] | None = None,
    seeding: str = "terms",
    seed: int = 0,
    workers: Workers | None = None,
) -> Features:
    """Classes take turns to name the terms of their four levels. Papers with no label are one class.

    With `layers`, the other levels name no term and add to no score. They still seed the clusters, so that
    each level holds the same terms in every ablation.
    """
    wanted = chosen_layers(layers)
    names, classes, sizes = np.unique(corpus.labels, return_inverse=True, return_counts=True)
    by_class = members(classes, len(names))
    tables = without_debris(corpus)
    prose = replace(corpus, term_of_form=tables.prose)
    levels = layer_terms(corpus, seeding=seeding, seed=seed, workers=workers, tables=tables)
    levels = [level if layer in wanted else csr_array(level.shape) for layer, level in enumerate(levels, 1)]
    support = csr_array((len(names), len(corpus.terms)))
    if 4 in wanted:
        baskets, labels = term_baskets(prose, workers)
        support = frequent_terms(baskets, names.searchsorted(labels), len(names), corpus.terms)

    # The share of a class's papers, or baskets, in which each level has a term.
    shares = [by_class @ level.astype(bool) / sizes[:, np.newaxis] for level in levels] + [support]
    owners, columns = (np.asarray(side, np.intp) for side in sum(shares[1:], shares[0]).nonzero())
    if not len(columns):
        return Features(columns, np.zeros(0), columns, names[:0])
    found = np.array([_at(share, owners, columns) for share in shares])
    origins = 1 + (found >= _LEAST_LAYER_SHARE * found.max(axis=0)).argmax(axis=0)

    # A term such as 图 counts only where it is the subject, in a title or keyword.
    counts = count_terms(prose, workers=workers).maximum(levels[0].astype(bool))
    if len(names) > 1:
        evidence = counts.astype(bool) * LEVEL_WEIGHTS[3]
        for level, weight in zip(levels, LEVEL_WEIGHTS, strict=False):
            evidence = evidence.maximum(level.astype(bool) * weight)
        table = by_class @ evidence
        scores = _signed_chi_square(
            _at(table, owners, columns), table.sum(axis=0)[columns], sizes[owners], len(corpus)
        )
    else:
        strengths = [level.sum(axis=0)[columns] / len(corpus) for level in levels]
        idf = np.log2(1 + len(corpus) / np.bincount(counts.indices)[columns])
        uses = np.log1p(np.bincount(counts.indices, counts.data)[columns])
        scores = np.dot(LEVEL_WEIGHTS, [*strengths, found[3] * uses / uses.max() / 2]) * idf
    order = paced_by_size(owners, columns, scores, sizes)
    indicated = np.where(scores > 0, names[owners], "")
    return Features(columns[order], scores[order].clip(0), origins[order], indicated[order])


def _at(table: csr_array, rows: Integers, columns: Integers) -> Floats:
    table = csr_array(table)
    table.sum_duplicates()  # sorts each row, so that a look-up is a bisection
    return np.asarray(table[rows, columns])


def _signed_chi_square(inside: Floats, total: Floats, size: Integers, papers: int) -> Floats:
    """Chi-square on weighted paper counts, negative where the term is rarer in the class than outside."""
    excess = papers * inside - size * total
    spread = size * (papers - size) * (total + _PSEUDO_COUNT) * np.maximum(papers - total, 1)
    return np.where(np.abs(excess) > 1e-6, papers * excess * np.abs(excess) / spread, 0)


def frequent_terms(baskets: csr_array, classes: Integers, count: int, terms: list[str]) -> csr_array:
    """Level 4, (classes, terms): the support of the terms in 40% of a class's baskets or more.

    These are all the terms that its frequent itemsets hold, so no itemset is listed. A term that the class
    uses only once is filtered out, and function words are pruned.
    """
    by_class, sizes = members(classes, count), np.bincount(classes, minlength=count)
    least = np.array([least_count(SUPPORT, size) for size in sizes.tolist()])
    holding = (by_class @ baskets.astype(bool)).tocoo()
    frequent = holding.data >= least[holding.row]
    owners, columns = holding.row[frequent], holding.col[frequent]
    if not len(columns):
        return csr_array(holding.shape)
    distinct, places = np.unique(columns, return_inverse=True)
    repeated = _at(by_class @ baskets[:, distinct], owners, places) > 1
    kept = repeated & ~np.array([is_function_word(terms[column]) for column in distinct])[places]
    support = holding.data[frequent] / sizes[owners]
    return csr_array((support[kept], (owners[kept], columns[kept])), holding.shape)
