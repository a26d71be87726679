"""loss=max, against published values, linear programming and dense grids."""

import numpy as np
import pytest

import basisgui
from basisgui import InputError
from tests import oracles
from tests.core.linalg.test_minimax import by_linprog
from tests.formulas import dense_error, fit_formula

QUARTER = np.pi / 2


# From Sollya's remez at 300 bits.
@pytest.mark.parametrize(
    ("formula", "low", "high", "spec", "least"),
    [
        ("exp", 0, 1, "poly:3", 5.4479157189e-4),
        ("exp", 0, 1, "poly:3,relative=true", 3.2228105694e-4),
        ("exp", 0, 1, "poly:8", 3.4902699458e-11),
        ("exp", 0, 1, "legendre:8,relative=true", 2.0906614514e-11),
        ("sin", 0, QUARTER, "poly:7,parity=odd", 5.8914844689e-7),
        ("sin", 0, QUARTER, "poly:7,parity=odd,relative=true", 9.3910102366e-7),
        ("sin", -QUARTER, QUARTER, "chebyshev:7,parity=odd,relative=true", 9.3910102366e-7),
        ("sin", 0, QUARTER, "terms:x; x^3; x^5; x^7,relative=true", 9.3910102366e-7),
        ("arctan", 0, 1, "poly:9,parity=odd", 1.1438541866e-5),
        ("log2", 1, 2, "poly:5", 1.2538744949e-5),
        ("abs", -1, 1, "poly:10", 2.7845118554e-2),
    ],
)
def test_the_least_largest_error_of_a_formula(formula, low, high, spec, least):
    fit = fit_formula(f"{formula}(x)", f"{spec},loss=max", low, high, points=7)
    wanted = pytest.approx(least, rel=1e-6, abs=2e-15)
    assert fit.true_max_error == wanted
    assert dense_error(fit, getattr(np, formula), "relative" in spec) == wanted
    assert fit.notes == ["The largest error is within 0.01% of the least possible."]


@pytest.mark.parametrize(
    ("spec", "least"), [("poly:4", 0.70692322681), ("fourier-q:4", 0.37466907758)]
)
def test_on_a_grid_of_samples_and_between_them(spec, least):
    def surface(x, y):
        return np.sin(2 * np.pi * x) * np.cos(2 * np.pi * y)

    axis = np.linspace(0, 1, 51)
    table = basisgui.fit((axis, axis), surface(axis[:, None], axis), f"{spec},loss=max")
    assert table.max_error == pytest.approx(least, rel=1e-9)
    assert table.true_max_error is None

    whole = fit_formula("sin(2pi x)cos(2pi y)", f"{spec},loss=max", points=5)
    assert least < whole.true_max_error < dense_error(table, surface)
    assert dense_error(whole, surface) == pytest.approx(whole.true_max_error, rel=1e-4)


@pytest.mark.parametrize("spec", oracles.SPECS)
@pytest.mark.parametrize("weighting", ["plain", "relative", "sigma"])
def test_every_basis_reaches_what_linprog_does(spec, weighting):
    random = np.random.default_rng(0)
    u = np.vstack([random.random((300, 2)), np.eye(2)])
    y = np.exp(2 * u[:, 0] - u[:, 1]) + 0.05 * random.normal(size=len(u))
    scale = {"plain": 1 + 0 * y, "relative": y, "sigma": 0.1 + u[:, 0]}[weighting]
    options = ",loss=max" + ",relative=true" * (weighting == "relative")
    fit = basisgui.fit(u, y, spec + options, sigma=scale if weighting == "sigma" else None)
    least = by_linprog(oracles.features(u, spec) / scale[:, None], y / scale)
    assert np.abs((fit.predict(u) - y) / scale).max() == pytest.approx(least, rel=1e-6)


