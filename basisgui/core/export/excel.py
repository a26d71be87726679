"""Prints a model as one spreadsheet formula over the cells A2, B2, …"""

from itertools import accumulate
from string import ascii_uppercase

from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression, fold
from basisgui.core.formula.functions import COMPARISONS
from basisgui.core.formula.notation import Binding, Notation, Printed, Template, arithmetic
from basisgui.core.models.model import ClosedForm
from basisgui.core.text import shortest

# Excel's limits on a formula.
MAX_LENGTH = 8192
MAX_NESTING = 64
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
    """Returns the formula as one line. With `decimal_comma`, it is written as =MAX(A2;0,5)."""
    if len(form.inputs) > len(ascii_uppercase):
        raise InputError(f"An Excel formula takes at most {len(ascii_uppercase)} inputs.")
    cells = {name: f"{column}2" for name, column in zip(form.inputs, ascii_uppercase, strict=False)}
    notation = Notation(
        templates=_TEMPLATES,
        names={**cells, "pi": "PI()", "e": "EXP(1)"},
        number=lambda value: shortest(value).upper(),
    )

    def visit(node: Expression, arguments: list[Printed]) -> Printed:
        # Checked at each step: with no variables, shared parts can double the text again and again.
        printed = notation.visit(node, arguments)
        if len(printed.text) >= MAX_LENGTH:
            raise _past_limit(f"is longer than Excel's limit of {MAX_LENGTH:,} characters")
        return printed

    text = fold(form.value, visit).text
    depths = accumulate((character == "(") - (character == ")") for character in text)
    if max(depths) > MAX_NESTING:
        raise _past_limit(f"nests deeper than Excel's limit of {MAX_NESTING} levels")
    if decimal_comma:
        text = text.replace(",", ";").replace(".", ",")
    return f"={text}\n"


def _past_limit(fault: str) -> InputError:
    return InputError(f"The formula {fault}: use fewer terms, or Python or C.")
