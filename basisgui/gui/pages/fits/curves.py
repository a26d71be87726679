"""The layers of plots of one input: the samples, the true curve, and fits with their bands."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dataset import Dataset
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.by_hand import MAX_MOVABLE
from basisgui.gui.pages.fits.samples import click_targets, error_bars, sample_dots, sample_keys
from basisgui.gui.pages.scales import (
    Ends,
    ends_of,
    fixed_scale,
    input_scale,
    near_enough,
    output_scale,
    pinned,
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
    # Where each sample is drawn: an excluded one that is out of view stands at the edge.
    sample_x: Array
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
    """`at` holds inputs to keep in view, where the fits take values between `read_values`."""
    observations = dataset.observations
    (span,), (x,) = dataset.domain, observations.samples.coordinates
    values = observations.samples.values
    reach = 1 if dataset.outside is None else _LIMITED_REACH
    x_ends = near_enough(span, ends_of(x), widths=0.5 * reach)
    if dataset.held_out is not None:
        x_ends = near_enough(x_ends, ends_of(x[dataset.held_out]), widths=np.inf)
    x_ends = (min([x_ends[0], *at]), max([x_ends[1], *at]))
    extends = observations.truth is None or x_ends != span
    under: list[Layer] = []
    keys = sample_keys(dataset)
    if extends:
        under.append(Beyond(*span))

    low, high = ends_of(dataset.without_excluded(values))
    if observations.truth is not None:
        fine = np.linspace(*span, 2 * _POINTS + 1)
        truth = observations.truth([fine])
        under.append(Line(fine, _broken_at_poles(truth, high - low), "muted", 1.3, "dashed"))
        keys.append(Key("true", "muted", "dashed"))
        if np.isfinite(truth).any():
            usual = np.nanpercentile(truth, [2, 98])
            low, high = min(low, float(usual[0])), max(high, float(usual[1]))
    # Excluded samples and extrapolated values stay in view, unless they would flatten the rest.
    y_ends = near_enough((low, high), ends_of(values), widths=2 * reach)
    if read_values is not None:
        y_ends = near_enough(y_ends, read_values, widths=5)

    across = input_scale(dataset, axis=0, ends=x_ends, margin=0.04)
    up = output_scale(dataset, y_ends, margin=0.15)
    if observations.frame is not None and not at:
        across = fixed_scale(across.label, observations.frame.x, observations.dates[0])
        up = fixed_scale(up.label, observations.frame.y)
    sample_x = pinned(x, across, dataset.rejected)
    sample_y = pinned(values, up, dataset.rejected)
    bars = error_bars(dataset, sample_x, sample_y)
    if bars:
        keys.append(Key("±σ", "muted", "bar"))
    return CurveBackground(
        dataset=dataset,
        x=across,
        y=up,
        under=tuple(under),
        samples=(*bars, *sample_dots(dataset, sample_x, sample_y, "text")),
        keys=tuple(keys),
        sample_x=sample_x,
        targets=_sample_targets(dataset, sample_x, sample_y),
        extends=extends,
    )


def fit_curve(scored: ScoredFit, ink: Ink, across: Scale, extends: bool) -> Curve:
    """If it `extends`, the curve goes on beyond the domain, to well past the edges of the plot."""
    x = fine_points(scored, across, extends)
    (span,) = scored.fit.domain
    with np.errstate(all="ignore"):
        y = scored.fit.model.at([x])
    return Curve(Line(x, y, ink), ends_of(y[(x >= span.low) & (x <= span.high)]))


def bands(scored: ScoredFit, line: Line) -> tuple[Band, ...]:
    """The prediction band and the confidence band around a fit's line, where they are valid."""
    if scored.fit.no_interval_reason:
        return ()
    confidence, prediction = scored.fit.bands_at([line.x])
    return (
        Band(line.x, *prediction, ink=line.ink, opacity=0.1),
        Band(line.x, *confidence, ink=line.ink, opacity=0.25),
    )


def _sample_targets(dataset: Dataset, x: Array, y: Array) -> Targets | None:
    """Samples that can be told apart can also be dragged, those of a formula too."""
    if len(x) > MAX_MOVABLE:
        return click_targets(dataset, x, y)
    frame = dataset.observations.frame
    return Targets(x, y, np.arange(len(x)), movable=True, adds=bool(frame and frame.is_sketch))


def fine_points(scored: ScoredFit, across: Scale, extends: bool) -> Array:
    """Inputs close enough together that straight lines between them look like the fit."""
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
    """No stroke joins the two sides of a pole such as tan's."""
    with np.errstate(all="ignore"):
        jumps = (np.abs(np.diff(y)) > 2 * spread) & (y[1:] * y[:-1] < 0)
    return np.where(np.r_[False, jumps], np.nan, y)
