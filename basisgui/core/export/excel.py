"""Prints a model as one spreadsheet formula over the cells A2, B2, …"""

from itertools import accumulate
from string import ascii_uppercase
from typing import Any

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression, fold
from basisgui.core.formula.functions import COMPARISONS, UNARY
from basisgui.core.formula.notation import Binding, Notation, Printed, Template, arithmetic
from basisgui.core.models.model import ClosedForm
from basisgui.core.text import shortest

# Excel's limits. It also drops every digit of a typed number after the fifteenth.
MAX_LENGTH, MAX_NESTING, DIGITS = 8192, 64, 15

_ATOMS = (Binding.ATOM, Binding.ATOM)
_SIGNS = {"==": "=", "!=": "<>"}
_TEMPLATES = {
    **arithmetic("*", space=""),
    # Here -x^2 would mean (-x)^2.
    "negative": Template("-{0}", Binding.SIGN, _ATOMS),
    "^": Template("{0}^{1}", Binding.POWER, _ATOMS),
    **{s: Template(f"{{0}}{_SIGNS.get(s, s)}{{1}}", Binding.COMPARISON) for s in COMPARISONS},
    **{name: Template(f"{name.replace('arc', 'a').upper()}({{0}})") for name in (*UNARY, "erf")},
    **{name: Template(f"{name.upper()}({{0}},{{1}})") for name in ("min", "max", "mod")},
    "log": Template("LN({0})"),
    "log2": Template("LOG({0},2)"),
    "log1p": Template("LN(1+({0}))"),
    "expm1": Template("(EXP({0})-1)"),
    "cbrt": Template("(SIGN({0})*ABS({0})^(1/3))"),
    "floor": Template("INT({0})"),
    "ceil": Template("(-INT(-({0})))"),
    # numpy rounds a half to the even neighbour.
    "round": Template("IF(MOD({0},1)=1/2,2*ROUND(({0})/2,0),ROUND({0},0))"),
    "arctan2": Template("ATAN2({1},{0})"),
    "where": Template("IF({0},{1},{2})"),
}


def excel(form: ClosedForm, decimal_comma: bool = False) -> str:
    cells = {name: f"{column}2" for name, column in zip(form.inputs, ascii_uppercase, strict=False)}
    if len(cells) < len(form.inputs):
        raise InputError(f"An Excel formula takes at most {len(cells)} inputs.")
    names = {**cells, "pi": "PI()", "e": "EXP(1)"}
    notation = Notation(_TEMPLATES, names, number=lambda value: shortest(value).upper())

    def visit(node: Expression, arguments: list[Printed]) -> Printed:
        # Checked at each step: with no variables, shared parts can double the text again and again.
        printed = notation.visit(node, arguments)
        if len(printed.text) >= MAX_LENGTH:
            raise _too_big(f"is longer than Excel's limit of {MAX_LENGTH:,} characters")
        return printed

    text = fold(form.value, visit).text
    if max(accumulate((c == "(") - (c == ")") for c in text)) > MAX_NESTING:
        raise _too_big(f"nests deeper than Excel's limit of {MAX_NESTING} levels")
    return "=" + (text.translate(str.maketrans(",.", ";,")) if decimal_comma else text) + "\n"


def as_cell(value: Any) -> Array:
    """A spreadsheet has no infinity: exp(-1/x) at 0 is an error there, and not 0."""
    return np.where(np.isinf(value), np.nan, value)


def _too_big(fault: str) -> InputError:
    return InputError(f"The formula {fault}: use fewer terms, or Python or C.")
