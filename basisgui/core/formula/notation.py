"""Prints an expression in any notation that is given as a table of templates."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from basisgui.core.formula.expression import Apply, Expression, Name, Number, fold
from basisgui.core.formula.functions import COMPARISONS
from basisgui.core.text import shortest


class Binding(IntEnum):
    """How tightly a printed piece holds together."""

    ANY = 0
    COMPARISON = 1
    SUM = 2
    SIGN = 3
    QUOTIENT = 4
    PRODUCT = 5
    POWER = 6
    ATOM = 7


class Template(NamedTuple):
    """A format string; an argument that binds less tightly than it `needs` gets brackets."""

    text: str
    binding: Binding = Binding.ATOM
    needs: tuple[Binding, ...] = (Binding.ANY,) * 3


class Printed(NamedTuple):
    text: str
    binding: Binding


def arithmetic(times: str, space: str = " ") -> dict[str, Template]:
    """The four operations and the minus sign. Brackets keep the tree's order of rounding."""
    return {
        "+": Template(f"{{0}}{space}+{space}{{1}}", Binding.SUM, (Binding.SUM, Binding.QUOTIENT)),
        "-": Template(f"{{0}}{space}-{space}{{1}}", Binding.SUM, (Binding.SUM, Binding.QUOTIENT)),
        "*": Template(f"{{0}}{times}{{1}}", Binding.PRODUCT, (Binding.SIGN, Binding.POWER)),
        "/": Template("{0}/{1}", Binding.QUOTIENT, (Binding.SIGN, Binding.POWER)),
        "negative": Template("-{0}", Binding.SIGN, (Binding.POWER,)),
    }


@dataclass(frozen=True)
class Notation:
    templates: Mapping[str, Template]
    names: Mapping[str, str] = field(default_factory=dict)
    number: Callable[[float], str] = shortest
    # For a function that has no template: its name, then its arguments.
    call: str = "{0}({1})"

    def text(self, root: Expression) -> str:
        return fold(root, self.visit).text

    def visit(self, node: Expression, arguments: list[Printed]) -> Printed:
        match node:
            case Number(value):
                return Printed(
                    self.number(value + 0.0), Binding.SIGN if value < 0 else Binding.ATOM
                )
            case Name(name):
                return Printed(self.names.get(name, name), Binding.ATOM)
        assert isinstance(node, Apply)
        if node.head not in self.templates:
            listed = ", ".join(argument.text for argument in arguments)
            return Printed(self.call.format(node.head, listed), Binding.ATOM)
        template = self.templates[node.head]
        texts = [
            text if binding >= needed else f"({text})"
            for (text, binding), needed in zip(arguments, template.needs, strict=False)
        ]
        return Printed(template.text.format(*texts), template.binding)


def infix(sign: str) -> Template:
    return Template(f"{{0}} {sign} {{1}}", Binding.COMPARISON, (Binding.SUM, Binding.SUM))


# How a formula was read, with nothing left implicit; it can be typed back in.
READING = Notation(
    templates={
        **arithmetic("·"),
        # (1/2)·x, since 1/2·x is the very doubt that the reading should settle.
        "*": Template("{0}·{1}", Binding.PRODUCT, (Binding.PRODUCT, Binding.POWER)),
        "negative": Template("-{0}", Binding.PRODUCT, (Binding.POWER,)),
        "^": Template("{0}^{1}", Binding.POWER, (Binding.ATOM, Binding.ATOM)),
        "log": Template("ln({0})"),
        **{sign: infix(sign) for sign in (*COMPARISONS, "and", "or")},
    },
    names={"pi": "π"},
)
