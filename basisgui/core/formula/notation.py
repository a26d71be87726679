"""Prints an expression in any notation that is given as a table of templates."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from basisgui.core.formula.expression import Apply, Expression, Name, Number, Table, Whole, fold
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
    """A format string; an argument that binds less tightly than it `needs` gets brackets.

    By default none does, which is right only between a call's brackets and commas.
    """

    text: str
    binding: Binding = Binding.ATOM
    needs: tuple[Binding, ...] = (Binding.ANY,) * 3


class Printed(NamedTuple):
    text: str
    binding: Binding


def arithmetic(times: str, space: str = " ") -> dict[str, Template]:
    """Return the templates of the four operations and of the minus sign.

    A right operand of equal binding gets brackets, which keeps the tree's order of rounding.
    """
    terms = (Binding.SUM, Binding.QUOTIENT)
    factors = (Binding.SIGN, Binding.POWER)
    return {
        "+": Template(f"{{0}}{space}+{space}{{1}}", binding=Binding.SUM, needs=terms),
        "-": Template(f"{{0}}{space}-{space}{{1}}", binding=Binding.SUM, needs=terms),
        "*": Template(f"{{0}}{times}{{1}}", binding=Binding.PRODUCT, needs=factors),
        "/": Template("{0}/{1}", binding=Binding.QUOTIENT, needs=factors),
        "negative": Template("-{0}", binding=Binding.SIGN, needs=(Binding.POWER,)),
    }


def infix(sign: str) -> Template:
    """Return the template of a comparison, or of a logical operator."""
    return Template(
        f"{{0}} {sign} {{1}}", binding=Binding.COMPARISON, needs=(Binding.SUM, Binding.SUM)
    )


@dataclass(frozen=True)
class Notation:
    # By the operator's sign or the function's name.
    templates: Mapping[str, Template]
    # For each variable or constant that is not printed as it is named.
    names: Mapping[str, str] = field(default_factory=dict)
    number: Callable[[float], str] = shortest
    # For a function that has no template: its name, then its arguments.
    call: str = "{0}({1})"

    def text(self, root: Expression) -> str:
        return fold(root, self.visit).text

    def visit(self, node: Expression, arguments: list[Printed]) -> Printed:
        """Return one node printed, given its printed arguments."""
        match node:
            case Whole(value):
                return Printed(text=str(int(value)), binding=Binding.ATOM)
            case Table(name):
                return Printed(text=name, binding=Binding.ATOM)
            case Number(value) if value < 0:
                return Printed(text=self.number(value), binding=Binding.SIGN)
            case Number(value):
                # Adding zero turns −0 into 0.
                return Printed(text=self.number(value + 0.0), binding=Binding.ATOM)
            case Name(name):
                return Printed(text=self.names.get(name, name), binding=Binding.ATOM)

        assert isinstance(node, Apply)
        template = self.templates.get(node.head)
        if template is None:
            listed = ", ".join(argument.text for argument in arguments)
            return Printed(text=self.call.format(node.head, listed), binding=Binding.ATOM)
        texts = [
            text if binding >= needed else f"({text})"
            for (text, binding), needed in zip(arguments, template.needs, strict=False)
        ]
        return Printed(text=template.text.format(*texts), binding=template.binding)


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
