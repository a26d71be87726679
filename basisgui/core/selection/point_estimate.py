"""A fit's value at one point, with its interval and what to beware of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from basisgui.core.data.domain import outside
from basisgui.core.errors import InputError
from basisgui.core.fitting import uncertainty
from basisgui.core.fitting.fit import Fit
from basisgui.core.formula.reading import read_number
from basisgui.core.tables.dates import parse_date


@dataclass(frozen=True)
class PointEstimate:
    value: float | None
    # Half-widths of the 95% intervals.
    confidence: float | None
    prediction: float | None
    extrapolated: bool
    note: str

    @property
    def text(self) -> str:
        text = "undefined" if self.value is None else f"{self.value:.10g}"
        if self.confidence is not None:
            text += f" ± {self.confidence:.3g} (95%; a new sample ± {self.prediction:.3g})"
        return text


def estimate_at(fit: Fit, point: Sequence[float]) -> PointEstimate:
    points = [np.array([x]) for x in point]
    with np.errstate(all="ignore"):
        value = float(fit.at(points)[0])
    extrapolated = bool(outside(fit.domain, points)[0])
    notes = ["Extrapolation: outside the fitted domain."] if extrapolated else []
    if not math.isfinite(value):
        return PointEstimate(None, None, None, extrapolated, "The fit is undefined there.")
    if not (cause := uncertainty.obstacle(fit)):
        confidence, prediction = (float(half[0]) for half in uncertainty.intervals(fit, points))
        if math.isfinite(prediction):
            return PointEstimate(value, confidence, prediction, extrapolated, " ".join(notes))
        cause = "it overflows"
    return PointEstimate(
        value, None, None, extrapolated, " ".join([*notes, f"No interval: {cause}."])
    )


def read_point(text: str, dates: Sequence[bool]) -> tuple[float, ...]:
    """A coordinate per input, separated by commas or semicolons; a date input takes a date."""
    parts = [part.strip() for part in text.split(";" if ";" in text else ",")]
    if len(parts) != len(dates):
        wanted = "one number" if len(dates) == 1 else f"{len(dates)} numbers separated by commas"
        raise InputError(f"'{text[:40]}' is not a point: give {wanted}, with decimal points.")
    return tuple(map(_coordinate, parts, dates))


def _coordinate(text: str, is_date: bool) -> float:
    if not is_date:
        return read_number(text)
    if (day := parse_date(text)) is not None:
        return day
    # Not a formula here: 2024-13-01 must not be taken for a subtraction.
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    raise InputError(f"'{text[:40]}' is not a date: write it like 2024-03-01.")
