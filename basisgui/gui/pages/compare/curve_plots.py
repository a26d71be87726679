"""The Compare page for one input: curves over their residuals."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from basisgui.core.data.domain import outside
from basisgui.core.errors import InputError
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.readout.points import read_points
from basisgui.gui.pages.fits import curves
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.fits.drawn import drawn_residuals
from basisgui.gui.pages.fits.extremes import extreme_marks, has_extremes
from basisgui.gui.pages.fits.residuals import residual_marks, true_error
from basisgui.gui.pages.fits.samples import OUTLIER_KEY, outlier_rings
from basisgui.gui.pages.scales import ends_of, error_label, error_scale, is_round_off, range_warning
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layers import Dots, Layer, Level
from basisgui.gui.plots.layout import PlotCell
from basisgui.gui.plots.pictures import Key, Legend, Plot, Targets
from basisgui.gui.plots.scale import Scale

_ZERO = Level(0)
# Residual plots share a scale while the smallest residuals fill at least this part of it.
_READABLE = 0.15


@dataclass(frozen=True)
class _FitLayers:
    """What one card adds to the plots."""

    bands: tuple[Layer, ...]
    # Its curve, with marks on its outliers and at the point that is read off.
    curve: tuple[Layer, ...]
    # Its residuals, and for a formula the error between the samples.
    errors: tuple[Layer, ...]
    error_targets: Targets | None
    key: Key
    warnings: tuple[str, ...]


def curve_scene(comparison: Comparison) -> Scene:
    background = _background(comparison)
    scales = _residual_scales(comparison, background)
    fits = _fit_layers(comparison, background, scales)
    warnings = {column: fit.warnings for column, fit in fits.items()}
    cells = [PlotCell(_legend(comparison, background, list(fits.values())), row=0, column="legend")]

    if comparison.study.view.overlay:
        everything = list(fits.values())
        upper = replace(_upper(background, everything), keys=tuple(fit.key for fit in everything))
        cells.append(PlotCell(upper, row=0, column="all"))
        cells.append(PlotCell(_lower(background, everything, scales[1]), row=1, column="all"))
        return comparison.scene(cells, heights=(3.5, 1), warnings=warnings)

    # A card with no fit still shows the samples.
    for column, scale in scales.items():
        own = [fits[column]] if column in fits else []
        cells.append(PlotCell(_upper(background, own), row=0, column=column))
        cells.append(PlotCell(_lower(background, own, scale), row=1, column=column))
    return comparison.scene(cells, heights=(2.4, 1), warnings=warnings)


def _legend(
    comparison: Comparison, background: curves.CurveBackground, fits: list[_FitLayers]
) -> Legend:
    keys = list(background.keys)
    if background.shows_truth:
        keys.append(Key("true − fit", "muted", opacity=0.6))
    if any(scored.fit.outliers for _, _, scored in comparison.fitted):
        keys.append(OUTLIER_KEY)
    if any(has_extremes(scored.fit) for _, _, scored in comparison.fitted):
        keys.append(Key("largest errors", "muted", "halo"))
    if any(fit.bands for fit in fits):
        keys.append(Key("95% confidence", "muted", "band", opacity=0.4))
        keys.append(Key("95% prediction", "muted", "band", opacity=0.15))
    if background.extends:
        keys.append(Key("extrapolation", "muted", "band", opacity=0.1))
    return Legend(tuple(keys))


def _background(comparison: Comparison) -> curves.CurveBackground:
    """Return the background, widened if need be to show the points that are read off."""
    remember, dataset = comparison.evaluator.remember, comparison.dataset
    x = np.array(comparison.point)
    if table := comparison.study.view.table:
        with suppress(InputError):
            x = remember(read_points, table, dataset.observations.dates)[:, 0]
    if not (comparison.fitted and outside(dataset.domain, [x]).any()):
        return remember(curves.curve_background, dataset)
    with np.errstate(all="ignore"):
        values = np.concatenate([scored.fit.model.at([x]) for _, _, scored in comparison.fitted])
    return remember(curves.curve_background, dataset, ends_of(x), ends_of(values))


def _residual_scales(
    comparison: Comparison, background: curves.CurveBackground
) -> dict[int, Scale]:
    """Return each column's scale, which is the same for all where that leaves each readable."""
    remember, percent = comparison.evaluator.remember, comparison.in_percent
    label = error_label("residual", percent)
    own = {}
    for column, card, scored in comparison.fitted:
        ends = [remember(drawn_residuals, scored, percent).ends]
        if background.shows_truth:
            ends.append(remember(true_error, scored, card.colour, background.x, percent).ends)
        if not all(is_round_off(each, scored, percent) for each in ends):
            own[column] = error_scale(label, ends, comparison.error_cap)

    # Where every fit is exact, the errors lie flat on a scale of the size of the values.
    widest = error_scale(label, [(0, comparison.error_cap if comparison.error_cap < np.inf else 0)])
    by_size = sorted(own.values(), key=lambda scale: scale.high) or [widest]
    # The best fits share the largest of their scales, and a far worse fit keeps its own.
    shared = [scale for scale in by_size if _READABLE * scale.high <= by_size[0].high][-1]
    columns = range(1, len(comparison.results) + 1)
    if comparison.study.view.overlay:
        return dict.fromkeys(columns, shared)
    return {c: max(own.get(c, shared), shared, key=lambda scale: scale.high) for c in columns}


