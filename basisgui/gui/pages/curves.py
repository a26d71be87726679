"""The layers of plots of one input: samples, true curve, fits, bands and residuals."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.data.dataset import Dataset
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.scales import Ends, ends_of, input_scale, padded
from basisgui.gui.plots.pictures import Band, Beyond, Dots, Key, Layer, Line, Scale, Shape, Targets
from basisgui.gui.theme import Ink

_POINTS = 500
# A density image of this many points looks the same as one of more.
_MAX_DRAWN = 300_000


@dataclass(frozen=True, eq=False)
class CurveBackground:
    """What all plots of one dataset share."""

    x: Scale
    y: Scale
    under: tuple[Layer, ...]
    samples: tuple[Layer, ...]
    keys: tuple[Key, ...]
    targets: Targets | None
    # Whether fits are drawn past the ends of the domain.
    extends: bool


class Curve(NamedTuple):
    line: Line
    # Of the fit inside the domain.
    ends: Ends


def curve_background(
    dataset: Dataset, at: tuple[float, ...] = (), readings: Ends | None = None
) -> CurveBackground:
    """`at` is a point to keep in view, where the fits take values between `readings`."""
    seen = dataset.observations
    (span,), (x,), values = dataset.domain, seen.samples.coordinates, seen.samples.values
    reach = (min([span.low, *at]), max([span.high, *at]))
    extends = seen.truth is None or reach != span
    under: list[Layer] = [Beyond(*span)] if extends else []
    keys = [Key(label, "text", shape) for label, shape, _ in _kinds(dataset)]
    low, high = ends_of(dataset.without_excluded(values))
    if seen.truth is not None:
        fine = np.linspace(*span, 2 * _POINTS + 1)
        truth = seen.truth([fine])
        under.append(Line(fine, _broken_at_poles(truth, high - low), "muted", 1.3, "dashed"))
        keys.append(Key("true", "muted", "dashed"))
        if np.isfinite(truth).any():
            usual = np.nanpercentile(truth, [2, 98])
            low, high = min(low, usual[0]), max(high, usual[1])
    # Excluded samples and extrapolated values stay in view, unless they would flatten the rest.
    for least, most in filter(None, [ends_of(values), readings]):
        low, high = (
            max(min(low, least), low - 5 * (high - low)),
            min(max(high, most), high + 5 * (high - low)),
        )
    return CurveBackground(
        input_scale(seen, 0, reach, 0.04),
        padded(seen.output_name, (float(low), float(high)), 0.15),
        tuple(under),
        sample_dots(dataset, values, "text"),
        tuple(keys),
        Targets(x, values, np.arange(len(x))) if seen.truth is None else None,
        extends,
    )


def sample_dots(dataset: Dataset, y: Array, ink: Ink) -> tuple[Dots, ...]:
    (x,), layers = dataset.observations.samples.coordinates, []
    for _, shape, mask in reversed(_kinds(dataset)):
        shown = np.flatnonzero(mask)
        if len(shown) > _MAX_DRAWN:
            shown = _sampled_with_extremes(shown, y[shown])
        layers.append(Dots(x[shown], y[shown], ink, shape))
    return tuple(layers)


def fit_curve(scored: ScoredFit, ink: Ink, view: Scale | None) -> Curve:
    """With a `view`, the curve goes on beyond the domain, to well past the edges of that."""
    x = _fine_points(scored, view)
    (span,) = scored.fit.domain
    with np.errstate(all="ignore"):
        y = scored.fit.model.at([x])
    return Curve(Line(x, y, ink), ends_of(y[(x >= span.low) & (x <= span.high)]))


def bands(scored: ScoredFit, line: Line) -> tuple[Band, ...]:
    if scored.fit.no_interval_reason:
        return ()
    confidence, prediction = scored.fit.bands_at([line.x])
    return Band(line.x, *prediction, line.ink, 0.1), Band(line.x, *confidence, line.ink, 0.25)


class Residuals(NamedTuple):
    dots: tuple[Dots, ...]
    ends: Ends
    targets: Targets | None


def residuals(scored: ScoredFit, ink: Ink) -> Residuals:
    dataset, values = scored.dataset, scored.residuals()
    (x,) = dataset.observations.samples.coordinates
    targets = Targets(x, values, np.arange(len(x))) if dataset.observations.truth is None else None
    counted = dataset.without_excluded(values)
    return Residuals(sample_dots(dataset, values, ink), ends_of(counted), targets)


def true_error(scored: ScoredFit, ink: Ink) -> Curve:
    truth, x = scored.dataset.observations.truth, _fine_points(scored, None)
    assert truth is not None
    with np.errstate(all="ignore"):
        error = truth([x]) - scored.fit.model.at([x])
    return Curve(Line(x, error, ink, 1.4), ends_of(error))


def _kinds(dataset: Dataset) -> list[tuple[str, Shape, Mask]]:
    alone = dataset.held_out is None and dataset.excluded is None
    kinds: list[tuple[str, Shape, Mask | None]] = [
        ("samples" if alone else "fitted", "dot", dataset.used),
        ("held out", "ring", dataset.held_out),
        ("excluded", "cross", dataset.excluded),
    ]
    return [(label, shape, mask) for label, shape, mask in kinds if mask is not None]


def _sampled_with_extremes(positions: np.ndarray, y: Array) -> np.ndarray:
    """An even share of the points, and the highest and lowest of each run, so outliers show."""
    run = 8 * -(-len(y) // _MAX_DRAWN)
    runs = y[: len(y) // run * run].reshape(-1, run)
    starts = run * np.arange(len(runs))
    extremes = [starts + runs.argmin(axis=1), starts + runs.argmax(axis=1)]
    return positions[np.concatenate([np.arange(0, len(y), run // 8), *extremes])]


def _fine_points(scored: ScoredFit, view: Scale | None) -> Array:
    fit = scored.fit
    (span,) = fit.domain
    parts: list[Array] = [np.linspace(*span, min(max(_POINTS, 8 * fit.terms), 4000))]
    if fit.samples.count <= 100:
        # However wildly it swings, the curve is then seen to pass through its samples.
        parts.append(fit.samples.coordinates[0])
    if view is not None:
        outward = (view.high - view.low) * np.linspace(0, 1.2, 120) ** 2
        parts += [span.low - outward, span.high + outward]
    return np.unique(np.concatenate(parts))


def _broken_at_poles(y: Array, spread: float) -> Array:
    """No stroke joins the two sides of a pole such as tan's."""
    with np.errstate(all="ignore"):
        jumps = (np.abs(np.diff(y)) > 2 * spread) & (y[1:] * y[:-1] < 0)
    return np.where(np.r_[False, jumps], np.nan, y)
