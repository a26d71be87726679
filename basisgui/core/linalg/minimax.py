"""The weights whose largest error over a set of rows is least."""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import EPSILON, Array
from basisgui.core.linalg.constraints import Subspace
from basisgui.core.linalg.interior_point import least_bound

# How far weights that no row determines may move to meet a constraint, as a multiple of the others.
_UNDETERMINED_REACH = 10.0


@dataclass(frozen=True)
class Minimax:
    weights: Array
    # No weights have a smaller largest error on these rows.
    lower_bound: float
    # The number of directions in which the rows determine the weights.
    rank: int


def minimax(
    X: Array,
    y: Array,
    allowed: Subspace | None = None,
    G: Array | None = None,
    slack: float = 0.0,
) -> Minimax:
    """Minimise max|X·w − y| over the `allowed` weights that have G·w ≥ −slack.

    Weights that the rows leave open stay at the origin of `allowed`, unless G moves them.
    """
    if allowed is None:
        allowed = Subspace.whole(X.shape[1])
    if G is None:
        G = np.empty((0, X.shape[1]))

    # Change to coordinates in which the columns are orthonormal, centred on least squares.
    directions, undetermined = orthonormalising(X @ allowed.directions)
    directions = allowed.directions @ directions
    rank = directions.shape[1]
    Q = X @ directions
    start = allowed.origin
    for _ in range(2):  # The second pass takes out the round-off of the first.
        start = start + directions @ (Q.T @ (y - X @ start))
    residuals = y - X @ start

    if len(G):
        # Open weights must be free to meet the constraints. Rows of their own keep them bounded.
        error = max(np.abs(residuals).max(), EPSILON * np.abs(y).max(), np.finfo(float).tiny)
        reach = _UNDETERMINED_REACH * np.abs(start).max() / error
        directions = np.hstack([directions, reach * allowed.directions @ undetermined])
        Q = np.block(
            [
                [Q, np.zeros((len(Q), undetermined.shape[1]))],
                [np.eye(directions.shape[1])[rank:]],
            ]
        )
        residuals = np.pad(residuals, (0, undetermined.shape[1]))

        # Start from constrained least squares, whose error is of the answer's size.
        z = Subspace(start, directions).nearest_with(G, slack / 2)
        start = start + directions @ z
        residuals = residuals - Q @ z

    scale = float(np.abs(residuals).max())
    if scale == 0 or not directions.size:
        return Minimax(weights=start, lower_bound=scale, rank=rank)

    # Scale the residuals to 1, so that errors near round-off are solved as well as large ones.
    constraints, room = _unit_rows(-G @ directions, (G @ start + slack).clip(min=0) / scale)
    solution = least_bound(
        A=np.vstack([Q, -Q, constraints]),
        d=np.repeat([1.0, 0.0], [2 * len(Q), len(room)]),
        b=np.concatenate([residuals / scale, -residuals / scale, room]),
    )
    return Minimax(
        weights=start + scale * directions @ solution.z,
        lower_bound=scale * max(solution.lower_bound, 0.0),
        rank=rank,
    )


def orthonormalising(X: Array) -> tuple[Array, Array]:
    """Return S such that X·S has orthonormal columns, and the directions that X takes to 0."""
    if not X.size:
        return np.empty((X.shape[1], 0)), np.eye(X.shape[1])
    _, singular, Vt = np.linalg.svd(np.linalg.qr(X, mode="r"))
    rank = int((singular > 4 * EPSILON * np.sqrt(X.shape[1]) * singular[0]).sum())
    return Vt[:rank].T / singular[:rank], Vt[rank:].T


def _unit_rows(A: Array, b: Array) -> tuple[Array, Array]:
    """Return the inequalities A·z ≤ b, with b ≥ 0, each scaled to length 1; empty ones left out."""
    lengths = np.hypot(np.linalg.norm(A, axis=1), b)
    kept = A.any(axis=1)
    return A[kept] / lengths[kept, None], b[kept] / lengths[kept]
