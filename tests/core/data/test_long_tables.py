"""Long tables take short cuts, which must give what the long way would."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import basisgui
from basisgui.core.data.bins import binned
from basisgui.core.data.edges import Edges
from basisgui.core.data.samples import Scatter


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
    assert np.std(fit.predict(hours) - truth) < 0.02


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
