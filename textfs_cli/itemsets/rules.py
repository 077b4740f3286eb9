"""Association rules: every way to split a frequent itemset in two that is confident enough."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.numeric import Floats
from textfs_cli.itemsets.frequent import Itemsets
from textfs_cli.itemsets.limit import LIMIT, TooManyError


class Rules(NamedTuple):
    """Rules of one shape. Each is three rows: among the itemsets of size `left`, `right` and their sum."""

    left: int
    right: int
    antecedent: NDArray[np.integer]
    consequent: NDArray[np.integer]
    whole: NDArray[np.integer]


class _Lattice:
    """Steps from an itemset's row among those of its size to the row of a superset or subset."""

    def __init__(self, itemsets: Itemsets) -> None:
        self._width = len(itemsets.names)
        # By size: a sorted key per itemset, from the row of all but its last item and that item.
        self._keys: dict[int, NDArray[np.int64]] = {}
        # By size, (positions, itemsets): the row of what remains without the item at each position.
        self.without: dict[int, NDArray[np.int32]] = {}

    def with_last(self, size: int, rows: NDArray[Any], items: NDArray[Any]) -> NDArray[np.int32]:
        """The itemsets of `size` made by appending `items` to `rows` of the size below."""
        return self._keys[size].searchsorted(rows.astype(np.int64) * self._width + items).astype(np.int32)

    def add(self, items: NDArray[Any]) -> None:
        size, prefixes = items.shape[1], np.zeros(len(items), np.int32)
        for position in range(size - 1):
            prefixes = self.with_last(position + 1, prefixes, items[:, position])
        self._keys[size] = prefixes.astype(np.int64) * self._width + items[:, -1]
        shorter = self.without.get(size - 1, ())
        others = [self.with_last(size - 1, rows[prefixes], items[:, -1]) for rows in shorter]
        self.without[size] = np.stack([*others, prefixes])


def find_rules(itemsets: Itemsets, confidence: Fraction, limit: int = LIMIT) -> list[Rules]:
    """The rules A → B with count(A ∪ B) / count(A) ≥ `confidence`, from itemsets of the kind `all`."""
    lattice, found = _Lattice(itemsets), []
    needed = {size: _share_of(group.counts, confidence) for size, group in itemsets.by_size.items()}
    for size, group in itemsets.by_size.items():
        lattice.add(group.items)
        for rules in _split(size, itemsets, lattice, needed, limit):
            limit -= len(rules.whole)
            found.append(rules)
    return found


def _share_of(counts: NDArray[np.integer], share: Fraction) -> NDArray[np.int64]:
    """Rounded up, in exact arithmetic."""
    table = np.bincount(counts)
    distinct = np.flatnonzero(table)
    table[distinct] = [ceil(share * count) for count in distinct.tolist()]
    return table[counts]


def _split(
    size: int, itemsets: Itemsets, lattice: _Lattice, needed: dict[int, NDArray[np.int64]], limit: int
) -> Iterator[Rules]:
    """Move items from left to right, in order. Confidence only falls, so a failed rule ends its line."""
    counts = itemsets.by_size[size].counts
    whole = np.arange(len(counts), dtype=np.int32)
    antecedent, consequent = whole, np.zeros_like(whole)
    # The rules are ordered by the position last moved; the first `movable[p]` may still move position p.
    movable = [len(whole)] * size
    for left in range(size - 1, 0, -1):
        moved = []
        for position in range(left + 1):
            remaining = lattice.without[left + 1][position][antecedent[: movable[position]]]
            kept = np.flatnonzero(counts[whole[: len(remaining)]] >= needed[left][remaining])
            if (limit := limit - len(kept)) < 0:
                raise TooManyError("rules")
            item = itemsets.by_size[left + 1].items[antecedent[kept], position]
            moved.append(
                (remaining[kept], lattice.with_last(size - left, consequent[kept], item), whole[kept])
            )
        movable = np.cumsum([len(part[0]) for part in moved]).tolist()
        antecedent, consequent, whole = map(np.concatenate, zip(*moved, strict=True))
        if not len(whole):
            return
        yield Rules(left, size - left, antecedent, consequent, whole)


def measure(rules: Rules, itemsets: Itemsets) -> tuple[NDArray[Any], Floats, Floats]:
    """Each rule's count, its confidence, and its lift: confidence over the consequent's support."""
    by_size = itemsets.by_size
    counts = by_size[rules.left + rules.right].counts[rules.whole]
    left = by_size[rules.left].counts[rules.antecedent].astype(np.float64)
    right = by_size[rules.right].counts[rules.consequent]
    return counts, counts / left, counts * float(itemsets.baskets) / (left * right)
