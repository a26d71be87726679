import re
from dataclasses import replace

import numpy as np
import pytest

import basisgui
from basisgui import InputError
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.data.dataset import split
from basisgui.core.data.domain import UNIT
from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.data.variable import Variable
from basisgui.core.fitting.method import parse_method
from basisgui.core.fitting.procedure import fit_method
from basisgui.core.formula.functions import ARITY
from tests import engines, oracles

DOMAINS = {"years": (1990, 35), "timestamps": (1.8e9 + 0.1234567, 300)}


def _case(spec, domain, dimension, count=150):
    random, (low, width) = np.random.default_rng(0), DOMAINS[domain]
    u = random.random((count, dimension))
    points = [low, -3][:dimension] + u * width
    values = 100 + 10 * np.sin(3 * u.sum(axis=1)) + random.normal(size=count)
    fit = basisgui.fit(points, values, spec.replace("period=0.7", f"period={width / 3:g}"))
    # Sixteenths are the same number in binary and in a spreadsheet file's decimals.
    return fit, np.round(16 * points[:6]) / 16


def _typed_case(name):
    """Each function that can be typed, on both sides of its kinks."""
    arguments = ["x", "x, y", "x > y, x, -y"][ARITY[name][0] - 1]
    points = np.array(
        [[-2.5, 1.5], [-0.5, -0.7], [0, 1], [0.5, -2], [0.3, 0.2], [1.5, 0.4], [2.5, 3]]
    )
    spec = f"terms:1; -{name}({arguments})^2; {name}({arguments})"
    every = parse_basis(spec).design(((0, 1),) * 2).columns(list(points.T))
    points = points[np.isfinite(every).all(axis=0) & (np.abs(every) < 1e6).all(axis=0)]
    return basisgui.fit(points, points[:, 0] ** 3 + 1, spec, ridge=1e-3), points


@pytest.fixture(scope="module")
def cases():
    found = [_case(s, d, k) for s in oracles.SPECS for d in DOMAINS for k in (1, 2)]
    found += [
        _case(spec, "years", 1, 400) for spec in ("poly:0", "poly:20", "legendre:45", "spline:30")
    ]
    found += [_case(f"spline:{n}", "years", 2, 400) for n in (1, 4, "5,degree=2", "2,degree=0")]
    found += [
        _case("terms:1; x^6/1e19; (x > 2000) + (x > 2010); x < 2000 or y > 0; 2^-y", "years", 2)
    ]
    return found + [_typed_case(name) for name in ARITY]


def assert_all_reproduce(cases, outputs, tolerance=1e-9):
    for (fit, points), values in zip(cases, outputs, strict=True):
        expected = fit.predict(points)
        assert np.abs(values - expected).max() <= tolerance * max(
            1, np.abs(expected).max() / 100
        ), fit


def test_python_reproduces_every_fit(cases):
    modules = [engines.python_module(fit.code("python").text) for fit, _ in cases]
    with np.errstate(all="ignore"):
        outputs = [m["f"](*points.T) for m, (_, points) in zip(modules, cases, strict=True)]
    assert_all_reproduce(cases, outputs)


def test_c_compiles_without_a_warning_and_reproduces_every_fit(cases, tmp_path):
    programs = [(fit.code("c").text, points) for fit, points in cases]
    assert_all_reproduce(cases, engines.run_c(tmp_path, programs))


def test_a_spreadsheet_reproduces_every_fit(cases, tmp_path):
    formulas = [(fit.code("excel").text, points) for fit, points in cases]
    assert_all_reproduce(cases, engines.run_spreadsheet(tmp_path, formulas))
    digits = re.findall(r"[1-9]\d*", " ".join(text for text, _ in formulas).replace(".", ""))
    assert max(map(len, digits)) == 15


def test_c_in_float_is_as_far_off_as_it_says(tmp_path):
    fit, points = _case("spline:4", "years", 1)
    code = fit.code("c-float")
    (values,) = engines.run_c(tmp_path, [(code.text, points)])
    assert "double" not in code.text
    assert (
        code.deviation / 100 < np.abs(values - fit.predict(points)).max() <= code.deviation < 1e-3
    )


def test_the_semicolon_form_differs_only_in_its_marks():
    fit, _ = _case("spline:2", "years", 1)
    local, plain = (fit.code(name).text for name in ("excel-semicolon", "excel"))
    assert "." not in local and ";" in local
    assert local.replace(",", ".").replace(";", ",") == plain


