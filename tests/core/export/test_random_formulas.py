"""Random expression trees, exported and run in every language that runs."""

import math
import random

import numpy as np
import pytest

import basisgui
from basisgui import InputError
from basisgui.core.formula.functions import ARITY
from tests import engines

_OPERATORS = ("+", "-", "*", "/", "^", "<", "<=", ">", ">=", "==", "!=", "and", "or")
# Those that are written out in some language, and so could lose a bracket, come up more often.
_FUNCTIONS = (*ARITY, *("where", "sign", "mod", "round", "ceil", "cbrt", "expm1", "log1p") * 3)
_LEAVES = ("x", "x", "x", "y", "y", "0", "1", "2", "0.3", "(-1.5)", "pi")
_POINTS = np.random.default_rng(0).uniform(-2, 2, (8, 2)).round(6)


def random_formula(chance, depth):
    if depth == 0 or chance.random() < 0.1:
        return chance.choice(_LEAVES)
    parts = [random_formula(chance, depth - 1) for _ in range(3)]
    kind = chance.random()
    if kind < 0.1:
        return f"(-{parts[0]})"
    if kind < 0.5:
        return f"({parts[0]} {chance.choice(_OPERATORS)} {parts[1]})"
    name = chance.choice(_FUNCTIONS)
    return f"{name}({', '.join(parts[: ARITY[name][0]])})"


def fit_of(term, points):
    return basisgui.fit(points, 1 + np.cos(np.arange(len(points))), f"terms:1; {term}")


def run(language, folder, programs):
    if language == "python":
        with np.errstate(all="ignore"):
            return [engines.python_module(text)["f"](*points.T) for text, points in programs]
    engine = engines.run_spreadsheet if language == "excel" else engines.run_c
    return engine(folder, programs)


@pytest.fixture(scope="module")
def random_fits():
    chance, fits = random.Random(0), []
    while len(fits) < 200:
        try:
            fit = fit_of(random_formula(chance, depth=chance.randint(2, 4)), _POINTS)
        except InputError:
            # It is undefined at one of the points.
            continue
        if fit.rank == 2:
            fits.append(fit)
    return fits


@pytest.mark.parametrize("language", ["python", "c", "c-float", "excel"])
def test_random_trees_compute_the_fit_or_say_how_far_off_they_are(random_fits, language, tmp_path):
    codes = [fit.code(language) for fit in random_fits]
    outputs = run(language, tmp_path, [(code.text, _POINTS) for code in codes])
    tolerance = 1e-3 if language == "c-float" else 1e-9
    excused = 0
    for fit, code, values in zip(random_fits, codes, outputs, strict=True):
        error = np.nan_to_num(np.abs(values - fit.predict(_POINTS)), nan=np.inf).max()
        assert error <= max(tolerance, 1.01 * code.deviation), code.text
        excused += error > tolerance
    assert excused <= {"python": 0, "c": 0}.get(language, 4)


@pytest.mark.parametrize("language", ["python", "c", "excel"])
@pytest.mark.parametrize(
    ("term", "function"),
    [
        ("sign(where(x<0, 2x, x+3))", lambda x: -1 if x < 0 else 1),
        ("mod(where(x<0, 2x, x+3), 0.75)", lambda x: (2 * x if x < 0 else x + 3) % 0.75),
        ("x + x^0", lambda x: x + 1),
        ("abs(x)^x", lambda x: abs(x) ** x),
        ("atan2(x, x^2)", lambda x: math.atan2(x, x**2)),
        ("round(5x)", lambda x: round(5 * x)),
        ("mod(10x, 3)", lambda x: 10 * x % 3),
        ("floor(10x) + ceil(5x)", lambda x: math.floor(10 * x) + math.ceil(5 * x)),
        ("floor(100 min(abs(x), 1))", lambda x: math.floor(100 * min(abs(x), 1))),
    ],
)
def test_steps_and_special_points_are_right(language, term, function, tmp_path):
    x = np.arange(-20, 21) / 10
    y = np.array([function(value) for value in x.tolist()], float)
    code = basisgui.fit(x, y, f"terms:1; {term}").code(language)
    (values,) = run(language, tmp_path, [(code.text, x[:, None])])
    np.testing.assert_allclose(values, y, atol=1e-12)
    assert code.deviation < 1e-12


def test_mod_in_c_keeps_a_tiny_negative_number_at_the_top_of_its_range(tmp_path):
    x = np.array([-1e-20, 0.25, 1.5])
    code = basisgui.fit(x, x % 1, "terms:mod(x, 1)").code("c")
    np.testing.assert_allclose(run("c", tmp_path, [(code.text, x[:, None])])[0], [1, 0.25, 0.5])


@pytest.mark.parametrize(
    "term",
    [
        *("mod(x, 0.1)", "mod(x, -0.2)", "floor(x/0.1)", "trunc(x/0.1)", "round(x/0.2)"),
        *("3x > 0.3", "sign(3x - 0.3)", "atan2(-x, -1)", "exp(-1/x^2)"),
    ],
)
def test_where_a_spreadsheet_takes_the_other_side_of_a_step_the_deviation_says_so(term, tmp_path):
    x = np.arange(-10, 11) / 10
    fit = basisgui.fit(x, np.cos(7 * x + 1), f"terms:1; {term}")
    code = fit.code("excel")
    (values,) = run("excel", tmp_path, [(code.text, x[:, None])])
    error = np.nan_to_num(np.abs(values - fit.predict(x)), nan=np.inf).max()
    assert error > 1e-3
    assert code.deviation == pytest.approx(error)
