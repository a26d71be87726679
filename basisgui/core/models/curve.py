"""A smooth curve in one input: a natural cubic spline, and the harmonics of any period."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, product

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.natural import NaturalSplines
from basisgui.core.bases.piecewise import horner
from basisgui.core.data.domain import Domain, Interval, input_names
from basisgui.core.formula.expression import PI, Expression, apply, lift, total
from basisgui.core.models.lookup import NamedFormula, uneven_pieces
from basisgui.core.models.model import ClosedForm, Model, Style
from basisgui.core.text import shortest

# An input whose range is further than so many powers of ten from 1 is scaled in a formula.
_MOST_DECADES = 6
# Variances at fewer points than this are quicker without a table of the pieces.
_POINTS_FOR_A_TABLE = 1024


@dataclass(frozen=True)
class Seasons:
    """The cosine and sine of each of the first harmonics of a period, with phase 0 at x = 0."""

    period: float = 1.0
    harmonics: int = 0

    def terms(self, x: Array) -> Iterator[Array]:
        """Each term in turn, at every point."""
        if not self.harmonics:
            return
        # The remainder keeps timestamps exact.
        wave = first = np.exp(2j * np.pi * (np.fmod(x, self.period) / self.period))
        for _ in range(self.harmonics):
            yield from (wave.real, wave.imag)
            wave = wave * first

    def labels(self, name: str) -> list[str]:
        angles = (
            f"{2 * k}π{name}/{shortest(self.period)}".removesuffix("/1")
            for k in range(1, self.harmonics + 1)
        )
        return [f"{wave}({angle})" for angle in angles for wave in ("cos", "sin")]

    def expressions(self, x: Expression) -> list[Expression]:
        turns = x / self.period
        angles = (2 * k * PI * turns for k in range(1, self.harmonics + 1))
        return [apply(wave, angle) for angle in angles for wave in ("cos", "sin")]


@dataclass(frozen=True, eq=False)
class CurveModel(Model):
    domain: Domain
    # The one input that the curve depends on, and the range of it that the splines see as [0, 1].
    axis: int
    span: Interval
    splines: NaturalSplines
    seasons: Seasons
    # The spline's value at each knot, then the weights of the seasons.
    coefficients: Array

    def units(self, points: Coordinates) -> Array:
        """The points as the splines see them."""
        return self.span.unit(points[self.axis])

    def at(self, points: Coordinates) -> Array:
        x = points[self.axis]
        at_knots, seasonal = np.split(self.coefficients, [len(self.splines.knots)])
        values = self.splines.at(at_knots, self.units(points))
        for weight, term in zip(seasonal, self.seasons.terms(x), strict=True):
            values += weight * term
        return values

    def gradient(self, points: Coordinates) -> Array:
        x = points[self.axis]
        return np.vstack([self.splines.rows(self.units(points)).T, *self.seasons.terms(x)])

    def change(self, step: Array, points: Coordinates) -> Array:
        return replace(self, coefficients=step).at(points)

    def variance_function(self, covariance_root: Array) -> Callable[[Coordinates], Array]:
        """On each piece the variance is a polynomial, which spares a product with every knot."""
        directly = super().variance_function(covariance_root)
        at_knots, seasonal = np.split(covariance_root, [len(self.splines.knots)])

        @cache
        def by_piece() -> tuple[Array, Array]:
            """The coefficients of the spline's variance, and of its covariance with each season."""
            cubics = self.splines.pieces @ at_knots
            sextics = np.zeros((7, cubics.shape[1]))
            for j, k in product(range(4), repeat=2):
                sextics[j + k] += np.einsum("ir,ir->i", cubics[j], cubics[k])
            return sextics, cubics @ seasonal.T

        def variances(points: Coordinates) -> Array:
            x = points[self.axis]
            if len(x) < _POINTS_FOR_A_TABLE:
                return directly(points)
            sextics, crossed = by_piece()
            u = self.units(points)
            total = self.splines.polynomials_at(sextics, u)
            if self.seasons.harmonics:
                terms = np.column_stack(list(self.seasons.terms(x)))
                others = 2 * self.splines.polynomials_at(crossed, u) + terms @ (
                    seasonal @ seasonal.T
                )
                total += np.einsum("nh,nh->n", terms, others)
            return np.maximum(total, 0)

        return variances

    def expression(self, inputs: Sequence[Expression], style: Style) -> ClosedForm:
        x = inputs[self.axis]
        at_knots, seasonal = np.split(self.coefficients, [len(self.splines.knots)])
        # The cubes of a very large or small input would overflow, first of all in single precision.
        decades = round(math.log10(self.span.width))
        scale = float(f"1e{decades}") if abs(decades) > _MOST_DECADES else 1.0
        per_unit = (self.span.width / scale) ** -np.arange(4.0)
        pieces = (self.splines.pieces @ at_knots).T * per_unit
        scaled, knots = x / scale, (self._knots / scale).tolist()
        if style.brief:
            spline = NamedFormula(_truncated_powers(scaled, knots, pieces), names={})
        else:
            spline = uneven_pieces(scaled, starts=np.array([knots[0], *knots]), coefficients=pieces)
        waves = zip(seasonal.tolist(), self.seasons.expressions(x), strict=True)
        value = total([spline.value, *(w * wave for w, wave in waves)])
        return ClosedForm(dimension=len(inputs), value=value, features=[], names=spline.names)

    @property
    def labels(self) -> list[str]:
        # Enough digits to tell the closest knots apart.
        closest = float(np.diff(self.splines.knots).min()) * self.span.width
        digits = 2 + math.ceil(math.log10(np.abs(self._knots).max() / closest))
        name = input_names(len(self.domain))[self.axis]
        at_knots = [f"s({name} = {knot:.{digits}g})" for knot in self._knots]
        return at_knots + self.seasons.labels(name)

    @property
    def weights(self) -> Array:
        return self.coefficients.copy()

    @property
    def term_count(self) -> int:
        return len(self.coefficients)

    @property
    def scaling(self) -> str:
        low, high = self._knots[[self.splines.first, self.splines.last]]
        return (
            "s is the natural cubic spline through these values, "
            f"and follows its tangent below {low:.6g} and above {high:.6g}"
        )

    @property
    def _knots(self) -> Array:
        """In the input's units."""
        return self.span.low + self.span.width * self.splines.knots


def _truncated_powers(x: Expression, knots: list[float], pieces: Array) -> Expression:
    """The middle piece, and a cube for each knot on either side: a third as long as by pieces."""
    middle = len(pieces) // 2
    parts = [horner([lift(c) for c in pieces[middle]], [x - knots[middle - 1]] * 3)]
    for i, (left, right) in enumerate(pairwise(pieces[:, 3].tolist())):
        beyond = apply("max", x - knots[i] if i >= middle else lift(knots[i]) - x, 0)
        parts.append((right - left) * beyond**3)
        # Where the spline goes straight on, its curvature ends at once.
        if i >= middle and left and not right:
            parts.append(-(pieces[i, 2] + 3 * left * (knots[i] - knots[i - 1])).item() * beyond**2)
        if i < middle and right and not left:
            parts.append(-pieces[i + 1, 2].item() * beyond**2)
    return total(parts)
