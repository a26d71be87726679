"""Reads what stands before a model's equals sign: the output, perhaps on another scale."""

import math
import re
from typing import NamedTuple

from basisgui.core.errors import InputError
from basisgui.core.formula.functions import ALIASES, ARITY
from basisgui.core.formula.words import short_name


class LeftSide(NamedTuple):
    """The output on a scale equals the formula times a factor."""

    # None where the left side is just the output.
    scale: str | None = None
    factor: float = 1.0
    # As a format for the output's name.
    text: str = "{}"


_SCALED = {
    "log10": LeftSide("log", math.log(10), "log10({})"),
    "log2": LeftSide("log", math.log(2), "log2({})"),
    "log": LeftSide("log", 1.0, "ln({})"),
    "ln": LeftSide("log", 1.0, "ln({})"),
    "sqrt": LeftSide("sqrt", 1.0, "sqrt({})"),
    "1/": LeftSide("reciprocal", 1.0, "1/{}"),
}
# Such as y, f(x), or Flow rate (l/s).
_NAME = r"(?P<name>[^\W\d][\w ]*?)\s*(?:\([^()]*\)|\[[^]]*\])?"


def read_left_side(text: str, output: str) -> LeftSide:
    """Return the meaning of a text such as y, V(t) or ln(y), where the output has a given name."""
    is_output = _letters(text) in (_letters(output), _letters(short_name(output)))
    if not text or (is_output and not text.startswith("1/")) or text == output:
        return LeftSide()
    for start, side in _SCALED.items():
        if text.lower().startswith(start):
            rest = text[len(start) :]
            is_apart = start == "1/" or rest[:1] in " (["
            is_named = re.fullmatch(rf"\s*[(\[]?\s*{_NAME}\s*[)\]]?", rest)
            if is_named and (is_apart or rest in ("y", short_name(output))):
                return side
    named = re.fullmatch(_NAME, text)
    if named is None or (named["name"] in (*ARITY, *ALIASES) and text != named["name"]):
        raise InputError(
            "The left side should be the output, as y, ln(y), log10(y), sqrt(y) or 1/y."
        )
    return LeftSide()


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
