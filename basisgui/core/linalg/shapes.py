"""Rising, falling, convex and concave, as linear inequalities on the weights of any design.

A slope or a curvature is a central difference of the terms, so no basis needs derivatives. Each is
taken at two steps: a fine one that stands for the derivative, and one as wide as the search grid's
cells, which no jump or kink can slip through.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.design import Design
from basisgui.core.data.domain import Domain
from basisgui.core.linalg.peaks import Function, SearchGrid

# Per order of derivative, the fine step as a share of the domain: it balances round-off against
# the difference's own error.
_FINE_STEP = {0: 0.0, 1: 3e-6, 2: 2e-4}
# Rows are scaled so that a breach of 1 is this slope or curvature across the unit box, times the
# fit's range. That is a few times the round-off of the fine difference.
_TOLERANCE = {0: 1e-12, 1: 5e-10, 2: 1e-7}
_FIRST_PER_TERM = 4
# Beyond two inputs a breach is searched for from so many points, with so wide a coarse step.
_SCATTERED_POINTS, _COARSE_STEP = 3000, 0.05
# Those points have no neighbours to mark the peaks, so only the worst few are followed uphill.
_MOST_CLIMBS = 80
# In several inputs the rounds that mend a breach converge too slowly to reach round-off.
_SLACK_BY_INPUTS, _SLACK_IN_MANY_INPUTS = {1: 1, 2: 100}, 1e3


@dataclass(frozen=True)
class Bend:
    """One demand: sign times a derivative is nowhere negative."""

    # 0 for the value, 1 for the slope, 2 for the curvature.
    order: int
    sign: float
    # The input along which it is taken; None for the curvature in every direction.
    axis: int | None
    # For a curvature along a transformed input: that input in the user's units.
    untransformed: Callable[[Array], Array] | None = None


class Shape:
    """Finds the inequalities G·w ≥ −slack that a fit breaks."""

    def __init__(self, bends: Sequence[Bend], domain: Domain, design: Design) -> None:
        self._design = design
        self._constant = design.constant
        resolution = SearchGrid.resolution_for(design.count, len(domain))
        self._grid = SearchGrid(domain, resolution, scattered=_SCATTERED_POINTS)
        # Scattered points lie far further apart than a grid's.
        coarse = 2 / resolution if len(domain) <= 2 else _COARSE_STEP
        self._differences = []
        for bend in bends:
            self._differences.append(_Difference(bend, domain, _FINE_STEP[bend.order], True))
            if design.local or len(domain) <= 2:
                self._differences.append(_Difference(bend, domain, coarse, False))

    def slack_for(self, values: Array) -> float:
        """Return the slack that suits a fit to these values: their range, as a rule."""
        size = float(np.abs(values).max())
        if self._constant is None:
            # No offset can be taken out, so its round-off must be allowed for.
            slack = float(np.ptp(values)) + size
        else:
            slack = float(np.ptp(values)) or size
        return (slack or 1.0) * _SLACK_BY_INPUTS.get(len(self._grid.domain), _SLACK_IN_MANY_INPUTS)

    def broken(self, weights: Array, slack: float) -> Array:
        """Return rows of G for where the weights break the shape most; none if it holds."""
        rows: list[Array] = [np.empty((0, self._design.count))]
        with np.errstate(all="ignore"):
            for difference in self._differences:
                # A large offset would drown the differences in round-off.
                level = self._without_offset if difference.bend.order else np.asarray
                fit = partial(self._design.at_points, level(weights))
                points = self._breaches(difference, fit, slack)
                if points.size:
                    directions = difference.directions(fit, points)
                    G = difference.of(self._design.columns, points, directions).T
                    rows.append(level(G))
        return np.vstack(rows)

    def _without_offset(self, weights: Array) -> Array:
        """Return the weights, or rows of G, less their part along the constant."""
        if self._constant is None:
            return weights
        unit = self._constant / np.linalg.norm(self._constant)
        return weights - (weights @ unit)[..., None] * unit

    def _breaches(self, difference: "_Difference", fit: Function, slack: float) -> Array:
        """Return the worst point of each stretch that breaks the demand, and some others."""

        def breach(points: Coordinates) -> Array:
            stacked = np.array(points)
            values = -difference.of(fit, stacked, difference.directions(fit, stacked))
            return np.where(np.isfinite(values), values, np.nan)

        on_grid = breach(list(self._grid.points))
        count = _FIRST_PER_TERM * self._design.count + 20
        inside = np.flatnonzero(on_grid > 2 * slack)
        points = self._grid.points[:, inside[:: 1 + len(inside) // count]]
        if not difference.is_fine:
            return points
        if self._grid.axes is None:
            count = min(count, _MOST_CLIMBS)
        peaks = self._grid.peaks(breach, on_grid, count, noise=slack / 4)
        return np.hstack([points, peaks.above(2 * slack).points])


@dataclass(frozen=True)
class _Difference:
    bend: Bend
    domain: Domain
    step: float
    # A fine difference reaches over the domain's edge, and so holds right up to it.
    is_fine: bool

    def directions(self, fit: Function, points: Array) -> Array:
        """Return, per point, the direction on the unit box in which the demand is met least."""
        k, n = points.shape
        axes = np.eye(k)[:, :, None]
        if self.bend.axis is not None or k == 1:
            return axes[self.bend.axis or 0]

        # The Hessian, from curvatures along the axes and their diagonals; its least eigenvector.
        hessian = np.empty((n, k, k))
        for i in range(k):
            hessian[:, i, i] = self.of(fit, points, axes[i])
        for i, j in itertools.combinations(range(k), 2):
            diagonal = self.of(fit, points, (axes[i] + axes[j]) / np.sqrt(2))
            hessian[:, i, j] = diagonal - (hessian[:, i, i] + hessian[:, j, j]) / 2
            hessian[:, j, i] = hessian[:, i, j]
        return np.linalg.eigh(np.nan_to_num(hessian, posinf=0, neginf=0))[1][:, :, 0].T

    def of(self, function: Function, points: Array, directions: Array) -> Array:
        """Return the signed difference of a function, or of each of its rows, at the points."""
        low, high = np.array(self.domain).T[:, :, None]
        move = self.step * (high - low) * directions
        if not self.is_fine:
            points = points.clip(low + np.abs(move), high - np.abs(move))
        # Rounded to what the inputs can hold, so that both neighbours are equally far.
        move = (np.abs(points) + np.abs(move) - np.abs(points)) * np.sign(move)

        if self.bend.order == 0:
            derivative = function(list(points))
        elif self.bend.order == 1:
            rise = function(list(points + move)) - function(list(points - move))
            derivative = rise / (2 * self.step)
        else:
            middle = function(list(points))
            ahead, behind = self._stretches(points, move)
            rise_ahead = (function(list(points + move)) - middle) / ahead
            rise_behind = (middle - function(list(points - move))) / behind
            derivative = (rise_ahead - rise_behind) / self.step**2
        return self.bend.sign * derivative / _TOLERANCE[self.bend.order]

    def _stretches(self, points: Array, move: Array) -> tuple[Array | float, Array | float]:
        """Return the steps ahead and behind in the user's units, over the mean of the two."""
        if self.bend.untransformed is None:
            return 1.0, 1.0
        t, step = points[self.bend.axis or 0], move[self.bend.axis or 0]
        before, x, after = (self.bend.untransformed(t + way * step) for way in (-1, 0, 1))
        # A step across 0 on a square-root scale turns back, and says nothing.
        mean = np.where((after - x) * (x - before) > 0, (after - before) / 2, np.nan)
        return (after - x) / mean, (x - before) / mean
