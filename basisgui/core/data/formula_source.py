"""A formula as the target: where it is sampled, and with how much noise."""

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.domain import ROUNDING, Domain, Interval
from basisgui.core.data.observations import Observations
from basisgui.core.data.samples import Grid, Samples, Scatter, on_axes
from basisgui.core.data.spread import in_domain, spread_points
from basisgui.core.data.variable import variables_over
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Apply, Expression, nodes
from basisgui.core.formula.functions import evaluate, inputs_used
from basisgui.core.formula.notation import READING
from basisgui.core.formula.reading import LETTERS, NUMBERED, read_target
from basisgui.core.frozen import Choices, Frozen
from basisgui.core.limits import MAX_INPUTS, MAX_MAGNITUDE, MAX_SAMPLES, check_sample_count
from basisgui.core.progress import steps
from basisgui.core.text import counted

_PLACEMENTS = {"even": "Evenly", "random": "At random", "chebyshev": "Chebyshev"}
Placement = Annotated[str, Choices("placement", lambda: _PLACEMENTS)]
Seed = Annotated[
    int, Field(ge=0, le=2**32 - 1, title="seed", description="The same seed gives the same draw.")
]
_DEFAULT_POINTS = 100
# Enough for a cubic in 20 inputs.
_DEFAULT_SAMPLES = 2000
# More points than this along each of two axes are slow, unless the user asks for them.
_MOST_POINTS_TO_KEEP = 300
# The formula is evaluated at so many points at a time.
_BLOCK = 1 << 16
# A value beyond this may be a pole that rounding has missed.
_HUGE = 1e12
# Each input is moved by a few last digits to test for a pole: by unlike amounts, for 1/(x − y).
_NUDGE = 4e-15
# A typed number has at most so many digits after its first.
_TYPED_DIGITS = 9
# No larger power of ten is exact in float64.
_MAX_DECIMALS = 22
_FRACTIONAL_POWER_HINT = " A negative number has no fractional power; for a cube root use cbrt(x)."


