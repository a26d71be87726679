"""Observations split into those that are fitted, held out and excluded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.data.domain import Domain
from basisgui.core.data.from_arrays import finite_samples
from basisgui.core.data.observations import Observations
from basisgui.core.data.samples import Samples, on_axes
from basisgui.core.errors import InputError

# Points per axis at which the true error is measured, for one input and for two.
_DENSE = {1: 4000, 2: 200}


@dataclass(frozen=True, eq=False)
class Dataset:
    observations: Observations
    fitted: Samples
    # Masks shaped like the observed values; None where no sample is of that kind.
    held_out: Mask | None
    excluded: Mask | None

    @property
    def domain(self) -> Domain:
        return self.observations.domain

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
    def truth(self) -> Samples | None:
        """The noise-free formula at the midpoints of a fine grid; NaN where it is undefined."""
        if self.observations.truth is None:
            return None
        axes = tuple(span.midpoints(_DENSE[self.dimension]) for span in self.domain)
        return on_axes(axes, self.observations.truth(np.ix_(*axes)))

    def without_excluded(self, values: Array) -> Array:
        """Of values shaped like the observed ones."""
        return values if self.excluded is None else values[~self.excluded]


def split(observations: Observations, every: int = 1, excluded: Sequence[int] = ()) -> Dataset:
    """Fit samples 0, `every`, 2·`every`… (on a grid, along each axis) and hold out the rest."""
    samples = observations.samples
    if every == 1 and not excluded:
        return Dataset(observations, finite_samples(samples), None, None)
    dropped = np.zeros(samples.values.shape, dtype=bool)
    dropped.flat[[position for position in excluded if position < samples.count]] = True
    usable = np.isfinite(samples.values) & ~dropped
    kept = np.zeros_like(usable)
    kept[(slice(None, None, every),) * kept.ndim] = True
    if not (kept & usable).any():
        raise InputError("No sample is left to fit.")
    held_out = usable & ~kept
    return Dataset(
        observations,
        finite_samples(samples.select(kept & usable)),
        held_out if held_out.any() else None,
        dropped if dropped.any() else None,
    )
