"""Breaks expressions into assignments, for languages that have variables."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from basisgui.core.formula.expression import Apply, Expression, children, nodes
from basisgui.core.formula.functions import COMPARISONS
from basisgui.core.formula.notation import Binding, Notation, Printed

_LINE = 84


class Assignment(NamedTuple):
    name: str
    text: str
    is_new: bool


def assignments(
    roots: Sequence[Expression], names: Mapping[Expression, str], notation: Notation
) -> tuple[list[Assignment], list[str]]:
    """The statements, and the text of each root after them.

    A variable holds what is named, what is used twice, and what would make a line too long.
    """
    needed = set(nodes(*roots))
    order = nodes(*(node for node in names if node in needed), *roots)
    uses = Counter([*roots, *(child for node in order for child in children(node))])
    lines: list[Assignment] = []
    printed: dict[Expression, Printed] = {}
    # The variables that only a node's text still needs; they are free once it is assigned.
    holds: dict[Expression, list[str]] = {}
    free: list[str] = []
    created = 0

    def assign(node: Expression) -> None:
        nonlocal created
        free.extend(reversed(holds[node]))
        is_new = node in names or not free
        created += is_new and node not in names
        name = names.get(node) or (f"a{created}" if is_new else free.pop())
        lines.append(Assignment(name, printed[node].text, is_new))
        printed[node] = Printed(name, Binding.ATOM)
        holds[node] = [name] if uses[node] == 1 and node not in names else []

    def movable(node: Expression) -> bool:
        is_condition = isinstance(node, Apply) and node.head in COMPARISONS
        return isinstance(node, Apply) and not is_condition and len(printed[node].text) > 24

    for node in order:
        while True:
            printed[node] = notation.visit(node, [printed[child] for child in children(node)])
            part = next(filter(movable, children(node)), None)
            if len(printed[node].text) <= _LINE or part is None:
                break
            assign(part)
        holds[node] = [name for child in children(node) for name in holds[child]]
        if node in names or (uses[node] > 1 and children(node)):
            assign(node)
    return lines, [printed[root].text for root in roots]
