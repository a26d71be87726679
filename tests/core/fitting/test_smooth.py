"""The smooth family, against dense Gaussian-process algebra, scipy's splines and known truths."""

import pickle

import numpy as np
import pytest
from scipy.interpolate import CubicSpline
from scipy.optimize import approx_fprime
from scipy.special import logsumexp

import basisgui
from basisgui import InputError
from basisgui.core.bases.natural import NaturalSplines
from basisgui.core.data.places import place_numbers, places_of
from basisgui.core.data.samples import Scatter
from basisgui.core.fitting.smooth import tuning
from basisgui.core.fitting.smooth.averaging import Normal, Prior, average
from basisgui.core.linalg.evidence import log_likelihood
from tests import engines


def table(truth, rows, noise, dimension=1, seed=0):
    rng = np.random.default_rng(seed)
    inputs = rng.random((rows, dimension))
    return inputs, truth(*inputs.T) + noise * rng.normal(size=rows)


def rms_error(fit, truth):
    low, high = np.array(fit.domain).T
    points = np.random.default_rng(9).uniform(low, high, (2000, len(low)))
    return np.sqrt(np.mean((fit.predict(points) - truth(*points.T)) ** 2))


def test_natural_splines_are_scipys_inside_and_straight_outside():
    rng = np.random.default_rng(0)
    knots, values, u = np.sort(rng.random(9)), rng.normal(size=9), np.linspace(-1, 2, 200)
    oracle, inside = CubicSpline(knots, values, bc_type="natural"), u.clip(knots[0], knots[-1])
    expected = oracle(inside) + oracle(inside, 1) * (u - inside)
    assert NaturalSplines(knots).at(values, u) == pytest.approx(expected)
    assert NaturalSplines(knots).rows(u) @ values == pytest.approx(expected)


def test_the_average_over_strengths_is_that_of_dense_gaussian_processes():
    inputs, values = table(lambda x: np.sin(5 * x), 15, 0.1)
    places = places_of(Scatter((inputs[:, 0],), values))
    design = np.cos(np.outer(places.units[0], np.arange(1, 7)))
    design -= design.mean(axis=0)
    root, y = np.diag(0.5 ** np.arange(6)), places.values
    normal = Normal(gram=design.T @ design, moments=y @ design, squares=y @ y, free_count=1)
    posterior = average(places, normal, [Prior(root, log_chance=0)])

    logs, means = [], []
    for ratio in posterior.ratios[:30]:
        kernel = ratio * design @ root**2 @ design.T
        inverse = np.linalg.inv(np.eye(15) + kernel)
        prior = ((inverse.trace() - 1) / 15) ** 2 / (1 + (np.log(ratio) / 5) ** 2)
        likelihood = log_likelihood(places, y @ inverse @ y) + np.linalg.slogdet(inverse)[1] / 2
        logs.append(np.log(prior) + likelihood)
        means.append(kernel @ inverse @ y)
    expected = np.exp(logs - logsumexp(logs)) @ means
    assert design @ posterior.weights == pytest.approx(expected, abs=1e-5)


def test_the_gradient_that_tuning_climbs_is_that_of_the_likelihood():
    inputs, values = table(lambda x, y: np.sin(4 * x * y), 25, 0.1, dimension=2)
    terms = tuning._Terms(places_of(Scatter(tuple(inputs.T), values)))
    logs = np.random.default_rng(0).normal(size=9)

    def state(logs):
        return tuning._State(terms, tuning.Settings(logs))

    expected = approx_fprime(logs, lambda logs: state(logs).log_likelihood, 1e-6)
    assert state(logs).slopes()[0] == pytest.approx(expected, abs=1e-4)


def test_tight_clusters_are_one_place_but_chance_neighbours_are_not():
    rng = np.random.default_rng(0)
    setpoint = np.repeat(np.arange(6), 5)
    assert place_numbers([setpoint + 0.005 * rng.normal(size=30)]).tolist() == setpoint.tolist()
    for x in (rng.random(40), np.geomspace(1, 1e6, 40), np.linspace(0, 1, 1000)):
        assert len(set(place_numbers([x]))) == len(x)


