from dataclasses import replace

import numpy as np
import pytest

from basisgui.core.fitting.bias_variance import Noise, decompose
from basisgui.core.fitting.method import parse_method
from basisgui.core.fitting.procedure import fit_method
from tests import oracles
from tests.formulas import fit_formula

NOISE = Noise(deviation=0.2, seed=0, draws=50)


def test_bias_and_variance_are_those_of_the_smoother_matrix():
    parts = decompose(fit_formula("x^2", "poly:1", points=10, noise=0.2), NOISE, "stable")
    x, (fine,) = np.linspace(0, 1, 10), parts.points
    smoother = oracles.features(fine, "poly:1") @ np.linalg.pinv(oracles.features(x, "poly:1"))
    assert parts.bias_squared == pytest.approx(np.mean((smoother @ x**2 - fine**2) ** 2))
    assert parts.variance == pytest.approx(0.04 * np.mean((smoother**2).sum(axis=1)))


@pytest.mark.parametrize(
    ("formula", "spec", "points"),
    [
        ("sin(6x)", "rbf:24,ridge=0.1", 12),
        ("sin(6x)", "legendre:40", 12),
        ("sin(6x)", "legendre:11", 12),
        ("sin(6x)", "tiles:9", 12),
        ("sin(6x)", "poly:2,input=sqrt", 12),
        ("sin(3x)y", "poly:3", 4),
    ],
)
def test_the_exact_moments_agree_with_refitting_one_sample_at_a_time(formula, spec, points):
    fit = fit_formula(formula, spec, points=points, noise=0.2, placement="random")
    parts = decompose(fit, NOISE, "stable")

    def refitted(values):
        dataset = replace(fit.dataset, fitted=replace(fit.samples, values=values))
        return fit_method(parse_method(spec), dataset).model.at(parts.points)

    truth = fit.dataset.observations.truth
    responses = np.array([refitted(unit) for unit in np.eye(fit.samples.count)])
    mean = refitted(truth(fit.samples.coordinates))
    assert parts.variance == pytest.approx(0.04 * (responses**2).sum(axis=0).mean(), rel=1e-5)
    assert parts.bias_squared == pytest.approx(np.mean((mean - truth(parts.points)) ** 2), rel=1e-3)


@pytest.mark.parametrize("solver", ["stable", "normal"])
def test_a_cubic_has_no_bias_from_order_3_on(solver):
    biases = [
        decompose(fit_formula("x^3", f"poly:{n}", -5, 5, points=20, noise=0.2), NOISE, solver)[0]
        for n in range(2, 8)
    ]
    assert biases[0] > 1
    assert biases[1:] == [0] * 5


def test_a_typed_model_is_refitted_to_each_draw():
    line = decompose(fit_formula("x^2", "poly:1", points=10, noise=0.2), NOISE, "stable")
    typed = decompose(fit_formula("x^2", "model:a+b*x", points=10, noise=0.2), NOISE, "stable")
    assert typed.bias_squared == pytest.approx(line.bias_squared, rel=1e-4)
    assert typed.variance == pytest.approx(line.variance, rel=0.35)
