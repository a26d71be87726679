"""What each name and operator in a formula means, and the evaluation of a tree with numpy."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.formula.expression import (
    PI,
    Apply,
    Expression,
    Name,
    Number,
    Table,
    apply,
    fold,
    nodes,
    rebuilt,
)

CONSTANTS = {"pi": math.pi, "e": math.e}


def _test(compare: np.ufunc) -> Callable[[Array, Array], Array]:
    """1 or 0, but undefined where either side is; numpy would call that false."""
    return lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, compare(a, b))


def _where(condition: Array, yes: Array, no: Array) -> Array:
    return np.where(np.isnan(condition), np.nan, np.where(condition, yes, no))


def _erf(x: Array) -> Array:
    from scipy.special import erf

    return erf(x)


COMPARISONS: dict[str, np.ufunc] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
# Functions of one argument that go by numpy's name.
UNARY = (
    *("sin", "cos", "tan", "arcsin", "arccos", "arctan"),
    *("sinh", "cosh", "tanh", "arcsinh", "arccosh", "arctanh"),
    *("exp", "expm1", "log", "log1p", "log2", "log10", "sqrt", "cbrt"),
    *("abs", "sign", "floor", "ceil", "trunc", "round"),
)
# Everything that a language must be able to print.
PRIMITIVES: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "negative": np.negative,
    **{sign: _test(compare) for sign, compare in COMPARISONS.items()},
    **{name: getattr(np, name) for name in UNARY},
    "erf": _erf,
    "arctan2": np.arctan2,
    "mod": np.mod,
    "min": np.minimum,
    "max": np.maximum,
    "where": _where,
    # For tables, which only exported formulas have: a row's number, found in either of two ways.
    "index": lambda x, last: np.floor(np.nan_to_num(x)).clip(0, last),
    "search": lambda table, x: np.searchsorted(table[1:, 0], x, side="right"),
    "entry": lambda table, row, column: table[np.intp(row), np.intp(column)],
}


def _sinc(x: Expression) -> Expression:
    angle = PI * x
    return apply("where", apply("==", x, 0), 1, apply("sin", angle) / angle)


# Functions that are written in terms of those above.
DERIVED: dict[str, Callable[..., Expression]] = {
    "sec": lambda x: apply("/", 1, apply("cos", x)),
    "csc": lambda x: apply("/", 1, apply("sin", x)),
    "cot": lambda x: apply("/", 1, apply("tan", x)),
    "sech": lambda x: apply("/", 1, apply("cosh", x)),
    "sinc": _sinc,
    "exp2": lambda x: apply("^", 2, x),
    "square": lambda x: x**2,
    "radians": lambda x: x * PI / 180,
    "degrees": lambda x: x * 180 / PI,
    "step": lambda x: apply(">=", x, 0),
    "heaviside": lambda x, at_zero=0.5: apply(
        "where", apply("==", x, 0), at_zero, apply(">", x, 0)
    ),
    "power": lambda x, y: apply("^", x, y),
    "hypot": lambda x, y: apply("sqrt", x**2 + y**2),
    "clip": lambda x, low, high: apply("min", apply("max", x, low), high),
    "and": lambda a, b: apply("!=", a, 0) * apply("!=", b, 0),
    "or": lambda a, b: apply("max", apply("!=", a, 0), apply("!=", b, 0)),
}
ALIASES = {
    **{f"a{name[3:]}": name for name in UNARY if name.startswith("arc")},
    "atan2": "arctan2",
    "ln": "log",
    "lg": "log10",
    "cosec": "csc",
    "sgn": "sign",
    "fabs": "abs",
    "absolute": "abs",
    "pow": "power",
    "minimum": "min",
    "maximum": "max",
    "remainder": "mod",
    "deg2rad": "radians",
    "rad2deg": "degrees",
    "if": "where",
}
# The least and most arguments of every function that can be typed.
ARITY: dict[str, tuple[int, float]] = {
    **dict.fromkeys((*UNARY, "erf", "sec", "csc", "cot", "sech", "sinc", "exp2"), (1, 1)),
    **dict.fromkeys(("square", "radians", "degrees", "step"), (1, 1)),
    **dict.fromkeys(("log", "heaviside"), (1, 2)),
    **dict.fromkeys(("arctan2", "mod", "power", "hypot"), (2, 2)),
    **dict.fromkeys(("min", "max"), (2, math.inf)),
    **dict.fromkeys(("where", "clip"), (3, 3)),
}


def call(name: str, arguments: list[Expression]) -> Expression:
    """A typed call, with its optional arguments spelled out."""
    if name in ("min", "max"):
        return reduce(lambda a, b: apply(name, a, b), arguments)
    if name == "log" and len(arguments) == 2:
        return apply("log", arguments[0]) / apply("log", arguments[1])
    return apply(name, *arguments)


def expanded(node: Expression, arguments: list[Expression]) -> Expression:
    if isinstance(node, Apply) and node.head in DERIVED:
        return DERIVED[node.head](*arguments)
    return rebuilt(node, arguments)


def in_primitives(root: Expression) -> Expression:
    if not any(isinstance(node, Apply) and node.head in DERIVED for node in nodes(root)):
        return root
    return fold(root, expanded)


def inputs_used(root: Expression) -> set[str]:
    return {node.name for node in nodes(root) if isinstance(node, Name)} - CONSTANTS.keys()


def evaluate(
    root: Expression, inputs: Mapping[str, Array], number: Callable[[Any], Any] = np.float64
) -> Array:
    """Values in the broadcast shape of the inputs; NaN or infinite where undefined."""

    def visit(node: Expression, arguments: list[Any]) -> Any:
        match node:
            case Number(value):
                return number(value)
            case Table(_, values):
                return number(values)
            case Name(name):
                return number(CONSTANTS[name] if name in CONSTANTS else inputs[name])
        assert isinstance(node, Apply)
        return number(PRIMITIVES[node.head](*arguments))

    with np.errstate(all="ignore"):
        values = fold(in_primitives(root), visit)
    return np.broadcast_to(values, np.broadcast_shapes(*(x.shape for x in inputs.values())))
