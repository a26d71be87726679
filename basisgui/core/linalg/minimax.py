"""The weights whose largest error over a set of rows is least."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import EPSILON, Array
from basisgui.core.linalg.constraints import Subspace
from basisgui.core.linalg.interior_point import least_bound

# An error within this share of a lower bound has attained it.
_ATTAINED = 1e-12


class Minimax(NamedTuple):
    weights: Array
    # No weights have a smaller largest error on these rows.
    lower_bound: float


def minimax(X: Array, y: Array, allowed: Subspace) -> Minimax:
    """Minimise max|X·w − y|. Weights that the rows leave open stay at the origin of `allowed`."""
    X, y, unavoidable = _without_repeats(X, y)
    directions = allowed.directions @ orthonormalising(X @ allowed.directions)

    # Start from least squares, whose error is of the answer's size.
    Q = X @ directions
    start = allowed.origin
    for _ in range(2):  # The second pass takes out the round-off of the first.
        start = start + directions @ (Q.T @ (y - X @ start))
    if np.abs(y - X @ start).max(initial=0) <= unavoidable * (1 + _ATTAINED):
        return Minimax(weights=start, lower_bound=unavoidable)
    return _improved(X, y, Subspace(start, directions), G=X[:0], h=y[:0])


def constrained_minimax(
    X: Array, y: Array, allowed: Subspace, G: Array, h: Array, reach: float
) -> Minimax:
    """The same with G·w ≥ h, which holds at the origin of `allowed`, and bounds z by `reach`."""
    # A direction that the rows hardly see is scaled by how far it can go.
    floor = float(np.abs(y - X @ allowed.origin).max()) / reach
    scaling = orthonormalising(X @ allowed.directions, floor)
    return _improved(X, y, Subspace(allowed.origin, allowed.directions @ scaling), G, h)


def orthonormalising(X: Array, floor: float = 0.0) -> Array:
    """Return S such that X·S has orthonormal columns.

    Singular values below `floor` are raised to it; round-off is left out.
    """
    if not X.size:
        return np.empty((X.shape[1], 0))
    _, singular, Vt = np.linalg.svd(np.linalg.qr(X, mode="r"))
    singular = np.pad(singular, (0, len(Vt) - len(singular))).clip(min=floor)
    kept = singular > 4 * EPSILON * np.sqrt(X.shape[1]) * singular[0]
    return Vt[kept].T / singular[kept]


def _without_repeats(X: Array, y: Array) -> tuple[Array, Array, float]:
    """Return the rows, and an error that no weights avoid: half the spread of y at equal rows.

    Of equal rows, as tiles give, only those with the least and the greatest y matter.
    """
    keys = np.einsum("nm,m->n", X, np.random.default_rng(0).random(X.shape[1]))
    order = np.lexsort((y, keys))
    repeats = np.flatnonzero(np.diff(keys[order]) == 0)
    repeats = repeats[(X[order[repeats]] == X[order[repeats + 1]]).all(axis=1)]
    if not len(repeats):
        return X, y, 0.0
    lasts = np.delete(np.arange(len(y)), repeats)
    least, greatest = order[np.append(0, lasts[:-1] + 1)], order[lasts]
    kept = np.union1d(least, greatest)
    return X[kept], y[kept], float((y[greatest] - y[least]).max()) / 2


def _improved(X: Array, y: Array, start: Subspace, G: Array, h: Array) -> Minimax:
    residuals = y - X @ start.origin
    scale = float(np.abs(residuals).max(initial=0))
    if scale == 0 or not start.directions.size:
        return Minimax(weights=start.origin, lower_bound=scale)

    # Scale the residuals to 1, so that errors near round-off are solved as well as large ones.
    Q = X @ start.directions
    rows, room = _unit_rows(-G @ start.directions, (G @ start.origin - h).clip(min=0) / scale)
    solution = least_bound(
        A=np.vstack([Q, -Q, rows]),
        d=np.repeat([1.0, 0.0], [2 * len(Q), len(room)]),
        b=np.concatenate([residuals / scale, -residuals / scale, room]),
        pairs=len(Q),
    )
    return Minimax(start.at(scale * solution.z), scale * max(solution.lower_bound, 0.0))


def _unit_rows(A: Array, b: Array) -> tuple[Array, Array]:
    """Return the inequalities A·z ≤ b, with b ≥ 0, each scaled to length 1; empty ones left out."""
    lengths = np.hypot(np.linalg.norm(A, axis=1), b)
    kept = A.any(axis=1)
    return A[kept] / lengths[kept, None], b[kept] / lengths[kept]
