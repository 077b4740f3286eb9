"""All, closed or maximal frequent itemsets, or a refusal if they are too many."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.numeric import Integers, ranges
from textfs_cli.itemsets.baskets import Baskets, least_count, rank_items
from textfs_cli.itemsets.limit import LIMIT, within_limit
from textfs_cli.itemsets.search import ItemsetSearch, Nodes

# Each kind, and what to call one of its results.
KINDS = {"all": "itemset", "closed": "closed itemset", "maximal": "maximal itemset"}


class SameSize(NamedTuple):
    """The itemsets of one size: rows of ascending places in `names`, in lexicographic order."""

    items: NDArray[Any]
    counts: NDArray[np.integer]


class Itemsets(NamedTuple):
    """`by_size` is in ascending order. `baskets` is the number that were mined."""

    names: list[str]
    by_size: dict[int, SameSize]
    baskets: int

    @property
    def number(self) -> int:
        return sum(len(group.counts) for group in self.by_size.values())


def mine_itemsets(
    baskets: Baskets, support: Fraction, kind: str = "all", max_length: int | None = None, limit: int = LIMIT
) -> Itemsets:
    """The itemsets that are in at least the share `support` of the baskets.

    An itemset is closed if no superset has its count, and maximal if no superset is frequent. `max_length`
    only leaves the longer results out: a superset of any length counts.

    >>> baskets = Baskets(["soil", "rain"], np.array([0, 1, 0]), np.array([2, 1]))
    >>> found = mine_itemsets(baskets, Fraction(1, 2), "closed")
    >>> found.names, [(group.items.tolist(), group.counts.tolist()) for group in found.by_size.values()]
    (['rain', 'soil'], [([[1]], [2]), ([[0, 1]], [1])])
    """
    least = least_count(support, len(baskets.sizes))
    ranked = rank_items(baskets, least)
    search = ItemsetSearch(ranked, least, max_length or len(ranked.names), kind)
    pieces = defaultdict(list)
    for items, counts in _spell_out(within_limit(search, limit), search):
        pieces[items.shape[1]].append((items, counts))
    by_size = {size: _in_order(pieces.pop(size)) for size in sorted(pieces)}
    return Itemsets(ranked.names, by_size, ranked.total)


def _choices(items: int, longest: int) -> Iterator[Integers]:
    """For each size from 0 to `longest`, every way to choose that many of `items`, one a row."""
    chosen, starts = np.zeros((1, 0), np.intp), np.zeros(1, np.intp)
    yield chosen
    for _ in range(min(items, longest)):
        owner, added = ranges(starts, items - starts)
        chosen, starts = np.column_stack([chosen[owner], added]), added + 1
        yield chosen


def _spell_out(results: Iterable[Nodes], search: ItemsetSearch) -> Iterator[SameSize]:
    """The itemsets that the nodes stand for, in no order."""
    alike = defaultdict(list)
    for nodes in results:
        for perfect_size in np.flatnonzero(np.bincount(nodes.perfect_sizes)).tolist():
            some = nodes.take(np.flatnonzero(nodes.perfect_sizes == perfect_size))
            items = np.concatenate([some.core, some.perfect[:, :perfect_size]], axis=1)
            alike[some.core.shape[1], perfect_size].append((search.ranked.places[items], some.counts))
    while alike:
        (depth, perfect_size), parts = alike.popitem()
        items, counts = map(np.concatenate, zip(*parts, strict=True))
        choices = (
            _choices(perfect_size, search.longest - depth)
            if search.kind == "all"
            else [np.arange(perfect_size)[None]]
        )
        for chosen in choices:
            if size := depth + chosen.shape[1]:
                columns = np.column_stack([np.tile(np.arange(depth), (len(chosen), 1)), depth + chosen])
                yield SameSize(items.take(columns, axis=1).reshape(-1, size), counts.repeat(len(chosen)))


def _in_order(pieces: list[tuple[NDArray[Any], NDArray[np.integer]]]) -> SameSize:
    items, counts = map(np.concatenate, zip(*pieces, strict=True))
    items.sort(axis=1)
    order = np.lexsort(items.T[::-1])
    return SameSize(items.take(order, axis=0), counts.take(order))
