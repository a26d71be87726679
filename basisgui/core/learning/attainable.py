"""What a basis can attain in a world: its best fit, and the point at which TD(λ) settles."""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.learning.process import Process

# Singular values below this share of the largest are round-off.
_RANK_TOLERANCE = 1e-13


@dataclass(frozen=True, eq=False)
class Attainable:
    """Estimates of every state's value."""

    best: Array
    fixed_point: Array


def attainable(process: Process, basis: Basis, trace_decay: float) -> Attainable:
    """Return the values of the best fit, and those of the TD(λ) fixed point."""
    phi = _orthonormal_features(process, basis)

    # The best fit solves ΦᵀMΦ·w = ΦᵀM·v, where M holds each state's importance.
    phi_t_m = phi.T * process.importance
    best = np.linalg.solve(phi_t_m @ phi, phi_t_m @ process.values)

    # TD(λ) settles where its expected update Zᵀ·(r + γPΦw − Φw) is 0. For λ = 0, Z is DΦ, where
    # D holds the visits.
    z_t = process.expected_traces(phi, trace_decay).T
    a = z_t @ (phi - process.discount * (process.transitions @ phi))
    b = z_t @ process.rewards
    return Attainable(best=phi @ best, fixed_point=phi @ np.linalg.solve(a, b))


def _orthonormal_features(process: Process, basis: Basis) -> Array:
    """Return Φ, of shape (states, rank). Both results depend only on the span of the features."""
    design = basis.design(process.domain)
    columns = design.checked_columns(process.coordinates)
    if design.unscaled:
        lengths = np.linalg.norm(columns, axis=1, keepdims=True)
        columns /= np.where(lengths > 0, lengths, 1)
    _, s, vt = np.linalg.svd(columns, full_matrices=False)
    return vt[s > _RANK_TOLERANCE * s[0]].T
