"""Evaluates a function of points over a grid, or a block of points at a time."""

from collections.abc import Callable

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.progress import steps


def at_crossings(function: Callable[[Coordinates], Array], axes: Coordinates) -> Array:
    """Return a function of points at every crossing of the axes, with an axis for each."""
    mesh = np.meshgrid(*axes, indexing="ij")
    return function([x.ravel() for x in mesh]).reshape(mesh[0].shape)


def in_blocks(function: Callable[[Coordinates], Array], points: Coordinates, size: int) -> Array:
    """Return a function's value at each point, computed for so many points at a time."""
    values = np.empty(len(points[0]))
    for start in steps(range(0, len(values), size)):
        values[start : start + size] = function([x[start : start + size] for x in points])
    return values
