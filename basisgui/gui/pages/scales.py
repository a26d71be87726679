"""Axes for inputs, values and errors. They follow the target, so a wild fit flattens nothing."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.dates import date_text
from basisgui.core.data.observations import Observations
from basisgui.core.data.plot_frame import Axis
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.text import significant, with_minus_signs
from basisgui.gui.plots.scale import Scale, ZeroStrip

Ends = tuple[float, float]

# An axis turns logarithmic where its values span this ratio, and are crowded at its start: half of
# them within the first share of it, or a quarter within the second.
_LOG_RATIO = 25
_HALF_WITHIN, _QUARTER_WITHIN = 0.16, 0.01
# A fit may leave its plot by this share of the height without a warning.
_OVERSHOOT = 0.1
# How far inside the edge, as a share of the axis, a sample that is out of view is drawn.
_PIN_INSET = 0.025
# The height of the strip in which a log axis shows 0, as a share of the rest of it.
_ZERO_STRIP = 0.1
# Where a scale of errors may end, within a decade: a little beyond a round tick.
_ERROR_REACHES = (1.2, 1.6, 2.4, 3.4, 4.6, 6.5, 9, 12)
# It reaches at least so far beyond the largest error, which leaves room for the whole of its dot.
_DOT_ROOM = 1.08
# Round-off reaches so many times its root mean square, or so many percent of a value.
_LARGEST_OVER_RMS = 10
_ROUND_OFF_PERCENT = 1e-11


def ends_of(values: Array) -> Ends:
    """Return the least and greatest finite value; zeros if there is none."""
    low, high = (values.min(), values.max()) if values.size else (0, 0)
    if not np.isfinite([low, high]).all():
        return ends_of(values[np.isfinite(values)])
    return float(low), float(high)


def usual_ends(values: Array) -> Ends:
    """Return 0 and the largest size but for the top 0.5%, which would wash out a map."""
    sizes = np.abs(values.ravel()[:: values.size // 100_000 + 1])
    sizes = sizes[np.isfinite(sizes)]
    if not len(sizes):
        return 0, 0
    return 0, float(np.quantile(sizes, 0.995, method="higher"))


def value_ends(dataset: Dataset) -> Ends:
    """Return the least and greatest value of the samples that are not excluded."""
    low, high = dataset.fitted.extremes
    if dataset.held_out is None:
        return low, high
    least, greatest = ends_of(dataset.observations.samples.values[dataset.held_out])
    return min(low, least), max(high, greatest)


def padded(label: str, ends: Ends, share: float = 0.0) -> Scale:
    """Return a scale with a share of the range added at each end; never one of no width."""
    low, high = ends
    size = max(abs(low), abs(high))
    if high - low <= max(1e-11 * size, 1e-200):
        half_width = size / 10 if size > 1e-190 else 1
        return Scale(label, low - half_width, high + half_width)
    return Scale(label, low - share * (high - low), high + share * (high - low))


def input_scale(dataset: Dataset, axis: int, ends: Ends, margin: float = 0.0) -> Scale:
    """Return the axis of an input, with a share of its range added at each end."""
    variable = dataset.inputs[axis]
    if variable.runs_down:
        return replace(padded(variable.name, ends, margin), inverted=True)
    if variable.is_date:
        return replace(padded(variable.name, ends, margin), kind="date")
    # The range holds the held-out samples too, and one of those may be 0.
    is_positive = variable.range.low > 0
    is_log = is_positive and _is_table(dataset) and _spans_decades(dataset.fitted.coordinates[axis])
    return _value_scale(variable.name, ends, margin, is_log, least=variable.range.low)


def input_scales(dataset: Dataset, margin: float = 0.0) -> list[Scale]:
    return [input_scale(dataset, axis, span, margin) for axis, span in enumerate(dataset.domain)]


def output_scale(dataset: Dataset, ends: Ends, margin: float = 0.0) -> Scale:
    """Return the axis of the output, with a share of its range added at each end."""
    name, least = dataset.observations.output_name, dataset.fitted.extremes[0]
    return _value_scale(name, ends, margin, has_log_output(dataset), least)


def fixed_scale(label: str, axis: Axis, is_date: bool = False) -> Scale:
    """Return the scale of an axis that stays as it is while samples are placed by hand."""
    if is_date:
        return Scale(label, axis.low, axis.high, kind="date")
    return Scale(label, axis.low, axis.high, kind="log" if axis.is_log else "linear")


def has_log_output(dataset: Dataset) -> bool:
    return _is_table(dataset) and _spans_decades(dataset.fitted.values)


def near_enough(ends: Ends, wanted: Ends, widths: float) -> Ends:
    """Return the ends, widened to each wanted end that is within so many of their widths."""
    low, high = ends
    reach = widths * (high - low)
    if low - reach <= wanted[0] < low:
        low = wanted[0]
    if high < wanted[1] <= high + reach:
        high = wanted[1]
    return low, high


def pinned(values: Array, scale: Scale, which: Mask | None) -> Array:
    """Return the values, with any of `which` that is out of view moved just inside the edge."""
    if which is None or not which.any():
        return values
    inset = _PIN_INSET * (scale.high - scale.low)
    low, high = scale.value(np.array([scale.low + inset, scale.high - inset]))
    return np.where(which.reshape(values.shape), np.clip(values, low, high), values)


def spaced(scale: Scale, ends: Ends, count: int) -> Array:
    """Return values from one end to the other that lie evenly along the scale."""
    return np.geomspace(*ends, count) if scale.kind == "log" else np.linspace(*ends, count)


def in_percent(errors: Array, values: Array) -> Array:
    """Return each error as a percentage of its value's size; NaN where that is 0."""
    with np.errstate(all="ignore"):
        return np.where(values == 0, np.nan, 100 * errors / np.abs(values))


