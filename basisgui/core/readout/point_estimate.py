"""A fit's value at points, with its intervals and what to beware of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from basisgui.core.data.dates import date_text
from basisgui.core.data.domain import outside
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.progress import steps
from basisgui.core.text import significant

# Sides of an interval that differ by less than this share are written as one.
_SYMMETRIC = 0.1
_BLOCK_ROWS = 2000
_OUTSIDE_DOMAIN = "Extrapolation: outside the fitted domain."
_OUTSIDE_HULL = "Extrapolation: outside the region that the samples cover."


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
            return f"± {significant((high - low) / 2, digits)}"
        return f"+{significant(above, digits)} −{significant(below, digits)}"


def estimate_at(fit: Fit, point: Sequence[float]) -> PointEstimate:
    """The fit's value and intervals at a point, with a note on whatever stands against them."""
    return estimates_at(fit, [point])[0]


def estimates_at(fit: Fit, points: Sequence[Sequence[float]]) -> list[PointEstimate]:
    """As `estimate_at`, for each of many points."""
    estimates = []
    for start in steps(range(0, len(points), _BLOCK_ROWS)):
        block = list(np.array(points[start : start + _BLOCK_ROWS], dtype=float).T)
        with np.errstate(all="ignore"):
            values = fit.model.at(block)
        warnings = np.where(fit.dataset.outside_hull(block), _OUTSIDE_HULL, "")
        warnings = np.where(outside(fit.domain, block), _OUTSIDE_DOMAIN, warnings)
        ends = np.full((4, len(values)), np.nan)
        if not fit.no_interval_reason:
            ends = np.reshape(fit.bands_at(block), ends.shape)
        reason = fit.no_interval_reason or "it has no bound"
        rows = zip(values.tolist(), ends.T.tolist(), warnings.tolist(), strict=True)
        estimates += [_estimate(*row, no_interval_reason=reason) for row in rows]
    return estimates


def value_rows(fit: Fit, points: Sequence[Sequence[float]]) -> list[list[str | float | None]]:
    """A row of headings, and then each point with its value and any intervals and note."""
    observations = fit.dataset.observations
    # Without noise, an interval would only be mistaken for a bound on the error.
    has_intervals = not (fit.no_interval_reason or observations.exact)
    headings = [*observations.input_names, observations.output_name]
    if has_intervals:
        headings += ["95% low", "95% high", "new sample low", "new sample high"]
    rows: list[list[str | float | None]] = [[*headings, "note"]]
    for point, estimate in zip(points, estimates_at(fit, points), strict=True):
        pairs = zip(point, observations.dates, strict=True)
        row = [*(date_text(x) if is_date else x for x, is_date in pairs), estimate.value]
        if has_intervals:
            row += [*(estimate.confidence or [None] * 2), *(estimate.prediction or [None] * 2)]
        rows.append([*row, "extrapolated" if estimate.extrapolated else ""])
    return rows


def _estimate(
    value: float, ends: list[float], warning: str, no_interval_reason: str
) -> PointEstimate:
    extrapolated = bool(warning)
    if not math.isfinite(value):
        return PointEstimate(None, extrapolated, "The fit is undefined there.")
    if not all(map(math.isfinite, ends)):
        note = f"{warning} No interval: {no_interval_reason}.".strip()
        return PointEstimate(value, extrapolated, note)
    low, high, lowest, highest = ends
    return PointEstimate(value, extrapolated, warning, (low, high), (lowest, highest))
