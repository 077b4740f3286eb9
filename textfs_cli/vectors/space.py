"""The space that documents are classified in: which terms, how they are weighted, and any projection."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from textfs_cli.core.errors import InputError
from textfs_cli.core.methods import settle_options
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.core.parallel import Workers
from textfs_cli.vectors.counts import Counts
from textfs_cli.vectors.projections import PROJECTIONS, Projection
from textfs_cli.vectors.weighting import DEFAULT_WEIGHTING, Weighting, fit_weighting

DEFAULT_PROJECTION = "scatter"


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    weighting: Weighting
    projection: Projection | None = None

    @property
    def keys(self) -> list[str]:
        return self.weighting.keys


class Examples(NamedTuple):
    """Distinct training documents: their vectors, their places in `labels`, and how often each was given."""

    vectors: csr_array
    classes: Integers
    copies: Floats32
    labels: NDArray[np.str_]


def vectors_of(space: Space, counts: Counts, workers: Workers) -> csr_array:
    """A row of weighted terms for each document, before any projection."""
    return vstack(list(workers.threads(space.weighting.vectoriser(counts.keys), counts.batches())), "csr")


def examples(space: Space, counts: Counts, workers: Workers) -> Examples:
    """The documents that hold a known term. The others say nothing, yet would be near every document."""
    distinct, places = counts.distinct()
    vectors = vectors_of(space, distinct, workers)
    kept = np.flatnonzero(np.diff(vectors.indptr))
    if not len(kept):
        raise InputError("no training document holds any of the terms; choose other features")
    labels, classes = np.unique(distinct.labels[kept], return_inverse=True)
    copies = np.bincount(places)[kept].astype(np.float32)
    return Examples(vectors if len(kept) == len(distinct) else vectors[kept], classes, copies, labels)


def fit_space(counts: Counts, weighting: str = DEFAULT_WEIGHTING) -> Space:
    return Space(fit_weighting(counts, weighting))


def fit_projection(
    counts: Counts,
    method: str = DEFAULT_PROJECTION,
    dims: int | None = None,
    weighting: str = DEFAULT_WEIGHTING,
    **options: Any,
) -> Space:
    options = settle_options(PROJECTIONS, method, "projection", options)
    space = fit_space(counts, weighting)
    vectors, classes, copies, _ = examples(space, counts, Workers(1))
    rows = np.repeat(np.arange(len(copies)), copies.astype(np.intp))
    axes, offset = PROJECTIONS[method].fit(vectors[rows], classes[rows], dims, **options)
    # Single precision halves the file, and hides last bits that differ between processors.
    return replace(space, projection=Projection(axes.astype(np.float32), offset.astype(np.float32)))
