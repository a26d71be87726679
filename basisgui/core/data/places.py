"""Pools the samples that share their inputs, exactly or nearly, into one mean for each place."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import Samples

# Values of an input are one level if they follow one another within the first share of its span,
# cover less than the second, and cover less than the third share of the way to the next level.
_NEAR, _NARROW, _APART = 0.005, 0.015, 0.2
# Near inputs are pooled only where that leaves at most this share of the places. Chance brings
# some scattered samples close together, and those are not repeats.
_POOLED_SHARE = 2 / 3
# A weight beyond this many times the median would leave the other rows no digits.
_HEAVIEST = 1e6
# Repeats that differ by less than this share of the values' deviation are copies of one row.
_SAME_VALUE = 1e-12
# A σ that is further than this factor from the values' deviation would overflow when squared.
_EXTREME_SIGMA = 1e100

_pooled: WeakKeyDictionary[Samples, "Places"] = WeakKeyDictionary()
_unpooled: WeakKeyDictionary[Samples, "Places"] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Places:
    """Weighted means at distinct inputs, in rising order and free of units."""

    # Shape (inputs, places). Each input runs from 0 to 1 over `span`.
    units: Array
    span: Domain
    # Less `mean`, and divided by `deviation`.
    values: Array
    mean: float
    deviation: float
    # The sum of the rows' weights, where the median row has weight 1 and scale `row_scale`.
    weights: Array
    row_scale: float
    # The weighted sum of squares of the rows about their places, and its degrees of freedom.
    within: float
    repeats: int
    # The noise variance at weight 1, where σ gives it.
    known_variance: float | None
    # For each row: its place, and its weight.
    numbers: Indices
    row_weights: Array

    @property
    def count(self) -> int:
        return len(self.values)

    @property
    def independent(self) -> int:
        """The number of measurements: the rows, unless they are mere copies."""
        return self.count + self.repeats

    @cached_property
    def total_squares(self) -> float:
        """The weighted sum of squares of the means, to which no single heavy row can add much."""
        return min(float(self.weights @ self.values**2), float(len(self.numbers)))

    @cached_property
    def row_shares(self) -> Array:
        """How much of a measurement each row is: 1, or less for copies."""
        if self.repeats:
            return np.ones(len(self.numbers))
        return 1 / np.bincount(self.numbers)[self.numbers]

    def means(self, per_row: Array) -> Array:
        """The weighted mean at each place of a number that each row has."""
        return np.bincount(self.numbers, self.row_weights * per_row) / self.weights

    @property
    def coordinates(self) -> Coordinates:
        """Where the places lie, in the inputs' own units."""
        return [span.low + span.width * u for span, u in zip(self.span, self.units, strict=True)]

    def binned(self, most: int) -> tuple["Places", Callable[[Array], Array]]:
        """About so many runs of places along one input, and what averages a number over each.

        A run is both short and narrow. The scatter within it is not kept, since part of that is
        the curve's own slope.
        """
        if self.count <= most:
            return self, lambda per_place: per_place
        by_rank = np.arange(self.count) * (most // 2) // self.count
        by_width = (self.units[0] * (most // 2)).astype(np.intp)
        starts = np.flatnonzero(np.diff(by_rank + by_width, prepend=-1))
        weights = np.add.reduceat(self.weights, starts)

        def means(per_place: Array) -> Array:
            return np.add.reduceat(self.weights * per_place, starts) / weights

        units, values = means(self.units[0])[None], means(self.values)
        return replace(
            self, units=units, values=values, weights=weights, within=0, repeats=0
        ), means

    def thinned(self, most: int) -> "Places":
        """A random choice of at most so many places, which is the same every time."""
        if self.count <= most:
            return self
        kept = np.sort(np.random.default_rng(0).choice(self.count, most, replace=False))
        rows = np.isin(self.numbers, kept, kind="table")
        repeats = self.repeats and int(rows.sum()) - most
        weights, values = self.weights[kept], self.values[kept]
        return replace(
            self,
            units=self.units[:, kept],
            values=values - np.average(values, weights=weights),
            weights=weights,
            within=self.within * repeats / max(self.repeats, 1),
            repeats=repeats,
            numbers=np.searchsorted(kept, self.numbers[rows]),
            row_weights=self.row_weights[rows],
        )


def places_of(samples: Samples) -> Places:
    """The pooled samples, which are remembered for as long as the samples are."""
    if samples not in _pooled:
        _pooled[samples] = pool(samples, place_numbers(samples.rows(slice(None)).coordinates))
    return _pooled[samples]


def unpooled(samples: Samples) -> Places:
    """Each row as a place of its own, in the rows' order; remembered as `places_of` is."""
    if samples not in _unpooled:
        _unpooled[samples] = pool(samples, np.arange(samples.count))
    return _unpooled[samples]


def pool(samples: Samples, numbers: Indices) -> Places:
    """The samples pooled into the given places, which count from 0."""
    rows = samples.rows(slice(None))
    row_scale, row_weights = 1.0, np.ones(rows.count)
    if rows.row_scale is not None:
        row_scale = float(np.median(rows.row_scale))
        row_weights = np.maximum(rows.row_scale / row_scale, _HEAVIEST**-0.5) ** -2
    weights = np.bincount(numbers, row_weights).astype(float)

    def means(per_row: Array) -> Array:
        return np.bincount(numbers, row_weights * per_row) / weights

    mean = float(np.average(rows.values, weights=row_weights))
    deviation = math.sqrt(samples.variance) or 1.0
    standardised = (rows.values - mean) / deviation
    values = means(standardised)
    within = float(row_weights @ (standardised - values[numbers]) ** 2)
    are_copies = within <= _SAME_VALUE**2 * rows.count
    inputs = zip(samples.span, rows.coordinates, strict=True)
    sigma = min(max(row_scale / deviation, 1 / _EXTREME_SIGMA), _EXTREME_SIGMA)
    return Places(
        units=np.array([means(span.unit(x)) * (span.high > span.low) for span, x in inputs]),
        span=samples.span,
        values=values,
        mean=mean,
        deviation=deviation,
        weights=weights,
        row_scale=row_scale,
        within=0.0 if are_copies else within,
        repeats=0 if are_copies else rows.count - len(values),
        known_variance=None if rows.sigma is None else sigma**2,
        numbers=numbers,
        row_weights=row_weights,
    )


def place_numbers(coordinates: Coordinates) -> Indices:
    """For each point, the number of its place. Places count from 0, by rising inputs."""
    levels = [_levels(x) for x in coordinates]
    exact = _combinations([exact for exact, _ in levels])
    if all(near is own for own, near in levels):
        return exact
    near = _combinations([near for _, near in levels])
    return near if near.max() + 1 <= _POOLED_SHARE * (exact.max() + 1) else exact


def _levels(x: Array) -> tuple[Indices, Indices]:
    """The rank of each value among the distinct ones, and among the tight clusters of them."""
    distinct, ranks = np.unique(x, return_inverse=True)
    gaps = np.diff(distinct)
    width = distinct[-1] - distinct[0]
    is_wide = gaps > _NEAR * width
    if is_wide.all() or not is_wide.any():
        return ranks, ranks

    # Runs of near values, and the room that each has on its closer side.
    cuts = np.flatnonzero(is_wide)
    first = np.concatenate([[0], cuts + 1])
    last = np.concatenate([cuts, [len(gaps)]])
    sides = np.concatenate([[np.inf], gaps[cuts], [np.inf]])
    room = np.minimum(sides[:-1], sides[1:])
    is_tight = distinct[last] - distinct[first] < np.minimum(_NARROW * width, _APART * room)
    starts_level = np.repeat(~is_tight, last - first + 1)
    starts_level[first] = True
    return ranks, (np.cumsum(starts_level) - 1)[ranks]


def _combinations(levels: list[Indices]) -> Indices:
    """The rank of each row's combination of levels."""
    numbers = levels[0]
    for level in levels[1:]:
        if numbers.max() + 1 == len(numbers):
            break
        numbers = np.unique(numbers * (level.max() + 1) + level, return_inverse=True)[1]
    return numbers
