"""Seeded paired tests between two methods on the same documents."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textfs_cli.metrics.tallies import Measures, Tallies, count_kinds, measure

_SHUFFLES = 10_000
_BATCH = 500
_WORD_BITS = 64
_ROUNDING = 1e-10


def shuffles_for(family: int) -> int:
    """The least p is about 1 / shuffles, and Holm's correction multiplies it by the size of the family."""
    return max(_SHUFFLES, 100 * family)


def paired_test(
    truth: Sequence[str],
    first: Sequence[str],
    second: Sequence[str],
    groups: Sequence[Hashable],
    seed: int = 0,
    shuffles: int = _SHUFFLES,
) -> Measures[float]:
    """Two-sided p-values by approximate randomisation.

    If the two methods are as good as each other, swapping their answers for a random half of the groups
    gives a difference as large as the observed one. p = (1 + shuffles where it does) / (1 + shuffles).
    """
    labels = sorted(set(truth))
    kinds, counts = count_kinds(groups, zip(truth, first, second, strict=True))
    first_total, second_total = (Tallies.of(kinds, labels, at).totals(counts[np.newaxis]) for at in (1, 2))
    differing = [number for number, kind in enumerate(kinds) if any(row[1] != row[2] for row in kind)]
    if not differing:
        return Measures(1.0, 1.0)
    one, other = (Tallies.of([kinds[number] for number in differing], labels, at) for at in (1, 2))

    def difference(moved: NDArray[np.float64] | float) -> NDArray[np.float64]:
        return np.abs(np.subtract(measure(first_total + moved), measure(second_total - moved)))

    observed = difference(0)
    as_large = np.zeros(2)
    for swaps in _swaps(counts[differing], seed, shuffles):
        as_large += (difference(other.totals(swaps) - one.totals(swaps)) >= observed - _ROUNDING).sum(axis=1)
    return Measures(*((1 + as_large) / (1 + shuffles)).tolist())


def paired_mean_test(
    differences: ArrayLike, groups: Sequence[Hashable], seed: int = 0, shuffles: int = _SHUFFLES
) -> float:
    """The same test for a mean over documents, from each one's first score minus its second."""
    by_group: dict[Hashable, float] = {}
    for group, difference in zip(groups, np.asarray(differences).tolist(), strict=True):
        by_group[group] = by_group.get(group, 0) + difference
    values, counts = np.unique(list(by_group.values()), return_counts=True)
    observed = values @ counts
    as_large = sum(
        int((np.abs(observed - 2 * (swaps @ values)) >= abs(observed) - _ROUNDING).sum())
        for swaps in _swaps(counts, seed, shuffles)
    )
    return (1 + as_large) / (1 + shuffles)


def _swaps(counts: NDArray[np.int64], seed: int, shuffles: int) -> Iterator[NDArray[np.int64]]:
    """In batches of (shuffles, kinds): how many of each kind's `counts` groups a fair coin swaps."""
    # A random bit decides each group's swap, so the swaps of up to 64 groups are the bits set in one word.
    words = [
        (kind, (1 << min(left, _WORD_BITS)) - 1)
        for kind, count in enumerate(counts.tolist())
        for left in range(count, 0, -_WORD_BITS)
    ]
    starts = np.unique([kind for kind, _ in words], return_index=True)[1]
    masks = np.array([mask for _, mask in words], np.uint64)
    random = np.random.PCG64(seed)
    for done in range(0, shuffles, _BATCH):
        bits = np.bitwise_count(random.random_raw((min(_BATCH, shuffles - done), len(masks))) & masks)
        yield np.add.reduceat(bits, starts, axis=1, dtype=np.int64)


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's correction: among the results under α, the chance of any false one is at most α.

    >>> holm([0.04, 0.01, 0.03]).round(2).tolist()
    [0.06, 0.03, 0.06]
    """
    p = np.asarray(p_values, np.float64)
    order = np.argsort(p, kind="stable")
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)
