"""Sums over papers, by the hash of a phrase."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Tally(NamedTuple):
    """`phrases` is sorted, and `sums` has a row for each."""

    phrases: NDArray[np.uint64]
    sums: NDArray[np.int32]

    @classmethod
    def of(cls, phrases: NDArray[np.uint64], marks: NDArray[np.bool_]) -> Self:
        """Count each column of `marks`, which has a row for each of `phrases`."""
        distinct, rows = np.unique(phrases, return_inverse=True)
        sums = np.empty((len(distinct), marks.shape[1]), np.int32)
        for column, marked in enumerate(marks.T):
            sums[:, column] = np.bincount(rows[marked], minlength=len(distinct))
        return cls(distinct, sums)

    def look_up(self, phrases: NDArray[np.uint64]) -> NDArray[np.int32]:
        """The sums for each phrase; zeros for one that was never counted."""
        if not len(self.phrases):
            return np.zeros((len(phrases), self.sums.shape[1]), np.int32)
        order = phrases.argsort()  # searching in order is several times as fast
        rows = np.empty(len(phrases), np.intp)
        rows[order] = self.phrases.searchsorted(phrases[order]).clip(max=len(self.phrases) - 1)
        return self.sums[rows] * (self.phrases[rows] == phrases)[:, np.newaxis]
