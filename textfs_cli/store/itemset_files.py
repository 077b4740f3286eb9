"""The tables of itemsets and of rules."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import log
from textfs_cli.itemsets.frequent import Itemsets
from textfs_cli.itemsets.rules import Rules, measure
from textfs_cli.store.coded_csv import JOINER, Cells, Coded, Lists, write_coded_csv

ITEMSET_COLUMNS = ("label", "items", "size", "count", "support")
RULE_COLUMNS = ("label", "antecedent", "consequent", "count", "support", "confidence", "lift")

# Normalising turns it back into the joiner, so a term that holds one still matches its corpus.
_WIDE_JOINER = "；"


def _as_item(name: str) -> str:
    return name.replace(JOINER, _WIDE_JOINER)


def _words(names: Sequence[str]) -> Lists:
    """Items as they are written, such that splitting a cell at the joiner gives exactly its items."""
    written = list(map(_as_item, names))
    if len(set(written)) < len(written):
        twin = next(name for name in names if JOINER in name and written.count(_as_item(name)) > 1)
        raise InputError(
            f"two items differ only in {JOINER} and {_WIDE_JOINER}, one of them {twin!r}; rename it"
        )
    return Lists(written)


class _Counts(Cells):
    """Every count that some itemsets have, with its support. Code 0 is the greatest."""

    def __init__(self, itemsets: Itemsets) -> None:
        used = np.zeros(itemsets.baskets + 1, bool)
        for group in itemsets.by_size.values():
            used[group.counts] = True
        counts = np.flatnonzero(used)[::-1]
        super().__init__(counts.tolist(), (counts / itemsets.baskets).tolist())
        self.code_of = np.zeros(len(used), np.min_scalar_type(len(counts)))
        self.code_of[counts] = np.arange(len(counts))


def _repeated(value: str | int, rows: int) -> Coded:
    return Coded(Cells([value]), np.zeros(rows, np.uint8))


def _scores(scores: NDArray[np.float64]) -> Coded:
    distinct, codes = np.unique(scores, return_inverse=True)
    return Coded(Cells(distinct.tolist()), codes)


def write_itemsets(path: Path, classes: Mapping[str, Itemsets]) -> None:
    """By class, then size, then count from the greatest."""

    def blocks() -> Iterator[list[Coded]]:
        for label, itemsets in classes.items():
            if altered := [name for name in itemsets.names if JOINER in name]:
                log.warning(
                    "%s joins items, so inside one, as in %r, it is written %s",
                    JOINER,
                    altered[0],
                    _WIDE_JOINER,
                )
            words, counts = _words(itemsets.names), _Counts(itemsets)
            for size, group in itemsets.by_size.items():
                codes = counts.code_of.take(group.counts)
                order = np.argsort(codes, kind="stable")
                items = Coded(words, group.items.take(order, axis=0))
                yield [
                    _repeated(label, len(order)),
                    items,
                    _repeated(size, len(order)),
                    Coded(counts, codes[order]),
                ]

    write_coded_csv(path, ITEMSET_COLUMNS, blocks())


def write_rules(path: Path, classes: Mapping[str, tuple[Itemsets, list[Rules]]]) -> None:
    """By class, then number of items in all and in the consequent, then confidence from the greatest."""

    def blocks() -> Iterator[list[Coded]]:
        for label, (itemsets, shapes) in classes.items():
            words, counts = _words(itemsets.names), _Counts(itemsets)
            for rules in shapes:
                count, confidence, lift = measure(rules, itemsets)
                order = np.lexsort((-lift, -confidence))
                yield [
                    _repeated(label, len(order)),
                    Coded(words, itemsets.by_size[rules.left].items.take(rules.antecedent[order], axis=0)),
                    Coded(words, itemsets.by_size[rules.right].items.take(rules.consequent[order], axis=0)),
                    Coded(counts, counts.code_of[count[order]]),
                    _scores(confidence[order]),
                    _scores(lift[order]),
                ]

    write_coded_csv(path, RULE_COLUMNS, blocks())
