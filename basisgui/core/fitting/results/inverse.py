"""Reads a fit of one input backwards: the inputs at which it takes a value."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Mask
from basisgui.core.data.domain import Interval

Curve = Callable[[Array], Array]

# Cutting a step of the grid so often into so many reaches the last digit, even of a root near 0.
_CUTS = 16
_SECTIONS = 32
# Each round of the search for a turning point narrows it fourfold.
_ROUNDS = 14
_PARTS = 8
# The fit takes a value if it comes within this share of its own typical size.
_TOUCHING = 100 * EPSILON
# A gap that cutting has not shrunk to this share is a jump or a pole.
_CLOSED = 1e-4
# An interval is followed out of the domain by these multiples of its width; then it has no end.
_OUTWARD = np.geomspace(1e-4, 1e3, 150)


class Solution(NamedTuple):
    """An input at which the fit takes a value, and the 95% interval around it.

    The interval holds the inputs at which a new measurement could have that value. An end is
    infinite where the samples set no limit, and both are None if the fit has no intervals.
    """

    x: float
    low: float | None = None
    high: float | None = None


def solutions(
    curve: Curve, admits: Callable[[Array], Mask] | None, span: Interval, value: float, points: int
) -> list[Solution]:
    """Return where the curve has the value, from left to right.

    `admits` says at which inputs the prediction band holds it. `points` must resolve the curve.
    """
    x = np.linspace(*span, points)
    if span.low > 0:
        # Inputs that span decades have their detail at the low end.
        x = np.append(x, np.geomspace(*span, points))
    x = np.unique(x)
    with np.errstate(all="ignore"):
        roots = _roots(curve, np.union1d(x, _turning_points(curve, x)), value)
        if admits is None or not len(roots):
            return [Solution(root) for root in roots.tolist()]
        outward = span.width * _OUTWARD
        x = np.unique(np.concatenate([span.low - outward, x, span.high + outward]))
        lows, highs = _stretches(admits, x, roots)
    return list(map(Solution, roots.tolist(), lows.tolist(), highs.tolist()))


def _turning_points(curve: Curve, x: Array) -> Array:
    """Return the curve's peaks and dips, so that it only rises or falls between points."""
    slopes = np.sign(np.diff(curve(x)))
    turns = np.flatnonzero((slopes[:-1] != 0) & (slopes[1:] * slopes[:-1] <= 0))
    low, high = x[turns], x[turns + 2]
    if not len(turns):
        return low
    each = np.arange(len(turns))
    for _ in range(_ROUNDS):
        tried = np.linspace(low, high, _PARTS + 1)
        heights = slopes[turns] * curve(tried.ravel()).reshape(tried.shape)
        best = heights.argmax(axis=0).clip(1, _PARTS - 1)
        low, high = tried[best - 1, each], tried[best + 1, each]
    return (low + high) / 2


def _roots(curve: Curve, x: Array, value: float) -> Array:
    y = curve(x)
    typical = float(np.nanmedian(np.abs(y)))
    gap = y - value
    signs = np.where(np.abs(gap) <= _TOUCHING * max(typical, abs(value)), 0, np.sign(gap))

    # A run of points that have the value is one solution, at its middle.
    edges = np.flatnonzero(np.diff(signs == 0, prepend=False, append=False))
    touches = (x[edges[::2]] + x[edges[1::2] - 1]) / 2

    # Wherever else the sign changes there is a root, unless the curve jumps across.
    before = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    if not len(before):
        return touches
    crossings = _last_holding(
        lambda t: np.sign(curve(t.ravel()).reshape(t.shape) - value) == signs[before],
        inside=x[before],
        outside=x[before + 1],
    )
    left_over = np.abs(curve(crossings) - value)
    is_root = left_over <= _CLOSED * np.minimum(np.abs(np.diff(y)[before]), typical + abs(value))
    return np.sort(np.append(touches, crossings[is_root]))


def _stretches(admits: Callable[[Array], Mask], x: Array, roots: Array) -> tuple[Array, Array]:
    """Return the ends of the unbroken stretch of admitted inputs around each root."""
    refused = np.concatenate([[-np.inf], x[~admits(x)], [np.inf]])
    after = np.searchsorted(refused, roots)
    outside = np.concatenate([refused[after - 1], refused[after]])
    inside = np.tile(roots, 2)
    is_bounded = np.isfinite(outside)
    found = _last_holding(
        lambda t: admits(t.ravel()).reshape(t.shape),
        inside=inside,
        outside=np.where(is_bounded, outside, inside),
    )
    lows, highs = np.split(np.where(is_bounded, found, outside), 2)
    return lows, highs


def _last_holding(holds: Callable[[Array], Mask], inside: Array, outside: Array) -> Array:
    """Return the last points at which something holds, on the way from inside to outside.

    `holds` is given a column of points for each pair: a call costs much the same for one or many.
    """
    each = np.arange(len(inside))
    shares = np.linspace(0, 1, _SECTIONS + 1)[1:-1, None]
    for _ in range(_CUTS):
        between = inside + shares * (outside - inside)
        held = np.logical_and.accumulate(holds(between)).sum(axis=0)
        points = np.vstack([inside, between, outside])
        inside, outside = points[held, each], points[held + 1, each]
        if (np.nextafter(inside, outside) == outside).all():
            break
    return inside
