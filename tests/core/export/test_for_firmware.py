"""Code without pow, splines by table, and a header whose error is that of the compiled code."""

import re

import numpy as np
import pytest

import basisgui
from basisgui.core.formula.operations import Operations, count_operations
from basisgui.core.formula.reading import read_formula
from tests import engines
from tests.formulas import fit_formula


def body(code):
    return code.partition("#include")[2]


def stated_error(code):
    return float(re.search(r"as written here: (\S+)\.\n", code)[1])


@pytest.mark.parametrize(
    ("spec", "multiplications"),
    [
        ("poly:9,parity=odd", 6),
        ("chebyshev:8,parity=even", 5),
        ("terms:x; x^3; x^5; x^7; x^9", 6),
        ("terms:1; x; x^2; x^3", 3),
        ("terms:1; log(x); log(x)^3", 3),
        ("terms:x^8; x^-2", 5),
        ("model:(a + b*x + c*x^2)/(1 + d*x^2)", 4),
        ("rational:5,denominator=4,parity=odd,loss=max", 6),
    ],
)
def test_powers_are_nested_products(spec, multiplications, tmp_path):
    fit = fit_formula("atan(x)", spec, 0.25, 1)
    code, points = fit.export("c"), np.linspace(0.25, 1, 7)[:, None]
    assert "pow" not in body(code)
    assert body(code).count("*") == multiplications
    (values,) = engines.run_c(tmp_path, [(code, points)])
    np.testing.assert_allclose(values, fit.predict(points), rtol=1e-13)


@pytest.mark.parametrize(
    ("formula", "spec"), [("abs(x)", "poly:40,parity=even"), ("tanh(4x)", "poly:43,parity=odd")]
)
def test_a_symmetric_polynomial_of_high_degree_takes_one_step_for_each_term(formula, spec):
    fit = fit_formula(formula, f"{spec},loss=max", -1, 1)
    assert fit.operations.multiplications <= fit.terms + 2
    assert fit.code("python").deviation < 1e-13


@pytest.mark.parametrize(
    ("spec", "dimension"),
    [("spline:200", 1), ("spline:9,degree=1", 1), ("smooth", 1), ("spline:9,degree=2", 2)],
)
@pytest.mark.parametrize("digits", [None, 15])
def test_a_spline_of_many_pieces_is_a_table(spec, dimension, digits, tmp_path):
    random = np.random.default_rng(0)
    samples = random.uniform(2, 5, (1500, dimension))
    fit = basisgui.fit(samples, np.sin(5 * samples.sum(axis=1)), spec)
    ends = np.array(fit.domain).T
    points = np.vstack([samples[:40], ends, ends + np.array([[-0.01], [0.01]])])
    c, python = fit.export("c", digits), fit.export("python", digits)
    assert "static const double" in c and "?" not in body(c)
    for values in (
        *engines.run_c(tmp_path, [(c, points)]),
        engines.python_module(python)["f"](*points.T),
    ):
        np.testing.assert_allclose(values, fit.predict(points), atol=1e-11)
    assert np.isnan(engines.python_module(python)["f"](*[np.nan] * dimension))


@pytest.mark.parametrize(
    ("name", "low", "high", "spec"),
    [
        ("sin", 0, 1.5, "poly:7,parity=odd,relative=true"),
        ("exp", 0, 1, "poly:9"),
        ("log", 0.75, 1.5, "poly:7,relative=true"),
        ("sqrt", 1, 4, "spline:12"),
    ],
)
def test_the_header_gives_the_error_of_the_compiled_code(name, low, high, spec, tmp_path):
    fit = fit_formula(f"{name}(x)", f"{spec},loss=max", low, high)
    x = np.linspace(low, high, 1501)[1:].astype(np.float32).astype(float)
    x = x[x != 1]
    wanted = getattr(np, name)(x)
    codes = [fit.export("c-float"), fit.export("c")]
    outputs = engines.run_c(tmp_path, [(code, x[:, None]) for code in codes])
    for code, values, slack in zip(codes, outputs, (1.5, 1.02), strict=True):
        error = np.abs((values - wanted) / (wanted if "relative" in spec else 1)).max()
        assert error <= stated_error(code) <= slack * error
        assert f"x runs from {low} to {high}" in code


def test_for_a_table_the_header_gives_the_error_at_the_samples():
    fit = basisgui.fit([0, 1, 2, 3], [0, 1, 0, 1], "poly:0")
    assert "Largest error at the samples, as written here: 0.5." in fit.export("python")


@pytest.mark.parametrize(
    ("formula", "wanted"),
    [
        ("1 + x*(2 - 3x)", Operations(additions=2, multiplications=2)),
        ("sin(2pi*x)/x", Operations(multiplications=1, divisions=1, calls=1)),
        ("where(x < 0, x + 1, 2x*x)", Operations(multiplications=2, comparisons=1)),
    ],
)
def test_operations_are_counted_along_the_costliest_path(formula, wanted):
    assert count_operations(read_formula(formula)) == wanted


@pytest.mark.filterwarnings("error")
def test_a_range_that_a_float_rounds_out_of_the_formulas_domain_has_no_stated_error():
    # The nearest float to every input is 1, where the root is not real.
    fit = fit_formula("sqrt(x-1.00000001)", "poly:1", low=1.00000002, high=1.00000003)
    assert "could not be measured in this precision" in fit.export("c-float")
