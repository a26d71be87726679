"""What is asked of an estimator."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.symmetric import Mirror
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import Samples
from basisgui.core.data.variable import Variable
from basisgui.core.errors import InputError
from basisgui.core.fitting.constraints import Constraints

Solver = Literal["stable", "normal"]
MAX_RIDGE = 1e100
# A strength, or "auto" for the one with the least leave-one-out error.
Ridge = Annotated[float, Field(ge=0, le=MAX_RIDGE)] | Literal["auto"]

# Estimates that have been made, by all that they depend on.
Memo = dict[Hashable, Any]

# Beyond this ratio of the largest value to the smallest, their row weights overflow.
_MAX_RELATIVE_RANGE = 1e100


@dataclass(frozen=True, eq=False)
class Problem:
    """Samples to fit, already on the transformed scales, and the settings that bear on them."""

    samples: Samples
    # The inputs, with their ranges on those scales.
    inputs: tuple[Variable, ...]
    ridge: Ridge = 0.0
    solver: Solver = "stable"
    # Whether errors count as a share of the value. It is for the loss to act on this.
    relative: bool = False
    # For a formula without noise: its value at any points, on those scales.
    truth: Callable[[Coordinates], Array] | None = None
    constraints: Constraints | None = None
    # The symmetry that is asked for, of a family that is its own estimator.
    mirrors: tuple[Mirror, ...] = ()
    # A minimax fit may stop as soon as it is known whether its error can be this small.
    tolerance: float | None = None
    # A search asks for many fits that begin with the same least squares.
    memo: Memo | None = None

    @property
    def domain(self) -> Domain:
        return tuple(variable.range for variable in self.inputs)

    def with_samples(self, samples: Samples) -> "Problem":
        return replace(self, samples=samples)

    def weighted_if_relative(self) -> "Problem":
        """The same problem for a sum of squares, where relative errors are row weights 1/y²."""
        if not self.relative:
            return self
        sizes = np.abs(self.samples.values).ravel()
        if not sizes.min() * _MAX_RELATIVE_RANGE > sizes.max():
            raise InputError(
                "An error cannot be relative to 0, but one of the values is 0 or nearly 0."
            )
        return replace(self, samples=self.samples.weighted(sizes**-2.0), relative=False)
