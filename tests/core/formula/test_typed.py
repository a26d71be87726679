import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from basisgui.core.data.domain import input_names
from basisgui.core.errors import InputError
from basisgui.core.formula.typed import Inputs, has_parameters, read_model, read_terms, written


def inputs(*columns):
    return Inputs(input_names(len(columns)), columns)


X = inputs("x")


@pytest.mark.parametrize(
    ("text", "reading", "names"),
    [
        ("a*x/(b+x)", "a·x/(b + x)", "a b"),
        ("y = Vmax x/(Km + x)", "Vmax·x/(Km + x)", "Vmax Km"),
        ("ax/(b+x)", "a·x/(b + x)", "a b"),
        ("ax^2+bx+c", "a·x^2 + b·x + c", "a b c"),
        ("b2*x + b10 + b1x²", "b2·x + b10 + b1·x^2", "b1 b2 b10"),
        ("b1*(1-exp[-b2*x])", "b1·(1 - exp(-b2·x))", "b1 b2"),
        ("k_1*X + K_1", "k_1·x + K_1", "k_1 K_1"),
        ("X*exp(-x/tau)", "X·exp(-x/tau)", "X tau"),
        ("Ae^(bx)", "A·e^(b·x)", "A b"),
        ("a*e^x + e", "a·e^x + e", "a"),
        ("a*x^4+b*x^3+c*x^2+d*x+e", "a·x^4 + b·x^3 + c·x^2 + d·x + e", "a b c d e"),
        ("cx^2+dx+e", "c·x^2 + d·x + e", "c d e"),
        ("a + ex", "a + e·x", "a"),
        ("A*exp(E/x)", "A·exp(E/x)", "A E"),
        ("aexp(bx)+Asin(wx)", "a·exp(b·x) + A·sin(w·x)", "a b A w"),
        ("a*asin(bx)", "a·arcsin(b·x)", "a b"),
        ("a sinx + b lnx", "a·sin(x) + b·ln(x)", "a b"),
        ("A*sin(2πft + φ)", "A·sin(2·π·f·x + φ)", "A f φ"),
        ("A*cos(2*pi*t/T)", "A·cos(2·π·x/T)", "A T"),
        ("a*exp(b/T)", "a·exp(b/x)", "a b"),
        ("a*(x-x1)*(x-x2)", "a·(x - x1)·(x - x2)", "a x1 x2"),
        ("y0 + xmax*x + x₀*x^2", "y0 + xmax·x + x0·x^2", "y0 xmax x0"),
        ("a*exp((x-cx)/sx)", "a·exp((x - cx)/sx)", "a cx sx"),
        ("min + (max-min)/(1+x/EC50)", "min + (max - min)/(1 + x/EC50)", "min max EC50"),
        ("max(a, b*x) + logK", "max(a, b·x) + logK", "a b logK"),
        ("p[0]*x + p[1]", "p[0]·x + p[1]", "p[0] p[1]"),
        ("b(1)*x.^b(2)", "b(1)·x^b(2)", "b(1) b(2)"),
        ("b1.*x./b2", "b1·x/b2", "b1 b2"),
        ("a(x-b) + 1e-3c", "a·(x - b) + 0.001·c", "a b c"),
        ("offset + slope*np.log(x)", "offset + slope·ln(x)", "offset slope"),
    ],
)
def test_unknown_names_are_parameters(text, reading, names):
    model = read_model(text, X)
    assert model.reading == reading
    assert [parameter.name for parameter in model.parameters] == names.split()
    assert read_model(reading, X).reading == reading


@pytest.mark.parametrize(
    ("columns", "text", "in_symbols"),
    [
        (["Time (s)"], "a*Time (s) + b*time(S)", "a·x + b·x"),
        (["Time (s)"], "a*time", "a·x"),
        (["Time (s)"], 'Rate (1/s) = a*"Time (s)" + b*x', "a·x + b·x"),
        (["Flow rate [l/min]"], "a*Flow rate^b + c*Flow_rate", "a·x^b + c·x"),
        (["depth, m"], "a*depth, m, a>0", "a·x"),
        (["T"], "A*exp(E/RT)", "A·exp(E/(R·x))"),
        (["t"], "A*exp(kt) + T", "A·exp(k·x) + T"),
        (["Flow rate (l/s)"], 'a*"Flow rate"^b', "a·x^b"),
        (["c"], "a*exp(-b*x) + c", "a·exp(-b·x) + c"),
        (["c"], "a*c/(b + c)", "a·x/(b + x)"),
        (["n", "k"], "a*x^n*k", "a·x^n·y"),
        (["1/T"], "a + b*1/T", "a + b·x"),
        (["step"], "a*step + b*step(step - 1)", "a·x + b·step(x - 1)"),
        (["x", "y"], "b1 - b2*x1*exp(b3*x2)", "b1 - b2·x·exp(b3·y)"),
        (["x", "y"], "ax + by + cxy", "a·x + b·y + c·x·y"),
        (["x", "y"], "kx*x + ky*y", "kx·x + ky·y"),
        (["y", "x"], "a*x + y", "a·y + x"),
        (["y", "z"], "a*x + y", "a·x + y"),
        (["V (in)", "V (out)"], "a*V (out) + V (in)", "a·y + x"),
        (["x1", "x2", "x3"], "a*x*y*z", "a·x1·x2·x3"),
    ],
)
def test_columns_are_inputs_by_their_names(columns, text, in_symbols):
    named = inputs(*columns)
    model = read_model(text, named)
    symbols = inputs(*named.symbols)
    assert written(model.tree, symbols, model.parameters) == in_symbols
    again = read_model(model.reading, named)
    assert written(again.tree, symbols, again.parameters) == in_symbols


