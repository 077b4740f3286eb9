"""Linear maps from weighted terms to a few dimensions: paper 2's scatter difference, and its rivals.

Each takes sparse (documents, terms) weights, a class per document, and the dimensions wanted or None. A
covariance is a sparse product less a low-rank one, so it is applied as such, and formed only when small.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, hstack
from threadpoolctl import threadpool_limits

from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.core.messages import counted, log
from textfs_cli.core.numeric import Floats

DIMS = 70
BETA1, BETA2 = 10.0, 3.0
SHRINKAGE = 0.5

# The greatest order of a matrix that is formed and decomposed whole.
_DENSE = 2000
_NEGLIGIBLE = 1e-10
_FA_ROUNDS = 15


class Projection(NamedTuple):
    """x ↦ x @ axes - offset, with `axes` (terms, dims) and `offset` (dims,)."""

    axes: Floats
    offset: Floats

    def apply(self, x: csr_array) -> Floats:
        return np.asarray(x @ self.axes - self.offset)


class _Moments(NamedTuple):
    """The symmetric matrix weight · xᵀx + low · diag(scales) · lowᵀ, never formed unless asked."""

    x: csr_array
    weight: float
    low: Floats  # (terms, rank)
    scales: Floats  # (rank,)

    def times(self, vectors: Floats) -> Floats:
        product: Floats = self.x.T @ (self.weight * (self.x @ vectors))
        product += self.low @ (self.scales * (vectors.T @ self.low)).T
        return product

    def whole(self) -> Floats:
        return np.asarray(self.weight * (self.x.T @ self.x).toarray() + self.low * self.scales @ self.low.T)

    def diagonal(self) -> Floats:
        return np.asarray(self.weight * (self.x**2).sum(axis=0) + self.low**2 @ self.scales)


def scatter(
    x: csr_array,
    labels: ArrayLike,
    dims: int | None = None,
    *,
    beta1: Annotated[float, "weight of the scatter between classes"] = BETA1,
    beta2: Annotated[float, "weight of the scatter within classes"] = BETA2,
) -> Projection:
    """The orthonormal eigenvectors of the largest eigenvalues of β1·S_b - β2·S_w.

    At most classes - 1 are positive. In a large vocabulary, thousands more lie at or just under zero, too
    close for an iterative solver to part; those are sought among the terms that vary least.
    """
    if not (0 < beta1 < np.inf and 0 <= beta2 < np.inf):
        raise OptionError("--beta1 must be above 0, and --beta2 at least 0")
    x, mean = _checked(x)
    rows, terms = x.shape
    dims = _allowed_dims(dims, min(rows - 1, terms), x)
    between = _between(x, labels, mean)
    classes = between.shape[1]
    # S_w is the total scatter less S_b.
    scales = np.append(np.full(classes, beta1 + beta2), beta2)
    difference = _Moments(x, -beta2 / rows, np.column_stack([between, mean]), scales)
    if terms <= max(_DENSE, 4 * dims, 4 * classes):
        return _with_fixed_signs(_largest_whole(difference.whole(), dims)[1], mean)

    positive = _largest_by_lanczos(difference.times, terms, min(dims, classes - 1))[1]
    steadiest = np.argsort(_covariance(x, mean).diagonal(), kind="stable")[: max(_DENSE // 4, 2 * dims)]
    others = np.delete(np.arange(terms), steadiest)
    basis = np.zeros_like(positive)
    basis[others] = np.linalg.qr(positive[others])[0]
    within = difference._replace(
        x=hstack([x[:, steadiest], csr_array(x @ basis)], format="csr"),
        low=np.vstack([difference.low[steadiest], basis.T @ difference.low]),
    )
    vectors = _largest_whole(within.whole(), dims)[1]
    axes = basis @ vectors[len(steadiest) :]
    axes[steadiest] += vectors[: len(steadiest)]
    return _with_fixed_signs(axes, mean)


def lda(
    x: csr_array,
    labels: ArrayLike,
    dims: int | None = None,
    *,
    shrinkage: Annotated[float, "shrinkage of the scatter within classes"] = SHRINKAGE,
) -> Projection:
    """Fisher's discriminants. S_w is singular, so it is shrunk to (1 - γ)·S_w + γ·(its mean eigenvalue)·I."""
    from scipy.sparse.linalg import LinearOperator, cg

    if not 0 < shrinkage <= 1:
        raise OptionError("--shrinkage must be above 0 and at most 1")
    x, mean = _checked(x)
    between = _between(x, labels, mean)
    terms, classes = between.shape
    if dims is not None and dims >= classes:
        raise InputError(
            f"with lda, {classes} classes allow at most {counted(classes - 1, 'dimension')}; lower --dims"
        )
    within = _Moments(x, 1 / x.shape[0], np.column_stack([between, mean]), -np.ones(classes + 1))
    spread = within.diagonal().sum()
    ridge = shrinkage * (spread if spread > _NEGLIGIBLE else 1) / terms

    def shrunk(flat: Floats) -> Floats:
        return (1 - shrinkage) * within.times(flat.reshape(between.shape)).ravel() + ridge * flat

    # One system for all classes, so that each pass over x serves them all.
    system = LinearOperator((between.size, between.size), shrunk, dtype=np.float64)
    solved = cg(system, between.ravel(), rtol=1e-4, maxiter=500)[0].reshape(between.shape)
    ratios, mixtures = _largest_whole((between.T @ solved + solved.T @ between) / 2, classes - 1)
    useful = int((ratios > _NEGLIGIBLE * max(ratios[0], 1)).sum())
    if not useful:
        raise InputError("the classes do not differ in these terms, so lda finds nothing; use other features")
    dims = _allowed_dims(dims or useful, useful, x)
    return _with_fixed_signs(solved @ (mixtures[:, :dims] / np.sqrt(ratios[:dims])), mean)


