"""Baskets of items, and the form in which the itemset search reads them."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.numeric import Integers


class Baskets(NamedTuple):
    """`items` holds the baskets end to end, as places in `names`. A basket may be empty or repeat an item."""

    names: Sequence[str]
    items: NDArray[np.integer]
    sizes: NDArray[np.integer]


class Ranked(NamedTuple):
    """The frequent items of some baskets, known by rank: the rarest is 0.

    `ranks` and `baskets` have an entry per occurrence, sorted by basket and then rank. `names` is in the
    order shown to users, and `places` gives each rank's place in it.
    """

    names: list[str]
    places: NDArray[Any]
    counts: Integers
    ranks: NDArray[Any]
    baskets: NDArray[Any]
    total: int


def least_count(support: Fraction, baskets: int) -> int:
    """
    >>> least_count(Fraction("0.07"), 100), least_count(Fraction("0.071"), 100)
    (7, 8)
    """
    return max(1, ceil(support * baskets))


def _natural(name: str) -> tuple[bool, int, str]:
    """Whole numbers by value, then the other names by code point."""
    is_number = name.isascii() and name.isdigit()
    return not is_number, len(name) if is_number else 0, name


def rank_items(baskets: Baskets, least: int) -> Ranked:
    """Keep the items that are in at least `least` baskets."""
    counts = np.bincount(baskets.items, minlength=len(baskets.names))
    frequent = np.flatnonzero(counts >= least).tolist()
    shown = np.array(sorted(frequent, key=lambda item: _natural(baskets.names[item])), np.intp)
    places = np.argsort(counts[shown], kind="stable")
    by_rank, total = shown[places], len(baskets.sizes)

    # One number holds an occurrence's basket and rank. A rare item's is all ones, so it sorts last.
    shift = len(shown).bit_length()
    number: type[np.unsignedinteger[Any]] = np.uint32 if total << shift < 2**32 else np.uint64
    rare = np.iinfo(number).max
    rank_of = np.full(len(counts), rare, number)
    rank_of[by_rank] = np.arange(len(shown))
    cells = np.repeat(np.arange(total, dtype=number) << shift, baskets.sizes)
    cells |= rank_of.take(baskets.items)
    cells.sort()
    cells = cells[: counts[shown].sum()]

    small = np.min_scalar_type(len(shown))
    ranks, owners = (cells & (1 << shift) - 1).astype(small), cells >> shift
    repeats = np.flatnonzero(cells[1:] == cells[:-1])
    if len(repeats):
        sizes = np.bincount(np.delete(owners, repeats).astype(np.intp), minlength=total)
        return rank_items(Baskets(baskets.names, by_rank[np.delete(ranks, repeats)], sizes), least)
    names = [baskets.names[item] for item in shown.tolist()]
    return Ranked(names, places.astype(small), counts[by_rank], ranks, owners, total)
