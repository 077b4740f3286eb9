"""From counted documents to unit vectors, with weights that come from the training documents alone.

A vector joins several views of a document. Each view has columns and a length of its own, so that a short
title is not drowned by a long body.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from textfs_cli.core.errors import look_up
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.vectors.counts import HEAD, OPENING, WHOLE, Counts
from textfs_cli.vectors.rows import scale_rows, term_weights, weigh

# A view counts units: the Chinese characters from _FIRST_CHARACTER on, and after them the terms.
_FIRST_CHARACTER, _CHARACTERS = 0x3400, 0xA000 - 0x3400


class View(NamedTuple):
    """A block of `Counts`. With `by_character`, a Chinese term counts as its characters."""

    block: int
    by_character: bool
    length: float


class Scheme(NamedTuple):
    """A row of `WEIGHTINGS`. Labels shape the weights of a `supervised` one."""

    views: tuple[View, ...]
    supervised: bool


WEIGHTINGS = {
    "layered": Scheme(
        (View(WHOLE, False, 1), View(HEAD, False, 0.4), View(HEAD, True, 0.4), View(OPENING, True, 0.6)), True
    ),
    "tfidf": Scheme((View(WHOLE, False, 1),), False),
}
DEFAULT_WEIGHTING = "layered"


def _units(keys: list[str], places: Integers, listed: bool, terms: int) -> dict[bool, csr_array]:
    """(keys, units): what each key counts as, by character and not. `places` numbers known keys, or is -1.

    An unknown word still has known characters, unless only listed features may be used.
    """

    def table(rows: NDArray[np.integer], units: NDArray[np.integer]) -> csr_array:
        cells = np.ones(len(rows), np.float32), (rows.astype(np.int32), units.astype(np.int32))
        return csr_array(cells, shape=(len(keys), _CHARACTERS + terms))

    codes = np.frombuffer("".join(keys).encode("utf-32-le"), np.int32) - _FIRST_CHARACTER
    owners = np.repeat(np.arange(len(keys), dtype=np.int32), np.fromiter(map(len, keys), np.intp, len(keys)))
    chinese = (codes >= 0) & (codes < _CHARACTERS)
    if listed:
        chinese &= places[owners] >= 0
    known = np.flatnonzero(places >= 0)
    whole = known[np.bincount(owners[chinese], minlength=len(keys))[known] == 0]
    return {
        False: table(known, _CHARACTERS + places[known]),
        True: table(
            np.append(owners[chinese], whole), np.append(codes[chinese], _CHARACTERS + places[whole])
        ),
    }


@dataclass(frozen=True, eq=False, repr=False)
class Weighting:
    """`keys` are the terms that training documents hold, and `listed` is as in `Counts`.

    Column j of a vector is unit `units[j]` in view `views[owners[j]]`, times `weights[j]`.
    """

    keys: list[str]
    listed: bool
    views: tuple[View, ...]
    owners: NDArray[np.int8]
    units: NDArray[np.int32]
    weights: Floats32
    _last: list[Any] = field(default_factory=list, init=False)

    @property
    def term_count(self) -> int:
        return len(self.keys)

    @property
    def terms(self) -> NDArray[np.int32]:
        """Each column's place in `keys`, which is negative for a character."""
        return self.units - _CHARACTERS

    def column_names(self, spellings: list[str]) -> list[str]:
        """Each column's character, or its term as `spellings` writes `keys`."""
        return [
            chr(_FIRST_CHARACTER + unit) if unit < _CHARACTERS else spellings[unit - _CHARACTERS]
            for unit in self.units.tolist()
        ]

    def _columns(self, keys: list[str]) -> list[csr_array]:
        """For each view, (keys, columns). Corpora loaded together share their keys, so the last is kept."""
        if not self._last or self._last[0] is not keys:
            known = dict(zip(self.keys, range(len(self.keys)), strict=True))
            places = np.fromiter(map(known.get, keys, repeat(-1)), np.intp, len(keys))
            units = _units(keys, places, self.listed, len(self.keys))
            self._last[:] = (
                keys,
                [
                    units[view.by_character][:, self.units[self.owners == at]]
                    for at, view in enumerate(self.views)
                ],
            )
        return list(self._last[1])

    def vectoriser(self, keys: list[str]) -> Callable[[Counts], csr_array]:
        """What turns documents counted by `keys` into vectors. With no known term, a row is empty."""
        weights = [self.weights[self.owners == at] for at in range(len(self.views))]
        views = list(zip(self.views, self._columns(keys), weights, strict=True))

        def vectors(counts: Counts) -> csr_array:
            pieces = [
                weigh(counts.matrix(view.block) @ columns, weights, view.length)
                for view, columns, weights in views
            ]
            joined = hstack(pieces, format="csr")
            if (unknown := np.diff(pieces[0].indptr) == 0).any():
                joined.data[np.repeat(unknown, np.diff(joined.indptr))] = 0
                joined.eliminate_zeros()
            return scale_rows(joined)

        return vectors


def fit_weighting(counts: Counts, name: str = DEFAULT_WEIGHTING) -> Weighting:
    """Labels shape the weights only if every document has one."""
    views, supervised = look_up(WEIGHTINGS, name, "weighting")
    distinct, places = counts.distinct()
    copies = np.bincount(places).astype(np.float32)
    labels, classes = np.unique(distinct.labels, return_inverse=True)
    if not supervised or "" in labels:
        classes[:] = 0
    occurs = np.zeros(len(counts.keys), bool)
    occurs[distinct.matrix().indices] = True
    keys = list(compress(counts.keys, occurs.tolist()))
    units = _units(counts.keys, np.where(occurs, occurs.cumsum() - 1, -1), counts.listed, len(keys))
    weights = np.array(
        [
            term_weights(distinct.matrix(view.block) @ units[view.by_character], classes, copies)
            for view in views
        ]
    )
    owners, used = np.nonzero(weights)
    return Weighting(
        keys, counts.listed, views, owners.astype(np.int8), used.astype(np.int32), weights[owners, used]
    )
