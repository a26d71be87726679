"""The star on tables that mislead a choice by the least leave-one-out error."""

import numpy as np
import pytest

import basisgui
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.from_arrays import as_samples
from basisgui.core.fitting.method import parse_method
from basisgui.core.selection.sweeps import select, sweep, useful_orders

DRAWS = range(12)
ANSCOMBE_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]


def automatic(inputs, values, spec, sigma=None):
    """The fit at the order that a card chooses by default."""
    dataset = Dataset.of(as_samples(inputs, values, sigma)[0])
    method = parse_method(spec, needs_order=False)
    orders = useful_orders(dataset, method)
    return select(sweep(dataset, method, orders), "safe", 0).fit


def choices(inputs, values, sigma=None):
    """The star, and the automatic order of three families."""
    families = ("poly", "fourier", "spline")
    orders = [automatic(inputs, values, family, sigma) for family in families]
    return [basisgui.best(inputs, values, sigma), *orders]


def wave(x):
    return np.sin(2 * np.pi * x) + x


def test_an_enzyme_saturates_between_its_last_two_concentrations():
    x = np.repeat([0.02, 0.06, 0.11, 0.22, 0.56, 1.1], 2)
    y = [76, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200]
    assert 190 <= basisgui.best(x, y).predict(0.8) <= 210


@pytest.mark.parametrize("seed", DRAWS)
def test_a_dilution_series_is_tame_in_its_widest_gap(seed):
    x = np.repeat(2.0 ** np.arange(-3, 5), 3)
    y = x / (1 + x) + 0.02 * np.random.default_rng(seed).normal(size=24)
    assert basisgui.best(x, y).predict(12) == pytest.approx(0.92, abs=0.05)


def each_row_twice(rng):
    x = rng.random(25)
    return np.tile(x, 2), np.tile(wave(x) + 0.1 * rng.normal(size=25), 2)


def setpoints(rng):
    x = np.repeat(np.linspace(0, 1, 6), 5) + 0.001 * rng.normal(size=30)
    return x, wave(x) + 0.1 * rng.normal(size=30)


def gap(rng):
    x = 0.6 * rng.random(40)
    x[x > 0.3] += 0.4
    return x, wave(x) + 0.1 * rng.normal(size=40)


@pytest.mark.parametrize("seed", DRAWS)
@pytest.mark.parametrize("table", [each_row_twice, setpoints, gap])
def test_nothing_that_is_chosen_swings_between_the_samples(table, seed):
    x, y = table(np.random.default_rng(seed))
    between = np.linspace(x.min(), x.max(), 400)
    star, *orders = choices(x, y)
    assert np.abs(star.predict(between) - wave(between)).max() < np.ptp(y) / 3
    for fit in orders:
        assert np.abs(fit.predict(between) - wave(between)).max() < np.ptp(y) / 2


@pytest.mark.parametrize("seed", DRAWS)
def test_a_surface_is_tame_between_a_dozen_sites(seed):
    rng = np.random.default_rng(seed)
    sites = rng.random((12, 2))
    inputs = np.repeat(sites, 8, axis=0)
    values = wave(inputs[:, 0]) + inputs[:, 1] + 0.1 * rng.normal(size=96)
    between = rng.dirichlet(np.full(12, 0.3), 300) @ sites
    misses = basisgui.best(inputs, values).predict(between) - wave(between[:, 0]) - between[:, 1]
    assert np.abs(misses).max() < np.ptp(values) / 3


@pytest.mark.parametrize("seed", DRAWS)
def test_a_gap_beside_a_narrow_peak_is_tame_and_has_a_wide_band(seed):
    rng = np.random.default_rng(seed)
    x = 0.8 * rng.random(120)
    x[x > 0.6] += 0.2
    y = np.exp(-(((x - 0.3) / 0.03) ** 2)) + 0.01 * rng.normal(size=120)
    star, *orders = choices(x, y)
    in_gap = np.linspace(0.6, 0.8, 50)
    assert np.abs(star.predict(in_gap)).max() < 0.1
    inside, beside = star.interval([0.7, 0.9]).confidence
    assert inside > 5 * beside
    assert all(np.abs(fit.predict(in_gap)).max() < 0.7 for fit in orders)


@pytest.mark.parametrize("seed", DRAWS)
def test_noise_is_never_all_but_interpolated(seed):
    x = np.linspace(0, 2 * np.pi, 40)
    y = np.sin(x) + 0.05 * np.random.default_rng(seed).normal(size=40)
    assert max(fit.effective_dof for fit in choices(x, y)) < len(x) / 2


