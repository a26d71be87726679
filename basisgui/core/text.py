"""Numbers and counts as people read them."""

import re
from collections.abc import Iterable

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def counted(count: int, noun: str) -> str:
    """Return a count with its noun: 1 term, 1,000 terms."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def shortest(number: float) -> str:
    """Return the fewest digits that read back as the same float."""
    return repr(float(number)).removesuffix(".0")


def score_text(score: float | None) -> str:
    """Return six decimals, or scientific notation for a very small or very large score."""
    if score is None:
        return "undefined"
    if score == 0 or 1e-4 <= abs(score) <= 1e6:
        return f"{score:.6f}"
    return f"{score:.3e}"


def four_digits(score: float | None) -> str:
    """Return a score to four significant digits, as the window shows it."""
    if score is None:
        return "undefined"
    if 1000 <= abs(score) < 1e5:
        return f"{score:,.0f}"
    if 1e-4 <= abs(score) < 1000:
        return f"{score:#.4g}".removesuffix(".")
    if score == 0:
        return "0"
    return f"{score:.3e}"


def mse_text(mse: float | None) -> str:
    """Return six decimals, as in the classic figure, unless the MSE is very small or large."""
    if mse is not None and 1e-4 <= mse < 10:
        return f"{mse:.6f}"
    return four_digits(mse)


def significant(number: float, digits: int, zeros: bool = False) -> str:
    """Return so many digits, with an exponent only for a very large or very small number.

    Trailing `zeros` are kept if asked, to show the precision.
    """
    text = format(number, f"#.{digits}g" if zeros else f".{digits}g").removesuffix(".")
    if "e+" in text and abs(number) < 1e7:
        return f"{float(text):.0f}"
    return text


def with_minus_signs(text: str) -> str:
    """Return the text with − in place of the hyphen that starts a number. Dates keep theirs."""
    return re.sub(r"(?<!\w)-(?=\d)", "−", text)


def without_unit(name: str) -> str:
    """Return a column's heading without a unit in brackets at its end."""
    return re.sub(r"(?<=\S)\s*[(\[][^()\[\]]*[)\]]$", "", name)


def printable(text: str) -> str:
    """Return the text with a space for whatever could end a comment or steer a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def brief(number: float, digits: int = 3) -> str:
    """Return a number to a few digits, for where room is short."""
    if 1000 <= abs(number) < 1e5:
        return f"{number:,.0f}"
    if number == 0 or 1e-3 <= abs(number) < 1000:
        return f"{number:.{digits}g}"
    return f"{number:.1e}"


def point_text(names: Iterable[str], point: Iterable[float], digits: int = 10) -> str:
    """Return a point as in "x = 1, y = 2.5"."""
    return ", ".join(f"{name} = {x:.{digits}g}" for name, x in zip(names, point, strict=True))
