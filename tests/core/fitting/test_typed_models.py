import numpy as np
import pytest
from scipy import special, stats
from scipy.optimize import curve_fit

import basisgui
from basisgui import InputError
from basisgui.core.fitting.typed.clues import Clues
from basisgui.core.fitting.typed.objective import Objective
from basisgui.core.fitting.typed.starts import draw_starts
from basisgui.core.formula.typed import Inputs, read_model
from basisgui.core.linalg.subsets import Rows
from tests import engines, nist

X = np.linspace(0, 10, 200)


def noisy(values, share=0.02):
    return values + np.random.default_rng(0).normal(0, share * values.std(), values.shape)


def sum_of_squares(fit):
    return fit.inference.squared_errors.weighted


@pytest.mark.parametrize("name", nist.NAMES)
def test_nist_is_reproduced_from_its_own_equation(reference_data, name):
    case = nist.read(reference_data, name)
    fit = basisgui.fit(case.inputs, case.values, f"model:{case.equation}")
    assert fit.labels == [f"b{k + 1}" for k in range(len(case.parameters))]
    # Like terms may come in any order.
    ours, theirs = np.argsort(fit.weights), np.argsort(case.parameters)
    np.testing.assert_allclose(fit.weights[ours], case.parameters[theirs], rtol=1e-9)
    # Lanczos1's residuals are the round-off of its data.
    tolerance = 1e-2 if name == "Lanczos1" else 1e-7
    errors = case.standard_errors[theirs]
    np.testing.assert_allclose(fit.standard_errors[ours], errors, rtol=tolerance)


# ENSO's and Roszman1's equations hold constants that have units.
@pytest.mark.parametrize("name", sorted({*nist.NAMES} - {"ENSO", "Roszman1", "Nelson"}))
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e6, 1e-6), (1e-6, 1e6)])
def test_nist_is_reproduced_in_other_units(reference_data, name, x_unit, y_unit):
    case = nist.read(reference_data, name)
    fit = basisgui.fit(case.inputs * x_unit, case.values * y_unit, f"model:{case.equation}")
    assert sum_of_squares(fit) / y_unit**2 == pytest.approx(case.sum_of_squares, 1e-8, 1e-24)


def gauss(x, height, centre, width):
    return height * np.exp(-(((x - centre) / width) ** 2))


