"""Rising, falling, convex and concave, as linear inequalities on the weights of any design.

A slope or a curvature is a central difference of the terms, so no basis needs derivatives. A fine
step stands for the derivative. Where the terms may have jumps or kinks, a second step is as wide as
the search grid's cells, so that none can slip through.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.design import Design
from basisgui.core.data.domain import Domain
from basisgui.core.linalg.peaks import Function, SearchGrid
from basisgui.core.progress import steps

# Per order of derivative, the fine step as a share of the domain: it balances round-off against
# the difference's own error.
_FINE_STEP = {0: 0.0, 1: 3e-6, 2: 2e-4}
# The weights of a smooth surface are large and cancel, so that its round-off needs longer steps.
_SMOOTH_SURFACE_STEP = {0: 0.0, 1: 3e-5, 2: 1.5e-3}
# Rows are scaled so that a breach of 1 is this slope or curvature across the unit box, times the
# fit's range. That is a few times the round-off of the fine difference.
_TOLERANCE = {0: 1e-12, 1: 5e-10, 2: 1e-7}
_FIRST_PER_TERM = 4
# A breach, or the room to spare, need be known only to this share of itself.
_ROUGH_SHARE = 0.01
# Curvatures are taken at so many points and directions at a time.
_BLOCK_POINTS = 1 << 14
# Beyond two inputs a breach is searched for from so many points, with so wide a coarse step.
_SCATTERED_POINTS = 3000
_COARSE_STEP = 0.05
# Those points have no neighbours to mark the peaks, so only the worst few are followed uphill.
_MOST_CLIMBS = 80
# In several inputs the rounds that mend a breach converge too slowly to reach round-off.
_SLACK_BY_INPUTS = {1: 1, 2: 100}
_SLACK_IN_MANY_INPUTS = 1e3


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
        self._dimension = len(domain)
        resolution = SearchGrid.resolution_for(design.count, len(domain))
        self._grids = [SearchGrid(domain, resolution, scattered=_SCATTERED_POINTS)]
        if len(domain) == 2:
            # A fine grid is slow to search, and is not needed while a rough one shows a breach.
            self._grids.insert(0, SearchGrid(domain, resolution // 4))
        # Scattered points lie far further apart than a grid's.
        coarse = 2 / resolution if len(domain) <= 2 else _COARSE_STEP
        fine = _FINE_STEP
        if len(domain) > 1 and design.is_smooth:
            fine = _SMOOTH_SURFACE_STEP
        self._differences = []
        for bend in bends:
            self._differences.append(_Difference(bend, domain, fine[bend.order], True))
            if design.local or (len(domain) <= 2 and not design.is_smooth):
                self._differences.append(_Difference(bend, domain, coarse, False))

    def slack_for(self, values: Array) -> float:
        """Return the slack that suits a fit to these values: their range, as a rule."""
        size = float(np.abs(values).max())
        if self._constant is None:
            # No offset can be taken out, so its round-off must be allowed for.
            slack = float(np.ptp(values)) + size
        else:
            slack = float(np.ptp(values)) or size
        return (slack or 1.0) * _SLACK_BY_INPUTS.get(self._dimension, _SLACK_IN_MANY_INPUTS)

    def broken(self, weights: Array, slack: float) -> Array:
        """Return rows of G for where the weights break the shape most; none if it holds."""
        for grid in self._grids:
            rows = self._broken_on(grid, weights, slack)
            # A breach that its own row does not show is round-off, and no weights would mend it.
            rows = rows[~(rows @ weights >= -slack)]
            if len(rows):
                break
        return rows

    def _broken_on(self, grid: SearchGrid, weights: Array, slack: float) -> Array:
        rows: list[Array] = [np.empty((0, self._design.count))]
        with np.errstate(all="ignore"):
            for difference in self._differences:
                # A large offset would drown the differences in round-off.
                level = self._without_offset if difference.bend.order else np.asarray
                fit = partial(self._design.at_points, level(weights))
                points = self._breaches(grid, difference, fit, slack)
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

    def _breaches(
        self, grid: SearchGrid, difference: "_Difference", fit: Function, slack: float
    ) -> Array:
        """Return the worst point of each stretch that breaks the demand, and some others."""

        def breach(points: Coordinates) -> Array:
            stacked = np.array(points)
            values = -difference.of(fit, stacked, difference.directions(fit, stacked))
            return np.where(np.isfinite(values), values, np.nan)

        on_grid = breach(list(grid.points))
        count = _FIRST_PER_TERM * self._design.count + 20
        inside = np.flatnonzero(on_grid > 2 * slack)
        points = grid.points[:, inside[:: 1 + len(inside) // count]]
        if np.ptp(on_grid) <= slack / 4:
            # The derivative is constant, so one point says it all.
            return points[:, :1]
        if not difference.is_fine:
            return points
        if grid.axes is None:
            count = min(count, _MOST_CLIMBS)
        peaks = grid.peaks(breach, on_grid, count, noise=slack / 4, share=_ROUGH_SHARE)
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
        if self.bend.axis is None and len(points) > 1:
            return np.linalg.eigh(self._hessians(fit, points)).eigenvectors[:, :, 0].T
        return np.eye(len(points))[:, self.bend.axis or 0, None]

    def _hessians(self, fit: Function, points: Array) -> Array:
        """Return the signed Hessians, from the curvatures along the axes and their diagonals."""
        k, n = points.shape
        i, j = np.triu_indices(k)
        directions = np.eye(k)[:, i] + np.eye(k)[:, j]
        directions /= np.linalg.norm(directions, axis=0)

        # One call takes every direction at a block of points.
        curvatures = np.empty((len(i), n))
        size = max(_BLOCK_POINTS // len(i), 1)
        for start in steps(range(0, n, size)):
            block = points[:, None, start : start + size]
            curvatures[:, start : start + size] = self.of(fit, block, directions[:, :, None])

        along_axes = curvatures[i == j]
        mixed = curvatures - (along_axes[i] + along_axes[j]) / 2
        hessians = np.empty((n, k, k))
        hessians[:, i, j] = hessians[:, j, i] = mixed.T
        hessians[:, range(k), range(k)] = along_axes.T
        return np.nan_to_num(hessians, posinf=0, neginf=0)

    def of(self, function: Function, points: Array, directions: Array) -> Array:
        """Return the signed difference of a function, or of each of its rows, at the points.

        The points and the directions have the inputs along their first axis, and are broadcast.
        """
        low, high = np.array(self.domain).T.reshape(2, -1, *[1] * (points.ndim - 1))
        move = self.step * (high - low) * directions
        if not self.is_fine:
            points = points.clip(low + np.abs(move), high - np.abs(move))
        # Rounded to what the inputs can hold, so that both neighbours are equally far.
        move = (np.abs(points) + np.abs(move) - np.abs(points)) * np.sign(move)

        def at(places: Array) -> Array:
            values = function(list(places.reshape(len(places), -1)))
            return values.reshape(*values.shape[:-1], *places.shape[1:])

        if self.bend.order == 0:
            derivative = at(points)
        elif self.bend.order == 1:
            derivative = (at(points + move) - at(points - move)) / (2 * self.step)
        else:
            middle = at(points)
            ahead, behind = self._stretches(points, move)
            rise_ahead = (at(points + move) - middle) / ahead
            rise_behind = (middle - at(points - move)) / behind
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
