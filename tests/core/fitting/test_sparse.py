"""Sparse selection finds the terms that a table was made of, and fits them by least squares."""

import numpy as np
import pytest

import basisgui
from tests import engines


def table(truth, rows, noise, dimension=1, seed=0):
    rng = np.random.default_rng(seed)
    inputs = rng.uniform(-1, 1, (rows, dimension))
    return inputs, truth(*inputs.T) + noise * rng.normal(size=rows)


@pytest.mark.parametrize("seed", range(5))
def test_three_terms_are_found_among_more_than_there_are_samples(seed):
    inputs, values = table(lambda *x: 2 * x[1] - 3 * x[4] * x[6] + x[2] ** 3, 50, 0.02, 8, seed)
    fit = basisgui.fit(inputs, values, "poly:4,sparse=true")
    assert fit.labels == ["1", "x2", "x5·x7", "x3³"]
    x = inputs.T
    design = np.column_stack([np.ones(50), x[1], x[4] * x[6], x[2] ** 3])
    assert fit.weights == pytest.approx(np.linalg.lstsq(design, values)[0])


@pytest.mark.parametrize(
    ("spec", "truth", "labels"),
    [
        ("poly:9", lambda x: 1 + x**7 - x, ["1", "x", "x⁷"]),
        ("terms:x; exp(x); sin(5x); x^2", lambda x: 2 * np.exp(x), ["exp(x)"]),
        ("trig:9,period=2", lambda x: np.sin(6 * np.pi * x), ["1", "sin(12πx/2)"]),
        ("poly:9", np.zeros_like, ["1"]),
    ],
)
@pytest.mark.parametrize("noise", [0, 0.01])
def test_any_list_of_terms_can_be_thinned(spec, truth, labels, noise):
    assert basisgui.fit(*table(truth, 80, noise), f"{spec},sparse=true").labels == labels


def test_far_from_zero_the_powers_are_those_of_the_centred_input():
    x = np.linspace(-1, 1, 40)
    fit = basisgui.fit(x + 1e6, 2 + x**5, "poly:8,sparse=true")
    assert fit.labels == ["1", "(2u−1)⁵"]
    assert fit.weights == pytest.approx([2, 1])


def test_a_sweep_chooses_afresh_at_each_order():
    inputs, values = table(lambda x: x**4, 40, 0.001)
    low, high = basisgui.sweep(inputs, values, "poly,sparse=true", [1, 6])
    assert (low.spec, low.labels) == ("poly:1,sparse=true", ["1"])
    assert (high.spec, high.labels) == ("poly:6,sparse=true", ["1", "x⁴"])


@pytest.mark.parametrize("basis", ["poly:3", "poly:3,centered=true", "legendre:3", "spline:3"])
@pytest.mark.parametrize("low", [-0.5, 1])
def test_sparse_odd_terms_are_exported_as_they_were_fitted(basis, low):
    rng = np.random.default_rng(0)
    points = low + 3 * rng.random((60, 2))
    values = points[:, 0] ** 3 + points[:, 1] + 0.01 * rng.normal(size=60)
    fit = basisgui.fit(points, values, f"{basis},parity=odd,sparse=true")
    exported = engines.python_module(fit.export())["f"]
    np.testing.assert_allclose(exported(*points.T), fit.predict(points), atol=1e-8)