PLANE = np.random.default_rng(1).uniform(0, 10, (2, 300))
MODELS = {
    "Vmax*x/(Km+x)": (lambda x, v, k: v * x / (k + x), X * 1e-6, [200, 7e-7]),
    "a*exp(-x/t1) + b*exp(-x/t2) + c": (
        lambda x, a, t1, b, t2, c: a * np.exp(-x / t1) + b * np.exp(-x / t2) + c,
        X,
        [3, 0.2, -2, 2.5, 1],
    ),
    "A*exp(-z*w*t)*cos(w*sqrt(1-z^2)*t + phi)": (
        lambda t, a, z, w, p: a * np.exp(-z * w * t) * np.cos(w * np.sqrt(1 - z**2) * t + p),
        X,
        [2, 0.03, 11, -2.5],
    ),
    "a*sin(2*pi*f*x + p) + b*sin(2*pi*g*x + q)": (
        lambda x, a, f, p, b, g, q: (
            a * np.sin(2 * np.pi * f * x + p) + b * np.sin(2 * np.pi * g * x + q)
        ),
        X,
        [1, 0.7, 3, 0.3, 8.1, -1],
    ),
    "L/(1 + exp(-k*(x - x0)))": (
        lambda x, top, k, x0: top / (1 + np.exp(-k * (x - x0))),
        1900 + 12 * X,
        [5e6, 0.2, 1987],
    ),
    "d + (a - d)/(1 + (x/c)^b)": (
        lambda x, d, a, c, b: d + (a - d) / (1 + (x / c) ** b),
        np.append(0, np.logspace(-9, -4, 30)),
        [100, 4, 3e-7, 1.4],
    ),
    "A*exp(-E/(8.314*T))": (lambda t, a, e: a * np.exp(-e / (8.314 * t)), 300 + 9 * X, [4e9, 7e4]),
    "a*exp(b*x)": (lambda x, a, b: a * np.exp(b * x), 2010 + X, [1e-260, 0.3]),
    "a*(x - b)^c + d": (lambda x, a, b, c, d: a * (x - b) ** c + d, 5 + X, [3, 4.7, -0.6, 2]),
    "a*exp(-((x-m)/s)^2) + b*exp(-((x-n)/u)^2) + c + d*x": (
        lambda x, a, m, s, b, n, u, c, d: gauss(x, a, m, s) + gauss(x, b, n, u) + c + d * x,
        X,
        [4, 3, 0.6, 1, 8.3, 0.15, 1, 0.2],
    ),
    "a*erf((x - m)/s)": (lambda x, a, m, s: a * special.erf((x - m) / s), X, [-2, 7, 0.4]),
    "K*(1 - exp(-(x - t0)/tau))*step(x - t0)": (
        lambda x, k, t0, tau: k * (1 - np.exp(-(x - t0) / tau)) * (x >= t0),
        X,
        [2, 3.33, 0.8],
    ),
    "a + b*x + c*max(x - k, 0)": (
        lambda x, a, b, c, k: a + b * x + c * np.maximum(x - k, 0),
        X,
        [1, 0.5, -2, 7.31],
    ),
    "4*eps*((s/x)^12 - (s/x)^6)": (
        lambda x, eps, s: 4 * eps * ((s / x) ** 12 - (s / x) ** 6),
        3.3e-10 + 5e-11 * X,
        [1.6e-21, 3.4e-10],
    ),
    "K/(1 + (K/P - 1)*exp(-r*x))": (
        lambda x, k, p, r: k / (1 + (k / p - 1) * np.exp(-r * x)),
        10 * X,
        [8e5, 30, 0.2],
    ),
    "A*sin(k*x)*cos(m*y)": (
        lambda p, a, k, m: a * np.sin(k * p[0]) * np.cos(m * p[1]),
        PLANE,
        [2, 2.9, 2.3],
    ),
    "a*sin(b*x + c*y + d)": (
        lambda p, a, b, c, d: a * np.sin(b * p[0] + c * p[1] + d),
        PLANE,
        [2, 1.3, -0.8, 1],
    ),
    "k*x1^a*x2^b*exp(-E/x3)": (
        lambda p, k, a, b, e: k * p[0] ** a * p[1] ** b * np.exp(-e / p[2]),
        np.random.default_rng(2).uniform([1, 100, 300], [10, 1e4, 400], (200, 3)).T,
        [50, 1.5, -0.5, 2500],
    ),
}


@pytest.mark.parametrize("text", MODELS)
def test_no_start_does_as_well_as_scipy_started_at_the_truth(text):
    function, inputs, truth = MODELS[text]
    values = noisy(function(inputs, *truth))
    shares = curve_fit(
        lambda x, *z: function(x, *np.multiply(z, truth)), inputs, values, np.ones(len(truth))
    )[0]
    fit = basisgui.fit(inputs.T, values, f"model:{text}")
    assert (
        sum_of_squares(fit) <= np.sum((function(inputs, *shares * truth) - values) ** 2) * 1.000001
    )
    # Signs, phases and the order of like terms are the conventional ones.
    np.testing.assert_allclose(fit.weights, shares * truth, rtol=2e-2)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
@pytest.mark.parametrize(
    ("text", "powers"),
    [
        ("a*(x^2 + b*x)/(x^2 + c*x + d)", [1, 1, 2]),
        ("a*((s/x)^12 - (s/x)^6)", [1]),
        ("a*exp(-(x - m)^2/v)*sin(w*x + p)", [1, 2, -1, 0]),
    ],
)
def test_starts_are_the_same_in_any_units(text, powers, unit):
    objective = Objective(read_model(text, Inputs(("x",), ("x",))))

    def starts(x):
        y = np.sin(3 * X)
        clues = Clues(["x"], Rows([x], y, np.ones(len(x))), y, np.random.default_rng(0))
        return draw_starts(objective, clues, 100, kept={})

    ratios = starts((1 + X) * unit) / starts(1 + X)
    # A draw whose two points coincide has no scale.
    np.testing.assert_allclose(np.median(ratios, axis=0), unit ** np.array(powers), rtol=1e-6)


def test_weighted_errors_and_bands_match_the_delta_method():
    sigma = 0.02 + 0.01 * X
    y = 3 * X / (2 + X) + np.random.default_rng(0).normal(0, sigma)
    (a, b), covariance = curve_fit(
        lambda x, a, b: a * x / (b + x),
        X,
        y,
        [3, 2],
        sigma,
        absolute_sigma=True,
        ftol=1e-14,
        xtol=1e-14,
    )
    fit = basisgui.fit(X, y, "model:a*x/(b+x)", sigma=sigma)
    np.testing.assert_allclose(fit.standard_errors, np.sqrt(np.diag(covariance)), rtol=1e-5)
    gradient = np.array([20 / (b + 20), -a * 20 / (b + 20) ** 2])
    half = stats.norm.ppf(0.975) * np.sqrt(gradient @ covariance @ gradient)
    assert fit.interval([20]).confidence[0] == pytest.approx(half, rel=1e-5)


