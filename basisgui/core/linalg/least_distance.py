"""The point nearest the origin that meets linear inequalities, by Goldfarb and Idnani's method.

It starts at the origin, and takes in the most broken inequality until none is. Those in hand are
met exactly and stay independent, so it is not upset by the many alike rows of a flat stretch.
"""

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.linalg.constraints import Infeasible
from basisgui.core.progress import steps

# A breach below this share of the distance is round-off,
_ROUND_OFF = 1e-14
# and one below this share is not evidence that the inequalities contradict each other.
_DOUBTFUL = 1e-7
# A unit row that lies this near to the span of those in hand depends on them.
_DEPENDENT = 1e-9
_MAX_STEPS_PER_COLUMN = 50


def least_distance(G: Array, h: Array) -> tuple[Array, Mask]:
    """Return the z of least norm with G·z ≥ h, and which rows bind it."""
    lengths = np.linalg.norm(G, axis=1)
    if (h[lengths == 0] > 0).any():
        raise Infeasible
    lengths[lengths == 0] = 1
    G = G / lengths[:, None]
    h = h / lengths

    active = _ActiveSet(G)
    is_open = np.ones(len(h), dtype=bool)
    for _ in steps(range(_MAX_STEPS_PER_COLUMN * (G.shape[1] + 1))):
        breaches = np.where(is_open, h - G @ active.z, -np.inf)
        breaches[active.rows] = -np.inf
        distance = float(np.linalg.norm(active.z))
        if breaches.max(initial=0) <= _ROUND_OFF * distance:
            break
        worst = int(breaches.argmax())
        if not active.take(worst, limit=h[worst]):
            if h[worst] - G[worst] @ active.z > _DOUBTFUL * distance:
                raise Infeasible
            is_open[worst] = False
    return active.z, np.isin(np.arange(len(h)), active.rows)


class _ActiveSet:
    """The rows that hold z = G[rows]ᵀ·u in place, with multipliers u ≥ 0 and G[rows]ᵀ = Q·R."""

    _Q: Array
    _R: Array

    def __init__(self, G: Array) -> None:
        self._G = G
        self.z: Array = np.zeros(G.shape[1])
        self.rows: list[int] = []
        self._u: Array = np.empty(0)
        self._factorise()

    def take(self, row: int, limit: float) -> bool:
        """Move z until the row reaches its limit, and return whether it can."""
        g = self._G[row]
        multiplier = 0.0
        while True:
            # Along d the row gains while those in hand stay met, and their multipliers fall by r.
            along = self._Q.T @ g
            d = g - self._Q @ along
            d -= self._Q @ (self._Q.T @ d)
            r = np.linalg.solve(self._R, along)
            length = float(np.linalg.norm(d))

            # Go until the row is met, or until a multiplier reaches 0, whichever is sooner.
            to_meet = (limit - g @ self.z) / length**2 if length > _DEPENDENT else np.inf
            to_release = np.divide(self._u, r, out=np.full(len(r), np.inf), where=r > _DEPENDENT)
            step = min(to_meet, to_release.min(initial=np.inf))
            if step == np.inf:
                return False
            self.z = self.z + step * d
            self._u = (self._u - step * r).clip(min=0)
            multiplier += step

            if step == to_meet:
                self.rows.append(row)
                self._u = np.append(self._u, multiplier)
                self._Q = np.column_stack([self._Q, d / length])
                self._R = np.block([[self._R, along[:, None]], [np.zeros(len(r)), length]])
                return True
            released = int(to_release.argmin())
            del self.rows[released]
            self._u = np.delete(self._u, released)
            self._factorise()

    def _factorise(self) -> None:
        self._Q, self._R = np.linalg.qr(self._G[self.rows].T)
