"""Polynomial factors, each set defined by its three-term recurrence."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.factors import Factors
from basisgui.core.formula.expression import Expression, lift
from basisgui.core.text import subscript, superscript

Value = TypeVar("Value", Array, Expression)


@dataclass
class Polynomials(Factors):
    """p₀ = 1 and pₖ₊₁ = aₖ·t·pₖ − bₖ·pₖ₋₁, where t is 2u − 1 if `centered`, else u."""

    count: int
    centered: bool = True

    @abstractmethod
    def recurrence(self, k: int) -> tuple[float, float]:
        """Return aₖ and bₖ."""

    def values(self, u: Array) -> Array:
        t = self.variable(u)
        p = np.empty((self.count, len(u)))
        p[0] = 1
        # Most recurrences have the same a at each step, so a·t is kept.
        last_a = 1.0
        a_t = t
        for k in range(self.count - 1):
            a, b = self.recurrence(k)
            if a != last_a:
                last_a = a
                a_t = a * t
            p_next = np.multiply(a_t, p[k], out=p[k + 1])
            if b == 1:
                p_next -= p[k - 1]
            elif b != 0:
                p_next -= b * p[k - 1]
        return p

    def rewritten(self, times_t: Callable[[Any], Any], exact: bool = False) -> Any:
        """Return a matrix whose row k holds the coefficients of pₖ in another basis.

        That basis starts with 1 and rises in degree. `times_t` multiplies a polynomial, given by
        such coefficients, by t. With `exact`, the entries are Fractions.
        """
        number: Any = float
        p = np.zeros((self.count, self.count))
        if exact:
            number = Fraction
            p = np.zeros(p.shape, dtype=object)
        p[0, 0] = 1
        for k in range(self.count - 1):
            a, b = self.recurrence(k)
            p[k + 1] = number(a) * times_t(p[k]) - number(b) * p[k - 1]
        return p

    def in_powers(self, scale: Any = 1.0, shift: Any = 0.0) -> Any:
        """Return a matrix whose row k holds pₖ in powers of x, where t = scale·x + shift.

        It is exact if `scale` and `shift` are Fractions.
        """
        return self.rewritten(
            times_t=lambda p: scale * raised(p) + shift * p, exact=isinstance(scale, Fraction)
        )

    def variable(self, u: Value) -> Value:
        """Return t, as numbers or as a formula."""
        if self.centered:
            return 2 * u - 1
        return u

    def expressions(self, u: Expression) -> list[Expression]:
        t = self.variable(u)
        p = [lift(1)]
        for k in range(self.count - 1):
            a, b = self.recurrence(k)
            p.append(a * t * p[k] + -b * p[k - 1])
        return p


def raised(coefficients: Any) -> Any:
    """Return the coefficients moved one degree up, without the last of them."""
    return np.concatenate([coefficients[:1] * 0, coefficients[:-1]])


class Powers(Polynomials):
    """1, t, t², …"""

    def recurrence(self, k: int) -> tuple[float, float]:
        return 1, 0

    def label(self, index: int, name: str) -> str:
        if index == 0:
            return ""
        if index == 1:
            return name
        return name + superscript(index)

    def expressions(self, u: Expression) -> list[Expression]:
        t = self.variable(u)
        return [t**k for k in range(self.count)]


class ChebyshevPolynomials(Polynomials):
    """T₀ = 1, T₁ = t and Tₖ₊₁ = 2t·Tₖ − Tₖ₋₁."""

    def recurrence(self, k: int) -> tuple[float, float]:
        if k == 0:
            return 1, 0
        return 2, 1

    def label(self, index: int, name: str) -> str:
        if index == 0:
            return ""
        return f"T{subscript(index)}(2{name}−1)"

    def line_powers(self, scale: float, shift: float) -> Array:
        """Return a matrix whose row k holds the Chebyshev coefficients of (scale·t + shift)ᵏ."""
        rows = np.zeros((self.count, self.count))
        rows[0, 0] = 1
        for k in range(self.count - 1):
            times_t = np.polynomial.chebyshev.chebmulx(rows[k, : k + 1])
            rows[k + 1, : len(times_t)] = scale * times_t
            rows[k + 1] += shift * rows[k]
        return rows
