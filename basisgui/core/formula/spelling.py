"""How the pieces of a formula are spelled, and the fault of one that cannot be read."""

import re
import unicodedata

from basisgui.core.errors import InputError

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸ"
PREFIX = r"(?:(?:np|numpy|math)\.|\\)?"
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?"

_LOOK_ALIKES = {**dict.fromkeys("−–—‐", "-"), **dict.fromkeys("×·⋅∙∗", "*"), "÷": "/", "⁄": "/"}
_LEADING_NAME = re.compile(r"(?!\s*[xX]\s*=)\s*(?:[^\W\d]\w*\s*(?:\([\w\s,]*\))?\s*:?)?=(?!=)")


class FormulaError(InputError):
    """A fault in a formula; `position` counts characters from 0."""

    def __init__(self, cause: str, position: int | None, length: int = 1) -> None:
        self.position, self.length = position or 0, length
        super().__init__(f"{cause} (at position {self.position + 1}).")


def plain_characters(text: str) -> str:
    """Return the text with full-width and typographic signs as ASCII; positions stay."""

    def plain_character(character: str) -> str:
        normal = unicodedata.normalize("NFKC", character)
        if unicodedata.decomposition(character).startswith("<super>") or len(normal) != 1:
            return character
        return _LOOK_ALIKES.get(normal, normal)

    return "".join(map(plain_character, text))


def plain(text: str) -> str:
    """Return the text in plain characters, with a leading "y =" blanked; positions stay."""
    text = plain_characters(text)
    # MATLAB's x.^2 and x.*y.
    text = re.sub(r"(?<![0-9])\.(?=[*/^])", " ", text)
    name = _LEADING_NAME.match(text)
    return " " * name.end() + text[name.end() :] if name else text
