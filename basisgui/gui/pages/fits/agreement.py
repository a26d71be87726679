"""How a fit that cannot be drawn agrees with its samples."""

from dataclasses import replace

import numpy as np

from basisgui.core.data.dataset import Dataset
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.fits.held import input_scales
from basisgui.gui.pages.fits.residuals import error_label, residual_ends, residuals_of
from basisgui.gui.pages.fits.samples import fit_marks
from basisgui.gui.pages.scales import (
    ends_of,
    error_scale,
    near_enough,
    output_scale,
    pinned,
)
from basisgui.gui.plots.layers import Level, Line
from basisgui.gui.plots.pictures import Panels, Plot
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import Ink

# The share of its range at each end of a panel, which keeps neighbours' tick labels apart.
PANEL_MARGIN = 0.07
_MARGIN = 0.1


def value_scale(dataset: Dataset) -> Scale:
    """Return the axis of the output, which follows the samples and not the fits."""
    values = dataset.without_excluded(dataset.observations.samples.values)
    return output_scale(dataset, ends_of(values), margin=_MARGIN)


def predicted_against_actual(scored_fit: ScoredFit, ink: Ink) -> Plot:
    """Return the fit's value at each sample against the sample's own."""
    dataset = scored_fit.dataset
    scale = value_scale(dataset)
    actual = dataset.observations.samples.values.ravel()
    predicted = actual - scored_fit.residuals().ravel()
    # Predictions widen their axis a little, and a wild one stays in view at the edge.
    usual = ends_of(dataset.without_excluded(actual))
    up = output_scale(dataset, near_enough(usual, ends_of(predicted), widths=0.5), margin=_MARGIN)
    x = pinned(actual, scale, dataset.rejected)
    marks = fit_marks(scored_fit, x, predicted, ink, scale=up)
    diagonal = scale.value(np.array([scale.low, scale.high]))
    return Plot(
        x=replace(scale, label=f"actual {scale.label}"),
        y=replace(up, label="predicted"),
        layers=(Line(diagonal, diagonal, ink="muted", width=1), *marks.layers),
        targets=marks.targets,
    )


def residuals_against_inputs(scored_fit: ScoredFit, ink: Ink, percent: bool) -> Panels:
    """Return a plot of the residuals against each input."""
    dataset = scored_fit.dataset
    samples = dataset.observations.samples.rows(slice(None))
    residuals = residuals_of(scored_fit, percent).ravel()
    up = error_scale(error_label("residual", percent), [residual_ends(scored_fit, percent)])
    scales = input_scales(dataset, PANEL_MARGIN)
    plots = []
    for across, values in zip(scales, samples.coordinates, strict=True):
        x = pinned(values, across, dataset.rejected)
        marks = fit_marks(scored_fit, x, residuals, ink, scale=up)
        plot = Plot(
            x=across,
            y=up,
            layers=(Level(0), *marks.layers),
            title=across.label,
            targets=marks.targets,
            axis_labels="ticks",
        )
        plots.append(plot)
    return Panels(tuple(plots))
