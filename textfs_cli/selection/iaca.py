"""IACA: cluster terms by conditional mutual information, and keep each cluster's most relevant one."""

import numpy as np
from scipy.sparse import csr_array

from textfs_cli.core.numeric import Floats, Integers
from textfs_cli.selection.ranking import Ranking, Sample, rank_by_formula
from textfs_cli.selection.term_scores import information_gain, information_gain_overall

# Every pair of terms costs a pass over the classes, so only this many more than `top` are clustered.
_SPARE_TERMS = 2000
_PAIRS_AT_ONCE = 100_000


class Distances:
    """I(a; class | b) + I(b; class | a) in bits, between the presence of any two columns of `counts`."""

    def __init__(self, counts: csr_array, classes: Integers, gains: Floats) -> None:
        present = counts.sign()
        self._by_class = [present[classes == number].toarray().T.copy() for number in np.unique(classes)]
        self._df = [rows.sum(axis=1).astype(np.intp) for rows in self._by_class]
        self._gains = gains
        numbers = np.arange(len(classes) + 1)
        self._n_log_n = numbers * np.log2(np.maximum(numbers, 1)) / len(classes)
        self._entropy = self._n_log_n[-1] - self._n_log_n[np.bincount(classes)].sum()

    def _cells(self, both: Integers, first: Integers, second: Integers, size: int) -> Floats:
        """The sum of n log n / N over the four cells of each pair's table."""
        only_first = first[:, np.newaxis] - both
        cells = both, only_first, second - both, size - second - only_first
        return np.asarray(sum(self._n_log_n.take(cell) for cell in cells))

    def between(self, first: Integers, second: Integers) -> Floats:
        joint_gain = np.full((len(first), len(second)), self._entropy)
        together = np.zeros(joint_gain.shape, np.intp)
        for rows, df in zip(self._by_class, self._df, strict=True):
            both = (rows[first] @ rows[second].T).astype(np.intp)
            joint_gain += self._cells(both, df[first], df[second], rows.shape[1])
            together += both
        df = np.sum(self._df, axis=0)
        joint_gain -= self._cells(together, df[first], df[second], len(self._n_log_n) - 1)
        return 2 * joint_gain - self._gains[first, np.newaxis] - self._gains[second]


def iaca(sample: Sample, top: int | None, *, seed: int = 0) -> Ranking:
    """k-means with `top` clusters, whose centres are terms: each the one with the most information gain."""
    wanted = top + _SPARE_TERMS if top else None
    ranked = rank_by_formula(sample, wanted, information_gain, information_gain_overall, "overall", 1)
    size = len(ranked.columns)
    if top is None or top >= size:
        return ranked
    distances = Distances(sample.counts[:, ranked.columns], sample.classes, ranked.scores)
    centre_of, to_centre = np.arange(size), np.full(size, np.inf)

    def reassign(terms: Integers, centres: Integers) -> None:
        """Move each of `terms` to the nearest of `centres`, if that is nearer than its own."""
        step = int(_PAIRS_AT_ONCE**0.5)
        for some in np.split(terms, range(step, len(terms), step)):
            for others in np.split(centres, range(step, len(centres), step)):
                found = distances.between(some, others).round(10)
                nearer = found.min(axis=1) < to_centre[some]
                centre_of[some[nearer]] = others[found.argmin(axis=1)[nearer]]
                to_centre[some[nearer]] = found.min(axis=1)[nearer]

    centres, new_centres = np.zeros(0, np.intp), np.sort(np.random.default_rng(seed).permutation(size)[:top])
    while len(new_centres):
        centre_of[new_centres], to_centre[new_centres] = new_centres, -np.inf
        orphans = np.flatnonzero(~np.isin(centre_of, np.union1d(centres, new_centres)))
        to_centre[orphans] = np.inf
        if len(centres):
            reassign(orphans, centres)
        reassign(np.flatnonzero(to_centre > -np.inf), new_centres)
        # Terms are in order of gain, so a cluster's first member is its best. Centres only improve.
        current, best = np.unique(centre_of, return_index=True)
        centres, new_centres = current[best == current], np.sort(best[best != current])
    return ranked.take(centres)
