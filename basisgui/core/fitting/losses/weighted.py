"""Least squares for uneven noise: each sample counts by the scatter that is measured around it."""

from dataclasses import replace

import numpy as np

from basisgui.core.bases.family import Family
from basisgui.core.data.levels import resolutions
from basisgui.core.data.samples import Samples
from basisgui.core.fitting.estimate import Estimate
from basisgui.core.fitting.inference.inference import Inference
from basisgui.core.fitting.losses.loss import Loss
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.solving.least_squares import least_squares
from basisgui.core.linalg.noise import NoiseCurve, fit_noise
from basisgui.core.progress import steps

# The noise is measured about an unweighted fit, and once more about the weighted one.
_ROUNDS = 2
# Of more samples, it is measured on about so many.
_MEASURED_ROWS = 2000
# Residuals below this share of the values' size are round-off.
_ROUND_OFF = 1e-12


class Weighted(Loss):
    name = "weighted"
    title = "weighted"
    adjective = "Weighted least-squares"

    def fit(self, family: Family, problem: Problem) -> Estimate:
        problem = problem.weighted_if_relative()
        samples = problem.samples.rows(slice(None))
        estimate = least_squares(family, problem)
        for _ in steps(range(_ROUNDS)):
            noise = noise_about(estimate.inference, samples) if estimate.inference else None
            if noise is None:
                break
            deviations = noise.at(estimate.model.at(samples.coordinates), samples.coordinates)
            weighted = problem.with_samples(samples.weighted(deviations**-2))
            estimate = replace(least_squares(family, weighted), noise=noise)
        return estimate


def noise_about(inference: Inference, samples: Samples) -> NoiseCurve | None:
    """How the samples scatter about a fit, beyond what their own weights say; None if evenly."""
    # Chosen by their values, so that the order of the rows does not matter.
    chosen = np.argsort(samples.values, axis=None)[:: 1 + samples.count // _MEASURED_ROWS]
    rows = samples.rows(chosen)
    fitted = inference.model.at(rows.coordinates)
    residuals = rows.values - fitted
    size = np.abs(residuals).max()
    if not size > _ROUND_OFF * np.abs(rows.values).max():
        return None

    # A fit takes up the share of each error that is its leverage.
    dofs = np.maximum(1 - inference.leverages(inference.samples.rows(chosen)), 1e-6)
    variances = (residuals / size) ** 2 / dofs
    # Values that are rounded alike seem precise, but the rounding is noise too.
    variances += (resolutions(rows.values) / size) ** 2 / 12
    if rows.row_scale is not None:
        variances /= (rows.row_scale / np.median(rows.row_scale)) ** 2
    noise = fit_noise(points=rows.coordinates, fitted=fitted, variances=variances, dofs=dofs)
    return noise and replace(noise, gain=noise.gain * samples.count / rows.count)
