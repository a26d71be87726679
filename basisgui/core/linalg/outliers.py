"""Finds the outliers of a linear problem, as the likeliest split into two kinds of sample.

A good sample has a normal error. An outlier has a Cauchy error that is several times wider. The
share of outliers is unknown, so the first one needs more evidence than the next. From a few starts
that resist outliers, samples change sides until none wants to, and the likeliest end wins.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Mask

# The width of the outliers' distribution, in deviations of the good samples.
_OUTLIER_WIDTH = 5.0
# The prior counts as this many good samples and one outlier seen before.
_PRIOR_GOOD_SAMPLES = 30
# More outliers than this share of the residual degrees of freedom are a wrong model instead.
_MOST_OUTLIERS = 0.42
# A start sets aside what lies beyond this many deviations.
_SUSPECT = 2.5
DEVIATIONS_PER_MAD = 1.4826
_REWEIGHTINGS, _MAX_SWEEPS = 7, 20
# Exact fits through random samples find outliers of high leverage, if there are few parameters.
_RANDOM_FITS, _RANDOM_FIT_PARAMETERS, _RANDOM_FIT_JUDGES = 80, 10, 200
# Added to a matrix of unit size, so that a direction which no sample determines stays put.
_JITTER = 1e-10


@dataclass(frozen=True, eq=False)
class Linearised:
    """A problem near a least-squares fit, in parameters for which that fit's curvature is I."""

    gradients: Array  # (n, r)
    residuals: Array
    # The samples that the fit was made to.
    fitted: Mask
    least_noise: float
    # False for a random share of the samples, which is treated as having no penalty.
    is_whole: bool = True

    @cached_property
    def penalty(self) -> tuple[Array, Array]:
        """The curvature and the slope of any penalty: what the fitted samples do not explain."""
        size = self.gradients.shape[1]
        if not self.is_whole:
            return _JITTER * np.eye(size), np.zeros(size)
        gradients = self.gradients[self.fitted]
        curvature = (1 + _JITTER) * np.eye(size) - gradients.T @ gradients
        return curvature, self.residuals[self.fitted] @ gradients

    def solve(self, weights: Array) -> tuple[Array, Array]:
        """The step to the fit with these row weights, and that fit's curvature."""
        weighted = self.gradients.T * weights
        curvature = weighted @ self.gradients + self.penalty[0]
        return np.linalg.solve(curvature, weighted @ self.residuals - self.penalty[1]), curvature


class Verdict(NamedTuple):
    outlying: Mask
    # From the given fit to that of the good samples.
    step: Array
    noise: float
    # The residual degrees of freedom of the good samples.
    dof: float
    log_evidence: float

    def judge(self, residuals: Array) -> Mask:
        """The outliers among many more samples, none of which has any leverage to speak of."""
        # The odds of an outlier are those found, or of one among all if none was.
        odds = max(self.outlying.mean(), 1 / len(residuals))
        return _log_odds(residuals / self.noise, 1.0, self.dof) + math.log(odds) > 0


def find_outliers(problem: Linearised) -> Verdict:
    """The likeliest set of outliers, which may be empty."""
    starts = [np.zeros(len(problem.residuals), dtype=bool), ~problem.fitted]
    with np.errstate(all="ignore"):
        starts.append(_suspects(problem, _least_absolute_step(problem)))
        if problem.gradients.shape[1] <= _RANDOM_FIT_PARAMETERS:
            starts.append(_suspects(problem, _least_median_step(problem)))
        distinct = {start.tobytes(): start for start in starts}
        verdicts = [_settle(problem, start) for start in distinct.values()]
    return max(verdicts, key=lambda verdict: verdict.log_evidence)


def _least_absolute_step(problem: Linearised) -> Array:
    """Nearly the least sum of absolute errors, by reweighting: far samples count for less."""
    step: Array = np.zeros(problem.gradients.shape[1])
    for _ in range(_REWEIGHTINGS):
        sizes = np.abs(problem.residuals - problem.gradients @ step)
        typical = max(float(np.median(sizes)), problem.least_noise, 1e-300)
        step, _ = problem.solve(typical / np.maximum(sizes, typical))
    return step


