"""What every fitted function provides, whatever its form and however it was fitted."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.domain import Domain, input_names
from basisgui.core.data.samples import BLOCK_ROWS, Grid, Samples
from basisgui.core.evaluation import at_crossings, in_blocks
from basisgui.core.formula.expression import Expression

# Entries in one block of gradients: a few megabytes.
_BLOCK_ENTRIES = 1 << 19


@dataclass(frozen=True)
class Style:
    """How a model is to be written."""

    # In powers of the unscaled inputs, whatever digits that loses.
    plain: bool = False
    # By Horner's scheme, to be run; or else as a sum of powers, to be read.
    nested: bool = True
    # As short as can be, for a cell or a page, though some digits cancel.
    brief: bool = False
    # A value of a single input at which the fit is 0. In powers of the distance from it, a
    # polynomial keeps its relative accuracy there.
    root: float | None = None
    # Whether the features are wanted as well. Thousands of them are slow to write.
    with_features: bool = False


@dataclass(frozen=True, eq=False)
class ClosedForm:
    """A model as an expression in the inputs x and y, or x1, x2, …"""

    dimension: int
    value: Expression
    # The functions that the weights multiply, for an exported `phi`; none if it is not linear.
    features: list[Expression]
    # Parts such as scaled inputs, with the names under which they are to be printed.
    names: dict[Expression, str]

    @property
    def inputs(self) -> tuple[str, ...]:
        return input_names(self.dimension)


class Model(ABC):
    """A function of the inputs, with its own labelled weights.

    A model may compute with other *parameters* than the weights that it reports: a polynomial
    computes with Chebyshev coefficients, and reports those of powers.
    """

    # The box that the model was fitted over.
    domain: Domain

    @abstractmethod
    def at(self, points: Coordinates) -> Array:
        """The values at n points, in a new array."""

    def on(self, axes: Coordinates) -> Array:
        """The values at every crossing of the axes, in a new array."""
        return at_crossings(self.at, axes)

    @abstractmethod
    def gradient(self, points: Coordinates) -> Array:
        """The derivative of the value by each parameter, shape (parameters, n)."""

    @abstractmethod
    def expression(self, inputs: Sequence[Expression], style: Style) -> ClosedForm:
        """The model as a formula in the given inputs."""

    @property
    @abstractmethod
    def labels(self) -> list[str]:
        """The name of each weight."""

    @property
    @abstractmethod
    def weights(self) -> Array:
        """A value for each label."""

    @property
    def term_count(self) -> int:
        return len(self.labels)

    @property
    def scaling(self) -> str:
        """The definition of any scaled inputs that the labels use."""
        return ""

    @property
    def is_polynomial(self) -> bool:
        """Whether it can be written in plain powers."""
        return False

    def as_weights(self, changes: Array) -> Array:
        """Small changes of the parameters, one in each column, as changes of the weights."""
        return changes

    def term(self, index: int, points: Coordinates) -> Array:
        """The function that one weight multiplies; in general, the derivative by that weight."""
        return self.gradient(points)[index]

    @property
    def block_rows(self) -> int:
        """How many points' gradients to hold at once."""
        return max(_BLOCK_ENTRIES // max(self.term_count, 8), 1024)

    def change(self, step: Array, points: Coordinates) -> Array:
        """To first order, how much a step in the parameters changes the values."""
        return step @ self.gradient(points)

    def variance_function(self, covariance_root: Array) -> Callable[[Coordinates], Array]:
        """What gives ‖Sᵀ·gradient‖² at points: the values' variance if S·Sᵀ is the covariance."""

        def variances(points: Coordinates) -> Array:
            along = covariance_root.T @ self.gradient(points)
            return np.einsum("rn,rn->n", along, along)

        return lambda points: in_blocks(variances, points, self.block_rows)

    def weight_notes(self, largest_value: float) -> list[str]:
        """What to beware of in using the weights, where the values reach this size."""
        return []

    def residuals(self, samples: Samples) -> Array:
        """The values less the model, shaped like the values."""
        if isinstance(samples, Grid):
            fitted = self.on(samples.coordinates)
        elif samples.count > BLOCK_ROWS:
            fitted = samples.per_row(lambda block: self.at(block.coordinates))
        else:
            fitted = self.at(samples.coordinates)
        return np.subtract(samples.values, fitted, out=fitted)

    def residual_blocks(self, samples: Samples) -> Iterator[tuple[Array, Array | None]]:
        """The residuals in flat runs, each with the scales of its rows."""
        if isinstance(samples, Grid):
            yield self.residuals(samples).ravel(), None
            return
        for block in samples.blocks(BLOCK_ROWS):
            yield self.residuals(block), block.row_scale
