"""What the status bar says of the target and the fits under the cursor."""

from collections.abc import Sequence

import numpy as np

from basisgui.core.arrays import Coordinates
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Grid, Samples
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.card import FitCard
from basisgui.gui.pages.scales import coordinate_text
from basisgui.gui.plots.layout import ReadoutItem

# Of more samples than this, the cursor snaps to an even share.
_MAX_SEARCHED = 200_000

Fitted = Sequence[tuple[int, FitCard, ScoredFit]]


def readout(dataset: Dataset, fitted: Fitted, position: tuple[float, ...]) -> list[ReadoutItem]:
    """Return the inputs at a position of the cursor, and the target and each fit there."""
    if len(position) != dataset.dimension:
        return []
    observations = dataset.observations
    if observations.truth is None:
        # A table has values only at its samples, whose inputs are shown in full.
        position, target = _nearest_sample(observations.samples, position)
        digits = 8
    else:
        target = float(observations.truth([np.array([x]) for x in position])[0])
        digits = 3
    inputs = [
        ReadoutItem(name, coordinate_text(observations, axis, position[axis], digits))
        for axis, name in enumerate(observations.input_names)
    ]
    fits = fit_items(fitted, point=[np.array([x]) for x in position])
    return [*inputs, ReadoutItem("target", _value_text(target)), *fits]


@np.errstate(all="ignore")
def fit_items(fitted: Fitted, point: Coordinates) -> list[ReadoutItem]:
    """Return each fit's name and its value at one point."""
    return [
        ReadoutItem(scored.fit.name, _value_text(scored.fit.model.at(point)[0]), card.colour)
        for _, card, scored in fitted
    ]


def _nearest_sample(
    samples: Samples, position: tuple[float, ...]
) -> tuple[tuple[float, ...], float]:
    """Return the inputs and the value of the sample that is nearest to a position."""
    if isinstance(samples, Grid):
        pairs = zip(samples.coordinates, position, strict=True)
        cell = [np.abs(x - at).argmin() for x, at in pairs]
        index = np.ravel_multi_index(cell, samples.values.shape)
    else:
        stride = -(-samples.count // _MAX_SEARCHED)
        inputs = zip(samples.coordinates, position, samples.span, strict=True)
        index = stride * np.argmin(sum(((x[::stride] - at) / s.width) ** 2 for x, at, s in inputs))
    nearest = samples.rows(np.array([index]))
    return tuple(float(x[0]) for x in nearest.coordinates), float(nearest.values[0])


def _value_text(value: float) -> str:
    return f"{value:.6g}" if np.isfinite(value) else "undefined"
