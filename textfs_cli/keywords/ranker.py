"""The learned ranker. A tiny network sieves all candidates, and a few larger ones judge those that pass."""

from functools import cache
from importlib.resources import files
from typing import IO, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.errors import InputError
from textfs_cli.core.tokeniser import RULES
from textfs_cli.keywords.precedents import PHRASE_COUNTS, WORD_COUNTS, Precedents
from textfs_cli.keywords.scrutiny import SEEN_WORDS
from textfs_cli.keywords.shortlists import InputMatrix
from textfs_cli.keywords.tallies import Tally
from textfs_cli.keywords.words import ATTRIBUTES, TAGS

RANKER_FILE = "ranker.npz"
# Vectors are stored in bytes, as multiples of this.
VECTOR_STEP = 1 / 32
_BATCH = 2048
# The other networks are not asked about a candidate that the first puts below these log-odds.
_HOPELESS = -3.5
# What the rows and columns of the stored counts and vectors stand for.
_LAYOUT = (
    f"term rules {RULES}",
    *(f"word count: {name}" for name in WORD_COUNTS),
    *(f"phrase count: {name}" for name in PHRASE_COUNTS),
    *(f"seen word: {name}" for name in SEEN_WORDS),
    *(f"sign: {name}" for name in ATTRIBUTES),
    *(f"tag: {name}" for name in TAGS),
)


class Networks(NamedTuple):
    """Networks of one shape, whose mean is the log-odds that an author would list a phrase.

    An input is held between its `lowest` and `highest` in training, so that no odd paper gets odd scores.
    The other arrays have a first axis of networks. A word's vector is the sum of its attributes' `vectors`.
    """

    inputs: NDArray[np.str_]
    lowest: NDArray[np.float32]
    highest: NDArray[np.float32]
    vectors: NDArray[np.int8]
    weights_1: NDArray[np.float32]
    bias_1: NDArray[np.float32]
    weights_2: NDArray[np.float32]
    bias_2: NDArray[np.float32]
    weights_3: NDArray[np.float32]
    bias_3: NDArray[np.float32]

    def chance(
        self,
        table: InputMatrix,
        attributes: NDArray[np.int32] | None = None,
        seen: NDArray[np.intp] | None = None,
    ) -> NDArray[np.float32]:
        """`seen` gives each candidate's words as rows of `attributes`. The sieve sees none."""
        _check(self.inputs.tolist(), list(table.names))
        numbers = table.values.T.clip(self.lowest, self.highest)
        log_odds = self._log_odds(0, numbers, attributes, seen)
        if (networks := len(self.vectors)) > 1:
            hopeful = np.flatnonzero(log_odds > _HOPELESS)
            numbers, seen = numbers[hopeful], None if seen is None else seen[hopeful]
            others = sum(self._log_odds(network, numbers, attributes, seen) for network in range(1, networks))
            log_odds[hopeful] = (log_odds[hopeful] + others) / networks
        return 1 / (1 + np.exp(-log_odds.clip(-25, 25)))

    def _log_odds(
        self,
        network: int,
        numbers: NDArray[np.float32],
        attributes: NDArray[np.int32] | None,
        seen: NDArray[np.intp] | None,
    ) -> NDArray[np.float32]:
        on_numbers, on_words = np.split(self.weights_1[network], [numbers.shape[1]])
        if attributes is not None:
            vectors = self.vectors[network].take(attributes.T, axis=0).sum(
                axis=0, dtype=np.float32
            ) * np.float32(VECTOR_STEP)
        log_odds = np.full(len(numbers), self.bias_3[network])
        for first in range(0, len(numbers), _BATCH):
            batch = slice(first, first + _BATCH)
            hidden = numbers[batch] @ on_numbers
            hidden += self.bias_1[network]
            if seen is not None:
                hidden += vectors.take(seen[batch], axis=0).reshape(len(hidden), -1) @ on_words
            hidden = np.maximum(hidden, 0, out=hidden) @ self.weights_2[network] + self.bias_2[network]
            log_odds[batch] += np.einsum("ij,j->i", np.maximum(hidden, 0), self.weights_3[network])
        return log_odds


class Ranker(NamedTuple):
    precedents: Precedents
    sieve: Networks
    judges: Networks
    credit: str

    def save(self, file: IO[bytes]) -> None:
        arrays: dict[str, Any] = {
            "layout": _LAYOUT,
            "credit": self.credit,
            "has_vector": self.precedents.has_vector,
        }
        for name, tally in (("words", self.precedents.words), ("phrases", self.precedents.phrases)):
            # The gaps between sorted hashes, byte by byte, compress far better than the hashes.
            gaps = np.diff(tally.phrases, prepend=np.uint32(0)).astype("<u4")
            arrays[f"{name}.gaps"] = gaps.view(np.uint8).reshape(-1, 4).T.copy()
            arrays[f"{name}.levels"] = tally.sums.T.copy()
        for name, networks in (("sieve", self.sieve), ("judges", self.judges)):
            for field, array in networks._asdict().items():
                arrays[f"{name}.{field}"] = array.astype(np.float16) if field.startswith("weights") else array
        np.savez_compressed(file, **arrays)

    @classmethod
    def load(cls, file: IO[bytes]) -> Self:
        with np.load(file, allow_pickle=False) as stored:
            _check(stored.get("layout", np.array([])).tolist(), list(_LAYOUT))
            arrays = {
                name: array.astype(np.float32) if array.dtype == np.float16 else array
                for name, array in stored.items()
            }
        words, phrases = (
            Tally(
                arrays[f"{name}.gaps"].T.copy().view("<u4").cumsum(dtype=np.uint32),
                arrays[f"{name}.levels"].T.copy(),
            )
            for name in ("words", "phrases")
        )
        sieve, judges = (
            Networks(*(arrays[f"{name}.{field}"] for field in Networks._fields))
            for name in ("sieve", "judges")
        )
        return cls(Precedents(words, phrases, arrays["has_vector"]), sieve, judges, str(arrays["credit"]))


def _check(fitted: list[str], given: list[str]) -> None:
    if fitted != given:
        differing = sorted({*fitted} ^ {*given})
        cause = f'such as "{differing[0]}"' if differing else "in another order"
        raise InputError(
            f"{RANKER_FILE} was fitted on other inputs, {cause}; reinstall textfs or run make ranker"
        )


@cache
def shipped_ranker() -> Ranker:
    with files(__package__).joinpath(RANKER_FILE).open("rb") as file:
        return Ranker.load(file)
