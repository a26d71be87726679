"""A typed model as a problem in only those parameters that enter it nonlinearly.

The model is f = offset(θ) + Σ cₗ·columnₗ(θ), and the best c for any θ is a linear fit.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.formula.derivatives import derivative, is_linear, is_zero, linear_rest
from basisgui.core.formula.expression import Apply, Expression, Number, lift, nodes, substitute
from basisgui.core.formula.functions import in_primitives, inputs_used
from basisgui.core.formula.program import Program
from basisgui.core.formula.typed import ModelFormula, Parameter
from basisgui.core.linalg.marquardt import (
    Bounds,
    Linearized,
    Minima,
    levenberg_marquardt,
    sums_of_squares,
)
from basisgui.core.linalg.projection import Projection
from basisgui.core.linalg.subsets import Rows
from basisgui.core.progress import steps

# Values of one column that are held at once, over all starts: few enough for the cache.
_BLOCK_ENTRIES = 1 << 15

# The linear weights must leave this much room in the range of floats, for their standard errors.
_HEADROOM = 1e20


class Objective:
    def __init__(self, formula: ModelFormula) -> None:
        fixed = {p.symbol: lift(p.low) for p in formula.parameters if p.is_fixed}
        free = [p for p in formula.parameters if not p.is_fixed]
        self.tree = in_primitives(substitute(formula.tree, fixed))
        self.inputs = formula.inputs.symbols
        self.linear = _most_linear(self.tree, free)
        self.nonlinear = [p for p in free if p not in self.linear]
        self.bounds = bounds_of(self.nonlinear)
        self._linear_bounds = bounds_of(self.linear)

        # The offset and the columns, then each derivative of one of them that is not 0.
        symbols = [p.symbol for p in self.linear]
        parts = [linear_rest(self.tree, symbols), *(derivative(self.tree, s) for s in symbols)]
        slopes = {
            (j, part): derivative(tree, parameter.symbol)
            for j, parameter in enumerate(self.nonlinear)
            for part, tree in enumerate(parts)
        }
        slopes = {place: slope for place, slope in slopes.items() if not is_zero(slope)}
        self._places = list(slopes)
        self._values = Program(parts)
        self._whole = Program([self.tree])
        self._values_and_slopes = Program([*parts, *slopes.values()])

    @np.errstate(all="ignore")
    def project(self, theta: Array, rows: Rows) -> Projection:
        """Return the best linear weights for each row of θ, and the residuals."""
        return self._projection(self._values.run(self._names(theta, rows)), len(theta), rows)

    def costs(self, theta: Array, rows: Rows) -> Array:
        size = max(_BLOCK_ENTRIES // rows.size, 1)
        blocks = (theta[start : start + size] for start in steps(range(0, len(theta), size)))
        return np.concatenate([sums_of_squares(self.project(b, rows).residuals) for b in blocks])

    def linearize(self, theta: Array, rows: Rows) -> Linearized:
        values = self._values_and_slopes.run(self._names(theta, rows))
        count = len(self.linear) + 1
        projection = self._projection(values[:count], len(theta), rows)
        jacobian = np.zeros((*theta.shape, rows.size))
        for (j, part), slope in zip(self._places, values[count:], strict=True):
            if part:
                slope = slope * projection.weights[:, part - 1, None]
            # Where the value is finite and its slope is not, as for xᵇ at 0, the limit is 0.
            if not np.isfinite(np.sum(slope)):
                slope = np.where(np.isfinite(slope), slope, 0.0)
            jacobian[:, j] += slope
        jacobian *= rows.factors
        projection.residuals[self._overflows(theta, projection.weights, rows)] = np.nan
        return projection.linearized(jacobian)

    def descend(self, starts: Array, rows: Rows, iterations: int, tolerance: float) -> Minima:
        return levenberg_marquardt(
            lambda theta: self.linearize(theta, rows),
            starts,
            iterations=iterations,
            tolerance=tolerance,
            floor=rows.round_off,
            bounds=self.bounds,
        )

    def has_pole(self, theta: Array, rows: Rows) -> Mask:
        """Return for each row of θ whether a divisor changes its sign among the samples."""
        found = np.zeros(len(theta), dtype=bool)
        for divisor in self._divisors.run(self._names(theta, rows)):
            found |= (divisor.min(axis=-1) < 0) & (divisor.max(axis=-1) > 0)
        return found

    def undefined(self, theta: Array, rows: Rows) -> Mask:
        """Return for each row of θ and each sample whether the model has no value."""
        parts = self._values.run(self._names(theta, rows))
        with np.errstate(all="ignore"):
            return ~np.isfinite(sum(parts, np.zeros((len(theta), rows.size))))

    @cached_property
    def _divisors(self) -> Program:
        symbols = {p.symbol for p in self.nonlinear}
        divisors = []
        for node in nodes(self.tree):
            match node:
                case Apply("/", (Apply("sin", (angle,)), divisor)) if angle is divisor:
                    pass  # As in sinc, which is 1 there.
                case Apply("/", (_, divisor)):
                    divisors.append(divisor)
                case Apply("^", (divisor, Apply("negative", (Number(),)))):
                    divisors.append(divisor)
        used = [(divisor, inputs_used(divisor)) for divisor in divisors]
        return Program([d for d, names in used if names & symbols and names - symbols])

    def _overflows(self, theta: Array, weights: Array, rows: Rows) -> Mask:
        """Whether the formula as typed nears the end of the floats, though its columns do not."""
        names = {p.symbol: _HEADROOM * weights[:, j, None] for j, p in enumerate(self.linear)}
        (values,) = self._whole.run(self._names(theta, rows) | names)
        is_tiny = (weights != 0) & (np.abs(weights) < _HEADROOM * np.finfo(float).tiny)
        return is_tiny.any(axis=1) | ~np.isfinite(values).all(axis=-1)

    def _names(self, theta: Array, rows: Rows) -> dict[str, Array]:
        names = {p.symbol: theta[:, j, None] for j, p in enumerate(self.nonlinear)}
        return names | dict(zip(self.inputs, rows.points, strict=True))

    def _projection(self, parts: list[Any], count: int, rows: Rows) -> Projection:
        offset, *unweighted = parts
        columns = np.empty((count, len(unweighted), rows.size))
        for index, column in enumerate(unweighted):
            np.multiply(column, rows.factors, out=columns[:, index])
        targets = np.broadcast_to((rows.values - offset) * rows.factors, (count, rows.size))
        return Projection(columns, targets, self._linear_bounds)


def _most_linear(tree: Expression, parameters: Sequence[Parameter]) -> list[Parameter]:
    """A large set that enter linearly together. In a·(b·x + c) that is b and c, and not a."""
    singly = [p for p in parameters if is_linear(tree, [p.symbol])]
    best: list[Parameter] = []
    for first in range(len(singly)):
        chosen: list[Parameter] = []
        for candidate in singly[first:] + singly[:first]:
            if is_linear(tree, [p.symbol for p in (*chosen, candidate)]):
                chosen.append(candidate)
        best = max(best, chosen, key=len)
        if len(best) == len(singly):
            break
    return best


def bounds_of(parameters: Sequence[Parameter]) -> Bounds | None:
    """Return None if no parameter has a bound."""
    bounds = Bounds(np.array([p.low for p in parameters]), np.array([p.high for p in parameters]))
    return bounds if np.isfinite(bounds).any() else None
