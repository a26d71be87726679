"""Factors that are polynomials between breakpoints, as splines and tiles are."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.factors import Factors
from basisgui.core.formula.expression import Expression, Number, apply, lift, product


class Piecewise(Factors):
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
        """The weighted sum of the factors, written piece by piece."""

    def compact(self, u: Expression) -> tuple[Array, list[Expression]] | None:
        """Shorter functions with the same span, and each factor as a row of weights of them."""
        return None

    def expressions(self, u: Expression) -> list[Expression]:
        return [self.series(weights, u) for weights in np.eye(self.count)]


def horner(coefficients: Sequence[Expression], multipliers: Sequence[Expression]) -> Expression:
    """c₀ + m₀·(c₁ + m₁·(c₂ + …))."""
    result = coefficients[-1]
    for k in reversed(range(len(coefficients) - 1)):
        pair = (result, multipliers[k]) if isinstance(result, Number) else (multipliers[k], result)
        result = coefficients[k] + product(pair)
    return result


def by_pieces(position: Expression, coefficients: Array) -> Expression:
    """Row i of `coefficients` is the polynomial in (position − i) that holds on [i, i + 1).

    The end pieces continue outside. Choosing by halves keeps the nesting shallow.
    """

    def between(first: int, end: int) -> Expression:
        rows = coefficients[first:end]
        if len(rows) == 1 or ((rows == rows[0]).all() and not rows[:, 1:].any()):
            return horner([lift(c) for c in rows[0]], [position - first] * len(rows[0]))
        middle = (first + end) // 2
        below = apply("<", position, middle)
        return apply("where", below, between(first, middle), between(middle, end))

    return between(0, len(coefficients))
