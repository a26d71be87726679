"""The point at which three or more inputs are held."""

import math

import numpy as np

from basisgui.core.data.dataset import Dataset
from basisgui.core.text import shortest
from basisgui.gui.pages.scales import coordinate_text, input_scale

# A held value has so many digits more than the width of its range needs.
_DIGITS = 2


def middle_of(dataset: Dataset) -> tuple[float, ...]:
    """Return the middle of a formula's domain, or of a table's samples, in round numbers."""
    point = []
    for axis, span in enumerate(dataset.domain):
        value = span.low / 2 + span.high / 2
        if dataset.observations.truth is None:
            scale = input_scale(dataset, axis, span)
            value = float(scale.value(scale.position(dataset.fitted.coordinates[axis]).mean()))
        point.append(rounded(dataset, axis, value))
    return tuple(point)


def rounded(dataset: Dataset, axis: int, value: float) -> float:
    """Return a round number near the value, inside the input's range."""
    span = dataset.domain[axis]
    # Small values of a positive input keep their digits, since its axis may be logarithmic.
    size = span.width
    if span.low > 0:
        size = min(size, max(value, span.low))
    decimals = _DIGITS - math.floor(math.log10(size))
    return float(np.clip(round(value, decimals), span.low, span.high)) + 0.0


def held_text(dataset: Dataset, axis: int, value: float) -> str:
    if dataset.inputs[axis].is_date:
        return coordinate_text(dataset.observations, axis, value)
    return shortest(value)
