"""A typed formula, with a value for each of its parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.domain import Domain
from basisgui.core.formula.derivatives import derivative
from basisgui.core.formula.expression import Apply, Expression, Name, fold, lift, rebuilt
from basisgui.core.formula.functions import evaluate, in_primitives
from basisgui.core.formula.program import Program
from basisgui.core.formula.typed import ModelFormula
from basisgui.core.models.model import ClosedForm, Model, Style


@dataclass(frozen=True, eq=False)
class TypedModel(Model):
    formula: ModelFormula
    parameters: Array
    domain: Domain

    def with_parameters(self, parameters: Array) -> Self:
        return replace(self, parameters=parameters)

    def at(self, points: Coordinates) -> Array:
        return np.array(evaluate(self.formula.tree, self._values(points)))

    def gradient(self, points: Coordinates) -> Array:
        program = _slopes(self.formula)
        slopes = program.run(self._values(points))
        if not all(np.isfinite(slope).all() for slope in slopes):
            defined = np.isfinite(self.at(points))
            limits = program.run(self._values(points), limits=True)
            # An infinite slope, as of √(x − a) at a, tells nothing that a tangent could use.
            slopes = [np.where(defined, np.where(np.isinf(s), 0.0, s), np.nan) for s in limits]
        return np.array([np.broadcast_to(slope, len(points[0])) for slope in slopes])

    def expression(self, inputs: Sequence[Expression], style: Style) -> ClosedForm:
        known = dict(zip(self.formula.inputs.symbols, inputs, strict=True))
        for parameter, value in zip(self.formula.parameters, self.parameters, strict=True):
            known[parameter.symbol] = lift(value)

        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            # The operators write x + 3 for x − (−3).
            match node, arguments:
                case Name(name), _:
                    return known.get(name, node)
                case Apply("+"), [left, right]:
                    return left + right
                case Apply("-"), [left, right]:
                    return left - right
                case Apply("negative"), [inner]:
                    return -inner
            return rebuilt(node, arguments)

        return ClosedForm(len(inputs), fold(self.formula.tree, visit), features=[], names={})

    @property
    def labels(self) -> list[str]:
        return [parameter.name for parameter in self.formula.parameters]

    @property
    def weights(self) -> Array:
        return self.parameters

    def _values(self, points: Coordinates) -> dict[str, Array]:
        symbols = [parameter.symbol for parameter in self.formula.parameters]
        values = dict(zip(symbols, self.parameters, strict=True))
        return values | dict(zip(self.formula.inputs.symbols, points, strict=True))


@lru_cache(maxsize=16)
def _slopes(formula: ModelFormula) -> Program:
    """Return the derivatives by each parameter, which do not depend on the parameters' values."""
    tree = in_primitives(formula.tree)
    return Program([derivative(tree, parameter.symbol) for parameter in formula.parameters])
