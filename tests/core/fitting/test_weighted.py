"""The weighted loss, on noise whose size is known at every sample."""

import numpy as np
import pytest

import basisgui

X = np.linspace(0, 10, 400)
# Each has a truth, the deviation of its noise, and a spec that can express the truth.
UNEVEN = {
    "along the input": (np.sin(X), 0.02 * np.exp(0.35 * X), "smooth"),
    "as a share of the value": (1 + 3 * X, 0.1 * (1 + 3 * X), "poly:1"),
    "as counts do": (5 + 40 * (X - 4) ** 2, np.sqrt(5 + 40 * (X - 4) ** 2), "poly:2"),
    "evenly, under a log": (50 * np.exp(-0.3 * X), np.full(400, 0.2), "poly:1,output=log"),
}


def drawn(truth, deviations, seed=0):
    return truth + deviations * np.random.default_rng(seed).normal(size=len(truth))


@pytest.mark.parametrize("name", UNEVEN)
def test_the_prediction_band_is_as_wide_as_the_noise_at_each_place(name):
    truth, deviations, spec = UNEVEN[name]
    fit = basisgui.fit(X, drawn(truth, deviations), f"{spec},loss=weighted")
    low, high = fit.bands(X).prediction
    ratios = (high - low) / 2 / (1.96 * deviations)
    assert np.quantile(ratios, [0.02, 0.98]) == pytest.approx(1, rel=0.35)


def test_it_is_nearly_as_precise_as_a_fit_that_is_told_the_noise():
    truth, deviations, _ = UNEVEN["as a share of the value"]
    errors = []
    for seed in range(30):
        y = drawn(truth, deviations, seed)
        found = basisgui.fit(X, y, "poly:1,loss=weighted").weights[0]
        errors.append([found, np.polyfit(X, y, 1, w=1 / deviations)[1], np.polyfit(X, y, 1)[1]])
    weighted, told, unweighted = np.sqrt(np.mean((np.array(errors) - 1) ** 2, axis=0))
    assert weighted < 1.2 * told < unweighted / 2


@pytest.mark.parametrize("noise", [0, 0.3])
def test_even_noise_gives_least_squares(noise):
    y = drawn(2 - X, noise)
    fit = basisgui.fit(X, y, "poly:1,loss=weighted")
    assert fit.weights == pytest.approx(np.polyfit(X, y, 1)[::-1], rel=1e-10)


def test_the_expected_error_is_that_of_new_measurements():
    truth, deviations, spec = UNEVEN["along the input"]
    fits = [basisgui.fit(X, drawn(truth, deviations, s), f"{spec},loss=weighted") for s in range(8)]
    measured = np.mean([(fit.predict(X) - truth) ** 2 + deviations**2 for fit in fits])
    assert np.mean([fit.expected_error**2 for fit in fits]) == pytest.approx(measured, rel=0.15)


def test_values_that_are_rounded_alike_are_not_taken_for_precise():
    y = np.round(2 * (1 - np.exp(-X)) + 0.02 * np.random.default_rng(0).normal(size=400), 1)
    low, high = basisgui.fit(X, y, "smooth,loss=weighted").bands(X).prediction
    assert np.min(high - low) > 0.05
