"""The star on kinds of data that break the assumption of even, normal noise about a mild curve."""

import numpy as np
import pytest

import basisgui


def rms(errors):
    return np.sqrt(np.mean(np.square(errors)))


def bump(x, centre, width):
    return np.exp(-0.5 * ((x - centre) / width) ** 2)


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def test_a_line_in_growing_noise_is_a_weighted_line(rng):
    x = np.linspace(0, 10, 120)
    fit = basisgui.best(x, 3 * x - 12 + 0.1 * np.exp(0.35 * x) * rng.normal(size=120))
    assert fit.spec == "poly:1,loss=weighted"


def test_the_noise_on_a_peak_of_counts_is_neither_followed_nor_set_aside(rng):
    x = np.linspace(0, 10, 200)
    truth = 2 + 300 * bump(x, 5, 0.7)
    fit = basisgui.best(x, rng.poisson(truth))
    assert fit.outliers == []
    assert rms(fit.predict(x) - truth) < 0.45 * np.sqrt(truth.mean())


def test_many_thousands_of_counts_are_weighted_too():
    x = np.linspace(0, 10, 15_000)
    fit = basisgui.best(x, np.random.default_rng(0).poisson(2 + 100 * bump(x, 5, 0.5)))
    assert (fit.method.loss, fit.outliers) == ("weighted", [])


def test_yes_or_no_gives_a_chance_and_no_outliers(rng):
    x = rng.uniform(-5, 5, 150)
    chance = 1 / (1 + np.exp(-1.5 * x))
    fit = basisgui.best(x, 1.0 * (rng.random(150) < chance))
    assert fit.outliers == []
    assert rms(fit.predict(x) - chance) < 0.15


def test_peaks_in_even_noise_are_not_flattened_by_a_log(rng):
    x = np.linspace(0, 10, 80)
    truth = 3 + 80 * bump(x, 3.2, 0.2) + 40 * bump(x, 7.1, 0.25)
    fit = basisgui.best(x, truth + 0.7 * rng.normal(size=80))
    assert rms(fit.predict(x) - truth) < 0.7


def test_knots_crowd_at_each_of_several_narrow_peaks(rng):
    x = np.linspace(10, 80, 2000)
    truth = 50 + sum(700 / (1 + ((x - centre) / 0.15) ** 2) for centre in (21, 33, 52, 68))
    fit = basisgui.best(x, truth + 5 * rng.normal(size=2000))
    # Even knots would need 1,500 pieces, and would follow more than half of the noise.
    assert rms(fit.predict(x) - truth) < 0.35 * 5
    assert fit.terms < 250


def test_slipped_decimal_points_are_found_among_values_that_span_decades(rng):
    x = np.geomspace(1, 300, 25)
    y = 3 * x**1.7 * (1 + 0.04 * rng.normal(size=25))
    y[[4, 17]] *= [10, 0.1]
    fit = basisgui.best(x, y)
    assert fit.spec.endswith("input=log,output=log,loss=robust")
    assert {4, 17} <= set(fit.outliers)


def test_the_steep_end_of_a_potential_well_is_kept(rng):
    r = np.linspace(0.92, 3, 30)
    fit = basisgui.best(r, 4 * (r**-12 - r**-6) + 0.003 * rng.normal(size=30))
    assert fit.outliers == []


def test_five_precise_points_show_their_curvature(rng):
    x = np.arange(1.0, 6)
    assert basisgui.best(x, 1 + 2 * x + x**2 / 4 + 0.05 * rng.normal(size=5)).spec == "poly:2"


def test_seasons_that_grow_with_the_trend_get_a_log_scale(rng):
    t = np.arange(144) / 12
    truth = 120 * np.exp(0.11 * t + 0.16 * np.sin(2 * np.pi * t))
    fit = basisgui.best(t, truth * (1 + 0.01 * rng.normal(size=144)))
    assert (fit.method.output, fit.period) == ("log", pytest.approx(1, rel=0.01))


def test_the_low_doses_of_a_series_with_a_blank_are_not_one_place(rng):
    doses = np.tile([0, 0.01, 0.03, 0.1, 0.3, 10, 30, 100], 8)
    batch = np.repeat([1.0, 2, 3, 4], 16)
    truth = (1 + 0.1 * batch) / (1 + doses / 0.1)
    fit = basisgui.best(np.column_stack([doses, batch]), truth + 0.02 * rng.normal(size=64))
    assert rms(fit.predict(np.column_stack([doses, batch])) - truth) < 0.03


def test_a_rational_function_does_not_spike_between_the_samples_of_a_narrow_peak(rng):
    x, between = np.linspace(0, 10, 200), np.linspace(0, 10, 5000)
    for centre in (5.0, 5.33, 5.63):
        fit = basisgui.best(x, 10 + 60 * bump(x, centre, 0.04) + 0.7 * rng.normal(size=200))
        assert fit.predict(between).max() < 90


def test_the_tail_of_skewed_noise_is_not_set_aside(rng):
    x = rng.uniform(0, 10, 200)
    fit = basisgui.best(x, x - 5 + rng.exponential(1, 200) ** 1.3)
    assert len(fit.outliers) < 5


def test_a_power_law_is_judged_against_a_smooth_fit_by_its_relative_errors():
    x = np.geomspace(1, 300, 25)
    noises = np.random.default_rng(0).normal(size=(20, 25))
    specs = [basisgui.best(x, 3 * x**1.7 * (1 + 0.04 * noise)).spec for noise in noises]
    assert specs.count("poly:1,input=log,output=log") >= 18


def test_hundreds_of_inputs_are_searched_without_a_smooth_fit():
    inputs = np.random.default_rng(0).random((100, 200))
    values = 2 * inputs[:, 7] - inputs[:, 150] + np.random.default_rng(1).normal(0, 0.02, 100)
    assert basisgui.best(inputs, values).labels == ["1", "x8", "x151"]
    with pytest.raises(basisgui.InputError, match="takes up to 80 inputs, not 200"):
        basisgui.fit(inputs, values, "smooth")


def test_a_log_scale_does_not_soar_in_a_gap(rng):
    x = np.delete(np.arange(24.0), [17, 18])
    # Six years were recorded in another unit, and two of those are missing.
    y = 0.45 * np.exp(0.1 * x) * np.where((x > 13) & (x < 20), 7, 1)
    y *= 1 + 0.03 * rng.normal(size=len(x))
    assert basisgui.best(x, y).predict(np.linspace(0, 23, 500)).max() < 1.5 * y.max()
