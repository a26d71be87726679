"""Numbers and counts as people read them."""

import re

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortest(number: float) -> str:
    """The fewest digits that read back as the same float."""
    return repr(float(number)).removesuffix(".0")


def score_text(score: float | None) -> str:
    """Six decimals, or scientific notation where those would hide or swamp the digits."""
    if score is None:
        return "undefined"
    return f"{score:.6f}" if score == 0 or 1e-4 <= abs(score) <= 1e6 else f"{score:.3e}"


def four_digits(score: float | None) -> str:
    """A score as the window shows it."""
    if score is None:
        return "undefined"
    if 1000 <= abs(score) < 1e5:
        return f"{score:,.0f}"
    if score and not 1e-4 <= abs(score) < 1000:
        return f"{score:.3e}"
    return f"{score:#.4g}".removesuffix(".") if score else "0"


def mse_text(mse: float | None) -> str:
    """Six decimals, as in the classic figure, where those neither hide nor swamp the digits."""
    return f"{mse:.6f}" if mse is not None and 1e-4 <= mse < 10 else four_digits(mse)


def without_unit(name: str) -> str:
    """A column's heading without a unit in brackets at its end."""
    return re.sub(r"(?<=\S)\s*[(\[][^()\[\]]*[)\]]$", "", name)


def printable(text: str) -> str:
    """Whatever could end a comment or steer a terminal becomes a space."""
    return "".join(character if character.isprintable() else " " for character in text)


def brief(number: float, digits: int = 3) -> str:
    """A few digits, for where room is short."""
    if 1000 <= abs(number) < 1e5:
        return f"{number:,.0f}"
    return f"{number:.{digits}g}" if 1e-3 <= abs(number) < 1000 or not number else f"{number:.1e}"
