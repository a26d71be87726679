"""Long tables take short cuts, which must give what the long way would."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

import basisgui
from basisgui.core.data.bins import binned
from basisgui.core.data.edges import Edges
from basisgui.core.data.samples import Scatter
from basisgui.core.periods.spacing import runs_along


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, unique=True))
def test_edges_count_as_a_binary_search_does(numbers):
    edges = np.sort(numbers)
    with np.errstate(over="ignore"):
        beside = [np.nextafter(edges, -np.inf), edges, np.nextafter(edges, np.inf)]
    shares = np.linspace(0, 1, 5000)
    between = edges[0] * shares / 2 + edges[-1] * (1 - shares) / 2
    x = np.concatenate([*beside, between, [np.nan, np.inf, -np.inf]])
    assert np.array_equal(Edges(edges).passed(x), np.searchsorted(edges, x, side="right"))


def test_many_rows_at_jittered_setpoints_pool_into_their_means():
    random = np.random.default_rng(0)
    level = random.integers(7, size=100_000)
    y = level**2 + random.normal(size=len(level))
    places = binned(Scatter((level + 1e-3 * random.random(len(y)),), y), axis=0, most=4096)
    means = np.array([y[level == each].mean() for each in range(7)])
    np.testing.assert_allclose(places.mean + places.deviation * places.values, means)
    assert places.within * places.deviation**2 == pytest.approx(np.sum((y - means[level]) ** 2))


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_short_cycle_on_a_wandering_trend_is_found_in_a_long_series(shuffled):
    random = np.random.default_rng(1)
    hours = np.arange(400_000.0)
    if shuffled:
        random.shuffle(hours)
    trend = np.sin(hours / 9000) * np.exp(hours / 400_000) + np.tanh((hours - 2e5) / 5000)
    truth = trend + np.sin(2 * np.pi * hours / 24) + 0.4 * np.cos(6 * np.pi * hours / 24)
    fit = basisgui.best(hours, truth + 0.3 * random.normal(size=len(hours)))
    assert fit.period == pytest.approx(24, rel=1e-6)
    assert np.std(fit.predict(hours) - truth) < 0.007


@pytest.mark.parametrize(("day", "year", "most"), [(1440, 525_960, 0.01), (24, 8766, 0.07)])
def test_a_long_series_keeps_both_its_daily_and_its_yearly_cycle(day, year, most):
    t = np.arange(1e6)
    truth = np.sin(2 * np.pi * t / day) + 2 * np.sin(2 * np.pi * t / year)
    noise = 0.3 * np.random.default_rng(7).normal(size=len(t))
    fit = basisgui.fit(t, truth + noise, f"smooth,period={day}")
    assert np.std(fit.predict(t) - truth) < most


def test_the_search_keeps_only_one_copy_of_a_long_table():
    random = np.random.default_rng(2)
    x = random.random(2_000_000)
    y = np.abs(x - 0.3) ** 1.5 + 0.01 * random.normal(size=len(x))
    basisgui.best(x[:50], y[:50])
    tracemalloc.start()
    fit = basisgui.best(x, y)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert fit.rmse == pytest.approx(0.01, rel=0.01)
    assert kept < 1.75 * (x.nbytes + y.nbytes)


@pytest.mark.parametrize("spec", ["smooth", "smooth,period=0.05"])
def test_leave_one_out_of_a_long_smooth_fit_follows_from_its_gradients(spec):
    random = np.random.default_rng(3)
    x = random.random(3000)
    sigma = 0.1 + 0.1 * x
    y = np.sin(9 * x) + np.cos(40 * np.pi * x) + sigma * random.normal(size=len(x))
    fit = basisgui.fit(x, y, spec, sigma=sigma)
    whitened = fit.inference.covariance_root.T @ fit.model.gradient([x]) / sigma
    errors = (y - fit.predict(x)) / (1 - np.sum(whitened**2, axis=0))
    assert fit.loo_mse == pytest.approx(np.mean(errors**2), rel=1e-10)


@pytest.mark.parametrize("spec", ["poly:3", "trig:1,period=12,trend=1"])
def test_the_band_of_a_long_correlated_series_is_the_sandwich_formulas(spec):
    t = np.arange(120_000.0)
    y = 1e-5 * t + lfilter([1], [1, -0.9], np.random.default_rng(4).normal(size=len(t)))
    fit = basisgui.fit(t, y, spec)
    columns = np.vander(t / len(t), 4)
    if "trig" in spec:
        columns[:, 0], columns[:, 1] = np.sin(np.pi * t / 6), np.cos(np.pi * t / 6)
    rho = fit.inference.autocorrelation.coefficient
    forward = lfilter([1], [1, -rho], columns, axis=0).T @ columns
    bread = np.linalg.inv(columns.T @ columns)
    covariance = bread @ (forward + forward.T - columns.T @ columns) @ bread
    ((low,), (high,)), _ = fit.bands_at([t[1000:1001]])
    deviation = fit.rmse * np.sqrt(columns[1000] @ covariance @ columns[1000])
    assert (high - low) / 2 == pytest.approx(1.96 * deviation, rel=0.003)


def test_the_runs_of_a_shuffled_series_keep_its_span_and_its_step():
    x = np.random.default_rng(5).permutation(1_000_000)
    kept = x[runs_along(x)]
    assert (kept[0], kept[-1], np.median(np.diff(kept))) == (0, 999_999, 1)
    assert len(kept) < len(x) / 5


def test_a_weighted_sweep_has_the_errors_of_numpys_fits():
    random = np.random.default_rng(6)
    x, sigma = random.random(300), random.uniform(0.1, 1, 300)
    y = np.exp(x) + sigma * random.normal(size=300)
    for order, fit in enumerate(basisgui.sweep(x, y, "poly", range(4), sigma=sigma)):
        residuals = y - np.polynomial.Polynomial.fit(x, y, order, w=1 / sigma)(x)
        assert fit.mse == pytest.approx(np.mean(residuals**2))
        assert fit.reduced_chi2 == pytest.approx(np.sum((residuals / sigma) ** 2) / (299 - order))
