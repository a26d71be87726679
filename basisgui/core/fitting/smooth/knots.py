"""Where a smooth curve's knots lie: evenly, or closer together at its sharp features."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from basisgui.core.arrays import Array
from basisgui.core.bases.natural import NaturalSplines
from basisgui.core.data.places import Places
from basisgui.core.fitting.smooth.priors import even_splines
from basisgui.core.linalg.outliers import DEVIATIONS_PER_MAD

# What it costs in evidence to crowd the knots about one place.
CROWDING_COST = 3.5
# A stretch holds detail if a cubic misses it by so many deviations of the noise.
_SIGNIFICANT = 4.5
# The noise at a place is measured on so many around it.
_NOISE_WINDOW = 41
# Away from detail, a piece is wider by this share of the distance, and it is never wider than that.
_GROWTH, _WIDEST = 1 / 3, 1 / 12
# Knots are graded only if even ones would have to be this many times as many.
_SAVING = 2.5
# More than so many are dear, and pay only if the shorter half of them cover less than this share
# of the span. A series that wanders has detail everywhere.
_MANY_PIECES, _CONCENTRATED = 192, 0.15
# The evidence that it costs for the pieces to grow or shrink by a factor of e.
_GRADING_COST = 1.0
# The widths are found at the places, and here too for the sake of the gaps.
_GRID = np.linspace(0, 1, 257)


class Knots(NamedTuple):
    """So many pieces, which are even unless a warp of [0, 1] moves them."""

    pieces: int
    warp: Callable[[Array], Array] | None = None
    # The log of the odds against that warp.
    cost: float = 0.0

    def splines(self) -> NaturalSplines:
        even = even_splines(self.pieces)
        if self.warp is None:
            return even
        inside = even.knots.clip(0, 1)
        # Beyond the samples the knots go on at the spacing of the end.
        nudges = np.where(inside == 0, 1e-6, -1e-6)
        slopes = (self.warp(inside + nudges) - self.warp(inside)) / nudges
        return NaturalSplines(self.warp(inside) + (even.knots - inside) * slopes)


def crowded_knots(pieces: int, centre: float, width: float) -> Knots:
    """Return knots that are even in asinh((u − centre)/width)."""
    warp = partial(_sinh_warp, centre=centre, width=width)
    return Knots(pieces=pieces, warp=warp, cost=CROWDING_COST)


def _sinh_warp(t: Array, centre: float, width: float) -> Array:
    low, high = math.asinh(-centre / width), math.asinh((1 - centre) / width)
    return centre + width * np.sinh(low + (high - low) * t)


def graded_knots(places: Places) -> Knots | None:
    """Return knots that are as close as the detail around them needs, or None if that is even."""
    if places.count < _NOISE_WINDOW:
        return None
    u = np.union1d(places.units[0], _GRID)
    widths = _needed_widths(places, u)
    counts = np.concatenate([[0], np.cumsum(np.diff(u) * (1 / widths[1:] + 1 / widths[:-1]) / 2)])
    if _SAVING * counts[-1] * widths.min() > 1:
        return None

    # Invert the count of pieces, and round off its corners over a few pieces.
    steps = np.linspace(0, 1, 4 * math.ceil(counts[-1]) + 1)
    positions = np.interp(steps, counts / counts[-1], u)
    shorter_half = np.sort(np.diff(positions))[: len(steps) // 2]
    if counts[-1] > _MANY_PIECES and shorter_half.sum() > _CONCENTRATED:
        return None
    window = np.hanning(19)
    padded = np.pad(positions, len(window) // 2, mode="reflect", reflect_type="odd")
    rounded = np.convolve(padded, window / window.sum(), mode="valid")
    return Knots(
        pieces=math.ceil(counts[-1]),
        warp=partial(_table_warp, positions=rounded),
        cost=_GRADING_COST * float(np.abs(np.diff(np.log(widths))).sum()),
    )


def _table_warp(t: Array, positions: Array) -> Array:
    return np.asarray(np.interp(t, np.linspace(0, 1, len(positions)), positions))


def _needed_widths(places: Places, u: Array) -> Array:
    """How wide a piece may be at each point, judged from runs of ever more places."""
    x, weights = places.units[0], places.weights
    noise = _local_noise(places)
    # A lone spike is no feature.
    values = places.values.copy()
    values[1:-1] = np.median(sliding_window_view(places.values, 3), axis=1)

    widths = np.full(len(u), _WIDEST)
    sums = np.cumsum(np.pad([weights, weights * x, weights * values], ((0, 0), (1, 0))), axis=1)
    size = 1
    while 5 * size < places.count / 3:
        # The means of five adjacent runs of places, from every so many starts.
        starts = np.arange(0, places.count - 5 * size + 1, (size + 1) // 2)
        totals, xs, ys = np.diff(sums[:, starts + size * np.arange(6)[:, None]], axis=1)
        xs, ys = xs / totals, ys / totals
        misses = _cubic_misses(xs, ys, totals)
        found = misses > _SIGNIFICANT * noise[starts + 5 * size // 2]
        for middle in xs[1:4, found]:
            np.minimum.at(widths, np.searchsorted(u[:-1], middle), (xs[4] - xs[0])[found] / 5)
        size *= 2

    # The least of the cones that rise from each point.
    rising = _GROWTH * u
    from_left = np.minimum.accumulate(widths - rising) + rising
    from_right = np.minimum.accumulate((widths + rising)[::-1])[::-1] - rising
    return np.asarray(np.minimum(from_left, from_right))


def _local_noise(places: Places) -> Array:
    """The deviation at each place for a weight of 1; never less than it is overall."""
    fives = (sliding_window_view(a, 5).T for a in (places.units[0], places.values, places.weights))
    misses = np.pad(_cubic_misses(*fives), 2, mode="edge")
    positions = np.arange(places.count)
    windows = sliding_window_view(positions, _NOISE_WINDOW)[:: _NOISE_WINDOW // 8]
    around = np.interp(positions, windows.mean(axis=1), np.median(misses[windows], axis=1))
    return DEVIATIONS_PER_MAD * np.maximum(around, np.median(misses))


def _cubic_misses(x: Array, y: Array, weights: Array) -> Array:
    """For columns of five points: the fourth divided difference, over its deviation in noise."""
    differences = (x[:, None] - x) / (x[4] - x[0]) + np.eye(5)[..., None]
    with np.errstate(all="ignore"):
        factors = 1 / differences.prod(axis=1)
        misses = np.abs(np.sum(factors * y, axis=0)) / np.sqrt(np.sum(factors**2 / weights, axis=0))
    return np.nan_to_num(misses)
