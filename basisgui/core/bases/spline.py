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


@dataclass
class BSplines(Piecewise):
    intervals: int
    degree: int

    def __post_init__(self) -> None:
        self.count = self.intervals + self.degree

    def nearby_values(self, u: Array) -> tuple[Indices, Array]:
        position = u * self.intervals
        piece = np.nan_to_num(position).clip(0, self.intervals - 1).astype(np.intp)
        first, last = int(piece.min()), int(piece.max())
        powers = Powers(self.degree + 1, centered=False).values(position - piece)
        table, nearby = (
            _pieces(self.intervals, self.degree),
            np.arange(first, last + self.degree + 1),
        )
        if first == last:
            return nearby, table[:, :, first] @ powers
        rows = np.zeros((len(nearby), len(u)))
        entries = (piece - first) * len(u) + np.arange(len(u))
        for offset, coefficients in enumerate(table):
            value = np.einsum("kn,kn->n", coefficients.take(piece, axis=1), powers)
            rows.ravel()[offset * len(u) :][entries] = value
        return nearby, rows

    def label(self, index: int, name: str) -> str:
        return f"B{subscript(index)}({name})"

    def series(self, weights: Array, u: Expression) -> Expression:
        return by_pieces(self.intervals * u, self._coefficients(weights))

    def compact(self, u: Expression) -> tuple[Array, list[Expression]] | None:
        """The middle piece's polynomial, and a truncated power for each knot on either side.

        They cancel as the degree-th power of the distance, so this is for a few pieces only.
        """
        degree, middle = self.degree, self.intervals // 2
        if not degree or (self.intervals - middle) ** degree > 200:
            return None
        pieces = np.array([self._coefficients(weights) for weights in np.eye(self.count)])
        jumps, position = np.diff(pieces[:, :, -1], axis=1), self.intervals * u - middle
        jumps[:, :middle] *= (-1) ** (degree + 1)
        functions = [position**k for k in range(degree + 1)]
        for knot in range(1, self.intervals):
            beyond = self.intervals * u - knot if knot > middle else lift(knot) - self.intervals * u
            functions.append(apply("max", beyond, 0) ** degree)
        return np.hstack([pieces[:, middle], jumps]), functions

    def _coefficients(self, weights: Array) -> Array:
        """Per piece, those of the powers of the position within it."""
        active = np.lib.stride_tricks.sliding_window_view(weights, self.degree + 1)
        return np.einsum("io,oki->ik", active, _pieces(self.intervals, self.degree))


@lru_cache(maxsize=256)
def _pieces(intervals: int, degree: int) -> Array:
    """[o, k, i]: on piece i, the coefficient of (position − i)ᵏ in B-spline i + o (Cox–de Boor)."""
    piece = np.arange(intervals)

    def knot(offset: int) -> Array:
        return np.clip(piece + offset, 0, intervals) - piece.astype(float)

    splines = np.zeros((degree + 1, degree + 1, intervals))
    splines[0, 0] = 1
    for level in range(1, degree + 1):
        lower, splines = splines, np.zeros_like(splines)
        for o in range(level):
            left, right = knot(o + 1 - level), knot(o + 1)
            share = lower[o] / (right - left)
            raised = np.roll(share, 1, axis=0)
            splines[o] += right * share - raised
            splines[o + 1] += raised - left * share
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

    def term_count(self, dimension: int) -> int:
        return (self.order + self.degree) ** dimension

    def factors(self, interval: Interval, dimension: int) -> BSplines:
        return BSplines(self.order, self.degree)

    def terms(self, dimension: int) -> Terms:
        index = degree_terms(self.order + self.degree - 1, dimension, True).index
        return Terms(index, unity=len(index))
