"""Term strength (Yang and Wilbur): how likely a term of one document is to be in a related one."""

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from textfs_cli.classifiers.neighbours import NeighbourIndex
from textfs_cli.core.numeric import Floats
from textfs_cli.selection.ranking import Ranking, Sample, best_first, with_classes
from textfs_cli.vectors.rows import tfidf

_RELATED = 10
# Cosines outside this range mean no shared term, or a copy.
_LEAST_COSINE, _MOST_COSINE = 1e-4, 0.9999


def term_strength(sample: Sample, top: int | None) -> Ranking:
    """P(t in y | t in x), over the pairs in which y is one of x's ten nearest documents. Needs no labels."""
    counts = sample.counts[np.diff(sample.counts.indptr) > 0]
    vectors, present = tfidf(counts), counts.sign()
    index = NeighbourIndex(vectors)

    def tally(block: slice) -> Floats:
        places, similarities = index.nearest(vectors[block], min(_RELATED + 1, index.size))
        cosines = 1 - 0.5 / similarities**2  # a similarity is 1 / distance, between unit vectors
        rows, ranks = np.nonzero((cosines > _LEAST_COSINE) & (cosines < _MOST_COSINE))
        cells = np.ones(len(rows), np.float32), (rows, places[rows, ranks])
        related = csr_array(cells, shape=(len(places), index.size))
        both = (present[block] * (related @ present)).sum(axis=0)
        return np.array([both, related.sum(axis=1) @ present[block]], np.float64)

    totals = np.zeros((2, counts.shape[1]))
    with threadpool_limits(1):
        for tallied in sample.workers.threads(tally, index.blocks(index.size)):
            totals += tallied
    df = sample.document_frequencies
    columns = np.flatnonzero(df)
    strengths = (totals[0] / np.maximum(totals[1], 1))[columns]
    best = best_first(strengths, df[columns], top)
    return with_classes(sample, columns[best], strengths[best])