@pytest.mark.parametrize(
    ("truth", "rows", "noise", "terms"),
    [
        (lambda x: 3 * x, 50, 0.1, 4),
        (lambda x: np.sin(7 * x), 50, 1e-5, 50),
        (lambda x: np.sin(150 * x), 900, 0.1, 120),
        (lambda x: x + np.exp(-((x - 0.7) ** 2) / 1e-4), 600, 0.02, 30),
        (lambda x: np.sin(7 * x), 100_000, 0.1, 25),
    ],
)
def test_a_curve_is_as_accurate_as_so_many_right_terms_would_be(truth, rows, noise, terms):
    fit = basisgui.fit(*table(truth, rows, noise), "smooth")
    assert rms_error(fit, truth) < noise * np.sqrt(terms / rows)


@pytest.mark.parametrize("rows", [120, 3000])
def test_each_input_gets_its_own_smoothness(rows):
    def truth(a, b, *idle):
        return np.sin(9 * a) * (1 + b)

    fit = basisgui.fit(*table(truth, rows, 0.05, dimension=5), "smooth")
    assert rms_error(fit, truth) < 0.05 * np.sqrt(50 / rows)


def test_copies_of_the_rows_do_not_make_the_curve_follow_the_noise():
    inputs, values = table(lambda x: np.sin(6 * x), 25, 0.2)
    once = basisgui.fit(inputs, values, "smooth")
    thrice = basisgui.fit(np.tile(inputs, (3, 1)), np.tile(values, 3), "smooth")
    assert thrice.predict(inputs) == pytest.approx(once.predict(inputs), abs=0.03)
    assert thrice.expected_error == pytest.approx(once.expected_error, rel=0.05)


@pytest.mark.parametrize("dimension", [1, 2])
def test_bands_cover_the_truth_and_widen_away_from_the_samples(dimension):
    def truth(x, y=0.5):
        return np.sin(6 * x) * np.cos(2 * y)

    covered = []
    for seed in range(25):
        fit = basisgui.fit(*table(truth, 50, 0.1, dimension, seed), "smooth")
        points = np.random.default_rng(seed + 99).random((100, dimension))
        low, high = fit.bands(points).confidence
        covered.append((low <= truth(*points.T)) & (truth(*points.T) <= high))
    assert 0.9 <= np.mean(covered) <= 0.99
    inside, outside = fit.interval(np.outer([0.5, 1.5], np.ones(dimension))).confidence
    assert outside > 5 * inside


def test_outside_the_samples_a_curve_keeps_its_trend_and_not_its_wiggles():
    fit = basisgui.fit(*table(lambda x: 5 * x + 0.3 * np.sin(40 * x), 200, 0.05), "smooth")
    assert fit.predict([-2, 3]) == pytest.approx([-10, 15], abs=2)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "truth",
    [lambda x: np.exp(-5 * x), lambda x: np.tanh(8 * x - 4), lambda x: abs(x - 0.3), np.log1p],
    ids=["decay", "logistic", "kink", "saturation"],
)
def test_outside_the_samples_a_curve_goes_on_as_it_ends(truth, seed):
    x, beyond = np.linspace(0, 1, 40), np.array([1.1, 1.25, 1.5])
    span = np.ptp(truth(x))
    noise = 0.01 * span * np.random.default_rng(seed).normal(size=40)
    fit = basisgui.fit(x, truth(x) + noise, "smooth")
    assert (np.abs(fit.predict(beyond) - truth(beyond)) < 0.7 * span * (beyond - 1)).all()