def test_all_of_very_many_samples_count():
    x = np.linspace(0, 10, 120_000)
    y = gauss(x, 1, 7.1, 0.01) + np.random.default_rng(0).normal(0, 0.1, len(x))
    expected = curve_fit(gauss, x, y, [1, 7.1, 0.01], ftol=1e-14, xtol=1e-14)[0]
    fit = basisgui.fit(x, y, "model:a*exp(-((x-m)/s)^2)")
    np.testing.assert_allclose(fit.weights, expected, rtol=1e-5)


def test_a_jump_is_found_and_has_no_standard_error():
    fit = basisgui.fit(X, noisy(np.where(X < 6.2, X, 1)), "model:where(x < c, a*x, b)")
    assert X[X < 6.2].max() < fit.weights[0] <= X[X >= 6.2].min()
    assert np.isnan(fit.standard_errors).tolist() == [True, False, False]
    assert fit.notes == ["c sets where the model jumps, and so has no standard error."]


def test_a_fixed_parameter_keeps_its_value_and_costs_no_degree_of_freedom():
    y = noisy(3 * np.exp(-X) + 0.1)
    fixed = basisgui.fit(X, y, "model:a*exp(-b*x) + c; c=0.5")
    expected, covariance = curve_fit(lambda x, a, b: a * np.exp(-b * x) + 0.5, X, y, ftol=1e-14)
    np.testing.assert_allclose(fixed.weights, [*expected, 0.5], rtol=1e-5)
    np.testing.assert_allclose(fixed.standard_errors, [*np.sqrt(np.diag(covariance)), 0], 1e-4)


@pytest.mark.parametrize(
    ("condition", "low", "high", "note"),
    [
        ("c>0.3", [0, 0, 0.3], np.inf, "c is at its bound of 0.3."),
        ("0<b<0.7", 0, [9, 0.7, 9], "b is at its bound of 0.7."),
    ],
)
def test_bounds_hold(condition, low, high, note):
    y = noisy(3 * np.exp(-X) + 0.2)
    fit = basisgui.fit(X, y, f"model:a*exp(-b*x) + c; {condition}")
    expected = curve_fit(
        lambda x, a, b, c: a * np.exp(-b * x) + c, X, y, [1, 0.5, 1], bounds=(low, high), ftol=1e-14
    )[0]
    np.testing.assert_allclose(fit.weights, expected, rtol=1e-5)
    assert fit.notes == [note]


def test_a_start_chooses_between_equal_fits_but_cannot_spoil_one():
    x = np.arange(40.0)
    y = noisy(np.sin(0.5 * x))
    speeds = [
        basisgui.fit(x, y, f"model:sin(w*x){start}").weights[0] for start in ("", ";w~6.8", ";w~2")
    ]
    np.testing.assert_allclose(speeds, [0.5, 0.5 + 2 * np.pi, 0.5], rtol=1e-2)


@pytest.mark.parametrize(
    ("text", "names", "determined"),
    [
        ("a*exp(b*x + c) + d", "a and c", [False, True, False, True]),
        ("a*b*c*exp(-k*x)", "a, b and c", [False, False, False, True]),
        ("A*exp(-E*x/R)", "E and R", [True, False, False]),
    ],
)
def test_parameters_that_cannot_be_told_apart_are_named(text, names, determined):
    fit = basisgui.fit(X, noisy(3 * np.exp(-X)), f"model:{text}")
    assert fit.notes == [f"The data cannot tell {names} apart: other values fit just as well."]
    assert np.isfinite(fit.standard_errors).tolist() == determined
    assert 0 < fit.interval([1]).confidence[0] < 0.02


def test_so_are_those_of_a_saturation_that_the_data_never_reach():
    fit = basisgui.fit(X, noisy(2 * X, 0.05), "model:a*x/(b+x)")
    assert "tell a and b apart" in fit.notes[0]


