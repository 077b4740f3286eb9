"""Sums over papers, by the hash of a phrase."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Tally(NamedTuple):
    """`phrases` is sorted, and `sums` has a row for each. Looking up is fastest in sorted order."""

    phrases: NDArray[Any]
    sums: NDArray[Any]

    @classmethod
    def of(cls, phrases: NDArray[Any], marks: NDArray[np.bool_]) -> Self:
        """Count each column of `marks`, which has a row for each of `phrases`."""
        distinct, rows = np.unique(phrases, return_inverse=True)
        sums = np.empty((len(distinct), marks.shape[1]), np.int32)
        for column, marked in enumerate(marks.T):
            sums[:, column] = np.bincount(rows[marked], minlength=len(distinct))
        return cls(distinct, sums)

    def rows(self, phrases: NDArray[Any]) -> NDArray[np.intp]:
        """The row of each phrase, or -1."""
        if not len(self.phrases):
            return np.full(len(phrases), -1)
        rows = self.phrases.searchsorted(phrases)
        return np.where(self.phrases.take(rows, mode="clip") == phrases, rows, -1)

    def at(self, rows: NDArray[np.intp]) -> NDArray[Any]:
        """The sums in each row, and zeros for -1."""
        if not len(self.phrases):
            return np.zeros((len(rows), self.sums.shape[1]), self.sums.dtype)
        sums: NDArray[Any] = self.sums.take(rows, axis=0) * (rows >= 0)[:, np.newaxis]
        return sums

    def look_up(self, phrases: NDArray[Any]) -> NDArray[Any]:
        return self.at(self.rows(phrases))
