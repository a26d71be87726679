"""Counts the work of evaluating an expression once."""

from collections import Counter
from dataclasses import dataclass

from basisgui.core.formula.expression import Apply, Expression, Name, Table, children, nodes
from basisgui.core.formula.functions import COMPARISONS, CONSTANTS, in_primitives

# What each head counts as; any other is a call of a library function.
_KINDS = {
    "+": "additions",
    "-": "additions",
    "*": "multiplications",
    "/": "divisions",
    **dict.fromkeys((*COMPARISONS, "min", "max", "abs"), "comparisons"),
    **dict.fromkeys(("negative", "where", "entry"), "free"),
}


@dataclass(frozen=True)
class Operations:
    additions: int = 0
    multiplications: int = 0
    divisions: int = 0
    comparisons: int = 0
    # Of functions such as exp and sin, each of which costs many of the others.
    calls: int = 0

    @property
    def total(self) -> int:
        return sum(vars(self).values())

    def __str__(self) -> str:
        """Such as "5 multiplications, 3 additions"."""
        parts = []
        for kind in ("multiplications", "additions", "divisions", "comparisons", "calls"):
            if count := getattr(self, kind):
                noun = "function calls" if kind == "calls" else kind
                parts.append(f"{count:,} {noun.removesuffix('s') if count == 1 else noun}")
        return ", ".join(parts) or "no operations"


def count_operations(root: Expression) -> Operations:
    """Return the operations on the costliest path through the expression.

    A part that is used twice is computed once, and a part without an input is a constant.
    """
    root = in_primitives(root)

    # The size of each part that depends on an input, by which the costlier branch is known.
    sizes: dict[Expression, float] = {}
    for node in nodes(root):
        if isinstance(node, Name) and node.name not in CONSTANTS:
            sizes[node] = 0
        elif varying := [sizes[child] for child in children(node) if child in sizes]:
            sizes[node] = 1.0 + sum(varying)

    counts: Counter[str] = Counter()
    seen: set[Expression] = set()
    pending = [root]
    while pending:
        node = pending.pop()
        if node in seen or node not in sizes or not isinstance(node, Apply):
            continue
        seen.add(node)
        match node:
            case Apply("index"):
                counts["comparisons"] += 2
            case Apply("search", (Table(_, rows), _)):
                counts["comparisons"] += len(rows).bit_length()
            case _:
                counts[_KINDS.get(node.head, "calls")] += 1
        if node.head == "where":
            condition, *branches = node.arguments
            pending += [condition, max(branches, key=lambda branch: sizes.get(branch, 0))]
        else:
            pending += node.arguments
    del counts["free"]
    return Operations(**counts)
