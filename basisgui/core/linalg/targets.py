"""What a minimax fit is measured against: samples, or a formula over its whole domain."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Coordinates, Indices
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import Grid, Samples
from basisgui.core.linalg.peaks import Function, SearchGrid

# A first set of points has this many per term, and each round adds at most this many per term.
_FIRST_PER_TERM = 8
_ADDED_PER_TERM = 3
# Samples are all used at once unless they are this many times a first set, and their matrix has
# more than this many entries.
_ROUNDS_PAY = 6
_SMALL_MATRIX = 80_000
# Evaluating a fit and its target leaves about this many roundings of the largest value.
_ROUNDINGS = 4
# In two inputs the zeros form curves, which this many points stand for.
_MOST_ZEROS = 256


class Approximation(Protocol):
    def at(self, points: Coordinates) -> Array: ...

    def on(self, axes: Coordinates) -> Array: ...


@dataclass(frozen=True)
class Reference:
    """Points at which the error (fit − value)/scale is to be kept small."""

    # Shape (inputs, n).
    points: Array
    values: Array
    scales: Array

    def __add__(self, other: "Reference") -> "Reference":
        return Reference(
            points=np.hstack([self.points, other.points]),
            values=np.concatenate([self.values, other.values]),
            scales=np.concatenate([self.scales, other.scales]),
        )


@dataclass(frozen=True)
class Worst:
    """Where a fit misses its target most."""

    error: float
    # The part of that error that may be round-off.
    rounding: float
    # The places at which the error is above the level that was asked for.
    reference: Reference
    errors: Array


class Target(Protocol):
    @property
    def zeros(self) -> Array:
        """Points, shape (inputs, n), at which a relative error is finite only if the fit is 0."""

    def first_reference(self, terms: int) -> Reference:
        """Return points spread widely enough to start a fit of so many terms."""

    def worst(self, fit: Approximation, terms: int, level: float) -> Worst:
        """Return the fit's largest error, and the peaks of its error that exceed `level`."""


def relative_scales(values: Array) -> Array:
    """Return the values' sizes, with 0 for one that is only the round-off of 0, as sin π is."""
    sizes = np.abs(values)
    is_small = sizes <= _ROUNDINGS * EPSILON * sizes.max()
    # In a decay over many decades, the small values shade into the others and are real.
    if sizes[~is_small].min(initial=np.inf) > 1e6 * sizes[is_small].max(initial=0):
        sizes[is_small] = 0
    return sizes


@dataclass(frozen=True, eq=False)
class SampleTarget:
    samples: Samples
    # Per sample, in the order of `values.ravel()`, what its error is divided by; None for 1.
    scales: Array | None = None

    @cached_property
    def zeros(self) -> Array:
        if self.scales is None:
            return np.empty((self.samples.dimension, 0))
        return self._reference(np.flatnonzero(self.scales == 0)).points

    def first_reference(self, terms: int) -> Reference:
        chosen = np.arange(self.samples.count)
        if self.scales is not None:
            chosen = np.flatnonzero(self.scales)
        wanted = _FIRST_PER_TERM * terms + 100
        if len(chosen) > _ROUNDS_PAY * wanted and len(chosen) * terms > _SMALL_MATRIX:
            # At random, since a stride can fall into step with a grid's rows.
            chosen = np.random.default_rng(0).choice(chosen, wanted, replace=False)
        return self._reference(chosen)

    def worst(self, fit: Approximation, terms: int, level: float) -> Worst:
        if isinstance(self.samples, Grid):
            fitted = fit.on(self.samples.coordinates)
        else:
            fitted = fit.at(self.samples.coordinates)
        errors = np.abs(fitted - self.samples.values).ravel()
        rounding = _ROUNDINGS * EPSILON * max(map(abs, self.samples.extremes))
        if self.scales is not None:
            errors = np.divide(errors, self.scales, out=0 * errors, where=self.scales > 0)
            rounding /= self.scales[errors.argmax()] or 1.0

        # The worst of each run of samples: the worst of all would crowd around a single peak.
        above = np.flatnonzero(errors > level)
        if len(above) > (most := _ADDED_PER_TERM * terms + 100):
            above = np.array([run[errors[run].argmax()] for run in np.array_split(above, most)])
        return Worst(
            error=float(errors.max()),
            rounding=rounding,
            reference=self._reference(above),
            errors=errors[above],
        )

    def _reference(self, positions: Indices) -> Reference:
        rows = self.samples.rows(positions)
        scales = np.ones(len(positions)) if self.scales is None else self.scales[positions]
        return Reference(points=np.array(rows.coordinates), values=rows.values, scales=scales)


