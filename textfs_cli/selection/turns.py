"""Classes taking turns to name their best terms, large ones a little more often."""

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.intp]


def paced_turns(
    classes: Integers, columns: Integers, scores: NDArray[np.float64], sizes: Integers
) -> Integers:
    """Order the offers of a term by a class, keeping each term's first. Scores of 0 or less come last.

    A class gets turns in proportion to the square root of its size: equal turns spend a short list on rare
    classes, and proportional ones starve them.

    >>> paced_turns(np.array([0, 0, 0, 1]), np.arange(4), np.array([9.0, 8, 7, 1]), np.array([9, 1])).tolist()
    [0, 1, 3, 2]
    """
    rounded = scores.astype(np.float32)  # or the order of a sum would break ties
    queue = np.lexsort((columns, -rounded, classes))
    places = np.empty(len(queue))
    places[queue] = np.arange(len(queue)) - classes[queue].searchsorted(classes[queue])
    order = np.lexsort((columns, -rounded, (places + 0.5) / np.sqrt(sizes[classes]), scores <= 0))
    return order[np.sort(np.unique(columns[order], return_index=True)[1])]
