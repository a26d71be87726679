"""Where a spreadsheet's arithmetic is not numpy's: what it lacks, and how it rounds at a step."""

from typing import Any

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.export.rewriting import applies_any, rewritten
from basisgui.core.formula.expression import Apply, Expression, Name, apply, lift, rebuilt
from basisgui.core.formula.functions import COMPARISONS, evaluate, inputs_used
from basisgui.core.models.model import ClosedForm

# A spreadsheet takes two numbers for equal if they agree to about 15 digits.
_TOLERANCE = 4e-15
# 100·0.3 is 30 in one program and just under it in another. This share of it makes up for that.
_NUDGE = 1e-15
_ROUNDINGS = ("floor", "trunc")
_STEPS = (*_ROUNDINGS, *COMPARISONS, "sign", "arctan2")


def in_spreadsheet_functions(form: ClosedForm) -> ClosedForm:
    """Return the form in functions that every spreadsheet has, and means the same by."""
    return rewritten(form, _in_spreadsheet_functions)


def with_decimal_steps(form: ClosedForm) -> list[ClosedForm]:
    """Return the form and, if it has steps, the form as it comes out in exact decimals.

    0.3/0.1 is just under 3 in binary, so its floor is 2 in numpy; in a spreadsheet it is 3. Which
    of the two a program gives cannot be known, so the deviation is measured for both.
    """
    if applies_any(form, heads=_STEPS):
        return [form, rewritten(form, _in_decimals)]
    return [form]


def as_cell(value: Any) -> Array:
    """Return NaN for infinity, which a spreadsheet lacks: exp(-1/x) at 0 is an error there."""
    return np.where(np.isinf(value), np.nan, value)


def _in_spreadsheet_functions(node: Expression, arguments: list[Expression]) -> Expression:
    if not isinstance(node, Apply):
        return node
    match node.head, arguments:
        case "log1p", [a]:
            return apply("log", lift(1) + a)
        case "expm1", [a]:
            return apply("exp", a) - 1
        case "cbrt", [a]:
            return apply("sign", a) * apply("^", apply("abs", a), apply("/", 1, 3))
        case "floor", [a]:
            return _floor(a)
        case "ceil", [a]:
            return -_floor(-a)
        case "trunc", [a] if not isinstance(a, Name):
            return apply("trunc", a + _NUDGE * a)
        case "round", [a]:
            # This sends a half to the even neighbour, as numpy does and ROUND does not.
            return _floor(a / 2 + 0.25) - _floor(lift(0.25) - a / 2)
        case "mod", [a, b]:
            # At a multiple of b, MOD gives either 0 or b, depending on the program.
            return a - b * _floor(a / b)
        case "^", [a, b] if _may_be_zero(a) and _may_be_zero(b):
            # 0^0 is an error in a spreadsheet.
            if not inputs_used(b):
                return lift(1)
            return apply("where", apply("==", b, 0), 1, apply("^", a, b))
        case "arctan2", [y, x] if _may_be_zero(x) and _may_be_zero(y):
            # So is the angle of the origin.
            at_origin = apply("==", apply("abs", x) + apply("abs", y), 0)
            return apply("where", at_origin, 0, apply("arctan2", y, x))
    return rebuilt(node, arguments)


def _in_decimals(node: Expression, arguments: list[Expression]) -> Expression:
    if not isinstance(node, Apply):
        return node
    match node.head, arguments:
        case head, [a] if head in _ROUNDINGS:
            return apply(head, _snapped(a, to=apply("round", a)))
        case head, [a, b] if head == "-" or head in COMPARISONS:
            return apply(head, _snapped(a, to=b), b)
        case "+", [a, b]:
            return apply("+", _snapped(a, to=-b), b)
        case "arctan2", [y, x]:
            # Adding 0 turns −0 into 0, and with it an angle of −π into π.
            return apply("arctan2", apply("+", y, 0), x)
    return rebuilt(node, arguments)


def _floor(value: Expression) -> Expression:
    """Return the floor, such that a computed whole number counts as one in every program."""
    match value:
        case Name() | Apply("negative", (Name(),)):
            return apply("floor", value)
    return apply("floor", value + _NUDGE * apply("abs", value))


def _may_be_zero(node: Expression) -> bool:
    return bool(inputs_used(node)) or float(evaluate(node, {})) == 0


def _snapped(value: Expression, to: Expression) -> Expression:
    """Return `to` where the value differs from it only by round-off, and else the value."""
    is_close = apply("<=", apply("abs", value - to), _TOLERANCE * apply("abs", to))
    return apply("where", is_close, to, value)
