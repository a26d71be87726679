"""What is said about residuals, against scipy's statistics and against faults that are planted."""

import numpy as np
import pytest
from scipy import signal, stats

import basisgui
from basisgui.core.fitting.results.diagnostics import Diagnostics

FINE = "look like independent, normal noise"


def diagnosed(x, y, spec="poly:1", **options):
    return Diagnostics(basisgui.fit(x, y, spec, **options))


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_the_statistics_are_scipys():
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, 90)
    y = x + random.gamma(2, size=90)
    found = diagnosed(x, y)
    residuals = (y - np.polyval(np.polyfit(x, y, 1), x))[np.argsort(x)]
    assert found.anderson_darling == pytest.approx(stats.anderson(residuals).statistic)
    products = signal.correlate(residuals, residuals)[89:]
    assert found.autocorrelations == pytest.approx(products[1:31] / products[0])
    assert found.normal_scores == pytest.approx(stats.probplot(residuals, fit=False)[0], abs=0.04)


def test_lack_of_a_constant_is_the_analysis_of_variance():
    random = np.random.default_rng(1)
    groups = [random.normal(mean, 1, count) for mean, count in ((0, 4), (1, 7), (0.5, 3), (2, 5))]
    x = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], list(map(len, groups)), axis=0)
    mixed = random.permutation(len(x))
    test = diagnosed(x[mixed], np.concatenate(groups)[mixed], "poly:0").lack_of_fit
    assert (test.f, test.p) == pytest.approx(tuple(stats.f_oneway(*groups)))


def test_lack_of_fit_compares_the_weighted_fit_with_a_mean_for_each_input():
    random = np.random.default_rng(2)
    x, sigma = np.repeat(np.arange(6.0), 3), random.uniform(0.1, 0.5, 18)
    y = x + 0.1 * x**2 + sigma * random.normal(size=18)
    line, means = (
        np.linalg.lstsq(design / sigma[:, None], y / sigma)[1][0]
        for design in (np.vander(x, 2), np.eye(6)[x.astype(int)])
    )
    f = ((line - means) / 4) / (means / 12)
    test = diagnosed(x, y, sigma=sigma).lack_of_fit
    assert tuple(test) == pytest.approx((f, 4, 12, stats.f.sf(f, 4, 12)))


def test_there_is_no_test_without_true_repeats():
    x = np.arange(10.0)
    assert diagnosed(x, np.sin(x)).lack_of_fit is None
    assert diagnosed(np.tile(x, 2), np.tile(np.sin(x), 2)).lack_of_fit is None


X = np.linspace(1, 10, 300)


@pytest.mark.parametrize(
    ("errors", "words"),
    [
        (lambda random: random.normal(size=300), FINE),
        (lambda random: random.normal(size=300) + 2 * np.sin(X), "Neighbouring"),
        (lambda random: random.normal(size=300) + np.tile([2, -2, 0], 100), "repeat every"),
        (lambda random: random.normal(size=300) * X / 5, "grow with the value"),
        (lambda random: random.normal(size=300) + 12 * (np.arange(300) == 99), "far larger"),
        (lambda random: random.gamma(3, size=300), "skewed"),
        (lambda random: random.uniform(size=300), "lighter tails"),
        (lambda random: np.zeros(300), "round-off"),
    ],
)
def test_the_sentence_names_the_fault(errors, words):
    random = np.random.default_rng(3)
    sentences = [diagnosed(X, 3 * X + errors(random)).sentence for _ in range(40)]
    assert sum(words in sentence for sentence in sentences) >= 34


def test_residuals_are_judged_on_the_scale_of_the_fit():
    y = np.exp(X + np.random.default_rng(4).normal(0, 0.1, 300))
    assert FINE in diagnosed(X, y, "poly:1,output=log").sentence