def lsa(x: csr_array, labels: ArrayLike, dims: int | None = None) -> Projection:
    """The leading right singular vectors."""
    x, mean = _checked(x)
    origin = np.zeros_like(mean)
    return _with_fixed_signs(_principal(x, origin, dims)[1], origin)


def pca(x: csr_array, labels: ArrayLike, dims: int | None = None) -> Projection:
    """The directions of greatest variance."""
    x, mean = _checked(x)
    return _with_fixed_signs(_principal(x, mean, dims)[1], mean)


def fa(x: csr_array, labels: ArrayLike, dims: int | None = None) -> Projection:
    """Factor scores, for covariance ≈ L Lᵀ + a noise variance per term; by parameter-expanded EM from PCA."""
    x, mean = _checked(x)
    covariance = _covariance(x, mean)
    variances = covariance.diagonal()
    values, vectors = _principal(x, mean, dims)
    loadings = vectors * np.sqrt(values)
    # Without a floor, each factor explains the rare terms of one document perfectly, and nothing else.
    floor = max((variances.mean() - values.sum() / len(mean)) / 4, 1e-3 * variances.mean())
    for done in range(_FA_ROUNDS + 1):
        noise = np.maximum(variances - np.einsum("ij,ij->i", loadings, loadings), floor)
        scaled = loadings / noise[:, np.newaxis]
        strengths, rotation = _largest_whole(loadings.T @ scaled, len(values))
        axes = scaled @ (rotation / (1 + strengths))
        if done < _FA_ROUNDS:
            product = covariance.times(axes)
            moments = np.diag(1 / (1 + strengths)) + axes.T @ product
            loadings = product @ np.linalg.inv(np.linalg.cholesky(moments)).T
    return _with_fixed_signs(axes, mean)


class ProjectionMethod(NamedTuple):
    """A row of `PROJECTIONS`."""

    function: Callable[..., Projection]
    needs_labels: bool = True

    def fit(self, x: csr_array, labels: ArrayLike, dims: int | None = None, **options: Any) -> Projection:
        """On one thread: several round sums differently, which turns eigenvectors whose eigenvalues tie."""
        import scipy.sparse.linalg  # noqa: F401  # it brings a BLAS of its own, which must be limited too

        with threadpool_limits(1):
            return self.function(x, labels, dims, **options)


PROJECTIONS = {
    "scatter": ProjectionMethod(scatter),
    "lda": ProjectionMethod(lda),
    "lsa": ProjectionMethod(lsa, needs_labels=False),
    "pca": ProjectionMethod(pca, needs_labels=False),
    "fa": ProjectionMethod(fa, needs_labels=False),
}


