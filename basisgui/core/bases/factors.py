"""Sets of one-dimensional functions, from whose products the built-in bases are made."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from basisgui.core.arrays import Array, Indices
from basisgui.core.formula.expression import Expression


class Factors(ABC):
    """`count` functions of one input u, which runs over [0, 1]."""

    count: int
    # Whether most factors are 0 at any one point.
    local = False

    @abstractmethod
    def values(self, u: Array) -> Array:
        """Shape (count, len(u))."""

    def nearby_values(self, u: Array) -> tuple[Indices, Array]:
        """Which factors may be other than 0 somewhere between the points, and their values."""
        return np.arange(self.count), self.values(u)

    @abstractmethod
    def label(self, index: int, name: str) -> str:
        """A short name for one factor of the input called `name`; empty for the constant 1."""

    @abstractmethod
    def expressions(self, u: Expression) -> list[Expression]:
        """Each factor as a formula, for export."""


def harmonics(angle: Array, highest: int) -> NDArray[np.complex128]:
    """exp(i·k·angle) for k = 0…highest, shape (highest + 1, n).

    Rotation is several times faster than a cosine per entry, and its error grows only as k·ε.
    """
    waves = np.empty((highest + 1, len(angle)), dtype=complex)
    waves[0] = 1
    if highest:
        waves[1].real, waves[1].imag = np.cos(angle), np.sin(angle)
    known = 1
    while known < highest:
        more = min(known, highest - known)
        np.multiply(waves[1 : more + 1], waves[known], out=waves[known + 1 : known + more + 1])
        known += more
    return waves


def multiple(count: int, text: str) -> str:
    return text if count == 1 else f"{count}{text}"
