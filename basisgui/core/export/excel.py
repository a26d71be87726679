"""Prints a model as one spreadsheet formula over the cells A2, B2, …"""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from string import ascii_uppercase

from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression, children, fold, nodes
from basisgui.core.formula.functions import COMPARISONS
from basisgui.core.formula.notation import Binding, Notation, Printed, Template, arithmetic
from basisgui.core.models.model import ClosedForm
from basisgui.core.text import shortest

# Excel's limits on a formula.
MAX_LENGTH = 8192
MAX_NESTING = 64
# A cell of a workbook stays well inside them, and inside the limit of 16,384 bytes once compiled.
_PART_LENGTH = 4000
_PART_NESTING = 40
# It drops every digit of a typed number after these.
DIGITS = 15

_SIGNS = {**{sign: sign for sign in COMPARISONS}, "==": "=", "!=": "<>"}
# The functions of one argument. Any other has been rewritten in terms of these.
_FUNCTIONS = {
    **{name: name.upper() for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"arc{name}": f"A{name.upper()}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: name.upper() for name in ("exp", "log10", "sqrt", "abs", "sign", "trunc", "erf")},
    "log": "LN",
    "floor": "INT",
}
_TEMPLATES = {
    **arithmetic(times="*", space=""),
    **{head: Template(f"{{0}}{sign}{{1}}", Binding.COMPARISON) for head, sign in _SIGNS.items()},
    **{head: Template(f"{name}({{0}})") for head, name in _FUNCTIONS.items()},
    # In a spreadsheet, -x^2 would mean (-x)^2.
    "negative": Template("-{0}", binding=Binding.SIGN, needs=(Binding.ATOM,)),
    "^": Template("{0}^{1}", binding=Binding.POWER, needs=(Binding.ATOM, Binding.ATOM)),
    "log2": Template("LOG({0},2)"),
    "min": Template("MIN({0},{1})"),
    "max": Template("MAX({0},{1})"),
    # ATAN2 takes x first.
    "arctan2": Template("ATAN2({1},{0})"),
    "where": Template("IF({0},{1},{2})"),
}


def excel(form: ClosedForm, decimal_comma: bool = False) -> str:
    """Return the formula as one line. With `decimal_comma`, it is written as =MAX(A2;0,5)."""
    if len(form.inputs) > len(ascii_uppercase):
        raise InputError(f"An Excel formula takes at most {len(ascii_uppercase)} inputs.")
    notation = _notation(form, input_cells=[f"{column}2" for column in ascii_uppercase])

    def visit(node: Expression, arguments: list[Printed]) -> Printed:
        # Checked at each step: with no variables, shared parts can double the text again and again.
        printed = notation.visit(node, arguments)
        if len(printed.text) >= MAX_LENGTH:
            raise _past_limit(f"is longer than Excel's limit of {MAX_LENGTH:,} characters")
        return printed

    text = fold(form.value, visit).text
    if _depth(text) > MAX_NESTING:
        raise _past_limit(f"nests deeper than Excel's limit of {MAX_NESTING} levels")
    if decimal_comma:
        text = text.replace(",", ";").replace(".", ",")
    return f"={text}\n"


def cell_formulas(
    form: ClosedForm, input_cells: Sequence[str], part_cell: Callable[[int], str]
) -> list[tuple[Expression, str]]:
    """Return each part that needs a cell of its own, with its formula, and last the whole.

    `part_cell` gives the reference of the n-th part's cell, from 0.
    """
    notation = _notation(form, input_cells)
    printed: dict[Expression, Printed] = {}
    formulas: list[tuple[Expression, str]] = []
    for node in nodes(form.value):
        arguments = children(node)
        while True:
            printed[node] = notation.visit(node, [printed[each] for each in arguments])
            text = printed[node].text
            if len(text) <= _PART_LENGTH and _depth(text) <= _PART_NESTING:
                break
            # Move the longest argument into a cell, and refer to that wherever it is used.
            longest = max(arguments, key=lambda each: len(printed[each].text))
            formulas.append((longest, f"={printed[longest].text}"))
            printed[longest] = Printed(text=part_cell(len(formulas) - 1), binding=Binding.ATOM)
    return [*formulas, (form.value, f"={printed[form.value].text}")]


def _notation(form: ClosedForm, input_cells: Sequence[str]) -> Notation:
    cells = dict(zip(form.inputs, input_cells, strict=False))
    return Notation(
        templates=_TEMPLATES,
        names={**cells, "pi": "PI()", "e": "EXP(1)"},
        number=lambda value: shortest(value).upper(),
    )


def _depth(text: str) -> int:
    return max(accumulate(1 if mark == "(" else -1 for mark in re.findall("[()]", text)), default=0)


def _past_limit(fault: str) -> InputError:
    return InputError(f"The formula {fault}: export a workbook, or use Python or C.")
