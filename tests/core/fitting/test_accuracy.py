import json

import numpy as np
import pytest
from scipy import stats

import basisgui
from tests import oracles

NIST = ["Norris", "Pontius", "Filip", *(f"Wampler{i}" for i in range(1, 6))]


@pytest.mark.parametrize("name", NIST)
@pytest.mark.parametrize("shuffle", [None, 1, 2])
def test_nist_coefficients_have_13_digits_in_any_row_order(reference_data, name, shuffle):
    certified = json.loads((reference_data / "nist/certified.json").read_text())[name]
    rows = np.loadtxt(reference_data / f"nist/{name.lower()}.csv", delimiter=",", skiprows=1)
    x, y = (np.random.default_rng(shuffle).permutation(rows) if shuffle else rows).T
    fit = basisgui.fit(x, y, f"poly:{certified['order']}")
    assert oracles.correct_digits(fit.weights, certified["coefficients"]) >= 13
    assert oracles.correct_digits(fit.standard_errors, certified["standard_errors"]) >= 8


@pytest.mark.parametrize(
    ("low", "width", "order", "noise"),
    [(-9, 6, 10, 1e-3), (2000, 25, 6, 1), (1.8e9, 3600, 4, 1e-6), (0, 20, 5, 1e7)],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_coefficients_match_exact_rational_arithmetic(low, width, order, noise, weighted):
    random = np.random.default_rng(order)
    u = random.random(40)
    x, y = low + width * u, np.exp(u) + noise * random.normal(size=40)
    sigma = 2.0 ** random.integers(-2, 3, 40) if weighted else None
    coefficients, errors = oracles.exact_polynomial(x, y, order, sigma)
    fit = basisgui.fit(x, y, f"poly:{order}", sigma=sigma)
    assert oracles.correct_digits(fit.weights, coefficients) >= 15
    assert oracles.correct_digits(fit.standard_errors, errors) >= 10


def test_two_inputs_get_coefficients_of_their_own_powers():
    x, y = np.arange(2015.0, 2022), np.arange(-3.0, 2)
    fit = basisgui.fit((x, y), 7 - 2 * x[:, None] + 3 * np.outer(x, y) + y**2, "poly:2")
    assert fit.weights.tolist() == [7, -2, 0, 0, 3, 1]


def test_a_long_table_gets_its_coefficients_too():
    x = np.linspace(-3, 8, 200_000)
    fit = basisgui.fit(x, oracles.cubic(x), "poly:3")
    np.testing.assert_allclose(fit.weights, [1.552, 3.861, 2.12, 0.67], rtol=1e-11)


def test_intervals_of_a_line_are_the_textbook_ones():
    x = np.arange(12.0)
    y = 2 * x + np.random.default_rng(0).normal(size=12)
    line = stats.linregress(x, y)
    s = np.sqrt(np.sum((y - line.intercept - line.slope * x) ** 2) / 10)
    leverage = 1 / 12 + (15 - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    fit = basisgui.fit(x, y, "poly:1")
    np.testing.assert_allclose(fit.standard_errors, [line.intercept_stderr, line.stderr])
    expected = stats.t.ppf(0.975, 10) * s * np.sqrt([[leverage], [1 + leverage]])
    np.testing.assert_allclose(fit.interval([15]), expected)


def test_with_sigma_intervals_take_it_as_absolute():
    fit = basisgui.fit([0, 1, 2], [0, 0, 3], "poly:0", sigma=[1, 1, 2])
    assert fit.weights[0] == pytest.approx(1 / 3)
    assert fit.standard_errors[0] == pytest.approx(1 / 1.5)
    assert fit.interval([0]).confidence[0] == pytest.approx(1.959964 / 1.5)
    assert fit.mse == pytest.approx((2 / 9 + 64 / 9) / 3)
    assert fit.reduced_chi2 == pytest.approx((2 / 9 + 16 / 9) / 2)


@pytest.mark.parametrize(
    ("spec", "ridge", "cause"),
    [("poly:2", 0, "no samples are left"), ("poly:5", 0, "not unique"), ("poly:1", 1, "ridge")],
)
def test_an_interval_that_would_not_be_valid_is_refused(spec, ridge, cause):
    fit = basisgui.fit([0, 1, 2], [1, 0, 4], spec, ridge=ridge)
    assert fit.standard_errors is None
    with pytest.raises(basisgui.InputError, match=cause):
        fit.interval([1])


def test_the_normal_equation_is_the_textbook_one_and_reports_its_distance():
    x = np.linspace(-5, 5, 20)
    y = oracles.cubic(x) + np.random.default_rng(0).normal(size=20)
    powers = np.vander(x, 5, increasing=True)
    fit = basisgui.fit(x, y, "poly:4", solver="normal")
    np.testing.assert_allclose(fit.weights, np.linalg.inv(powers.T @ powers) @ powers.T @ y)
    np.testing.assert_allclose(fit.predict(x), powers @ fit.weights)
    assert fit.condition == pytest.approx(np.linalg.cond(powers.T @ powers))
    assert fit.inference.distance < 1e-10
    assert "Normal equation: condition" in fit.notes[0]


def test_the_normal_equation_fails_on_years_where_the_default_does_not():
    x = np.arange(2000.0, 2026)
    y = np.cos(x / 4)
    normal, stable = (basisgui.fit(x, y, "poly:6", solver=s) for s in ("normal", "stable"))
    assert normal.mse > 100 * stable.mse
    assert normal.inference.distance > 0.5


def test_a_singular_normal_equation_is_a_message():
    with pytest.raises(basisgui.InputError, match="singular"):
        basisgui.fit([0, 0, 1, 1], [1, 3, 4, 6], "poly:3", solver="normal")


@pytest.mark.parametrize("unit", [1e-30, 1e-9, 1e9])
def test_automatic_ridge_on_typed_terms_does_not_depend_on_the_units(unit):
    x = np.linspace(1, 2, 30)
    y = 3 * x + 0.1 * np.sin(40 * x)
    fit = basisgui.fit(x * unit, y, "terms:1; x", ridge="auto")
    assert fit.r2 == pytest.approx(np.corrcoef(x, y)[0, 1] ** 2, abs=1e-4)
