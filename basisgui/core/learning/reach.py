"""What a basis could reach in a world: its best fit, and the point at which TD(0) settles."""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.learning.process import Process


@dataclass(frozen=True, eq=False)
class Attainable:
    """Estimates of every state's value."""

    best: Array
    fixed_point: Array


def reach(process: Process, basis: Basis) -> Attainable:
    """Both depend only on the span, so they are found in an orthonormal basis of it."""
    design = basis.design(process.domain)
    columns = design.checked_columns(process.coordinates)
    lengths = np.linalg.norm(columns, axis=1, keepdims=True)
    if design.unscaled:
        columns /= np.where(lengths > 0, lengths, 1)
    _, singular, right = np.linalg.svd(columns, full_matrices=False)
    span = right[singular > 1e-13 * singular[0]].T
    weighted = span.T * process.importance
    best = np.linalg.solve(weighted @ span, weighted @ process.values)
    # TD(0) stops moving where the expected update, Φᵀ·D·(r + γ·P·Φ·w − Φ·w), is zero.
    visited = span.T * process.visits
    drift = visited @ (span - process.discount * (process.transitions @ span))
    return Attainable(span @ best, span @ np.linalg.solve(drift, visited @ process.rewards))
