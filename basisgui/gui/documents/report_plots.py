"""The plots of a report that show the fit itself."""

from collections.abc import Sequence
from dataclasses import replace

from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.fits import curves, maps
from basisgui.gui.pages.fits.agreement import predicted_against_actual, residuals_against_inputs
from basisgui.gui.pages.fits.drawn import drawn_residuals
from basisgui.gui.pages.fits.extremes import extreme_marks
from basisgui.gui.pages.fits.residuals import residual_marks, true_error
from basisgui.gui.pages.fits.samples import OUTLIER_KEY, outlier_rings
from basisgui.gui.pages.scales import error_label, error_scale, has_log_output
from basisgui.gui.plots.layers import ColourBar, Layer, Level
from basisgui.gui.plots.pictures import Key, Picture, Plot
from basisgui.gui.theme import Ink

_PLOTS_IN_A_ROW, _MOST_INPUTS = 4, 8

# Some plots side by side, and their height.
PlotRow = tuple[Sequence[Picture], int]


def fit_plots(scored: ScoredFit, ink: Ink) -> list[PlotRow]:
    if scored.dataset.dimension == 1:
        return _along_input(scored, ink)
    agreement = predicted_against_actual(scored, ink)
    panels = residuals_against_inputs(scored, ink, _in_percent(scored)).plots[:_MOST_INPUTS]
    by_input = [replace(plot, title="", axis_labels="title") for plot in panels]
    if scored.dataset.dimension == 2:
        return [_maps(scored), ([agreement, *by_input], 180)]
    count = len(by_input) if len(by_input) <= _PLOTS_IN_A_ROW else -(-len(by_input) // 2)
    rows = [(by_input[i : i + count], 150) for i in range(0, len(by_input), count)]
    return [([replace(agreement, widest=1.6)], 250), *rows]


def _maps(scored: ScoredFit) -> PlotRow:
    """Return the fit over two inputs, and its errors."""
    background = maps.background(scored.dataset)
    percent = _in_percent(scored)
    errors = maps.errors(background, scored, percent)
    bar = ColourBar(error_scale(error_label("error", percent), [errors.ends]), diverging=True)
    fit = maps.fit_pictures(background, scored).map
    fit = replace(fit, title=" · ".join(filter(None, ["fit", fit.title])))
    return [fit, background.bar, maps.error_map(background, errors, bar), bar], 250


def _along_input(scored: ScoredFit, ink: Ink) -> list[PlotRow]:
    """Return the curve with its bands, over its residuals."""
    background = curves.curve_background(scored.dataset)
    line = curves.fit_curve(scored, ink, background.x, background.extends).line
    is_exact = scored.dataset.observations.exact
    bands = () if is_exact else curves.bands(scored, line)
    rings = outlier_rings(scored, ink)
    keys = [*background.keys, Key("fit, with 95% bands" if bands else "fit", ink)]
    if rings:
        keys.append(OUTLIER_KEY)
    upper = Plot(
        x=background.x,
        y=background.y,
        layers=(*background.under, *bands, *background.samples, line, *rings),
        keys=tuple(keys),
        axis_labels="nothing",
    )

    percent = _in_percent(scored)
    errors: tuple[Layer, ...]
    if is_exact:
        error = true_error(scored, ink, background.x, percent)
        scale = error_scale(error_label("true − fit", percent), [error.ends])
        errors = (error.line, *extreme_marks(scored, ink, percent))
    else:
        residuals = drawn_residuals(scored, percent)
        scale = error_scale(error_label("residual", percent), [residuals.ends])
        errors = residual_marks(residuals, background.x, scale, ink, percent).layers
    lower = Plot(x=background.x, y=scale, layers=(Level(0), *errors))
    return [([upper], 260), ([lower], 140)]


def _in_percent(scored: ScoredFit) -> bool:
    """Return whether errors are shown as a share of the value, as the window would show them."""
    return scored.fit.method.relative or has_log_output(scored.dataset)
