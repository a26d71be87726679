"""What a typed card says: how its text was read, and what its parameters came to."""

import math

from basisgui.core.bases.typed import TypedText
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.fitting.typed.family import TypedFormula

# Beyond these the Weights tab is the place to look.
_LONGEST_READING, _MOST_PARAMETERS = 120, 6
_PLAIN_DIGITS, _MOST_DIGITS = 4, 10


def typed_details(fit: Fit) -> list[str]:
    """Return the lines for a typed card; none for any other."""
    family = fit.method.family
    if not isinstance(family, TypedText):
        return []
    reading = family.reading(fit.dataset.dimension)
    is_model = isinstance(family, TypedFormula)
    is_scaled = fit.method.output != "linear"
    if is_model and is_scaled and family.output_scale(fit.dataset.dimension) is None:
        reading = f"{fit.scales.output.title.format('y')} = {reading}"
    if len(reading) > _LONGEST_READING:
        reading = f"{reading[:_LONGEST_READING]}…"
    lines = [f"read as {reading}"]
    if not is_model:
        return lines
    if fit.terms > _MOST_PARAMETERS:
        return [*lines, f"parameters {', '.join(fit.labels)}"]
    errors = [0.0] * fit.terms if fit.standard_errors is None else fit.standard_errors.tolist()
    values = zip(fit.labels, fit.weights.tolist(), errors, strict=True)
    texts = [f"{name} = {_with_error(value, error)}" for name, value, error in values]
    # Lines break between parameters only.
    return [*lines, ",  ".join(text.replace(" ", "\xa0") for text in texts)]


def _with_error(value: float, error: float) -> str:
    """To the second digit of the standard error."""
    if error == math.inf:
        return f"{value:.{_PLAIN_DIGITS}g} ± ∞"
    if not (error > 0 and value):
        return f"{value:.{_PLAIN_DIGITS}g}"
    digits = 2 + math.floor(math.log10(abs(value))) - math.floor(math.log10(error))
    if digits > _MOST_DIGITS:
        return f"{value:.{_MOST_DIGITS}g}"
    return f"{_rounded(value, max(digits, 2))} ± {_rounded(error, 2)}"


def _rounded(number: float, digits: int) -> str:
    """With trailing zeros, and an exponent only for very large and very small numbers."""
    text = f"{number:#.{digits}g}".removesuffix(".")
    if "e+" in text and abs(number) < 1e6:
        return f"{float(text):.0f}"
    return text
