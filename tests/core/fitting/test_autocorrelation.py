"""Bands allow for errors that follow one another; standard errors stay the textbook's."""

import numpy as np
import pytest
from scipy import signal, stats

import basisgui


def noisy_line(random, count, rho):
    x = np.linspace(0, 1, count)
    noise = signal.lfilter([1], [1, -rho], random.standard_normal(count + 200))[200:]
    return x, x + noise


@pytest.mark.parametrize(("rho", "least"), [(0, 0.92), (0.5, 0.91), (0.9, 0.88)])
def test_the_confidence_band_covers_the_truth(rho, least):
    random, covered = np.random.default_rng(0), []
    for _ in range(150):
        x, y = noisy_line(random, 300, rho)
        fit = basisgui.fit(x, y, "poly:1")
        covered.append(np.abs(fit.predict(x) - x) < fit.interval(x).confidence)
    assert least < np.mean(covered) < 0.985


def test_a_long_series_has_the_band_that_theory_gives_in_any_order_of_rows():
    random = np.random.default_rng(0)
    x, y = noisy_line(random, 150_000, 0.8)
    order = random.permutation(len(x))
    fit = basisgui.fit(x[order], y[order], "poly:0")
    # The mean of n such errors has the deviation 1/((1 − ρ)·√n).
    assert fit.interval([0.5]).confidence[0] == pytest.approx(1.96 / 0.2 / len(x) ** 0.5, rel=0.1)
    assert fit.standard_errors[0] == pytest.approx(stats.sem(y))


def test_repeats_that_are_sorted_by_value_are_not_taken_for_autocorrelation():
    x = np.repeat(np.arange(20.0), 10)
    y = np.random.default_rng(0).standard_normal((20, 10))
    as_drawn, as_sorted = (basisgui.fit(x, v.ravel(), "poly:1") for v in (y, np.sort(y, axis=1)))
    np.testing.assert_allclose(as_sorted.interval([3]), as_drawn.interval([3]))
