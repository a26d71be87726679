"""A penalised least-squares fit, averaged over its priors and their strengths by their evidence.

The model is y = F·a + X·w + noise, where a is free and w is normal with covariance g·σ²·L·Lᵀ. One
eigendecomposition for each L gives the evidence for every ratio g.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import EPSILON, Array
from basisgui.core.data.places import Places
from basisgui.core.linalg.evidence import log_likelihood, log_sum, signal_ratios
from basisgui.core.progress import steps

# Sums of squares that come from XᵀX are right to about this share of the total.
_PRECISION = 1e-13
_HIGHEST_LOG_RATIO = 26
# A fit's prior chance goes as this power of the share of the samples that it leaves over. All the
# strengths that interpolate fit alike, and would otherwise win by their number.
_SPARE_POWER = 2
# Priors with less than this share of the evidence are left out of the average.
_LEAST_SHARE = 0.01


class Prior(NamedTuple):
    # L, of shape (terms, rank).
    root: Array
    log_chance: float


@dataclass(frozen=True, eq=False)
class Normal:
    """The normal equations of the weighted rows, after the free terms have been projected out."""

    gram: Array
    moments: Array
    squares: float
    free_count: int


@dataclass(frozen=True, eq=False)
class Average:
    """The posterior of the penalised weights. Covariances are in units of the noise's variance."""

    log_evidence: float
    # [prior, ratio]: the posterior chance of each pair.
    chances: Array
    ratios: Array
    # Per prior: the eigenvalues of LᵀXᵀXL and the moments along its eigenvectors V, and L·V.
    eigenvalues: Array
    moments: Array
    directions: list[Array]

    @cached_property
    def _parts(self) -> list[tuple[float, Array, Array, Array]]:
        """For each prior that counts: its share, L·V, and the variances and means along that."""
        shares = self.chances.sum(axis=1)
        counted = np.flatnonzero(shares >= _LEAST_SHARE)
        parts = []
        for j in counted:
            rank = self.directions[j].shape[1]
            variances = self.ratios / (1 + self.eigenvalues[j, :rank, None] * self.ratios)
            chances = self.chances[j] / shares[j]
            means = variances @ chances * self.moments[j, :rank]
            # A plain mean would be ruled by the faint chance of a huge ratio.
            typical = np.exp(np.log(variances) @ chances)
            share = float(shares[j] / shares[counted].sum())
            parts.append((share, self.directions[j], typical, means))
        return parts

    @cached_property
    def weights(self) -> Array:
        return np.asarray(sum(share * (along @ means) for share, along, _, means in self._parts))

    @cached_property
    def covariance_root(self) -> Array:
        """Of shape (terms, r), where r may exceed the number of terms."""
        return np.hstack([along * np.sqrt(share * v) for share, along, v, _ in self._parts])

    @cached_property
    def effective_dof(self) -> float:
        signals = self.eigenvalues[:, None] * self.ratios[:, None]
        return float(np.sum(self.chances * (signals / (1 + signals)).sum(axis=-1)))

    @property
    def typical_ratio(self) -> float:
        """The geometric mean of g."""
        return math.exp(self.chances.sum(axis=0) @ np.log(self.ratios))


def average(places: Places, normal: Normal, priors: Sequence[Prior]) -> Average:
    """The posterior over all the priors. Its evidence still lacks a charge for the free terms."""
    size = max(prior.root.shape[1] for prior in priors)
    eigenvalues, moments = np.zeros((2, len(priors), size))
    directions = []
    for j, prior in enumerate(steps(priors)):
        values, vectors = np.linalg.eigh(prior.root.T @ normal.gram @ prior.root)
        directions.append(prior.root @ vectors)
        eigenvalues[j, : len(values)] = values
        moments[j, : len(values)] = normal.moments @ directions[j]
    np.maximum(eigenvalues, 0, out=eigenvalues)

    # Along an eigenvector the fit leaves the share 1/(1 + g·λ) of the values unexplained.
    ratios, log_prior = signal_ratios(places.rows, _HIGHEST_LOG_RATIO)
    left = 1 / (1 + eigenvalues[:, None] * ratios[:, None])
    moment_squares = moments[:, :, None] ** 2
    explained = ratios * (left @ moment_squares)[..., 0]
    # Round-off in the eigenvalues, times the squared weights, must not pass for a better fit.
    weight_squares = ratios**2 * (left**2 @ moment_squares)[..., 0]
    rounding = 4 * EPSILON * eigenvalues.max(axis=1, keepdims=True) * weight_squares
    rounding += _PRECISION * normal.squares + _PRECISION**2
    squares = np.maximum(normal.squares - explained, 0) + rounding
    dof = normal.free_count + size - left.sum(axis=-1)
    spare = np.maximum(1 - dof / places.independent, _PRECISION)

    log_joint = (
        log_likelihood(places, squares, normal.free_count)
        + np.log(left).sum(axis=-1) / 2
        + log_prior
        + _SPARE_POWER * np.log(spare)
        + np.array([[prior.log_chance] for prior in priors])
    )
    log_evidence = float(log_sum(log_joint.ravel()))
    return Average(
        log_evidence=log_evidence,
        chances=np.exp(log_joint - log_evidence),
        ratios=ratios,
        eigenvalues=eigenvalues,
        moments=moments,
        directions=directions,
    )


def free_cost(squares: float, count: int = 1) -> float:
    """The complexity of free terms that, made orthonormal, have weights of this sum of squares."""
    return count * (math.log(2 * math.pi * max(squares, _PRECISION**2) / count) + 1) / 2
