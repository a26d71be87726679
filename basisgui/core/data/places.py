"""Pools the samples that share their inputs, exactly or nearly, into one mean for each place."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import TypedDict
from weakref import WeakKeyDictionary

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices
from basisgui.core.data.domain import Domain
from basisgui.core.data.levels import place_numbers
from basisgui.core.data.samples import BLOCK_ROWS, Samples, Scatter
from basisgui.core.progress import steps

# A weight beyond this many times the median would leave the other rows no digits.
_HEAVIEST = 1e6
# Repeats that differ by less than this share of the values' deviation are copies of one row.
_SAME_VALUE = 1e-12
# A σ that is further than this factor from the values' deviation would overflow when squared.
_EXTREME_SIGMA = 1e100

# For some rows, several arrays with a number for each.
Columns = Callable[[Scatter], Iterable[Array]]

_pooled: WeakKeyDictionary[Samples, "Places"] = WeakKeyDictionary()
_unpooled: WeakKeyDictionary[Samples, "Unpooled"] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Totals(ABC):
    """What the evidence for a model needs to know of the places, apart from its residuals."""

    # Values are less `mean`, and divided by `deviation`.
    mean: float
    deviation: float
    # The size of the value that is nearest to 0, if all have one sign.
    least_size: float
    # The scale of the median row, which has weight 1.
    row_scale: float
    # The weighted sum of squares of the rows about their places, and its degrees of freedom.
    within: float
    repeats: int
    # The noise variance at weight 1, where σ gives it.
    known_variance: float | None
    # For each row.
    row_weights: Array

    @property
    @abstractmethod
    def count(self) -> int:
        """The number of places."""

    @property
    @abstractmethod
    def total_squares(self) -> float:
        """The weighted sum of squares of the means, to which no single heavy row can add much."""

    @property
    def rows(self) -> int:
        return len(self.row_weights)

    @property
    def independent(self) -> int:
        """The number of measurements: the rows, unless they are mere copies."""
        return self.count + self.repeats

    @cached_property
    def total_weight(self) -> float:
        return float(self.row_weights.sum())

    @cached_property
    def total_log_weight(self) -> float:
        """The sum of the logarithms of the measurements' weights."""
        if self.row_weights.min() == self.row_weights.max() == 1:
            return 0.0
        return self.sum_over_measurements(np.log(self.row_weights))

    def sum_over_measurements(self, per_row: Array) -> float:
        """The sum of a number that each row has, in which copies of a row count once in all."""
        return float(per_row.sum())


@dataclass(frozen=True, eq=False)
class Unpooled(Totals):
    """Each row as a place of its own."""

    squares: float

    @property
    def count(self) -> int:
        return self.rows

    @property
    def total_squares(self) -> float:
        return min(self.squares, float(self.rows))


@dataclass(frozen=True, eq=False)
class Places(Totals):
    """Weighted means at distinct inputs, in rising order and free of units."""

    # Shape (inputs, places). Each input runs from 0 to 1 over `span`.
    units: Array
    span: Domain
    values: Array
    # The sum of the weights of each place's rows.
    weights: Array
    # The place of each row.
    numbers: Indices

    @property
    def count(self) -> int:
        return len(self.values)

    @cached_property
    def total_squares(self) -> float:
        return min(float(self.weights @ self.values**2), float(self.rows))

    def sum_over_measurements(self, per_row: Array) -> float:
        if self.repeats or self.count == self.rows:
            return float(per_row.sum())
        return float(np.sum(per_row / np.bincount(self.numbers)[self.numbers]))

    def means(self, per_row: Array) -> Array:
        """The weighted mean at each place of a number that each row has."""
        return np.bincount(self.numbers, self.row_weights * per_row) / self.weights

    def means_of(self, samples: Samples, columns: Columns) -> Array:
        """The same of several numbers, which are computed for a run of the rows at a time."""
        return _sums(samples, self.numbers, self.row_weights, columns) / self.weights

    @property
    def coordinates(self) -> Coordinates:
        """Where the places lie, in the inputs' own units."""
        return [span.low + span.width * u for span, u in zip(self.span, self.units, strict=True)]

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


