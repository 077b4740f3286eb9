"""Every selector by name. A selector takes a `Sample`, `top` and its own options, and gives a `Ranking`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, OptionError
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

Selector = Callable[..., Ranking]

DEFAULT_SELECTOR = "rfe"
DEFAULT_TOP = 1000
# These decide for themselves how many terms to keep, unless they are told.
SELF_SIZED = frozenset({"all", "four-layer", "reduct"})
# For every other selector, the best k terms are the first k of any longer ranking.
DEPENDS_ON_TOP = frozenset({"iaca", "reduct"})
NEEDS_NO_LABELS = frozenset({"all", "four-layer", "df", "wf", "ts"})


def _by_formula(per_class: Formula, overall: Formula | None = None, tokens: bool = False) -> Selector:
    usual = "overall" if overall else "max"

    def selector(sample: Sample, top: int | None, *, combine: str = usual, min_df: int = 1) -> Ranking:
        return rank_by_formula(sample, top, per_class, overall, combine, min_df, tokens)

    return selector


def _every_term(sample: Sample, top: int | None) -> Ranking:
    return SELECTORS["df"](sample, top)


def _four_layer(sample: Sample, top: int | None, *, seeding: str = "terms") -> Ranking:
    from textfs_cli.selection.four_layer import four_layer_features

    if sample.corpus is None:
        raise OptionError("four-layer needs the papers' text, not only counts; choose another selector")
    found = four_layer_features(sample.corpus, seeding=seeding, workers=sample.workers)
    numbers = {label: number for number, label in enumerate(np.unique(sample.corpus.labels).tolist())}
    classes = np.array([numbers.get(label, -1) for label in found.labels], np.intp)
    return Ranking(found.columns, found.scores, classes).cut(top)


def _class_correlation(
    sample: Sample, top: int | None, *, min_count: int | None = None, threshold: float | None = None
) -> Ranking:
    return rank_by_correlation(sample.counts, sample.classes, min_count=min_count, threshold=threshold).cut(
        top
    )


def _reduct(
    sample: Sample, top: int | None, *, min_count: int | None = None, threshold: float | None = None
) -> Ranking:
    return reduce_terms(sample.counts, sample.classes, top, min_count=min_count, threshold=threshold)


SELECTORS: dict[str, Selector] = {
    "all": _every_term,
    "four-layer": _four_layer,
    "class-correlation": _class_correlation,
    "reduct": _reduct,
    "df": _by_formula(scores.frequency, scores.frequency_overall),
    "wf": _by_formula(scores.frequency, scores.frequency_overall, tokens=True),
    "ig": _by_formula(scores.information_gain, scores.information_gain_overall),
    "mi": _by_formula(scores.mutual_information),
    "chi": _by_formula(scores.chi_square),
    "ece": _by_formula(scores.cross_entropy, scores.cross_entropy_overall),
    "te": _by_formula(scores.term_entropy, scores.term_entropy_overall),
    "ts": term_strength,
    "or": _by_formula(scores.odds_ratio),
    "iaca": iaca,
    "bns": _by_formula(scores.binormal_separation),
    "dfs": _by_formula(scores.distinguishing, scores.distinguishing_overall),
    "ndm": _by_formula(scores.normalised_difference),
    "rfe": eliminate,
}


class Selection(NamedTuple):
    """Terms, best first: their keys, how the corpus writes them, their scores, and their classes or ""."""

    keys: list[str]
    written: list[str]
    scores: list[float]
    labels: list[str]

    def cut(self, top: int | None) -> "Selection":
        return Selection(self.keys[:top], self.written[:top], self.scores[:top], self.labels[:top])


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
    if top is None and method not in SELF_SIZED:
        top = DEFAULT_TOP
    counts = counts or count(corpus, workers=workers)
    counts = counts.subset(np.lexsort((counts.labels, counts.rows)))  # an order that ignores file names
    labels, classes = np.unique(counts.labels, return_inverse=True)
    sample = Sample(counts.matrix(), classes, counts.matrix(HEAD), corpus, workers or Workers())
    if not sample.counts.nnz:
        raise InputError(
            f"{corpus.name} has no terms, only stop words, numbers or punctuation; check its text"
        )
    ranking = SELECTORS[method](sample, top, **options)
    keys = [corpus.terms[column] for column in ranking.columns.tolist()]
    spoken_for = np.append(labels, "")[ranking.classes].tolist()
    return Selection(keys, corpus.written(ranking.columns), ranking.scores.tolist(), spoken_for)
