"""Every selector by name. A selector takes a `Sample`, `top` and its own options, and gives a `Ranking`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError
from textfs_cli.core.methods import settle_options
from textfs_cli.core.parallel import Workers
from textfs_cli.selection import term_scores as scores
from textfs_cli.selection.class_correlation import rank_by_correlation
from textfs_cli.selection.elimination import eliminate
from textfs_cli.selection.iaca import iaca
from textfs_cli.selection.ranking import Formula, Ranking, Sample, rank_by_formula
from textfs_cli.selection.reduct import reduce_terms
from textfs_cli.selection.term_strength import term_strength
from textfs_cli.vectors.counts import HEAD, Counts, count

DEFAULT_SELECTOR = "rfe"
DEFAULT_TOP = 1000


class Selector(NamedTuple):
    """A row of `SELECTORS`."""

    function: Callable[..., Ranking]
    needs_labels: bool = True
    # It reads `Sample.corpus`, so a matrix of counts is not enough.
    needs_text: bool = False
    # How many terms it keeps unless told. With None, it decides for itself.
    default_top: int | None = DEFAULT_TOP
    # Its best k terms need not be the first k of a longer ranking.
    depends_on_top: bool = False


def _by_formula(
    per_class: Formula, overall: Formula | None = None, tokens: bool = False
) -> Callable[..., Ranking]:
    usual = "overall" if overall else "max"

    def selector(sample: Sample, top: int | None, *, combine: str = usual, min_df: int = 1) -> Ranking:
        return rank_by_formula(sample, top, per_class, overall, combine, min_df, tokens)

    return selector


def _every_term(sample: Sample, top: int | None) -> Ranking:
    return SELECTORS["df"].function(sample, top)


def _four_layer(
    sample: Sample, top: int | None, *, layers: list[int] | None = None, seeding: str = "terms", seed: int = 0
) -> Ranking:
    from textfs_cli.selection.four_layer import four_layer_features

    assert sample.corpus is not None
    found = four_layer_features(
        sample.corpus, layers=layers, seeding=seeding, seed=seed, workers=sample.workers
    )
    numbers = {label: number for number, label in enumerate(np.unique(sample.corpus.labels).tolist())}
    classes = np.array([numbers.get(label, -1) for label in found.labels], np.intp)
    return Ranking(found.columns, found.scores, classes, found.layers).take(slice(top))


def _reduct(
    sample: Sample, top: int | None, *, min_count: int | None = None, threshold: float | None = None
) -> Ranking:
    return reduce_terms(sample.counts, sample.classes, top, min_count=min_count, threshold=threshold)


SELECTORS = {
    "all": Selector(_every_term, needs_labels=False, default_top=None),
    "four-layer": Selector(_four_layer, needs_labels=False, needs_text=True, default_top=None),
    "class-correlation": Selector(rank_by_correlation),
    "reduct": Selector(_reduct, default_top=None, depends_on_top=True),
    "df": Selector(_by_formula(scores.frequency, scores.frequency_overall), needs_labels=False),
    "wf": Selector(_by_formula(scores.frequency, scores.frequency_overall, tokens=True), needs_labels=False),
    "ig": Selector(_by_formula(scores.information_gain, scores.information_gain_overall)),
    "mi": Selector(_by_formula(scores.mutual_information)),
    "chi": Selector(_by_formula(scores.chi_square)),
    "ece": Selector(_by_formula(scores.cross_entropy, scores.cross_entropy_overall)),
    "te": Selector(_by_formula(scores.term_entropy, scores.term_entropy_overall)),
    "ts": Selector(term_strength, needs_labels=False),
    "or": Selector(_by_formula(scores.odds_ratio)),
    "iaca": Selector(iaca, depends_on_top=True),
    "bns": Selector(_by_formula(scores.binormal_separation)),
    "dfs": Selector(_by_formula(scores.distinguishing, scores.distinguishing_overall)),
    "ndm": Selector(_by_formula(scores.normalised_difference)),
    "rfe": Selector(eliminate),
}


class Selection(NamedTuple):
    """Terms, best first: their keys, how the corpus writes them, their scores, and their classes or ""."""

    keys: list[str]
    written: list[str]
    scores: list[float]
    labels: list[str]
    layers: list[int] | None = None


def select_terms(
    corpus: Corpus,
    method: str = DEFAULT_SELECTOR,
    top: int | None = None,
    counts: Counts | None = None,
    workers: Workers | None = None,
    **options: Any,
) -> Selection:
    """Choose terms by looking at `corpus` alone. Pass `count(corpus)` to share it between selectors."""
    options = settle_options(SELECTORS, method, "selector", options)
    selector = SELECTORS[method]
    counts = counts or count(corpus, workers=workers)
    counts = counts.subset(np.lexsort((counts.labels, counts.rows)))  # an order that ignores file names
    labels, classes = np.unique(counts.labels, return_inverse=True)
    sample = Sample(counts.matrix(), classes, counts.matrix(HEAD), corpus, workers or Workers())
    if not sample.counts.nnz:
        raise InputError(
            f"{corpus.name} has no terms, only stop words, numbers or punctuation; check its text"
        )
    with threadpool_limits(sample.workers.jobs):  # or a dense product would use every core
        ranking = selector.function(sample, top or selector.default_top, **options)
    keys = [corpus.terms[column] for column in ranking.columns.tolist()]
    indicated = np.append(labels, "")[ranking.classes].tolist()
    layers = None if ranking.layers is None else ranking.layers.tolist()
    return Selection(keys, corpus.written(ranking.columns), ranking.scores.tolist(), indicated, layers)