class Range(Frozen):
    """The range over which one input is sampled."""

    low: float = Field(default=0.0, ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)
    high: float = Field(default=1.0, ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if not self.low < self.high:
            raise ValueError(f"A range must rise, but runs from {self.low:g} to {self.high:g}.")
        return self


class FormulaSource(Frozen):
    """A formula of x, y and z, or of x1, x2, …, and the way that it is sampled."""

    kind: Literal["formula"] = "formula"
    formula: str
    # One for each input. A range is kept even while the formula has no use for it.
    ranges: tuple[Range, ...] = Field(
        default_factory=lambda: (Range(), Range()), min_length=2, max_length=MAX_INPUTS
    )
    # There are at least so many inputs, even if the formula uses fewer.
    least_inputs: int = Field(default=1, ge=1, le=MAX_INPUTS)
    points: int = Field(
        default=_DEFAULT_POINTS,
        ge=2,
        le=MAX_SAMPLES,
        title="points",
        description="Points along each axis, both ends included.",
    )
    samples: int | None = Field(
        default=_DEFAULT_SAMPLES,
        ge=2,
        le=MAX_SAMPLES,
        title="samples",
        description="With three or more inputs: so many points in all, in place of a grid.",
    )
    placement: Placement = Field(
        default="even",
        title="placed",
        description="Where the points lie. Chebyshev points crowd toward the ends, which keeps "
        "polynomials of high order from oscillating there.",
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
        if self.dimension > 2 and self.count > MAX_SAMPLES:
            raise InputError(
                f"{self.points:,} points along each of {self.dimension} inputs are more than the "
                f"limit of {MAX_SAMPLES:,} samples: give the number of samples instead."
            )
        check_sample_count(self.count)
        return self

    @property
    def tree(self) -> Expression:
        return read_target(self.formula)[0]

    @property
    def reading(self) -> str:
        """The formula as it was understood, with every product and bracket written out."""
        return READING.text(self.tree)

    @property
    def input_names(self) -> tuple[str, ...]:
        _, names = read_target(self.formula)
        if len(names) >= self.least_inputs:
            return names
        if names[0] == NUMBERED[0]:
            return NUMBERED[: self.least_inputs]
        return (*LETTERS, *NUMBERED[len(LETTERS) :])[: self.least_inputs]

    @property
    def dimension(self) -> int:
        return len(self.input_names)

    @property
    def is_counted_per_axis(self) -> bool:
        return self.dimension <= 2 or self.samples is None

    @property
    def count(self) -> int:
        """The number of points in all."""
        if self.samples is None or self.is_counted_per_axis:
            return int(self.points**self.dimension)
        return self.samples

    @property
    def domain(self) -> Domain:
        ranges = self._padded_ranges(self.dimension)[: self.dimension]
        return tuple(Interval(span.low, span.high) for span in ranges)

    def _padded_ranges(self, count: int) -> tuple[Range, ...]:
        """Return at least so many ranges, of which any that were not given run from 0 to 1."""
        return (*self.ranges, *[Range()] * (count - len(self.ranges)))

    def with_range(self, axis: int, span: Range) -> Self:
        ranges = self._padded_ranges(axis + 1)
        return self.but(ranges=(*ranges[:axis], span, *ranges[axis + 1 :]))

    def retyped(self, formula: str) -> Self:
        """Return a copy with another formula, and fewer points if it gains an input."""
        dimension = len(read_target(formula)[1])
        points, samples = self.points, self.samples
        if dimension == 2 and self.dimension != 2 and points > _MOST_POINTS_TO_KEEP:
            points = _DEFAULT_POINTS
        if dimension > self.dimension:
            samples = samples or _DEFAULT_SAMPLES
        return self.but(formula=formula, points=points, samples=samples)

    def observe(self) -> Observations:
        """Return the formula's values at the points, with the noise added."""
        truth = partial(_values, self.tree, self.input_names)
        samples = self._empty_samples()
        self._fill(samples, truth)

        # The least value is NaN if any is, which spares most formulas a count.
        undefined = 0
        notes = []
        if np.isnan(samples.extremes[0]):
            undefined = int(np.isnan(samples.values).sum())
            if undefined == samples.count:
                raise InputError(f"The formula is undefined at every point.{self._hint()}")
            points = counted(undefined, "point")
            notes.append(f"Left out {points} where the formula is undefined.{self._hint()}")
        return Observations(
            samples=samples,
            inputs=variables_over(self.domain, names=self.input_names),
            output_name={("x",): "y", ("x", "y"): "z"}.get(self.input_names, "f"),
            skipped=undefined,
            notes=tuple(notes),
            truth=truth,
            formula=self.reading,
            exact=not self.noise,
        )

    def _empty_samples(self) -> Samples:
        """Return the points, with room for their values."""
        if self.placement != "random" and not self.is_counted_per_axis:
            units = spread_points(self.count, self.dimension, seed=0)
            if self.placement == "chebyshev":
                units = (1 - np.cos(np.pi * units)) / 2
            return Scatter(in_domain(self.domain, units), values=np.empty(self.count))
        if self.placement != "random":
            axes = tuple(self._axis(span) for span in self.domain)
            return on_axes(axes, values=np.empty((self.points,) * self.dimension))

        # The points have a stream of their own, so that the noise does not depend on them.
        random = np.random.RandomState([self.seed, 1])
        count = self.count
        points = tuple(random.uniform(span.low, span.high, count) for span in self.domain)
        if self.dimension == 1:
            points[0].sort()
        return Scatter(coordinates=points, values=np.empty(count))

    def _fill(self, samples: Samples, truth: Callable[[Coordinates], Array]) -> None:
        """Write the noisy values into the samples, a block at a time."""
        values = samples.values
        lines = max(1, _BLOCK * len(values) // values.size)
        # numpy keeps this older generator's stream fixed, so a seed means the same in any version.
        random = np.random.RandomState(self.seed) if self.noise else None
        for start in steps(range(0, len(values), lines)):
            block = slice(start, start + lines)
            if isinstance(samples, Grid):
                x, *others = samples.coordinates
                values[block] = truth(np.ix_(x[block], *others))
            else:
                values[block] = truth([x[block] for x in samples.coordinates])
            if random:
                values[block] += self.noise * random.standard_normal(values[block].shape)

    def _axis(self, span: Interval) -> Array:
        """Return the points along one axis, both ends included."""
        if self.placement == "chebyshev":
            angles = np.linspace(-np.pi / 2, np.pi / 2, self.points)
            axis = span.low + span.width * (1 + np.sin(angles)) / 2
            axis[-1] = span.high
        else:
            axis = np.linspace(span.low, span.high, self.points)

        # A point meant to be 0.3 must be the 0.3 that is typed, or x > 0.3 would hold there.
        size = max(abs(span.low), abs(span.high))
        decimals = min(_TYPED_DIGITS - math.floor(math.log10(size)), _MAX_DECIMALS)
        rounded = axis.round(decimals)
        np.copyto(axis, rounded, where=np.abs(rounded - axis) <= ROUNDING * size)
        return axis

    def _hint(self) -> str:
        """Return a sentence on why the formula may be undefined, or an empty string."""
        for node in nodes(self.tree):
            if isinstance(node, Apply) and node.head in ("^", "power"):
                _, exponent = node.arguments
                if not inputs_used(exponent) and float(evaluate(exponent, {})) % 1:
                    return _FRACTIONAL_POWER_HINT
        return ""


def _values(tree: Expression, names: tuple[str, ...], coordinates: Coordinates) -> Array:
    """Return the formula's values: NaN where it is undefined or infinite, or all but infinite."""
    inputs = dict(zip(names, coordinates, strict=False))
    values = evaluate(tree, inputs)
    is_pole = np.abs(values) > _HUGE
    if is_pole.any():
        # tan(π/2) is 1.6e16, but far smaller a few last digits away.
        numbered = enumerate(inputs.items(), start=2)
        nearby = evaluate(tree, {name: x * (1 + i * _NUDGE) for i, (name, x) in numbered})
        is_pole &= np.isinf(values) | (np.abs(nearby) < np.abs(values) / 2)
    return np.where(is_pole, np.nan, values)
