"""The miner and the rule finder against brute force."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from textfs_cli.itemsets import joins, limit
from textfs_cli.itemsets.baskets import Baskets, rank_items
from textfs_cli.itemsets.frequent import KINDS, mine_itemsets
from textfs_cli.itemsets.limit import TooLongError, TooManyError
from textfs_cli.itemsets.rules import find_rules, measure
from textfs_cli.itemsets.search import ItemsetSearch


def as_baskets(rows):
    names = sorted({item for row in rows for item in row}, reverse=True)
    number = {name: place for place, name in enumerate(names)}
    items = np.array([number[item] for row in rows for item in row], np.intp)
    return Baskets(names, items, np.array([len(row) for row in rows]))


def spelled(found, size):
    return [frozenset(found.names[item] for item in row) for row in found.by_size[size].items.tolist()]


def mined(rows, *arguments, **settings):
    found = mine_itemsets(as_baskets(rows), *arguments, **settings)
    counts = {
        items: count
        for size, group in found.by_size.items()
        for items, count in zip(spelled(found, size), group.counts.tolist(), strict=True)
    }
    assert len(counts) == found.number
    return counts


def subsets(items):
    return (frozenset(some) for size in range(len(items)) for some in combinations(items, size + 1))


def brute_force(rows, support, kind="all", max_length=None):
    counts = Counter(some for row in rows for some in subsets(set(row)))
    frequent = {items: count for items, count in counts.items() if Fraction(count, len(rows)) >= support}
    everything = set().union(*rows)

    def is_wanted(items):
        supersets = [frequent.get(items | {item}, 0) for item in everything - items]
        return {"all": True, "closed": frequent[items] not in supersets, "maximal": not any(supersets)}[kind]

    return {
        items: n for items, n in frequent.items() if is_wanted(items) and len(items) <= (max_length or 99)
    }


def random_rows(rng):
    """With copies, empty baskets, repeated items, items that go together and items that are everywhere."""
    shares = {f"i{item}": rng.choice([0.1, 0.3, 0.6, 0.9, 1]) for item in range(rng.randint(1, 7))}
    rows = [
        [item for item in shares if rng.random() < shares[item]] for _ in range(rng.choice([1, 3, 9, 140]))
    ]
    rows = [row + ["twin"] * ("i0" in row) + row[: rng.randint(0, 1)] for row in rows]
    return rows + rng.choices([*rows, []], k=rng.randint(0, 5))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("words_per_pair", [0, 10**9], ids=["pair lists", "bitsets"])
def test_itemsets_agree_with_brute_force(kind, words_per_pair, monkeypatch):
    monkeypatch.setattr(joins, "_WORDS_PER_PAIR", words_per_pair)
    for seed in range(100):
        rng = random.Random(seed)
        monkeypatch.setattr(joins, "_BATCH_PAIRS", rng.choice([5, 1000]))
        monkeypatch.setattr(limit, "_HELD_BYTES", rng.choice([0, 2**28]))
        monkeypatch.setattr(limit, "_LONG_SEARCH", rng.choice([0, 10**9]))
        rows, support = random_rows(rng), Fraction(rng.choice([1, 10, 25, 50, 100]), 100)
        max_length = rng.choice([None, None, 1, 2, 3])
        expected = brute_force(rows, support, kind, max_length)
        assert mined(rows, support, kind, max_length, limit=len(expected)) == expected, seed
        if expected:
            with pytest.raises(TooManyError):
                mined(rows, support, kind, max_length, limit=len(expected) - 1)


@pytest.mark.parametrize("kind", KINDS)
def test_many_rare_items_agree_with_brute_force(kind):
    rng = random.Random(0)
    rows = [[str(rng.randrange(400)) for _ in range(rng.randint(1, 4))] for _ in range(300)]
    rows += rows[:30]
    assert mined(rows, Fraction(1, 330), kind) == brute_force(rows, Fraction(1, 330), kind)


def test_rules_agree_with_brute_force():
    for seed in range(40):
        rng = random.Random(seed)
        rows, support = random_rows(rng), Fraction(rng.choice([10, 30, 50]), 100)
        least, max_length = Fraction(rng.choice([0, 3, 4, 5, 6]), 6), rng.choice([None, 3])
        counts = brute_force(rows, support, "all", max_length)
        expected = {
            (left, whole - left): (n, n / counts[left], n * len(rows) / (counts[left] * counts[whole - left]))
            for whole, n in counts.items()
            for left in subsets(whole)
            if left != whole and Fraction(n, counts[left]) >= least
        }
        found = mine_itemsets(as_baskets(rows), support, "all", max_length)
        names = {size: spelled(found, size) for size in found.by_size}
        rules = [
            ((names[shape.left][left], names[shape.right][right]), tuple(scores))
            for shape in find_rules(found, least, limit=len(expected))
            for left, right, *scores in zip(
                shape.antecedent, shape.consequent, *measure(shape, found), strict=True
            )
        ]
        assert len(rules) == len(expected) and dict(rules) == expected, seed
        if expected:
            with pytest.raises(TooManyError):
                find_rules(found, least, limit=len(expected) - 1)


def test_closed_itemsets_of_long_overlapping_copies():
    blocks = {owners: [f"{sorted(owners)}{word}" for word in range(30)] for owners in subsets(range(4))}
    rows = [
        [word for owners in blocks if paper in owners for word in blocks[owners]] for paper in range(4)
    ] * 3
    assert len(mined(rows, Fraction(1, 4), "closed")) == 15
    assert mined(rows, Fraction(1, 4), "maximal") == {frozenset(row): 3 for row in rows}


def test_one_maximal_itemset_above_countless_closed_ones():
    words = [f"w{word}" for word in range(60)]
    rows = [words] * 60 + [[word for word in words if word != missing] for missing in words]
    assert mined(rows, Fraction(1, 2), "maximal") == {frozenset(words): 60}


def test_the_search_for_maximal_itemsets_is_bounded_too(monkeypatch):
    monkeypatch.setattr(limit, "_WORK_PER_ITEMSET", 0.0001)
    rows = [list(row) for row in combinations("abcdefghij", 8)]
    with pytest.raises(TooLongError):
        mined(rows, Fraction(1, 45), "maximal")


def dense_baskets():
    rng = random.Random(0)
    return as_baskets([[f"w{item}" for item in range(16) if rng.random() < 0.7] for _ in range(200)])


@pytest.mark.parametrize("kind", ["closed", "maximal"])
def test_estimates_average_to_the_true_number(kind, monkeypatch):
    baskets, generator = dense_baskets(), np.random.default_rng(0)
    true = mine_itemsets(baskets, Fraction(1, 10), kind).number
    search = ItemsetSearch(rank_items(baskets, 20), 20, 16, kind)
    monkeypatch.setattr("textfs_cli.itemsets.search._SAMPLED_NODES", 10**6)
    assert search.estimate(generator)[0] == true
    monkeypatch.setattr("textfs_cli.itemsets.search._SAMPLED_NODES", 100)
    assert np.mean([search.estimate(generator)[0] for _ in range(60)]) == pytest.approx(true, rel=0.1)


def test_estimates_refuse_early_only_what_is_past_the_limit(monkeypatch):
    baskets, support = dense_baskets(), Fraction(1, 10)
    true = mine_itemsets(baskets, support, "closed").number
    monkeypatch.setattr(limit, "_LONG_SEARCH", 0)
    assert mine_itemsets(baskets, support, "closed", limit=true).number == true
    with pytest.raises(TooManyError, match="closed itemsets") as refusal:
        mine_itemsets(baskets, support, "closed", limit=true // 5)
    assert refusal.traceback[-1].name == "_refuse_if_far_past"
