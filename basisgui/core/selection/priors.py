"""What a method's options cost: the log of the odds against each, before the values are seen.

So on level evidence, the plain and simple method wins.
"""

import math

import numpy as np

from basisgui.core.arrays import EPSILON, Array
from basisgui.core.bases.family import Family
from basisgui.core.bases.periodic import Periodic
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.places import Totals
from basisgui.core.fitting.method import Method

_INPUT_COSTS = {"linear": 0.0, "log": 4.0}
_OUTPUT_COSTS = {"linear": 0.0, "log": 8.0}
_RARE_SCALE_COST, _RELATIVE_COST = 8.0, 10.0
_LOSS_COSTS = {"robust": 5.0, "weighted": 2.0}
_SPARSE_COST, CHOSEN_TERM_COST = 5.0, 0.5
_PERIOD_COST = 3.0
# Whoever fits a handful of samples expects them to vary, so a constant pays this over their number.
_CONSTANT_COST = 6.0
# A log scale is the likelier for an input that spans this factor, and has at least this share of
# its samples in the lower half of that scale.
_DECADES, _LOWER_HALF, _SPACING_BONUS = 50, 0.35, 2.0
# A designed experiment was laid out for a polynomial, so a smooth fit pays this much there.
_DESIGN_LEVELS, _DESIGN_RUNS, _DESIGN_COST = 5, 300, 12.0
_PARABOLA_TERMS = 3
# On another output scale a fit counts errors otherwise than the expected error does, and predicts
# a median. Each sample is charged this, and the variance of its relative error.
_SCALE_COST_PER_SAMPLE, _RARE_COST_PER_SAMPLE = 0.1, 0.2
# A weighted fit also counts errors otherwise, but it does predict the mean.
_WEIGHTS_COST_PER_SAMPLE = 0.07
# Weights of 1/y² describe the noise only while it is less than this share of y.
_SMALL_RELATIVE_ERROR = 0.1


def option_cost(method: Method, dataset: Dataset) -> float:
    """The log of the odds against a method, before the values were seen."""
    family, count = method.family, dataset.fitted.count
    cost = max(_INPUT_COSTS.get(name, _RARE_SCALE_COST) for name in method.input)
    if "log" in method.input and _logs_suit_the_spacing(method, dataset):
        cost = -_SPACING_BONUS
    cost += _OUTPUT_COSTS.get(method.output, _RARE_SCALE_COST)
    cost += _RELATIVE_COST * method.relative + _LOSS_COSTS.get(method.loss, 0)
    if isinstance(family, Periodic) and family.period:
        cost += _PERIOD_COST + math.log(count)
    if family.is_nonparametric and is_designed(dataset):
        cost += _DESIGN_COST
    if method.sparse and family.lowest_order is not None:
        # Its order only bounds the terms that it chooses from.
        return cost + _SPARSE_COST
    return cost + family_cost(family, count)


def family_cost(family: Family, count: int) -> float:
    """What a family pays at its order, for so many samples."""
    is_constant = family.order_if_any == 0
    return family.prior_cost + is_constant * _CONSTANT_COST / count


def weighting_cost(method: Method, count: int) -> float:
    """What a weighted loss pays on so many samples, unless the method's scale has paid it."""
    return _WEIGHTS_COST_PER_SAMPLE * count * (method.output == "linear" and not method.relative)


def is_designed(dataset: Dataset) -> bool:
    """Whether the samples are a modest number of runs, with several inputs of a few levels each."""
    if dataset.dimension == 1 or dataset.fitted.count > _DESIGN_RUNS:
        return False
    levels = [len(np.unique(x)) for x in dataset.fitted.coordinates]
    # A full grid of more levels than a parabola has terms is a map of the surface instead.
    is_map = min(levels) > _PARABOLA_TERMS and 2 * dataset.fitted.count > math.prod(levels)
    return max(levels) <= _DESIGN_LEVELS and not is_map


def _logs_suit_the_spacing(method: Method, dataset: Dataset) -> bool:
    """Whether each transformed input spans decades, with its samples spread evenly over them."""
    names = [transform.name for transform in method.scales(dataset.dimension).inputs]
    for name, x, (low, high) in zip(names, dataset.fitted.coordinates, dataset.domain, strict=True):
        if name == "linear":
            continue
        if name != "log" or high < _DECADES * low:
            return False
        if np.mean(x < math.sqrt(low) * math.sqrt(high)) < _LOWER_HALF:
            return False
    return True


def scale_cost(method: Method, places: Totals, squares: Array) -> Array:
    """What a method pays for counting errors otherwise than in the output's units."""
    count = places.independent
    variance = (squares + places.within) / count * places.deviation**2
    if method.relative:
        variance /= places.row_scale**2
        variance = np.where(variance > _SMALL_RELATIVE_ERROR**2, np.inf, variance)
    elif method.output != "log":
        size = places.mean
        if method.output == "reciprocal":
            # The least reciprocal is the largest value, and noise of its size would reach a pole.
            size = max(places.least_size, EPSILON * abs(places.mean))
        variance = variance / size**2 + _RARE_COST_PER_SAMPLE
    return count * (_SCALE_COST_PER_SAMPLE + variance)
