"""What selectors take and give, and how scores against each class become one ranking."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import OptionError
from textfs_cli.core.numeric import Floats, Integers, Mask
from textfs_cli.core.parallel import Workers
from textfs_cli.selection.term_scores import chi_square, class_frequencies, excess

Formula = Callable[[Floats, Floats], Floats]

COMBINATIONS = ("overall", "max", "mean", "turns")
# Terms are scored a few at a time, so that the formulas' arrays stay in the processor's cache.
_CELLS = 50_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Training documents: `counts` is (documents, terms), and `classes` numbers their classes from 0.

    Where there is more than a matrix, `heads` has the counts in titles and keywords, and `corpus` the text.
    """

    counts: csr_array
    classes: Integers
    heads: csr_array | None = None
    corpus: Corpus | None = None
    workers: Workers = field(default_factory=Workers)

    @property
    def sizes(self) -> Floats:
        return np.bincount(self.classes).astype(np.float64)[:, np.newaxis]

    @property
    def document_frequencies(self) -> Integers:
        return np.bincount(self.counts.indices, minlength=self.counts.shape[1])


class Ranking(NamedTuple):
    """Terms, best first, with their scores and the class that each indicates, or -1.

    Only the four-layer selector knows `layers`.
    """

    columns: Integers
    scores: Floats
    classes: Integers
    layers: Integers | None = None

    def take(self, places: Integers | slice) -> "Ranking":
        layers = None if self.layers is None else self.layers[places]
        return Ranking(self.columns[places], self.scores[places], self.classes[places], layers)


def best_first(scores: NDArray[np.floating], df: NDArray[np.integer], top: int | None) -> Integers:
    """The places of the `top` scores. Ties go to the commoner term, then to the earlier one.

    >>> best_first(np.array([1.0, 2, 1, 1]), np.array([1, 1, 5, 1]), 3).tolist()
    [1, 2, 0]
    """
    rounded = scores.astype(np.float32)  # or the order of a sum would break ties
    places = np.arange(len(scores))
    if top is not None and top < len(scores):
        places = np.flatnonzero(rounded >= np.partition(rounded, -top)[-top])
    return places[np.lexsort((-df[places], -rounded[places]))[:top]]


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


def rank_in_equal_turns(scores: Floats, df: NDArray[np.integer], top: int | None) -> Ranking:
    """Rank every class's best term, then every class's second, and so on. `scores` is (classes, terms).

    A class passes over the terms that it scores -inf. Those that all pass over come last.
    """
    lists = np.array([best_first(row, df, top) for row in scores])
    classes, columns = np.repeat(np.arange(len(lists)), lists.shape[1]), lists.ravel()
    values = scores[classes, columns]
    passed = np.isneginf(values)
    order = take_turns(classes, columns, np.ones(len(lists)), passed)
    return Ranking(columns, np.where(passed, 0, values), np.where(passed, -1, classes)).take(order[:top])


def _favouring(formula: Formula, df: Floats, sizes: Floats) -> Floats:
    """The formula's scores, but -inf against a class in which the term is no commoner than elsewhere."""
    return np.where(excess(df, sizes) > 0, formula(df, sizes), -np.inf)


def _favoured_classes(formula: Formula, df: NDArray[np.int32], sizes: Floats) -> Integers:
    scores = _favouring(formula, df.astype(np.float64), sizes)
    return np.where(np.isneginf(scores).all(axis=0), -1, scores.argmax(axis=0))


def with_classes(sample: Sample, columns: Integers, scores: NDArray[np.floating]) -> Ranking:
    """Complete a ranking: each term gets the class that it favours most by chi-square."""
    df = class_frequencies(sample.counts[:, columns], sample.classes)
    return Ranking(columns, scores.astype(np.float64), _favoured_classes(chi_square, df, sample.sizes))


def rank_by_formula(
    sample: Sample,
    top: int | None,
    per_class: Formula,
    overall: Formula | None,
    combine: str,
    min_df: int,
    tokens: bool = False,
) -> Ranking:
    """Rank the terms of `min_df` documents or more. With `tokens`, the formulas get occurrences for `df`."""
    combinations: dict[str, Formula | None] = {
        "overall": overall,
        "max": lambda df, sizes: per_class(df, sizes).max(axis=0),
        "mean": lambda df, sizes: (per_class(df, sizes) * sizes).sum(axis=0) / sizes.sum(),
        "turns": lambda df, sizes: _favouring(per_class, df, sizes),
    }
    if not (combined := combinations.get(combine)):
        possible = ", ".join(name for name, formula in combinations.items() if formula)
        raise OptionError(f"this selector cannot combine scores by {combine!r}; choose from {possible}")
    table, sizes = class_frequencies(sample.counts, sample.classes, tokens), sample.sizes
    df = sample.document_frequencies if tokens else table.sum(axis=0)
    columns = np.flatnonzero(df >= max(min(min_df, df.max(initial=0)), 1))

    def score(piece: Integers) -> Floats:
        return combined(table.take(piece, axis=1).astype(np.float64), sizes)

    pieces = np.array_split(columns, len(columns) * len(table) // _CELLS + 1)
    scores = np.concatenate(list(sample.workers.threads(score, pieces)), axis=-1)
    if combine == "turns":
        ranking = rank_in_equal_turns(scores, df[columns], top)
        return ranking._replace(columns=columns[ranking.columns])
    best = best_first(scores, df[columns], top)
    if tokens:
        return with_classes(sample, columns[best], scores[best])
    return Ranking(columns[best], scores[best], _favoured_classes(per_class, table[:, columns[best]], sizes))
