"""A basis laid over a domain: the functions whose weights a solver finds."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices
from basisgui.core.bases.factors import Factors
from basisgui.core.bases.terms import Terms
from basisgui.core.data.domain import Domain
from basisgui.core.progress import steps
from basisgui.core.threads import threads_for

# Entries in one block of features: small enough to stay in the processor's cache.
_BLOCK_ENTRIES = 1 << 17
# Beyond this many products of factors, arrays with an axis per input are not worth their size.
MAX_PRODUCTS = 40_000


class Design(ABC):
    # Whether the columns come in the user's units, and so must be scaled before rank is judged.
    unscaled = False

    @property
    @abstractmethod
    def count(self) -> int:
        """The number of terms, m."""

    @property
    @abstractmethod
    def constant(self) -> Array | None:
        """The weights that give the constant 1, if any are known to."""

    @abstractmethod
    def columns(self, points: Coordinates) -> Array:
        """Every term at every point, shape (m, n)."""

    @property
    def local(self) -> bool:
        """Whether few terms are other than 0 in a narrow range of the first input."""
        return False

    def nearby_columns(self, points: Coordinates) -> tuple[Indices | slice, Array]:
        """Which terms may be other than 0 at points that are to be fitted, and their columns."""
        return slice(None), self.checked_columns(points)

    def checked_columns(self, points: Coordinates) -> Array:
        """The columns at points that are to be fitted, where every term must be finite."""
        return self.columns(points)

    @property
    def block_size(self) -> int:
        # Never so few rows that matrix products lose their speed.
        return max(_BLOCK_ENTRIES // max(self.count, 8), 2048)

    def at_points(self, weights: Array, points: Coordinates) -> Array:
        size = self.block_size
        values = np.empty(len(points[0]))
        with threads_for(self.count, len(values)):
            for start in steps(range(0, len(values), size)):
                block = [x[start : start + size] for x in points]
                values[start : start + size] = self._at_block(weights, block)
        return values

    def on_grid(self, weights: Array, axes: Coordinates) -> Array:
        mesh = np.meshgrid(*axes, indexing="ij")
        return self.at_points(weights, [x.ravel() for x in mesh]).reshape(mesh[0].shape)

    def _at_block(self, weights: Array, points: Coordinates) -> Array:
        return weights @ self.columns(points)


@dataclass(eq=False)
class ProductDesign(Design):
    """Terms that are sums of products of one factor per input."""

    domain: Domain
    factors: Sequence[Factors]
    terms: Terms
    _last_grid: tuple[Coordinates, list[Array]] | None = field(default=None, init=False)

    @property
    def count(self) -> int:
        return self.terms.count

    @property
    def constant(self) -> Array:
        return self.terms.constant

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(factors.count for factors in self.factors)

    def factor_values(self, coordinates: Coordinates) -> list[Array]:
        """Per input, shape (factors, points)."""
        values: list[Array] = []
        first = coordinates[0]
        for factors, interval, x in zip(self.factors, self.domain, coordinates, strict=True):
            # The axes of a square grid share their values, and so their factorisation.
            alike = values and factors is self.factors[0] and interval == self.domain[0]
            if alike and len(x) == len(first) <= 1000 and x.tobytes() == first.tobytes():
                values.append(values[0])
            else:
                values.append(factors.values(interval.unit(x)))
        return values

    def grid_factors(self, axes: Coordinates) -> list[Array]:
        """As `factor_values`, kept for the last axes: a grid is fitted, and then scored."""
        if self._last_grid is None or self._last_grid[0] is not axes:
            self._last_grid = axes, self.factor_values(axes)
        return self._last_grid[1]

    def columns(self, points: Coordinates) -> Array:
        values = self.factor_values(points)
        if self.terms.are_the_factors:
            return values[0]
        rows = [list(of_input) for of_input in values]
        columns = _products(rows, self.terms.index)
        spare = np.empty(len(points[0]))
        for owners, indices, signs in self.terms.further:
            for owner, index, sign in zip(owners, indices.tolist(), signs, strict=True):
                add = np.add if sign > 0 else np.subtract
                add(columns[owner], _multiply(rows, index, spare), out=columns[owner])
        return columns

    @property
    def local(self) -> bool:
        return self.factors[0].local

    def nearby_columns(self, points: Coordinates) -> tuple[Indices | slice, Array]:
        if not self.local:
            return slice(None), self.columns(points)
        nearby, first = self.factors[0].nearby_values(self.domain[0].unit(points[0]))
        if self.terms.are_the_factors:
            return nearby, first
        terms = np.flatnonzero(np.isin(self.terms.index[:, 0], nearby, kind="table"))
        index = self.terms.index[terms]
        index[:, 0] = np.searchsorted(nearby, index[:, 0])
        others = zip(self.factors[1:], self.domain[1:], points[1:], strict=True)
        values = [first, *(factors.values(span.unit(x)) for factors, span, x in others)]
        return terms, _products([list(of_input) for of_input in values], index)

    def tensor(self, weights: Array) -> Array:
        """The weight of each product of factors: shape (…, m) becomes (…, *self.shape)."""
        tensor = np.zeros((*weights.shape[:-1], *self.shape), dtype=weights.dtype)
        tensor[..., *self.terms.index.T] = weights
        for owners, index, signs in self.terms.further:
            tensor[..., *index.T] = signs * weights[..., owners]
        return tensor

    def on_grid(self, weights: Array, axes: Coordinates) -> Array:
        if math.prod(self.shape) > MAX_PRODUCTS:
            return super().on_grid(weights, axes)
        return contract(self.tensor(weights), self.factor_values(axes))

    def _at_block(self, weights: Array, points: Coordinates) -> Array:
        if len(points) == 1 and self.local:
            terms, columns = self.nearby_columns(points)
            return weights[terms] @ columns
        if len(points) != 2 or math.prod(self.shape) > MAX_PRODUCTS:
            return super()._at_block(weights, points)
        along_x, along_y = self.factor_values(points)
        return np.einsum("in,in->n", self.tensor(weights) @ along_y, along_x)


def _products(rows: list[list[Array]], index: Indices) -> Array:
    """Row by row, which makes no temporary of the block's size."""
    columns = np.empty((len(index), len(rows[0][0])))
    for column, factors in zip(columns, index.tolist(), strict=True):
        _multiply(rows, factors, column)
    return columns


def _multiply(rows: list[list[Array]], index: list[int], out: Array) -> Array:
    np.multiply(rows[0][index[0]], rows[1][index[1]] if len(index) > 1 else 1.0, out=out)
    for axis in range(2, len(index)):
        out *= rows[axis][index[axis]]
    return out


def contract(tensor: Array, matrices: Sequence[Array]) -> Array:
    """Apply one (from, to) matrix along each of the tensor's last axes."""
    if len(matrices) == 2:
        return matrices[0].T @ tensor @ matrices[1]
    first = tensor.ndim - len(matrices)
    for matrix in matrices:
        tensor = np.moveaxis(tensor, first, -1) @ matrix
    return tensor
