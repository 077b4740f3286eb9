"""The tokens of corpora that are loaded together, while words are joined and read in their places."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from textfs_cli.core.arrow import number_array, string_array, to_numpy
from textfs_cli.core.corpus import CHUNK_TOKENS
from textfs_cli.core.numeric import ranges
from textfs_cli.text.keys import term_keys

Places = NDArray[np.intp]
Mask = NDArray[np.bool_]


def matching(strings: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(strings, pattern))


def as_mask(booleans: pa.Array) -> Mask:
    return to_numpy(booleans.cast(pa.uint8())).view(bool)


@dataclass
class Pool:
    """`tokens` is changed in place. `keys` has each form's key, and `spans` each corpus's spans.

    A word that is read in two ways has a form for each. `compounds` and `shouted` are as in `Corpus`.
    """

    forms: list[str]
    keys: list[str]
    tokens: NDArray[np.int32]
    spans: list[NDArray[np.int64]]
    rules: int
    compounds: dict[int, tuple[str, str]] = field(default_factory=dict)
    shouted: frozenset[int] = frozenset()
    _strings: pa.Array = field(default_factory=lambda: string_array([]))

    def strings(self) -> pa.Array:
        """The forms, for Arrow."""
        if len(self._strings) < len(self.forms):
            self._strings = pa.concat_arrays([self._strings, string_array(self.forms[len(self._strings) :])])
        return self._strings

    def places(self, chosen: Mask) -> Places:
        """Where the chosen forms stand."""
        firsts = range(0, len(self.tokens) * bool(chosen.any()), CHUNK_TOKENS)
        found = (np.flatnonzero(chosen.take(self.tokens[at : at + CHUNK_TOKENS])) + at for at in firsts)
        return np.concatenate([np.zeros(0, np.intp), *found])

    def at(self, places: Places) -> NDArray[np.int32]:
        """The tokens there. Beyond either end stands the last, which is a line feed."""
        return self.tokens[places.clip(-1, len(self.tokens) - 1)]

    def texts(self, starts: Places, stops: Places) -> list[str]:
        """What each run of tokens spells."""
        lengths = stops - starts
        ends = np.append(0, lengths.cumsum())
        members = self.at(ranges(starts, lengths)[1])
        runs = pa.LargeListArray.from_arrays(number_array(ends), self.strings().take(number_array(members)))
        return list(pc.binary_join(runs, string_array([""])[0]).to_pylist())

    def add(self, forms: Iterable[str], keys: Iterable[str]) -> NDArray[np.int32]:
        """New forms, and their numbers."""
        first = len(self.forms)
        self.forms += forms
        self.keys += keys
        return np.arange(first, len(self.forms), dtype=np.int32)

    def number(self, texts: Sequence[str]) -> NDArray[np.int32]:
        """The first form with each text, which is added if there is none."""
        encoded = string_array(texts).dictionary_encode()
        places = pc.index_in(self.strings(), encoded.dictionary)
        numbers = np.full(len(encoded.dictionary), -1, np.int32)
        numbers[to_numpy(places.drop_null())[::-1]] = np.flatnonzero(as_mask(places.is_valid()))[::-1]
        missing = np.flatnonzero(numbers < 0)
        new = encoded.dictionary.take(number_array(missing)).to_pylist()
        numbers[missing] = self.add(new, term_keys(new, self.rules))
        return numbers[to_numpy(encoded.indices)]

    def join(self, starts: Places, stops: Places, texts: Sequence[str]) -> Places:
        """Make one token of each run, and return where the others stood. Runs are in order, and apart."""
        _, absorbed = ranges(starts + 1, stops - starts - 1)
        if not len(absorbed):
            return absorbed
        self.tokens[starts] = self.number(texts)
        self.tokens[absorbed] = -1
        size = 0
        for at in range(0, len(self.tokens), CHUNK_TOKENS):
            piece = self.tokens[at : at + CHUNK_TOKENS]
            kept = piece[piece >= 0]
            self.tokens[size : size + len(kept)] = kept
            size += len(kept)
        self.tokens = self.tokens[:size]
        self.spans = [spans - absorbed.searchsorted(spans) for spans in self.spans]
        return absorbed


class Neighbours:
    """Rows of tokens, which are asked about by pattern. Each distinct form is matched only once."""

    def __init__(self, pool: Pool, *rows: Places) -> None:
        tokens = [pool.at(places) for places in rows]
        occurs = np.zeros(len(pool.forms), bool)
        for row in tokens:
            occurs[row] = True
        self.strings = pool.strings().take(number_array(np.flatnonzero(occurs)))
        numbers = occurs.cumsum(dtype=np.int32) - 1
        self.rows = [numbers[row] for row in tokens]
        self._matched: dict[str, Mask] = {}

    def fits(self, row: NDArray[np.int32], pattern: str) -> Mask:
        """Whether each token of one of `rows` matches the whole of `pattern`."""
        if pattern not in self._matched:
            self._matched[pattern] = matching(self.strings, f"^(?:{pattern})$")
        return self._matched[pattern].take(row)
