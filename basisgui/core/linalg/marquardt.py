"""Nonlinear least squares by Levenberg and Marquardt's method, from many starts at once.

With K starts, q parameters and n samples, parameters have shape (K, q), residuals (K, n) and
Jacobians (K, q, n). One pass through numpy serves every start.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.progress import steps

# Singular values of the scaled Jacobian below this are round-off, and their directions are ignored.
_NEGLIGIBLE = 1e-13
# By now the step is too short to matter.
_HOPELESS_DAMPING = 1e8
_POLISHING_STEPS = 100


class Linearized(NamedTuple):
    """Observed minus modelled values, and the model's derivatives. NaN marks a forbidden point."""

    residuals: Array
    jacobian: Array


Linearize = Callable[[Array], Linearized]


class Bounds(NamedTuple):
    low: Array
    high: Array

    def clip(self, points: Array) -> Array:
        return np.minimum(np.maximum(points, self.low), self.high)


class Minima(NamedTuple):
    """Where each start ended, and its sum of squares there."""

    points: Array
    costs: Array


class _Quadratic(NamedTuple):
    """The Gauss–Newton model of the cost: J/scale = U·diag(s)·Vᵀ, and z = Uᵀr."""

    scale: Array
    s: Array
    vt: Array
    z: Array

    def step(self, damping: Array) -> tuple[Array, Array]:
        """The damped step, and the fall in cost that it promises."""
        length = self.s * self.z / (self.s**2 + damping[:, None] + _NEGLIGIBLE**4)
        promised = (self.z**2 - (self.z - self.s * length) ** 2).sum(axis=1)
        return (length[:, None] @ self.vt)[:, 0] / self.scale, promised


def sums_of_squares(residuals: Array) -> Array:
    """Return the cost of each row of residuals, infinite where it is undefined."""
    costs = np.einsum("kn,kn->k", residuals, residuals)
    costs[np.isnan(costs)] = np.inf
    return costs


def lengths_of(vectors: Array) -> Array:
    """Return the lengths along the last axis, also where their squares overflow or underflow."""
    lengths = np.sqrt(np.einsum("...n,...n->...", vectors, vectors))
    extreme = (lengths < 1e-150) | (lengths > 1e150)
    if extreme.any():
        largest = np.abs(vectors[extreme]).max(axis=-1)
        shrunk = vectors[extreme] / np.where(largest > 0, largest, 1.0)[:, None]
        lengths[extreme] = largest * np.sqrt(np.einsum("kn,kn->k", shrunk, shrunk))
    return lengths


@np.errstate(all="ignore")
def levenberg_marquardt(
    linearize: Linearize,
    starts: Array,
    *,
    iterations: int,
    tolerance: float,
    floor: float = 0.0,
    bounds: Bounds | None = None,
    first_damping: float = 1e-2,
) -> Minima:
    """Return the point that each start descends to.

    A start stops once a full step promises less than `tolerance` times its cost, or its cost is
    below `floor`.
    """
    points = starts.copy()
    local = linearize(points)
    costs = sums_of_squares(local.residuals)
    model = _quadratic(local, points, bounds, least_scale=0.0)
    damping = np.full(len(points), first_damping)
    growth = np.full(len(points), 4.0)

    for _ in steps(range(iterations)):
        # Go on with those that still have something to gain.
        moving = (model.z**2).sum(axis=1) > tolerance * costs
        live = np.flatnonzero(moving & (costs > floor) & (damping < _HOPELESS_DAMPING))
        if not len(live):
            break

        # Try a damped step from each.
        step, promised = model.step(damping)
        trial: Array = points[live] + step[live]
        if bounds is not None:
            trial = bounds.clip(trial)
        local = linearize(trial)
        trial_costs = sums_of_squares(local.residuals)
        better = trial_costs < costs[live]
        accepted, refused = live[better], live[~better]

        # Damp less where the promise was kept, and ever more where steps keep failing.
        gain = (costs[accepted] - trial_costs[better]) / promised[accepted]
        damping[accepted] *= np.fmax(0.1, 1 - (2 * gain - 1) ** 3)
        growth[accepted] = 4.0
        damping[refused] *= growth[refused]
        growth[refused] *= 2

        # Move. A scale shrinks only slowly, lest a parameter that loses its effect run away.
        points[accepted] = trial[better]
        costs[accepted] = trial_costs[better]
        local = Linearized(local.residuals[better], local.jacobian[better])
        moved = _quadratic(local, trial[better], bounds, least_scale=model.scale[accepted] / 2)
        for whole, part in zip(model, moved, strict=True):
            whole[accepted] = part
    return Minima(points, costs)


@np.errstate(all="ignore")
def polish(
    linearize: Linearize, point: Array, *, tolerance: float, bounds: Bounds | None = None
) -> Array:
    """Return a point near a minimum, moved onto it.

    The cost is flat at a minimum, so comparing costs finds only half the digits. Gauss–Newton steps
    find the rest. They go on until the part of the residual that a step could remove is below
    `tolerance` times the whole, or stops shrinking.
    """
    best = trial = point[None]
    least_removable = least_cost = np.inf
    for _ in steps(range(_POLISHING_STEPS)):
        local = linearize(trial)
        cost = sums_of_squares(local.residuals)[0]
        model = _quadratic(local, trial, bounds, least_scale=0.0)
        removable = float((model.z**2).sum())
        if not (removable < least_removable and cost <= least_cost * (1 + 1e-9)):
            break
        best, least_removable, least_cost = trial, removable, cost
        if removable <= tolerance**2 * cost:
            break
        trial = best + model.step(np.zeros(1))[0]
        if bounds is not None:
            trial = bounds.clip(trial)
    return best[0]


def _quadratic(
    local: Linearized, points: Array, bounds: Bounds | None, least_scale: Array | float
) -> _Quadratic:
    count, q, n = local.jacobian.shape

    # Scale each derivative to length 1, so that the parameters' units do not matter.
    lengths = lengths_of(local.jacobian)
    usable = np.isfinite(lengths) & (lengths > 0)
    scale = np.maximum(np.where(usable, lengths, 0.0), least_scale)
    scale[scale == 0] = 1.0
    stacked = np.zeros((count, q + 1, max(n, q + 1)))
    np.divide(local.jacobian, scale[:, :, None], out=stacked[:, :q, :n])
    stacked[:, q, :n] = local.residuals

    # Hold a parameter that presses against its bound.
    if bounds is not None:
        downhill = np.einsum("kqn,kn->kq", local.jacobian, local.residuals)
        usable &= ~((points <= bounds.low) & (downhill < 0))
        usable &= ~((points >= bounds.high) & (downhill > 0))
    stacked[:, :q][~usable] = 0.0
    stacked[np.isinf(sums_of_squares(local.residuals))] = 0.0

    # Reduce to a small triangle, and take that apart.
    triangle = np.asarray(np.linalg.qr(stacked.transpose(0, 2, 1), mode="r"))
    u, s, vt = np.linalg.svd(triangle[:, :q, :q])
    z = (triangle[:, None, :q, q] @ u)[:, 0]
    z[s <= _NEGLIGIBLE] = 0.0
    return _Quadratic(scale=scale, s=s, vt=vt, z=z)
