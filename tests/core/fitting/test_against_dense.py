"""Every tuned path, held to a plain dense solve."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import basisgui
from tests import oracles

specs, seeds = st.sampled_from(oracles.SPECS), st.integers(0, 2**32 - 1)


def projection(matrix, values):
    return matrix @ np.linalg.lstsq(matrix, values, rcond=1e-13)[0]


def unit(dimension):
    return [(0, 1)] * dimension


@given(specs, st.lists(st.integers(1, 14), min_size=2, max_size=3), seeds)
def test_a_grid_gives_the_dense_answer(spec, shape, seed):
    random = np.random.default_rng(seed)
    axes = tuple((np.arange(n) + random.uniform(0.2, 0.8, n)) / n for n in shape)
    values, points = random.normal(size=shape), oracles.grid_points(axes)
    fit = basisgui.fit(axes, values, spec, domain=unit(len(shape)))
    expected = projection(oracles.features(points, spec), values.ravel())
    np.testing.assert_allclose(fit.predict(axes).ravel(), expected, atol=1e-5)
    np.testing.assert_allclose(fit.predict(points), expected, atol=1e-5)
    assert fit.mse == pytest.approx(np.mean((values.ravel() - expected) ** 2), rel=1e-5, abs=1e-10)


@given(specs, st.integers(1, 3), st.sampled_from([1, 7, 300, 900, 5000]), st.booleans(), seeds)
def test_scattered_rows_give_the_dense_answer(spec, dimension, count, weighted, seed):
    random = np.random.default_rng(seed)
    points, values = random.random((count, dimension)), random.normal(size=count)
    sigma = random.uniform(0.5, 2, count) if weighted else np.ones(count)
    fit = basisgui.fit(
        points, values, spec, sigma=sigma if weighted else None, domain=unit(dimension)
    )
    expected = sigma * projection(oracles.features(points, spec) / sigma[:, None], values / sigma)
    np.testing.assert_allclose(fit.predict(points), expected, atol=1e-7)


@pytest.mark.parametrize("spec", ["spline:9", "spline:2,degree=1", "tiles:5,tilings=2"])
@pytest.mark.parametrize(("dimension", "count"), [(1, 90_000), (2, 45_000)])
@pytest.mark.parametrize("width", [1, 0.5])
def test_local_bases_on_many_rows_give_the_dense_answer(spec, dimension, count, width):
    random = np.random.default_rng(6)
    points, sigma = width * random.random((count, dimension)), random.uniform(0.5, 2, count)
    values, matrix = random.normal(size=count), oracles.features(points, spec) / sigma[:, None]
    matrix = matrix[:, matrix.any(axis=0)]
    eigenvalues, vectors = np.linalg.eigh(matrix.T @ matrix)
    span = matrix @ (vectors / np.sqrt(np.abs(eigenvalues) + 1e-300))[:, eigenvalues > 1e-7]
    residuals = values - sigma * (span @ (values / sigma @ span))
    fit = basisgui.fit(points, values, spec, sigma=sigma, domain=unit(dimension))
    assert fit.rank == span.shape[1]
    np.testing.assert_allclose(values - fit.predict(points), residuals, atol=1e-6)
    assert fit.loo_mse == pytest.approx(
        np.mean((residuals / (1 - (span**2).sum(1))) ** 2), rel=1e-9
    )


@pytest.mark.parametrize("width", [1, 0.9, 0.7, 0.5, 0.4, 0.25])
def test_clustered_samples_lose_no_more_than_their_conditioning_must(width):
    """From narrowing the samples, κ runs through every method: 1 to about 1e11."""
    random = np.random.default_rng(1)
    x = width * random.random(20_000)
    matrix = oracles.features(x, "chebyshev:10")
    weights = random.normal(size=11)
    fit = basisgui.fit(x, matrix @ weights, "chebyshev:10", domain=unit(1))
    assert fit.rank == 11
    assert fit.condition == pytest.approx(np.linalg.cond(matrix), rel=1e-3)
    assert np.abs(fit.weights - weights).max() < 1e-14 * fit.condition
    assert fit.rmse < 1e-13


@pytest.mark.parametrize("spec", ["fourier:9", "spline:6", "chebyshev:7"])
def test_too_many_terms_give_the_minimum_norm_fit_and_say_so(spec):
    x, y = np.array([0, 0.3, 0.45, 1]), np.array([4.0, -1, 2, 8])
    matrix, fine = oracles.features(x, spec), np.linspace(0, 1, 30)
    expected = y.mean() + oracles.features(fine, spec) @ np.linalg.pinv(matrix) @ (y - y.mean())
    fit = basisgui.fit(x, y, spec)
    np.testing.assert_allclose(fit.predict(fine), expected, atol=1e-12)
    assert f"{matrix.shape[1]} terms, 4 points: not unique" in fit.notes[0]
    assert (fit.loo_mse, fit.standard_errors, fit.bic, fit.condition) == (None,) * 4


@pytest.mark.parametrize("spec", oracles.SPECS)
@pytest.mark.parametrize("solver", ["stable", "normal"])
def test_ridge_penalises_the_features_and_never_the_constant(spec, solver):
    if solver == "normal" and "tilings" in spec:
        spec = "tiles:4"
    random = np.random.default_rng(2)
    points, values = random.random((50, 2)), 100 + random.normal(size=50)
    matrix = oracles.features(points, spec)
    centred = matrix - matrix.mean(axis=0)
    weights = np.linalg.solve(
        centred.T @ centred + 0.3 * np.eye(matrix.shape[1]), centred.T @ values
    )
    fit = basisgui.fit(points, values, spec, ridge=0.3, solver=solver, domain=unit(2))
    np.testing.assert_allclose(fit.predict(points), values.mean() + centred @ weights, rtol=1e-10)


@pytest.mark.parametrize(
    "spec", ["poly:3", "fourier-q:2", "spline:2,degree=2", "tiles:2,tilings=2"]
)
@pytest.mark.parametrize("ridge", [0, 0.1])
@pytest.mark.parametrize("layout", ["grid", "scattered", "weighted"])
def test_leave_one_out_equals_refitting(spec, ridge, layout):
    random = np.random.default_rng(3)
    axes, values = (np.linspace(0, 1, 9), np.linspace(0, 1, 8)), random.normal(size=(9, 8))
    points, flat = oracles.grid_points(axes), values.ravel()
    sigma = random.uniform(0.5, 2, 72) if layout == "weighted" else np.ones(72)
    matrix = np.column_stack([np.ones(72), oracles.features(points, spec)])
    penalty = np.sqrt(ridge) * np.eye(matrix.shape[1])[1:]
    misses = []
    for i in range(72):
        rows = np.vstack([np.delete(matrix / sigma[:, None], i, 0), penalty])
        targets = np.r_[np.delete(flat / sigma, i), np.zeros(len(penalty))]
        misses.append(flat[i] - matrix[i] @ np.linalg.lstsq(rows, targets)[0])
    samples = (axes, values) if layout == "grid" else (points, flat)
    fit = basisgui.fit(*samples, spec, ridge=ridge, sigma=sigma if layout == "weighted" else None)
    assert fit.loo_mse == pytest.approx(np.mean(np.square(misses)), rel=1e-9)


@pytest.mark.parametrize("name", ["poly", "fourier-q", "trig,trend=1", "cosine-q", "rbf"])
@pytest.mark.parametrize("on_grid", [True, False])
def test_a_sweep_gives_what_each_order_gives_alone(name, on_grid):
    axes = (np.linspace(0, 1, 30), np.linspace(0, 1, 5))
    values, points = np.random.default_rng(4).normal(size=(30, 5)), oracles.grid_points(axes)
    samples = (axes, values) if on_grid else (points, values.ravel())
    orders = [5, 1, 2, 3]
    for order, fit in zip(orders, basisgui.sweep(*samples, name, orders), strict=True):
        family, _, options = name.partition(",")
        matrix = oracles.features(points, f"{family}:{order},{options}".rstrip(","))
        hat = matrix @ np.linalg.pinv(matrix, rcond=1e-12)
        residuals = values.ravel() - hat @ values.ravel()
        assert (fit.order, fit.terms, fit.rank) == (order, matrix.shape[1], round(hat.trace()))
        assert fit.mse == pytest.approx(np.mean(residuals**2), rel=1e-8)
        assert fit.loo_mse == pytest.approx(
            np.mean((residuals / (1 - hat.diagonal())) ** 2), rel=1e-6
        )
        if fit.rank == fit.terms and family != "poly":
            np.testing.assert_allclose(matrix @ fit.weights, hat @ values.ravel(), atol=1e-8)


def test_automatic_ridge_has_the_least_leave_one_out_error():
    x = np.linspace(0, 1, 25)
    y = np.sin(6 * x) + 0.3 * np.random.default_rng(5).normal(size=25)
    fit = basisgui.fit(x, y, "fourier:15", ridge="auto")
    others = [basisgui.fit(x, y, "fourier:15", ridge=f * fit.ridge).loo_mse for f in (0, 0.1, 10)]
    assert fit.loo_mse < min(others)


@pytest.mark.parametrize("spec", ["spline:850", "tiles:90,tilings=10"])
def test_many_terms_that_lack_some_rank_give_the_fit_of_an_svd(spec):
    random = np.random.default_rng(0)
    x = np.linspace(0, 1, 4001)
    x = x[(x < 0.4) | (x > 0.5)]
    y = np.sin(7 * x) + 0.1 * random.normal(size=len(x))
    fit = basisgui.fit(x, y, spec)
    columns = basisgui.features(x, spec)
    u, s, vt = np.linalg.svd(columns, full_matrices=False)
    rank = np.count_nonzero(s > 1e-11 * s[0])
    u, s, vt = u[:, :rank], s[:rank], vt[:rank]
    assert fit.rank == rank < fit.terms

    everywhere = np.linspace(0, 1, 777)
    weights = (y - y.mean()) @ u / s @ vt
    expected = y.mean() + basisgui.features(everywhere, spec) @ weights
    np.testing.assert_allclose(fit.predict(everywhere), expected, rtol=1e-5, atol=1e-6)
