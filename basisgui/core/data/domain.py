"""The box that the inputs span, and the one mapping of it to the unit box."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Mask


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def width(self) -> float:
        """What `unit` divides by: 1 for an input that does not vary."""
        return (self.high - self.low) or 1.0

    def unit(self, x: Array) -> Array:
        return (x - self.low) / self.width

    def midpoints(self, count: int) -> Array:
        """Of `count` equal parts."""
        return self.low + self.width * (np.arange(count) + 0.5) / count


Domain = tuple[Interval, ...]
UNIT = Interval(0.0, 1.0)


def span(coordinates: Coordinates) -> Domain:
    """An input that varies only in its last digit or two does not vary."""
    ends = ((float(x.min()), float(x.max())) for x in coordinates)
    return tuple(
        Interval(low, high if high - low > 4e-16 * abs(low) else low) for low, high in ends
    )


def outside(domain: Domain, coordinates: Coordinates) -> Mask:
    pairs = zip(domain, coordinates, strict=True)
    return np.any([(x < low) | (x > high) for (low, high), x in pairs], axis=0)


def input_names(count: int) -> tuple[str, ...]:
    return ("x", "y")[:count] if count <= 2 else tuple(f"x{i + 1}" for i in range(count))
