"""How a fit that cannot be drawn agrees with its samples."""

from dataclasses import replace

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Scatter
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.fits.drawn import drawn_residuals
from basisgui.gui.pages.fits.samples import along, sample_marks
from basisgui.gui.pages.scales import (
    ends_of,
    error_label,
    error_scale,
    input_scales,
    near_enough,
    output_scale,
    value_ends,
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
    return output_scale(dataset, value_ends(dataset), margin=_MARGIN)


def predicted_against_actual(scored: ScoredFit, ink: Ink) -> Plot:
    """Return the fit's value at each sample against the sample's own."""
    dataset = scored.dataset
    residuals = drawn_residuals(scored, percent=False)
    across = value_scale(dataset)
    # Predictions widen their axis a little, and a wild one is marked at the edge.
    _, predicted = _actual_and_predicted(residuals.samples, residuals.numbers)
    ends = near_enough(value_ends(dataset), ends_of(predicted), widths=0.5)
    up = output_scale(dataset, ends, margin=_MARGIN)
    marks = sample_marks(residuals, _actual_and_predicted, across, up, ink)
    diagonal = np.array(across.ends)
    return Plot(
        x=replace(across, label=f"actual {across.label}"),
        y=replace(up, label="predicted"),
        layers=(Line(diagonal, diagonal, ink="muted", width=1), *marks.layers),
        targets=marks.targets_in(dataset),
    )


def residuals_against_inputs(scored: ScoredFit, ink: Ink, percent: bool) -> Panels:
    """Return a plot of the residuals against each input."""
    dataset = scored.dataset
    residuals = drawn_residuals(scored, percent)
    up = error_scale(error_label("residual", percent), [residuals.ends])
    plots = []
    for axis, across in enumerate(input_scales(dataset, PANEL_MARGIN)):
        marks = sample_marks(residuals, along(axis), across, up, ink)
        plot = Plot(
            x=across,
            y=up,
            layers=(Level(0), *marks.layers),
            title=across.label,
            targets=marks.targets_in(dataset),
            axis_labels="ticks",
        )
        plots.append(plot)
    return Panels(tuple(plots))


def _actual_and_predicted(samples: Scatter, residuals: Array) -> tuple[Array, Array]:
    return samples.values, samples.values - residuals
