"""The linear programme behind every minimax fit, by Mehrotra's predictor-corrector method.

    minimise t over (z, t), subject to A·z − d·t ≤ b

A row with d = 1 is an error that t bounds, and a row with d = 0 is a constraint. The caller scales
the problem, so that the columns of A are about orthogonal and b is about 1.
"""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.progress import steps

# The method takes 9-30 iterations; many more mean that round-off has stalled it.
_MAX_ITERATIONS = 60
# The gap between the primal and dual objectives at which the problem counts as solved.
_GAP = 1e-10
# How much of the way to the boundary a step goes, so that the iterates stay inside.
_STEP_SHARE = 0.995
# Added to the unit diagonal of the normal matrix, which is singular where the answer is not unique.
_REGULARISATION = 1e-14


@dataclass(frozen=True)
class LeastBound:
    z: Array
    # No z has a smaller t than this, by duality.
    lower_bound: float


def least_bound(A: Array, d: Array, b: Array, pairs: int = 0) -> LeastBound:
    """Return the z that minimises t. Where many do, it lies in the middle of them.

    If the first so many rows of A are followed by their negatives, `pairs` saves half the work.
    """
    # With x = (z, t) and slacks s ≥ 0, the rows read M·x + s = b.
    # The dual problem is to maximise −b·y, subject to Mᵀy + c = 0 and y ≥ 0.
    Mt = np.vstack([A.T, -d])
    c = np.zeros(len(Mt))
    c[-1] = 1

    # Start at z = 0, with a bound that leaves every error some slack.
    x = np.zeros(len(Mt))
    x[-1] = 0.5 + np.max(-b[d > 0])
    s = np.maximum(b + d * x[-1], 0.5)
    y = np.full(len(b), 1 / d.sum())

    best = LeastBound(z=x[:-1], lower_bound=-np.inf)
    least_distance = np.inf
    for _ in steps(range(_MAX_ITERATIONS)):
        primal_residual = b - x @ Mt - s
        dual_residual = -c - Mt @ y

        # Round-off can spoil the last iterates, so keep the one that is nearest to optimal.
        dual_doubt = float(np.abs(dual_residual) @ np.abs(x))
        distance = max(float(s @ y), float(np.abs(primal_residual).max()), dual_doubt)
        if distance < least_distance:
            least_distance = distance
            best = LeastBound(z=x[:-1], lower_bound=float(-b @ y) - dual_doubt)
        if distance < _GAP or s @ y < _GAP**1.5:
            break

        system = _NewtonSystem(Mt, s, y, primal_residual, dual_residual, pairs)

        # Predictor: aim straight at s·y = 0, and see how far that gets.
        dx, ds, dy = system.step(target=-s * y)
        reached = (s + _step_length(s, ds) * ds) @ (y + _step_length(y, dy) * dy)

        # Corrector: centre the more the less far it got, and undo its second-order term.
        mu = (s @ y) / len(s)
        centring = (reached / (s @ y)) ** 3
        dx, ds, dy = system.step(target=centring * mu - s * y - ds * dy)

        primal_length = _STEP_SHARE * _step_length(s, ds)
        dual_length = _STEP_SHARE * _step_length(y, dy)
        x = x + primal_length * dx
        s = s + primal_length * ds
        y = y + dual_length * dy
    return best


class _NewtonSystem:
    """The optimality conditions, linearised at one iterate and reduced to MᵀDM with D = y/s."""

    def __init__(
        self,
        Mt: Array,
        s: Array,
        y: Array,
        primal_residual: Array,
        dual_residual: Array,
        pairs: int,
    ) -> None:
        self._Mt = Mt
        self._s = s
        self._y = y
        self._primal_residual = primal_residual
        self._dual_residual = dual_residual

        # A row and its negative add the same to the part for z, but not to t's row and column.
        D = y / s
        merged = D[pairs:].copy()
        merged[:pairs] += D[:pairs]
        weighted = Mt[:, pairs:] * np.sqrt(merged)
        normal = weighted @ weighted.T
        normal[-1] = normal[:, -1] = Mt @ (D * Mt[-1])

        self._scale = 1 / np.sqrt(normal.diagonal())
        self._normal = normal * self._scale * self._scale[:, None]
        self._normal[np.diag_indices_from(normal)] += _REGULARISATION

    def step(self, target: Array) -> tuple[Array, Array, Array]:
        """Return the changes of x, s and y that change each product s·y by `target`."""
        partial = (target - self._y * self._primal_residual) / self._s
        right_side = self._dual_residual - self._Mt @ partial
        dx = self._scale * np.linalg.solve(self._normal, self._scale * right_side)
        ds = self._primal_residual - dx @ self._Mt
        dy = (target - self._y * ds) / self._s
        return dx, ds, dy


def _step_length(values: Array, change: Array) -> float:
    """Return the largest share of the change, up to 1, that keeps the values positive."""
    steepest_fall = -float((change / values).min())
    return 1 / max(steepest_fall, 1.0)
