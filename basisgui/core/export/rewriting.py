"""Rewrites a model for a language: its digits, and its lack of true and false."""

from collections.abc import Callable
from dataclasses import replace

from basisgui.core.formula.expression import (
    Apply,
    Expression,
    Name,
    Number,
    apply,
    children,
    nodes,
    rebuilt,
)
from basisgui.core.formula.functions import COMPARISONS
from basisgui.core.models.model import ClosedForm

Rule = Callable[[Expression, list[Expression]], Expression]


def rewritten(form: ClosedForm, rule: Rule) -> ClosedForm:
    """Applies `rule` to each node and its rewritten arguments; what was shared stays shared."""
    new: dict[Expression, Expression] = {}
    for node in nodes(form.value, *form.features, *form.names):
        new[node] = rule(node, [new[child] for child in children(node)])
    return replace(
        form,
        value=new[form.value],
        features=[new[feature] for feature in form.features],
        names={new[node]: name for node, name in form.names.items()},
    )


def at_digits(digits: int) -> Rule:
    """Rounds every number. An input's offset keeps a spreadsheet's 15 digits, and a large one, such
    as a timestamp, is split into a whole number and the rest, so that it loses none.
    """

    def rounded(value: float, count: int = digits) -> float:
        return float(f"{value:.{count}g}")

    def rule(node: Expression, arguments: list[Expression]) -> Expression:
        match node:
            case Number(value):
                return Number(rounded(value))
            case Apply(
                "/", (Apply("+" | "-" as sign, (Name() as x, Number(value))), Number(width))
            ):
                shift = value if sign == "+" else -value
                far = abs(shift) > 1e3 * width
                whole = rounded(round(shift), 15) if far else 0
                return (x + whole + rounded(shift - whole, 15)) / rounded(width)
        return rebuilt(node, arguments)

    return rule


def explicit_truth(node: Expression, arguments: list[Expression]) -> Expression:
    """Comparisons appear only as the condition of `where`, and a condition is always one."""
    if isinstance(node, Apply) and node.head in COMPARISONS:
        return apply("where", apply(node.head, *arguments), 1, 0)
    if isinstance(node, Apply) and node.head == "where":
        was, condition = node.arguments[0], arguments[0]
        compares = isinstance(was, Apply) and was.head in COMPARISONS
        test = children(condition)[0] if compares else apply("!=", condition, 0)
        return apply("where", test, *arguments[1:])
    return rebuilt(node, arguments)
