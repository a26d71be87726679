"""Natural cubic splines, each given by its values at the knots."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.edges import Edges


@dataclass(frozen=True, eq=False)
class NaturalSplines:
    """Term j is 1 at knot j and 0 at the others. Beyond two of them it follows its tangent."""

    knots: Array
    # The positions of the knots from which it goes straight on, if those are not the end knots.
    first: int = 0
    last: int = -1

    @cached_property
    def pieces(self) -> Array:
        """[k, i, j]: on piece i, term j's coefficient of (u − start of the piece)ᵏ.

        Piece i ends at knot i. The first has no start, and is measured from its end.
        """
        count = len(self.knots)
        h = np.diff(self.knots)
        values = np.eye(count)
        slopes = (values[1:] - values[:-1]) / h[:, None]

        # The second derivatives at the knots follow from the continuity of the first.
        coupling = np.diag((h[:-1] + h[1:]) / 3)
        coupling.flat[1 :: count - 1] = coupling.flat[count - 2 :: count - 1] = h[1:-1] / 6
        bends = np.zeros((count, count))
        bends[1:-1] = np.linalg.solve(coupling, slopes[1:] - slopes[:-1])

        pieces = np.zeros((4, count + 1, count))
        pieces[0, 1:] = values
        pieces[1, 1:-1] = slopes - h[:, None] * (2 * bends[:-1] + bends[1:]) / 6
        pieces[1, -1] = slopes[-1] + h[-1] * bends[-2] / 6
        pieces[2, 1:] = bends / 2
        pieces[3, 1:-1] = (bends[1:] - bends[:-1]) / (6 * h[:, None])

        # Each piece starts with the value and the slope at its knot, which give the tangents.
        first, last = self.first, self.last % count
        starts = self.knots[np.maximum(np.arange(count + 1) - 1, 0), None]
        for knot, beyond in ((first, slice(first + 1)), (last, slice(last + 1, None))):
            value, slope = pieces[:2, knot + 1].copy()
            pieces[0, beyond] = value + (starts[beyond] - self.knots[knot]) * slope
            pieces[1, beyond], pieces[2:, beyond] = slope, 0
        return pieces

    def rows(self, u: Array) -> Array:
        """Every term at every point, shape (n, knots)."""
        return self.polynomials_at(self.pieces, u)

    def at(self, values: Array, u: Array) -> Array:
        """The spline through these values at the knots, at each point."""
        return self.polynomials_at(self.pieces @ values, u)

    def second_derivative(self, values: Array, u: Array) -> Array:
        return np.interp(u, self.knots, 2 * self.pieces[2, 1:] @ values)

    def polynomials_at(self, coefficients: Array, u: Array) -> Array:
        """At each point, the polynomials of its piece; `coefficients` is laid out as `pieces`."""
        piece = self._edges.passed(u)
        offset = u - self.knots.take(piece - 1, mode="clip")
        if coefficients.ndim > 2:
            offset = offset[:, None]
        # Horner's scheme.
        result = coefficients[-1].take(piece, axis=0)
        for of_power in coefficients[-2::-1]:
            result *= offset
            result += of_power.take(piece, axis=0)
        return result

    @cached_property
    def _edges(self) -> Edges:
        return Edges(self.knots)
