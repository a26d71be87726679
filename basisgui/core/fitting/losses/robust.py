"""Least squares on all samples but the outliers, which are found, set aside and reported."""

from dataclasses import replace

import numpy as np

from basisgui.core.arrays import EPSILON, Mask
from basisgui.core.bases.family import Family
from basisgui.core.data.samples import Scatter
from basisgui.core.fitting.estimate import Estimate
from basisgui.core.fitting.inference import Inference
from basisgui.core.fitting.least_squares import least_squares
from basisgui.core.fitting.losses.loss import Loss
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.residuals import block_rows, scaled_residuals, whitened
from basisgui.core.linalg.neighbours import spikes
from basisgui.core.linalg.outliers import Linearised, find_outliers
from basisgui.core.progress import steps

# Each round fits the family again. The second nearly always finds the same outliers as the first.
_MAX_ROUNDS = 5
# Of more samples, about this many are searched, and the rest judged by the fit that results.
_SEARCHED_ROWS, _SEARCHED_ROWS_PER_TERM = 3000, 10

# In comparing two fits, no residual counts for more than this many times the median one.
_CAPPED_MEDIANS = 6


class Robust(Loss):
    name = "robust"
    title = "robust"
    adjective = "Robust"

    def fit(self, family: Family, problem: Problem) -> Estimate:
        from basisgui.core.fitting.nonlinear import TangentInference

        problem = problem.weighted_if_relative()
        samples = problem.samples.rows(slice(None))
        outlying = np.zeros(samples.count, dtype=bool)
        estimate = least_squares(family, problem)
        if isinstance(estimate.inference, TangentInference):
            estimate, outlying = _freed_from_spikes(estimate, problem, samples)
        for _ in steps(range(_MAX_ROUNDS)):
            if estimate.inference is None:
                break
            found = outliers_about(estimate.inference, samples, outlying)
            if np.array_equal(found, outlying):
                break
            outlying = found
            estimate = least_squares(family, problem.with_samples(samples.select(~outlying)))
        return replace(estimate, outliers=np.flatnonzero(outlying))


def _freed_from_spikes(
    estimate: Estimate, problem: Problem, samples: Scatter
) -> tuple[Estimate, Mask]:
    """Of a nonlinear fit and one without the spikes, that which suits most samples better.

    Outliers can draw such a fit to another minimum, from which its tangent shows no way back.
    """
    suspects = spikes(samples)
    if suspects.any():
        other = least_squares(estimate.family, problem.with_samples(samples.select(~suspects)))
        sizes = np.abs([scaled_residuals(each.model, samples) for each in (estimate, other)])
        cap = _CAPPED_MEDIANS * np.nanmedian(sizes, axis=1).min()
        with_spikes, without = (np.fmin(sizes, cap) ** 2).sum(axis=1)
        if without < with_spikes:
            return other, suspects
    return estimate, np.zeros(samples.count, dtype=bool)


def outliers_about(inference: Inference, samples: Scatter, set_aside: Mask) -> Mask:
    """Which samples are outliers, given a fit to those that were not set aside."""
    model, root = inference.model, inference.covariance_root
    if inference.residual_dof < 2:
        return set_aside
    rows = np.arange(samples.count)
    most_rows = max(_SEARCHED_ROWS, _SEARCHED_ROWS_PER_TERM * model.term_count)
    if samples.count > most_rows:
        rows = np.random.default_rng(0).choice(samples.count, most_rows, replace=False)
    searched = samples.rows(rows)

    # Shrunk so that the searched rows stand for all, with the leverages of so many rows.
    stand_in = np.sqrt(samples.count / searched.count)
    rounding = 64 * EPSILON * np.abs(inference.samples.values).max()
    if searched.row_scale is not None:
        rounding /= float(np.median(searched.row_scale))
    verdict = find_outliers(
        Linearised(
            gradients=stand_in * whitened(model, root, searched).T,
            residuals=scaled_residuals(model, searched),
            fitted=~set_aside[rows],
            # Where σ is given, no sample within it is an outlier.
            least_noise=rounding if samples.sigma is None else 1.0,
            is_whole=searched.count == samples.count,
        )
    )
    if searched.count == samples.count:
        return verdict.outlying

    step = stand_in * verdict.step
    residuals = [
        scaled_residuals(model, block) - step @ whitened(model, root, block)
        for block in samples.blocks(block_rows(model))
    ]
    return verdict.judge(np.concatenate(residuals))
