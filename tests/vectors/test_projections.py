import tracemalloc

import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.sparse import csr_array, random_array
from sklearn.decomposition import FactorAnalysis

from textfs_cli.core.errors import InputError
from textfs_cli.vectors import projections
from textfs_cli.vectors.projections import PROJECTIONS, fa, lda, lsa, pca, scatter

# wheat soil, wheat rain; virus cell, virus drug
TWO_TOPICS = csr_array(
    [[0.6, 0.8, 0, 0, 0, 0], [0.6, 0, 0.8, 0, 0, 0], [0, 0, 0, 0.6, 0.8, 0], [0, 0, 0, 0.6, 0, 0.8]]
)


def topics(rows, terms, classes=4, density=0.1):
    random = np.random.default_rng(0)
    labels = random.integers(classes, size=rows)
    x = random_array((rows, terms), density=density, rng=random, format="csr")
    return x + csr_array((random.random(rows) + 1, (np.arange(rows), labels)), x.shape), labels


def scatters(x, labels):
    x = x.toarray()
    means = np.array([x[labels == label].mean(axis=0) for label in labels])
    return np.cov(means.T, bias=True), np.cov((x - means).T, bias=True)


def assert_same_axes(found, expected, tolerance=1e-5):
    signs = np.sign((found * expected).sum(axis=0))
    np.testing.assert_allclose(found, expected * signs, atol=tolerance * np.abs(expected).max())


@pytest.fixture(params=["whole", "iterative"])
def solver(request, monkeypatch):
    if request.param == "iterative":
        monkeypatch.setattr(projections, "_DENSE", 8)


@pytest.mark.parametrize("betas", [(10, 3), (2, 0.5)])
def test_scatter_is_the_leading_eigenvectors(betas):
    x, labels = topics(120, 40)
    between, within = scatters(x, labels)
    expected = np.linalg.eigh(betas[0] * between - betas[1] * within)[1][:, ::-1]
    assert_same_axes(scatter(x, labels, 10, beta1=betas[0], beta2=betas[1]).axes, expected[:, :10])


def test_scatter_on_a_large_vocabulary_has_the_same_eigenvalues(monkeypatch):
    monkeypatch.setattr(projections, "_DENSE", 200)
    x, labels = topics(30, 400)
    between, within = scatters(x, labels)
    difference = 10 * between - 3 * within
    values, vectors = np.linalg.eigh(difference)
    axes = scatter(x, labels, 10).axes
    np.testing.assert_allclose(axes.T @ axes, np.eye(10), atol=1e-9)
    np.testing.assert_allclose(axes.T @ difference @ axes, np.diag(values[::-1][:10]), atol=1e-6)
    assert_same_axes(axes[:, :3], vectors[:, ::-1][:, :3])


@pytest.mark.parametrize("shape", [(120, 40), (40, 120)])
def test_lda_solves_the_shrunk_eigenproblem(shape):
    x, labels = topics(*shape)
    between, within = scatters(x, labels)
    shrunk = 0.7 * within + 0.3 * np.trace(within) / shape[1] * np.eye(shape[1])
    assert_same_axes(lda(x, labels, shrinkage=0.3).axes, eigh(between, shrunk)[1][:, ::-1][:, :3], 1e-2)


@pytest.mark.parametrize("shape", [(120, 40), (40, 120)])
def test_lsa_and_pca_are_singular_vectors(solver, shape):
    x, labels = topics(*shape)
    for method, dense in ((lsa, x.toarray()), (pca, x.toarray() - x.mean(axis=0))):
        expected = np.linalg.svd(dense)[2][:5].T
        assert_same_axes(method(x, labels, 5).apply(x), dense @ expected)


def test_fa_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    x = random.normal(size=(2000, 2)) * [2, 1] @ random.normal(size=(2, 12))
    x += random.normal(size=x.shape) * random.uniform(0.8, 1.5, 12)
    expected = FactorAnalysis(2, svd_method="lapack", tol=1e-8).fit_transform(x)
    assert_same_axes(fa(csr_array(x), [], 2).apply(csr_array(x)), expected, 0.03)


@pytest.mark.parametrize("method", [scatter, lda])
def test_one_threshold_separates_two_sparse_classes(method):
    y = method(TWO_TOPICS, list("AABB"), 1).apply(TWO_TOPICS)
    assert y.shape == (4, 1)
    assert y[:2].min() > 0 > y[2:].max()


def test_lda_names_its_limit():
    with pytest.raises(InputError, match="2 classes allow at most 1 dimension"):
        lda(TWO_TOPICS, list("AABB"), 2)


def test_the_default_shrinks_to_fit():
    widths = {name: len(method.fit(TWO_TOPICS, list("AABB")).offset) for name, method in PROJECTIONS.items()}
    assert widths == {"scatter": 3, "lda": 1, "lsa": 4, "pca": 3, "fa": 3}


@pytest.mark.parametrize("name", PROJECTIONS)
def test_classes_of_one_document_are_told_apart(name):
    x = csr_array(np.eye(2))
    y = PROJECTIONS[name].fit(x, [0, 1]).apply(x)
    assert np.isfinite(y).all() and np.abs(y[0] - y[1]).max() > 0.1


@pytest.mark.parametrize("name", PROJECTIONS)
def test_50_000_terms_need_no_dense_table(name):
    x, labels = topics(600, 50_000, density=0.001)
    tracemalloc.start()
    axes = PROJECTIONS[name].fit(x, labels, 3).axes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 600 * 50_000 * 8 / 4
    assert axes.shape == (50_000, 3)
    assert (axes.max(axis=0) >= -axes.min(axis=0)).all()
    assert np.array_equal(axes, PROJECTIONS[name].fit(x, labels, 3).axes)
