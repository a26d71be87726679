"""Variable projection: the weights that enter a model linearly, solved for many starts at once.

What is left to search is a problem in the other parameters alone (Golub and Pereyra, 1973), with
Kaufman's Jacobian (1975). Shapes are as in `marquardt`, with m linear weights.
"""

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.linalg.marquardt import Bounds, Linearized, lengths_of

# A vector that keeps less than this share of its length lay in the span of the columns.
_DEPENDENT = 1e-13


class Projection:
    """The least-squares `weights` (K, m) of columns (K, m, n), and the `residuals` (K, n)."""

    def __init__(self, columns: Array, targets: Array, bounds: Bounds | None = None) -> None:
        self.weights: Array
        self._solve(columns, targets)
        if bounds is not None:
            self._respect(bounds, columns, targets)

    def linearized(self, derivatives: Array) -> Linearized:
        """Return the residuals, with what the linear weights cannot imitate of the derivatives."""
        q = self._orthonormal
        remainder = derivatives - (derivatives @ q.transpose(0, 2, 1)) @ q
        remainder[lengths_of(remainder) < _DEPENDENT * lengths_of(derivatives)] = 0.0
        return Linearized(self.residuals, remainder)

    def _solve(self, columns: Array, targets: Array) -> None:
        count, m, _ = columns.shape
        q = np.empty_like(columns)
        r = np.zeros((count, m, m))
        lengths = lengths_of(columns)

        # Gram–Schmidt, twice over for accuracy. A dependent column gets a weight of 0.
        for j in range(m):
            column, earlier = columns[:, j : j + 1], q[:, :j]
            for _ in range(2 if j else 0):
                overlap = column @ earlier.transpose(0, 2, 1)
                column = column - overlap @ earlier
                r[:, :j, j] += overlap[:, 0]
            length = lengths_of(column)[:, 0]
            r[:, j, j] = np.where(length > _DEPENDENT * lengths[:, j], length, np.inf)
            q[:, j] = column[:, 0] / r[:, j, j, None]

        # Project, then substitute backwards.
        overlap = targets[:, None] @ q.transpose(0, 2, 1)
        self.residuals = targets - (overlap @ q)[:, 0]
        self.weights = overlap[:, 0]
        for j in reversed(range(m)):
            self.weights[:, j] /= r[:, j, j]
            self.weights[:, :j] -= r[:, :j, j] * self.weights[:, j, None]
        self._orthonormal = q

    def _respect(self, bounds: Bounds, columns: Array, targets: Array) -> None:
        """Hold weights at their bounds, by Lawson and Hanson's active-set method."""
        point = bounds.clip(self.weights)
        held = (point != self.weights) & np.isfinite(point)
        if not held.any():
            return
        lengths = lengths_of(columns)
        starts = np.arange(len(point))
        for _ in range(4 * point.shape[1]):
            # Solve for the free weights.
            rest = targets - ((point * held)[:, None] @ columns)[:, 0]
            self._solve(columns * ~held[:, :, None], rest)
            wanted = np.where(held, point, self.weights)

            # Go towards that solution until a bound is met, and hold the weight that met it.
            allowed = bounds.clip(wanted)
            beyond = np.abs(allowed - wanted) > 0
            shares = np.where(beyond, (allowed - point) / (wanted - point), 1.0)
            first = shares.argmin(axis=1)
            blocked = beyond.any(axis=1)
            point = bounds.clip(point + shares[starts, first, None] * (wanted - point))
            point[blocked, first[blocked]] = allowed[blocked, first[blocked]]
            held[blocked, first[blocked]] = True

            # Where none was met, free the weight that pulls inwards hardest.
            pull = np.einsum("kmn,kn->km", columns, self.residuals) / lengths
            pull = np.where(point == bounds.low, pull, -pull) * held
            hardest = pull.argmax(axis=1)
            freed = ~blocked & (pull[starts, hardest] > 0)
            held[freed, hardest[freed]] = False
            if not (blocked | freed).any():
                break
        self.weights = point
        self.residuals = targets - (point[:, None] @ columns)[:, 0]
