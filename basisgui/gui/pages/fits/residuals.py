"""A fit's errors along an input: its residuals, and for a formula the error between them."""

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.fits.curves import Curve, fine_points
from basisgui.gui.pages.fits.drawn import Drawn
from basisgui.gui.pages.fits.samples import Marks, along, error_bars, sample_marks
from basisgui.gui.pages.scales import ends_of, in_percent
from basisgui.gui.plots.layers import Line
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import Ink


def residual_marks(residuals: Drawn, across: Scale, up: Scale, ink: Ink, percent: bool) -> Marks:
    """Return the residuals along the one input, with any error bars."""
    marks = sample_marks(residuals, along(0), across, up, ink)
    return marks._replace(layers=(*error_bars(residuals, ink, percent), *marks.layers))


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
