"""Merges many places along one input into narrow bins, which no spline can tell from them."""

from dataclasses import replace

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.data.edges import Edges
from basisgui.core.data.levels import place_starts
from basisgui.core.data.places import Places, places_of, pool
from basisgui.core.data.samples import Samples, Scatter

# With a period, samples share a bin only if they also share a part of the cycle. Neighbouring runs
# cut it into these numbers of parts, and start elsewhere in it, so that no harmonic averages away.
_PARTS = np.array([7, 8, 9])
_GOLDEN_SECTION = 0.618034


def binned(samples: Samples, axis: int, most: int, period: float | None = None) -> Places:
    """The places of samples in which only one input varies, or about `most` bins of them.

    The scatter within a bin is not kept, since part of that is the curve's own slope.
    """
    if samples.count <= most:
        places = places_of(samples)
        return replace(places, units=places.units[axis : axis + 1], span=(places.span[axis],))
    if samples.dimension > 1:
        rows = samples.rows(slice(None))
        samples = replace(rows, coordinates=(rows.coordinates[axis],))

    starts = place_starts(samples.coordinates[0])
    if len(starts) <= most:
        return pool(samples, _bins(samples, starts))
    if period is None:
        starts = _short_and_narrow(starts, most)
        numbers = _bins(samples, starts)
    else:
        starts = _short_and_narrow(starts, most // 4)
        numbers = _bins_by_phase(samples, starts, period)
    return _in_rising_order(replace(pool(samples, numbers), within=0.0, repeats=0))


def _short_and_narrow(starts: Array, most: int) -> Array:
    """Those that begin runs of places which are both few and close together."""
    shares = np.arange(most // 2) / (most // 2)
    by_rank = np.ceil(shares * len(starts)).astype(np.intp)
    by_width = np.searchsorted(starts, starts[0] + shares * (starts[-1] - starts[0]))
    return starts[np.union1d(by_rank, by_width)]


def _bins(samples: Samples, starts: Array) -> Indices:
    """The bin of each sample, in as few bytes as will do."""
    edges = Edges(starts)
    return samples.per_row(lambda rows: edges.passed(rows.coordinates[0]) - 1, np.uint16)


def _bins_by_phase(samples: Samples, starts: Array, period: float) -> Indices:
    """The same, with each run of places divided by phase. Bins without samples get no number."""
    edges = Edges(starts)
    is_filled = np.zeros(len(starts) * _PARTS[-1], dtype=bool)

    def bins_of(rows: Scatter) -> Indices:
        (x,) = rows.coordinates
        runs = edges.passed(x) - 1
        turns = (x - starts[0]) / period + _GOLDEN_SECTION * runs
        parts = (turns - np.floor(turns)) * _PARTS[runs % len(_PARTS)]
        bins = runs * _PARTS[-1] + parts.astype(np.intp)
        is_filled[bins] = True
        return bins

    bins = samples.per_row(bins_of, np.uint16)
    return (np.cumsum(is_filled) - 1).astype(np.uint16)[bins]


def _in_rising_order(places: Places) -> Places:
    order = np.argsort(places.units[0], kind="stable")
    if (np.diff(order) == 1).all():
        return places
    return replace(
        places,
        units=places.units[:, order],
        values=places.values[order],
        weights=places.weights[order],
        numbers=np.argsort(order).astype(places.numbers.dtype)[places.numbers],
    )
