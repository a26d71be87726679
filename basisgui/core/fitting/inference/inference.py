"""How well the samples determine a model: leverages, leave-one-out errors and intervals.

All of it follows from the model's gradient X and one matrix S with S·Sᵀ = (XᵀWX + P)⁻¹, where W
weights the rows and P is any penalty. So it is written once, for models of every kind.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.caching import cached_property
from basisgui.core.data.samples import Samples, Scatter
from basisgui.core.fitting.inference import student
from basisgui.core.fitting.inference.autocorrelation import Autocorrelation, autocorrelation
from basisgui.core.fitting.inference.residuals import (
    SquaredErrors,
    squared_errors,
)
from basisgui.core.linalg.leverage import LEAST_SLACK, LooScore
from basisgui.core.models.model import Model

_CHANCE_OUTSIDE = 0.05


class HalfWidths(NamedTuple):
    """Of 95% intervals: for the fitted curve, and for a new measurement."""

    confidence: Array
    prediction: Array


class Inference(ABC):
    """On the scales that the model was fitted on, and of the samples that it was fitted to."""

    model: Model
    samples: Samples
    # How many of the parameters the samples determine.
    rank: int
    # The sum of the leverages: the rank, or less under a penalty.
    effective_dof: float

    @property
    @abstractmethod
    def covariance_root(self) -> Array:
        """S, of shape (parameters, r). Times the noise's variance, S·Sᵀ is the covariance."""

    @property
    def condition(self) -> float | None:
        """The condition number of the matrix that was solved, where there is one."""
        return None

    @property
    def no_interval_reason(self) -> str:
        """Why intervals would not be valid; empty if they would."""
        if self.samples.sigma is None and self.residual_dof <= 0:
            return "no samples are left over to measure the noise"
        return ""

    @property
    def residual_dof(self) -> float:
        return self.samples.count - self.effective_dof

    @cached_property
    def squared_errors(self) -> SquaredErrors:
        return squared_errors(self.model, self.samples)

    @property
    def noise(self) -> float:
        """The deviation of a sample whose row has scale 1: measured, or 1 where σ is given."""
        if self.samples.sigma is not None:
            return 1.0
        return math.sqrt(self.squared_errors.weighted / self.residual_dof)

    @property
    def standard_errors(self) -> Array | None:
        """The textbook's, for independent errors: one for each of the model's weights."""
        if self.no_interval_reason:
            return None
        with np.errstate(over="ignore", invalid="ignore"):
            root = self.model.as_weights(self.covariance_root)
            return self.noise * np.asarray(np.hypot.reduce(root, axis=1, initial=0))

    def leverages(self, rows: Scatter) -> Array:
        """For each row, how far the fit follows its value: from 0 to 1, if it was fitted."""
        variances = self.variances(rows.coordinates)
        return variances if rows.row_scale is None else variances / rows.row_scale / rows.row_scale

    def loo_blocks(self) -> Iterator[tuple[Scatter, Array]]:
        """Runs of samples, with the error in predicting each from all the others: r/(1 − h).

        It is NaN where a sample's leverage h is 1, since nothing else then bears on that sample.
        """
        variances = self.model.variance_function(self.covariance_root)
        for block in self.samples.blocks(self.model.block_rows):
            leverages = variances(block.coordinates)
            if block.row_scale is not None:
                leverages = leverages / block.row_scale / block.row_scale
            slack = 1 - leverages
            slack[slack <= LEAST_SLACK] = np.nan
            yield block, self.model.residuals(block) / slack

    @cached_property
    def loo(self) -> LooScore | None:
        """The mean squared leave-one-out error; None where some sample cannot be predicted."""
        plain = weighted = total_weight = 0.0
        with np.errstate(all="ignore"):
            for block, errors in self.loo_blocks():
                weights = np.ones(block.count) if block.row_scale is None else block.row_scale**-2
                plain += float(errors @ errors)
                weighted += float(errors**2 @ weights)
                total_weight += float(weights.sum())
        if not math.isfinite(plain):
            return None
        return LooScore(mse=plain / self.samples.count, weighted_mse=weighted / total_weight)

    @cached_property
    def autocorrelation(self) -> Autocorrelation | None:
        """None unless neighbouring residuals along a single input are clearly alike."""
        return autocorrelation(self.model, self.covariance_root, self.samples, self.effective_dof)

    def variances(self, points: Coordinates, root: Array | None = None) -> Array:
        """Of the model's values, in units of the noise's; for S, or for another `root`."""
        return self.model.variance_function(self.covariance_root if root is None else root)(points)

    def unexpressed_variance(self, points: Coordinates) -> Array | float:
        """What the truth may add that no choice of the parameters could express."""
        return 0.0

    def half_widths(self, points: Coordinates, new_scale: Array | float) -> HalfWidths:
        """The intervals at points where a new sample's row would have the given scale."""
        root, noise = self.covariance_root, self.noise
        curve_dof = self.residual_dof
        if (correlation := self.autocorrelation) is not None:
            # Samples that err together hold less information, and hide some of their own noise.
            root = root @ correlation.inflation
            curve_dof = correlation.residual_dof
            if self.samples.sigma is None:
                noise *= math.sqrt(self.residual_dof / (self.residual_dof - correlation.hidden_dof))
        with np.errstate(over="ignore", invalid="ignore"):
            spread = np.sqrt(self.variances(points, root) + self.unexpressed_variance(points))
            confidence = self.quantile(curve_dof) * noise * spread
            one_sample = self.quantile(self.residual_dof) * noise * new_scale
            return HalfWidths(confidence, np.hypot(confidence, one_sample))

    def quantile(self, dof: float) -> float:
        """How many standard errors make half of a 95% interval."""
        return student.critical_value(_CHANCE_OUTSIDE, self.noise_dof(dof))

    def noise_dof(self, dof: float) -> float:
        """`dof` where the noise was measured; where it was given, those of the normal law."""
        return dof if self.samples.sigma is None else student.NORMAL_DOF


@dataclass(frozen=True, eq=False)
class CovarianceInference(Inference):
    """For an estimator that has found S by itself."""

    model: Model
    samples: Samples
    rank: int
    effective_dof: float
    root: Array

    @property
    def covariance_root(self) -> Array:
        return self.root
