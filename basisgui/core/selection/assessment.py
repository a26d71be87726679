"""How a fit stands in a comparison: its evidence, less what its options cost, and any flaw."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Indices
from basisgui.core.bases.periodic import Periodic
from basisgui.core.bases.spline import Spline
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.places import Places, Totals, places_of, unpooled
from basisgui.core.data.samples import Samples
from basisgui.core.fitting.inference.residuals import squared_errors
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.results.expected import MOST_POOLED_ROWS, place_squares
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.linalg.evidence import (
    least_squares_evidence,
    least_squares_floor,
    log_likelihood,
    log_units,
)
from basisgui.core.models.transforms.linear import LINEAR
from basisgui.core.models.transforms.transform import Transform
from basisgui.core.selection.outliers import are_a_pattern

# Each option costs the log of the odds against it, so that on level evidence the plain one wins.
_INPUT_COSTS = {"linear": 0.0, "log": 4.0}
_OUTPUT_COSTS = {"linear": 0.0, "log": 8.0}
_RARE_SCALE_COST, _RELATIVE_COST = 8.0, 10.0
_SPARSE_COST, _ROBUST_COST, _PERIOD_COST = 5.0, 5.0, 3.0
_RATIONAL_COST, _RATIONAL_ORDER_COST = 2.0, 1.5
_ORDER_COST, _CHOSEN_TERM_COST, _CONSTANT_COST = 1.0, 0.5, 6.0
# But a log scale is the likelier for an input that spans this factor, and has at least this share
# of its samples in the lower half of that scale.
_DECADES, _LOWER_HALF, _SPACING_BONUS = 50, 0.35, 2.0
# A designed experiment was laid out for a polynomial, so a smooth fit pays this much there.
_DESIGN_LEVELS, _DESIGN_RUNS, _DESIGN_COST = 5, 300, 12.0
_PARABOLA_TERMS = 3
# On another output scale a fit counts errors otherwise than the expected error does, and predicts
# a median. Each sample is charged this, and the variance of its relative error.
_SCALE_COST_PER_SAMPLE, _RARE_COST_PER_SAMPLE = 0.1, 0.2
# The prior on the share of outliers counts as this many good samples seen before.
_PRIOR_GOOD_SAMPLES = 30

# A fit swings if it has a leverage above the first between the samples, and either its deviation
# there exceeds the second share of the values' range, or it leaves the range by the third.
_LOOSE, _UNSURE, _OVERSHOOT = 5.0, 0.125, 0.3
# A curve of more than a few terms also swings if, where no sample holds it to within the first
# share of the range, it leaves the samples on both sides by the second.
_FEW_TERMS, _FREE, _EXCURSION = 6, 0.02, 0.25
# An unpenalised fit must leave this share of the measurements over, unless it is exact.
_LEAST_SPARE = 0.2
# Residuals below this share of the values' deviation are no noise.
_EXACT = 1e-6
# Weights of 1/y² describe the noise only while it is less than this share of y.
_SMALL_RELATIVE_ERROR = 0.1

UNDETERMINED = "The samples do not determine it."
INTERPOLATES = "It has so many terms that it follows the noise."
SWINGS = "It swings between the samples."
POLE = "It is held back from a pole, so its form does not suit the samples."
PATTERN = "What it sets aside is a pattern, not stray samples."


@dataclass(frozen=True, eq=False)
class Assessment:
    fit: Fit

    @cached_property
    def score(self) -> float:
        """The log of the evidence for the fit, less the cost of its options. Higher is better."""
        fit, places = self.fit, self._places
        squares = self._squares
        if not math.isfinite(squares):
            return -math.inf
        if fit.estimate.complexity is None:
            terms = np.array([max(fit.effective_dof, 1)])
            evidence = float(least_squares_evidence(places, np.array([squares]), terms)[0])
        else:
            evidence = float(log_likelihood(places, squares)) - fit.estimate.complexity
        output = fit.scales.output if fit.inference else LINEAR
        evidence += log_scale(places, output, output.inverse(self._samples.values.ravel()))
        costs = option_cost(fit.method, fit.dataset) + fit.estimate.choice_cost
        if fit.method.sparse:
            costs += _CHOSEN_TERM_COST * fit.terms
        if fit.method.relative or output is not LINEAR:
            costs += float(scale_cost(fit.method, places, np.array(squares)))
        return evidence + self._outlier_evidence() - costs

    @cached_property
    def kind(self) -> Method:
        """The fit's method, whatever its order."""
        method = self.fit.method
        return (
            method if self.fit.order is None else method.at_order(method.family.lowest_order or 0)
        )

    @cached_property
    def flaw(self) -> str:
        """Why the fit must not be chosen, whatever its evidence; empty if it may be."""
        fit, places = self.fit, self._places
        if not self.score > -math.inf or (fit.rank < fit.terms and not fit.ridge):
            return UNDETERMINED
        if fit.method.family.family == "rational" and fit.estimate.notes:
            return POLE
        if fit.outliers and are_a_pattern(fit.samples, self._outliers.tolist()):
            return PATTERN
        if fit.estimate.complexity is not None:
            # Its own penalty keeps it tame, and its bands say where it is unsure.
            return ""
        spare = places.independent - fit.effective_dof
        is_exact = spare >= 1 and self._squares <= _EXACT**2 * places.total_squares
        # Through two places a line is the only answer, though it leaves nothing over.
        if spare < _LEAST_SPARE * places.independent and not is_exact and places.count > 2:
            return INTERPOLATES
        return SWINGS if self._swings() else ""

    @property
    def _samples(self) -> Samples:
        """Those that the fit was made to, on its scales if it keeps them."""
        inference = self.fit.inference
        return inference.samples if inference else self.fit.samples

    @cached_property
    def _places(self) -> Totals:
        samples = self._samples
        return unpooled(samples) if samples.count > MOST_POOLED_ROWS else places_of(samples)

    @cached_property
    def _squares(self) -> float:
        """The weighted sum of the squared residuals of the places."""
        inference, places = self.fit.inference, self._places
        model = inference.model if inference else self.fit.model
        if isinstance(places, Places) and places.count < places.rows:
            return place_squares(places, model, self._samples)
        with np.errstate(all="ignore"):
            errors = inference.squared_errors if inference else squared_errors(model, self._samples)
        unit = places.deviation / places.row_scale
        return errors.weighted / unit / unit + least_squares_floor(places)

    def _swings(self) -> bool:
        between, places = self.fit.between, self._places
        if between is None:
            return False
        low, high = self._samples.extremes
        spare = max(places.independent - self.fit.effective_dof, 1)
        variance = (self._squares + places.within) / spare
        deviations = np.sqrt(variance * between.variances) * places.deviation / places.row_scale
        overshoots = np.maximum(between.values - high, low - between.values)
        is_tame = (deviations <= _UNSURE * (high - low)) & (overshoots <= _OVERSHOOT * (high - low))
        is_tame |= between.leverages <= _LOOSE
        if self._samples.dimension == 1 and self.fit.effective_dof > _FEW_TERMS:
            is_free = (between.leverages > 1) & (deviations > _FREE * (high - low))
            is_tame &= ~is_free | (between.excursions <= _EXCURSION * (high - low))
        return not is_tame.all()

    @property
    def _outliers(self) -> Indices:
        """Their positions among the fitted samples."""
        return np.asarray(self.fit.estimate.outliers)

    def _outlier_evidence(self) -> float:
        """An outlier may lie anywhere among the values, or as far beyond them as it does."""
        samples, count = self.fit.samples, len(self.fit.outliers)
        if not count:
            return 0.0
        with np.errstate(all="ignore"):
            residuals = self.fit.model.residuals(samples.rows(self._outliers))
        widths = 4 * np.maximum(np.abs(residuals), math.sqrt(samples.variance))
        seen = samples.count + _PRIOR_GOOD_SAMPLES
        return float(-np.log(widths).sum()) - _log_combinations(seen, count)


