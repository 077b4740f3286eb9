"""From counts to unit vectors, with weights that come from the training documents alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from textfs_cli.core.errors import look_up

DEFAULT_WEIGHTING = "layered"


def row_sums(matrix: csr_array, values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Sum `values`, which stand where the matrix's own do, along each row."""
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape) @ np.ones(
        matrix.shape[1], np.float32
    )


def scale_rows(matrix: csr_array, length: float = 1) -> csr_array:
    """Give every row that is not empty this length, in place."""
    norms = np.sqrt(row_sums(matrix, matrix.data**2))
    matrix.data *= np.repeat(length / np.where(norms > 0, norms, 1), np.diff(matrix.indptr))
    return matrix


def inverse_frequencies(df: NDArray[np.number], documents: float) -> NDArray[np.float32]:
    return (np.log((1 + documents) / (1 + df)) + 1).astype(np.float32)


def weigh(counts: csr_array, weights: NDArray[np.float32], length: float = 1) -> csr_array:
    """(1 + ln count) * the term's weight, with each row scaled to `length`."""
    values = np.log(counts.data)
    values += 1
    values *= weights.take(counts.indices)
    return scale_rows(csr_array((values, counts.indices, counts.indptr), counts.shape), length)


def tfidf(counts: csr_array) -> csr_array:
    df = np.bincount(counts.indices, minlength=counts.shape[1])
    return weigh(counts, inverse_frequencies(df, counts.shape[0]))


@dataclass(frozen=True, eq=False)
class Weighting:
    """Column j of a vector is term `terms[j]` in block `blocks[j]`, times `weights[j]`.

    The part from each block is scaled to that block's entry in `lengths`, and then the whole to 1.
    """

    blocks: NDArray[np.int8]
    terms: NDArray[np.int32]
    weights: NDArray[np.float32]
    lengths: NDArray[np.float32]

    @property
    def term_count(self) -> int:
        return int(np.count_nonzero(self.blocks == 0))

    def vectors(self, counts: Sequence[csr_array]) -> csr_array:
        pieces = [
            weigh(
                counts[block][:, self.terms[self.blocks == block]], self.weights[self.blocks == block], length
            )
            for block, length in enumerate(self.lengths)
        ]
        return scale_rows(hstack(pieces, format="csr")) if len(pieces) > 1 else pieces[0]


WEIGHTINGS = {"layered": (1, 0.5), "tfidf": (1,)}


def fit_weighting(
    counts: Sequence[csr_array], classes: NDArray[np.intp], copies: NDArray[np.float32], name: str
) -> Weighting:
    lengths = look_up(WEIGHTINGS, name, "weighting")
    blocks, terms, weights = [], [], []
    for block in range(len(lengths)):
        matrix = counts[block]
        df = np.bincount(matrix.indices, np.repeat(copies, np.diff(matrix.indptr)), matrix.shape[1])
        terms.append(np.flatnonzero(df).astype(np.int32))
        blocks.append(np.full(len(terms[-1]), block, np.int8))
        weights.append(inverse_frequencies(df[terms[-1]], copies.sum()))
    return Weighting(
        np.concatenate(blocks), np.concatenate(terms), np.concatenate(weights), np.array(lengths, np.float32)
    )
