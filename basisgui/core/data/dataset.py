"""Observations split into those that are fitted, held out and excluded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Coordinates, Indices, Mask
from basisgui.core.data.domain import Domain
from basisgui.core.data.from_arrays import finite_samples
from basisgui.core.data.hull import Hull
from basisgui.core.data.observations import Observations
from basisgui.core.data.samples import Grid, Samples, Scatter, on_axes
from basisgui.core.data.spread import in_domain, spread_points
from basisgui.core.data.variable import Variable, variables_over
from basisgui.core.errors import InputError

# Points per axis at which the true error is measured, for one input and for two.
_DENSE = {1: 4000, 2: 200}
# In more inputs, so many points are spread over the domain, and none of them is a sample.
_SPREAD = 8192


@dataclass(frozen=True, eq=False)
class Dataset:
    observations: Observations
    fitted: Samples
    # The observed inputs, over ranges that excluded samples have no part in.
    inputs: tuple[Variable, ...]
    # Masks shaped like the observed values; None where no sample is of that kind.
    held_out: Mask | None = None
    excluded: Mask | None = None
    # Of the excluded: those that are sound, but lie outside the range that the fit is limited to.
    outside: Mask | None = None

    @classmethod
    def of(
        cls,
        samples: Samples,
        domain: Domain | None = None,
        dates: Sequence[bool] = (),
        names: Sequence[str] = (),
    ) -> "Dataset":
        """Usable samples, all of them to be fitted, over their own span or the given domain."""
        inputs = variables_over(domain or samples.span, names=names, dates=dates)
        output_name = "z" if samples.dimension == 2 else "y"
        return cls(Observations(samples, inputs, output_name), samples, inputs)

    @property
    def domain(self) -> Domain:
        return tuple(variable.range for variable in self.inputs)

    @property
    def dimension(self) -> int:
        return self.fitted.dimension

    @cached_property
    def used(self) -> Mask:
        """The observed values that are fitted."""
        used = np.isfinite(self.observations.samples.values)
        for mask in (self.held_out, self.excluded):
            if mask is not None:
                used &= ~mask
        return used

    @cached_property
    def rejected(self) -> Mask | None:
        """The samples that are excluded one by one, and not for lying outside a range."""
        if self.excluded is None or self.outside is None:
            return self.excluded
        rejected = self.excluded & ~self.outside
        return rejected if rejected.any() else None

    @cached_property
    def truth(self) -> Samples | None:
        """The noise-free formula all over the domain; NaN where it is undefined."""
        if self.observations.truth is None:
            return None
        if self.dimension not in _DENSE:
            points = in_domain(self.domain, spread_points(_SPREAD, self.dimension, seed=1))
            return Scatter(coordinates=points, values=self.observations.truth(points))
        axes = tuple(span.midpoints(_DENSE[self.dimension]) for span in self.domain)
        return on_axes(axes, self.observations.truth(np.ix_(*axes)))

    def outside_hull(self, points: Coordinates) -> Mask:
        """Which points lie where a table's scattered samples of several inputs do not reach."""
        if self._hull is None:
            return np.zeros(len(points[0]), dtype=bool)
        return self._hull.excludes(points)

    @cached_property
    def _hull(self) -> Hull | None:
        fills_domain = self.dimension == 1 or isinstance(self.fitted, Grid)
        return None if fills_domain or self.observations.truth else Hull.of(self.fitted)

    def observed_positions(self, fitted: Indices | None) -> Indices:
        """For positions among the fitted samples, those among the observed ones, flattened."""
        if fitted is None:
            return np.empty(0, dtype=np.intp)
        if self.fitted is self.observations.samples:
            return fitted
        return np.flatnonzero(self.used)[fitted]


class Limit(NamedTuple):
    """The range of one input, by its name, outside which no sample is fitted."""

    name: str
    low: float
    high: float


def split(
    observations: Observations,
    every: int = 1,
    excluded: Sequence[int] = (),
    limits: Sequence[Limit] = (),
    last: int = 0,
) -> Dataset:
    """Fit samples 0, `every`, 2·`every`… (on a grid, along each axis) and hold out the rest.

    Those outside the limits are excluded, and the `last` of the others are held out too.
    """
    samples = observations.samples
    if every == 1 and not (excluded or limits or last):
        return Dataset(observations, finite_samples(samples), observations.inputs)
    dropped = np.zeros(samples.values.shape, dtype=bool)
    dropped.flat[[position for position in excluded if position < samples.count]] = True
    axes = np.ix_(*samples.coordinates) if isinstance(samples, Grid) else samples.coordinates
    outside = np.zeros_like(dropped)
    for name, low, high in limits:
        x = axes[observations.input_names.index(name)]
        outside |= ((x < low) | (x > high)) & np.isfinite(samples.values) & ~dropped
    dropped |= outside
    usable = np.isfinite(samples.values) & ~dropped
    if outside.any() and not usable.any():
        raise InputError("No sample lies in the chosen range.")
    if last >= usable.sum() > 0:
        raise InputError(f"No sample is left to fit once the last {last:,} are held out.")
    before_last = usable.copy()
    if last:
        before_last.flat[_in_order(observations, usable)[-last:]] = False
    kept = np.zeros_like(usable)
    kept[(slice(None, None, every),) * kept.ndim] = True
    kept &= before_last
    if not kept.any():
        raise InputError("No sample is left to fit.")
    held_out = usable & ~kept
    fitted = samples.select(kept)
    inputs = observations.inputs
    if dropped.any() or last:
        # The last samples have no part in the ranges, so that predicting them is a forecast.
        spanning = fitted if every == 1 else samples.select(before_last)
        spans = zip(inputs, spanning.span, strict=True)
        inputs = tuple(variable._replace(range=span) for variable, span in spans)
    return Dataset(
        observations=observations,
        fitted=finite_samples(fitted),
        inputs=inputs,
        held_out=held_out if held_out.any() else None,
        excluded=dropped if dropped.any() else None,
        outside=outside if outside.any() else None,
    )


def _in_order(observations: Observations, which: Mask) -> Indices:
    """The marked samples' positions: along a single input, and else in their table's order."""
    positions = np.flatnonzero(which)
    keys = (
        observations.samples.coordinates[0] if len(observations.inputs) == 1 else observations.rows
    )
    if keys is None:
        return positions
    return positions[np.argsort(keys.ravel()[positions], kind="stable")]
