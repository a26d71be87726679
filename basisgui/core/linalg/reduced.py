"""The small problem that any number of samples is reduced to."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Indices
from basisgui.core.bases.design import Design
from basisgui.core.data.samples import Samples


class Axes(NamedTuple):
    """Per axis of a grid: the factors' values, and Q and R of their transpose."""

    values: list[Array]
    bases: list[Array]
    triangles: list[Array]


@dataclass(eq=False)
class Reduced:
    """‖Xw − (y − offset)‖² = ‖triangle·w − projected‖² + a constant, with scaled rows."""

    design: Design
    samples: Samples
    triangle: Array  # upper triangular, (at most m, m)
    projected: Array
    axes: Axes | None = None

    @property
    def tolerance(self) -> float:
        """Singular values below this share of the largest are round-off."""
        return 2 * EPSILON * (self.design.count + math.sqrt(self.samples.count))

    def with_offset(self, weights: Array) -> Array:
        """Weights for y, from weights for y − offset."""
        constant = self.design.constant
        return weights if constant is None else weights + self.samples.mean * constant

    def restricted(self, design: Design, terms: Indices) -> "Reduced":
        """The same samples, for a design made of some of the terms."""
        count = len(terms)
        if np.array_equal(terms, np.arange(count)):
            return Reduced(
                design, self.samples, self.triangle[:count, :count], self.projected[:count]
            )
        columns = np.vstack([self.triangle.T[terms], self.projected])
        return Reduced(design, self.samples, *triangulate(columns))


def offset(design: Design, samples: Samples) -> float:
    """What is taken out of the values first, so that no rule for small weights shrinks the mean."""
    return 0.0 if design.constant is None else samples.mean


def triangulate(columns: Array) -> tuple[Array, Array]:
    """R and Qᵀy, from an array whose rows are the m columns of X and then y."""
    triangle = np.asarray(np.linalg.qr(columns.T, mode="r"))[: len(columns) - 1]
    return triangle[:, :-1], triangle[:, -1]


def invert_triangle(triangle: Array) -> Array:
    """By halves: numpy has only a general inverse, which does six times the work."""
    half = len(triangle) // 2
    if half < 16:
        return np.linalg.inv(triangle)
    inverse = np.zeros_like(triangle)
    top = inverse[:half, :half] = invert_triangle(triangle[:half, :half])
    bottom = inverse[half:, half:] = invert_triangle(triangle[half:, half:])
    inverse[:half, half:] = -(top @ triangle[:half, half:]) @ bottom
    return inverse
