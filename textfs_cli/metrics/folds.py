"""Seeded, stratified splits that keep the records of one paper together."""

from collections.abc import Iterator
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from textfs_cli.core.corpus import Segmented


def _shuffled_classes(corpus: Segmented, seed: int) -> Iterator[list[list[int]]]:
    """Each class's papers, each as its rows, in an order that depends on their text alone."""
    groups: dict[str, list[int]] = {}
    for row, entry in enumerate(corpus.entries):
        groups.setdefault(entry.paper, []).append(row)

    def place(rows: list[int]) -> tuple[bytes, str]:
        text, key = min((corpus.entries[row].fingerprint, corpus.entries[row].key) for row in rows)
        return blake2b(f"{seed} {text}".encode()).digest(), key

    classes: dict[str, list[list[int]]] = {}
    for rows in sorted(groups.values(), key=place):
        classes.setdefault(min(corpus.entries[row].label for row in rows), []).append(rows)
    return (classes[label] for label in sorted(classes))


def held_out(corpus: Segmented, share: float, seed: int = 0) -> NDArray[np.bool_]:
    """A mask of about `share` of each class. A class with two distinct texts is on both sides; one trains."""
    mask = np.zeros(len(corpus), bool)
    owed = 0.0  # rounding is carried from class to class, so that the whole has the right share too
    for groups in _shuffled_classes(corpus, seed):
        exact = share * sum(map(len, groups))
        target, taken = exact + min(max(owed, -0.49), 0.49), 0
        for rows in groups[:-1]:
            if not taken or taken + len(rows) / 2 < target:
                mask[rows] = True
                taken += len(rows)
        owed += exact - taken
    return mask


def fold_numbers(corpus: Segmented, folds: int, seed: int = 0) -> NDArray[np.intp]:
    """Each document's fold, from 0: every paper goes to the fold with the fewest of its class."""
    numbers = np.zeros(len(corpus), np.intp)
    sizes = [0] * folds
    for groups in _shuffled_classes(corpus, seed):
        in_class = [0] * folds
        for rows in groups:
            _, _, fold = min(zip(in_class, sizes, range(folds), strict=True))
            numbers[rows] = fold
            in_class[fold] += len(rows)
            sizes[fold] += len(rows)
    return numbers
