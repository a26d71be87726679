import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basisgui.core.formula.functions import ALIASES, ARITY, evaluate
from basisgui.core.formula.notation import READING
from basisgui.core.formula.parser import parse
from basisgui.core.formula.spelling import FormulaError


def value(text, x=3.0, y=0.5):
    return evaluate(parse(text), {"x": np.array(x), "y": np.array(y)})


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "2*x^2+1": 19,
        "2x**2+1": 19,
        "2x²+1": 19,
        "-x^2": -9,
        "2^x^2": 512,
        "2^-x": 0.125,
        "x⁻¹": 1 / 3,
        "eˣ": math.exp(3),
        "2⁽ˣ⁺¹⁾y": 8,
        "x.^2.*y": 4.5,
        "x(x+1)": 12,
        "xy": 1.5,
        "f(x) = x − 1": 2,
        "y = x": 3,
        "3×x·y": 4.5,
        "|1-x|": 2,
        "||y|-x|y": 1.25,
        "sin x": math.sin(3),
        "sin 2x cos y": math.sin(6) * math.cos(0.5),
        "sin²x": math.sin(3) ** 2,
        "sin^2 x": math.sin(3) ** 2,
        "sin⁻¹y": math.asin(0.5),
        "tanh^-1(y)": math.atanh(0.5),
        "x[y + 1]": 4.5,
        "sin(x)^2": math.sin(3) ** 2,
        "√x": math.sqrt(3),
        "e^x": math.exp(3),
        "xexp(-x)": 3 * math.exp(-3),
        r"\sin{x} e^{-y}": math.sin(3) * math.exp(-0.5),
        "ln(x)": math.log(3),
        "math.log(8, 2)": 3,
        "sin（x）": math.sin(3),
        "2e3": 2000,
        "1e-3x": 0.003,
        "1/2x": 1.5,
        "x % 2": 1,
        "mod(-x, 2)": 1,
        "max(x, 0, 7)": 7,
        "x > 0.5": 1,
        "(x > 1) + (x > 2)": 2,
        "0 < y < x < 1": 0,
        "x < 0 or y < 1": 1,
        "where(x < 0, 0, x)": 3,
        "sign(-x) floor(y + 2)": -2,
        "sinc(y)": 2 / math.pi,
        "sinc(x - 3)": 1,
        "atan(x) - arctan(x)": 0,
        "cbrt(-x^3)": -3,
    }.items(),
)
def test_formulas_read_as_in_a_textbook(text, expected):
    assert value(text) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize(
    "text",
    ["sin(2πx)cos(2πy)", "z = np.sin(2*np.pi*x) * np.cos(2*np.pi*y)", "Sin(2 pi X) Cos(2 pi Y)"],
)
def test_spellings_of_one_function_have_one_reading(text):
    assert READING.text(parse(text)) == "sin(2·π·x)·cos(2·π·y)"


def test_the_reading_settles_what_is_divided():
    assert READING.text(parse("1/2x")) == "(1/2)·x"


def test_a_constant_fills_the_whole_array():
    assert value("7", np.zeros(4)).tolist() == [7] * 4


def test_a_year_to_the_sixth_does_not_overflow():
    assert value("x^6", 2020) == pytest.approx(6.7937289638464e19)


def test_what_is_undefined_stays_undefined_through_a_comparison():
    assert np.isnan([value("log(x) > 0", -1.0), value("x^(1/3)", -8.0)]).all()


@pytest.mark.parametrize(
    ("text", "cause", "position"),
    [
        ("1 + sinn(x)", "Unknown name 'sinn': try sin", 4),
        ("sine(x)", "Unknown name 'sine'", 0),
        ("log3(x)", "Unknown name 'log3'", 0),
        ("log5x", "log(x, 3)", 0),
        ("2 sin 2*pi*x", "Put brackets around what sin applies to", 2),
        ("cos π/2", "Put brackets", 0),
        ("eᵃ", "Unknown name", 0),
        ("x = 3", "Unexpected", 2),
        ("x2", "write x^2 or 2x", 0),
        ("sin(x, y)", "takes 1 argument, not 2", 0),
        ("1.2.3", "decimal point", 3),
        ("0,5x", "write decimals with a point", 1),
        ("2 3", "operator is missing", 2),
        ("y = sin(x", "never closed", 7),
        ("x)", "no matching", 1),
        ("x +", "ends too early", 2),
        ("x.real", "Unknown name 'x.real'", 0),
        ("print(1)", "Unknown name 'print'", 0),
        ("__import__('os')", "Unknown name", 0),
        ("9^9^9^9", "overflows", 3),
        ("sin⁻²x", "arcsin", 3),
        ("exp^-1(x)", "inverse", 5),
        ("2x[0]", "'x[0]' is not an input", 1),
        ("gamma(x)", "no such function", 0),
        (" ", "empty", 0),
        ("x+" * 1000 + "x", "longer than 2,000", 2000),
        ("(" * 101 + "x" + ")" * 101, "nested more than 100", 100),
        ("-" * 500 + "x", "nested more than 100", 0),
    ],
)
def test_a_fault_is_named_and_placed(text, cause, position):
    with pytest.raises(FormulaError) as caught:
        parse(text)
    assert cause in str(caught.value)
    assert caught.value.position == position


def test_formulas_just_under_the_limits_work():
    assert value("x+" * 999 + "x") == 3000
    assert value("abs(0+1*" * 100 + "x" + ")" * 100) == 3


@pytest.mark.parametrize(
    "name", [n for n in (*ARITY, *ALIASES) if isinstance(getattr(np, n, None), np.ufunc)]
)
def test_numpy_names_mean_what_they_mean_in_numpy(name):
    function = getattr(np, name)
    x = 1.7 if "cosh" in name else 0.7
    assert value(f"np.{name}({'x, y' if function.nin == 2 else 'x'})", x) == pytest.approx(
        function(*(x, 0.5)[: function.nin])
    )


def _combined(parts):
    """Pairs of a fully bracketed text and its value at x = 3, y = 0.5."""
    binary = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
    return st.one_of(
        st.builds(
            lambda sign, a, b: (f"({a[0]}){sign}({b[0]})", lambda: binary[sign](a[1](), b[1]())),
            st.sampled_from(list(binary)),
            parts,
            parts,
        ),
        parts.map(lambda a: (f"-({a[0]})", lambda: -a[1]())),
        parts.map(lambda a: (f"({a[0]})^2", lambda: a[1]() ** 2)),
        parts.map(lambda a: (f"cos({a[0]})", lambda: np.cos(a[1]()))),
    )


_LEAVES = st.sampled_from([("x", lambda: 3.0), ("y", lambda: 0.5), ("(x*1.25)", lambda: 3.75)])


@given(st.recursive(_LEAVES, _combined, max_leaves=12))
def test_a_formula_and_its_reading_have_the_value_of_its_tree(case):
    text, compute = case
    with np.errstate(all="ignore"):
        expected = compute()
    np.testing.assert_allclose(value(text), expected, rtol=1e-12)
    np.testing.assert_allclose(value(READING.text(parse(text))), expected, rtol=1e-12)


_PIECES = [*"xye12.,+-*/^()|<=²⁻ˣ⁽√π ", "sin", "log", "max", "where", "or", "ı", "1e9"]


@given(st.text() | st.lists(st.sampled_from(_PIECES)).map("".join))
def test_any_text_is_either_evaluated_or_refused_with_a_place(text):
    try:
        assert value(text, np.ones(2)).shape == (2,)
    except FormulaError as error:
        assert 0 <= error.position <= len(text)