def log_scale(places: Totals, output: Transform, values: Array) -> float:
    """What turns evidence for the places into evidence for the values that they came from."""
    if output is LINEAR:
        return log_units(places)
    with np.errstate(divide="ignore"):
        log_slopes = np.log(np.abs(output.slope(values)))
    # The slope of a root is infinite at 0, where the density says nothing.
    log_slopes[~np.isfinite(log_slopes)] = 0
    return log_units(places) + places.sum_over_measurements(log_slopes)


def option_cost(method: Method, dataset: Dataset) -> float:
    """The log of the odds against a method, before the values were seen."""
    cost = max(_INPUT_COSTS.get(name, _RARE_SCALE_COST) for name in method.input)
    if "log" in method.input and _logs_suit_the_spacing(method, dataset):
        cost = -_SPACING_BONUS
    cost += _OUTPUT_COSTS.get(method.output, _RARE_SCALE_COST)
    cost += _RELATIVE_COST * method.relative + _ROBUST_COST * (method.loss == "robust")
    if isinstance(method.family, Periodic) and method.family.period:
        cost += _PERIOD_COST + math.log(dataset.fitted.count)
    if method.family.family == "smooth" and is_designed(dataset):
        cost += _DESIGN_COST
    if method.family.lowest_order is None:
        return cost
    if method.family.family == "rational":
        cost += _RATIONAL_COST + _RATIONAL_ORDER_COST * method.family.order
    if method.sparse:
        return cost + _SPARSE_COST
    order = method.family.order
    if isinstance(method.family, Spline):
        # A spline of one piece is a polynomial of its degree, and pays the same.
        order += method.family.degree - 1
    return cost + float(order_cost(np.array(order), dataset.fitted.count))


def is_designed(dataset: Dataset) -> bool:
    """Whether the samples are a modest number of runs, with several inputs of a few levels each."""
    if dataset.dimension == 1 or dataset.fitted.count > _DESIGN_RUNS:
        return False
    levels = [len(np.unique(x)) for x in dataset.fitted.coordinates]
    # A full grid of more levels than a parabola has terms is a map of the surface instead.
    is_map = min(levels) > _PARABOLA_TERMS and 2 * dataset.fitted.count > math.prod(levels)
    return max(levels) <= _DESIGN_LEVELS and not is_map


def order_cost(orders: Indices, count: int) -> Array:
    """Lower orders are likelier. But whoever fits a handful of samples expects them to vary."""
    return np.where(orders == 0, _CONSTANT_COST / count, _ORDER_COST * orders)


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


def _log_combinations(count: int, chosen: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)