def test_a_period_adds_the_harmonics_that_earn_their_place():
    def truth(x):
        return np.tanh(8 * x - 4) + np.sin(40 * np.pi * x) + 0.3 * np.cos(120 * np.pi * x)

    fit = basisgui.fit(*table(truth, 400, 0.05), "smooth,period=0.05")
    assert fit.labels[-2:] == ["cos(6πx/0.05)", "sin(6πx/0.05)"]
    assert fit.weights[-6:] == pytest.approx([0, 1, 0, 0, 0.3, 0], abs=0.015)


@pytest.mark.parametrize(
    ("spec", "dimension", "cause"),
    [
        ("smooth,ridge=1", 1, "takes no ridge"),
        ("smooth,sparse=true", 1, "no list of terms"),
        ("smooth,period=0.1", 2, "only with one input"),
        ("smooth,period=50", 1, "period of 50"),
    ],
)
def test_options_that_make_no_sense_are_refused(spec, dimension, cause):
    with pytest.raises(InputError, match=cause):
        basisgui.fit(*table(lambda x, *_: x, 30, 0.1, dimension), spec)


EXPORTED = [
    ("smooth", table(lambda x: 2 + np.exp(-200 * (x - 0.3) ** 2), 150, 0.02)),
    ("smooth,input=log,output=log", table(lambda x: 2 + np.sin(9 * x), 40, 0.02)),
    ("smooth,period=0.1", table(lambda x: x**3 + np.sin(20 * np.pi * x), 200, 0.05)),
    ("smooth", table(lambda x, y: np.sin(3 * x * y), 40, 0.05, dimension=2)),
    ("legendre:12,sparse=true", table(lambda x, y: np.sin(9 * x) * y, 90, 0.01, dimension=2)),
    ("poly:5,sparse=true", table(lambda x, y: x**4 - x * y, 50, 0.01, dimension=2)),
    ("spline:8,sparse=true", table(lambda x: np.maximum(x - 0.7, 0), 60, 0.01)),
]


def test_exports_compute_what_the_fit_does_inside_and_outside(tmp_path):
    fits = [basisgui.fit(*samples, spec) for spec, samples in EXPORTED]
    points = [np.random.default_rng(1).uniform(0.01, 1.3, (20, len(f.domain))) for f in fits]
    pairs = list(zip(fits, points, strict=True))
    in_c = engines.run_c(tmp_path, [(fit.export("c"), at) for fit, at in pairs])
    in_cells = engines.run_spreadsheet(tmp_path, [(fit.export("excel"), at) for fit, at in pairs])
    for (fit, at), from_c, from_cells in zip(pairs, in_c, in_cells, strict=True):
        expected = pytest.approx(fit.predict(at), rel=1e-7, abs=1e-7)
        assert engines.python_module(fit.export("python"))["f"](*at.T) == expected
        assert from_c == expected
        assert from_cells == expected
        assert fit.export("latex")


def test_a_surface_of_twenty_inputs_is_exported():
    inputs, values = table(lambda *x: np.sin(3 * x[2] * x[17]) + x[9], 80, 0.05, dimension=20)
    fit = basisgui.fit(inputs, values, "smooth")
    exported = engines.python_module(fit.export("python"))["f"]
    assert exported(*inputs.T) == pytest.approx(fit.predict(inputs), abs=1e-8)


@pytest.mark.parametrize(("spec", "samples"), EXPORTED[:1] + EXPORTED[2:4])
def test_a_smooth_fit_keeps_its_bands_when_pickled(spec, samples):
    fit, points = basisgui.fit(*samples, spec), 2 * samples[0]
    assert np.array_equal(pickle.loads(pickle.dumps(fit)).bands(points), fit.bands(points))


def test_several_narrow_peaks_are_resolved():
    x = np.linspace(10, 80, 2500)
    truth = 50 + sum(800 / (1 + ((x - centre) / 0.11) ** 2) for centre in (18, 31, 44, 58, 72))
    fit = basisgui.fit(x, truth + 5 * np.random.default_rng(0).normal(size=2500), "smooth")
    assert np.sqrt(np.mean((fit.predict(x) - truth) ** 2)) < 7
