"""The point nearest the origin that meets linear inequalities, by Goldfarb and Idnani's method.

It starts at the origin, and takes in the most broken inequality until none is. Those in hand are
met exactly and stay independent, so it is not upset by the many alike rows of a flat stretch.
"""

import math

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.linalg.constraints import Infeasible
from basisgui.core.progress import steps

# A breach below this share of the distance is round-off,
_ROUND_OFF = 1e-14
# and one below this share is not evidence that the inequalities contradict each other.
_DOUBTFUL = 1e-7
# A unit row that lies this near to the span of those in hand depends on them.
_DEPENDENT = 1e-9
_MAX_STEPS_PER_COLUMN = 50


class LeastDistance:
    """The z of least norm with G·z ≥ h. After more rows are added, it goes on from where it was.

    The `active` rows hold z = G[active]ᵀ·u in place, with multipliers u ≥ 0 and G[active]ᵀ = Q·R.
    """

    def __init__(self, size: int) -> None:
        self.z: Array = np.zeros(size)
        self.active: list[int] = []
        self._G: Array = np.empty((0, size))
        self._h: Array = np.empty(0)
        self._u: Array = np.empty(0)
        # Both factors are kept at their full size, of which the leading columns are in use.
        self._Q = np.zeros((size, size), order="F")
        self._R = np.eye(size, order="F")

    def add(self, G: Array, h: Array) -> None:
        """Move z the least way to meet these rows as well."""
        lengths = np.linalg.norm(G, axis=1)
        if (h[lengths == 0] > 0).any():
            raise Infeasible
        lengths[lengths == 0] = 1
        G = self._G = np.vstack([self._G, G / lengths[:, None]])
        h = self._h = np.append(self._h, h / lengths)

        is_open = np.ones(len(h), dtype=bool)
        for _ in steps(range(_MAX_STEPS_PER_COLUMN * (len(self.z) + 1))):
            breaches = np.where(is_open, h - G @ self.z, -np.inf)
            breaches[self.active] = -np.inf
            distance = math.sqrt(self.z @ self.z)
            worst = int(breaches.argmax())
            if breaches[worst] <= _ROUND_OFF * distance:
                break
            if not self._take(worst):
                if h[worst] - G[worst] @ self.z > _DOUBTFUL * distance:
                    raise Infeasible
                is_open[worst] = False

    def keep(self, rows: Indices) -> None:
        """Forget all but these rising rows, among which are the active ones."""
        self._G = self._G[rows]
        self._h = self._h[rows]
        self.active = np.searchsorted(rows, self.active).tolist()

    def _take(self, row: int) -> bool:
        """Move z until the row is met, and return whether it can be."""
        from scipy.linalg.lapack import dtrtrs

        g = self._G[row]
        multiplier = 0.0
        while True:
            # Along d the row gains while the active ones stay met, and their multipliers fall by r.
            count = len(self.active)
            Q = self._Q[:, :count]
            along = g @ Q
            d = g - Q @ along
            d -= Q @ (d @ Q)
            r = dtrtrs(self._R[:, :count], along)[0] if count else along
            length = math.sqrt(d @ d)

            # Go until the row is met, or until a multiplier reaches 0, whichever is sooner.
            to_meet = np.inf
            if length > _DEPENDENT:
                to_meet = (self._h[row] - g @ self.z) / length**2
            to_release = np.divide(self._u, r, out=np.full(count, np.inf), where=r > _DEPENDENT)
            step = min(to_meet, to_release.min(initial=np.inf))
            if step == np.inf:
                return False
            self.z = self.z + step * d
            self._u = np.maximum(self._u - step * r, 0)
            multiplier += step

            if step == to_meet:
                self.active.append(row)
                self._u = np.append(self._u, multiplier)
                self._Q[:, count] = d / length
                self._R[:count, count] = along
                self._R[count, count] = length
                return True
            self._release(int(to_release.argmin()))

    def _release(self, place: int) -> None:
        """Take a row out of the active ones, and rotate R back to a triangle."""
        from scipy.linalg import qr_delete

        count = len(self.active)
        del self.active[place]
        self._u = np.delete(self._u, place)
        if place < count - 1:
            factors = self._Q[:, :count], self._R[:count, :count]
            Q, R = qr_delete(*factors, place, which="col", overwrite_qr=True, check_finite=False)
            self._Q[:, : Q.shape[1]] = Q
            self._R[: len(R), : count - 1] = R
