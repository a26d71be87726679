"""A fit's errors along an input: its residuals, and for a formula the error between them."""

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.fits.curves import Curve, CurveBackground, fine_points
from basisgui.gui.pages.fits.samples import Marks, error_bars, fit_marks, outliers_of
from basisgui.gui.pages.scales import Ends, ends_of, in_percent
from basisgui.gui.plots.layers import Line
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import Ink


def error_label(name: str, percent: bool) -> str:
    return f"{name} (%)" if percent else name


def residuals_of(scored: ScoredFit, percent: bool) -> Array:
    """Return the residual at every observed sample, in the output's units or in percent."""
    residuals = scored.residuals()
    if percent:
        return in_percent(residuals, scored.dataset.observations.samples.values)
    return residuals


def residual_ends(scored: ScoredFit, percent: bool) -> Ends:
    """Return the least and greatest residual, without excluded samples and outliers."""
    residuals = residuals_of(scored, percent)
    residuals.flat[outliers_of(scored)] = np.nan
    return ends_of(scored.dataset.without_excluded(residuals))


def residual_marks(
    scored: ScoredFit, ink: Ink, background: CurveBackground, scale: Scale, percent: bool
) -> Marks:
    """Return the residuals along the one input, with any error bars."""
    x, y = background.sample_x, residuals_of(scored, percent)
    marks = fit_marks(scored, x, y, ink, scale)
    bars = error_bars(scored.dataset, x, y, ink, percent)
    return marks._replace(layers=(*bars, *marks.layers))


def true_error(scored: ScoredFit, ink: Ink, across: Scale, percent: bool) -> Curve:
    """Return the formula less the fit, over the domain."""
    truth = scored.dataset.observations.truth
    assert truth is not None
    x = fine_points(scored, across, extends=False)
    with np.errstate(all="ignore"):
        values = truth([x])
        error: Array = values - scored.fit.model.at([x])
    if percent:
        error = in_percent(error, values)
    return Curve(Line(x, error, ink, width=1.2, opacity=0.6), ends_of(error))
