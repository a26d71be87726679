"""A quotient of two polynomials."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.poly import Poly
from basisgui.core.data.domain import Domain
from basisgui.core.formula.expression import Expression, merged
from basisgui.core.models.linear import LinearModel
from basisgui.core.models.model import ClosedForm, Model, Style

# The denominator is 0 at the origin if it is less than this share of its size in the domain.
_VANISHING = 1e-10


@dataclass(frozen=True, eq=False)
class RationalModel(Model):
    """p/q. Its parameters are the Chebyshev coefficients of p, then those of q but the first.

    Its weights are for powers of the inputs, with q's constant made 1 and left out.
    """

    p: LinearModel
    q: LinearModel
    domain: Domain

    @classmethod
    def of(cls, degrees: tuple[int, int], domain: Domain, p: Array, q: Array) -> Self:
        """The quotient of two series of Chebyshev polynomials, with these total degrees."""
        bases = [Poly(order=degree) for degree in degrees]
        numerator, denominator = (
            LinearModel(basis=basis, domain=domain, design=basis.design(domain), coefficients=c)
            for basis, c in zip(bases, (p, q), strict=True)
        )
        return cls(p=numerator, q=denominator, domain=domain)

    @property
    def parameters(self) -> Array:
        return np.append(self.p.coefficients, self.q.coefficients[1:])

    def with_parameters(self, parameters: Array) -> Self:
        p, theta = np.split(parameters, [self.p.term_count])
        q = np.append(self.q.coefficients[0], theta)
        return replace(self, p=replace(self.p, coefficients=p), q=replace(self.q, coefficients=q))

    def at(self, points: Coordinates) -> Array:
        with np.errstate(all="ignore"):
            return self.p.at(points) / self.q.at(points)

    def on(self, axes: Coordinates) -> Array:
        with np.errstate(all="ignore"):
            return self.p.on(axes) / self.q.on(axes)

    def gradient(self, points: Coordinates) -> Array:
        above, below = self.p.gradient(points), self.q.gradient(points)
        with np.errstate(all="ignore"):
            q = self.q.coefficients @ below
            value = self.p.coefficients @ above / q
            return np.vstack([above, -value * below[1:]]) / q

    def expression(self, inputs: Sequence[Expression], style: Style) -> ClosedForm:
        # In plain powers the numbers are the weights.
        divisor = self._q_at_origin if style.plain else 1.0
        p, q = (
            replace(part, coefficients=part.coefficients / divisor).expression(inputs, style)
            for part in (self.p, self.q)
        )

        # Both are written in the same scaled inputs, which are to be computed once.
        quotient = p.value / q.value
        shared = merged(quotient, *p.names, *q.names)
        nodes = {name: shared[node] for node, name in (*q.names.items(), *p.names.items())}
        names = {node: name for name, node in nodes.items()}
        return ClosedForm(len(self.domain), shared[quotient], features=[], names=names)

    @property
    def labels(self) -> list[str]:
        return [*self.p.labels, *(f"{label} (denominator)" for label in self.q.labels[1:])]

    @cached_property
    def weights(self) -> Array:
        with np.errstate(all="ignore"):
            return np.append(self.p.weights, self.q.weights[1:]) / self._q_at_origin

    @property
    def term_count(self) -> int:
        return self.p.term_count + self.q.term_count - 1

    @property
    def is_polynomial(self) -> bool:
        return True

    def as_weights(self, changes: Array) -> Array:
        # The weights are w = c/q(0) for coefficients c of powers, so dw = (dc − w·dq(0))/q(0).
        count = self.p.term_count
        above = self.p.as_weights(changes[:count])
        below = self.q.as_weights(np.insert(changes[count:], 0, 0.0, axis=0))
        with np.errstate(all="ignore"):
            powers = np.vstack([above, below[1:]])
            return (powers - np.outer(self.weights, below[0])) / self._q_at_origin

    def term(self, index: int, points: Coordinates) -> Array:
        with np.errstate(all="ignore"):
            q = self.q.at(points) / self._q_at_origin
            if index < self.p.term_count:
                return self.p.term(index, points) / q
            return -self.at(points) * self.q.term(index - self.p.term_count + 1, points) / q

    def weight_notes(self, largest_value: float) -> list[str]:
        size = float(self.q.coefficients[0])
        if abs(self._q_at_origin) < _VANISHING * size:
            return ["The denominator is nearly 0 at the origin, so only the weights' ratios count."]
        if self.p.weight_notes(largest_value * size) or self.q.weight_notes(size):
            return ["Copied by hand, these weights can miss the fit: export the formula."]
        return []

    @property
    def _q_at_origin(self) -> float:
        """No less than round-off, so that the weights of 1/x are finite."""
        return float(self.q.weights[0]) or 1e-17 * float(self.q.coefficients[0])
