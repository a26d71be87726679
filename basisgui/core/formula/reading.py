"""Reads formulas and numbers, loading the grammar only when it is needed."""

import math
from contextlib import suppress

from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression
from basisgui.core.formula.functions import evaluate, inputs_used
from basisgui.core.formula.words import Word


def read_formula(
    text: str, numbered_inputs: bool = False, words: tuple[Word, ...] = ()
) -> Expression:
    from basisgui.core.formula.parser import parse

    return parse(text, numbered_inputs, words)


def read_number(text: str) -> float:
    """A number typed in a box or an argument; 2pi and 1/3 will do."""
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    with suppress(InputError):
        if not inputs_used(tree := read_formula(text)):
            return float(evaluate(tree, {}))
    raise InputError(f"'{text[:40]}' is not a number.")
