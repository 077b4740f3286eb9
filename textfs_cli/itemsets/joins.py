"""Counting, for a batch of itemsets at once, the baskets that each shares with one more item."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.numeric import Integers, ranges
from textfs_cli.itemsets.baskets import Ranked

# A batch is large enough to hide numpy's overhead, and small enough to stay in the processor's cache.
_BATCH_WORDS = 2**18
_BATCH_PAIRS = 2**17
# Listing a pair of items in a basket takes about as long as joining this many words of two bitsets.
_WORDS_PER_PAIR = 8


class Extensions(NamedTuple):
    """Itemset `owner` plus `item` is in `counts` baskets, marked in `bits[row]`. By owner, then item."""

    owner: Integers
    item: NDArray[Any]
    counts: NDArray[np.integer]
    row: Integers
    bits: NDArray[np.uint64]

    def take(self, chosen: Integers) -> Self:
        return type(self)(
            self.owner[chosen], self.item[chosen], self.counts[chosen], self.row[chosen], self.bits
        )

    def bitsets(self, chosen: Integers) -> NDArray[np.uint64]:
        return self.bits.take(self.row[chosen], axis=0)


# Some extensions, now taken as itemsets, and their own frequent extensions.
Joined = Iterator[tuple[Integers, Extensions]]


def count_bits(bits: NDArray[np.uint64]) -> NDArray[np.uint32]:
    return np.einsum("ij->i", np.bitwise_count(bits), dtype=np.uint32)


def _batches(costs: NDArray[Any], budget: int) -> Iterator[slice]:
    """Runs that cost no more than `budget`, or hold one element."""
    spent = costs.cumsum()
    start = 0
    while start < len(costs):
        stop = max(start + 1, int(spent.searchsorted(spent[start] - costs[start] + budget, "right")))
        yield slice(start, stop)
        start = stop


def _bitsets(rows: Integers, columns: NDArray[Any], height: int, width: int) -> NDArray[np.uint64]:
    """A matrix of bits with the given distinct cells set."""
    words = -(-width // 64)
    bits = np.zeros(height * words * 8, np.uint8)
    np.add.at(bits, rows * (words * 8) + (columns >> 3), np.uint8(1) << (columns & 7).astype(np.uint8))
    return bits.view(np.uint64).reshape(height, words)


def join_siblings(found: Extensions, chosen: Integers, least: int, backwards: bool) -> Joined:
    """Join each `chosen` extension with the later ones of its owner; with `backwards`, with all of them."""
    per_owner = np.bincount(found.owner)
    owners = found.owner[chosen]
    stops = per_owner.cumsum()[owners]
    sizes = per_owner[owners] if backwards else stops - chosen - 1
    for batch in _batches(sizes, min(_BATCH_PAIRS, _BATCH_WORDS // found.bits.shape[1])):
        owner, sibling = ranges(stops[batch] - sizes[batch], sizes[batch])
        bits = found.bitsets(sibling)
        bits &= found.bitsets(chosen[batch][owner])
        counts = count_bits(bits)
        rows = np.flatnonzero(counts >= least)
        yield chosen[batch], Extensions(owner[rows], found.item[sibling[rows]], counts[rows], rows, bits)


def join_items(ranked: Ranked, width: int, least: int, backwards: bool) -> Joined:
    """The same for the first `width` ranks as single items, by the method that suits the baskets."""
    ranks, baskets = ranked.ranks, ranked.baskets
    if width < len(ranked.counts):
        ranks, baskets = ranks[ranks < width], baskets[ranks < width]
    baskets = baskets.astype(np.intp)
    sizes = np.bincount(baskets)
    if width**2 * (ranked.total // 64 + 1) > _WORDS_PER_PAIR * int(np.square(sizes).sum()):
        return _join_sparse(ranks, baskets, sizes, ranked.counts[:width], least, backwards)
    items = np.arange(width)
    bits = _bitsets(ranks.astype(np.intp), baskets, width, ranked.total)
    singles = Extensions(np.zeros_like(items), items.astype(ranks.dtype), ranked.counts[:width], items, bits)
    return join_siblings(singles, items, least, backwards)


def _join_sparse(
    ranks: NDArray[Any], baskets: Integers, sizes: Integers, counts: Integers, least: int, backwards: bool
) -> Joined:
    """List the pairs that occur. Bitsets then cover only the first item's baskets, so they are short."""
    width = len(counts)
    occurrences = np.argsort(ranks, kind="stable")
    baskets = baskets.take(occurrences)
    stops = sizes.cumsum().take(baskets)
    partners = sizes.take(baskets) if backwards else stops - occurrences - 1
    firsts = counts.cumsum() - counts
    for batch in _batches(np.add.reduceat(partners, firsts) + counts, _BATCH_PAIRS):
        items = np.arange(batch.start, batch.stop)
        span = slice(firsts[items[0]], firsts[items[-1]] + counts[items[-1]])
        item, column = ranges(np.zeros_like(items), counts[batch])
        occurrence, partner = ranges(stops[span] - partners[span], partners[span])
        pairs = (item * width).take(occurrence)
        pairs += ranks.take(partner)
        frequent, tallies, row = _frequent_values(pairs, len(items) * width, least)
        kept = np.flatnonzero(row >= 0)
        bits = _bitsets(row.take(kept), column.take(occurrence.take(kept)), len(frequent), counts[items[-1]])
        owner, added = np.divmod(frequent, width)
        yield items, Extensions(owner, added.astype(ranks.dtype), tallies, np.arange(len(owner)), bits)


def _frequent_values(values: Integers, bound: int, least: int) -> tuple[Integers, Integers, Integers]:
    """The values that occur `least` times, their counts, and each element's place among them or -1."""
    if bound > 16 * len(values):  # a table with a cell for every value would be mostly empty
        distinct, codes = np.unique(values, return_inverse=True)
        frequent, counts, places = _frequent_values(codes, len(distinct), least)
        return distinct[frequent], counts, places
    table = np.bincount(values)
    frequent = np.flatnonzero(table >= least)
    counts = table[frequent]
    table.fill(-1)
    table[frequent] = np.arange(len(frequent))
    return frequent, counts, table.take(values)
