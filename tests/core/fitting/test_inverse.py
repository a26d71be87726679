import json

import numpy as np
import pytest
from scipy import stats

import basisgui
from basisgui.cli.main import main
from basisgui.core.errors import InputError
from basisgui.core.readout.inverse import read_output_value
from tests.formulas import fit_formula

X = np.arange(10.0)
NOISE = np.random.RandomState(0).standard_normal(10)


def inputs(fit, value):
    return [solution.x for solution in fit.inverse(value)]


@pytest.mark.parametrize("value", [2, 10, 18.5])
def test_the_interval_of_a_line_is_fiellers(value):
    y = 1 + 2 * X + 0.5 * NOISE
    slope, constant = np.polyfit(X, y, 1)
    t2s2 = stats.t.ppf(0.975, 8) ** 2 * np.sum((y - constant - slope * X) ** 2) / 8
    d = value - y.mean()
    ends = np.roots([slope**2 - t2s2 / (10 * X.var()), -2 * slope * d, d**2 - 1.1 * t2s2])
    (solution,) = basisgui.fit(X, y, "poly:1").inverse(value)
    assert solution == pytest.approx([(value - constant) / slope, *(X.mean() + np.sort(ends))])


def test_a_slope_that_may_be_zero_sets_no_limit():
    (solution,) = basisgui.fit(X, NOISE, "poly:1").inverse(NOISE.mean())
    assert solution == (pytest.approx(4.5), -np.inf, np.inf)


@pytest.mark.parametrize(
    ("formula", "spec", "span", "value", "expected"),
    [
        ("sin(x)", "chebyshev:30", (0, 10), 0.5, np.pi / 6 * np.array([1, 5, 13, 17])),
        ("(x - 0.31234)²", "poly:2", (0, 1), 0, [0.31234]),
        ("(x - 0.31234)²", "poly:2", (0, 1), 1e-10, [0.31233, 0.31235]),
        ("x²", "poly:2", (0, 3), 9, [3]),
        ("x²", "poly:2", (0, 3), 10, []),
        ("log(x)", "poly:1,input=log", (1e-6, 1e3), np.log(1e-5), [1e-5]),
        ("1/(x - 0.5037)", "terms:1/(x - 0.5037)", (0, 1), 4, [0.7537]),
        ("x > 0.5", "tiles:2", (0, 1), 0.5, []),
        ("x > 0.5", "tiles:2", (0, 1), 1, [0.75]),
    ],
)
def test_every_solution_is_found_and_no_pole_or_jump(formula, spec, span, value, expected):
    found = inputs(fit_formula(formula, spec, *span), value)
    assert found == pytest.approx(expected, rel=1e-3 if "tiles" in spec else 1e-6)


def test_a_fit_without_intervals_gives_only_the_input():
    assert basisgui.fit(X, X, "poly:1,loss=max").inverse(2) == [(pytest.approx(2), None, None)]


def test_two_inputs_are_refused():
    with pytest.raises(InputError, match="one input"):
        fit_formula("x + y", "poly:1").inverse(1)


def test_columns_own_names_come_before_x_and_y():
    texts = ("1.5", "y=1.5", "x = 1.5", "f(x)=1.5")
    assert [read_output_value(text, ["Y (m)"], "x") for text in texts] == [None, None, 1.5, 1.5]
    with pytest.raises(InputError, match="neither"):
        read_output_value("q=1", ["x"], "y")


def test_the_command_line_lists_the_solutions_of_each_value(capsys):
    words = ["fit", "--formula", "x²", "--x", "-2:2", "--basis", "poly:2", "--inverse", "1", "-1"]
    main([*words, "--at", "y=4", "--json"])
    (fit,) = json.loads(capsys.readouterr().out)["fits"]
    found = [[round(each["x"], 9) for each in solutions] for solutions in fit["inverse"]]
    assert found == [[-1, 1], [], [-2, 2]]
    assert list(fit["inverse"][0][0]) == ["x", "low", "high"]
    main(words)
    assert "f = 1 at\n  x = -1\n  x = 1\nf = -1 nowhere" in capsys.readouterr().out


def test_the_weighted_r2_is_that_of_the_weighted_samples():
    sigma = np.where(X == 9, 100.0, 0.1)
    y = X + sigma * NOISE
    residuals = (y - np.polyval(np.polyfit(X, y, 1, w=1 / sigma), X)) / sigma
    deviations = (y - np.average(y, weights=sigma**-2)) / sigma
    fit = basisgui.fit(X, y, "poly:1", sigma=sigma)
    assert fit.weighted_r2 == pytest.approx(1 - np.sum(residuals**2) / np.sum(deviations**2))
    assert fit.r2 < 0.5 and basisgui.fit(X, y, "poly:1").weighted_r2 is None
