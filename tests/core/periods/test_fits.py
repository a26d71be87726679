"""Periods in specs: found, typed with a unit, and limited to what the samples resolve."""

import json

import numpy as np
import pytest

import basisgui
from basisgui import InputError
from basisgui.cli.main import main

TAU = 2 * np.pi
MONTHS = np.arange("2005-01", "2020-01", dtype="M8[M]").astype("M8[D]")
HOURS = np.arange("2024-03-01T00", "2024-03-29T00", dtype="M8[h]")


def noise(count, size=0.1):
    return np.random.default_rng(1).normal(0, size, count)


def yearly(dates):
    return 10 + 3 * np.sin(TAU * dates.astype(float) / 365.25)


def test_the_spec_carries_the_period_that_was_found_and_reproduces_the_fit():
    x = np.random.default_rng(0).uniform(0, 60, 200)
    y = 0.2 * x + np.sin(TAU * x / 7.31) + noise(200)
    fit = basisgui.fit(x, y, "trig:2,period=auto,trend=1")

    assert fit.period == pytest.approx(7.31, rel=2e-3)
    assert fit.spec == f"trig:2,period={fit.period},trend=1"
    assert basisgui.fit(x, y, fit.spec).weights.tolist() == fit.weights.tolist()


def test_the_period_is_found_on_the_scale_that_is_fitted_and_respects_sigma():
    x = np.linspace(0, 40, 300)
    growing = np.exp(0.4 * x + 0.3 * np.sin(TAU * x / 3.3))
    fit = basisgui.fit(x, growing, "trig:1,period=auto,trend=1,output=log")
    assert fit.period == pytest.approx(3.3, rel=1e-4)

    is_good = np.arange(300) % 3 == 0
    y = np.where(is_good, np.sin(TAU * x / 3.3), 3 * np.sin(TAU * x / 5.7))
    fit = basisgui.fit(x, y, "trig:1,period=auto", sigma=np.where(is_good, 0.01, 100))
    assert fit.period == pytest.approx(3.3, rel=1e-4)


def test_only_a_model_with_waves_of_a_stated_period_has_one():
    x = np.linspace(1, 9, 50)
    specs = ["poly:2", "trig:2", "trig:0,period=3", "trig:1,period=1,input=log", "trig:1,period=3"]
    assert [basisgui.fit(x, np.sin(x), spec).period for spec in specs] == [None] * 4 + [3]


@pytest.mark.parametrize(
    ("typed", "days", "shown"),
    [
        ("1 week", 7, "1 week"),
        ("7 days", 7, "7 days"),
        ("24h", 1, "24 hours"),
        ("0.5", 0.5, "12 hours"),
        ("auto", 1, "1 day"),
    ],
)
def test_a_period_on_a_date_axis_has_a_unit(typed, days, shown):
    y = np.cos(TAU * np.arange(len(HOURS)) / (24 * days)) + noise(len(HOURS))
    fit = basisgui.fit(HOURS, y, f"trig:1,period={typed}")
    assert fit.period == days
    assert fit.name == f"Sine & cosine 1, period {shown}"
    assert fit.rmse < 0.11
    assert basisgui.fit(HOURS, y, fit.spec).mse == fit.mse


@pytest.mark.parametrize("period", ["1 year", "12 months", "365.2425", "auto"])
def test_harmonics_past_the_nyquist_frequency_are_left_out(period):
    fit = basisgui.fit(MONTHS, yearly(MONTHS) + noise(180), f"trig:12,period={period}")
    assert (fit.order, fit.terms) == (5, 11)
    assert fit.notes == ["The samples are too far apart for order 12, so order 5 is fitted."]

    between = MONTHS + 15
    assert fit.predict(between) == pytest.approx(yearly(between), abs=0.1)


def test_a_sweep_stops_at_the_last_resolved_harmonic():
    fits = basisgui.sweep(MONTHS, yearly(MONTHS) + noise(180), "trig,period=auto", range(8))
    assert [fit.order for fit in fits] == [0, 1, 2, 3, 4, 5, 5, 5]
    assert [len(fit.notes) for fit in fits] == [0] * 6 + [1, 1]
    assert {fit.period for fit in fits[1:]} == {365.25}


@pytest.mark.parametrize(
    ("inputs", "period", "cause"),
    [
        (np.arange(180.0), "1 year", "needs dates, and x holds plain numbers"),
        (MONTHS, "1", "too far apart to show a cycle of period 1 day"),
        (MONTHS, "often", "'often' is not a period"),
        (MONTHS, "-2 days", "greater than 0"),
        (noise(360).reshape(180, 2), "auto", "only with one input"),
    ],
)
def test_a_period_that_cannot_be_used_is_refused(inputs, period, cause):
    with pytest.raises(InputError, match=cause):
        basisgui.fit(inputs, noise(180), f"trig:1,period={period}")


def test_features_have_no_samples_to_find_a_period_in():
    with pytest.raises(InputError, match="only from samples"):
        basisgui.features([0, 1], "trig:1,period=auto")


@pytest.mark.parametrize("period", ["1", "auto"])
def test_an_automatic_order_on_monthly_co2_is_right_between_the_months(
    reference_data, capsys, period
):
    source = ["--data", str(reference_data / "co2_mm_mlo.txt"), "--inputs=3", "--output=4"]
    options = f"period={period},trend=2"
    assert main(["sweep", *source, f"--basis=trig,{options}", "--orders=0:12", "--json"]) == 0
    chosen = json.loads(capsys.readouterr().out)["selected"]
    assert chosen <= 5

    specs = [f"--basis=trig:{order},{options}" for order in (chosen, 12)]
    assert main(["fit", *source, *specs, "--at=2020", "--json"]) == 0
    for fit in json.loads(capsys.readouterr().out)["fits"]:
        assert fit["period"] == pytest.approx(1, abs=0.001)
        assert 411 < fit["at"][0] < 415


def test_a_list_of_dates_is_a_date_axis_too():
    fit = basisgui.fit(MONTHS.tolist(), yearly(MONTHS), "trig:1,period=1 year")
    assert fit.max_error < 1e-9


def test_a_smooth_fit_finds_a_weak_cycle_on_a_bent_trend():
    x = np.sort(np.random.default_rng(1).uniform(0.5, 10, 60))
    y = 3 * x / (2 + x) + 0.2 * np.sin(TAU * x / 1.7) + noise(60, size=0.03)
    y[20] += 1.5
    assert basisgui.fit(x, y, "smooth,period=auto").period == pytest.approx(1.7, rel=0.03)


def test_a_short_period_is_found_in_a_million_uneven_samples():
    rng = np.random.default_rng(0)
    x = np.arange(10**6) + rng.uniform(-0.3, 0.3, size=10**6)
    y = np.sin(2 * np.pi * x / 5) + 0.3 * rng.normal(size=10**6)
    assert basisgui.best(x, y).period == pytest.approx(5)
