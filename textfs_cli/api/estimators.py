"""The selectors, the projections and density kNN as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from textfs_cli.classifiers.neighbours import density_knn
from textfs_cli.core.errors import OptionError
from textfs_cli.core.methods import settle_options
from textfs_cli.core.numeric import Floats, Integers, Mask
from textfs_cli.core.parallel import Workers
from textfs_cli.selection.ranking import Sample
from textfs_cli.selection.selectors import DEFAULT_SELECTOR, DEFAULT_TOP, SELECTORS
from textfs_cli.vectors.projections import PROJECTIONS


def _matrix(x: Any, dtype: type = np.float32) -> csr_array:
    """A copy in the algorithms' form: sorted, with 32-bit indices and no stored zeros."""
    given = csr_array(x, dtype=dtype, copy=True)
    given.sum_duplicates()
    given.eliminate_zeros()
    return csr_array((given.data, given.indices.astype(np.int32), given.indptr.astype(np.int32)), given.shape)


class _Supervised(BaseEstimator):
    def _training(self, x: ArrayLike, y: ArrayLike, **limits: int) -> tuple[Any, NDArray[Any], Integers]:
        """The checked points, the distinct labels, and each point's number among those."""
        x, y = validate_data(self, x, y, accept_sparse="csr", **limits)
        check_classification_targets(y)
        labels, classes = np.unique(np.asarray(y), return_inverse=True)
        return x, labels, classes

    def _new(self, x: ArrayLike) -> Any:
        check_is_fitted(self)
        return validate_data(self, x, accept_sparse="csr", reset=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


class TermSelector(SelectorMixin, _Supervised):
    """Keep the `top` terms of a matrix of counts, by any `select --method` but four-layer, which needs text.

    `options` are the method's own, such as {"combine": "turns"}. After fitting, `ranking_` holds the kept
    columns, best first, and `scores_` their scores.
    """

    def __init__(
        self,
        method: str = DEFAULT_SELECTOR,
        top: int | None = DEFAULT_TOP,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.method, self.top, self.options = method, top, options

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        options = settle_options(SELECTORS, self.method, "selector", self.options or {})
        selector = SELECTORS[self.method]
        if selector.needs_text:
            raise OptionError(
                f"{self.method} needs the papers' text, not only counts; choose another selector"
            )
        if self.top is not None and self.top < 1:
            raise OptionError("top must be at least 1")
        x, _, classes = self._training(X, y)
        check_non_negative(x, type(self).__name__)
        ranking = selector.function(Sample(_matrix(x), classes), self.top, **options)
        self.ranking_, self.scores_ = ranking.columns, ranking.scores
        return self

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.ranking_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags


class Projector(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _Supervised):
    """Project weighted terms onto `dims` dimensions, by any `project --method`.

    `options` are the method's own, such as {"beta1": 10, "beta2": 3}. `components_` is (dims, terms).
    """

    def __init__(
        self, method: str = "scatter", dims: int | None = None, options: dict[str, Any] | None = None
    ) -> None:
        self.method, self.dims, self.options = method, dims, options

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        options = settle_options(PROJECTIONS, self.method, "projection", self.options or {})
        x, _, classes = self._training(X, y, ensure_min_samples=2)
        self._projection = PROJECTIONS[self.method].fit(_matrix(x, np.float64), classes, self.dims, **options)
        self.components_ = self._projection.axes.T
        self._n_features_out = len(self.components_)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        x = self._new(X)
        return self._projection.apply(x)


class DensityKNN(ClassifierMixin, _Supervised):
    """Paper 2's kNN: a neighbour votes 1 / distance, over its mean similarity to its own `k` neighbours."""

    def __init__(self, k: int = 20, vote: str = "similarity") -> None:
        self.k, self.vote = k, vote

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, self.classes_, classes = self._training(X, y)
        once = np.ones(len(classes), np.float32)
        self._neighbours = density_knn(_matrix(x), classes, once, Workers(), k=self.k, vote=self.vote)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        x = _matrix(self._new(X))
        predicted: NDArray[Any] = self.classes_[self._neighbours.decide(x).classes]
        return predicted