@pytest.mark.parametrize("spec", ["poly:2", "tiles:3", "poly:0"])
def test_python_takes_scalars_and_integer_arrays_and_gives_the_features(spec):
    x = np.arange(2015, 2026)
    module = engines.python_module(basisgui.fit(x, x % 3, spec).code("python").text)
    assert isinstance(module["f"](2020), float)
    assert module["f"](x).shape == x.shape
    np.testing.assert_allclose(module["phi"](x), oracles.features((x - 2015) / 10, spec))


def test_plain_powers_show_how_much_they_lose():
    k = np.arange(6)
    fit = basisgui.fit(1.8e9 + 60 * k, k**3, "poly:3")
    safe, plain = fit.code("python"), fit.code("python", plain=True)
    np.testing.assert_allclose(
        engines.python_module(safe.text)["f"](1.8e9 + 60 * k), k**3, atol=1e-12
    )
    missed = np.abs(engines.python_module(plain.text)["f"](1.8e9 + 60 * k) - k**3).max()
    assert safe.deviation < 1e-12 and 1e5 < missed <= plain.deviation


def test_the_deviation_is_measured_at_the_printed_digits():
    fit, _ = _case("poly:5", "years", 1)
    code, x = fit.code("python", digits=4), np.linspace(*fit.domain[0], 500)
    missed = np.abs(engines.python_module(code.text)["f"](x) - fit.predict(x)).max()
    assert code.deviation == pytest.approx(missed, rel=0.05)
    assert f"{code.deviation:.2g}" in code.text


def test_latex_is_a_sum_of_powers_with_its_scaling():
    x = np.arange(2015, 2026)
    text = basisgui.fit(x, 2 - (x - 2020) + (x - 2020) ** 2 / 1e7, "poly:2").code("latex").text
    assert r"f(x) ={}& 2 - 5\,t + 2.5 \times 10^{-6}\,t^{2} \\" in text
    assert r"t ={}& \frac{x - 2020}{5}" in text


def test_latex_is_balanced_for_every_fit(cases):
    for fit, _ in cases:
        text = fit.code("latex").text
        pairs = [("{", "}"), ("(", ")"), (r"\begin", r"\end")]
        assert all(text.count(a) == text.count(b) for a, b in pairs), fit


@pytest.mark.parametrize(
    ("spec", "dimension", "cause"),
    [
        ("fourier-q:15", 2, "longer than Excel's limit"),
        ("poly:70", 1, "nests deeper"),
        ("terms:" + "sinc(" * 60 + "x" + ")" * 60, 1, "longer than Excel's limit"),
    ],
)
def test_a_formula_past_excels_limits_is_a_message(spec, dimension, cause):
    with pytest.raises(InputError, match=cause):
        _case(spec, "years", dimension, 600)[0].code("excel")


@pytest.mark.parametrize(
    "name", ["a\nraise SystemExit", "*/ #error \\", "coding: utf-16", "??/", "\u202e\r\\input{x}"]
)
def test_a_columns_name_stays_inside_its_comment(name, tmp_path):
    observations = FormulaSource(formula="2x + 1").observe()
    named = replace(observations, inputs=(Variable(name, UNIT),), output_name=name)
    fit = fit_method(parse_method("poly:1"), split(named))
    python, c, latex = map(fit.export, ("python", "c", "latex"))
    assert engines.python_module(python)["f"](2) == pytest.approx(5)
    assert engines.run_c(tmp_path, [(c, np.array([[2.0]]))])[0] == pytest.approx(5)
    assert all(line.startswith("%") for line in latex.partition("\\[")[0].splitlines())


@pytest.mark.parametrize(
    "spec", ["poly:25", "rational:8", "spline:30", "poly:12,output=reciprocal"]
)
def test_long_latex_comes_in_short_lines_that_may_run_over_pages(spec):
    x = np.linspace(0, 9, 200)
    text = basisgui.fit(x, 3 + np.sin(x), spec).export("latex")
    rows = [line for line in text.splitlines() if not line.startswith("%")]
    # An article's line holds 69 digits.
    assert max(sum(map(str.isdigit, row)) for row in rows) < 60
    assert len(rows) < 30 or r"\allowdisplaybreaks" in text
    assert "cases" not in text