def error_label(name: str, percent: bool) -> str:
    return f"{name} (%)" if percent else name


def error_scale(label: str, errors: Iterable[Ends], cap: float = math.inf) -> Scale:
    """Return a scale about 0 that reaches a round number, so that it seldom changes."""
    largest = min(max((abs(end) for ends in errors for end in ends), default=0), cap)
    if largest < 1e-190:
        return Scale(label, -1, 1)
    decade = 10.0 ** math.floor(math.log10(largest))
    reach = next(m * decade for m in _ERROR_REACHES if m * decade > _DOT_ROOM * largest)
    return Scale(label, -reach, reach)


def is_round_off(ends: Ends, scored: ScoredFit, percent: bool) -> bool:
    """Return whether errors between these ends are nothing but round-off, and so in truth 0."""
    limit = _ROUND_OFF_PERCENT if percent else _LARGEST_OVER_RMS * scored.fit.rounding
    return max(map(abs, ends)) <= limit


def log_scale(label: str, values: Array, ceiling: float = math.inf) -> Scale:
    """Return a log scale of at least one decade, with a strip for any 0."""
    low, high = ends_of(np.log10(values[values > 0]))
    high = max(min(high, math.log10(ceiling)), low)
    margin = max(0.07 * (high - low), (1.1 - (high - low)) / 2)
    low, high = low - margin, high + margin
    if not (values == 0).any():
        return Scale(label, low, high, "log")
    strip = _ZERO_STRIP * (high - low)
    return Scale(label, low - strip, high, "log", zero=ZeroStrip(middle=low - strip / 2, top=low))


def range_warning(ends: Ends, scale: Scale) -> tuple[str, ...]:
    """Return a warning if a fit with these ends goes well beyond the scale."""
    low, high = scale.position(np.array(ends))
    slack = _OVERSHOOT * (scale.high - scale.low)
    if scale.low - slack <= low and high <= scale.high + slack:
        return ()
    low, high = (with_minus_signs(significant(end, 3)) for end in ends)
    return (f"The fit leaves the plotted range: it runs from {low} to {high}.",)


def coordinate_text(observations: Observations, axis: int, value: float, digits: int = 3) -> str:
    """Return an input's value, with `digits` more than the domain's width needs."""
    decimals = digits - math.floor(math.log10(observations.domain[axis].width))
    if observations.dates[axis]:
        return date_text(round(value) if decimals < 3 else round(value * 86400) / 86400)
    return f"{round(value, decimals) + 0.0:.15g}"


def _is_table(dataset: Dataset) -> bool:
    return dataset.observations.truth is None


def _spans_decades(values: Array) -> bool:
    """Return whether the values are positive, and would crowd one end of a linear axis."""
    values = values.ravel()
    least = values.min()
    if not least > 0:
        return False
    # Quantiles, so that one stray value does not decide.
    some = values[:: len(values) // 2000 + 1]
    low, quartile, median, high = np.quantile(some, [0.05, 0.25, 0.5, 0.95])
    is_crowded = median < _HALF_WITHIN * high or quartile < _QUARTER_WITHIN * high
    return bool(high > _LOG_RATIO * low and is_crowded)


def _value_scale(label: str, ends: Ends, margin: float, is_log: bool, least: float) -> Scale:
    """Return a scale. On a log one, `least` stands in for an end that is 0 or less."""
    if not is_log:
        return padded(label, ends, margin)
    low, high = ends
    exponents = (math.log10(low if low > 0 else least), math.log10(high))
    return replace(padded(label, exponents, margin / 2), kind="log")
