"""The fewest terms within a stated error."""

import numpy as np
import pytest

import basisgui
from basisgui import InputError
from basisgui.core.search.smallest import search_within
from basisgui.core.search.tolerance import Tolerance
from tests.formulas import dense_error, fit_formula, formula_dataset


def ranked(formula, low, high, max_error, relative=False, budget=None):
    tolerance = Tolerance(max_error=max_error, relative=relative)
    return search_within(formula_dataset(formula, low, high), tolerance, budget).candidates


def test_a_function_that_levels_off_over_a_wide_range_gets_a_short_rational():
    star = ranked("atan(x)", -100, 100, 1e-3)[0].fit
    assert star.terms <= 12 and dense_error(star, np.arctan) <= 1e-3


def test_an_odd_formula_gets_odd_powers():
    # The least error at degree 7 is 5.89e-7, by Sollya.
    star = ranked("sin(x)", 0, np.pi / 2, 6e-7)[0]
    assert star.fit.spec == "poly:7,loss=max,parity=odd"
    assert str(star.fit.operations) == "5 multiplications, 3 additions"
    assert "The formula is odd, and so is this model." in star.reason
    tighter = {c.method.family.name: c.fit for c in ranked("sin(x)", 0, np.pi / 2, 5.8e-7)}
    assert tighter["poly"].order == 9


@pytest.mark.parametrize(
    ("name", "low", "high", "max_error", "relative"),
    [("log2", 1, 2, 1e-5, False), ("exp", -3, 3, 1e-4, True), ("tanh", -3, 3, 1e-5, True)],
)
def test_each_model_meets_it_everywhere_and_none_is_larger_than_needed(
    name, low, high, max_error, relative
):
    fits = [each.fit for each in ranked(f"{name}(x)", low, high, max_error, relative)]
    assert [fit.terms for fit in fits] == sorted(fit.terms for fit in fits)
    assert fits[0].method.family.name == "rational" and len(fits) > 1
    for fit in fits:
        assert dense_error(fit, getattr(np, name), relative) <= max_error
        assert fit.operations.calls == 0
    for fit in fits[1:]:
        smaller = fit_formula(f"{name}(x)", str(fit.method.at_order(fit.order - 1)), low, high)
        assert smaller.true_max_error > max_error


def test_a_table_may_be_met_on_another_scale():
    celsius = np.arange(-40, 126, 5.0)
    ohms = 1e4 * np.exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15))
    fit = basisgui.best(ohms, celsius, sigma=0.1 + 0 * ohms, max_error=0.01)
    assert fit.method.input == ("log",)
    assert np.abs(fit.predict(ohms) - celsius).max() <= 0.01
    fit = basisgui.best(celsius, ohms, max_error=1e-3, relative=True)
    assert np.abs(fit.predict(celsius) / ohms - 1).max() <= 1e-3


@pytest.mark.parametrize(
    ("formula", "max_error", "budget", "cause"),
    [
        ("exp(x)", 1e-20, None, "within an error of 1e-20. .* which is round-off"),
        ("exp(x)", 1e-6, 3, r"No model of up to 3 terms .* reaches 0\.00\d+\.$"),
        ("1/x", 0.1, None, "grows without bound near x = 0"),
    ],
)
def test_when_none_meets_it_a_sentence_says_why(formula, max_error, budget, cause):
    with pytest.raises(InputError, match=cause):
        ranked(formula, 0, 1, max_error, budget=budget)


def test_noise_is_not_met_by_interpolating_it():
    random = np.random.default_rng(0)
    with pytest.raises(InputError, match="No model of up to 19 terms"):
        basisgui.best(random.random(20), random.normal(size=20), max_error=1e-6)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"max_error": 0}, "greater than 0"), ({"relative": True}, "needs its size")],
)
def test_a_bad_tolerance_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        basisgui.best([1, 2, 3], [1, 2, 3], **options)