def unpooled(samples: Samples) -> Unpooled:
    """The totals of the rows as they are; remembered as `places_of` is."""
    if samples not in _unpooled:
        scaling = _scaling(samples)
        squares = samples.count * samples.variance / scaling["deviation"] ** 2
        if samples.row_scale is not None:
            standardised = (samples.values - scaling["mean"]) / scaling["deviation"]
            squares = float(scaling["row_weights"] @ standardised**2)
        _unpooled[samples] = Unpooled(**scaling, within=0.0, repeats=0, squares=squares)
    return _unpooled[samples]


def pool(samples: Samples, numbers: Indices) -> Places:
    """The samples pooled into the given places, which count from 0."""
    scaling = _scaling(samples)

    def standardised(rows: Scatter) -> Array:
        return (rows.values - scaling["mean"]) / scaling["deviation"]

    def columns(rows: Scatter) -> list[Array]:
        inputs = zip(samples.span, rows.coordinates, strict=True)
        units = [span.unit(x) * (span.high > span.low) for span, x in inputs]
        return [np.ones(rows.count), standardised(rows), *units]

    sums = _sums(samples, numbers, scaling["row_weights"], columns)
    weights, means = sums[0], sums[1:]
    means /= weights
    values = means[0]

    within = 0.0
    for run in _runs(samples.count, BLOCK_ROWS) if len(values) < samples.count else ():
        deviations = standardised(samples.rows(run)) - values[numbers[run]]
        within += float(np.sum(scaling["row_weights"][run] * deviations**2))
    are_copies = within <= _SAME_VALUE**2 * samples.count
    return Places(
        **scaling,
        within=0.0 if are_copies else within,
        repeats=0 if are_copies else samples.count - len(values),
        units=means[1:],
        span=samples.span,
        values=values,
        weights=weights,
        numbers=numbers,
    )


def _sums(samples: Samples, numbers: Indices, row_weights: Array, columns: Columns) -> Array:
    """The weighted sum at each place of each column that rows have: shape (columns, places)."""
    count = int(numbers.max()) + 1

    def of_run(run: slice) -> Array:
        places = numbers[run].astype(np.intp, copy=False)
        weighted = (row_weights[run] * column for column in columns(samples.rows(run)))
        return np.array([np.bincount(places, column, count) for column in weighted], dtype=float)

    # A run is at least as long as the sums that it adds to.
    return reduce(np.add, map(of_run, _runs(samples.count, max(BLOCK_ROWS, count))))


def _runs(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in steps(range(0, count, size)))


class _Scaling(TypedDict):
    """The fields of `Totals` that do not depend on how the rows are pooled."""

    mean: float
    deviation: float
    least_size: float
    row_scale: float
    known_variance: float | None
    row_weights: Array


def _scaling(samples: Samples) -> _Scaling:
    row_scale, mean = 1.0, samples.mean
    # Equal weights take no memory.
    row_weights = np.broadcast_to(1.0, samples.count)
    if samples.row_scale is not None:
        row_scale = float(np.median(samples.row_scale))
        row_weights = np.maximum(samples.row_scale / row_scale, _HEAVIEST**-0.5) ** -2
        mean = float(np.average(samples.values, weights=row_weights))
    deviation = math.sqrt(samples.variance) or 1.0
    sigma = min(max(row_scale / deviation, 1 / _EXTREME_SIGMA), _EXTREME_SIGMA)
    return _Scaling(
        mean=mean,
        deviation=deviation,
        least_size=min(map(abs, samples.extremes)),
        row_scale=row_scale,
        known_variance=None if samples.sigma is None else sigma**2,
        row_weights=row_weights,
    )
