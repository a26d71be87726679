"""What a basis can attain in a world: its best fit, and the point at which TD(0) settles."""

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


def attainable(process: Process, basis: Basis) -> Attainable:
    """Return the values of the best fit, and those of the TD(0) fixed point."""
    phi = _orthonormal_features(process, basis)

    # The best fit solves ΦᵀMΦ·w = ΦᵀM·v, where M holds each state's importance.
    phi_t_m = phi.T * process.importance
    best = np.linalg.solve(phi_t_m @ phi, phi_t_m @ process.values)

    # TD(0) settles where its expected update ΦᵀD·(r + γPΦw − Φw) is 0. D holds the visits.
    phi_t_d = phi.T * process.visits
    a = phi_t_d @ (phi - process.discount * (process.transitions @ phi))
    b = phi_t_d @ process.rewards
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
