"""Factors that are polynomials between breakpoints, as splines and tiles are."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.factors import Factors
from basisgui.core.formula.expression import Expression, Number, apply, lift, product


class Piecewise(Factors):
    """Factors that are each 0 outside a few neighbouring pieces."""

    local = True

    @abstractmethod
    def nearby_values(self, u: Array) -> tuple[Indices, Array]: ...

    def values(self, u: Array) -> Array:
        if not len(u):
            return np.empty((self.count, 0))
        nearby, values = self.nearby_values(u)
        if len(nearby) == self.count:
            return values
        rows = np.zeros((self.count, len(u)))
        rows[nearby] = values
        return rows

    @abstractmethod
    def series(self, weights: Array, u: Expression) -> Expression:
        """Return the weighted sum of the factors, written piece by piece."""

    def compact(self, u: Expression) -> tuple[Array, list[Expression]] | None:
        """Return a matrix and shorter formulas, whose product is the factors; or None."""
        return None

    def expressions(self, u: Expression) -> list[Expression]:
        return [self.series(weights, u) for weights in np.eye(self.count)]


def horner(coefficients: Sequence[Expression], multipliers: Sequence[Expression]) -> Expression:
    """Return c₀ + m₀·(c₁ + m₁·(c₂ + …))."""
    result = coefficients[-1]
    for k in reversed(range(len(coefficients) - 1)):
        pair = (multipliers[k], result)
        if isinstance(result, Number):
            # A number is written first: 2·x.
            pair = (result, multipliers[k])
        result = coefficients[k] + product(pair)
    return result


def by_pieces(position: Expression, coefficients: Array) -> Expression:
    """Return the formula of a piecewise polynomial, whose end pieces continue outside.

    Row i of `coefficients` is the polynomial in (position − i) that holds on [i, i + 1).
    """

    def between(first: int, end: int) -> Expression:
        rows = coefficients[first:end]
        is_constant = (rows == rows[0]).all() and not rows[:, 1:].any()
        if len(rows) == 1 or is_constant:
            return horner([lift(c) for c in rows[0]], [position - first] * len(rows[0]))
        # Choosing by halves keeps the nesting shallow.
        middle = (first + end) // 2
        below = apply("<", position, middle)
        return apply("where", below, between(first, middle), between(middle, end))

    return between(0, len(coefficients))
