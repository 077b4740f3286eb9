"""Names for kinds of array, and the array arithmetic that several packages share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """`part / whole`, or 0 where `whole` is 0."""
    return np.divide(part, whole, out=np.zeros(np.broadcast(part, whole).shape), where=np.not_equal(whole, 0))


def ranges(starts: Integers, sizes: Integers) -> tuple[Integers, Integers]:
    """Lay ranges end to end: for each element, which range it is from, and its value.

    >>> [part.tolist() for part in ranges(np.array([5, 0, 2]), np.array([2, 0, 1]))]
    [[0, 0, 2], [5, 6, 2]]
    """
    owner = np.repeat(np.arange(len(sizes)), sizes)
    values = (starts + sizes - sizes.cumsum()).take(owner)
    values += np.arange(len(owner))
    return owner, values
