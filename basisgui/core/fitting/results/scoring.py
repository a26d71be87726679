"""The scores of a fit, each computed when it is first read."""

import math

import numpy as np

from basisgui.core.arrays import EPSILON
from basisgui.core.caching import cached_property
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Samples
from basisgui.core.fitting.estimate import Estimate
from basisgui.core.fitting.inference.inference import Inference
from basisgui.core.fitting.inference.residuals import SquaredErrors, squared_errors
from basisgui.core.fitting.results.expected import (
    Between,
    between_samples,
    expected_error,
    measurements,
    noise_followed,
    searched_dof,
)
from basisgui.core.models.model import Model
from basisgui.core.models.transformed import Scales
from basisgui.core.models.transforms.linear import LINEAR


class Scoring:
    """The part of a Fit that says how good it is. Errors are in the output's own units."""

    model: Model
    dataset: Dataset
    estimate: Estimate
    scales: Scales

    @property
    def samples(self) -> Samples:
        """Those that were fitted, with any outliers."""
        return self.dataset.fitted

    @property
    def kept(self) -> Samples:
        """Those samples, without the outliers."""
        outliers = self.estimate.outliers
        if outliers is None or not len(outliers):
            return self.samples
        return self.samples.rows(np.delete(np.arange(self.samples.count), outliers))

    @property
    def inference(self) -> Inference | None:
        return self.estimate.inference

    @property
    def terms(self) -> int:
        """The number of weights."""
        return self.model.term_count

    @property
    def rank(self) -> int:
        """How many of the weights the samples determine."""
        return self.inference.rank if self.inference else self.terms

    @property
    def effective_dof(self) -> float:
        """The effective number of parameters: the rank, or less under a penalty."""
        return self.inference.effective_dof if self.inference else self.terms

    @property
    def condition(self) -> float | None:
        """Of the matrix that was solved: XᵀX for the normal equation, else the design's."""
        return self.inference.condition if self.inference else None

    @property
    def mse(self) -> float:
        """The mean squared residual, never weighted."""
        return self._squared_errors.plain / self.samples.count

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)

    @cached_property
    def max_error(self) -> float:
        """The largest residual, without its sign."""
        with np.errstate(all="ignore"):
            blocks = self.model.residual_blocks(self.samples)
            return max(float(np.abs(residuals).max()) for residuals, _ in blocks)

    @property
    def r2(self) -> float | None:
        """The share of the values' variance that the fit explains."""
        variance = self.samples.variance
        if not variance:
            return None
        explained = 1 - self.mse / variance
        return explained if abs(explained) > 16 * EPSILON else 0.0

    @property
    def weighted_r2(self) -> float | None:
        """R² with each sample weighted by 1/σ², where σ is given."""
        samples = self.samples
        if samples.sigma is None or not samples.variance:
            return None
        deviations = (samples.values - samples.mean) / samples.sigma
        explained = 1 - self._squared_errors.weighted / float(deviations @ deviations)
        return explained if abs(explained) > 16 * EPSILON else 0.0

    @property
    def reduced_chi2(self) -> float | None:
        """χ² over the residual degrees of freedom, where σ is given."""
        residual_dof = self.samples.count - self.effective_dof
        if self.samples.sigma is None or residual_dof <= 0:
            return None
        return self._squared_errors.weighted / residual_dof

    @cached_property
    def loo_mse(self) -> float | None:
        """The mean squared error in predicting each sample, but for outliers, from the others."""
        if self.inference is None or self.inference.loo is None:
            return None
        if self.scales.output is LINEAR:
            return self.inference.loo.mse
        total, inverse = 0.0, self.scales.output.inverse
        with np.errstate(all="ignore"):
            for block, errors in self.inference.loo_blocks():
                total += float(
                    np.sum((inverse(block.values) - inverse(block.values - errors)) ** 2)
                )
        return total / self.inference.samples.count if math.isfinite(total) else None

    @cached_property
    def expected_error(self) -> float | None:
        """The RMS error to expect in predicting a measurement at a new input, outliers apart."""
        kept = self.kept
        with np.errstate(all="ignore"):
            errors = (
                self._squared_errors if kept is self.samples else squared_errors(self.model, kept)
            )
        return self.expected_from(errors.plain / kept.count)

    def expected_from(self, mean_square: float) -> float | None:
        """The RMS error to expect of this fit, if its residuals have that mean square."""
        count, mean_leverage = self.samples.count - self._outlier_count, 0.0
        if self.inference and self.between:
            count = measurements(self.inference.model, self.inference.samples)
            mean_leverage = self.between.mean_leverage
        dof = self.effective_dof
        if self.inference and self.estimate.noise:
            dof, mean_leverage = count * noise_followed(self.inference, self.scales.output), 0.0
        dof = searched_dof(self.estimate, dof, count)
        return expected_error(mean_square, count, dof, mean_leverage)

    @cached_property
    def true_mse(self) -> float | None:
        """For a formula: the mean squared error against it, without noise, over the domain."""
        if (truth := self.dataset.truth) is None:
            return None
        with np.errstate(all="ignore"):
            errors = self.model.residuals(truth)[~np.isnan(truth.values)]
            mean = float(errors @ errors) / len(errors) if len(errors) else math.nan
        return mean if math.isfinite(mean) else None

    @cached_property
    def between(self) -> Between | None:
        """What the fit does between the samples, where that can be told."""
        return between_samples(self.inference) if self.inference else None

    @property
    def weighted_loo_mse(self) -> float | None:
        """The leave-one-out error as the fit itself counts errors: on its scale, with its weights.

        It is what a choice between the orders of one method goes by.
        """
        score = self.inference.loo if self.inference else None
        return score.weighted_mse if score else None

    @property
    def rounding(self) -> float:
        """An RMS error so small that it is round-off."""
        return _rounding(self.samples)

    @property
    def aicc(self) -> float | None:
        """Akaike's information criterion, corrected for few samples."""
        k = self._parameter_count
        spare = self.samples.count - k - 1
        if self._deviance is None or spare <= 0:
            return None
        return self._deviance + 2 * k + 2 * k * (k + 1) / spare

    @property
    def bic(self) -> float | None:
        """The Bayesian information criterion."""
        count = self.samples.count
        if self._deviance is None or self.effective_dof >= count:
            return None
        return self._deviance + self._parameter_count * math.log(count)

    @property
    def _parameter_count(self) -> float:
        """With one for each outlier's shift, and one for the noise unless σ gives it."""
        return self.effective_dof + self._outlier_count + (self.samples.sigma is None)

    @property
    def _outlier_count(self) -> int:
        return 0 if self.estimate.outliers is None else len(self.estimate.outliers)

    @cached_property
    def _deviance(self) -> float | None:
        """−2·log-likelihood up to a constant, which is the same for every scale and weighting."""
        if self.inference is None:
            return None
        fitted, count = self.inference.samples, self.samples.count
        squares = self.inference.squared_errors.weighted
        if fitted.sigma is not None:
            return squares
        # An error of 1 on the fit's scale is the row's scale over the slope, in the output's units.
        log_scale = 0.0
        if fitted.row_scale is not None:
            log_scale = float(np.log(fitted.row_scale).mean())
        variance = max(squares / count, (_rounding(fitted) / math.exp(log_scale)) ** 2)
        if self.scales.output is not LINEAR:
            with np.errstate(divide="ignore"):
                log_slopes = np.log(np.abs(self.scales.output.slope(self.samples.values)))
            # The slope of a root is infinite at 0, where the density says nothing.
            log_scale -= float(log_slopes[np.isfinite(log_slopes)].sum()) / count
        return count * (math.log(variance) + 2 * log_scale)

    @cached_property
    def _squared_errors(self) -> SquaredErrors:
        if self.inference and self.inference.samples is self.samples:
            return self.inference.squared_errors
        with np.errstate(all="ignore"):
            return squared_errors(self.model, self.samples)


def _rounding(samples: Samples) -> float:
    return 16 * EPSILON * max(map(abs, samples.extremes)) + 1e-150
