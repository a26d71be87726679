"""A request to read fits backwards, such as y = 1.5, and the answer in words."""

import math
from collections.abc import Sequence

from basisgui.core.data.dates import date_text
from basisgui.core.errors import InputError
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.fitting.results.inverse import Solution
from basisgui.core.formula.reading import read_number
from basisgui.core.text import significant, without_unit

_LEAST_DIGITS, _MOST_DIGITS = 3, 10
_SECONDS_PER_DAY = 86400


def read_output_value(text: str, input_names: Sequence[str], output_name: str) -> float | None:
    """Return the value in a text such as y = 1.5; None for a text that gives the inputs."""
    name, equals, number = text.rpartition("=")
    name = name.strip().casefold()

    def is_one_of(*names: str) -> bool:
        return any(name in (each.casefold(), without_unit(each).casefold()) for each in names)

    if not equals or is_one_of(*input_names):
        return None
    if len(input_names) > 1:
        if is_one_of(output_name, "z", "f"):
            raise InputError("Only a fit of one input can be read backwards.")
        return None
    if is_one_of(output_name, "y", "f", "f(x)"):
        return read_number(number)
    if is_one_of("x"):
        return None
    raise InputError(f"'{name[:40]}' is neither the input nor the output: write 1.5, or y = 1.5.")


def solution_lines(
    fit: Fit, value: float, most: int | None = None, names: tuple[str, str] = ("x", "f")
) -> list[str]:
    """Return a heading, then a line for each of the first solutions.

    `names` are what the input and the output are called.
    """
    x, f = names
    found = fit.inverse(value)
    if not found:
        return [f"{f} = {value:.10g} nowhere in the domain"]
    lines = [f"{f} = {value:.10g} at"]
    is_date = fit.dataset.inputs[0].is_date
    lines += [f"{x} = {_solution_text(each, is_date)}" for each in found[:most]]
    if most is not None and len(found) > most:
        lines.append(f"and {len(found) - most:,} more")
    return lines


def _solution_text(solution: Solution, is_date: bool) -> str:
    """Return the input and its interval, to the second digit of the interval's width."""
    x, low, high = solution
    width = math.inf if low is None or high is None else high - low
    digits = _MOST_DIGITS
    if low is not None and width == math.inf:
        digits = _LEAST_DIGITS
    if x and 0 < width < math.inf:
        digits = min(max(2 + math.ceil(math.log10(abs(x) / width)), _LEAST_DIGITS), _MOST_DIGITS)

    def text(place: float) -> str:
        if math.isinf(place):
            return "−∞" if place < 0 else "∞"
        if is_date:
            steps = 1 if 10 < width < math.inf else _SECONDS_PER_DAY
            return date_text(round(place * steps) / steps)
        return significant(place, digits)

    if low is None or high is None or text(low) == text(high):
        return text(x)
    return f"{text(x)} (95%: {text(low)} to {text(high)})"
