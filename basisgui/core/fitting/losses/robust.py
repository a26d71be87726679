"""Least squares on all samples but the outliers, which are found, set aside and reported."""

from dataclasses import replace

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Mask
from basisgui.core.bases.family import Family
from basisgui.core.bases.poly import Poly
from basisgui.core.data.levels import resolutions
from basisgui.core.data.samples import Samples, Scatter
from basisgui.core.fitting.estimate import Estimate
from basisgui.core.fitting.inference.inference import Inference
from basisgui.core.fitting.inference.residuals import scaled_residuals, whitened
from basisgui.core.fitting.losses.loss import Loss
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.solving.least_squares import least_squares
from basisgui.core.linalg.neighbours import in_louder_noise, spikes
from basisgui.core.linalg.outliers import DEVIATIONS_PER_MAD, Linearised, find_outliers
from basisgui.core.progress import steps

# Each round fits the family again. The second nearly always finds the same outliers as the first.
_MAX_ROUNDS = 5
# Of more samples, about this many are searched, and the rest judged by the fit that results.
_SEARCHED_ROWS, _SEARCHED_ROWS_PER_TERM = 3000, 10
# Beyond this many rows times parameters squared, each sample is only set against the others' fit,
_MOST_WORK = 1e8
# and is an outlier if it lies this many deviations beyond the largest that chance would give.
_BEYOND_CHANCE = 1.2

# In comparing two fits, no residual counts for more than this many times the median one.
_CAPPED_MEDIANS = 6
# A smooth fit is supple if it has this share of the samples as degrees of freedom.
_SUPPLE_SHARE, _ROWS_PER_STIFF_TERM = 0.35, 3
# With more leverage than this, a sample draws the fit most of the way to itself.
_FOLLOWED = 0.5


class Robust(Loss):
    name = "robust"
    title = "robust"
    adjective = "Robust"

    def fit(self, family: Family, problem: Problem) -> Estimate:
        from basisgui.core.fitting.solving.nonlinear import TangentInference

        problem = problem.weighted_if_relative()
        samples = problem.samples.rows(slice(None))
        outlying = np.zeros(samples.count, dtype=bool)
        estimate = least_squares(family, problem)
        if isinstance(estimate.inference, TangentInference):
            estimate, outlying = _freed_from_spikes(estimate, problem, samples)
        if may_hide_outliers(estimate):
            # Good samples that the stiff fit blames come back in the rounds below.
            stiff = self.fit(stiff_family(samples), replace(problem, constraints=None))
            if stiff.outliers is not None and len(stiff.outliers):
                outlying[stiff.outliers] = True
                estimate = _fit_without(outlying, family, problem, samples)
        was_suspected = outlying.copy()
        for _ in steps(range(_MAX_ROUNDS)):
            if estimate.inference is None:
                break
            found = outliers_about(estimate.inference, samples, outlying)
            # Each spike is set aside once, so that the next round judges it by the others.
            suspects = np.flatnonzero(~outlying)[hidden_spikes(estimate)]
            found = found.copy()
            found[suspects[~was_suspected[suspects]]] = True
            was_suspected |= found
            if np.array_equal(found, outlying):
                break
            outlying = found
            estimate = _fit_without(outlying, family, problem, samples)
        if (ordinary := _in_uneven_noise(estimate, samples, outlying)).any():
            outlying = outlying & ~ordinary
            estimate = _fit_without(outlying, family, problem, samples)
        return replace(estimate, outliers=np.flatnonzero(outlying))


def _fit_without(set_aside: Mask, family: Family, problem: Problem, samples: Scatter) -> Estimate:
    return least_squares(family, problem.with_samples(samples.select(~set_aside)))


def _in_uneven_noise(estimate: Estimate, samples: Scatter, outlying: Mask) -> Mask:
    """Which outliers only seem so because the noise grows with the value, or along an input."""
    ordinary = np.zeros(samples.count, dtype=bool)
    suspects = np.flatnonzero(outlying)
    if not len(suspects):
        return ordinary
    residuals = scaled_residuals(estimate.model, samples)
    trends = [estimate.model.at(samples.coordinates)]
    if samples.dimension == 1:
        trends.append(samples.coordinates[0])
    for along in trends:
        ordinary[suspects] |= in_louder_noise(residuals, along, suspects)
    return ordinary


