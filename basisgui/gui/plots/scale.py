"""An axis: its range and kind, and where values lie along it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from basisgui.core.arrays import Array


class ZeroStrip(NamedTuple):
    """A strip below the exponents of a log scale, in which values of exactly 0 are drawn."""

    middle: float
    top: float


@dataclass(frozen=True)
class Scale:
    """An axis. Plots with equal scales zoom together; a log scale's ends are exponents."""

    label: str
    low: float
    high: float
    kind: Literal["linear", "log", "date", "whole"] = "linear"
    inverted: bool = False
    zero: ZeroStrip | None = None

    @property
    def ends(self) -> tuple[float, float]:
        """The values at the low and the high end."""
        low, high = self.value(np.array([self.low, self.high])).tolist()
        return low, high

    def position(self, values: Array | float) -> Array:
        """Return each value in the terms of the ends. What a log scale lacks is at −∞."""
        if self.kind != "log":
            return np.asarray(values)
        with np.errstate(all="ignore"):
            exponents = np.log10(np.maximum(values, 0))
        if self.zero is None:
            return exponents
        return np.where(values == 0, self.zero.middle, exponents)

    def value(self, positions: Array | float) -> Array:
        """Return the value at each position, which undoes `position`."""
        if self.kind != "log":
            return np.asarray(positions)
        with np.errstate(over="ignore"):
            return np.power(10.0, positions)

    def share(self, positions: Array | float) -> Array:
        """Return how far along the axis each position lies, from 0 to 1 for those in view."""
        with np.errstate(all="ignore"):
            share = (np.asarray(positions) - self.low) / (self.high - self.low)
        if self.inverted:
            return 1 - share
        return share

    def position_at(self, share: float) -> float:
        """Return the position at a share of the way along the axis, which undoes `share`."""
        if self.inverted:
            share = 1 - share
        return self.low + share * (self.high - self.low)
