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

_ROUNDS = 3
# Products of big integers, each counted by its length: about a tenth of a second.
_EXACT_BUDGET = 120_000


def to_powers(design: ProductDesign, exact: bool = False) -> Any:
    """The (m, m) matrix that takes Chebyshev weights to coefficients of raw powers."""
    number: Any = Fraction if exact else float
    matrix: Any = 1
    with np.errstate(over="ignore", invalid="ignore"):
        for size, span, i in zip(design.shape, design.domain, design.terms.index.T, strict=True):
            scale = 2 / number(span.width)
            line = ChebyshevPolynomials(size).in_powers(scale, -1 - scale * number(span.low))
            matrix = matrix * line[i][:, i].T
    return matrix


def refine(design: ProductDesign, samples: Samples, weights: Array, root: Array) -> Refined | None:
    """Coefficients right to the last digits, or None if that would take too long.

    `root`·`root`ᵀ is (XᵀX)⁻¹. Exact residuals alone stall at 8 digits: Xᵀr must be exact too.
    """
    if (samples.count + 20 * design.count) * design.count > _EXACT_BUDGET:
        return None
    points = samples.rows(slice(None))
    inputs = [_Exact.of(x) for x in points.coordinates]
    bits = max(int(np.abs(x.tops).max()).bit_length() + x.bottom.bit_length() for x in inputs)
    length = 1 + (bits * sum(design.shape) / 1500) ** 2
    if (samples.count + 20 * design.count) * design.count * length > _EXACT_BUDGET:
        return None
    powers = _raw_powers(inputs, design)
    convert = _Exact.of(to_powers(design, exact=True))
    values = _Exact.of(points.values)
    scale = points.row_scale
    precisions = _Exact.of(np.ones(points.count) if scale is None else scale**-2)
    exact_weights, step = _Exact.of(weights), np.zeros_like(weights)
    for _ in range(_ROUNDS):
        residuals = values - powers.transposed @ (convert @ exact_weights)
        gradient = convert.transposed @ (powers @ (precisions * residuals))
        step = root @ (gradient.rounded() @ root)
        exact_weights = exact_weights - _Exact.of(-step)
    coefficients = (convert @ exact_weights).rounded()
    # What the last step could still have moved is zero as far as the data can tell.
    with np.errstate(over="ignore", invalid="ignore"):
        doubt = np.abs(convert.rounded()).sum(axis=1) * np.abs(step).max()
    coefficients[np.isfinite(coefficients) & (np.abs(coefficients) <= doubt)] = 0
    squares = float((precisions * residuals * residuals).rounded().sum())
    exact = np.abs(residuals.rounded()).max() <= 1e-25 * np.abs(points.values).max()
    return Refined(coefficients, 0.0 if exact else squares)


class _Exact(NamedTuple):
    """Rationals over one denominator, which spares Fraction's gcd at every operation."""

    tops: Any
    bottom: int

    @classmethod
    def of(cls, numbers: Any) -> "_Exact":
        ratios = [number.as_integer_ratio() for number in numbers.ravel().tolist()]
        bottom = math.lcm(*{ratio[1] for ratio in ratios})
        tops = np.array([top * (bottom // own) for top, own in ratios], dtype=object)
        return cls(tops.reshape(numbers.shape), bottom)

    @property
    def transposed(self) -> "_Exact":
        return _Exact(self.tops.T, self.bottom)

    def __matmul__(self, other: "_Exact") -> "_Exact":
        return _Exact(self.tops @ other.tops, self.bottom * other.bottom)

    def __mul__(self, other: "_Exact") -> "_Exact":  # type: ignore[override]
        return _Exact(self.tops * other.tops, self.bottom * other.bottom)

    def __sub__(self, other: "_Exact") -> "_Exact":
        bottom = math.lcm(self.bottom, other.bottom)
        tops = self.tops * (bottom // self.bottom) - other.tops * (bottom // other.bottom)
        return _Exact(tops, bottom)

    def rounded(self) -> Array:
        def nearest(top: int) -> float:
            try:
                return top / self.bottom
            except OverflowError:
                return math.inf if top > 0 else -math.inf

        return np.array([nearest(top) for top in self.tops.flat]).reshape(self.tops.shape)


def _raw_powers(inputs: list[_Exact], design: ProductDesign) -> _Exact:
    """Shape (m, n)."""
    columns = _Exact(1, 1)
    for x, size, degrees in zip(inputs, design.shape, design.terms.index.T, strict=True):
        table = np.array([x.tops**k * x.bottom ** (size - 1 - k) for k in range(size)])
        columns = columns * _Exact(table[degrees], x.bottom ** (size - 1))
    return columns