@lru_cache(maxsize=4)
def _formula_target(
    formula: Function, domain: Domain, relative: bool, resolution: int
) -> "FormulaTarget":
    return FormulaTarget(formula=formula, grid=SearchGrid(domain, resolution), relative=relative)


def formula_target(
    formula: Function, domain: Domain, relative: bool, terms: int
) -> "FormulaTarget":
    """Return a target for fits of so many terms; what it has found out is shared among them."""
    resolution = SearchGrid.resolution_for(terms, len(domain))
    return _formula_target(formula, domain, relative, resolution)


@dataclass(frozen=True, eq=False)
class FormulaTarget:
    """A formula, which is NaN where it is undefined. Such places are left out."""

    formula: Function
    grid: SearchGrid
    relative: bool

    @cached_property
    def values(self) -> Array:
        """The formula at the grid's points."""
        return self.formula(list(self.grid.points))

    @cached_property
    def size(self) -> float:
        return float(np.nanmax(np.abs(self.values), initial=0))

    @cached_property
    def pole(self) -> Array | None:
        """A point near which the formula grows without bound, if there is one."""
        middle = np.nanmedian(self.values[self.grid.spread(500)])

        def distance(points: Coordinates) -> Array:
            return np.abs(self.formula(points) - middle)

        # Even a logarithm doubles between 1e-8 from its pole and the last digits before it.
        peaks = self.grid.peaks(distance, np.abs(self.values - middle), count=4)
        grows = peaks.heights > 1.5 * self._largest_nearby(distance, peaks.points, 1e-8)
        return peaks.points[:, grows.argmax()] if grows.any() else None

    @cached_property
    def zeros(self) -> Array:
        """Those that are simple, or at 0. Others cannot be placed exactly enough to impose."""
        if not self._all_zeros.size:
            return self._all_zeros
        near = self._largest_nearby(self._magnitude, self._all_zeros, 1e-7)
        far = self._largest_nearby(self._magnitude, self._all_zeros, 1e-3)
        is_simple = (near > 1e-5 * far) & (near > 1e-11 * self.size)
        return self._all_zeros[:, is_simple | ~self._all_zeros.any(axis=0)]

    @cached_property
    def _all_zeros(self) -> Array:
        if not self.relative:
            return np.empty((len(self.grid.domain), 0))

        def smallness(values: Array) -> Array:
            return -np.log(np.abs(values) + np.finfo(float).tiny)

        # A zero is far smaller than its surroundings; the tail of an exponential is not.
        dips = self.grid.peaks(
            function=lambda points: smallness(self.formula(points)),
            on_grid=smallness(self.values),
            count=_MOST_ZEROS,
        )

        # Along a line of exact zeros there is only one dip, so more of its points are added.
        exact = np.flatnonzero(self.values == 0)
        exact = np.random.default_rng(0).permutation(exact)[:_MOST_ZEROS]
        points = np.hstack([dips.points, self.grid.points[:, exact]])
        surroundings = self._largest_nearby(self._magnitude, points, 1e-3)
        return np.unique(points[:, self._magnitude(list(points)) <= 1e-9 * surroundings], axis=1)

    def first_reference(self, terms: int) -> Reference:
        chosen = self.grid.spread(_FIRST_PER_TERM * terms + 100)
        # Near a zero a relative error is mostly round-off.
        floor = 1e-4 * self.size if self._all_zeros.size else 0.0
        chosen = chosen[np.abs(self.values[chosen]) >= floor]
        return self._reference(self.grid.points[:, chosen])

    def worst(self, fit: Approximation, terms: int, level: float) -> Worst:
        rounding = _ROUNDINGS * EPSILON * self.size
        forgiven = self._rounding_at_zeros(fit)

        def errors(fitted: Array, values: Array) -> Array:
            gaps = fitted - values
            gaps[np.isnan(fitted) & ~np.isnan(values)] = np.inf
            if not self.relative:
                return gaps
            counted = gaps - gaps.clip(-forgiven, forgiven)
            return counted / np.where(values == 0, np.nan, np.abs(values))

        with np.errstate(all="ignore"):
            if self.grid.axes is not None and len(self.grid.axes) > 1:
                fitted = fit.on(self.grid.axes).ravel()
            else:
                fitted = fit.at(list(self.grid.points))
            peaks = self.grid.peaks(
                function=lambda points: errors(fit.at(points), self.formula(points)),
                on_grid=errors(fitted, self.values),
                count=_ADDED_PER_TERM * terms + 20,
                noise=EPSILON * (1.0 if self.relative else self.size),
                troughs=True,
            )

        reference = self._reference(peaks.above(level).points)
        if self._all_zeros.size:
            # The same forgiveness, in a form that a linear programme can take.
            floor = forgiven / max(level, EPSILON)
            reference = replace(reference, scales=reference.scales + floor)
            rounding = _ROUNDINGS**2 * EPSILON
        elif self.relative and len(peaks.heights):
            rounding /= float(self._reference(peaks.points[:, :1]).scales[0])
        return Worst(
            error=max(0.0, peaks.highest),
            rounding=rounding,
            reference=reference,
            errors=peaks.above(level).heights,
        )

    def _magnitude(self, points: Coordinates) -> Array:
        return np.abs(self.formula(points))

    def _reference(self, points: Array) -> Reference:
        values = self.formula(list(points))
        scales = np.abs(values) if self.relative else np.ones(len(values))
        return Reference(points=points, values=values, scales=scales)

    def _rounding_at_zeros(self, fit: Approximation) -> float:
        """Return the part of each gap that is not counted, lest round-off be divided by next to 0.

        Right beside a simple zero the gap is nothing but round-off, so it can be measured there.
        That finds almost none for sin x and odd powers, which both keep their digits near 0.
        """
        if not self._all_zeros.size:
            return 0.0
        usual = 2 * _ROUNDINGS * EPSILON * self.size
        if self.zeros.size < self._all_zeros.size:
            return usual
        shares = np.geomspace(1e-15, 1e-14, 8)
        beside = list(np.hstack([self._nearby(self.zeros, share) for share in shares]))
        measured = np.fmax.reduce(np.abs(fit.at(beside) - self.formula(beside)))
        return usual / 100 if measured < usual / 400 else usual

    def _nearby(self, points: Array, share: float) -> Array:
        """Return the points moved by a share of the domain each way along each axis, in turn."""
        low, high = np.array(self.grid.domain).T[:, :, None]
        moves = share * np.diag((high - low).ravel())
        moved = [points + sign * move[:, None] for move in moves for sign in (1, -1)]
        return np.hstack(moved).clip(low, high)

    def _largest_nearby(self, function: Function, points: Array, share: float) -> Array:
        """Return, per point, the function's largest value at a share of the domain away."""
        nearby = self._nearby(points, share)
        copies = 2 * len(points)
        has_moved = (nearby != np.tile(points, copies)).any(axis=0)
        values = np.where(has_moved, function(list(nearby)), np.nan)
        return np.fmax.reduce(values.reshape(copies, -1), axis=0)
