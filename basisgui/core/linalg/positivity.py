"""Proves that a polynomial is positive all over a box."""

import itertools
from fractions import Fraction

import numpy as np
from numpy.polynomial import chebyshev, polynomial

from basisgui.core.arrays import Array
from basisgui.core.data.domain import Interval

# Beyond these a polynomial is too near a zero to tell.
_MOST_HALVINGS = 50
_MOST_BOXES = 4_000


def prove_positive(coefficients: Array) -> Array | None:
    """Return the centres of boxes on each of which the polynomial is proved positive, or None.

    `coefficients` has an axis per input, and is for Chebyshev polynomials of 2u − 1. No such
    polynomial exceeds 1 in size, so a series is positive where its constant outweighs the rest. The
    box is halved until that holds twice over on every piece. The pieces are therefore smallest
    where the polynomial dips, and its value at a centre is within a factor 2 of its least there.
    """
    dimension = coefficients.ndim
    round_off = 4 * len(coefficients) * np.finfo(float).eps * np.abs(coefficients).sum()
    halves = _onto_halves(len(coefficients))
    sides = np.array(list(itertools.product((-1, 1), repeat=dimension)))

    series = coefficients[None]
    centres = np.full((1, dimension), 0.5)
    proved = []
    for halving in range(_MOST_HALVINGS):
        flat = series.reshape(len(series), -1)
        constant, rest = flat[:, 0], np.abs(flat[:, 1:]).sum(axis=1)
        # The constant is a mean of the values, so one that is not positive disproves.
        if not (constant > round_off).all() or len(series) > _MOST_BOXES:
            return None
        is_proved = constant > 2 * rest + round_off
        proved.append(centres[is_proved])
        if is_proved.all():
            return np.concatenate(proved)

        # Halve the other boxes along every axis, and rewrite the series on each piece.
        series = series[~is_proved]
        for axis in range(1, dimension + 1):
            along = np.moveaxis(series, axis, -1)
            pieces = np.stack([np.moveaxis(along @ half, -1, axis) for half in halves], axis=1)
            series = pieces.reshape(-1, *coefficients.shape)
        offsets = sides * 0.5 ** (halving + 2)
        centres = (centres[~is_proved, None] + offsets).reshape(-1, dimension)
    return None


def is_positive_on(interval: Interval, coefficients: Array) -> bool:
    """Return whether a sum of powers is positive on an interval, by Sturm's theorem."""
    series = polynomial.polytrim(np.array([Fraction(c) for c in coefficients.tolist()]))
    sequence = [series, polynomial.polyder(series)]
    while len(sequence[-1]) > 1:
        sequence.append(-polynomial.polydiv(*sequence[-2:])[1])

    # The sequence loses one change of sign at each root.
    changes = []
    for end in map(Fraction, interval):
        values = [polynomial.polyval(end, each) for each in sequence]
        if values[0] <= 0:
            return False
        changes.append(np.count_nonzero(np.diff([value > 0 for value in values if value])))
    return bool(changes[0] == changes[1])


def _onto_halves(count: int) -> list[Array]:
    """For the lower and the upper half of [−1, 1]: row k is Tₖ as a series on that half."""
    nodes = chebyshev.chebpts1(count)
    at_nodes = chebyshev.chebvander(nodes, count - 1)
    on_halves = [chebyshev.chebvander((nodes + side) / 2, count - 1) for side in (-1, 1)]
    return [np.linalg.solve(at_nodes, values).T for values in on_halves]
