"""Polynomial factors, each set defined by its three-term recurrence."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.factors import Factors
from basisgui.core.formula.expression import Expression, lift
from basisgui.core.text import subscript, superscript


@dataclass
class Polynomials(Factors):
    """p₀ = 1 and pₖ₊₁ = aₖ·t·pₖ − bₖ·pₖ₋₁, where t is 2u − 1 if `centered`, else u."""

    count: int
    centered: bool = True

    @abstractmethod
    def recurrence(self, k: int) -> tuple[float, float]:
        """aₖ and bₖ."""

    def values(self, u: Array) -> Array:
        t = 2 * u - 1 if self.centered else u
        rows = np.empty((self.count, len(u)))
        rows[0] = 1
        scaled, scale = t, 1.0
        for k in range(self.count - 1):
            a, b = self.recurrence(k)
            if a != scale:
                scaled, scale = a * t, a
            row = np.multiply(scaled, rows[k], out=rows[k + 1])
            if b:
                row -= rows[k - 1] if b == 1 else b * rows[k - 1]
        return rows

    def rewritten(self, times_t: Callable[[Any], Any], exact: bool = False) -> Any:
        """Row k holds pₖ's coefficients in another basis of rising degree that starts with 1.

        `times_t` multiplies a polynomial, given by such coefficients, by t.
        """
        number: Any = Fraction if exact else float
        rows = np.zeros((self.count, self.count), dtype=object if exact else float)
        rows[0, 0] = 1
        for k in range(self.count - 1):
            a, b = self.recurrence(k)
            rows[k + 1] = number(a) * times_t(rows[k]) - number(b) * rows[k - 1]
        return rows

    def in_powers(self, scale: Any = 1.0, shift: Any = 0.0) -> Any:
        """Coefficients of powers of x, where t = scale·x + shift; exact if those are Fractions."""
        exact = isinstance(scale, Fraction)
        return self.rewritten(lambda row: scale * raised(row) + shift * row, exact)

    def variable(self, u: Expression) -> Expression:
        return 2 * u - 1 if self.centered else u

    def expressions(self, u: Expression) -> list[Expression]:
        t, rows = self.variable(u), [lift(1)]
        for k in range(self.count - 1):
            a, b = self.recurrence(k)
            rows.append(a * t * rows[k] + -b * rows[k - 1])
        return rows


def raised(coefficients: Any) -> Any:
    """Each coefficient moved one degree up."""
    return np.concatenate([coefficients[:1] * 0, coefficients[:-1]])


class Powers(Polynomials):
    def recurrence(self, k: int) -> tuple[float, float]:
        return 1, 0

    def label(self, index: int, name: str) -> str:
        return "" if index == 0 else name if index == 1 else name + superscript(index)

    def expressions(self, u: Expression) -> list[Expression]:
        t = self.variable(u)
        return [t**k for k in range(self.count)]


class ChebyshevPolynomials(Polynomials):
    def recurrence(self, k: int) -> tuple[float, float]:
        return (2, 1) if k else (1, 0)

    def label(self, index: int, name: str) -> str:
        return f"T{subscript(index)}(2{name}−1)" if index else ""

    def line_powers(self, scale: float, shift: float) -> Array:
        """Row k holds the Chebyshev coefficients of (scale·t + shift)ᵏ."""
        rows = np.zeros((self.count, self.count))
        rows[0, 0] = 1
        for k in range(self.count - 1):
            times_t = np.polynomial.chebyshev.chebmulx(rows[k, : k + 1])
            rows[k + 1, : len(times_t)] = scale * times_t
            rows[k + 1] += shift * rows[k]
        return rows
