"""Any function of many inputs, as a function of one or two of them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates


class Slice(NamedTuple):
    """The inputs that vary, counted from 0, and the point at which all the others are held."""

    shown: tuple[int, ...]
    fixed: tuple[float, ...]

    def points(self, axes: Coordinates) -> list[Array]:
        """Return every crossing of the shown inputs' axes, as an array for each of all inputs."""
        mesh = np.meshgrid(*axes, indexing="ij")
        points = [np.full(mesh[0].size, value) for value in self.fixed]
        for axis, x in zip(self.shown, mesh, strict=True):
            points[axis] = x.ravel()
        return points

    def values(self, function: Callable[[Coordinates], Array], axes: Coordinates) -> Array:
        """Return the function's values at those crossings, with a dimension for each axis."""
        with np.errstate(all="ignore"):
            return function(self.points(axes)).reshape([len(axis) for axis in axes])
