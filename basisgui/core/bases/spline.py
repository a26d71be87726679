"""Tensor products of B-splines on evenly spaced, clamped knots."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pydantic import Field

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.basis import ProductBasis
from basisgui.core.bases.piecewise import Piecewise, by_pieces
from basisgui.core.bases.polynomials import Powers
from basisgui.core.bases.terms import Terms, degree_terms
from basisgui.core.data.domain import Interval
from basisgui.core.formula.expression import Expression, apply, lift
from basisgui.core.text import subscript

# Truncated powers are used only while they magnify round-off by no more than this.
_MAX_CANCELLATION = 200


@dataclass
class BSplines(Piecewise):
    """The B-splines of one degree on so many equal intervals of [0, 1]."""

    intervals: int
    degree: int

    def __post_init__(self) -> None:
        self.count = self.intervals + self.degree

    def nearby_values(self, u: Array) -> tuple[Indices, Array]:
        # Find each point's piece, and the powers of its position within that piece.
        position = u * self.intervals
        piece = np.nan_to_num(position).clip(0, self.intervals - 1).astype(np.intp)
        powers = Powers(self.degree + 1, centered=False).values(position - piece)

        first = int(piece.min())
        last = int(piece.max())
        nearby = np.arange(first, last + self.degree + 1)
        table = _cox_de_boor(self.intervals, self.degree)
        if first == last:
            return nearby, table[:, :, first] @ powers

        # On piece i, only B-splines i to i + degree are nonzero. Flat indices are the quickest.
        n = len(u)
        rows = np.zeros((len(nearby), n))
        entries = (piece - first) * n + np.arange(n)
        for j, coefficients in enumerate(table):
            values = np.einsum("kn,kn->n", coefficients.take(piece, axis=1), powers)
            rows.ravel()[j * n :][entries] = values
        return nearby, rows

    def label(self, index: int, name: str) -> str:
        return f"B{subscript(index)}({name})"

    def series(self, weights: Array, u: Expression) -> Expression:
        return by_pieces(self.intervals * u, self.coefficients(weights))

    def compact(self, u: Expression) -> tuple[Array, list[Expression]] | None:
        """Return the middle piece's powers and a truncated power per knot, with their weights.

        They cancel as the degree-th power of the distance, so this is for a few pieces only.
        """
        degree = self.degree
        middle = self.intervals // 2
        if degree == 0 or (self.intervals - middle) ** degree > _MAX_CANCELLATION:
            return None

        # A truncated power's weight is the jump in the leading coefficient at its knot.
        pieces = np.array([self.coefficients(weights) for weights in np.eye(self.count)])
        jumps = np.diff(pieces[:, :, -1], axis=1)
        jumps[:, :middle] *= (-1) ** (degree + 1)

        # Each one starts at its knot, and grows away from the middle piece.
        from_middle = self.intervals * u - middle
        functions = [from_middle**k for k in range(degree + 1)]
        for knot in range(1, self.intervals):
            position = self.intervals * u
            distance = position - knot if knot > middle else lift(knot) - position
            functions.append(apply("max", distance, 0) ** degree)
        return np.hstack([pieces[:, middle], jumps]), functions

    def coefficients(self, weights: Array) -> Array:
        """Return the spline's polynomial on each piece i, as a row of powers of (position − i)."""
        active = np.lib.stride_tricks.sliding_window_view(weights, self.degree + 1)
        return np.einsum("ij,jki->ik", active, _cox_de_boor(self.intervals, self.degree))

    def nearby_coefficients(self) -> Array:
        """Return a row for each piece: such a polynomial for each B-spline on it."""
        by_piece = _cox_de_boor(self.intervals, self.degree).transpose(2, 0, 1)
        return by_piece.reshape(self.intervals, -1)


@lru_cache(maxsize=256)
def _cox_de_boor(intervals: int, degree: int) -> Array:
    """Return c, where c[j, k, i] multiplies (position − i)ᵏ in B-spline i + j on piece i."""
    piece = np.arange(intervals)

    def knot(offset: int) -> Array:
        """Return, for each piece, where the knot so many places on lies from its start."""
        return np.clip(piece + offset, 0, intervals) - piece.astype(float)

    splines = np.zeros((degree + 1, degree + 1, intervals))
    splines[0, 0] = 1
    for d in range(1, degree + 1):
        lower = splines
        splines = np.zeros_like(lower)
        # Each B-spline of degree d − 1 goes into two of degree d, as (right − t) and (t − left).
        for j in range(d):
            left = knot(j + 1 - d)
            right = knot(j + 1)
            share = lower[j] / (right - left)
            t_share = np.roll(share, 1, axis=0)
            splines[j] += right * share - t_share
            splines[j + 1] += t_share - left * share
    return splines


class Spline(ProductBasis):
    family = "spline"
    family_title = "B-spline"
    description = "Smoothly joined polynomial pieces: local, and stable at any order"
    lowest_order = 1
    order_meaning = "The number of pieces along each axis."

    order: int = Field(ge=1)
    degree: int = Field(
        default=3, ge=0, le=7, title="degree", description="The degree of each piece."
    )

    @property
    def prior_cost(self) -> float:
        """A spline of one piece is a polynomial of its degree, and pays the same."""
        return self.order + self.degree - 1

    def term_count(self, dimension: int) -> int:
        return (self.order + self.degree) ** dimension

    def factors(self, interval: Interval, dimension: int) -> BSplines:
        return BSplines(intervals=self.order, degree=self.degree)

    def terms(self, dimension: int) -> Terms:
        index = degree_terms(self.order + self.degree - 1, dimension, tensor=True).index
        return Terms(index=index, constant_count=len(index))
