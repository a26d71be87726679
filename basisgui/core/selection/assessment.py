"""How a fit stands in a comparison: its evidence, less what its options cost, and any flaw."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.data.places import Places, Totals, places_of, unpooled
from basisgui.core.data.samples import Samples
from basisgui.core.fitting.inference.residuals import squared_errors
from basisgui.core.fitting.losses.weighted import noise_about
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.results.expected import MOST_POOLED_ROWS, place_squares
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.linalg.evidence import (
    least_squares_evidence,
    least_squares_floor,
    log_likelihood,
    log_units,
)
from basisgui.core.linalg.noise import NoiseCurve
from basisgui.core.models.transforms.linear import LINEAR
from basisgui.core.models.transforms.transform import Transform
from basisgui.core.selection.outliers import are_a_long_tail, are_a_pattern
from basisgui.core.selection.priors import CHOSEN_TERM_COST, option_cost, scale_cost, weighting_cost

# The prior on the share of outliers counts as this many good samples seen before.
_PRIOR_GOOD_SAMPLES = 30

# A fit swings if it has a leverage above the first between the samples, and either its deviation
# there exceeds the second share of the values' range, or it leaves the range by the third.
_LOOSE, _UNSURE, _OVERSHOOT = 5.0, 0.125, 0.3
# On another output scale, it also swings if it exceeds the values by this share of their range.
_SOARING = 0.5
# A curve of more than a few terms also swings if, where no sample holds it to within the first
# share of the range, it leaves the samples on both sides by the second.
_FEW_TERMS, _FREE, _EXCURSION = 6, 0.02, 0.25
# An unpenalised fit must leave this share of the measurements over, unless it is exact.
_LEAST_SPARE = 0.2
# Residuals below this share of the values' deviation are no noise.
_EXACT = 1e-6

UNDETERMINED = "The samples do not determine it."
INTERPOLATES = "It has so many terms that it follows the noise."
SWINGS = "It swings between the samples."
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
        if fit.estimate.noise:
            costs += fit.estimate.noise.cost + weighting_cost(fit.method, places.independent)
        if fit.method.sparse:
            costs += CHOSEN_TERM_COST * fit.terms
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
        if fit.estimate.flaw:
            return fit.estimate.flaw
        if fit.outliers and are_a_pattern(fit.samples, self._outliers.tolist()):
            return PATTERN
        if are_a_long_tail(fit):
            return PATTERN
        if self._soars():
            return SWINGS
        if fit.estimate.complexity is not None:
            # Its own penalty keeps it tame, and its bands say where it is unsure.
            return ""
        spare = places.independent - fit.effective_dof
        is_exact = spare >= 1 and self._squares <= _EXACT**2 * places.total_squares
        # Through two places a line is the only answer, though it leaves nothing over.
        if spare < _LEAST_SPARE * places.independent and not is_exact and places.count > 2:
            return INTERPOLATES
        return SWINGS if self._swings() else ""

    @cached_property
    def uneven_noise(self) -> NoiseCurve | None:
        """What a weighted loss would find about this fit; None if the noise seems even."""
        inference = self.fit.inference
        return noise_about(inference, inference.samples) if inference else None

    @cached_property
    def scaled_error(self) -> float | None:
        """The expected error as the fit itself counts errors, such as on a log scale.

        It compares only with that of a fit that counts them alike.
        """
        fit, places = self.fit, self._places
        return fit.expected_from((self._squares + places.within) / places.rows)

    @cached_property
    def typical_error(self) -> float:
        """The geometric mean of the leave-one-out errors, in which small errors count as well."""
        inference, inverse = self.fit.inference, self.fit.scales.output.inverse
        if inference is None:
            return math.inf
        total = 0.0
        with np.errstate(all="ignore"):
            for block, errors in inference.loo_blocks():
                sizes = np.abs(inverse(block.values) - inverse(block.values - errors))
                total += float(np.log(sizes + self.fit.rounding).sum())
        return math.exp(total / inference.samples.count)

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

    def _soars(self) -> bool:
        """Whether a bulge that is mild on the fit's output scale is huge in the output's units."""
        fit, output = self.fit, self.fit.scales.output
        if output is LINEAR or fit.between is None:
            return False
        low, high = fit.samples.extremes
        with np.errstate(all="ignore"):
            return bool(output.inverse(fit.between.values).max() > high + _SOARING * (high - low))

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


def _log_combinations(count: int, chosen: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)
