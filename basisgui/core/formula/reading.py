"""Reads formulas and numbers, loading the grammar only when it is needed."""

import math
import re
from contextlib import suppress
from functools import lru_cache

from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression
from basisgui.core.formula.functions import evaluate, inputs_used
from basisgui.core.formula.words import Word
from basisgui.core.limits import MAX_INPUTS

LETTERS = ("x", "y", "z")
NUMBERED = tuple(f"x{number}" for number in range(1, MAX_INPUTS + 1))


def read_formula(
    text: str, numbered_inputs: bool = False, words: tuple[Word, ...] = ()
) -> Expression:
    from basisgui.core.formula.parser import parse

    return parse(text, numbered_inputs, words)


@lru_cache(maxsize=32)
def read_target(text: str) -> tuple[Expression, tuple[str, ...]]:
    """Return a formula's tree, and the names of its inputs up to the last that it uses."""
    # Without an x1, an x2 is more likely a square that has lost its caret.
    tree = read_formula(text, numbered_inputs=bool(re.search(r"x1", text, re.IGNORECASE)))
    used = inputs_used(tree)
    for names in (LETTERS, NUMBERED):
        if used <= set(names):
            return tree, names[: max(map(names.index, used), default=0) + 1]
    raise InputError(f"Call the inputs either x, y and z, or x1 to x{MAX_INPUTS}.")


def read_number(text: str) -> float:
    """A number typed in a box or an argument; 2pi and 1/3 will do."""
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    with suppress(InputError):
        if not inputs_used(tree := read_formula(text)):
            return float(evaluate(tree, {}))
    raise InputError(f"'{text[:40]}' is not a number.")
