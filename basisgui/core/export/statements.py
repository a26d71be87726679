"""Breaks expressions into assignments, for languages that have variables."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from basisgui.core.formula.expression import Apply, Expression, children, nodes
from basisgui.core.formula.functions import COMPARISONS
from basisgui.core.formula.notation import Binding, Notation, Printed

_MAX_LINE = 84
# A part no longer than this is not worth a line of its own.
_SHORT_PART = 24


class Assignment(NamedTuple):
    name: str
    text: str
    # Whether this is the variable's first assignment, where C declares it.
    is_new: bool


def assignments(
    roots: Sequence[Expression], names: Mapping[Expression, str], notation: Notation
) -> tuple[list[Assignment], list[str]]:
    """Return the statements, and the text of each root in terms of their variables.

    A variable holds what is named, what is used twice, and what would make a line too long.
    """
    # The named parts come first, since a reader looks for the scaled inputs at the top.
    needed = set(nodes(*roots))
    order = nodes(*(node for node in names if node in needed), *roots)
    uses = Counter(roots)
    for node in order:
        uses.update(children(node))

    writer = _Writer(names=names, notation=notation, uses=uses)
    for node in order:
        writer.add(node)
    return writer.statements, [writer.printed[root].text for root in roots]


class _Writer:
    """Print nodes from the leaves up, and uses each temporary variable again once it is free."""

    def __init__(
        self, names: Mapping[Expression, str], notation: Notation, uses: Mapping[Expression, int]
    ) -> None:
        self.statements: list[Assignment] = []
        self.printed: dict[Expression, Printed] = {}
        self._names = names
        self._notation = notation
        self._uses = uses
        # The temporaries that only a node's text still needs; they are free once it is assigned.
        self._held: dict[Expression, list[str]] = {}
        self._free: list[str] = []
        self._temporaries = 0

    def add(self, node: Expression) -> None:
        """Print a node whose arguments have been added."""
        # Move arguments into variables, from the left, until the text fits a line.
        self._print(node)
        for argument in children(node):
            if len(self.printed[node].text) > _MAX_LINE and self._is_worth_moving(argument):
                self._assign(argument)
                self._print(node)

        self._held[node] = [name for argument in children(node) for name in self._held[argument]]
        is_shared = isinstance(node, Apply) and self._uses[node] > 1
        if is_shared or node in self._names:
            self._assign(node)

    def _print(self, node: Expression) -> None:
        arguments = [self.printed[argument] for argument in children(node)]
        self.printed[node] = self._notation.visit(node, arguments)

    def _is_worth_moving(self, node: Expression) -> bool:
        if not isinstance(node, Apply) or node.head in COMPARISONS:
            return False
        return len(self.printed[node].text) > _SHORT_PART

    def _assign(self, node: Expression) -> None:
        self._free.extend(reversed(self._held[node]))
        self._held[node] = []
        if node in self._names:
            name, is_new = self._names[node], True
        else:
            name, is_new = self._take_temporary()
            if self._uses[node] == 1:
                self._held[node] = [name]
        self.statements.append(Assignment(name=name, text=self.printed[node].text, is_new=is_new))
        self.printed[node] = Printed(text=name, binding=Binding.ATOM)

    def _take_temporary(self) -> tuple[str, bool]:
        """Return a variable that holds nothing of use, and whether it is a new one."""
        if self._free:
            return self._free.pop(), False
        self._temporaries += 1
        return f"a{self._temporaries}", True
