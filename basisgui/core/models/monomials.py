"""Polynomials in any number of inputs, held term by term and never as an array over all inputs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.piecewise import horner
from basisgui.core.formula.expression import Expression, lift, product, total

# A product of one factor per input, as rising pairs of an input and its degree, if that is not 0.
Monomial = tuple[tuple[int, int], ...]
# The coefficient of each product.
Polynomial = dict[Monomial, float]


def in_other_factors(degrees: Indices, weights: Array, changes: Sequence[Array]) -> Polynomial:
    """Return a weighted sum of products of factors, as one of products of other factors.

    Term j has the factor degrees[j, a] of input a. Row k of changes[a] holds factor k of that input
    in its new factors, of which the first is 1, as the first old one is.
    """
    polynomial: Polynomial = {}
    for row, weight in zip(degrees.tolist(), weights.tolist(), strict=True):
        polynomial[tuple((axis, degree) for axis, degree in enumerate(row) if degree)] = weight

    for axis, change in enumerate(changes):
        # Terms that agree in all other inputs are one series in this input.
        series: dict[Monomial, Array] = {}
        for monomial in [monomial for monomial in polynomial if axis in dict(monomial)]:
            others = tuple(pair for pair in monomial if pair[0] != axis)
            coefficients = series.setdefault(others, np.zeros(len(change)))
            coefficients[dict(monomial)[axis]] = polynomial[monomial]
        for others, coefficients in series.items():
            coefficients[0] = polynomial.get(others, 0.0)
            for degree, coefficient in enumerate((coefficients @ change).tolist()):
                monomial = tuple(sorted([*others, (axis, degree)])) if degree else others
                if coefficient != 0 or monomial in polynomial:
                    polynomial[monomial] = coefficient
    return polynomial


def sum_of_powers(polynomial: Polynomial, variables: Sequence[Expression]) -> Expression:
    """Return the sum of each coefficient times its powers of the variables."""
    return total(
        coefficient * product(variables[axis] ** degree for axis, degree in monomial)
        for monomial, coefficient in polynomial.items()
    )


def horner_scheme(polynomial: Polynomial, variables: Sequence[Expression]) -> Expression:
    """Return Horner's scheme, which steps over missing powers: x·(a + x²·(b + x²·c))."""

    @cache
    def power(axis: int, exponent: int) -> Expression:
        return variables[axis] ** exponent

    return _nested(polynomial, len(variables), lambda axis, low, high: power(axis, high - low))


def newton_scheme(
    polynomial: Polynomial, multipliers: Sequence[Sequence[Expression]]
) -> Expression:
    """Return the like scheme where factor k + 1 of input a is its factor k·multipliers[a][k]."""
    return _nested(
        polynomial, len(multipliers), lambda axis, low, high: product(multipliers[axis][low:high])
    )


def _nested(
    polynomial: Polynomial, dimension: int, step: Callable[[int, int, int], Expression]
) -> Expression:
    """Return a scheme in the first input, whose coefficients are such schemes in the rest.

    `step` gives the multiplier that leads from one degree of an input to a higher one.
    """
    parts = {monomial: lift(value) for monomial, value in polynomial.items() if value != 0}
    # From the last input back, each series in that input becomes a coefficient for those before.
    for axis in reversed(range(dimension)):
        series: dict[Monomial, dict[int, Expression]] = defaultdict(dict)
        for monomial in [monomial for monomial in parts if monomial and monomial[-1][0] == axis]:
            _, degree = monomial[-1]
            series[monomial[:-1]][degree] = parts.pop(monomial)
        for earlier, by_degree in series.items():
            by_degree[0] = parts.get(earlier, lift(0))
            degrees = sorted(by_degree)
            multipliers = [step(axis, low, high) for low, high in pairwise(degrees)]
            parts[earlier] = horner([by_degree[k] for k in degrees], multipliers)
    return parts.get((), lift(0))
