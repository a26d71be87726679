"""Passes over a model's residuals and gradients, a block of samples at a time."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.samples import Samples, Scatter
from basisgui.core.models.model import Model


class SquaredErrors(NamedTuple):
    """Sums of squared residuals: as they are, and each divided by its row's scale."""

    plain: float
    weighted: float


def squared_errors(model: Model, samples: Samples) -> SquaredErrors:
    """From the residuals and never from a difference of norms, so that tiny sums are right."""
    plain = weighted = 0.0
    for residuals, row_scale in model.residual_blocks(samples):
        plain += _sum_of_squares(residuals)
        if row_scale is not None:
            weighted += _sum_of_squares(residuals / row_scale)
    if samples.row_scale is None:
        weighted = plain
    return SquaredErrors(plain, weighted)


def scaled_residuals(model: Model, samples: Scatter) -> Array:
    """The residuals, each divided by its row's scale."""
    residuals = model.residuals(samples)
    return residuals if samples.row_scale is None else residuals / samples.row_scale


def whitened(model: Model, covariance_root: Array, samples: Scatter) -> Array:
    """Sᵀ·Xᵀ·W½, of shape (r, n): the squared length of a sample's column is its leverage."""
    gradients = covariance_root.T @ model.gradient(samples.coordinates)
    return gradients if samples.row_scale is None else gradients / samples.row_scale


def _sum_of_squares(values: Array) -> float:
    return float(np.einsum("i,i->", values, values))
