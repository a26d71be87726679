"""Allows for errors that follow one another along a single input, as an AR(1) process."""

import math
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.data.samples import Samples, Scatter
from basisgui.core.fitting.inference.residuals import scaled_residuals, whitened
from basisgui.core.models.model import Model

_FEWEST_PAIRS = 15
# The correlation is measured on a run of at most this many neighbours.
_LONGEST_RUN = 10_000
# Independent errors pass this many standard errors once in a hundred times.
_SIGNIFICANT = 2.33
# However alike the residuals are, this many independent samples are taken to be left over.
_LEAST_RESIDUAL_DOF = 6
# A long series is cut into no fewer runs than this, of which so many are looked at. Gradients are
# alike if their squared change over a run is at most this share of their square.
_FEWEST_RUNS, _PROBED_RUNS, _ALIKE = 20_000, 2000, 0.02


class Autocorrelation(NamedTuple):
    # ρ, the correlation of each error with the next.
    coefficient: float
    # A, such that S·A is the root of the covariance under these errors.
    inflation: Array
    # The degrees of freedom that the fit absorbs beyond those that it would of independent errors.
    hidden_dof: float
    # As many as independent samples of the same worth would leave.
    residual_dof: float


def autocorrelation(
    model: Model, covariance_root: Array, samples: Samples, effective_dof: float
) -> Autocorrelation | None:
    """None unless there is one input, and the correlation along it is significant."""
    if not isinstance(samples, Scatter) or samples.dimension > 1:
        return None
    if not covariance_root.size:
        # Nothing was estimated, and scipy's dtbtrs corrupts memory when given no columns.
        return None
    count = samples.count
    rho = _lag_one(model, covariance_root, _first_run(samples))
    # n samples are worth n·(1 − ρ)/(1 + ρ) independent ones, and enough of those must remain.
    least_worth = (2 * effective_dof + _LEAST_RESIDUAL_DOF) / count
    rho = min(rho, (1 - least_worth) / (1 + least_worth))
    if not rho > 0:
        return None
    # With B the whitened gradients and R the errors' correlations, the covariance is
    # S·(I + B·(R − I)·Bᵀ)·Sᵀ.
    lagged = _lagged_products_in_runs(model, covariance_root, samples, rho)
    eigenvalues, vectors = np.linalg.eigh(np.eye(len(lagged)) + lagged + lagged.T)
    return Autocorrelation(
        coefficient=rho,
        inflation=vectors * np.sqrt(np.maximum(eigenvalues, 0)),
        hidden_dof=2 * float(lagged.trace()),
        residual_dof=count * (1 - rho) / (1 + rho) - effective_dof,
    )


def _first_run(samples: Scatter) -> Scatter:
    """The samples with the least inputs, in order."""
    (x,) = samples.coordinates
    chosen = np.arange(len(x))
    if len(x) > _LONGEST_RUN:
        chosen = np.sort(np.argpartition(x, _LONGEST_RUN)[:_LONGEST_RUN])
    return samples.rows(chosen[np.argsort(x[chosen], kind="stable")])


def _lag_one(model: Model, covariance_root: Array, run: Scatter) -> float:
    """ρ, freed of the bias that fitting gives it; 0 unless it is significant."""
    # Repeats at one input come in any order, often that of their values.
    moves = np.diff(run.coordinates[0]) > 0
    pairs = int(moves.sum())
    residuals = scaled_residuals(model, run)
    variance = float(np.mean(residuals**2))
    if pairs < _FEWEST_PAIRS or not 0 < variance < math.inf:
        return 0.0
    measured = float(np.mean((residuals[1:] * residuals[:-1])[moves])) / variance
    # Fitting takes the hat matrix's entry for each pair of neighbours off their covariance.
    gradients = whitened(model, covariance_root, run)
    shared = np.einsum("rn,rn->n", gradients[:, 1:], gradients[:, :-1])
    bias = float(np.mean(shared[moves]))
    if (measured + bias) * math.sqrt(pairs) < _SIGNIFICANT:
        return 0.0
    # To first order, the measure's mean is ρ − bias·(1 + ρ) − 2ρ/n.
    return (measured + bias) / max(1 - bias - 2 / pairs, 0.5)


def _lagged_products_in_runs(
    model: Model, covariance_root: Array, samples: Scatter, rho: float
) -> Array:
    """The sum over j < i of ρ^(i − j)·bᵢ·bⱼᵀ, with one sample for each run of m alike ones."""
    order = np.argsort(samples.coordinates[0], kind="stable")
    m = _run_length(model, covariance_root, samples, order)
    middles = samples.rows(order[m // 2 :: m])

    # Sum ρ^(i − j) over the pairs within a run, and over those in two runs side by side.
    lags = np.arange(m)
    within = float((m - lags[1:]) @ rho ** lags[1:])
    between = float(np.sum(rho**lags)) ** 2 * rho
    return _lagged_products(model, covariance_root, middles, rho**m, first=between, own=within)


def _run_length(model: Model, covariance_root: Array, samples: Scatter, order: Indices) -> int:
    """How many neighbours have much the same gradient, in every direction."""
    m = samples.count // _FEWEST_RUNS
    while m > 1:
        starts = np.linspace(0, samples.count - m - 1, _PROBED_RUNS).astype(np.intp)
        # The golden section of a run is in step with no cycle of the samples.
        first, *later = (
            whitened(model, covariance_root, samples.rows(order[starts + lag]))
            for lag in (0, 1, round(0.618 * m), m)
        )
        changes = np.max([np.sum((each - first) ** 2, axis=1) for each in later], axis=0)
        if (changes <= _ALIKE * np.sum(first**2, axis=1)).all():
            return m
        m //= 2
    return 1


def _lagged_products(
    model: Model, covariance_root: Array, samples: Scatter, rho: float, first: float, own: float
) -> Array:
    """The sum of own·bᵢ·bᵢᵀ, and over j < i of first·ρ^(i − j − 1)·bᵢ·bⱼᵀ.

    bᵢ is sample i's whitened gradient.
    """
    from scipy.linalg.lapack import dtbtrs

    size = covariance_root.shape[1]
    total, carried = np.zeros((size, size)), np.zeros(size)
    for block in samples.blocks(model.block_rows):
        gradients = whitened(model, covariance_root, block)
        # fᵢ = bᵢ + ρ·fᵢ₋₁ is a bidiagonal system, which starts from the last block's end.
        right = gradients.T.copy(order="F")
        right[0] += rho * carried
        filtered, _ = dtbtrs(np.full((2, block.count), -rho), right, uplo="L", diag="U")
        earlier = np.vstack([carried, filtered[:-1]])
        total += gradients @ (first * earlier + own * gradients.T)
        carried = filtered[-1]
    return total
