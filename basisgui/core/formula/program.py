"""Several expression trees as one list of numpy calls, for evaluating them many times."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from basisgui.core.formula.expression import (
    Apply,
    Expression,
    Name,
    Number,
    children,
    merged,
    nodes,
)
from basisgui.core.formula.functions import CONSTANTS, PRIMITIVES


class _Call(NamedTuple):
    result: int
    function: Callable[..., Any]
    arguments: tuple[int, ...]


class Program:
    """Trees of primitive functions, in which parts that are alike are computed once."""

    def __init__(self, roots: Sequence[Expression]) -> None:
        # Each distinct part has a slot. Those of constants are filled from the start.
        self._constants: list[Any] = []
        self._names: dict[str, int] = {}
        self._calls: list[_Call] = []
        counterparts = merged(*roots)
        roots = [counterparts[root] for root in roots]
        slots: dict[Expression, int] = {}
        for node in nodes(*roots):
            slots[node] = self._add(node, tuple(slots[child] for child in children(node)))
        self._results = [slots[root] for root in roots]

    @np.errstate(all="ignore")
    def run(self, values: Mapping[str, Any], *, limits: bool = False) -> list[Any]:
        """Return each tree's value, in the broadcast shape of the names that it uses.

        With `limits`, 0·∞, 0/0 and ∞/∞ count as 0. That is their limit where they arise in a
        derivative, as in that of xᵇ by b at x = 0.
        """
        slots = self._constants.copy()
        for name, slot in self._names.items():
            slots[slot] = values[name]
        for result, function, arguments in self._calls:
            value = function(*[slots[slot] for slot in arguments])
            if limits and function in (np.multiply, np.divide):
                value = np.where(np.isnan(value), 0.0, value)
            slots[result] = value
        return [slots[slot] for slot in self._results]

    @np.errstate(all="ignore")
    def _add(self, node: Expression, arguments: tuple[int, ...]) -> int:
        slot = len(self._constants)
        known = [self._constants[argument] for argument in arguments]
        constant = None
        match node:
            case Number(value):
                constant = value
            case Name(name) if name in CONSTANTS:
                constant = CONSTANTS[name]
            case Name(name):
                self._names[name] = slot
            case Apply(head) if None not in known:
                constant = float(PRIMITIVES[head](*known))
            case Apply("^") if known[1] == 2:
                self._calls.append(_Call(slot, np.square, arguments[:1]))
            case Apply(head):
                self._calls.append(_Call(slot, PRIMITIVES[head], arguments))
        self._constants.append(constant)
        return slot