def test_a_left_side_chooses_the_output_scale():
    t = 280 + 10 * X
    fit = basisgui.fit(t, 10 ** (8 - 1700 / (t - 40)), "model:log10(P) = A - B/(C + T)")
    np.testing.assert_allclose(fit.weights, [8, 1700, -40], rtol=1e-9)
    assert fit.predict(380) == pytest.approx(1000)


@pytest.mark.parametrize(
    "spec", ["model:a*max(x, b), b>1", "model:ln(y) = a*x^b;b=1", "model:a*x^b,relative=true"]
)
def test_a_spec_reproduces_its_fit(spec):
    y = noisy(3 + X)
    fit = basisgui.fit(X + 1, y, spec)
    again = basisgui.fit(X + 1, y, fit.spec)
    assert (again.spec, again.weights.tolist()) == (fit.spec, fit.weights.tolist())


def test_a_robust_fit_sets_outliers_aside():
    y = noisy(3 * np.exp(-X))
    y[[20, 150]] += 2
    fit = basisgui.fit(X, y, "model:a*exp(-b*x),loss=robust")
    assert fit.outliers == [20, 150]
    np.testing.assert_allclose(fit.weights, [3, 1], rtol=0.01)


@pytest.mark.parametrize(
    ("x", "spec", "cause"),
    [
        (X, "model:a*ln(x) + b", "undefined or infinite at x = 0"),
        (X, "model:a*sqrt(-1 - (b*x)^2)", "undefined or infinite"),
        (X, "model:a*x,ridge=1", "Ridge needs a linear basis"),
        (X, "model:ln(y) = a*x,output=sqrt", "left side"),
        (X + 45_000, "model:a*exp(-x/tau) + c", r"write \(x - 45000\) in its place"),
    ],
)
def test_what_cannot_be_fitted_is_refused(x, spec, cause):
    with pytest.raises(InputError, match=cause):
        basisgui.fit(x, noisy(1 + np.exp(-X)), spec)


def test_every_language_reproduces_the_fits(tmp_path):
    cases = []
    for text, (function, inputs, truth) in MODELS.items():
        if len(np.atleast_2d(inputs)) < 3:
            fit = basisgui.fit(inputs.T, function(inputs, *truth), f"model:{text}")
            points = np.atleast_2d(inputs).T[5::20]
            cases.append((fit, points, function(inputs, *truth)[5::20]))
    outputs = [
        [engines.python_module(fit.export("python"))["f"](*points.T) for fit, points, _ in cases],
        engines.run_c(tmp_path, [(fit.export("c"), points) for fit, points, _ in cases]),
        engines.run_spreadsheet(tmp_path, [(fit.export("excel"), p) for fit, p, _ in cases]),
    ]
    for output in outputs:
        for (fit, _, expected), values in zip(cases, output, strict=True):
            assert np.abs(values - expected).max() < 1e-9 * np.abs(expected).max(), fit


def test_latex_shows_the_values_with_tidy_signs():
    fit = basisgui.fit(X, 3 * X / (X + 2) - 1, "model:a*x/(x - b) + c")
    assert r"\frac{3\,x}{x + 2} - 1" in fit.export("latex")


def test_a_formula_with_every_parameter_fixed_is_scored_and_has_no_band():
    fit = basisgui.fit(X, np.sin(X), "model:a*x; a=0.1")
    assert fit.mse == pytest.approx(np.mean((np.sin(X) - 0.1 * X) ** 2))
    assert fit.inference.autocorrelation is None
    assert fit.interval([1]).confidence[0] == 0


@pytest.mark.parametrize("text", ["a*x/(b + x)", "a*x^n/(b^n + x^n)", "a*(x + 1)^n + b"])
@pytest.mark.parametrize("place", [0, 77, 199])
def test_one_wild_sample_neither_overflows_a_fit_nor_misleads_a_robust_one(text, place):
    clean = noisy(3 * X / (2 + X), 0.1)
    y = clean + 1e4 * (np.arange(len(X)) == place)
    assert np.isfinite(basisgui.fit(X, y, f"model:{text}").mse)
    fit = basisgui.fit(X, y, f"model:{text},loss=robust")
    assert place in fit.outliers
    assert np.abs(fit.predict(X) - 3 * X / (2 + X))[10:].max() < 0.2


def test_sinc_is_not_taken_for_a_pole():
    fit = basisgui.fit(X, noisy(3 * np.sinc(0.7 * (X - 4))), "model:a*sinc(b*(x-c))")
    assert fit.weights == pytest.approx([3, 0.7, 4], rel=0.01)
    assert not fit.notes
