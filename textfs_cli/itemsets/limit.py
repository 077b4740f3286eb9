"""Finding out early, and in bounded memory, that an itemset search gives too much."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import comb

import numpy as np

from textfs_cli.itemsets.search import ItemsetSearch, Nodes

LIMIT = 5_000_000

# Results past this size are only counted, and found again if they prove to fit the limit.
_HELD_BYTES = 2**28
# Work is in words of bitsets; this much takes a second or so.
_LONG_SEARCH = 10**9
# Closed and maximal itemsets cannot be counted ahead, so their search gets this much work for each itemset
# that the limit allows, and more in proportion beyond this many baskets.
_WORK_PER_ITEMSET = 4000
_USUAL_BASKETS = 100_000
# An unbiased estimate is over twice the truth less than half the time (Markov's inequality), and in practice
# hardly ever. So many in a row all but prove that a search would pass the limit.
_FAR_PAST, _ESTIMATES = 2, 10


class TooManyError(Exception):
    """There are more than the limit of what the message names."""


class TooLongError(TooManyError):
    """The search for what the message names takes more work than the limit allows."""


def within_limit(search: ItemsetSearch, limit: int) -> Iterable[Nodes]:
    """Run the search, and stop as soon as it is known to pass the limit."""
    most_work = _WORK_PER_ITEMSET * max(limit, LIMIT) * max(1, search.ranked.total / _USUAL_BASKETS)
    held: list[Nodes] = []
    size, looked_ahead = 0, False
    for nodes, number, work in _counting(search, limit):
        if search.kind != "all":
            if work > most_work:
                raise TooLongError(f"{search.kind} itemsets")
            if not looked_ahead and work > _LONG_SEARCH:
                _refuse_if_far_past(search, limit, most_work)
                looked_ahead = True
        elif not looked_ahead and work > _LONG_SEARCH and number > limit // 100:
            _count_short_itemsets(search, limit)
            looked_ahead = True
        size += sum(column.nbytes for column in nodes)
        if size <= _HELD_BYTES:
            held.append(nodes)
    return held if size <= _HELD_BYTES else (nodes for nodes, _ in search)


def _counting(search: ItemsetSearch, limit: int) -> Iterator[tuple[Nodes, int, int]]:
    """Each batch of results, with the number of itemsets and the work so far."""
    number = work = 0
    for nodes, spent in search:
        depth, proven = nodes.core.shape[1], 0
        if search.kind == "all":
            tally = np.bincount(nodes.perfect_sizes)
            for perfect_size in np.flatnonzero(tally).tolist():
                number += int(tally[perfect_size]) * _subsets(perfect_size, search.longest - depth, limit + 1)
                # One long itemset proves all its subsets frequent, long before the search has met them.
                proven = _subsets(depth + perfect_size, search.longest, limit + 1) - 1
            number -= depth == 0  # the empty set
        else:
            number += int(np.count_nonzero(nodes.sizes))
        if max(number, proven) > limit:
            raise TooManyError("itemsets" if search.kind == "all" else f"{search.kind} itemsets")
        work += spent
        yield nodes, number, work


def _refuse_if_far_past(search: ItemsetSearch, limit: int, most_work: float) -> None:
    """Refuse a search for closed or maximal itemsets if every one of several estimates is far too high."""
    random, numbers = np.random.default_rng(0), []
    for _ in range(_ESTIMATES):
        number, work = search.estimate(random)
        if number <= _FAR_PAST * limit and work <= _FAR_PAST * most_work:
            return
        numbers.append(number)
    raise (TooManyError if min(numbers) > _FAR_PAST * limit else TooLongError)(f"{search.kind} itemsets")


def _count_short_itemsets(search: ItemsetSearch, limit: int) -> None:
    """Depth first spends its time where most joins fail. Short itemsets may pass the limit far sooner."""
    shorter = len(search.ranked.names)
    for longest in range(2, search.longest):
        number = max(number for _, number, _ in _counting(replace(search, longest=longest), limit))
        if number < 4 * shorter:  # the growth has slowed
            return
        shorter = number


def _subsets(items: int, longest: int, enough: int) -> int:
    """How many subsets have at most `longest` items, the empty one too. Counting stops past `enough`."""
    number = 0
    for size in range(min(items, longest) + 1):
        if (number := number + comb(items, size)) > enough:
            break
    return number
