"""The plots of a report that show the fit itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages import curves, maps
from basisgui.gui.pages.scales import ends_of, error_scale, input_scale, output_scale
from basisgui.gui.plots.pictures import (
    ColourBar,
    Dots,
    Key,
    Layer,
    Level,
    Line,
    Picture,
    Plot,
    Scale,
)
from basisgui.gui.theme import Ink

_MOST_DOTS = 100_000
_PLOTS_IN_A_ROW, _MOST_INPUTS = 4, 8

# Some plots side by side, and their height.
PlotRow = tuple[Sequence[Picture], int]


def fit_plots(scored: ScoredFit, ink: Ink) -> list[PlotRow]:
    if scored.dataset.dimension == 1:
        return _along_input(scored, ink)
    agreement, *by_input = _against_actual(scored, ink)
    if scored.dataset.dimension == 2:
        return [_maps(scored), (agreement[0], 180)]
    return [agreement, *by_input]


def _maps(scored: ScoredFit) -> PlotRow:
    """The fit over two inputs, and its errors."""
    background = maps.background(scored.dataset)
    errors = maps.errors(background, scored, percent=False)
    bar = ColourBar(error_scale("error", [errors.ends]), diverging=True)
    fit = replace(maps.fit_pictures(background, scored).map, title="fit")
    misfit = replace(maps.sample_map(background, errors.samples, bar), title="target − fit")
    return [fit, background.bar, misfit, bar], 250


def _along_input(scored: ScoredFit, ink: Ink) -> list[PlotRow]:
    """The curve with its bands, over its residuals."""
    background = curves.curve_background(scored.dataset)
    line = curves.fit_curve(scored, ink, background.x, background.extends).line
    is_exact = scored.dataset.observations.exact
    bands = () if is_exact else curves.bands(scored, line)
    upper = Plot(
        x=background.x,
        y=background.y,
        layers=(*background.under, *bands, *background.samples, line),
        keys=(*background.keys, Key("fit, with 95% bands" if bands else "fit", ink)),
        axis_labels="nothing",
    )

    scale = error_scale("residual", [curves.residual_ends(scored, percent=False)])
    errors: tuple[Layer, ...] = curves.residuals(scored, ink, background, scale, percent=False).dots
    if is_exact:
        error = curves.true_error(scored, ink, background.x, percent=False)
        scale, errors = error_scale("true − fit", [error.ends]), (error.line,)
    return [([upper], 260), ([Plot(x=background.x, y=scale, layers=(Level(0), *errors))], 140)]


def _against_actual(scored: ScoredFit, ink: Ink) -> list[PlotRow]:
    """Predicted against actual values, and the residuals against them and against each input."""
    dataset = scored.dataset
    samples = dataset.fitted.rows(slice(None, None, 1 + dataset.fitted.count // _MOST_DOTS))
    with np.errstate(all="ignore"):
        predicted = scored.fit.model.at(samples.coordinates)
    residuals = samples.values - predicted
    errors = error_scale("residual", [ends_of(residuals)])

    def residual_plot(x: np.ndarray, across: Scale) -> Plot:
        return Plot(x=across, y=errors, layers=(Level(0), Dots(x, residuals, ink, size=4)))

    actual = output_scale(dataset, ends_of(samples.values), margin=0.06)
    fitted = Scale("predicted", actual.low, actual.high, actual.kind)
    diagonal = actual.value(np.array([actual.low, actual.high]))
    layers: tuple[Layer, ...] = (
        Line(diagonal, diagonal, ink="muted", width=1.2, dash="dashed"),
        Dots(samples.values, predicted, ink, size=4),
    )
    by_input = [
        residual_plot(x, input_scale(dataset, axis, ends_of(x), margin=0.06))
        for axis, x in enumerate(samples.coordinates[:_MOST_INPUTS])
    ]
    first_row = [Plot(x=actual, y=fitted, layers=layers), residual_plot(predicted, fitted)]
    rows: list[PlotRow] = [(first_row, 230)]
    count = len(by_input) if len(by_input) <= _PLOTS_IN_A_ROW else -(-len(by_input) // 2)
    return rows + [(by_input[i : i + count], 135) for i in range(0, len(by_input), count)]
