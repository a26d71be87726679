"""A fit's value at one point, with its interval and what to beware of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from basisgui.core.data.domain import outside
from basisgui.core.errors import InputError
from basisgui.core.fitting.fit import Fit
from basisgui.core.formula.reading import read_number
from basisgui.core.tables.dates import parse_date

# Sides of an interval that differ by less than this share are written as one.
_SYMMETRIC = 0.1


@dataclass(frozen=True)
class PointEstimate:
    value: float | None
    extrapolated: bool
    note: str
    # The (low, high) ends of the 95% intervals: for the curve, and for a new sample.
    confidence: tuple[float, float] | None = None
    prediction: tuple[float, float] | None = None

    @property
    def text(self) -> str:
        if self.value is None:
            return "undefined"
        if self.confidence is None or self.prediction is None:
            return f"{self.value:.10g}"
        curve, sample = self.margin(self.confidence, 3), self.margin(self.prediction, 3)
        return f"{self.value:.10g} {curve} (95%; a new sample {sample})"

    def margin(self, interval: tuple[float, float], digits: int) -> str:
        """An interval about the value: "± 2", or "+3 −2" where its sides differ."""
        assert self.value is not None
        low, high = interval
        below, above = self.value - low, high - self.value
        if math.isclose(below, above, rel_tol=_SYMMETRIC, abs_tol=4 * math.ulp(self.value)):
            return f"± {(high - low) / 2:.{digits}g}"
        return f"+{above:.{digits}g} −{below:.{digits}g}"


def estimate_at(fit: Fit, point: Sequence[float]) -> PointEstimate:
    """The fit's value and intervals at a point, with a note on whatever stands against them."""
    points = [np.array([x]) for x in point]
    with np.errstate(all="ignore"):
        value = float(fit.model.at(points)[0])
    notes = []
    if outside(fit.domain, points)[0]:
        notes.append("Extrapolation: outside the fitted domain.")
    elif fit.dataset.outside_hull(points)[0]:
        notes.append("Extrapolation: outside the region that the samples cover.")
    extrapolated = bool(notes)
    if not math.isfinite(value):
        return PointEstimate(None, extrapolated, "The fit is undefined there.")
    if not (reason := fit.no_interval_reason):
        confidence, prediction = ((float(lo[0]), float(hi[0])) for lo, hi in fit.bands_at(points))
        if all(map(math.isfinite, prediction)):
            return PointEstimate(value, extrapolated, " ".join(notes), confidence, prediction)
        reason = "it has no bound"
    return PointEstimate(value, extrapolated, " ".join([*notes, f"No interval: {reason}."]))


def read_point(text: str, dates: Sequence[bool]) -> tuple[float, ...]:
    """A coordinate per input, separated by commas or semicolons; a date input takes a date."""
    parts = [part.strip() for part in text.split(";" if ";" in text else ",")]
    if len(parts) != len(dates):
        wanted = "one number" if len(dates) == 1 else f"{len(dates)} numbers separated by commas"
        raise InputError(f"'{text[:40]}' is not a point: give {wanted}, with decimal points.")
    return tuple(map(_coordinate, parts, dates))


def _coordinate(text: str, is_date: bool) -> float:
    text = text.rpartition("=")[2].strip()
    if not is_date:
        return read_number(text)
    if (day := parse_date(text)) is not None:
        return day
    # Not a formula here: 2024-13-01 must not be taken for a subtraction.
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    raise InputError(f"'{text[:40]}' is not a date: write it like 2024-03-01.")
