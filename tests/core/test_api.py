"""The Python API on the classic example, and on small inputs that other tools get wrong."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import basisgui
from basisgui import InputError

AXIS = np.linspace(0, 1, 100)
CLASSIC = (AXIS, AXIS), np.outer(np.sin(2 * np.pi * AXIS), np.cos(2 * np.pi * AXIS))
YEARS = np.arange(2015, 2026)


@pytest.mark.parametrize(
    ("spec", "terms", "mse"),
    [
        ("poly:4", 15, 0.114360),
        ("fourier:4", 15, 0.102145),
        ("fourier-q:4", 25, 0.031606),
        ("poly-q:4", 25, 0.002584),
        ("cosine-q:4", 25, 0.005622),
        ("spline:2", 25, 0.002434),
    ],
)
def test_the_classic_comparison(spec, terms, mse):
    fit = basisgui.fit(*CLASSIC, spec)
    assert (fit.terms, round(fit.mse, 6)) == (terms, mse)


def test_errors_far_below_float_precision_are_still_right():
    assert basisgui.fit(*CLASSIC, "trig-q:1").mse < 1e-25
    assert basisgui.fit(*CLASSIC, "poly:20").mse == pytest.approx(2.464e-20, rel=1e-3, abs=0)


def test_a_plain_fit_imports_only_what_it_needs():
    script = (
        "import sys, basisgui; basisgui.fit([1, 2, 3], [1, 2, 4], 'poly:1'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "basisgui.core.bases.poly" in modules
    others = ("fitting.estimators", "fitting.smooth", "fitting.rational", "periods.finder")
    for unneeded in ("Qt", "scipy", "selection.search", *others):
        assert unneeded not in modules


def test_timestamps_as_x():
    k = np.arange(5)
    assert basisgui.fit(1.8e9 + 60 * k, 1 + k**2, "poly:2").predict(1.8e9 + 150) == pytest.approx(
        7.25
    )


def test_years_as_x():
    fits = basisgui.sweep(YEARS, (YEARS - 2020) ** 3, "poly", range(11))
    assert fits[3].predict(2022.5) == pytest.approx(15.625)
    assert (np.diff([fit.mse for fit in fits]) < 1e-10).all()


def test_typed_powers_of_years_keep_their_rank():
    fit = basisgui.fit(YEARS, (YEARS - 2020) ** 3, "terms:1; x; x^2; x^3")
    assert (fit.rank, fit.order) == (4, None)
    assert fit.mse < 1e-9


def test_weights_are_for_the_users_own_x():
    assert basisgui.fit([10, 20, 30], [23, 43, 63], "poly:1").weights.tolist() == [3, 2]


def test_samples_without_a_number_are_left_out_and_counted():
    fit = basisgui.fit([0, 1, 2, 3, np.nan], [1, 3, np.nan, 7, 9], "poly:1")
    assert fit.weights.tolist() == [1, 2]
    assert "Left out 2 samples" in fit.notes[0]


def test_a_masked_value_and_a_hole_in_a_grid_are_left_out():
    values = np.ma.masked_greater(np.add.outer([0.0, 1, 2], [0, 10]), 11.5)
    values.data[2, 1] = 1e6
    assert basisgui.fit(([0, 1, 2], [0, 1]), values, "poly:1").weights.tolist() == [0, 1, 10]


def test_an_input_that_does_not_vary_gives_the_mean_and_says_so():
    low, high = basisgui.sweep([0.1] * 3, [1, 2, 6], "poly", [0, 2])
    assert (low.weights.tolist(), low.notes) == ([3], [])
    assert high.predict(0.1) == pytest.approx(3)
    assert "x does not vary." in high.notes


def test_repeated_x_lowers_the_rank():
    fit = basisgui.fit([0, 0, 1, 1], [1, 3, 4, 6], "poly:3")
    np.testing.assert_allclose(fit.predict([0, 0, 1, 1]), [2, 2, 5, 5])
    assert fit.mse == pytest.approx(1)
    assert "rank 2 of 4" in fit.notes[0]


@pytest.mark.parametrize("spec", ["poly:9", "spline:10"])
def test_constant_data_stays_constant_across_a_gap(spec):
    fit = basisgui.fit([0, 1, 9, 10], [100] * 4, spec)
    np.testing.assert_allclose(fit.predict(np.linspace(0, 10, 41)), 100, rtol=1e-14)


def test_constant_data_has_exact_weights_and_no_r_squared():
    fit = basisgui.fit([0, 1, 2], [0.1] * 3, "poly:2")
    assert (fit.weights.tolist(), fit.r2) == ([0.1, 0, 0], None)


def test_a_stated_period():
    x = np.arange(12)
    fit = basisgui.fit(x, 5 + 2 * np.cos(2 * np.pi * x / 12), "trig:1,period=12")
    np.testing.assert_allclose(fit.weights, [5, 2, 0], atol=1e-14)


def test_a_spline_continues_past_its_edge():
    np.testing.assert_allclose(basisgui.fit(AXIS, 2 * AXIS + 1, "spline:3").predict([1, 2]), [3, 5])


def test_information_criteria_follow_their_formulas():
    x, y = np.arange(6), np.array([0.1, 0.9, 2.2, 2.8, 4.1, 5.0])
    fits = basisgui.sweep(x, y, "poly", range(5))
    deviance = 6 * np.log(np.mean((np.polyval(np.polyfit(x, y, 1), x) - y) ** 2))
    assert fits[1].aicc == pytest.approx(deviance + 6 + 24 / 2)
    assert fits[1].bic == pytest.approx(deviance + 3 * np.log(6))
    assert [fit.aicc is None for fit in fits] == [False, False, False, True, True]


def test_a_fit_is_not_changed_by_changing_its_arrays_afterwards():
    x, y = np.arange(4.0), np.array([0.0, 1, 0, 1])
    fit = basisgui.fit(x, y, "poly:0")
    y *= 10
    assert fit.mse == 0.25


def test_predictions_take_the_shape_of_the_points():
    line, plane = basisgui.fit(AXIS, AXIS, "poly:1"), basisgui.fit(*CLASSIC, "poly:1")
    assert [np.shape(line.predict(p)) for p in (1, [1, 2], [[1], [2]], [])] == [
        (),
        (2,),
        (2,),
        (0,),
    ]
    shapes = [np.shape(plane.predict(p)) for p in ([0, 1], np.ones((3, 2)), ([0, 1, 2], [0, 1]))]
    assert shapes == [(), (3,), (3, 2)]


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (([1, 2], [1, 2, 3]), {}, "do not go with"),
        (([], []), {}, "do not go with"),
        ((([1, 2], [1, 2, 3]), np.ones((3, 2))), {}, "The axes have lengths"),
        ((["a"], [1]), {}, "real numbers"),
        (([1], [1j]), {}, "real numbers"),
        (([1], [np.nan]), {}, "No sample is usable"),
        (([1, 2], [1, 1e200]), {}, "too large"),
        (([1, 2, 3], [1, 2, 3]), {"sigma": [1, 0, 1]}, "is 0 in row 2"),
        (([1, 2], [0, 1e-170]), {}, "too small"),
        (([1, 2], [1, 2]), {"sigma": 1e-160}, "σ should lie between"),
        (([1], [1]), {"ridge": -1}, "ridge"),
        (([1], [1]), {"solver": "qr"}, "solver"),
        (([1], [1]), {"domain": [(1, 0)]}, "domain"),
        ((np.broadcast_to(0.0, 10**9),) * 2, {}, "limit of 10,000,000"),
    ],
)
def test_bad_arguments_name_their_fault(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        basisgui.fit(*arguments, "poly:1", **options)


def test_dates_mean_the_same_in_any_unit():
    days = np.array(["2024-01-01", "NaT", "2024-01-03", "2024-01-04"], "M8[D]")
    fit = basisgui.fit(days, [1, 99, 3, 4], "poly:1")
    assert fit.predict(np.datetime64("2024-01-15T12:00:00")) == pytest.approx(15.5)


def test_an_input_that_varies_only_by_rounding_does_not_vary():
    assert "x does not vary." in basisgui.fit([0.3, 0.1 + 0.2, 0.3], [1, 2, 3], "poly:1").notes


def test_a_tiny_sigma_pins_a_point_without_costing_the_others_digits():
    x, sigma = np.linspace(0, 1, 900), np.ones(900)
    sigma[400] = 1e-11
    assert basisgui.fit(x, 1 + x**2, "legendre:2", sigma=sigma).rmse < 1e-13


def test_the_condition_of_many_terms_is_estimated_closely():
    x = np.random.default_rng(0).random(4000)
    exact = np.linalg.cond(np.cos(np.pi * np.outer(x, np.arange(451))))
    assert basisgui.fit(x, x, "fourier:450", domain=[(0, 1)]).condition == pytest.approx(
        exact, rel=0.1
    )


def test_commas_may_separate_typed_terms_but_never_split_a_number():
    assert basisgui.features([2], "terms:1, x,max(x,3)").tolist() == [[1, 2, 3]]
    with pytest.raises(InputError, match="decimals with a point"):
        basisgui.features([2], "terms:0,5x")


@pytest.mark.parametrize(
    "spec", ["poly:2", "poly:1,output=log", "poly:2,loss=max", "rational:1", "model:a*x^b"]
)
def test_a_fit_can_be_pickled(spec):
    fit = basisgui.fit([1, 2, 3, 4, 5, 6], [1.1, 1.9, 3.2, 4.4, 5.1, 6.9], spec)
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.predict(2.5) == fit.predict(2.5)
    assert copy.export("python") == fit.export("python")


def test_a_data_frames_columns_go_by_name():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(np.random.default_rng(0).random((20, 2)), columns=["T", "P"])
    fit = basisgui.fit(frame, 3 * frame["T"] * frame["P"] ** 2, "model:a*T*P^2")
    assert fit.predict(pandas.DataFrame({"P": [2.0], "other": [7], "T": [5.0]})) == pytest.approx(
        [60]
    )
    assert fit.predict([5, 2]) == pytest.approx(60)


def test_dates_may_be_written_as_text():
    fit = basisgui.fit(["2024-02-27", "2024-02-28", "2024-03-01"], [1, 2, 4], "poly:1")
    assert fit.predict("2024-03-03T12:00") == pytest.approx(6.5)
    assert "days since 1899-12-30" in fit.export("python")


def test_residuals_are_the_values_less_the_fit():
    assert basisgui.fit([0, 1, 2], [1, 2, 6], "poly:0").residuals == pytest.approx([-2, -1, 3])


def test_a_fit_that_is_infinite_at_a_sample_is_refused():
    with pytest.raises(InputError, match="infinite or undefined at some"):
        basisgui.fit([0, 1, 2], [1, 2, 3], "poly:1,parity=odd,output=reciprocal")


def test_a_sweep_that_would_exhaust_memory_is_refused():
    with pytest.raises(InputError, match="needs too much memory"):
        basisgui.sweep([0, 1, 2], [1, 2, 3], "spline", range(1, 2400))


@pytest.mark.parametrize(("start", "angle"), [(43466, "A2/365.25"), (1.7e9, "A2-1700000000")])
def test_a_period_is_exported_as_it_is_labelled_unless_that_loses_digits(start, angle):
    x = start + np.arange(0, 900, 10.0)
    fit = basisgui.fit(x, np.cos(x / 58) + x / start, "trig:1,period=365.25,trend=1")
    assert angle in fit.export("excel")
    assert fit.code("excel").deviation < 1e-9


def test_an_endless_list_of_terms_is_refused_before_it_is_read():
    with pytest.raises(InputError, match="longer than 200,000 characters"):
        basisgui.fit([0, 1], [1, 2], "terms:" + "x;" * 1_000_000)