def _fit_layers(
    comparison: Comparison, background: curves.CurveBackground, scales: dict[int, Scale]
) -> dict[int, _FitLayers]:
    """Return what each card adds to the plots, by column."""
    remember, percent = comparison.evaluator.remember, comparison.in_percent
    point = [np.array([x]) for x in comparison.point]
    fits = {}
    for column, card, scored in comparison.fitted:
        ink = card.colour
        curve = remember(curves.fit_curve, scored, ink, background.x, background.extends)
        marks: tuple[Layer, ...] = remember(outlier_rings, scored, ink)
        if point:
            with np.errstate(all="ignore"):
                marks += (Dots(point[0], scored.fit.model.at(point), ink, shape="halo", size=8),)
        if comparison.inverse is not None:
            marks += remember(_solution_marks, scored.fit, comparison.inverse, ink)
        drawn = remember(drawn_residuals, scored, percent)
        residuals = remember(residual_marks, drawn, background.x, scales[column], ink, percent)
        errors: tuple[Layer, ...] = residuals.layers
        if background.shows_truth:
            errors = (remember(true_error, scored, ink, background.x, percent).line, *errors)
        fits[column] = _FitLayers(
            bands=remember(curves.bands, scored, curve.line) if comparison.study.view.bands else (),
            curve=(curve.line, *marks),
            errors=(*errors, *remember(extreme_marks, scored, ink, percent)),
            error_targets=residuals.targets_in(comparison.dataset),
            key=Key(scored.fit.name, ink),
            warnings=range_warning(curve.ends, background.y),
        )
    return fits


def _solution_marks(fit: Fit, value: float, ink: int) -> tuple[Layer, ...]:
    """Return a level at the value, and a ring wherever the fit meets it."""
    x = np.array([solution.x for solution in fit.inverse(value)])
    return Level(value, dash="dotted"), Dots(x, np.full_like(x, value), ink, shape="halo", size=8)


def _upper(background: curves.CurveBackground, fits: list[_FitLayers]) -> Plot:
    """Return the samples, with the bands of some fits under them and their curves on top."""
    below = [layer for fit in fits for layer in fit.bands]
    above = [layer for fit in fits for layer in fit.curve]
    return Plot(
        x=background.x,
        y=background.y,
        layers=(*background.under, *below, *background.samples, *above),
        targets=background.targets,
        inputs=1,
        axis_labels="nothing",
    )


def _lower(background: curves.CurveBackground, fits: list[_FitLayers], scale: Scale) -> Plot:
    """Return the residuals of some fits; those of a single fit can be clicked."""
    layers = [layer for fit in fits for layer in fit.errors]
    targets = fits[0].error_targets if len(fits) == 1 else None
    return Plot(x=background.x, y=scale, layers=(_ZERO, *layers), targets=targets, inputs=1)