def _least_median_step(problem: Linearised) -> Array:
    """Of fits through as many random samples as parameters, that with the least median error."""
    count, size = problem.gradients.shape
    # Samples are drawn by the rank of their residuals, so that the rows' order does not matter.
    by_residual = np.argsort(problem.residuals, kind="stable")
    draws = np.random.default_rng(0).random((_RANDOM_FITS, size + 1))
    rows = by_residual[(draws * count).astype(np.intp)]
    gradients = problem.gradients[rows]
    transposed = gradients.swapaxes(1, 2)
    curvatures = transposed @ gradients + _JITTER * np.eye(size)
    steps = np.linalg.solve(curvatures, transposed @ problem.residuals[rows, None])[..., 0]
    judges = by_residual[:: max(1, count // _RANDOM_FIT_JUDGES)]
    errors = np.abs(problem.residuals[judges] - steps @ problem.gradients[judges].T)
    middle = min((len(judges) + size + 1) // 2, len(judges) - 1)
    return steps[np.partition(errors, middle, axis=1)[:, middle].argmin()]


def _suspects(problem: Linearised, step: Array) -> Mask:
    sizes = np.abs(problem.residuals - problem.gradients @ step)
    # So many residuals are near 0 only because the fit passes through them.
    free = np.sort(sizes)[min(len(step), len(sizes) // 2) :]
    noise = max(DEVIATIONS_PER_MAD * float(np.median(free)), problem.least_noise)
    return _at_most(problem, sizes - _SUSPECT * noise)


def _at_most(problem: Linearised, excess: Array) -> Mask:
    """The samples with an excess above 0, or as many of the worst as may be outliers."""
    parameters = float(np.sum(problem.gradients[problem.fitted] ** 2))
    most = max(int(_MOST_OUTLIERS * (len(excess) - parameters)), 0)
    chosen = np.zeros(len(excess), dtype=bool)
    chosen[np.argsort(-excess)[:most]] = True
    return chosen & (excess > 0)


def _settle(problem: Linearised, outlying: Mask) -> Verdict:
    """Moves samples to their likelier side for as long as the evidence rises."""
    best, odds = _weigh(problem, outlying)
    for _ in range(_MAX_SWEEPS):
        outlying = _at_most(problem, odds)
        if np.array_equal(outlying, best.outlying):
            break
        verdict, odds = _weigh(problem, outlying)
        if not verdict.log_evidence > best.log_evidence:
            break
        best = verdict
    return best


def _weigh(problem: Linearised, outlying: Mask) -> tuple[Verdict, Array]:
    """The evidence for a split; and for each sample, the log odds that it is an outlier."""
    good = ~outlying
    step, curvature = problem.solve(good.astype(float))
    residuals = problem.residuals - problem.gradients @ step
    leverages = np.einsum(
        "nr,nr->n", problem.gradients @ np.linalg.inv(curvature), problem.gradients
    )
    dof = max(float(good.sum() - leverages[good].sum()), 1e-9)
    squares = float(residuals[good] @ residuals[good])
    least_variance = max(problem.least_noise**2, 1e-300)
    noise = math.sqrt(max(squares / dof, least_variance))

    # Each sample as the others would predict it, so that none vouches for itself.
    widening = np.where(good, 1 / np.maximum(1 - leverages, _JITTER), 1 + leverages)
    errors = np.where(good, residuals * widening, residuals)
    others_dof = np.maximum(dof - good, 1e-9)
    others_squares = squares - good * residuals * errors
    others_noise = np.sqrt(np.maximum(others_squares / others_dof, least_variance))
    other_outliers = outlying.sum() - outlying
    prior = (other_outliers + 1) / (len(good) - 1 - other_outliers + _PRIOR_GOOD_SAMPLES)
    odds = _log_odds(errors / others_noise, np.sqrt(widening), others_dof) + np.log(prior)

    # The marginal likelihood: of the good samples, of the outliers, and of their number.
    log_evidence = (
        math.lgamma(dof / 2)
        - dof / 2 * math.log(math.pi * dof * noise**2)
        - np.linalg.slogdet(curvature).logabsdet / 2
        + np.sum(_log_cauchy(residuals[outlying] / noise, np.sqrt(widening[outlying])))
        - outlying.sum() * math.log(noise)
        + math.lgamma(outlying.sum() + 1)
        + math.lgamma(good.sum() + _PRIOR_GOOD_SAMPLES)
    )
    if problem.least_noise**2 > squares / dof:
        # The noise is at its floor, so the good samples lie closer than the formula allows for.
        log_evidence += (dof - squares / noise**2) / 2
    verdict = Verdict(outlying, step, noise, dof, float(np.nan_to_num(log_evidence, nan=-np.inf)))
    return verdict, np.nan_to_num(odds, nan=-np.inf)


def _log_odds(errors: Array, spread: Array | float, dof: Array | float) -> Array:
    """For errors in deviations: the log of their density as outliers over that as good samples."""
    # Student's density, whose constant is close to the normal one for any degrees of freedom.
    constant = np.log(math.sqrt(2 * math.pi) * spread * (1 + 1 / (4 * dof)))
    as_good = -constant - (dof + 1) / 2 * np.log1p((errors / spread) ** 2 / dof)
    return _log_cauchy(errors, spread) - as_good


def _log_cauchy(errors: Array, spread: Array | float) -> Array:
    width = _OUTLIER_WIDTH * spread
    return -np.log(math.pi * width) - np.log1p((errors / width) ** 2)
