"""A formula as the target: where it is sampled, and with how much noise."""

import math
from functools import partial
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.domain import Domain, Interval
from basisgui.core.data.observations import Observations
from basisgui.core.data.samples import Grid, Samples, Scatter, on_axes
from basisgui.core.data.variable import variables_over
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Apply, Expression, nodes
from basisgui.core.formula.functions import evaluate, inputs_used
from basisgui.core.formula.notation import READING
from basisgui.core.formula.reading import read_formula
from basisgui.core.frozen import Choices, Frozen
from basisgui.core.limits import MAX_MAGNITUDE, MAX_SAMPLES, check_sample_count
from basisgui.core.progress import steps
from basisgui.core.text import counted

_PLACEMENTS = {"even": "Evenly", "random": "At random", "chebyshev": "Chebyshev"}
Placement = Annotated[str, Choices("placement", lambda: _PLACEMENTS)]
Seed = Annotated[
    int, Field(ge=0, le=2**32 - 1, title="seed", description="The same seed gives the same draw.")
]
_BLOCK = 1 << 16
_HUGE = 1e12


class Range(Frozen):
    low: float = Field(default=0.0, ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)
    high: float = Field(default=1.0, ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if not self.low < self.high:
            raise ValueError(f"A range must rise, but runs from {self.low:g} to {self.high:g}.")
        return self


class FormulaSource(Frozen):
    kind: Literal["formula"] = "formula"
    formula: str
    # Of x, y, …; one is kept for y even while the formula has none.
    ranges: tuple[Range, ...] = Field(default=(Range(), Range()), min_length=2, max_length=2)
    # So many inputs, even if the formula uses fewer.
    least_inputs: int = Field(default=1, ge=1, le=2)
    points: int = Field(
        default=100,
        ge=2,
        le=MAX_SAMPLES,
        title="points",
        description="Points along each axis, both ends included.",
    )
    placement: Placement = Field(
        default="even",
        title="placed",
        description="Chebyshev points crowd toward the ends, which tames high-order polynomials.",
    )
    noise: float = Field(
        default=0.0,
        ge=0,
        le=1e100,
        title="noise",
        description="The standard deviation of Gaussian noise that is added to each sample.",
    )
    seed: Seed = 0

    @model_validator(mode="after")
    def _readable_and_bounded(self) -> Self:
        check_sample_count(self.points**self.dimension)
        return self

    @property
    def tree(self) -> Expression:
        return read_formula(self.formula)

    @property
    def reading(self) -> str:
        return READING.text(self.tree)

    @property
    def dimension(self) -> int:
        return 2 if "y" in inputs_used(self.tree) else self.least_inputs

    @property
    def domain(self) -> Domain:
        return tuple(Interval(span.low, span.high) for span in self.ranges[: self.dimension])

    def retyped(self, formula: str) -> Self:
        """With another formula, and the usual points if gaining an input would make them many."""
        gains_input = "y" in inputs_used(read_formula(formula)) and self.dimension == 1
        return self.but(
            formula=formula, points=100 if gains_input and self.points > 300 else self.points
        )

    def observe(self) -> Observations:
        truth = partial(_values, self.tree)
        samples = self._placed()
        values = samples.values
        lines = max(1, _BLOCK * len(values) // values.size)
        # numpy keeps this older generator's stream fixed, so a seed means the same in any version.
        random = np.random.RandomState(self.seed) if self.noise else None
        for start in steps(range(0, len(values), lines)):
            part = slice(start, start + lines)
            if isinstance(samples, Grid):
                values[part] = truth([samples.coordinates[0][part, None], samples.coordinates[1]])
            else:
                values[part] = truth([x[part] for x in samples.coordinates])
            if random:
                values[part] += self.noise * random.standard_normal(values[part].shape)
        undefined = int(np.isnan(values).sum()) if np.isnan(samples.extremes[0]) else 0
        if undefined == values.size:
            raise InputError(f"The formula is undefined at every point.{self._hint()}")
        note = f"Left out {counted(undefined, 'point')} where the formula is undefined."
        return Observations(
            samples,
            variables_over(self.domain),
            "yz"[self.dimension - 1],
            skipped=undefined,
            notes=(note + self._hint(),) if undefined else (),
            truth=truth,
            formula=self.reading,
            exact=not self.noise,
        )

    def _placed(self) -> Samples:
        """The points, with room for their values."""
        shape = (self.points,) * self.dimension
        if self.placement == "random":
            # A stream of its own, so that the noise does not depend on the placement.
            random, count = np.random.RandomState([self.seed, 1]), self.points**self.dimension
            points = tuple(random.uniform(*span, count) for span in self.domain)
            return Scatter(points if len(points) > 1 else (np.sort(points[0]),), np.empty(count))
        axes = tuple(self._axis(span) for span in self.domain)
        return on_axes(axes, np.empty(shape))

    def _axis(self, span: Interval) -> Array:
        if self.placement == "chebyshev":
            angles = np.linspace(-np.pi / 2, np.pi / 2, self.points)
            axis = span.low + span.width * (1 + np.sin(angles)) / 2
            axis[-1] = span.high
        else:
            axis = np.linspace(*span, self.points)
        # A point meant to be 0.3 must be the 0.3 that is typed, or x > 0.3 would hold there.
        size = max(map(abs, span))
        rounded = axis.round(min(9 - math.floor(math.log10(size)), 22))
        np.copyto(axis, rounded, where=np.abs(rounded - axis) <= 4e-16 * size)
        return axis

    def _hint(self) -> str:
        powers = (n for n in nodes(self.tree) if isinstance(n, Apply) and n.head in ("^", "power"))
        exponents = (power.arguments[1] for power in powers)
        if any(not inputs_used(e) and float(evaluate(e, {})) % 1 for e in exponents):
            return " A negative number has no fractional power; for a cube root use cbrt(x)."
        return ""


def _values(tree: Expression, coordinates: Coordinates) -> Array:
    """NaN wherever the formula is undefined or infinite, or would be but for rounding."""
    values = evaluate(tree, dict(zip("xy", coordinates, strict=False)))
    poles = np.abs(values) > _HUGE
    if poles.any():
        # tan(π/2) is 1.6e16, and something quite else a few last digits away.
        nudges = zip("xy", coordinates, (1 + 8e-15, 1 + 4e-15), strict=False)
        nudged = {name: x * nudge for name, x, nudge in nudges}
        poles &= np.isinf(values) | (np.abs(evaluate(tree, nudged)) < np.abs(values) / 2)
    return np.where(poles, np.nan, values)
