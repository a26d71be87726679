"""Turns a polynomial fit into coefficients of powers of the user's own inputs.

The conversion cancels heavily, so float64 weights lose digits in it. For tables of modest size
the weights are first refined against residuals that are computed exactly, in integers.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Refined
from basisgui.core.bases.design import ProductDesign
from basisgui.core.bases.polynomials import ChebyshevPolynomials
from basisgui.core.data.samples import Samples

_REFINEMENTS = 3
# The most products of short integers to spend: about a tenth of a second.
_EXACT_BUDGET = 120_000
# Each term costs as much as so many more samples, for its row of the conversion matrix.
_SAMPLES_PER_TERM = 20
# A product of integers of this many bits takes twice as long as one of short integers.
_LONG_BITS = 1500
# Residuals below this share of the values are what the refinement leaves of an exact fit.
_EXACT_FIT = 1e-25


def to_powers(design: ProductDesign, exact: bool = False) -> Any:
    """Return the (m, m) matrix that takes Chebyshev weights to coefficients of raw powers."""
    number: Any = Fraction if exact else float
    changes = []
    with np.errstate(over="ignore", invalid="ignore"):
        for count, interval in zip(design.shape, design.domain, strict=True):
            # t = scale·x + shift takes the interval to [−1, 1].
            scale = 2 / number(interval.width)
            shift = -1 - scale * number(interval.low)
            changes.append(ChebyshevPolynomials(count).in_powers(scale=scale, shift=shift))
        return design.terms.rewriting(changes)


def refine(design: ProductDesign, samples: Samples, weights: Array, root: Array) -> Refined | None:
    """Return coefficients that are right to the last digits, or None if that would take too long.

    `root`·`root`ᵀ is (XᵀWX)⁻¹. Exact residuals alone stall at 8 digits: XᵀWr must be exact too.
    """
    # Estimate the work, first from the sizes alone and then from the lengths of the integers.
    products = (samples.count + _SAMPLES_PER_TERM * design.count) * max(
        design.count, len(design.shape)
    )
    if products > _EXACT_BUDGET:
        return None
    points = samples.rows(slice(None))
    inputs = [_Rationals.of(x) for x in points.coordinates]
    bits = max(x.bit_length() for x in inputs) * sum(design.shape)
    if products * (1 + (bits / _LONG_BITS) ** 2) > _EXACT_BUDGET:
        return None

    # X = powersᵀ·conversion, and W holds the precisions.
    powers = _raw_powers(inputs, design)
    conversion = _Rationals.of(to_powers(design, exact=True))
    y = _Rationals.of(points.values)
    precisions = _Rationals.of(np.ones(points.count))
    if points.row_scale is not None:
        precisions = _Rationals.of(points.row_scale**-2)

    # w ← w + (XᵀWX)⁻¹·XᵀW(y − Xw), where only the inverse is rounded.
    w = _Rationals.of(weights)
    for _ in range(_REFINEMENTS):
        residuals = y - powers.transposed @ (conversion @ w)
        gradient = conversion.transposed @ (powers @ (precisions * residuals))
        step = root @ (gradient.rounded() @ root)
        w = w - _Rationals.of(-step)
    coefficients = (conversion @ w).rounded()

    # A coefficient smaller than the last step's effect on it is 0, as far as the data can tell.
    with np.errstate(over="ignore", invalid="ignore"):
        uncertainty = np.abs(conversion.rounded()).sum(axis=1) * np.abs(step).max()
    coefficients[np.isfinite(coefficients) & (np.abs(coefficients) <= uncertainty)] = 0

    if np.abs(residuals.rounded()).max() <= _EXACT_FIT * np.abs(points.values).max():
        return Refined(weights=coefficients, squares=0.0)
    squares = (precisions * residuals * residuals).rounded().sum()
    return Refined(weights=coefficients, squares=float(squares))


class _Rationals(NamedTuple):
    """An array of rationals over one denominator, which spares Fraction's gcd at every step."""

    # An array of Python's own integers.
    numerators: Any
    denominator: int

    @classmethod
    def of(cls, numbers: Any) -> "_Rationals":
        """Return the exact values of an array of floats or Fractions."""
        ratios = [number.as_integer_ratio() for number in numbers.ravel().tolist()]
        denominator = math.lcm(*{q for _, q in ratios})
        numerators = np.array([p * (denominator // q) for p, q in ratios], dtype=object)
        return cls(numerators.reshape(numbers.shape), denominator)

    @property
    def transposed(self) -> "_Rationals":
        return _Rationals(self.numerators.T, self.denominator)

    def bit_length(self) -> int:
        """Return the bits in the longest numerator and the denominator together."""
        return int(np.abs(self.numerators).max()).bit_length() + self.denominator.bit_length()

    def __matmul__(self, other: "_Rationals") -> "_Rationals":
        return _Rationals(self.numerators @ other.numerators, self.denominator * other.denominator)

    def __mul__(self, other: "_Rationals") -> "_Rationals":  # type: ignore[override]
        return _Rationals(self.numerators * other.numerators, self.denominator * other.denominator)

    def __sub__(self, other: "_Rationals") -> "_Rationals":
        denominator = math.lcm(self.denominator, other.denominator)
        left = self.numerators * (denominator // self.denominator)
        right = other.numerators * (denominator // other.denominator)
        return _Rationals(left - right, denominator)

    def rounded(self) -> Array:
        """Return the nearest floats, which are infinite where they would overflow."""

        def nearest(numerator: int) -> float:
            try:
                return numerator / self.denominator
            except OverflowError:
                return math.inf if numerator > 0 else -math.inf

        floats = [nearest(numerator) for numerator in self.numerators.flat]
        return np.array(floats).reshape(self.numerators.shape)


def _raw_powers(inputs: list[_Rationals], design: ProductDesign) -> _Rationals:
    """Return every product of powers at every sample, in an array of shape (m, n)."""
    columns = _Rationals(numerators=1, denominator=1)
    for (p, q), count, degrees in zip(inputs, design.shape, design.terms.index.T, strict=True):
        # Write each (p/q)ᵏ over the denominator of the highest power.
        highest = count - 1
        powers = np.array([p**k * q ** (highest - k) for k in range(count)])
        columns = columns * _Rationals(numerators=powers[degrees], denominator=q**highest)
    return columns
