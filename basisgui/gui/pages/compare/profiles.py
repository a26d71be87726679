"""Each fit along each input in turn, through the point at which the others are held."""

from dataclasses import replace

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.slices import Slice
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.fits.agreement import PANEL_MARGIN, value_scale
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.fits.held import held_text
from basisgui.gui.pages.scales import input_scales, spaced
from basisgui.gui.plots.layers import Band, Beyond, Layer, Line
from basisgui.gui.plots.pictures import Panels, Plot
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import Ink

# All profiles together have about so many points, which keeps a drag quick.
_POINTS = 600
_LEAST_POINTS = 40
_BAND_OPACITY = 0.16
# The axis of values grows by this part of its length at a time, and at most by the whole.
_STEPS = 5
# The share of a small plot's height that a line covers.
_LINE_SHARE = 0.01


def profiles(comparison: Comparison, foremost: ScoredFit) -> Panels:
    """Return a plot for each input, in which the `foremost` fit lies over the others."""
    remember, dataset, point = comparison.evaluator.remember, comparison.dataset, comparison.point
    scales = remember(input_scales, dataset, PANEL_MARGIN)
    count = max(_POINTS // len(scales), _LEAST_POINTS)
    x = np.array([spaced(s, span, count) for s, span in zip(scales, dataset.domain, strict=True)])

    # One call serves the profiles of all inputs, which stand end to end.
    lines = [Slice(shown=(axis,), fixed=point).points([x[axis]]) for axis in range(len(x))]
    points = list(np.hstack(lines))
    bands: list[list[Band]] = []
    curves: list[list[Layer]] = []
    with np.errstate(all="ignore"):
        for _, card, scored in sorted(comparison.fitted, key=lambda it: it[2] is foremost):
            bands += _bands(scored, points, x, card.colour)
            values = scored.fit.model.at(points).reshape(x.shape)
            curves.append([Line(*xy, card.colour, width=1.8) for xy in zip(x, values, strict=True)])
        if truth := dataset.observations.truth:
            pairs = zip(x, truth(points).reshape(x.shape), strict=True)
            curves.append([Line(*xy, ink="text", width=1.2, dash="dashed") for xy in pairs])
        up = _widened(remember(value_scale, dataset), foremost.fit.model.at(points))
    covered = ~dataset.outside_hull(points).reshape(x.shape)

    plots = []
    for axis, across in enumerate(scales):
        fits: list[Layer] = [each[axis] for each in bands if _is_visible(each[axis], up)]
        fits += [each[axis] for each in curves]
        plot = Plot(
            x=across,
            y=up,
            layers=(*_extrapolation(x[axis], covered[axis]), *fits, _marker(point[axis], up)),
            title=_title(dataset, axis, point[axis]),
            short_title=across.label,
            axis_labels="ticks",
            remark=_remark(dataset, axis),
            holds=axis,
        )
        plots.append(plot)
    return Panels(tuple(plots))


def _bands(scored: ScoredFit, points: list[Array], x: Array, ink: Ink) -> list[list[Band]]:
    """Return the confidence band of each profile, as a list of one; none without noise."""
    if scored.fit.no_interval_reason or scored.dataset.observations.exact:
        return []
    low, high = (end.reshape(x.shape) for end in scored.fit.bands_at(points).confidence)
    return [[Band(*each, ink, _BAND_OPACITY) for each in zip(x, low, high, strict=True)]]


def _widened(scale: Scale, values: Array) -> Scale:
    """Return the scale with room for the values. It grows in steps, so a drag seldom moves it."""
    step = (scale.high - scale.low) / _STEPS
    positions = np.nan_to_num(scale.position(values), nan=scale.low)
    below = float(np.ceil((scale.low - positions.min()) / step).clip(0, _STEPS))
    above = float(np.ceil((positions.max() - scale.high) / step).clip(0, _STEPS))
    return replace(scale, low=scale.low - below * step, high=scale.high + above * step)


def _is_visible(band: Band, up: Scale) -> bool:
    """Return whether a band is wider than its line. Drawing the others would slow a drag."""
    with np.errstate(invalid="ignore"):
        widths = up.position(band.high) - up.position(band.low)
    return bool((widths > _LINE_SHARE * (up.high - up.low)).any())


def _extrapolation(x: Array, covered: Mask) -> list[Layer]:
    """Return the shading of those parts of a profile that the samples do not surround."""
    if covered.all():
        return []
    inside = x[covered] if covered.any() else x[:1]
    return [Beyond(low=float(inside[0]), high=float(inside[-1]))]


def _marker(value: float, up: Scale) -> Line:
    height = up.high - up.low
    ends = up.value(np.array([up.low - height, up.high + height]))
    return Line(np.full(2, value), ends, ink="text", width=1, opacity=0.6)


def _remark(dataset: Dataset, axis: int) -> str:
    if dataset.domain[axis].low == dataset.domain[axis].high:
        return "does not vary"
    if dataset.observations.truth and axis == 0:
        return "dashed: true"
    return ""


def _title(dataset: Dataset, axis: int, value: float) -> str:
    return f"{dataset.inputs[axis].name} = {held_text(dataset, axis, value)}"
