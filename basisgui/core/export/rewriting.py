"""Rewrites a model for a language: its digits, and its lack of true and false."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from basisgui.core.formula.expression import (
    Apply,
    Expression,
    Name,
    Number,
    Table,
    Whole,
    apply,
    children,
    nodes,
    rebuilt,
)
from basisgui.core.formula.functions import COMPARISONS
from basisgui.core.models.model import ClosedForm

# Given a node and its rewritten arguments, returns the rewritten node.
Rule = Callable[[Expression, list[Expression]], Expression]

# An input's offset keeps all the digits that a spreadsheet reads, however few are asked for.
_OFFSET_DIGITS = 15
# One that is this many times the input's range, as a timestamp's is, needs more than those.
_LARGE_OFFSET = 1e3


def rewritten(form: ClosedForm, rule: Rule) -> ClosedForm:
    """Return the form with `rule` applied from the leaves up. What was shared stays shared."""
    new: dict[Expression, Expression] = {}
    for node in nodes(form.value, *form.features, *form.names):
        new[node] = rule(node, [new[child] for child in children(node)])
    return replace(
        form,
        value=new[form.value],
        features=[new[feature] for feature in form.features],
        names={new[node]: name for node, name in form.names.items()},
    )


def applies_any(form: ClosedForm, heads: Collection[str]) -> bool:
    """Return whether the form's value uses one of these functions or operators."""
    return any(isinstance(node, Apply) and node.head in heads for node in nodes(form.value))


def tables_of(form: ClosedForm) -> list[Table]:
    """Return the tables that the form's value looks numbers up in."""
    return [node for node in nodes(form.value) if isinstance(node, Table)]


def at_digits(digits: int) -> Rule:
    """Return a rule that rounds each number but an input's offset to so many digits."""

    def rule(node: Expression, arguments: list[Expression]) -> Expression:
        match node:
            case Whole():
                return node
            case Apply("index", (_, last)):
                return apply("index", arguments[0], last)
            case Table(name, values):
                return Table(name, np.vectorize(_rounded)(values, digits))
            case Number(value):
                return Number(_rounded(value, digits))
            case Apply("/", (Apply("+", (Name() as x, Number(offset))), Number(width))):
                return _shifted(x, offset=offset, width=width) / _rounded(width, digits)
            case Apply("/", (Apply("-", (Name() as x, Number(offset))), Number(width))):
                return _shifted(x, offset=-offset, width=width) / _rounded(width, digits)
        return rebuilt(node, arguments)

    return rule


def explicit_truth(node: Expression, arguments: list[Expression]) -> Expression:
    """A rule after which the comparisons are exactly the conditions of `where`."""
    if _is_comparison(node):
        return apply("where", rebuilt(node, arguments), 1, 0)
    if isinstance(node, Apply) and node.head == "where":
        condition, *branches = arguments
        if _is_comparison(node.arguments[0]):
            # It has just been turned into where(comparison, 1, 0), which is not needed here.
            return apply("where", children(condition)[0], *branches)
        return apply("where", apply("!=", condition, 0), *branches)
    return rebuilt(node, arguments)


def _is_comparison(node: Expression) -> bool:
    return isinstance(node, Apply) and node.head in COMPARISONS


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _shifted(x: Expression, offset: float, width: float) -> Expression:
    """Return x + offset. A large offset is added as a whole number and then the rest."""
    whole = 0.0
    if abs(offset) > _LARGE_OFFSET * width:
        whole = _rounded(round(offset), _OFFSET_DIGITS)
    return x + whole + _rounded(offset - whole, _OFFSET_DIGITS)
