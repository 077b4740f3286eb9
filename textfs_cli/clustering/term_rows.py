"""Documents as rows of term counts, made ready for clustering."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.vectors.rows import with_values

_MOST_TERMS = 30_000


def inverse_frequencies(counts: csr_array) -> Floats32:
    """Paper 4's IDF, ln((N + 1) / DF)."""
    df = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log((counts.shape[0] + 1) / df.clip(1)).astype(np.float32)


def row_hashes(counts: csr_array) -> NDArray[np.uint64]:
    occurs = np.bincount(counts.indices, minlength=counts.shape[1]) > 0
    salts = np.zeros(len(occurs), np.uint64)
    salts[occurs] = np.random.default_rng(0).integers(2**64, size=occurs.sum(), dtype=np.uint64)
    whole = (counts.data * 10_001).astype(np.uint64)
    return np.asarray(with_values(counts, whole) @ salts)


def comparable(counts: csr_array) -> tuple[csr_array, Integers]:
    """The counts of the commonest terms that documents share, and the rows that have any.

    A document with none is left out, unless over a twentieth are such: then each keeps its own terms.
    """
    df = np.bincount(counts.indices, minlength=counts.shape[1])
    kept = np.zeros(len(df), bool)
    kept[np.argsort(-df, kind="stable")[:_MOST_TERMS]] = True
    kept &= df > 1
    filled = np.diff(counts.indptr) > 0
    apart = filled & (counts @ kept.astype(np.float32) == 0)
    if 20 * apart.sum() > filled.sum():
        kept[np.unique(counts[apart].indices)[:_MOST_TERMS]] = True
    counts = counts[:, np.flatnonzero(kept)]
    rows = np.flatnonzero(np.diff(counts.indptr))
    return (counts if len(rows) == counts.shape[0] else counts[rows]), rows