# From baryrat.
@pytest.mark.parametrize(
    ("formula", "low", "high", "spec", "least"),
    [
        ("log2", 1, 2, "rational:2", 2.47372e-6),
        ("abs", -1, 1, "rational:4", 8.5014847e-3),
        ("abs", -1, 1, "rational:4,parity=even", 8.5014847e-3),
    ],
)
def test_the_least_largest_error_of_a_rational_function(formula, low, high, spec, least):
    fit = fit_formula(f"{formula}(x)", f"{spec},loss=max", low, high)
    assert fit.true_max_error == pytest.approx(least, rel=1e-5)
    assert dense_error(fit, getattr(np, formula)) == pytest.approx(least, rel=1e-5)


def test_an_odd_rational_function_has_a_level_relative_error():
    fit = fit_formula("tanh(x)", "rational:5,denominator=4,loss=max,relative=true,parity=odd", 0, 4)
    x = np.linspace(1e-6, 4, 20_001)
    a, b, c, d, e = fit.weights
    errors = (a * x + b * x**3 + c * x**5) / (1 + d * x**2 + e * x**4) / np.tanh(x) - 1
    # An error that reaches its largest with alternating signs, once more than there are weights,
    # is the least possible.
    signs = np.sign(errors[np.abs(errors) > 0.9999 * np.abs(errors).max()])
    assert np.count_nonzero(np.diff(signs)) == 5


def test_a_type_too_high_for_float64_does_no_worse_and_says_so():
    low, high = (fit_formula("sqrt(1 - x)", f"rational:{n},loss=max") for n in (4, 7))
    errors = [dense_error(fit, lambda x: np.sqrt(1 - x)) for fit in (low, high)]
    assert errors[1] < errors[0]
    assert high.notes == ["A smaller largest error may be possible at this order."]


def test_a_rational_fit_to_noise_meets_its_point_and_has_no_spike():
    random = np.random.default_rng(0)
    x = np.sort(random.random(30))
    y = np.sin(3 * x) + 0.05 * random.normal(size=30)
    fit = basisgui.fit(x, y, "rational:5,loss=max,through=0.5:1")
    assert fit.predict(0.5) == pytest.approx(1)
    assert fit.max_error <= basisgui.fit(x, y, "poly:5,loss=max,through=0.5:1").max_error
    assert dense_error(fit, lambda x: np.sin(3 * x)) < 0.4


def test_many_samples_give_what_all_of_them_at_once_would():
    x = np.cos(np.linspace(0, np.pi, 120_001))
    fit = basisgui.fit(x, 1e6 + x**6, "poly:5,loss=max")
    assert fit.max_error == pytest.approx(1 / 32, rel=1e-7)


def test_a_relative_error_holds_through_a_zero_of_the_target():
    # With the zero divided out of the target and the terms, the problem is the same.
    fit = fit_formula("log(x)", "poly:6,loss=max,relative=true", 0.5, 2)
    x = np.linspace(0.5, 2, 3000)
    rows = np.vander(x - 1, 7)[:, :-1] / np.log(x)[:, None]
    assert dense_error(fit, np.log, relative=True) == pytest.approx(
        by_linprog(rows, np.ones(len(x))), rel=1e-4
    )
    assert fit.predict(1.0) == pytest.approx(0, abs=1e-15)


def test_a_relative_error_holds_through_a_double_zero():
    fit = fit_formula("1 - cos(x)", "poly:6,loss=max,relative=true", -1, 1)
    x = np.linspace(0.01, 1, 2000)
    rows = x[:, None] ** [2, 4, 6] / (1 - np.cos(x))[:, None]
    assert fit.true_max_error == pytest.approx(by_linprog(1e3 * rows, 1e3 + 0 * x) / 1e3, rel=2e-3)


def test_zeros_in_a_table_are_met_exactly_under_relative_error():
    x = np.linspace(0, np.pi, 41)
    fit = basisgui.fit(x, np.sin(x), "poly:6,loss=max,relative=true")
    np.testing.assert_allclose(fit.predict([0, np.pi]), 0, atol=1e-15)
    assert np.abs(fit.predict(x[1:-1]) / np.sin(x[1:-1]) - 1).max() < 1e-4


