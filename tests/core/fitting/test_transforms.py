"""Transformed scales and relative error, against numpy on samples that are transformed by hand."""

import numpy as np
import pytest
from scipy import stats

import basisgui
from basisgui import InputError
from tests import engines

X = np.linspace(0.5, 9, 25)
Y = (2 + X) ** 2 * np.exp(0.05 * np.random.default_rng(0).standard_normal(25))
BETWEEN = np.array([0.7, 3.3, 8.1])
# Each scale's function and its inverse.
SCALES = {
    "linear": (np.array, np.array),
    "log": (np.log, np.exp),
    "reciprocal": (np.reciprocal, np.reciprocal),
    "sqrt": (np.sqrt, lambda root: np.clip(root, 0, None) ** 2),
}
every_input = pytest.mark.parametrize("of_input", SCALES)
every_output = pytest.mark.parametrize("of_output", SCALES)


@every_input
@every_output
def test_a_transformed_fit_is_a_plain_fit_of_transformed_samples(of_input, of_output):
    (g, _), (h, h_inverse) = SCALES[of_input], SCALES[of_output]
    fit = basisgui.fit(X, Y, f"poly:3,input={of_input},output={of_output}")
    weights, covariance = np.polyfit(g(X), h(Y), 3, cov=True)

    def predicted(weights, x):
        return h_inverse(np.polyval(weights, g(x)))

    np.testing.assert_allclose(fit.weights, weights[::-1], rtol=1e-7)
    np.testing.assert_allclose(fit.standard_errors, np.sqrt(covariance.diagonal())[::-1], rtol=1e-6)
    np.testing.assert_allclose(fit.predict(BETWEEN), predicted(weights, BETWEEN))
    assert fit.mse == pytest.approx(np.mean((Y - predicted(weights, X)) ** 2))
    others = [np.polyfit(np.delete(g(X), i), np.delete(h(Y), i), 3) for i in range(len(X))]
    assert fit.loo_mse == pytest.approx(np.mean((Y - list(map(predicted, others, X))) ** 2))

    assert basisgui.fit(X, Y, fit.spec).weights.tolist() == fit.weights.tolist()
    exported = engines.python_module(fit.export("python"))["f"]
    np.testing.assert_allclose(exported(BETWEEN), predicted(weights, BETWEEN))


def test_each_input_of_a_grid_has_its_own_scale():
    x, y = np.geomspace(1, 1e4, 9), np.linspace(1, 3, 7)
    fit = basisgui.fit((x, y), 5 * np.outer(x**-0.7, np.exp(2 / y)), POWER_LAW)
    np.testing.assert_allclose(fit.weights, [np.log(5), -0.7, 2])
    assert fit.labels == ["1", "ln(x)", "(1/y)"]


POWER_LAW = "poly:1,input=log/reciprocal,output=log"


def test_bands_of_a_log_output_are_those_of_the_logarithms():
    line = stats.linregress(X, np.log(Y))
    residuals = np.log(Y) - line.intercept - line.slope * X
    leverage = 1 / 25 + (3 - X.mean()) ** 2 / np.sum((X - X.mean()) ** 2)
    half = stats.t.ppf(0.975, 23) * np.sqrt(residuals @ residuals / 23 * (1 + leverage))
    # Shuffled residuals of a line, which have no autocorrelation to allow for.
    shuffled = np.random.default_rng(1).permutation(residuals)
    shuffled -= np.polyval(np.polyfit(X, shuffled, 1), X)
    shuffled *= np.linalg.norm(residuals) / np.linalg.norm(shuffled)
    fit = basisgui.fit(X, np.exp(line.intercept + line.slope * X + shuffled), "poly:1,output=log")
    expected = np.exp(line.intercept + 3 * line.slope + np.array([[-half], [half]]))
    np.testing.assert_allclose(fit.bands([3]).prediction, expected)


def test_a_band_that_reaches_the_pole_of_a_reciprocal_has_no_upper_end():
    fit = basisgui.fit([0, 1, 2, 3], 1 / np.array([1.0, 0.3, 0.5, 0.1]), "poly:1,output=reciprocal")
    low, high = fit.bands([3]).prediction
    assert 0 < low[0] < fit.predict(3) < high[0] == np.inf


def test_sigma_is_carried_to_the_new_scale():
    fit = basisgui.fit(X, Y, "poly:1,output=log", sigma=0.5)
    np.testing.assert_allclose(fit.weights, np.polyfit(X, np.log(Y), 1, w=Y / 0.5)[::-1])


def test_relative_error_weights_rows_but_does_not_take_the_noise_as_known():
    fit = basisgui.fit(X, Y, "poly:2,relative=true")
    weights, covariance = np.polyfit(X, Y, 2, w=1 / Y, cov=True)
    np.testing.assert_allclose(fit.weights, weights[::-1])
    np.testing.assert_allclose(fit.standard_errors, np.sqrt(covariance.diagonal())[::-1])
    shares = fit.interval(BETWEEN).prediction / fit.predict(BETWEEN)
    np.testing.assert_allclose(shares, 2.1 * 0.05, rtol=0.25)
    assert fit.reduced_chi2 is None


def test_information_criteria_compare_across_scales():
    plain, log = (basisgui.fit(X, Y, spec) for spec in ("poly:2", "poly:2,output=log"))
    residuals = Y - plain.predict(X)
    log_residuals = np.log(Y / log.predict(X))
    as_plain = stats.norm.logpdf(residuals, scale=residuals.std()).sum()
    as_log = stats.lognorm.logpdf(Y, log_residuals.std(), scale=log.predict(X)).sum()
    assert log.bic - plain.bic == pytest.approx(2 * (as_plain - as_log))


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("poly:1,input=log", "log scale needs values above 0, but x runs from -1"),
        ("poly:1,input=reciprocal", "one side of 0"),
        ("poly:1,output=log", "y runs from 0"),
        ("poly:1,relative=true", "relative to 0"),
        ("poly:1,output=sqrt,relative=true", "linear output"),
        ("poly:1,input=log/sqrt", "2 input scales for 1 input"),
        ("poly:1,input=cube", "no scale 'cube': choose from linear, log"),
        ("poly:1,los=robust", "no option 'los'.*loss"),
    ],
)
def test_a_scale_that_cannot_be_used_is_a_message(spec, cause):
    with pytest.raises(InputError, match=cause):
        basisgui.fit([-1, 1, 2], [0, 1, 4], spec)


def test_options_may_follow_typed_terms_that_hold_commas():
    fit = basisgui.fit(X, np.exp(1 + 2 * np.maximum(X, 3)), "terms:1; max(x, 3), output=log")
    np.testing.assert_allclose(fit.weights, [1, 2])
