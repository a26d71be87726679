"""The Compare page for one input: curves over their residuals."""

from dataclasses import dataclass, replace

import numpy as np

from basisgui.core.data.domain import outside
from basisgui.gui.pages import curves
from basisgui.gui.pages.comparison import Comparison
from basisgui.gui.pages.scales import ends_of, error_scale, range_warning
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.pictures import Dots, Key, Layer, Level, Plot, PlotCell, Scale

_ZERO = Level(0)


@dataclass(frozen=True)
class _FitLayers:
    """What one card adds to the plots."""

    bands: tuple[Layer, ...]
    # Its curve, with marks on its outliers and at the point that is read off.
    curve: tuple[Layer, ...]
    residuals: curves.Residuals
    key: Key
    has_outliers: bool
    warnings: tuple[str, ...]


def curve_scene(comparison: Comparison) -> Scene:
    background = _background(comparison)
    residual_scale = _residual_scale(comparison)
    fits = _fit_layers(comparison, background, residual_scale)
    warnings = {column: fit.warnings for column, fit in fits.items()}

    if comparison.study.view.overlay:
        everything = list(fits.values())
        keys = (*background.keys, *(fit.key for fit in everything))
        cells = [
            PlotCell(_upper(background, everything, keys), row=0, column="all"),
            PlotCell(_lower(background, everything, residual_scale), row=1, column="all"),
        ]
        return comparison.scene(cells, heights=(3.5, 1), warnings=warnings)

    if comparison.dataset.observations.truth is None:
        all_residuals = _lower(background, list(fits.values()), residual_scale)
        under_target = replace(all_residuals, title="all fits")
    else:
        under_target = _true_errors(comparison, background)
    cells = [
        PlotCell(_upper(background, [], background.keys), row=0, column=0),
        PlotCell(under_target, row=1, column=0),
        *comparison.failure_notices(rows=2),
    ]
    for column, fit in fits.items():
        outlier_key = (Key("outliers", fit.key.ink, "halo"),) if fit.has_outliers else ()
        title = "95% bands" if fit.bands else ""
        upper = replace(_upper(background, [fit], outlier_key), title=title)
        cells.append(PlotCell(upper, row=0, column=column))
        cells.append(PlotCell(_lower(background, [fit], residual_scale), row=1, column=column))
    return comparison.scene(cells, heights=(2.4, 1), warnings=warnings)


def _background(comparison: Comparison) -> curves.CurveBackground:
    """Widened, if need be, to show the point that is read off."""
    remember, dataset = comparison.evaluator.remember, comparison.dataset
    point = [np.array([x]) for x in comparison.point]
    if not (point and comparison.fitted and outside(dataset.domain, point)[0]):
        return remember(curves.curve_background, dataset)
    with np.errstate(all="ignore"):
        values = np.concatenate([scored.fit.model.at(point) for _, _, scored in comparison.fitted])
    return remember(curves.curve_background, dataset, comparison.point, ends_of(values))


def _residual_scale(comparison: Comparison) -> Scale:
    remember, percent = comparison.evaluator.remember, comparison.in_percent
    ends = [remember(curves.residual_ends, scored, percent) for _, _, scored in comparison.fitted]
    return error_scale("residual (%)" if percent else "residual", ends, comparison.error_cap)


def _fit_layers(
    comparison: Comparison, background: curves.CurveBackground, residual_scale: Scale
) -> dict[int, _FitLayers]:
    """By column."""
    remember, percent = comparison.evaluator.remember, comparison.in_percent
    point = [np.array([x]) for x in comparison.point]
    fits = {}
    for column, card, scored in comparison.fitted:
        ink = card.colour
        curve = remember(curves.fit_curve, scored, ink, background.x, background.extends)
        marks = remember(curves.outlier_rings, scored, ink)
        if point:
            with np.errstate(all="ignore"):
                marks += (Dots(point[0], scored.fit.model.at(point), ink, shape="halo", size=8),)
        fits[column] = _FitLayers(
            bands=remember(curves.bands, scored, curve.line) if comparison.study.view.bands else (),
            curve=(curve.line, *marks),
            residuals=remember(curves.residuals, scored, ink, background, residual_scale, percent),
            key=Key(scored.fit.name, ink),
            has_outliers=bool(scored.fit.outliers),
            warnings=range_warning(curve.ends, background.y),
        )
    return fits


def _upper(
    background: curves.CurveBackground, fits: list[_FitLayers], keys: tuple[Key, ...]
) -> Plot:
    """The samples, with the bands of some fits under them and their curves over them."""
    below = [layer for fit in fits for layer in fit.bands]
    above = [layer for fit in fits for layer in fit.curve]
    return Plot(
        x=background.x,
        y=background.y,
        layers=(*background.under, *below, *background.samples, *above),
        keys=keys,
        targets=background.targets,
        inputs=1,
        axis_labels="nothing",
    )


def _lower(background: curves.CurveBackground, fits: list[_FitLayers], scale: Scale) -> Plot:
    """The residuals of some fits; those of a single fit can be clicked."""
    dots = [layer for fit in fits for layer in fit.residuals.dots]
    targets = fits[0].residuals.targets if len(fits) == 1 else None
    return Plot(x=background.x, y=scale, layers=(_ZERO, *dots), targets=targets, inputs=1)


def _true_errors(comparison: Comparison, background: curves.CurveBackground) -> Plot:
    """How far each fit is from the formula."""
    remember, percent = comparison.evaluator.remember, comparison.in_percent
    errors = [
        remember(curves.true_error, scored, card.colour, background.x, percent)
        for _, card, scored in comparison.fitted
    ]
    label = "error (%)" if percent else "error"
    scale = error_scale(label, (each.ends for each in errors), comparison.error_cap)
    layers: tuple[Layer, ...] = (_ZERO, *(each.line for each in errors))
    return Plot(x=background.x, y=scale, layers=layers, title="true − fit", inputs=1)
