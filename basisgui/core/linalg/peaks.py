"""Finds the peaks of a function over a box: on a fine grid first, then by zooming in on each."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices
from basisgui.core.data.domain import Domain, Interval

# Takes one array per input, all of one length, and returns a value per point.
Function = Callable[[Coordinates], Array]

# Grid points per axis: at least so many, and so many for each swing that the function may have.
_LEAST_POINTS = {1: 4096, 2: 128}
_POINTS_PER_SWING = {1: 16, 2: 10}
# Beyond two inputs a grid is too large, and this many scattered points stand in for it.
_SCATTERED_POINTS = 20_000
# A peak is settled once its neighbourhood is level to this share of the highest peak.
_LEVEL = 1e-9
_MAX_ZOOMS = 60


@dataclass(frozen=True)
class Peaks:
    """Local maxima, highest first."""

    # Shape (inputs, peaks).
    points: Array
    heights: Array

    @property
    def highest(self) -> float:
        return float(self.heights.max(initial=-np.inf))

    def above(self, height: float) -> "Peaks":
        kept = self.heights > height
        return Peaks(points=self.points[:, kept], heights=self.heights[kept])


@dataclass(frozen=True, eq=False)
class SearchGrid:
    """Points that cover a domain."""

    domain: Domain
    # Intervals per axis.
    resolution: int
    scattered: int = _SCATTERED_POINTS

    @staticmethod
    def resolution_for(terms: int, dimension: int) -> int:
        """Return a resolution that shows every swing of a function made of so many terms."""
        k = min(dimension, 2)
        needed = _POINTS_PER_SWING[k] * (k * terms) ** (1 / k)
        # Few distinct sizes, so that models of like size can share one grid.
        return _LEAST_POINTS[k] * int(np.ceil(needed / _LEAST_POINTS[k]))

    @cached_property
    def axes(self) -> tuple[Array, ...] | None:
        """The grid's axes, or None where the points are scattered."""
        k = len(self.domain)
        if k not in _LEAST_POINTS:
            return None
        return tuple(_axis(interval, self.resolution, graded=k == 1) for interval in self.domain)

    @cached_property
    def points(self) -> Array:
        """Every point, shape (inputs, n); a grid's last axis runs fastest."""
        if self.axes is not None:
            return np.array([x.ravel() for x in np.meshgrid(*self.axes, indexing="ij")])
        # Errors peak on faces and in corners, so a share of the coordinates is put there.
        random = np.random.default_rng(0)
        u = random.uniform(-1, 1, (len(self.domain), self.scattered))
        u = (u / random.uniform(0.05, 1, self.scattered) ** 0.5).clip(-1, 1)
        return (self._low + (self._high - self._low) * (u + 1) / 2).clip(self._low, self._high)

    def spread(self, count: int) -> Indices:
        """Return the positions of about `count` of the points, spread over the whole domain."""
        if self.axes is None:
            return np.arange(min(count, self.scattered))
        # Halfway between even and Chebyshev spacing, which suits local and global terms alike.
        even = np.linspace(0, 1, 1 + int(np.ceil(count ** (1 / len(self.axes)))))
        u = (even + (1 - np.cos(np.pi * even)) / 2) / 2
        cells = []
        for axis in self.axes:
            wanted = axis[0] + (axis[-1] - axis[0]) * u
            cells.append(np.unique(np.searchsorted(axis, wanted).clip(max=len(axis) - 1)))
        return np.ravel_multi_index(np.ix_(*cells), [len(axis) for axis in self.axes]).ravel()

    def peaks(
        self,
        function: Function,
        on_grid: Array,
        count: int,
        noise: float = 0.0,
        share: float = 0.0,
        troughs: bool = False,
    ) -> Peaks:
        """Return up to `count` of the highest peaks, given the function's values at `points`.

        With `troughs`, minima count too, by their depth. NaN marks a place to leave out.
        Differences below `noise`, or below a `share` of the peak's own height, are not pursued.
        """
        starts = self._local_maxima(on_grid)
        signs = np.ones(len(starts))
        if troughs:
            minima = self._local_maxima(-on_grid)
            starts = np.concatenate([starts, minima])
            signs = np.concatenate([signs, -np.ones(len(minima))])
        # A sharp peak may stand as far above its best grid point as that does above a neighbour.
        promise = signs * on_grid[starts] + self._steepest_drop(on_grid, starts)
        highest = np.argsort(-promise, kind="stable")[:count]
        starts = starts[highest]
        signs = signs[highest]

        points = self.points[:, starts]
        heights = signs * on_grid[starts]
        size = np.abs(heights).max(initial=0, where=np.isfinite(heights))
        noise = max(_LEVEL * float(size), noise)
        self._zoom(function, signs, points, heights, self._spacing(starts), noise, share)
        order = np.argsort(-heights, kind="stable")
        return Peaks(points=points[:, order], heights=heights[order])

    @cached_property
    def _low(self) -> Array:
        return np.array([[interval.low] for interval in self.domain])

    @cached_property
    def _high(self) -> Array:
        return np.array([[interval.high] for interval in self.domain])

    def _local_maxima(self, values: Array) -> Indices:
        """Return the points that no neighbour exceeds; of a level stretch, only the first."""
        if self.axes is None:
            return np.flatnonzero(~np.isnan(values))
        values = np.where(np.isnan(values), -np.inf, values)
        values = values.reshape([len(axis) for axis in self.axes])
        padded = np.pad(values, 1, constant_values=-np.inf)
        is_peak = values > -np.inf
        centre = (1,) * values.ndim
        for shift in itertools.product(range(3), repeat=values.ndim):
            window = tuple(slice(i, i + n) for i, n in zip(shift, values.shape, strict=True))
            if shift < centre:
                is_peak &= values > padded[window]
            elif shift > centre:
                is_peak &= values >= padded[window]
        return np.flatnonzero(is_peak)

    def _steepest_drop(self, values: Array, positions: Indices) -> Array | float:
        """Return how far the values differ from their neighbours, on a grid of one axis."""
        if len(self.domain) > 1:
            return 0.0
        beside = values.take([positions - 1, positions + 1], mode="clip")
        with np.errstate(invalid="ignore"):
            return np.nan_to_num(np.abs(beside - values[positions])).max(axis=0)

    def _spacing(self, positions: Indices) -> Array:
        """Return the distance to the farther neighbour along each axis, shape (inputs, n)."""
        if self.axes is None:
            return np.repeat((self._high - self._low) / 8, len(positions), axis=1)
        cells = np.unravel_index(positions, [len(axis) for axis in self.axes])
        spacings = []
        for axis, cell in zip(self.axes, cells, strict=True):
            gaps = np.pad(np.diff(axis), 1)
            spacings.append(np.maximum(gaps[cell], gaps[cell + 1]))
        return np.array(spacings)

    def _zoom(
        self,
        function: Function,
        signs: Array,
        points: Array,
        heights: Array,
        radii: Array,
        noise: float,
        share: float,
    ) -> None:
        """Move each point up to its peak, in place, by ever smaller stencils around it."""
        offsets, shrink = _stencil(len(self.domain))
        on_rim = np.abs(offsets).max(axis=0) == 1
        low = self._low[:, :, None]
        high = self._high[:, :, None]
        moving = np.flatnonzero(np.isfinite(heights))
        for _ in range(_MAX_ZOOMS):
            if not len(moving):
                break
            # Shape (inputs, peaks, stencil). The centre comes first, and so wins a tie.
            trials = points[:, moving, None] + radii[:, moving, None] * offsets[:, None, :]
            trials = trials.clip(low, high)
            values = function(list(trials.reshape(len(trials), -1))).reshape(trials.shape[1:])
            values = np.where(np.isnan(values), -np.inf, signs[moving, None] * values)
            best = values.argmax(axis=1)
            each = np.arange(len(moving))
            gain = values[each, best] - heights[moving]
            points[:, moving] = trials[:, each, best]
            heights[moving] = values[each, best]

            # A best point on the stencil's rim is still climbing, and keeps its stride.
            tolerance = np.fmax(noise, share * np.abs(heights[moving]))
            is_climbing = on_rim[best] & (gain > tolerance)
            radii[:, moving[~is_climbing]] /= shrink

            # At a peak on the domain's edge, only the slope along that edge matters.
            reached = points[:, moving, None]
            on_edge = (reached == low) | (reached == high)
            is_comparable = (~on_edge | (trials == reached)).all(axis=0)
            lowest = values.min(axis=1, where=is_comparable, initial=np.inf)
            is_level = heights[moving] <= lowest + tolerance * shrink
            resolution = np.spacing(np.abs(points[:, moving]) + 1e-3 * (self._high - self._low))
            is_tiny = (radii[:, moving] <= resolution / 4).all(axis=0)
            moving = moving[is_climbing | ~(is_level | is_tiny)]