def test_terms_take_column_names():
    terms = read_terms("1; ln(R); ln(R (Ω))^3; 2temp; xy", inputs("R (Ω)", "Temp"))
    texts = [written(term, inputs("x", "y")) for term in terms]
    assert texts == ["1", "ln(x)", "ln(x)^3", "2·y", "x·y"]


def test_a_misspelled_column_in_a_term_is_named_with_the_right_ones():
    with pytest.raises(InputError, match=r"Term 2: Unknown name 'Tmep': the inputs are R, Temp"):
        read_terms("1; Tmep", inputs("R (Ω)", "Temp"))


def test_conditions_fix_bound_and_start():
    a, b, c, d = read_model("a+b*x+c*x^2+d*x^3; a=2pi; 0<b≤1; 5>c; d>=-1; d~3", X).parameters
    assert (a.low, a.high) == (2 * math.pi, 2 * math.pi)
    assert (b.low, b.high) == (0, 1)
    assert (c.low, c.high) == (-math.inf, 5)
    assert (d.low, d.high, d.start) == (-1, math.inf, 3)
    assert read_model("a*max(x, b), b=1", X).parameters[1].is_fixed


@pytest.mark.parametrize(
    ("text", "is_model"),
    [("1; x; exp(-x)", False), ("a*x; a>0", True), ("1; tiem", False), ("y = 2x", False)],
)
def test_a_model_is_told_from_a_list_of_terms(text, is_model):
    assert has_parameters(text, X) is is_model


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Type a formula"),
        ("2*x", "no parameters"),
        ("Vmax*S/(Km+S)", "uses no input: write it in x"),
        ("a*x + b*y", "y is not an input"),
        ("y = a*sinn(x)", r"Unknown name 'sinn': try sin \(at position 7\)"),
        ("a*gamma(x)", "no such function"),
        ("a*x +", "ends too early"),
        ("a*x; b>0", "should compare one of the parameters"),
        ("a*x+b; a>b", "should compare one of the parameters"),
        ("a*x; a>big", "'big' is not a number"),
        ("a*x; a>1; a<0", "No value of a"),
        ("+".join(f"a{k}*x^{k}" for k in range(51)), "limit of 50 parameters"),
    ],
)
def test_a_fault_in_a_model_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_model(text, X)


_PIECES = [*'abdextyT12.,;+-*/^()[]<=~²"π_ ', "sin", "exp", "max", "Time (s)", "pi", "\\"]


@given(st.text() | st.lists(st.sampled_from(_PIECES)).map("".join), st.text(max_size=8))
def test_any_text_under_any_heading_is_read_or_refused(text, heading):
    named = inputs(heading, "Time (s)")
    try:
        if has_parameters(text, named):
            assert read_model(text, named).parameters
        else:
            assert read_terms(text, named)
    except InputError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize(
    ("left", "output", "scale"),
    [
        ("V(t)", "y", None),
        ("log[y]", "y", "log"),
        ("ln k", "k (1/s)", "log"),
        ("lnP", "P", "log"),
        ("ln(k)", "ln_k", None),
        ("length", "y", None),
        ("logger", "y", None),
        ("1/T", "T (K)", "reciprocal"),
        ("1/T", "1/T", None),
        ("sqrt(area)", "y", "sqrt"),
    ],
)
def test_the_left_side_gives_the_scale_of_the_output(left, output, scale):
    assert read_model(f"{left} = a*x", X, output).left_side.scale == scale


@pytest.mark.parametrize("left", ["y^2", "exp(y)", "y/x", "ln(y - 1)"])
def test_any_other_left_side_is_refused(left):
    with pytest.raises(InputError, match="left side"):
        read_model(f"{left} = a*x", X)