def _checked(x: Any) -> tuple[csr_array, Floats]:
    """The weights in double precision, and their mean."""
    x = csr_array(x, dtype=np.float64)
    if x.shape[0] < 2 or not x.nnz:
        raise InputError("a projection needs two different documents or more that hold terms; add some")
    return x, x.sum(axis=0) / x.shape[0]


def _allowed_dims(dims: int | None, most: int, x: csr_array) -> int:
    if dims is not None and dims < 1:
        raise OptionError("--dims must be at least 1")
    if dims is not None and dims > most:
        data = f"{counted(x.shape[0], 'document')} and {counted(x.shape[1], 'term')}"
        log.warning("These %s allow at most %s, not %d", data, counted(most, "dimension"), dims)
    return min(dims or DIMS, most)


def _between(x: csr_array, labels: ArrayLike, mean: Floats) -> Floats:
    """B, (terms, classes), such that S_b = B Bᵀ."""
    _, classes, sizes = np.unique(np.asarray(labels), return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        raise InputError("this projection needs two classes or more; label the papers, or use lsa or pca")
    means = csr_array((1 / sizes[classes], (classes, np.arange(len(classes))))) @ x
    return np.ascontiguousarray((means.toarray() - mean).T * np.sqrt(sizes / len(classes)))


def _covariance(x: csr_array, mean: Floats) -> _Moments:
    return _Moments(x, 1 / x.shape[0], mean[:, np.newaxis], -np.ones(1))


def _principal(x: csr_array, mean: Floats, dims: int | None) -> tuple[Floats, Floats]:
    """The leading variances about `mean` and their directions, found on the shorter side of x."""
    rows, terms = x.shape
    wanted = min(dims or DIMS, rows, terms)
    if terms <= rows:
        moments = _covariance(x, mean)
    else:
        # With s = x·mean - |mean|²/2, the centred Gram matrix is x xᵀ - s 1ᵀ - 1 sᵀ, written as two squares.
        shift = x @ mean - mean @ mean / 2
        moments = _Moments(
            x.T, 1 / rows, np.column_stack([shift - 1, shift + 1]), np.array([0.5, -0.5]) / rows
        )
    order = min(rows, terms)
    if order <= max(_DENSE // 4, 4 * wanted):
        values, vectors = _largest_whole(moments.whole(), max(wanted, 1))
    else:
        values, vectors = _largest_by_lanczos(moments.times, order, max(wanted, 1))
    rank = int((values > _NEGLIGIBLE * (x.data @ x.data) / rows).sum())
    if not rank:
        raise InputError("the documents do not differ in these terms; use other features")
    dims = _allowed_dims(dims, rank, x)
    values, vectors = values[:dims], vectors[:, :dims]
    if terms > rows:
        vectors = (x.T @ vectors - np.outer(mean, vectors.sum(axis=0))) / np.sqrt(rows * values)
    return values, vectors


def _largest_whole(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues of a symmetric matrix, in falling order, and their vectors."""
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1][:count], np.ascontiguousarray(vectors[:, ::-1][:, :count])


def _largest_by_lanczos(times: Callable[[Floats], Floats], order: int, count: int) -> tuple[Floats, Floats]:
    """The same from products alone. Tightly clustered eigenvalues do not converge, and are left out."""
    from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

    operator = LinearOperator((order, order), times, dtype=np.float64)
    start = np.random.default_rng(0).standard_normal(order)
    basis = min(order, max(2 * count + 1, count + 40))
    try:
        values, vectors = eigsh(operator, count, which="LA", v0=start, ncv=basis, tol=1e-6, maxiter=30)
    except ArpackNoConvergence as partial:
        values, vectors = partial.eigenvalues, partial.eigenvectors
    falling = np.argsort(-values)
    return values[falling], np.ascontiguousarray(vectors[:, falling])


def _with_fixed_signs(axes: Floats, mean: Floats) -> Projection:
    """An axis has no sign of its own: make its largest entry positive, the first of any that tie."""
    sizes = np.abs(axes)
    largest = (sizes >= (1 - 1e-6) * sizes.max(axis=0)).argmax(axis=0)
    axes = np.ascontiguousarray(axes * np.sign(axes[largest, np.arange(axes.shape[1])]))
    return Projection(axes, mean @ axes)
