"""Shares of the variance, effects of terms, and the tests of single weights."""

import numpy as np
import pytest
from scipy import stats

import basisgui
from basisgui.core.data.dataset import split
from basisgui.core.data.formula_source import FormulaSource, Range
from basisgui.core.fitting.inference.significance import in_names
from basisgui.core.fitting.results.effects import term_effects, variance_shares


def shares_of(formula, low=0, high=1):
    source = FormulaSource(formula=formula, ranges=[Range(low=low, high=high)] * 20)
    dataset = split(source.observe())
    return variance_shares(dataset.observations.truth, dataset)


def test_the_shares_of_ishigamis_function():
    shares = shares_of("sin(x) + 7sin(y)^2 + 0.1z^4 sin(x)", low=-np.pi, high=np.pi)
    # The variances in closed form: of x alone, of y alone, and of x with z.
    x, y, xz = (1 + 0.1 * np.pi**4 / 5) ** 2 / 2, 49 / 8, 0.08 * np.pi**8 / 225
    assert shares.alone == pytest.approx(np.array([x, y, 0]) / (x + y + xz), abs=0.01)
    assert shares.total == pytest.approx(np.array([x + xz, y, xz]) / (x + y + xz), abs=0.01)


def test_inputs_that_only_add_have_no_joint_share():
    shares = shares_of("3x1 + 4x20")
    assert shares.total == pytest.approx([9 / 25, *[0] * 18, 16 / 25], abs=0.01)
    assert shares.alone == pytest.approx(shares.total, abs=1e-12)


def test_a_constant_has_no_shares():
    assert not shares_of("1 + 0z").total.any()


def test_a_tables_inputs_vary_as_its_samples_do():
    random = np.random.default_rng(0)
    X = np.column_stack([random.choice([0, 1], 500), random.uniform(size=(500, 2))])
    fit = basisgui.fit(X, X[:, 0] + X[:, 1], "poly:1")
    shares = variance_shares(fit.model.at, fit.dataset)
    assert shares.total == pytest.approx([3 / 4, 1 / 4, 0], abs=0.02)


@pytest.mark.parametrize("spec", ["poly:2", "poly:2,sparse=true"])
@pytest.mark.parametrize(("scale", "origin"), [(1, 3), (1e-4, 5e-4), (50, 200)])
def test_effects_do_not_depend_on_units(spec, scale, origin):
    random = np.random.default_rng(1)
    u = random.uniform(-1, 1, (4000, 3))
    y = 3 * u[:, 0] + 2 * u[:, 0] ** 2 + u[:, 1] + random.normal(0, 0.01, 4000)
    fit = basisgui.fit(u * [scale, 1, 1] + [origin, 0, 0], y, spec)
    effects = dict(zip(fit.labels, term_effects(fit), strict=True))
    expected = [3 / np.sqrt(3), 2 * np.sqrt(4 / 45), 1 / np.sqrt(3)]
    assert [effects[label] for label in ("x1", "x1²", "x2")] == pytest.approx(expected, rel=0.05)


def test_an_interaction_is_not_credited_to_its_inputs_where_they_are_skewed():
    X = np.random.default_rng(3).exponential(size=(1500, 3))
    centred = X - X.mean(axis=0)
    fit = basisgui.fit(X, centred[:, 0] * centred[:, 1] + X[:, 2], "poly:2")
    effects = dict(zip(fit.labels, term_effects(fit), strict=True))
    expected = [0, np.std(centred[:, 0] * centred[:, 1]), X[:, 2].std()]
    assert [effects[label] for label in ("x1", "x1·x2", "x3")] == pytest.approx(expected, abs=0.1)


def test_the_effects_of_b_splines_do_not_depend_on_the_outputs_origin():
    x, y = line()
    plain, raised = (term_effects(basisgui.fit(x, y + c, "spline:2")) for c in (0, 1000))
    assert raised == pytest.approx(plain)


def line():
    x = np.arange(12.0)
    return x, 0.1 * x + np.random.default_rng(2).normal(size=12)


def test_p_values_and_intervals_are_students():
    x, y = line()
    fit, reference = basisgui.fit(x, y, "poly:1"), stats.linregress(x, y)
    assert fit.p_values[1] == pytest.approx(reference.pvalue)
    interval = stats.t.interval(0.95, 10, reference.slope, reference.stderr)
    assert [end[1] for end in fit.weight_intervals] == pytest.approx(interval)


def test_known_noise_gives_the_normal_test():
    x, y = line()
    fit = basisgui.fit(x, y, "poly:0", sigma=np.full(12, 2.0))
    assert fit.p_values[0] == pytest.approx(2 * stats.norm.sf(abs(y.mean()) * np.sqrt(12) / 2))


@pytest.mark.parametrize("spec", ["poly:1,ridge=0.1", "poly:1,loss=max", "smooth", "poly:11"])
def test_no_p_values_where_they_do_not_hold(spec):
    fit = basisgui.fit(*line(), spec)
    assert fit.p_values is None
    assert fit.weight_intervals is None


def test_a_fixed_parameter_is_not_tested():
    p_values = basisgui.fit(*line(), "model:a*x+b; b=1").p_values
    assert np.isnan(p_values).tolist() == [False, True]


def test_labels_take_the_columns_names():
    assert in_names(["x²y", "exp(x)"], ["y", "Flow (l/s)"]) == ["y²·Flow", "exp(y)"]
    assert in_names(["x1·x10²"], list("ABCDEFGHIJ")) == ["A·J²"]
