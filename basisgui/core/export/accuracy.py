"""How far exported code is from the target, when it is run in its own precision."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dataset import Dataset
from basisgui.core.formula.expression import nodes
from basisgui.core.formula.functions import evaluate
from basisgui.core.linalg.targets import relative_scales
from basisgui.core.models.model import ClosedForm

# Points times operations that the measurement may take, and its least and most points.
_WORK = 5e6
_LEAST_POINTS = 1000
_MOST_POINTS = 200_000
# Half the points crowd this near to the fit's extremes, where round-off adds to the largest error.
_NEAR = 0.003
# Nearer to a zero than this share of the values, the formula's own round-off would be measured.
_BESIDE_ZERO = 1e-5


@dataclass(frozen=True)
class Measure:
    """How errors are counted, and where the fit's own are largest."""

    relative: bool
    # Shape (inputs, n), and the target's value at each; NaN at a pole.
    points: Array
    values: Array


def error_sentence(
    form: ClosedForm, number: Callable[[Any], Any], dataset: Dataset, measure: Measure
) -> str:
    """Return a sentence with the form's largest error, where `number` rounds each result."""
    kind = "relative error" if measure.relative else "error"
    place = "over the range" if dataset.observations.exact else "at the samples"
    if np.isnan(measure.values).any():
        return "The target has a pole in the range, so the error has no bound."

    count = int(np.clip(_WORK / len(nodes(form.value)), _LEAST_POINTS, _MOST_POINTS))
    with np.errstate(all="ignore"):
        if dataset.observations.exact:
            points, values, scales = _over_domain(dataset, measure, count, number)
        else:
            points, values, scales = _at_samples(dataset, measure, count)
        computed = evaluate(form.value, dict(zip(form.inputs, points, strict=True)), number)
        errors = np.abs(computed - values) / (scales if measure.relative else 1)
    counted = ~np.isnan(values) & ((scales > 0) | (not measure.relative))
    if not counted.any():
        return f"The {kind} {place} could not be measured in this precision."
    largest = float(np.nan_to_num(errors[counted], nan=np.inf, posinf=np.inf).max())
    return f"Largest {kind} {place}, as written here: {_rounded_up(largest)}."


def _over_domain(
    dataset: Dataset, measure: Measure, count: int, number: Callable[[Any], Any]
) -> tuple[Array, Array, Array]:
    assert dataset.observations.truth is not None
    random = np.random.default_rng(0)
    low, high = np.array(dataset.domain).T[:, :, None]
    anywhere = random.uniform(low, high, (len(low), count // 2))
    near = np.tile(measure.points, count // 2 // max(measure.points.shape[1], 1))
    near = near + _NEAR * (high - low) * random.standard_normal(near.shape)

    # The code is given inputs in its own precision, and answers for those.
    points = np.hstack([measure.points, anywhere, near]).clip(low, high)
    points = np.asarray(number(points), dtype=float)
    values = dataset.observations.truth(list(points))
    scales = np.abs(values)
    if (values <= 0).any() and (values >= 0).any():
        scales[scales < _BESIDE_ZERO * np.nanmax(scales)] = 0
    return points, values, scales


def _at_samples(dataset: Dataset, measure: Measure, count: int) -> tuple[Array, Array, Array]:
    samples = dataset.fitted.rows(slice(None, None, 1 + dataset.fitted.count // count))
    values = np.concatenate([measure.values, samples.values])
    return np.hstack([measure.points, samples.coordinates]), values, relative_scales(values)


def _rounded_up(error: float) -> str:
    """Return three digits, which are never below the error."""
    if not 1e-300 < error < math.inf:
        return f"{error:g}"
    unit = 10.0 ** (math.floor(math.log10(error)) - 2)
    return f"{unit * math.ceil(error / unit - 1e-9):.3g}"
