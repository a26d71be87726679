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
        """Return every factor at every point, in an array of shape (count, len(u))."""

    def nearby_values(self, u: Array) -> tuple[Indices, Array]:
        """Return which factors may be nonzero between the points, and their values."""
        return np.arange(self.count), self.values(u)

    @abstractmethod
    def label(self, index: int, name: str) -> str:
        """Return a short name for a factor of the input `name`; it is empty for the constant."""

    @abstractmethod
    def expressions(self, u: Expression) -> list[Expression]:
        """Return each factor as a formula in u."""


def harmonics(angle: Array, highest: int) -> NDArray[np.complex128]:
    """Return exp(i·k·angle) for k = 0…highest, in an array of shape (highest + 1, n).

    Rotation is several times faster than a cosine per entry, and its error grows only as k·ε.
    """
    waves = np.empty((highest + 1, len(angle)), dtype=complex)
    waves[0] = 1
    if highest:
        waves[1].real = np.cos(angle)
        waves[1].imag = np.sin(angle)

    # Multiplying the waves so far by the last of them doubles their number.
    known = 1
    while known < highest:
        more = min(known, highest - known)
        np.multiply(waves[1 : more + 1], waves[known], out=waves[known + 1 : known + more + 1])
        known += more
    return waves


def multiple(count: int, text: str) -> str:
    """Return a multiple as it is written: 2π, but π for 1π."""
    if count == 1:
        return text
    return f"{count}{text}"
