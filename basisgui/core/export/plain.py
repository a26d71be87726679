"""Prints a model as plain text, in the notation that formulas are typed in."""

from dataclasses import replace

from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression, fold, nodes
from basisgui.core.formula.notation import READING, Binding, Printed, arithmetic
from basisgui.core.models.model import ClosedForm

_MAX_LENGTH = 1_000_000
# A leading minus needs no brackets, as it would in the reading of a typed formula.
_NOTATION = replace(READING, templates={**READING.templates, "*": arithmetic("·")["*"]})


def plain_lines(form: ClosedForm) -> list[str]:
    """Return a line for f, and one for each scaled input that it uses."""
    used = set(nodes(form.value))
    names = {node: name for node, name in form.names.items() if node in used}
    lines = [f"f({', '.join(form.inputs)}) = {_text(form.value, names)}"]
    return lines + [f"{name} = {_text(node, names={})}" for node, name in names.items()]


def _text(root: Expression, names: dict[Expression, str]) -> str:
    def visit(node: Expression, arguments: list[Printed]) -> Printed:
        if node in names:
            return Printed(text=names[node], binding=Binding.ATOM)
        printed = _NOTATION.visit(node, arguments)
        if len(printed.text) > _MAX_LENGTH:
            raise InputError("The formula is too long to print.")
        return printed

    return fold(root, visit).text
