"""The expression tree that typed formulas are read into and exported formulas are built from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import TypeVar

from basisgui.core.arrays import Array

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False, repr=False)
class Expression:
    """Its operators leave out what changes nothing, such as + 0 and · 1."""

    def __add__(self, other: "Operand") -> "Expression":
        other = lift(other)
        if _is(self, 0):
            return other
        if _is(other, 0):
            return self
        if (positive := _without_minus(other)) is not None:
            return apply("-", self, positive)
        return apply("+", self, other)

    def __sub__(self, other: "Operand") -> "Expression":
        other = lift(other)
        if isinstance(other, Number):
            return self + -other
        return apply("-", self, other)

    def __neg__(self) -> "Expression":
        if isinstance(self, Number):
            return Number(-self.value)
        return apply("negative", self)

    def __mul__(self, other: "Operand") -> "Expression":
        other = lift(other)
        if _is(self, 0) or _is(other, 1):
            return self
        if _is(other, 0) or _is(self, 1):
            return other
        return apply("*", self, other)

    def __rmul__(self, other: float) -> "Expression":
        return lift(other) * self

    def __truediv__(self, other: "Operand") -> "Expression":
        if _is(lift(other), 1):
            return self
        return apply("/", self, other)

    def __pow__(self, other: int) -> "Expression":
        if other == 0:
            return Number(1.0)
        if other == 1:
            return self
        return apply("^", self, other)


@dataclass(frozen=True, eq=False)
class Number(Expression):
    value: float


class Whole(Number):
    """A number that is printed as an integer, to index a table."""


@dataclass(frozen=True, eq=False, repr=False)
class Table(Expression):
    """A matrix of numbers, which exported code declares under this name."""

    name: str
    values: Array


@dataclass(frozen=True, eq=False)
class Name(Expression):
    """A variable, or a constant such as pi."""

    name: str


@dataclass(frozen=True, eq=False, repr=False)
class Apply(Expression):
    """An operator or a function, with its arguments."""

    head: str
    arguments: tuple[Expression, ...]


Operand = Expression | float
PI = Name("pi")


def lift(operand: Operand) -> Expression:
    return operand if isinstance(operand, Expression) else Number(float(operand))


def apply(head: str, *arguments: Operand) -> Expression:
    return Apply(head, tuple(map(lift, arguments)))


def total(parts: Iterable[Expression]) -> Expression:
    return reduce(Expression.__add__, parts, lift(0))


def product(parts: Iterable[Expression]) -> Expression:
    return reduce(Expression.__mul__, parts, lift(1))


def children(node: Expression) -> tuple[Expression, ...]:
    return node.arguments if isinstance(node, Apply) else ()


def nodes(*roots: Expression) -> list[Expression]:
    """Each distinct node once, after its arguments. A loop, since long sums make deep trees."""
    found: dict[Expression, None] = {}
    pending = list(reversed(roots))
    while pending:
        waiting = [child for child in children(pending[-1]) if child not in found]
        if waiting:
            pending.extend(reversed(waiting))
        else:
            found[pending.pop()] = None
    return list(found)


def fold(root: Expression, visit: Callable[[Expression, list[Result]], Result]) -> Result:
    """Combine from the leaves up, dropping each result after its last use."""
    order = nodes(root)
    last_user = {child: node for node in order for child in children(node)}
    results: dict[Expression, Result] = {}
    for node in order:
        results[node] = visit(node, [results[child] for child in children(node)])
        for child in children(node):
            if last_user[child] is node:
                results.pop(child, None)
    return results[root]


def rebuilt(node: Expression, arguments: list[Expression]) -> Expression:
    """The node over new arguments; a leaf as it is."""
    return apply(node.head, *arguments) if isinstance(node, Apply) else node


def substitute(root: Expression, replacements: dict[str, Expression]) -> Expression:
    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Name):
            return replacements.get(node.name, node)
        return rebuilt(node, arguments)

    return fold(root, visit)


def merged(*roots: Expression) -> dict[Expression, Expression]:
    """Return each node's counterpart in trees where parts that are alike are one node."""
    counterparts: dict[Expression, Expression] = {}
    distinct: dict[object, Expression] = {}
    for node in nodes(*roots):
        arguments = [counterparts[child] for child in children(node)]
        part = (node.head, *arguments) if isinstance(node, Apply) else repr(node)
        counterparts[node] = distinct.setdefault(part, rebuilt(node, arguments))
    return counterparts


def _is(node: Expression, value: float) -> bool:
    return isinstance(node, Number) and node.value == value


def _without_minus(node: Expression) -> Expression | None:
    """`node` negated, if it starts with a minus sign: lets a + -2·x be written a - 2·x."""
    match node:
        case Number(value) if value < 0:
            return Number(-value)
        case Apply("negative", (inner,)):
            return inner
        case Apply("*", (Number(value), rest)) if value < 0:
            return -value * rest
    return None
