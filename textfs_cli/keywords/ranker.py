"""The learned ranker: a few small networks, whose mean is the log-odds that an author would list a phrase."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.keywords.evidence import Evidence
from textfs_cli.keywords.words import SIGN_RANGES, Words

RANKER_FILE = "ranker.npz"
SIGN_OFFSETS = np.cumsum([0, *SIGN_RANGES[:-1]], dtype=np.int32)
# Vectors are stored in bytes, as multiples of this.
VECTOR_STEP = 1 / 32
_BATCH = 2048
# The other networks are not asked about a candidate that the first puts below these log-odds.
_HOPELESS = -4.0


class Ranker(NamedTuple):
    """A word's vector is the sum of its signs' `vectors`. Each array has a first axis of networks."""

    vectors: NDArray[np.int8]
    weights_1: NDArray[np.float32]
    bias_1: NDArray[np.float32]
    weights_2: NDArray[np.float32]
    bias_2: NDArray[np.float32]
    weights_3: NDArray[np.float32]
    bias_3: NDArray[np.float32]

    def log_odds(self, evidence: Evidence, words: Words) -> NDArray[np.float32]:
        distinct, places = np.unique(evidence.words, return_inverse=True)
        signs = words.signs[distinct] + SIGN_OFFSETS
        scores = self._network(0, evidence.numbers, signs, places)
        hopeful = np.flatnonzero(scores > _HOPELESS)
        numbers, places = evidence.numbers[hopeful], places[hopeful]
        for network in range(1, len(self.vectors)):
            scores[hopeful] += self._network(network, numbers, signs, places)
        scores[hopeful] /= len(self.vectors)
        return scores

    def _network(
        self, network: int, numbers: NDArray[np.float32], signs: NDArray[np.int32], places: NDArray[np.intp]
    ) -> NDArray[np.float32]:
        """`places` gives each candidate's words as rows of `signs`."""
        vectors, weights_1, bias_1, weights_2, bias_2, weights_3, bias_3 = (array[network] for array in self)
        word_vectors = vectors[signs.T].sum(axis=0, dtype=np.float32) * np.float32(VECTOR_STEP)
        on_numbers, on_words = np.split(weights_1, [numbers.shape[1]])
        scores = np.empty(len(numbers), np.float32)
        for first in range(0, len(numbers), _BATCH):
            batch = slice(first, first + _BATCH)
            hidden = numbers[batch] @ on_numbers + bias_1
            hidden += word_vectors.take(places[batch], axis=0).reshape(len(hidden), -1) @ on_words
            hidden = np.maximum(hidden, 0) @ weights_2 + bias_2
            scores[batch] = np.einsum("ij,j->i", np.maximum(hidden, 0), weights_3) + bias_3
        return scores


@cache
def shipped_ranker() -> Ranker:
    with files(__package__).joinpath(RANKER_FILE).open("rb") as file, np.load(file) as arrays:
        return Ranker(**arrays)
