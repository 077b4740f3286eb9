"""A user's own term scorer."""

import random
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from textfs_cli.core.corpus import Corpus
from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.selection.ranking import best_first
from textfs_cli.steps.compare.own_code import OwnCode, blamed
from textfs_cli.vectors.counts import Counts

# Parameters that textfs fills in, so that no config can.
_SUPPLIED = ("terms", "layers")


class OwnFunction(OwnCode):
    """`function(counts, labels, **options)` scores each column. It may ask for `terms`, `layers`, `seed`."""

    @property
    def option_defaults(self) -> dict[str, Any]:
        later = self.parameters[2:]
        return {parameter.name: parameter.default for parameter in later if parameter.name not in _SUPPLIED}

    def check(self) -> None:
        if "layers" in [parameter.name for parameter in self.parameters[:2]]:
            raise OptionError(
                f"{self.source}: {self.name} is first given the counts and the labels; "
                f"write def {self.name}(counts, labels, layers)"
            )

    def rank(
        self,
        corpus: Corpus,
        counts: Counts,
        layers: Callable[[], Mapping[int, csr_array]],
        seed: int,
        options: Mapping[str, Any],
    ) -> list[str]:
        """The terms of `corpus`, best first. The function is shown nothing that only other documents hold."""
        matrix = counts.matrix()
        df = np.bincount(matrix.indices, minlength=matrix.shape[1])
        columns = np.flatnonzero(df)
        terms = corpus.written(columns)

        def shown(whole: csr_array) -> csr_array:
            return whole[:, columns].astype(np.float64)

        wanted = [parameter.name for parameter in self.parameters]
        extras = {key: value for key, value in {"terms": list(terms), "seed": seed}.items() if key in wanted}
        if "layers" in wanted:
            extras["layers"] = {number: shown(layer) for number, layer in layers().items()}
        random.seed(seed)
        np.random.seed(seed)
        with blamed(self.source):
            result = self.function(shown(matrix), corpus.labels.copy(), **{**extras, **options})
        scores = self._scores(result, len(columns))
        # Ranks, since a user's scores may be too large or too close for single precision.
        order = best_first(np.unique(scores, return_inverse=True)[1].astype(np.float64), df[columns], None)
        return [terms[place] for place in order]

    def _scores(self, result: Any, terms: int) -> Any:
        result = result[0] if isinstance(result, tuple) and len(result) == 2 != terms else result
        try:
            scores = np.asarray(result.toarray() if issparse(result) else result, np.float64).squeeze()
            found = f"an array of shape {scores.shape}" if scores.ndim else type(result).__name__
        except (TypeError, ValueError):
            scores, found = np.zeros(0), f"a {type(result).__name__} that is no array of numbers"
        if scores.size != terms or scores.ndim > 1:
            raise InputError(
                f"{self.source}: {self.name} returned {found}; return {terms:,} scores, one a column"
            )
        if np.isnan(scores).all():
            raise InputError(f"{self.source}: {self.name} returned no number for any term; check its formula")
        return np.where(np.isnan(scores), -np.inf, scores).ravel()
