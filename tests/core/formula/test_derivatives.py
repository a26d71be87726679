import numpy as np
import pytest

from basisgui.core.formula.derivatives import derivative, is_linear
from basisgui.core.formula.functions import ARITY, evaluate, in_primitives
from basisgui.core.formula.parser import parse
from basisgui.core.formula.program import Program

CALLS = [
    f"{name}({', '.join(['x*y + 0.1', '0.9 - x^2', '2x'][:least])})"
    for name, (least, _) in ARITY.items()
    if name != "arccosh"
]


@pytest.mark.parametrize(
    "text", [*CALLS, "arccosh(1+x)", "x^y", "y^x", "x^x/(1-x)", "-x^3", "mod(7, x+1)", "log(y, x)"]
)
def test_derivatives_match_central_differences(text):
    tree = in_primitives(parse(text))
    x, y, h = np.array([0.21, 0.47, 0.83]), np.array(0.6), 1e-6
    above, below = (evaluate(tree, {"x": x + step, "y": y}) for step in (h, -h))
    (slope,) = Program([derivative(tree, "x")]).run({"x": x, "y": y})
    np.testing.assert_allclose(slope, (above - below) / (2 * h), rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize(("text", "y"), [("y^x + x", 0.0), ("1/(1 + exp(x*y)) + x", 1e4)])
def test_a_derivative_takes_its_limit_where_the_chain_rule_breaks_down(text, y):
    program = Program([derivative(parse(text), "x")])
    assert program.run({"x": np.array(2.0), "y": np.array(y)}, limits=True) == [1]


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("2 - x*sin(y)/y", "x", True),
        ("x*y", "x", True),
        ("x*y", "xy", False),
        ("y/x", "x", False),
        ("where(y > 0, x, -x)", "x", True),
        ("where(x > 0, x, y)", "x", False),
    ],
)
def test_linear_names_are_recognised(text, names, expected):
    assert is_linear(parse(text), list(names)) is expected
