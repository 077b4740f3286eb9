"""A corpus as baskets of terms: the transactions that paper 1 mines for its fourth layer."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.document import LAYERS
from textfs_cli.core.messages import counted, log
from textfs_cli.core.numeric import Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.itemsets.baskets import Baskets, least_count
from textfs_cli.text.counting import count_terms

_BODY = LAYERS[4]
_ALL_LAYERS = [part for parts in LAYERS.values() for part in parts]


def term_baskets(corpus: Corpus, workers: Workers | None = None) -> tuple[csr_array, NDArray[np.str_]]:
    """Term counts with a row per paper's body, or per paragraph of a lone paper; and each row's label."""
    if len(corpus) == 1:
        paragraphs = _paragraphs(corpus)
        return paragraphs, corpus.labels.repeat(paragraphs.shape[0])
    return _bodies(corpus, workers), corpus.labels


def class_baskets(corpus: Corpus, support: Fraction, workers: Workers) -> dict[str, Baskets]:
    """Each class's baskets, cut down to its frequent terms so that only those need a written form."""
    counts, labels = term_baskets(corpus, workers)
    classes = {label: counts[labels == label] for label in sorted(set(corpus.labels.tolist()))}
    frequent = {label: _frequent(matrix, support) for label, matrix in classes.items()}
    columns = np.unique(np.concatenate(list(frequent.values())))
    written = dict(zip(columns.tolist(), corpus.written(columns), strict=True))
    baskets = {}
    for label, terms in frequent.items():
        matrix = classes[label][:, terms]
        baskets[label] = Baskets(
            [written[term] for term in terms.tolist()], matrix.indices, np.diff(matrix.indptr)
        )
    return baskets


def _frequent(matrix: csr_array, support: Fraction) -> Integers:
    return np.flatnonzero(np.bincount(matrix.indices) >= least_count(support, matrix.shape[0]))


def _bodies(corpus: Corpus, workers: Workers | None) -> csr_array:
    """A paper with no term in its body, such as a record with only an abstract, gives its other layers."""
    bodies = count_terms(corpus, _BODY, workers=workers)
    bare = np.flatnonzero(np.diff(bodies.indptr) == 0)
    if not len(bare):
        return bodies
    log.info("Found no body text in %s; mined the other layers instead", counted(len(bare), "document"))
    others = count_terms(corpus.subset(bare), _ALL_LAYERS, workers=workers).tocoo()
    return bodies + csr_array((others.data, (bare[others.row], others.col)), shape=bodies.shape)


def _paragraphs(corpus: Corpus) -> csr_array:
    """A row for each paragraph of the body that has a term or, failing that, of any layer."""
    ends_paragraph = np.array(["\n" in form for form in corpus.forms])
    for parts in (_BODY, _ALL_LAYERS):
        tokens = np.concatenate([corpus.part(0, part) for part in parts])
        terms = corpus.term_of_form[tokens]
        if (terms >= 0).any():
            break
    paragraphs, rows = np.unique(ends_paragraph[tokens].cumsum()[terms >= 0], return_inverse=True)
    return csr_array(
        (np.ones(len(rows)), (rows, terms[terms >= 0])), shape=(len(paragraphs), len(corpus.terms))
    )