def _axis(interval: Interval, count: int, graded: bool) -> Array:
    """Return rising points that crowd towards the ends, as the peaks of an error do."""
    u = (1 - np.cos(np.linspace(0, np.pi, count + 1))) / 2
    x = interval.low + (interval.high - interval.low) * u[1:-1]
    special = [interval.low, interval.high, 0.0]
    if graded:
        # Roots, logarithms and |x| have detail at every scale near an end or near 0.
        distances = interval.width * np.logspace(-12, -2, 161)
        x = np.concatenate([x, interval.low + distances, interval.high - distances])
        x = np.concatenate([x, distances, -distances])
    x = np.unique(np.concatenate([x, special]))
    return x[(x >= interval.low) & (x <= interval.high)]


@lru_cache
def _stencil(k: int) -> tuple[Array, int]:
    """Return offsets in [−1, 1]ᵏ, shape (k, n), and the factor by which each zoom shrinks them."""
    if k > 2:
        return np.hstack([np.zeros((k, 1)), *(s * np.eye(k) for s in (1, -1, 0.5, -0.5))]), 2
    shrink = {1: 16, 2: 3}[k]
    ticks = sorted(np.arange(-shrink, shrink + 1) / shrink, key=abs)
    return np.array(list(itertools.product(ticks, repeat=k))).T, shrink
