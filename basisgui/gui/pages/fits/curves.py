"""The layers of plots of one input: the samples, the true curve, and fits with their bands."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dataset import Dataset
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.by_hand import MAX_MOVABLE
from basisgui.gui.pages.fits.drawn import drawn_values
from basisgui.gui.pages.fits.samples import along, error_bars, sample_keys, sample_marks
from basisgui.gui.pages.scales import (
    Ends,
    ends_of,
    fixed_scale,
    input_scale,
    near_enough,
    output_scale,
    spaced,
)
from basisgui.gui.plots.layers import Band, Beyond, Layer, Line
from basisgui.gui.plots.pictures import Key, Targets
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import Ink

_POINTS = 500
# Samples outside a chosen range stay in view from so many times further than other excluded ones.
_LIMITED_REACH = 40


@dataclass(frozen=True, eq=False)
class CurveBackground:
    """What all plots of one dataset share."""

    dataset: Dataset
    x: Scale
    y: Scale
    under: tuple[Layer, ...]
    samples: tuple[Layer, ...]
    keys: tuple[Key, ...]
    targets: Targets | None
    # Whether fits are drawn past the ends of the domain.
    extends: bool

    @property
    def shows_truth(self) -> bool:
        return self.dataset.observations.truth is not None


class Curve(NamedTuple):
    line: Line
    # Of the curve inside the domain.
    ends: Ends


def curve_background(
    dataset: Dataset, at: tuple[float, ...] = (), read_values: Ends | None = None
) -> CurveBackground:
    """Return the axes, the samples and any true curve.

    `at` holds inputs to keep in view, where the fits take values between `read_values`.
    """
    observations, (span,) = dataset.observations, dataset.domain
    drawn = drawn_values(dataset)
    reach = 1 if dataset.outside is None else _LIMITED_REACH
    x_ends = _input_ends(dataset, at, reach)
    extends = observations.truth is None or x_ends != span
    under: list[Layer] = [Beyond(*span)] if extends else []
    keys = sample_keys(dataset)

    # The axis of values holds the samples, and all of the true curve but its poles.
    low, high = drawn.ends
    if observations.truth is not None:
        fine = np.linspace(*span, 2 * _POINTS + 1)
        truth = observations.truth([fine])
        broken = _broken_at_poles(truth, spread=high - low)
        under.append(Line(fine, broken, ink="muted", width=1.3, dash="dashed"))
        keys.append(Key("true", ink="muted", style="dashed"))
        if np.isfinite(truth).any():
            usual = np.nanpercentile(truth, [2, 98])
            low, high = min(low, float(usual[0])), max(high, float(usual[1]))
    # Excluded samples and extrapolated values stay in view, unless they would flatten the rest.
    y_ends = near_enough((low, high), ends_of(drawn.numbers), widths=2 * reach)
    if read_values is not None:
        y_ends = near_enough(y_ends, read_values, widths=5)
    across = input_scale(dataset, axis=0, ends=x_ends, margin=0.04)
    up = output_scale(dataset, y_ends, margin=0.15)
    frame = observations.frame
    if frame is not None and not at:
        across = fixed_scale(across.label, frame.x, observations.dates[0])
        up = fixed_scale(up.label, frame.y)

    marks = sample_marks(drawn, along(0), across, up, ink="text")
    targets = marks.targets_in(dataset)
    if observations.samples.count <= MAX_MOVABLE:
        # Samples that can be told apart can also be dragged, those of a formula too.
        targets = replace(marks.targets, movable=True, adds=bool(frame and frame.is_sketch))
    if bars := error_bars(drawn):
        keys.append(Key("±σ", ink="muted", style="bar"))
    return CurveBackground(
        dataset=dataset,
        x=across,
        y=up,
        under=tuple(under),
        samples=(*bars, *marks.layers),
        keys=tuple(keys),
        targets=targets,
        extends=extends,
    )


def _input_ends(dataset: Dataset, at: tuple[float, ...], reach: float) -> Ends:
    """Return the domain, widened to held-out samples, to `at`, and to excluded ones in `reach`."""
    (span,), (x,) = dataset.domain, dataset.observations.samples.coordinates
    low, high = near_enough(span, ends_of(x), widths=0.5 * reach)
    if dataset.held_out is not None:
        at = (*at, *ends_of(x[dataset.held_out]))
    return min([low, *at]), max([high, *at])


def fit_curve(scored: ScoredFit, ink: Ink, across: Scale, extends: bool) -> Curve:
    """Return the fit's line. If it `extends`, that goes on well past the edges of the plot."""
    x = fine_points(scored, across, extends)
    (span,) = scored.fit.domain
    with np.errstate(all="ignore"):
        y = scored.fit.model.at([x])
    return Curve(Line(x, y, ink), ends_of(y[(x >= span.low) & (x <= span.high)]))


def bands(scored: ScoredFit, line: Line) -> tuple[Band, ...]:
    """Return the prediction and confidence bands around a fit's line, where they are valid."""
    if scored.fit.no_interval_reason:
        return ()
    confidence, prediction = scored.fit.bands_at([line.x])
    return (
        Band(line.x, *prediction, ink=line.ink, opacity=0.1),
        Band(line.x, *confidence, ink=line.ink, opacity=0.25),
    )


def fine_points(scored: ScoredFit, across: Scale, extends: bool) -> Array:
    """Return inputs close enough together that straight lines between them look like the fit."""
    fit = scored.fit
    (span,) = fit.domain
    # As many as the samples, which may resolve many cycles of a few terms.
    count = max(_POINTS, 8 * fit.terms, min(4 * fit.samples.count, 2000))
    parts: list[Array] = [spaced(across, span, min(count, 4000))]
    if across.kind == "linear" and 0 <= span.low < 0.02 * span.width:
        # The user may make the axis logarithmic, which stretches its start.
        parts.append(span.low + span.width * np.geomspace(1e-5, 0.02, 60))
    if fit.samples.count <= 100:
        # However wildly it swings, the curve is then seen to pass through its samples.
        parts.append(fit.samples.coordinates[0])
    if extends:
        # Ever further apart, since they are seen only by zooming out.
        outward = (across.high - across.low) * np.linspace(0, 1.2, 240) ** 2
        low, high = across.position(np.array(span))
        parts += [across.value(low - outward[1:]), across.value(high + outward[1:])]
    return np.unique(np.concatenate(parts))


def _broken_at_poles(y: Array, spread: float) -> Array:
    """Return y with a gap at each pole such as tan's, so that no stroke joins its sides."""
    with np.errstate(all="ignore"):
        jumps = (np.abs(np.diff(y)) > 2 * spread) & (y[1:] * y[:-1] < 0)
    return np.where(np.r_[False, jumps], np.nan, y)
