"""A weighted sum of a basis's terms."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import Design
from basisgui.core.caching import cached_property
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import Samples
from basisgui.core.formula.expression import Expression
from basisgui.core.linalg.grid import axis_values, grid_residuals, line_blocks, separates
from basisgui.core.models.linear_forms import linear_form
from basisgui.core.models.model import ClosedForm, Model, Style


@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    """The basis may be any: one of the catalogue, or one that was made for the samples."""

    basis: Basis
    domain: Domain
    design: Design
    # Of the design's terms.
    coefficients: Array
    # Gives the weights where the solver knows them better than converting the coefficients would.
    known_weights: Callable[[], Array | None] | None = None

    def at(self, points: Coordinates) -> Array:
        return self.design.at_points(self.coefficients, points)

    def on(self, axes: Coordinates) -> Array:
        return self.design.on_grid(self.coefficients, axes)

    def gradient(self, points: Coordinates) -> Array:
        return self.design.columns(points)

    def expression(self, inputs: Sequence[Expression], style: Style) -> ClosedForm:
        return linear_form(self.basis, self.domain, self.design, self.coefficients, inputs, style)

    @property
    def labels(self) -> list[str]:
        return self.basis.labels(self.domain)

    @cached_property
    def weights(self) -> Array:
        known = self.known_weights() if self.known_weights else None
        return self.as_weights(self.coefficients) if known is None else known

    @property
    def term_count(self) -> int:
        return self.design.count

    @property
    def scaling(self) -> str:
        return self.basis.scaling(self.domain)

    @property
    def is_polynomial(self) -> bool:
        return self.basis.is_polynomial

    def as_weights(self, changes: Array) -> Array:
        return self.basis.labelled_weights(self.domain, changes)

    def term(self, index: int, points: Coordinates) -> Array:
        only_this = np.eye(1, self.term_count, index)[0]
        return self.basis.labelled(self.domain).at_points(only_this, points)

    def weight_notes(self, largest_value: float) -> list[str]:
        return self.basis.weight_notes(self.domain, self.weights, largest_value)

    def residual_blocks(self, samples: Samples) -> Iterator[tuple[Array, Array | None]]:
        design = self.design
        if not separates(design, samples):
            yield from super().residual_blocks(samples)
            return
        tensor = design.tensor(self.coefficients)
        factors = axis_values(design, samples)
        for lines in line_blocks(samples):
            yield grid_residuals(samples, tensor, factors, lines), None
