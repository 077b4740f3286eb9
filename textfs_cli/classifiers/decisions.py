"""What every classifier answers, and the few terms that did most to decide each answer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.vectors.rows import Points, membership, with_values
from textfs_cli.vectors.space import Space

SHOWN = 5


class Decisions(NamedTuple):
    """Each document's class and score.

    Row i of `mix @ exemplars` is the direction that favours document i's class: the class's weights in a
    linear model, and the sum of the neighbours that voted for it in kNN. `class_scores` is (documents,
    classes): decision values, log odds or shares of the vote. Without them there is no confidence.
    """

    classes: Integers
    scores: NDArray[np.floating]
    mix: csr_array
    exemplars: Points
    class_scores: Floats32 | None = None


def _contributions(space: Space, vectors: csr_array, decisions: Decisions) -> csr_array:
    """Each weighted term, times its component in the direction that favours the predicted class."""
    mix, exemplars = decisions.mix, decisions.exemplars
    if issparse(exemplars):
        return csr_array(vectors * (mix @ exemplars))
    lengths = np.diff(vectors.indptr)
    if space.projection is None:
        components = exemplars[np.repeat(decisions.classes, lengths), vectors.indices]
    else:
        rows = zip(np.split(vectors.indices, vectors.indptr[1:-1]), mix @ exemplars, strict=True)
        components = np.concatenate(
            [space.projection.axes[columns] @ direction for columns, direction in rows]
        )
    return with_values(vectors, vectors.data * components)


def deciding_terms(space: Space, vectors: csr_array, decisions: Decisions) -> Integers:
    """(documents, SHOWN) places in `space.keys`, strongest first, and -1 where there are no more."""
    terms = space.weighting.terms
    to_terms = membership(terms.clip(0), (terms >= 0).astype(np.float32), len(space.keys))
    shares = _contributions(space, vectors, decisions) @ to_terms
    best = np.full((shares.shape[0], SHOWN), -1, np.intp)
    filled = np.flatnonzero(np.diff(shares.indptr))
    starts, lengths = shares.indptr[filled], np.diff(shares.indptr)[filled]
    for place in range(SHOWN if len(filled) else 0):
        greatest = np.maximum.reduceat(shares.data, starts)
        reaching = np.flatnonzero(shares.data == np.repeat(greatest, lengths))
        cells = reaching[np.searchsorted(reaching, starts)]
        best[filled, place] = np.where(greatest > 0, shares.indices[cells], -1)
        shares.data[cells] = 0
    return best


def runners_up(decisions: Decisions) -> Integers:
    """Each document's second class, or -1."""
    if decisions.class_scores is None or decisions.class_scores.shape[1] < 2:
        return np.full(len(decisions.classes), -1)
    others = decisions.class_scores.copy()
    others[np.arange(len(others)), decisions.classes] = -np.inf
    seconds = others.argmax(axis=1)
    # In kNN, a class may have no vote at all.
    return np.where(others.max(axis=1) == 0, -1, seconds)
