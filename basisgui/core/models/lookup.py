"""Splines of many pieces as formulas that look their coefficients up in a table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.piecewise import horner
from basisgui.core.bases.spline import BSplines
from basisgui.core.formula.expression import Expression, Table, Whole, apply, total

# A spline of fewer pieces reads better as one formula.
LEAST_PIECES = 4


class NamedFormula(NamedTuple):
    """A formula, with names for some of its parts."""

    value: Expression
    # The parts that are worth a variable, such as the number of the piece.
    names: dict[Expression, str]


def even_pieces(splines: BSplines, weights: Array, u: Expression) -> NamedFormula:
    """Return a spline in one input, from a table with a row of coefficients for each piece."""
    piece, offset, names = _located(splines, u, names="pis")
    table = Table("pieces", splines.coefficients(weights))
    return NamedFormula(_polynomial(table, piece, range(splines.degree + 1), offset), names)


def uneven_pieces(x: Expression, starts: Array, coefficients: Array) -> NamedFormula:
    """Return the polynomials in x − start, each of which holds from its start to the next.

    The first one holds everywhere before the second.
    """
    table = Table("pieces", np.column_stack([starts, coefficients]))
    piece = apply("search", table, x)
    offset = x - apply("entry", table, piece, Whole(0))
    columns = range(1, table.values.shape[1])
    return NamedFormula(_polynomial(table, piece, columns, offset), {piece: "i", offset: "s"})


def patches(
    factors: Sequence[BSplines], weights: Array, variables: Sequence[Expression]
) -> NamedFormula:
    """Return a spline in two inputs: the few B-splines at a point, times their weights."""
    names: dict[Expression, str] = {}
    pieces = []
    nearby = []
    for splines, u, letters in zip(factors, variables, ("pis", "qjt"), strict=True):
        piece, offset, located = _located(splines, u, names=letters)
        size = splines.degree + 1
        table = Table(f"bsplines_{letters[1]}", splines.nearby_coefficients())
        columns = [range(k * size, (k + 1) * size) for k in range(size)]
        nearby.append([_polynomial(table, piece, each, offset) for each in columns])
        pieces.append(piece)
        names |= located

    table = Table("weights", weights)
    rows = []
    for a, along_x in enumerate(nearby[0]):
        row = total(
            apply("entry", table, pieces[0] + Whole(a), pieces[1] + Whole(b)) * along_y
            for b, along_y in enumerate(nearby[1])
        )
        rows.append(along_x * row)
    return NamedFormula(total(rows), names)


def _located(
    splines: BSplines, u: Expression, names: str
) -> tuple[Expression, Expression, dict[Expression, str]]:
    """Return the number of the piece, the position within it, and names for the steps there."""
    position = splines.intervals * u
    piece = apply("index", position, splines.intervals - 1)
    offset = position - piece
    return piece, offset, dict(zip((position, piece, offset), names, strict=True))


def _polynomial(table: Table, row: Expression, columns: range, offset: Expression) -> Expression:
    coefficients = [apply("entry", table, row, Whole(column)) for column in columns]
    return horner(coefficients, [offset] * len(columns))