def may_hide_outliers(estimate: Estimate) -> bool:
    """Whether a fit that chose its own smoothness is so supple that it may pass through them."""
    inference = estimate.inference
    if estimate.complexity is None or inference is None:
        return False
    return inference.effective_dof > _SUPPLE_SHARE * inference.samples.count


def hidden_spikes(estimate: Estimate) -> list[int]:
    """Among a smooth curve's samples, the lone spikes that it bends sharply to pass through."""
    inference = estimate.inference
    if estimate.complexity is None or inference is None:
        return []
    if inference.samples.dimension > 1 or inference.samples.count > _SEARCHED_ROWS:
        return []
    samples = inference.samples.rows(slice(None))
    is_followed = inference.leverages(samples) > _FOLLOWED
    if not is_followed.any():
        return []
    return [int(row) for row in np.flatnonzero(is_followed & spikes(samples))]


def stiff_family(samples: Samples) -> Family:
    """A quadratic, or a plane if the samples are too few to judge that by."""
    quadratic = Poly(order=2)
    has_enough = samples.count >= _ROWS_PER_STIFF_TERM * quadratic.term_count(samples.dimension)
    return quadratic if has_enough else Poly(order=1)


def _freed_from_spikes(
    estimate: Estimate, problem: Problem, samples: Scatter
) -> tuple[Estimate, Mask]:
    """Of a nonlinear fit and one without the spikes, that which suits most samples better.

    Outliers can draw such a fit to another minimum, from which its tangent shows no way back.
    """
    suspects = spikes(samples)
    if suspects.any():
        other = _fit_without(suspects, estimate.family, problem, samples)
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
    if len(rows) * root.shape[1] ** 2 > _MOST_WORK:
        return _far_from_the_others(inference, samples, set_aside)
    searched = samples.rows(rows)

    # Shrunk so that the searched rows stand for all, with the leverages of so many rows.
    stand_in = np.sqrt(samples.count / searched.count)
    problem = Linearised(
        gradients=stand_in * whitened(model, root, searched).T,
        residuals=scaled_residuals(model, searched),
        fitted=~set_aside[rows],
        least_noise=_least_noise(inference, searched),
        is_whole=searched.count == samples.count,
    )
    try:
        verdict = find_outliers(problem)
    except np.linalg.LinAlgError:
        # Rows of vastly unequal weight leave nothing to judge the others by.
        return set_aside
    if searched.count == samples.count:
        return verdict.outlying

    step = stand_in * root @ verdict.step

    def after_the_step(block: Scatter) -> Array:
        residuals = model.residuals(block) - model.change(step, block.coordinates)
        return residuals if block.row_scale is None else residuals / block.row_scale

    blocks = samples.blocks(model.block_rows)
    return verdict.judge(np.concatenate([after_the_step(block) for block in blocks]))


def _far_from_the_others(inference: Inference, samples: Scatter, set_aside: Mask) -> Mask:
    """The samples whose studentised residuals are far larger than the median allows for."""
    model = inference.model
    blocks = samples.blocks(model.block_rows)
    leverages = np.concatenate([inference.leverages(block) for block in blocks])
    variances = np.where(set_aside, 1 + leverages, np.maximum(1 - leverages, EPSILON))
    sizes = np.abs(scaled_residuals(model, samples)) / np.sqrt(variances)
    noise = max(DEVIATIONS_PER_MAD * float(np.median(sizes)), _least_noise(inference, samples))
    return np.asarray(sizes > noise * (np.sqrt(2 * np.log(samples.count)) + _BEYOND_CHANCE))


def _least_noise(inference: Inference, samples: Scatter) -> float:
    """The values' rounding; or where σ is given 1, since no sample within its σ is an outlier."""
    if samples.sigma is not None:
        return 1.0
    rounding = 64 * EPSILON * float(np.abs(inference.samples.values).max())
    # Where most values are coarse, such as yes or no, one step is no outlier.
    rounding += float(np.median(resolutions(samples.values))) / 2
    return rounding if samples.row_scale is None else rounding / float(np.median(samples.row_scale))
