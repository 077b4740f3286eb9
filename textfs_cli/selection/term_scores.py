"""Term scores from a class-by-term table of document frequencies. Logarithms are to base 2.

Of N documents, C are in the class, T hold the term and A do both. Every function takes `df` (A), shaped
(classes, terms), and `sizes` (C), shaped (classes, 1), as floats. It scores each term against each class,
or, if its name ends in `_overall`, against all classes at once.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.numeric import Floats, Integers, ratio

# Forman's bound, which keeps a rate of 0 or 1 from an infinite score.
_LEAST_RATE = 0.0005


def class_frequencies(counts: csr_array, classes: Integers, tokens: bool = False) -> NDArray[np.int32]:
    """How many of each class's documents hold each term; with `tokens`, how often it occurs in them."""
    table = np.zeros((classes.max() + 1, counts.shape[1]), np.int32)
    for number, row in enumerate(table):
        members = counts[np.flatnonzero(classes == number)]
        row[:] = np.bincount(members.indices, members.data if tokens else None, len(row))
    return table


def _information(observed: Floats, expected: Floats) -> Floats:
    """observed * log(observed / expected), which is 0 where nothing was observed."""
    lift = ratio(observed, expected)
    return observed * np.log2(lift, out=lift, where=lift > 0)


def _rates(df: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """The share of documents that hold the term, inside the class and outside it."""
    return df / sizes, ratio(df.sum(axis=0) - df, sizes.sum() - sizes)


def excess(df: Floats, sizes: Floats) -> Floats:
    """N A - C T: positive where the term is more common in the class than outside it."""
    return sizes.sum() * df - sizes * df.sum(axis=0)


def frequency(df: Floats, sizes: Floats) -> Floats:
    return df


def frequency_overall(df: Floats, sizes: Floats) -> Floats:
    return df.sum(axis=0)


def chi_square(df: Floats, sizes: Floats) -> Floats:
    """N (N A - C T)^2 / (C (N - C) T (N - T)), or 0 where that divides by 0.

    >>> chi_square(np.array([[3.0, 4], [1, 4]]), np.array([[4.0], [4]])).tolist()
    [[2.0, 0.0], [2.0, 0.0]]
    """
    n, t = sizes.sum(), df.sum(axis=0)
    return ratio(n * excess(df, sizes) ** 2, sizes * (n - sizes) * (t * (n - t)))


def _gain(df: Floats, sizes: Floats, n: float, t: Floats) -> Floats:
    """What the documents of one class, with the term and without, add to the information gain."""
    return (_information(df, sizes * t / n) + _information(sizes - df, sizes * (n - t) / n)) / n


def information_gain(df: Floats, sizes: Floats) -> Floats:
    """The information that the term's presence gives about the class against the rest."""
    n, t = sizes.sum(), df.sum(axis=0)
    return _gain(df, sizes, n, t) + _gain(t - df, n - sizes, n, t)


def information_gain_overall(df: Floats, sizes: Floats) -> Floats:
    """H(class) - H(class | the term's presence)."""
    return _gain(df, sizes, sizes.sum(), df.sum(axis=0)).sum(axis=0)


def mutual_information(df: Floats, sizes: Floats) -> Floats:
    """log(N A / (C T)). Where A is 0, half a document stands in for it, and the score is at most 0."""
    pointwise = np.log2(sizes.sum() * np.maximum(df, 0.5) / (sizes * df.sum(axis=0)))
    return np.where(df > 0, pointwise, np.minimum(pointwise, 0))


def cross_entropy(df: Floats, sizes: Floats) -> Floats:
    """P(t) P(c|t) log(P(c|t) / P(c))."""
    return _information(df, sizes * df.sum(axis=0) / sizes.sum()) / sizes.sum()


def cross_entropy_overall(df: Floats, sizes: Floats) -> Floats:
    return cross_entropy(df, sizes).sum(axis=0)


def term_entropy(df: Floats, sizes: Floats) -> Floats:
    """P(c|t) log(classes * P(c|t))."""
    t = df.sum(axis=0)
    return _information(df, t / len(df)) / t


def term_entropy_overall(df: Floats, sizes: Floats) -> Floats:
    """log(classes) - H(class | t), so that the purest terms score most."""
    return term_entropy(df, sizes).sum(axis=0)


def odds_ratio(df: Floats, sizes: Floats) -> Floats:
    """The log of the term's odds in the class over its odds outside, with 0.5 added to all four cells."""
    outside = df.sum(axis=0) - df
    return np.log2(
        (df + 0.5) * (sizes.sum() - sizes - outside + 0.5) / ((sizes - df + 0.5) * (outside + 0.5))
    )


def binormal_separation(df: Floats, sizes: Floats) -> Floats:
    """|F^-1(rate inside) - F^-1(rate outside)|, where F is the standard normal distribution."""
    from scipy.special import ndtri

    inside, outside = (ndtri(rate.clip(_LEAST_RATE, 1 - _LEAST_RATE)) for rate in _rates(df, sizes))
    return np.abs(inside - outside)


def distinguishing(df: Floats, sizes: Floats) -> Floats:
    """P(c|t) / (P(not t|c) + P(t|not c) + 1)."""
    inside, outside = _rates(df, sizes)
    return df / df.sum(axis=0) / (2 - inside + outside)


def distinguishing_overall(df: Floats, sizes: Floats) -> Floats:
    return distinguishing(df, sizes).sum(axis=0)


def normalised_difference(df: Floats, sizes: Floats) -> Floats:
    """|rate inside - rate outside| / the smaller rate, which counts as 1 / N if it is 0."""
    inside, outside = _rates(df, sizes)
    return np.abs(inside - outside) / np.maximum(np.minimum(inside, outside), 1 / sizes.sum())
