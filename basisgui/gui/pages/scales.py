"""Axes for inputs, values and errors. They follow the target, so a wild fit flattens nothing."""

import math
from collections.abc import Iterable

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dates import date_text
from basisgui.core.data.observations import Observations
from basisgui.gui.plots.pictures import Scale

Ends = tuple[float, float]


def ends_of(values: Array) -> Ends:
    """The least and greatest finite value; zeros if there is none."""
    low, high = (values.min(), values.max()) if values.size else (0, 0)
    if not np.isfinite([low, high]).all():
        return ends_of(values[np.isfinite(values)])
    return float(low), float(high)


def padded(label: str, ends: Ends, share: float = 0.0) -> Scale:
    """With a share of the range added at each end; a range of nothing is given some width."""
    low, high = ends
    size = max(abs(low), abs(high))
    if high - low <= max(1e-11 * size, 1e-200):
        return Scale(
            label,
            low - (size / 10 if size > 1e-190 else 1),
            high + (size / 10 if size > 1e-190 else 1),
        )
    return Scale(label, low - share * (high - low), high + share * (high - low))


def input_scale(seen: Observations, axis: int, ends: Ends, share: float = 0.0) -> Scale:
    scale = padded(seen.input_names[axis], ends, share)
    return Scale(scale.label, scale.low, scale.high, "date" if seen.dates[axis] else "linear")


def error_scale(label: str, errors: Iterable[Ends], cap: float = math.inf) -> Scale:
    """Centred on zero, and reaching a round number, so that it seldom changes with the order."""
    largest = min(max((abs(end) for ends in errors for end in ends), default=0), cap)
    if largest < 1e-190:
        return Scale(label, -1, 1)
    decade = 10.0 ** math.floor(math.log10(largest))
    reach = decade * next(
        m for m in (1.2, 1.6, 2.4, 3.4, 4.6, 6.5, 9, 12) if m * decade > 1.04 * largest
    )
    return Scale(label, -reach, reach)


def log_scale(label: str, values: Array, ceiling: float = math.inf) -> Scale:
    """Over at least one decade, so that it has ticks."""
    low, high = ends_of(np.log10(values[values > 0]))
    high = max(min(high, math.log10(ceiling)), low)
    margin = max(0.07 * (high - low), (1.1 - (high - low)) / 2)
    return Scale(label, low - margin, high + margin, "log")


def range_warning(ends: Ends, scale: Scale) -> tuple[str, ...]:
    if scale.low <= ends[0] and ends[1] <= scale.high:
        return ()
    return (f"The fit leaves the plotted range: it runs from {ends[0]:.3g} to {ends[1]:.3g}.",)


def coordinate_text(seen: Observations, axis: int, value: float, digits: int = 3) -> str:
    """With `digits` more than the domain's width needs."""
    decimals = digits - math.floor(math.log10(seen.domain[axis].width))
    if seen.dates[axis]:
        return date_text(round(value) if decimals < 3 else round(value * 86400) / 86400)
    return f"{round(value, decimals) + 0.0:.15g}"
