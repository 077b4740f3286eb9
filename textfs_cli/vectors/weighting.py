"""From counted documents to unit vectors, with weights that come from the training documents alone.

A vector joins several views of a document. Each view has columns and a length of its own, so that a short
title is not drowned by a long body.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress, repeat
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from textfs_cli.core.errors import look_up
from textfs_cli.core.numeric import Floats32, Integers
from textfs_cli.vectors.counts import HEAD, OPENING, WHOLE, Counts
from textfs_cli.vectors.rows import scale_rows, term_weights, weigh

# A view counts units: the Chinese characters from _FIRST_CHARACTER on, then the terms, then the stems.
_FIRST_CHARACTER, _CHARACTERS = 0x3400, 0xA000 - 0x3400
# So "diagnosis" and "diagnostic" share the stem "diagn".
STEM_LETTERS = 5


class View(NamedTuple):
    """A block of `Counts`. With `by_character`, a Chinese term counts as its characters.

    With `by_stem` too, an English word counts as its first letters.
    """

    block: int
    by_character: bool
    length: float
    by_stem: bool = False


class Scheme(NamedTuple):
    """A row of `WEIGHTINGS`. Labels shape the weights of a `supervised` one."""

    views: tuple[View, ...]
    supervised: bool


WEIGHTINGS = {
    "layered": Scheme(
        (
            View(WHOLE, False, 1),
            View(HEAD, False, 0.4),
            View(HEAD, True, 0.4, True),
            View(OPENING, True, 0.6, True),
        ),
        True,
    ),
    "tfidf": Scheme((View(WHOLE, False, 1),), False),
}
DEFAULT_WEIGHTING = "layered"


class _Letters(NamedTuple):
    """The keys' code points end to end, and each key's length."""

    codes: NDArray[np.int32]
    lengths: Integers

    @classmethod
    def of(cls, keys: list[str]) -> Self:
        codes = np.frombuffer("".join(keys).encode("utf-32-le"), np.int32)
        return cls(codes, np.fromiter(map(len, keys), np.intp, len(keys)))

    def stems(self) -> NDArray[np.int64]:
        """Each key's first letters as the bytes of one number, or 0 unless they are all from a to z."""
        long = np.flatnonzero(self.lengths >= STEM_LETTERS)
        starts = (self.lengths.cumsum() - self.lengths)[long]
        firsts = self.codes[starts[:, np.newaxis] + np.arange(STEM_LETTERS)].astype(np.int64)
        stems = np.zeros(len(self.lengths), np.int64)
        is_plain = ((firsts >= ord("a")) & (firsts <= ord("z"))).all(axis=1)
        stems[long] = is_plain * (firsts @ 256 ** np.arange(STEM_LETTERS)[::-1])
        return stems


def _known_stems(keys: list[str], views: Sequence[View]) -> NDArray[np.int64]:
    is_used = any(view.by_stem for view in views)
    return np.setdiff1d(_Letters.of(keys if is_used else []).stems(), [0])


def _units(
    keys: list[str], places: Integers, listed: bool, terms: int, stems: NDArray[np.int64]
) -> dict[bool, csr_array]:
    """(keys, units): what each key counts as, by character and not. `places` numbers known keys, or is -1.

    An unknown word still has known characters or a known stem, unless only listed features may be used.
    """

    def table(rows: NDArray[np.integer], units: NDArray[np.integer]) -> csr_array:
        cells = np.ones(len(rows), np.float32), (rows.astype(np.int32), units.astype(np.int32))
        return csr_array(cells, shape=(len(keys), _CHARACTERS + terms + len(stems)))

    letters = _Letters.of(keys)
    codes = letters.codes - _FIRST_CHARACTER
    owners = np.repeat(np.arange(len(keys), dtype=np.int32), letters.lengths)
    chinese = (codes >= 0) & (codes < _CHARACTERS)
    if listed:
        chinese &= places[owners] >= 0
    known, own_stems = np.flatnonzero(places >= 0), letters.stems()
    has_stem = np.isin(own_stems, stems)
    whole = known[(np.bincount(owners[chinese], minlength=len(keys))[known] == 0) & ~has_stem[known]]
    rows = owners[chinese], whole, np.flatnonzero(has_stem)
    units = (
        codes[chinese],
        _CHARACTERS + places[whole],
        _CHARACTERS + terms + stems.searchsorted(own_stems[has_stem]),
    )
    return {
        False: table(known, _CHARACTERS + places[known]),
        True: table(np.concatenate(rows), np.concatenate(units)),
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
        """Each column's place in `keys`, which is negative for a character.

        So it is throughout a view of stems, where words too short for one would otherwise count twice.
        """
        by_stem = np.array([view.by_stem for view in self.views])
        return np.where(by_stem[self.owners], np.int32(-1), self.units - _CHARACTERS)

    def column_names(self, spellings: list[str]) -> list[str]:
        """Each column's character, its stem and a hyphen, or its term as `spellings` writes `keys`."""
        stems = _known_stems(self.keys, self.views).tolist()
        names = spellings + [stem.to_bytes(STEM_LETTERS).decode() + "-" for stem in stems]
        return [
            chr(_FIRST_CHARACTER + unit) if unit < _CHARACTERS else names[unit - _CHARACTERS]
            for unit in self.units.tolist()
        ]

    def _columns(self, keys: list[str]) -> list[csr_array]:
        """For each view, (keys, columns). Corpora loaded together share their keys, so the last is kept."""
        if not self._last or self._last[0] is not keys:
            known = dict(zip(self.keys, range(len(self.keys)), strict=True))
            places = np.fromiter(map(known.get, keys, repeat(-1)), np.intp, len(keys))
            units = _units(keys, places, self.listed, len(self.keys), _known_stems(self.keys, self.views))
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
    if counts.listed:  # a list's phrases, such as "neural network", are no words to stem
        views = tuple(view._replace(by_stem=False) for view in views)
    distinct, places = counts.distinct()
    copies = np.bincount(places).astype(np.float32)
    labels, classes = np.unique(distinct.labels, return_inverse=True)
    if not supervised or "" in labels:
        classes[:] = 0
    occurs = np.zeros(len(counts.keys), bool)
    occurs[distinct.matrix().indices] = True
    keys = list(compress(counts.keys, occurs.tolist()))
    units = _units(
        counts.keys,
        np.where(occurs, occurs.cumsum() - 1, -1),
        counts.listed,
        len(keys),
        _known_stems(keys, views),
    )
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
