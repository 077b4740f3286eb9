"""The search for frequent itemsets: depth first to bound memory, a batch at a time to stay in numpy.

An item that is in every basket of an itemset changes no count below it, so it is set aside as a *perfect
extension* and never branched on. Two copies of a paper are one node, whose 2^n itemsets are only counted.

For closed and maximal itemsets, a node is also joined with the items that the search has passed. If one of
those is perfect, another branch holds the same baskets, and this one ends.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.numeric import Integers, Mask, ranges
from textfs_cli.itemsets.baskets import Ranked
from textfs_cli.itemsets.joins import Extensions, Joined, count_bits, join_items, join_siblings

# The bookkeeping of one join takes about as long as this many words of its bitsets.
_WORDS_PER_JOIN = 50
# An estimate follows about this many nodes at each depth.
_SAMPLED_NODES = 500


class Nodes(NamedTuple):
    """Itemsets of one depth. Row i has `core[i]`, and the first `perfect_sizes[i]` items of `perfect[i]`."""

    core: NDArray[Any]
    perfect: NDArray[Any]
    perfect_sizes: Integers
    counts: NDArray[np.integer]

    @property
    def sizes(self) -> Integers:
        return self.core.shape[1] + self.perfect_sizes

    def take(self, rows: Integers) -> Self:
        return type(self)(
            self.core.take(rows, 0), self.perfect.take(rows, 0), self.perfect_sizes[rows], self.counts[rows]
        )

    def extended(self, by: Extensions) -> Self:
        parents = self.take(by.owner)
        return parents._replace(
            core=np.concatenate([parents.core, by.item[:, None]], axis=1), counts=by.counts
        )

    def with_perfect(self, added: Extensions) -> Self:
        if not len(added.owner):
            return self
        more = np.bincount(added.owner, minlength=len(self.perfect_sizes))
        perfect_sizes = self.perfect_sizes + more
        perfect = np.zeros(
            (len(perfect_sizes), max(perfect_sizes.max(), self.perfect.shape[1])), self.perfect.dtype
        )
        perfect[:, : self.perfect.shape[1]] = self.perfect
        perfect[ranges(self.perfect_sizes, more)] = added.item
        return self._replace(perfect=perfect, perfect_sizes=perfect_sizes)


_Branches = Iterator[tuple[Nodes, Extensions]]


@dataclass(frozen=True)
class ItemsetSearch:
    """For `all`, a node stands for its core with any of its perfect extensions; otherwise, with all."""

    ranked: Ranked
    least: int
    longest: int
    kind: str

    def __iter__(self) -> Iterator[tuple[Nodes, int]]:
        """Batches of results, each with the work that it took, in words of bitsets."""
        stack: list[_Branches] = [iter([self._root()])]
        while stack:
            if (branch := next(stack[-1], None)) is None:
                stack.pop()
                continue
            nodes, results, found = (self._visit_all if self.kind == "all" else self._visit_closed)(*branch)
            yield results, _work(found)
            if self.kind == "all" and nodes.core.shape[1] + 1 == self.longest:
                yield nodes.extended(found), 0
            elif len(found.owner):
                stack.append(self._branches(nodes, found, np.flatnonzero(_is_ahead(nodes, found))))

    def estimate(self, random: np.random.Generator) -> tuple[float, float]:
        """Unbiased estimates of the number of closed or maximal itemsets, and of the work to find them.

        It follows a random sample of the nodes at each depth, and weighs each by the inverse of its chance.
        """
        number = work = 0.0
        # Each entry has the weight of its nodes, and how many children to follow for each.
        stack: list[tuple[_Branches, float, float]] = [(iter([self._root()]), 1, _SAMPLED_NODES)]
        while stack:
            branches, weight, share = stack[-1]
            if (branch := next(branches, None)) is None:
                stack.pop()
                continue
            nodes, results, found = self._visit_closed(*branch)
            number, work = number + weight * np.count_nonzero(results.sizes), work + weight * _work(found)
            ahead, quota = np.flatnonzero(_is_ahead(nodes, found)), share * len(nodes.counts)
            chance = quota / max(quota, len(ahead)) if nodes.core.shape[1] else 1
            if len(chosen := ahead[random.random(len(ahead)) < chance]):
                stack.append((self._branches(nodes, found, chosen), weight / chance, quota / len(chosen)))
        return number, work

    def _root(self) -> tuple[Nodes, Extensions]:
        counts, no_items = self.ranked.counts, np.zeros((1, 0), self.ranked.ranks.dtype)
        root = Nodes(no_items, no_items, np.zeros(1, np.intp), np.array([self.ranked.total]))
        items = np.arange(len(counts))
        no_bits = np.zeros((0, 0), np.uint64)
        return root, Extensions(np.zeros_like(items), items.astype(no_items.dtype), counts, items, no_bits)

    def _branches(self, nodes: Nodes, found: Extensions, chosen: Integers) -> _Branches:
        """The children made by the `chosen` extensions; for the root, by all."""
        backwards = self.kind != "all"
        joined: Joined
        if nodes.core.shape[1]:
            joined = join_siblings(found, chosen, self.least, backwards)
        else:
            joined = join_items(self.ranked, len(found.item), self.least, backwards)
        return ((nodes.extended(found.take(some)), theirs) for some, theirs in joined)

    def _visit_all(self, nodes: Nodes, found: Extensions) -> tuple[Nodes, Nodes, Extensions]:
        """The nodes with their perfect extensions, those that are results, and the extensions to follow."""
        is_perfect = found.counts == nodes.counts[found.owner]
        if is_perfect.any():
            nodes = nodes.with_perfect(found.take(np.flatnonzero(is_perfect)))
            found = found.take(np.flatnonzero(~is_perfect))
        return nodes, nodes, found

    def _visit_closed(self, nodes: Nodes, found: Extensions) -> tuple[Nodes, Nodes, Extensions]:
        is_perfect, is_ahead = found.counts == nodes.counts[found.owner], _is_ahead(nodes, found)
        # Every node but the root has been joined with its own last item, which is perfect and not ahead.
        closed = np.bincount(found.owner[is_perfect & ~is_ahead], minlength=len(nodes.counts)) <= 1
        alive = closed[found.owner]
        nodes = nodes.with_perfect(found.take(np.flatnonzero(alive & is_perfect & is_ahead)))
        found = found.take(np.flatnonzero(alive & ~is_perfect))
        if self.kind == "maximal":
            if nodes.core.shape[1]:
                nodes, found = self._look_ahead(nodes, found)
            closed[found.owner] = False
        results = nodes.take(np.flatnonzero(closed & (nodes.sizes <= self.longest)))
        return nodes, results, found.take(np.flatnonzero(nodes.sizes[found.owner] < self.longest))

    def _look_ahead(self, nodes: Nodes, found: Extensions) -> tuple[Nodes, Extensions]:
        """Leap to a node with all the items ahead of it, if that is frequent: nothing between is maximal."""
        is_ahead = _is_ahead(nodes, found)
        ahead = np.flatnonzero(is_ahead)
        starts = np.flatnonzero(np.diff(found.owner[ahead], prepend=-1))
        owners = found.owner[ahead[starts]]
        bits = np.bitwise_and.reduceat(found.bitsets(ahead), starts)
        counts = count_bits(bits)
        leaps = np.flatnonzero(counts >= self.least)
        row = np.full(len(nodes.counts), -1)
        row[owners[leaps]] = leaps
        count = nodes.counts.copy()
        count[owners[leaps]] = counts[leaps]

        remains = row[found.owner] < 0
        nodes = nodes.with_perfect(found.take(np.flatnonzero(~remains & is_ahead)))._replace(counts=count)
        passed = np.flatnonzero(~remains & ~is_ahead)
        remains[passed] = count_bits(found.bitsets(passed) & bits[row[found.owner[passed]]]) >= self.least
        return nodes, found.take(np.flatnonzero(remains))


def _work(found: Extensions) -> int:
    return found.bits.size + _WORDS_PER_JOIN * len(found.bits)


def _is_ahead(nodes: Nodes, found: Extensions) -> Mask:
    """Which extensions add an item that the search has not passed on its way to their node."""
    return (
        found.item > nodes.core[:, -1][found.owner] if nodes.core.shape[1] else np.ones(len(found.item), bool)
    )
