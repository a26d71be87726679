"""The evidence for a model: the log of the chance that it gave the values, before it saw them.

The evidence is a likelihood, which rewards small residuals, less a complexity, which charges for
all the other values that the model could have fitted as well (MacKay's Occam factor).
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.places import Totals

# The log odds against repeats that scatter far less than the places do about the curve.
_UNLIKE_REPEATS = 8.0
# The log odds against a given σ being wrong by a common factor.
_WRONG_SIGMA = 4.0
# The log of the ratio of signal to noise has a Cauchy prior of this width, on a grid of this step.
_RATIO_WIDTH, _RATIO_STEP = 5.0, 0.75
# Its upper end for an unpenalised fit, which can be exact to the last digit.
_EXACT_LOG_RATIO = 76


class Noise(NamedTuple):
    # Of a row of weight 1, in the places' units.
    variance: float
    # Of its estimate; infinite where σ gives it.
    dof: float


def log_likelihood(places: Totals, squares: Array | float, flat_terms: int = 1) -> Array:
    """For each weighted sum of squares of the means' residuals, with the noise integrated out.

    `flat_terms` counts the weights that have no prior, such as the constant.
    """
    likelihoods = _likelihoods(places, np.asarray(squares), places.count - flat_terms)
    total = likelihoods[0]
    for likelihood in likelihoods[1:]:
        total = np.logaddexp(total, likelihood)
    return total


def noise(places: Totals, squares: float, flat_terms: int = 1) -> Noise:
    """The noise of the means, by the likeliest account of it."""
    dof = places.count - flat_terms
    accounts = [Noise((squares + places.within) / (dof + places.repeats), dof + places.repeats)]
    if places.repeats:
        accounts.append(Noise(squares / max(dof, 1), dof))
    if places.known_variance is not None:
        accounts.append(Noise(places.known_variance, math.inf))
    if len(accounts) == 1:
        return accounts[0]
    return accounts[int(np.argmax(_likelihoods(places, np.asarray(squares), dof)))]


def _likelihoods(places: Totals, squares: Array, dof: int) -> list[Array]:
    """Under each account of the noise that applies, in the order that `noise` lists them."""
    within, repeats = places.within, places.repeats
    likelihoods = [_unknown_variance(squares + within, dof + repeats)]
    if repeats:
        # Rows that agree far better than the places do are not independent measurements.
        between = np.maximum(squares, within * dof / repeats)
        apart = _unknown_variance(between, dof) + _unknown_variance(np.asarray(within), repeats)
        likelihoods.append(apart - _UNLIKE_REPEATS)
    if (variance := places.known_variance) is not None:
        misfit = (squares + within) / variance + (dof + repeats) * math.log(2 * math.pi * variance)
        likelihoods.append(_WRONG_SIGMA - misfit / 2)
    return likelihoods


def _unknown_variance(squares: Array, dof: int) -> Array:
    """The normal likelihood, integrated over the variance with Jeffreys's prior."""
    if dof <= 0:
        return np.zeros_like(squares)
    return math.lgamma(dof / 2) - dof / 2 * np.log(math.pi * squares)


def log_units(places: Totals) -> float:
    """What turns a log-likelihood of the places into one of the samples, in their own units."""
    log_weights = places.total_log_weight - math.log(places.total_weight)
    return log_weights / 2 - places.independent * math.log(places.deviation)


@lru_cache(maxsize=64)
def signal_ratios(rows: int, highest_log: float) -> tuple[Array, Array]:
    """A grid of ratios of the signal's variance to the noise's, and the log prior of each."""
    logs = np.arange(-math.log(rows), highest_log, _RATIO_STEP)
    log_prior = -np.log1p((logs / _RATIO_WIDTH) ** 2)
    return np.exp(logs), log_prior - log_sum(log_prior)


def least_squares_evidence(places: Totals, squares: Array, terms: Array) -> Array:
    """For unpenalised fits with these sums of squares and numbers of terms, by Zellner's g-prior.

    The terms beside the constant share the signal's variance equally, whatever it may be.
    """
    rows = places.rows
    ratios, log_prior = signal_ratios(rows, _EXACT_LOG_RATIO)
    varying = np.maximum(terms - 1, 0)[:, None]
    shrinkage = 1 + ratios * rows / np.maximum(varying, 1)
    explained = np.maximum(places.total_squares - squares, 0)
    likelihood = log_likelihood(places, squares[:, None] + explained[:, None] / shrinkage)
    return log_sum(log_prior + likelihood - varying / 2 * np.log(shrinkage))


def least_squares_floor(places: Totals) -> float:
    """A sum of squares that is only round-off, so that no fit gains by going below it."""
    rounding = 64 * np.finfo(float).eps * (4 + abs(places.mean) / places.deviation)
    return float(places.total_weight * rounding**2)


def log_sum(logs: Array) -> Array:
    """log Σ exp, over the last axis."""
    largest = logs.max(axis=-1)
    return np.asarray(largest + np.log(np.exp(logs - largest[..., None]).sum(axis=-1)))
