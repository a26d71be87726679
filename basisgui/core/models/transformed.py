"""A model that was fitted on other scales, seen in the user's units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.domain import Domain, input_names
from basisgui.core.formula.expression import Expression
from basisgui.core.models.model import ClosedForm, Model, Style
from basisgui.core.models.transforms.linear import LINEAR
from basisgui.core.models.transforms.transform import Transform

# An input in a label. The x of "exp" and "max" is none, and "xy" is two.
INPUT_IN_LABEL = re.compile(r"(?<![a-w])(x\d+|x|y)(?![a-w])")


@dataclass(frozen=True)
class Scales:
    """A transform for each input, and one for the output."""

    inputs: tuple[Transform, ...]
    output: Transform = LINEAR

    @cached_property
    def are_linear(self) -> bool:
        return all(transform is LINEAR for transform in (*self.inputs, self.output))

    def points(self, coordinates: Coordinates) -> tuple[Array, ...]:
        """The points, or the axes of a grid, on the inputs' scales."""
        pairs = zip(self.inputs, coordinates, strict=True)
        return tuple(transform.forward(x) for transform, x in pairs)

    def domain(self, domain: Domain) -> Domain:
        pairs = zip(self.inputs, domain, strict=True)
        return tuple(transform.image(interval) for transform, interval in pairs)


@dataclass(frozen=True, eq=False)
class TransformedModel(Model):
    """y = h⁻¹(inner(g(x))), where g transforms the inputs and h the output."""

    inner: Model
    scales: Scales
    domain: Domain

    def at(self, points: Coordinates) -> Array:
        return self.scales.output.inverse(self.inner.at(self.scales.points(points)))

    def on(self, axes: Coordinates) -> Array:
        return self.scales.output.inverse(self.inner.on(self.scales.points(axes)))

    def gradient(self, points: Coordinates) -> Array:
        inner = self.inner.gradient(self.scales.points(points))
        return inner / self.scales.output.slope(self.at(points))

    def expression(self, inputs: Sequence[Expression], style: Style) -> ClosedForm:
        pairs = zip(self.scales.inputs, inputs, strict=True)
        form = self.inner.expression([g.forward_expression(x) for g, x in pairs], style)
        return replace(form, value=self.scales.output.inverse_expression(form.value))

    @property
    def labels(self) -> list[str]:
        return [self._in_user_inputs(label) for label in self.inner.labels]

    @property
    def weights(self) -> Array:
        return self.inner.weights

    @property
    def term_count(self) -> int:
        return self.inner.term_count

    @property
    def scaling(self) -> str:
        parts = [self._in_user_inputs(self.inner.scaling)]
        if self.scales.output is not LINEAR:
            parts.append(f"the terms give {self.scales.output.label.format('f')}")
        return ", ".join(filter(None, parts))

    @property
    def is_polynomial(self) -> bool:
        return self.inner.is_polynomial

    def as_weights(self, changes: Array) -> Array:
        return self.inner.as_weights(changes)

    def term(self, index: int, points: Coordinates) -> Array:
        return self.inner.term(index, self.scales.points(points))

    def weight_notes(self, largest_value: float) -> list[str]:
        return self.inner.weight_notes(largest_value)

    def _in_user_inputs(self, text: str) -> str:
        """The text with each of the inner model's inputs written as what it stands for."""
        pairs = zip(input_names(len(self.domain)), self.scales.inputs, strict=True)
        written = {name: transform.label.format(name) for name, transform in pairs}
        return INPUT_IN_LABEL.sub(lambda match: written.get(match[0], match[0]), text)
