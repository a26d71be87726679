"""The box that the inputs span, and the one mapping of it to the unit box."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Mask

# Numbers that differ by no more than this share of their size are equal but for rounding.
ROUNDING = 4e-16


class Interval(NamedTuple):
    """The range of one input."""

    low: float
    high: float

    @property
    def width(self) -> float:
        """The distance between the ends, or 1 for an input that does not vary."""
        return (self.high - self.low) or 1.0

    def unit(self, x: Array) -> Array:
        """Return x scaled so that the interval becomes [0, 1]."""
        return (x - self.low) / self.width

    def midpoints(self, count: int) -> Array:
        """Return the midpoints of `count` equal parts."""
        return self.low + self.width * (np.arange(count) + 0.5) / count


Domain = tuple[Interval, ...]
UNIT = Interval(0.0, 1.0)


def span(coordinates: Coordinates) -> Domain:
    """Return the smallest box that holds the points."""
    intervals = []
    for x in coordinates:
        low = float(x.min())
        high = float(x.max())
        if not high - low > ROUNDING * abs(low):
            # An input that varies only in its last digit or two does not vary.
            high = low
        intervals.append(Interval(low, high))
    return tuple(intervals)


def outside(domain: Domain, coordinates: Coordinates) -> Mask:
    """Return which points lie outside the domain."""
    pairs = zip(domain, coordinates, strict=True)
    return np.any([(x < low) | (x > high) for (low, high), x in pairs], axis=0)


def input_names(count: int) -> tuple[str, ...]:
    """Return x and y for up to two inputs, and x1, x2, … for more."""
    if count <= 2:
        return ("x", "y")[:count]
    return tuple(f"x{i + 1}" for i in range(count))
