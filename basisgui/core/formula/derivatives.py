"""Exact derivatives of an expression tree, as trees that share its nodes."""

import math
from collections.abc import Callable, Collection

from basisgui.core.formula.expression import (
    Apply,
    Expression,
    Name,
    Number,
    apply,
    fold,
    lift,
    total,
)
from basisgui.core.formula.functions import COMPARISONS

ZERO = lift(0)
ONE = lift(1)
# Functions that are level but for their jumps.
STEPS = (*COMPARISONS, "sign", "floor", "ceil", "trunc", "round")

# Each function's derivative, in terms of its argument u and its value f.
_SLOPES: dict[str, Callable[[Expression, Expression], Expression]] = {
    "sin": lambda u, f: apply("cos", u),
    "cos": lambda u, f: -apply("sin", u),
    "tan": lambda u, f: ONE + f * f,
    "arcsin": lambda u, f: ONE / apply("sqrt", ONE - u * u),
    "arccos": lambda u, f: -ONE / apply("sqrt", ONE - u * u),
    "arctan": lambda u, f: ONE / (ONE + u * u),
    "sinh": lambda u, f: apply("cosh", u),
    "cosh": lambda u, f: apply("sinh", u),
    "tanh": lambda u, f: ONE - f * f,
    "arcsinh": lambda u, f: ONE / apply("sqrt", u * u + 1),
    "arccosh": lambda u, f: ONE / apply("sqrt", u * u - 1),
    "arctanh": lambda u, f: ONE / (ONE - u * u),
    "exp": lambda u, f: f,
    "expm1": lambda u, f: apply("exp", u),
    "log": lambda u, f: ONE / u,
    "log1p": lambda u, f: ONE / (u + 1),
    "log2": lambda u, f: lift(1 / math.log(2)) / u,
    "log10": lambda u, f: lift(1 / math.log(10)) / u,
    "sqrt": lambda u, f: lift(0.5) / f,
    "cbrt": lambda u, f: lift(1 / 3) / (f * f),
    "abs": lambda u, f: apply("sign", u),
    "erf": lambda u, f: 2 / math.sqrt(math.pi) * apply("exp", -(u * u)),
}


def derivative(root: Expression, name: str) -> Expression:
    """Return the derivative by a name, of a tree that holds only primitive functions."""

    def visit(node: Expression, slopes: list[Expression]) -> Expression:
        if isinstance(node, Name) and node.name == name:
            return ONE
        if not isinstance(node, Apply) or node.head in STEPS or all(map(is_zero, slopes)):
            return ZERO
        if node.head in _SLOPES:
            return _SLOPES[node.head](node.arguments[0], node) * slopes[0]
        if node.head == "negative":
            return -slopes[0]
        if node.head == "where":
            return _either(node.arguments[0], slopes[1], slopes[2])
        return _of_two_arguments(node, *slopes)

    return fold(root, visit)


def is_zero(node: Expression) -> bool:
    return isinstance(node, Number) and node.value == 0


def is_linear(root: Expression, names: Collection[str]) -> bool:
    """Return whether the tree is a sum of each name times a factor, plus a rest, free of them."""
    nonlinear = 2

    def degree(node: Expression, degrees: list[int]) -> int:
        if not isinstance(node, Apply):
            return int(isinstance(node, Name) and node.name in names)
        match node.head, degrees:
            case ("+" | "-" | "negative", _) | ("/", [_, 0]) | ("where", [0, _, _]):
                return max(degrees)
            case "*", _:
                return sum(degrees)
        return nonlinear * any(degrees)

    return fold(root, degree) < nonlinear


def linear_rest(root: Expression, names: Collection[str]) -> Expression:
    """Return what is left of a tree that is linear in the names when they are all 0."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if not isinstance(node, Apply):
            return ZERO if isinstance(node, Name) and node.name in names else node
        match node.head, arguments:
            case "+", [u, v]:
                return u + v
            case "-", [u, v]:
                return _difference(u, v)
            case "*", [u, v]:
                return u * v
            case "/" | "negative", [u, *_] if is_zero(u):
                return ZERO
        return apply(node.head, *arguments)

    return fold(root, visit)


def _of_two_arguments(f: Apply, du: Expression, dv: Expression) -> Expression:
    u, v = f.arguments
    match f.head:
        case "+":
            return du + dv
        case "-":
            return _difference(du, dv)
        case "*":
            return du * v + u * dv
        case "/":
            return _difference(du, f * dv) / v
        case "^":
            return total([_power_slope(u, v) * du, f * apply("log", u) * dv])
        case "arctan2":
            return _difference(v * du, u * dv) / (u * u + v * v)
        case "mod":
            return _difference(du, apply("floor", u / v) * dv)
        case "min":
            return _either(apply("<=", u, v), du, dv)
    assert f.head == "max"
    return _either(apply(">=", u, v), du, dv)


def _power_slope(u: Expression, v: Expression) -> Expression:
    if isinstance(v, Number) and v.value == 2:
        return v * u
    return v * apply("^", u, v - 1)


def _difference(left: Expression, right: Expression) -> Expression:
    if is_zero(left):
        return -right
    return left - right


def _either(condition: Expression, yes: Expression, no: Expression) -> Expression:
    if is_zero(yes) and is_zero(no):
        return ZERO
    return apply("where", condition, yes, no)