@pytest.mark.parametrize("digits", [0, 9])
def test_a_thermistor_reads_its_nominal_temperature(digits):
    celsius = np.arange(-40, 126, 5)
    ohms = 1e4 * np.exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15))
    assert basisgui.best(ohms.round(digits), celsius).predict(1e4) == pytest.approx(25, abs=0.05)


@pytest.mark.parametrize("seed", DRAWS)
def test_a_vapour_pressure_is_right_at_its_low_end(seed):
    kelvin = np.linspace(220, 540, 25)
    truth = np.exp(20.4 - 5130 / kelvin)
    measured = truth * (1 + 0.02 * np.random.default_rng(seed).normal(size=25))
    assert basisgui.best(kelvin, measured).predict(kelvin) == pytest.approx(truth, rel=0.1)


def test_anscombes_first_set_is_a_line():
    y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
    fit = basisgui.best(ANSCOMBE_X, y)
    assert (fit.spec, fit.weights[1]) == ("poly:1", pytest.approx(0.5, abs=1e-3))


def test_anscombes_second_set_is_a_parabola():
    y = [9.14, 8.14, 8.74, 8.77, 9.26, 8.1, 6.13, 3.1, 9.13, 7.26, 4.74]
    assert basisgui.best(ANSCOMBE_X, y).spec == "poly:2"


def test_anscombes_third_set_is_a_line_with_an_outlier():
    y = [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]
    fit = basisgui.best(ANSCOMBE_X, y)
    assert (fit.spec, fit.outliers) == ("poly:1,loss=robust", [2])
    assert fit.weights[1] == pytest.approx(0.345, abs=1e-3)


def test_carbon_dioxide_has_seasons_and_is_forecast_for_two_years(reference_data):
    year, ppm = np.loadtxt(reference_data / "co2_mm_mlo.txt", usecols=(2, 3)).T
    fit = basisgui.best(year[:-24], ppm[:-24])
    assert fit.period == pytest.approx(1, abs=0.001)
    assert np.sqrt(np.mean((fit.predict(year[-24:]) - ppm[-24:]) ** 2)) < 1


def test_an_automatic_order_takes_no_aliased_harmonics(reference_data):
    year, ppm = np.loadtxt(reference_data / "co2_mm_mlo.txt", usecols=(2, 3)).T
    assert 411 <= automatic(year, ppm, "trig,period=1,trend=2").predict(2020) <= 415


def test_the_southern_oscillation_has_a_period_of_a_year(reference_data):
    pressure, month = np.loadtxt(reference_data / "ENSO.dat", skiprows=60).T
    assert basisgui.best(month, pressure).period == pytest.approx(12, abs=0.1)


@pytest.mark.parametrize("seed", DRAWS)
def test_one_very_precise_row_does_not_decide_the_order(seed):
    x = np.linspace(0, 10, 30)
    sigma = np.where(np.arange(30) == 7, 1e-7, 0.2)
    y = 1 + x - 0.3 * x**2 + sigma * np.random.default_rng(seed).normal(size=30)
    assert automatic(x, y, "poly", sigma).order == 2
    assert basisgui.best(x, y, sigma).spec == "poly:2"


def line_with_an_outlier(count, seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.uniform(1, 10, count))
    y = 2 * x + rng.normal(0, 0.1, count)
    (outlier,) = rng.choice(count, 1, replace=False)
    y[outlier] += 15
    return x, y, outlier


@pytest.mark.parametrize(("count", "seed"), [(30, 2), (30, 17), (80, 1), (200, 8), (200, 12)])
def test_a_smooth_fit_does_not_spike_through_one_outlier(count, seed):
    x, y, outlier = line_with_an_outlier(count, seed)
    between = np.linspace(x[0], x[-1], 2000)
    for fit in basisgui.best(x, y), basisgui.fit(x, y, "smooth,loss=robust"):
        assert fit.outliers == [outlier]
        assert fit.predict(between) == pytest.approx(2 * between, abs=0.3)


def test_blank_rows_above_an_outlier_move_only_its_position():
    x, y, outlier = line_with_an_outlier(30, seed=17)
    clean = basisgui.best(x, y)
    padded = basisgui.best(np.r_[np.zeros(5), x], np.r_[np.full(5, np.nan), y])
    assert (padded.spec, padded.outliers) == (clean.spec, [outlier + 5])


def test_a_line_wins_a_tie_with_a_smooth_fit_that_is_all_but_straight():
    x = np.linspace(1, 9, 40)
    y = 2 * x + np.random.default_rng(0).normal(0, 0.1, 40)
    y[[0, 1, 2, 5, 38]] = np.nan
    assert basisgui.best(x, y).spec == "poly:1"
