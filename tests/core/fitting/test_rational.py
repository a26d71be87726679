import numpy as np
import pytest
from scipy.optimize import curve_fit

import basisgui
from basisgui import InputError
from tests import engines, nist

X = np.linspace(0, 1, 80)
FINE = np.linspace(0, 1, 200_001)


def noise(size, deviation, seed=0):
    return np.random.default_rng(seed).normal(0, deviation, size)


@pytest.mark.parametrize(("name", "order"), [("Kirby2", 2), ("Hahn1", 3), ("Thurber", 3)])
def test_nist_is_reproduced_to_ten_digits(reference_data, name, order):
    case = nist.read(reference_data, name)
    fit = basisgui.fit(case.inputs, case.values, f"rational:{order}")
    np.testing.assert_allclose(fit.weights, case.parameters, rtol=1e-10)
    np.testing.assert_allclose(fit.standard_errors, case.standard_errors, rtol=1e-9)
    assert fit.mse * len(case.values) == pytest.approx(case.sum_of_squares, rel=1e-10)
    assert fit.notes == []


def test_weights_are_for_powers_with_the_numerator_first():
    x = 3 + 4 * X
    fit = basisgui.fit(x, (2 + 3 * x) / (1 - 0.5 * x + 4 * x**2), "rational:1,denominator=2")
    assert fit.spec == "rational:1,denominator=2"
    assert fit.labels == ["1", "x", "x (denominator)", "x² (denominator)"]
    np.testing.assert_allclose(fit.weights, [2, 3, -0.5, 4], rtol=1e-8)


@pytest.mark.parametrize("count", [300, 60_000])
def test_two_inputs_with_sigma_match_scipy(count):
    def quotient(points, a, b, c, d, e):
        x, y = points
        return (a + b * x + c * y) / (1 + d * x + e * y)

    points = np.random.default_rng(1).uniform([0, 10], [2, 50], (count, 2))
    sigma = 0.01 + 0.02 * points[:, 0]
    truth = [1, 2, 0.3, 1.5, 0.05]
    values = quotient(points.T, *truth) + noise(count, sigma)
    expected, covariance = curve_fit(quotient, points.T, values, truth, sigma, True, ftol=1e-14)
    fit = basisgui.fit(points, values, "rational:1", sigma=sigma)
    np.testing.assert_allclose(fit.weights, expected, rtol=1e-5)
    np.testing.assert_allclose(fit.standard_errors, np.sqrt(np.diag(covariance)), rtol=1e-4)


def test_it_converges_far_faster_than_a_polynomial_near_a_pole():
    y = np.tan(1.5 * X)
    fit = basisgui.fit(X, y, "rational:5")
    assert np.abs(fit.predict(FINE) - np.tan(1.5 * FINE)).max() < 1e-8


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_data_with_a_pole_get_a_fit_with_none(order):
    fit = basisgui.fit(X, 1 / (X - 0.503), f"rational:{order}")
    roots = np.polynomial.Polynomial([1, *fit.weights[order + 1 :]]).roots()
    assert not ((np.abs(roots.imag) < 1e-9) & (roots.real >= 0) & (roots.real <= 1)).any()
    assert "free of poles" in fit.notes[0]


@pytest.mark.parametrize("seed", range(12))
def test_too_high_an_order_makes_no_spike_and_fits_no_worse(seed):
    random = np.random.default_rng(seed)
    x = np.r_[0, 1, random.random(23)]
    y = np.sin(5 * x) + random.normal(0, 0.1, len(x))
    fits = [basisgui.fit(x, y, f"rational:{order}") for order in (3, 4, 5)]
    assert fits[0].mse >= fits[1].mse >= fits[2].mse
    # The best fit that is merely free of poles strays by more than 10 in five of these draws.
    assert np.abs(fits[2].predict(FINE) - np.sin(5 * FINE)).max() < 2


def test_an_exact_peak_between_the_samples_is_kept():
    x = np.linspace(-1, 1, 10)
    fit = basisgui.fit(x, 1 / (1 + 1000 * x**2), "rational:0,denominator=2")
    assert fit.predict(0) == pytest.approx(1)


def test_an_order_that_is_more_than_exact_data_need_is_said_to_be():
    fit = basisgui.fit(X, 1 / (1 + X), "rational:3")
    assert np.abs(fit.predict(FINE) - 1 / (1 + FINE)).max() < 1e-13
    assert fit.notes == ["The weights are not unique: a lower order fits as well."]


@pytest.mark.parametrize(
    ("x", "y"),
    [([1], [2]), ([1, 2], [2, 5]), ([1, 1, 1], [1, 2, 3]), (X, 0 * X), (X + 1, 1 / (X + 1))],
)
def test_awkward_samples_give_a_finite_fit(x, y):
    fit = basisgui.fit(x, y, "rational:2")
    assert np.isfinite(fit.weights).all()
    assert fit.mse <= np.var(y) + 1e-25


def test_more_inputs_and_absurd_orders_are_refused():
    with pytest.raises(InputError, match="1 or 2 inputs"):
        basisgui.fit(np.eye(3), [1, 2, 3], "rational:1")
    with pytest.raises(InputError, match="degrees up to 30"):
        basisgui.fit(X, X, "rational:1,denominator=50")


def test_every_language_reproduces_the_fits(tmp_path):
    line = 2000 + np.arange(64.0)[:, None] / 4
    plane = np.random.default_rng(0).integers(0, 64, (200, 2)) / 16
    fits = [
        (basisgui.fit(line, np.tanh(line[:, 0] - 2005), "rational:4"), line[::9]),
        (basisgui.fit(line, np.abs(line[:, 0] - 2005), "rational:14,denominator=2"), line[::9]),
        (basisgui.fit(line, np.sqrt(line[:, 0]), "rational:0,denominator=1"), line[::9]),
        (basisgui.fit(plane, np.arctan(plane @ [1, -1]), "rational:2"), plane[:7]),
    ]
    outputs = [
        [engines.python_module(fit.export("python"))["f"](*points.T) for fit, points in fits],
        engines.run_c(tmp_path, [(fit.export("c"), points) for fit, points in fits]),
        engines.run_spreadsheet(tmp_path, [(fit.export("excel"), p) for fit, p in fits]),
    ]
    for output in outputs:
        for (fit, points), values in zip(fits, output, strict=True):
            np.testing.assert_allclose(values, fit.predict(points), atol=1e-10)


def test_plain_powers_show_the_weights():
    fit = basisgui.fit(X, (2 + 3 * X) / (1 + 4 * X), "rational:1")
    assert r"\frac{2 + 3\,x}{1 + 4\,x}" in fit.export("latex", plain=True)
