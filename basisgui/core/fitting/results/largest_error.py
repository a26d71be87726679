"""The largest error of any model: against a formula anywhere in its domain, or at samples."""

import math
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dataset import Dataset
from basisgui.core.linalg.targets import (
    Approximation,
    SampleTarget,
    Target,
    formula_target,
    relative_scales,
)

# An error this near to the largest counts as one of the extremes.
_EXTREME_SHARE = 0.999
# At a zero of the target, a fit that is further from 0 than this share of the values misses it.
_MISSED_ZERO = 1e-12
# Beyond two inputs the peaks are countless and slow to climb, so as few are as for so many terms.
_MOST_CLIMBED = 20


class Extremes(NamedTuple):
    """The largest error, and the places that come within a thousandth of it."""

    largest: float
    # Shape (inputs, n), and the target's value at each.
    points: Array
    values: Array
    # Under relative error, the points at which the target is 0.
    zeros: Array


def error_extremes(
    model: Approximation, dataset: Dataset, *, terms: int, relative: bool, of_formula: bool
) -> Extremes:
    """Return the extremes of the error; it is infinite at a pole, or a missed zero if relative."""
    samples = dataset.fitted
    if dataset.dimension > 2:
        terms = min(terms, _MOST_CLIMBED)
    target: Target
    if of_formula:
        assert dataset.observations.truth is not None
        target = formula_target(dataset.observations.truth, dataset.domain, relative, terms)
        if target.pole is not None and not relative:
            return Extremes(math.inf, target.pole[:, None], np.full(1, np.nan), target.zeros)
    else:
        target = SampleTarget(
            samples, relative_scales(samples.values.ravel()) if relative else None
        )

    with np.errstate(all="ignore"):
        if target.zeros.size:
            size = max(map(abs, samples.extremes))
            missed = np.abs(model.at(list(target.zeros))) > _MISSED_ZERO * size
            if missed.any():
                return Extremes(
                    math.inf, target.zeros[:, missed], np.zeros(missed.sum()), target.zeros
                )
        worst = target.worst(model, terms, level=0.0)
    extreme = np.flatnonzero(worst.errors >= _EXTREME_SHARE * worst.error)

    # Round-off splits a flat peak into several, of which one is kept.
    pairs = zip(dataset.domain, worst.reference.points[:, extreme], strict=True)
    cells = [np.round(interval.unit(x), 5) for interval, x in pairs]
    extreme = extreme[np.unique(cells, axis=1, return_index=True)[1]]
    peaks = worst.reference
    return Extremes(worst.error, peaks.points[:, extreme], peaks.values[extreme], target.zeros)
