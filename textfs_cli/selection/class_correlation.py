"""Paper 3's class correlation Q, and the ranking of terms by it."""

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import log
from textfs_cli.core.numeric import Floats, Integers, Mask
from textfs_cli.selection.ranking import Ranking, Sample, best_first, paced_by_size

MIN_COUNTS = (1, 2, 3, 5)

# A term is typical of a class if it is likelier inside than outside by this factor, times the classes.
_LIFT = 0.3
# The cross-validation that chooses --min-count.
_FOLDS = 3
_TRIAL_TERMS_PER_CLASS = 25
_TRIAL_SMOOTHING = 0.1


def frequencies(counts: csr_array, classes: Integers, min_count: int, class_count: int) -> Floats:
    """DF_n, (classes, terms): how many of a class's documents hold a term at least `min_count` times."""
    terms = counts.shape[1]
    often = np.flatnonzero(counts.data >= min_count)
    cells = np.repeat(classes * terms, np.diff(often.searchsorted(counts.indptr))) + counts.indices[often]
    return np.bincount(cells, minlength=class_count * terms).reshape(class_count, terms).astype(np.float64)


def correlation(df: Floats) -> Floats:
    """Q(f, j) = Σ_k ((DF(f, j) - DF(f, k)) / Σ_i DF(i, j))², or 0 for a class that has no term.

    >>> correlation(np.array([[3.0, 1], [1, 1]])).tolist()
    [[0.25, 0.0], [1.0, 0.0]]
    """
    squares = df * (len(df) * df - 2 * df.sum(axis=0)) + (df * df).sum(axis=0)
    totals = df.sum(axis=1, keepdims=True)
    return squares / np.where(totals > 0, totals**2, np.inf)


def rank_by_correlation(
    sample: Sample, top: int | None, *, min_count: int | None = None, threshold: float | None = None
) -> Ranking:
    """Rank every term that occurs, with the classes taking turns; or, by Q, those that reach `threshold`."""
    if (min_count is not None and min_count < 1) or (threshold is not None and not threshold >= 0):
        raise OptionError("--min-count must be at least 1, and --threshold at least 0")
    present, classes = np.flatnonzero(sample.document_frequencies), sample.classes
    counts, sizes = sample.counts[:, present], np.bincount(classes)
    if min_count is None:
        min_count = _best_min_count(counts, classes)
        log.info("Chose --min-count %d for class correlation by cross-validation", min_count)
    df, documents = frequencies(counts, classes, min_count, len(sizes)), np.bincount(counts.indices)
    scores = correlation(df).max(axis=0)
    by_score = best_first(scores, documents, None)
    if threshold is None:
        first = rank_typical_terms(df, sizes)
        rest = by_score[~np.isin(by_score, first.columns)]
        columns, scores = np.append(first.columns, rest), np.append(first.scores, scores[rest])
        return Ranking(present[columns], scores, np.append(first.classes, np.full(len(rest), -1))).take(
            slice(top)
        )
    columns = by_score[scores[by_score] >= threshold][:top]
    if not len(columns):
        raise InputError(f"no term reaches --threshold {threshold:g}; the highest Q is {scores.max():.3g}")
    rates = df[:, columns] / sizes[:, np.newaxis]
    return Ranking(present[columns], scores[columns], np.where(rates.any(axis=0), rates.argmax(axis=0), -1))


def typical(df: Floats, sizes: Integers, lift: float) -> Mask:
    """Where a term is likelier in a class than outside it, by a factor of `lift` for every class there is."""
    inside = sizes[:, np.newaxis]
    return df * (sizes.sum() - inside) > max(1, lift * len(df)) * inside * (df.sum(axis=0) - df)


def rank_typical_terms(df: Floats, sizes: Integers) -> Ranking:
    """Classes take turns by Q. It squares its differences, so each class is held to its typical terms."""
    classes, columns = np.nonzero((df > df.mean(axis=0)) & typical(df, sizes, _LIFT))
    scores = correlation(df)[classes, columns]
    order = paced_by_size(classes, columns, scores, sizes)
    return Ranking(columns[order], scores[order], classes[order])


def _best_min_count(counts: csr_array, classes: Integers) -> int:
    """The n whose best terms let naive Bayes classify most held-out documents; the least, in a tie."""
    class_count = int(classes.max()) + 1
    # A document's length picks its fold, so copies stay together and the order of files does not matter.
    folds = counts.sum(axis=1).astype(np.intp) % _FOLDS
    counts = counts[:, np.flatnonzero(np.bincount(counts.indices) > 2)]
    tests = [np.flatnonzero(folds == fold) for fold in range(_FOLDS)]
    held_out = [counts[rows] for rows in tests]

    def training_tables(n: int) -> list[Floats]:
        tables = [
            frequencies(x, classes[rows], n, class_count) for x, rows in zip(held_out, tests, strict=True)
        ]
        whole = np.sum(tables, axis=0)
        return [whole - table for table in tables]

    presences = training_tables(1)

    def hits(n: int) -> int:
        right = 0
        for x, rows, presence, df in zip(held_out, tests, presences, training_tables(n), strict=True):
            sizes = np.bincount(np.delete(classes, rows), minlength=class_count)
            best = rank_typical_terms(df, sizes).columns[: _TRIAL_TERMS_PER_CLASS * class_count]
            seen = presence[:, best] + _TRIAL_SMOOTHING
            evidence = x[:, best].log1p() @ np.log(seen / seen.sum(axis=1, keepdims=True)).T
            right += int(((evidence + np.log1p(sizes)).argmax(axis=1) == classes[rows]).sum())
        return right

    return max(MIN_COUNTS, key=hits)