def test_the_extremes_of_the_error_alternate():
    fit = fit_formula("exp(x)", "poly:5,loss=max")
    x = np.sort(fit.extremes.points[0])
    signs = np.sign(fit.predict(x) - np.exp(x))
    assert len(x) == 7 and (signs[1:] == -signs[:-1]).all()


def test_round_off_is_owned_up_to():
    fit = fit_formula("exp(x)", "poly:20,loss=max")
    assert fit.true_max_error < 3e-15
    assert fit.notes == ["The largest error has reached round-off."]


def test_a_noisy_formula_is_fitted_at_its_samples():
    fit = fit_formula("x", "poly:1,loss=max", noise=0.1, points=30)
    (x,), y = fit.samples.coordinates, fit.samples.values
    assert fit.max_error == pytest.approx(by_linprog(np.vander(x, 2), y))
    assert fit.true_max_error == pytest.approx(dense_error(fit, lambda x: x))


def test_any_fit_to_a_formula_has_its_true_largest_error():
    runge = fit_formula("1/(1 + 25x^2)", "poly:14", -1, 1, points=15)
    assert runge.max_error < 1e-12
    assert runge.true_max_error == pytest.approx(dense_error(runge, lambda x: 1 / (1 + 25 * x**2)))
    assert fit_formula("log(x)", "poly:3").true_max_error == np.inf


@pytest.mark.parametrize(
    ("formula", "spec", "cause"),
    [
        ("log(x)", "poly:3", "without bound near x = 0,"),
        ("tan(2x)", "poly:3", "without bound near x = 0.785398"),
        ("abs(x - 0.3)", "poly:3,output=log", "without bound near x = 0.3,"),
        ("x", "poly:3,ridge=1", "Ridge goes with least squares"),
        ("x", "spline:900", "903 terms, and loss=max takes 600"),
        ("0x", "poly:1,relative=true", "every value is 0"),
    ],
)
def test_what_cannot_work_is_refused(formula, spec, cause):
    with pytest.raises(InputError, match=cause):
        fit_formula(formula, f"{spec},loss=max")


@pytest.mark.parametrize(
    ("formula", "low", "spec", "least"),
    [
        ("abs(x)", -1, "rational:10", 2.6895706e-4),
        ("abs(x)", -1, "rational:16,parity=even", 2.0851586e-5),
        ("sqrt(x)", 0, "rational:8", 2.0851586e-5),
    ],
)
def test_poles_that_crowd_at_zero_reach_the_least_error(formula, low, spec, least):
    # The best of type (2n, 2n) for |x| is the best of type (n, n) for √x, taken at x².
    fit = fit_formula(formula, f"{spec},loss=max", low, 1)
    x = np.append(0, np.geomspace(1e-14, 1, 200_001))
    errors = fit.predict(x) - (x if low else np.sqrt(x))
    assert np.abs(errors).max() == pytest.approx(least, rel=1e-4)
    # It is the best, since its error reaches that size often enough, with alternating signs.
    signs = np.sign(errors[np.abs(errors) > 0.999 * least])
    assert np.count_nonzero(np.diff(signs)) == {"rational:10": 11}.get(spec, 17)
    code = {}
    exec(fit.export("python"), code)
    np.testing.assert_allclose(code["f"](x), fit.predict(x), rtol=1e-9)


@pytest.mark.parametrize("tilings", [1, 3])
def test_minimax_on_tiles_is_that_of_a_linear_programme(tilings):
    x = np.r_[0, np.random.default_rng(0).random(200), 1]
    spec = f"tiles:7,tilings={tilings}"
    wanted = by_linprog(oracles.features(x, spec), np.sin(9 * x))
    assert basisgui.fit(x, np.sin(9 * x), f"{spec},loss=max").max_error == pytest.approx(wanted)
