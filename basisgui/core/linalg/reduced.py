"""The small triangular problem that any number of samples is reduced to."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Indices, Mask
from basisgui.core.bases.design import Design
from basisgui.core.data.samples import Samples

# A triangle with fewer rows is inverted whole, since halving it would save nothing.
_LEAST_ROWS_TO_HALVE = 32
# With more terms than this, scipy's routines save more time than it takes to import them.
MANY_TERMS = 800
_PANEL = 128


class AxisFactors(NamedTuple):
    """For each axis of a grid: its factors' values F, of shape (factors, points), and Fᵀ = QR."""

    values: list[Array]
    q: list[Array]
    r: list[Array]


class Inverse(NamedTuple):
    """R⁻¹, and a bound from above on R's condition number: ∞ or NaN if there is no inverse."""

    matrix: Array
    condition: float

    @classmethod
    def of(cls, r: Array) -> "Inverse":
        if r.shape[0] < r.shape[1] or not r.diagonal().all():
            return cls(matrix=r, condition=math.inf)
        with np.errstate(over="ignore", invalid="ignore"):
            matrix = invert_triangle(r)
            # The product of the Frobenius norms.
            return cls(matrix=matrix, condition=math.sqrt(np.vdot(r, r) * np.vdot(matrix, matrix)))


@dataclass(eq=False)
class Reduced:
    """A least-squares problem after X = QR, where each row of X and y is divided by its scale.

    ‖Xw − (y − offset)‖² = ‖Rw − Qᵀ(y − offset)‖² + a constant, so Q need not be kept.
    """

    design: Design
    samples: Samples
    # R: upper triangular, with m columns and at most m rows.
    triangle: Array
    # Qᵀ(y − offset).
    projected: Array
    # For a grid that was reduced axis by axis.
    axes: AxisFactors | None = None
    # R's, where earlier samples at the same points have given it already.
    known_inverse: Inverse | None = None

    @property
    def tolerance(self) -> float:
        """The share of the largest singular value below which the others are round-off."""
        return 2 * EPSILON * (self.design.count + math.sqrt(self.samples.count))

    def with_offset(self, weights: Array) -> Array:
        """Return the weights for y, given those for y − offset."""
        constant = self.design.constant
        if constant is None:
            return weights
        return weights + self.samples.mean * constant

    def restricted(self, design: Design, terms: Indices) -> "Reduced":
        """Return the problem for the same samples and a design made of some of the terms."""
        m = len(terms)
        if np.array_equal(terms, np.arange(m)):
            # The leading block of R is the triangle of the leading columns of X.
            triangle = self.triangle[:m, :m]
            projected = self.projected[:m]
        else:
            triangle, projected = triangulate(np.vstack([self.triangle.T[terms], self.projected]))
        return Reduced(design=design, samples=self.samples, triangle=triangle, projected=projected)


def offset(design: Design, samples: Samples) -> float:
    """Return what is subtracted from y first, so that a penalty does not shrink the mean."""
    if design.constant is None:
        return 0.0
    return samples.mean


def triangulate(columns: Array) -> tuple[Array, Array]:
    """Return R and Qᵀy, given an array whose rows are the m columns of X and then y."""
    m = len(columns) - 1
    if min(columns.shape) > MANY_TERMS:
        from scipy.linalg.lapack import dgeqrt

        # This QR halves its panels recursively, which is a third quicker than numpy's.
        augmented = np.triu(dgeqrt(_PANEL, columns.T)[0][:m])
        return augmented[:, :m], augmented[:, m]

    # LAPACK leaves its reflectors below the diagonal, and numpy returns its result transposed.
    packed, _ = np.linalg.qr(columns.T, mode="raw")
    top = packed.T[:m]
    augmented = np.where(_below_diagonal(*top.shape), 0.0, top)
    return augmented[:, :m], augmented[:, m]


@lru_cache(maxsize=4)
def _below_diagonal(rows: int, columns: int) -> Mask:
    """Return the mask that `np.triu` would make anew, at a third of the cost of a small QR."""
    return np.tri(rows, columns, k=-1, dtype=bool)


def invert_triangle(triangle: Array) -> Array:
    """Return the inverse of an upper triangle. numpy's general inverse does six times the work."""
    if len(triangle) < _LEAST_ROWS_TO_HALVE:
        return np.linalg.inv(triangle)
    if len(triangle) > MANY_TERMS:
        from scipy.linalg.lapack import dtrtri

        return dtrtri(triangle)[0]

    # The inverse of [[A, B], [0, C]] is [[A⁻¹, −A⁻¹BC⁻¹], [0, C⁻¹]].
    half = len(triangle) // 2
    a_inverse = invert_triangle(triangle[:half, :half])
    c_inverse = invert_triangle(triangle[half:, half:])
    inverse = np.zeros_like(triangle)
    inverse[:half, :half] = a_inverse
    inverse[half:, half:] = c_inverse
    inverse[:half, half:] = -(a_inverse @ triangle[:half, half:]) @ c_inverse
    return inverse
