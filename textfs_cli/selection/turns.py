"""One ranking from a list for each class: the classes take turns to name their next best term."""

import numpy as np

from textfs_cli.core.numeric import Floats, Integers, Mask


def take_turns(classes: Integers, columns: Integers, pace: Floats, last: Mask) -> Integers:
    """Interleave the classes' candidates, given best first, and keep each term's first. Returns their places.

    Class c gets turns in proportion to `pace[c]`. The candidates marked `last` follow all others.

    >>> take_turns(np.array([0, 0, 0, 1]), np.arange(4), np.array([3.0, 1]), np.zeros(4, bool)).tolist()
    [0, 1, 3, 2]
    """
    by_class, sizes = np.argsort(classes, kind="stable"), np.bincount(classes)
    ranks = np.empty(len(classes))
    ranks[by_class] = np.arange(len(classes)) - np.repeat(sizes.cumsum() - sizes, sizes)
    order = np.lexsort(((ranks + 0.5) / pace[classes], last))
    return order[np.sort(np.unique(columns[order], return_index=True)[1])]


def paced_by_size(classes: Integers, columns: Integers, scores: Floats, sizes: Integers) -> Integers:
    """`take_turns` by score, at a pace of the square root of a class's size. Scores of 0 or less come last.

    Equal turns would spend a short list on rare classes, and proportional ones would starve them.
    """
    best = np.lexsort(
        (columns, -scores.astype(np.float32))
    )  # rounded, or the order of a sum would break ties
    return best[take_turns(classes[best], columns[best], np.sqrt(sizes), scores[best] <= 0)]
