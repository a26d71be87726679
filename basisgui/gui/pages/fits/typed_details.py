"""What a typed card says: how its text was read, and what its parameters came to."""

import math

from basisgui.core.bases.typed import TypedText
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.fitting.typed.family import TypedFormula
from basisgui.core.text import significant, with_minus_signs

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
    texts = [
        f"{name} = {with_minus_signs(_with_error(value, error))}" for name, value, error in values
    ]
    # Lines break between parameters only.
    return [*lines, ",  ".join(text.replace(" ", "\xa0") for text in texts)]


def as_precise_as(value: float, error: float) -> str:
    """Return a value down to the second digit of its error."""
    digits = _digits(value, error)
    if digits > _MOST_DIGITS:
        return significant(value, _MOST_DIGITS)
    return significant(value, digits, zeros=True)


def _digits(value: float, error: float) -> int:
    """Return how many of a value's digits reach the second of its error."""
    if not error > 0:
        return _MOST_DIGITS + 1
    if value == 0 or not math.isfinite(error):
        return 2
    return max(2 + math.floor(math.log10(abs(value))) - math.floor(math.log10(error)), 2)


def _with_error(value: float, error: float) -> str:
    """Return a parameter with its standard error, unless that is only round-off."""
    if error == math.inf:
        return f"{significant(value, _PLAIN_DIGITS)} ± ∞"
    if not (error > 0 and value):
        return significant(value, _PLAIN_DIGITS)
    text = as_precise_as(value, error)
    if _digits(value, error) > _MOST_DIGITS:
        return text
    return f"{text} ± {significant(error, 2, zeros=True)}"
