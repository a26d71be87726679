import numpy as np
import pytest

import basisgui
from basisgui import InputError


@pytest.mark.parametrize(
    ("spec", "expected"),
    [("poly:2", [1, 1, 2, 1, 2, 4]), ("fourier:1", [1, -1, 1]), ("fourier-q:1", [1, 1, -1, -1])],
)
def test_terms_come_in_the_textbook_order(spec, expected):
    np.testing.assert_allclose(basisgui.features([[1, 2]], spec), [expected])


def test_labels_name_the_terms_and_any_scaling_is_given():
    axis = np.linspace(0, 1, 5)
    assert basisgui.fit((axis, axis), np.eye(5), "poly:2").labels == [
        "1",
        "x",
        "y",
        "x²",
        "xy",
        "y²",
    ]
    fit = basisgui.fit((axis, 10 + 4 * axis), np.eye(5), "fourier-q:1")
    assert fit.labels == ["1", "cos(πv)", "cos(πx)", "cos(π(x+v))"]
    assert fit.scaling == "v = (y − 10)/4"


def test_the_upper_edge_belongs_to_the_last_tile():
    assert basisgui.features([0, 0.25, 1], "tiles:4").argmax(axis=1).tolist() == [0, 1, 3]


def test_a_period_has_its_phase_zero_at_zero():
    x = 1.8e9 + 977.0 * np.arange(200)
    fit = basisgui.fit(x, 2 * np.sin(2 * np.pi * (x % 86400) / 86400), "trig:1,period=86400")
    np.testing.assert_allclose(fit.weights, [0, 0, 2], atol=1e-12)


def test_a_wave_sampled_only_at_its_zeros_gets_no_weight():
    x = np.arange(13.0).repeat(2000)
    fit = basisgui.fit(x, np.random.default_rng(0).normal(size=len(x)), "trig:6")
    assert (fit.rank, fit.terms) == (12, 13)
    assert np.abs(fit.weights).max() < 0.1


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("polly:2", "try poly"),
        ("poly", "needs an order"),
        ("poly:-1", "whole number"),
        ("poly:2.5", "whole number"),
        ("spline:0", "order should be greater than or equal to 1"),
        ("spline:3,knots=2", "its options are: degree"),
        ("rbf:3,width=0", "width should be greater"),
        ("trig:1,period=0", "period should be greater than or equal to 1e-100"),
        ("poly:2500", "limit of 2,500 terms"),
        ("poly-q:99999999999", "limit of 2,500 terms"),
        ("terms:1; sinn(x)", "Term 2: Unknown name"),
        ("terms:1; y", "The terms use y"),
        ("terms:1; log(x)", r"ln\(x\) is undefined or infinite at x = 0"),
    ],
)
def test_a_bad_spec_names_its_fault(spec, cause):
    with pytest.raises(InputError, match=cause):
        basisgui.fit([0, 1, 2], [1, 2, 3], spec)
