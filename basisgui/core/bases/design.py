"""A basis laid over a domain: the functions whose weights a solver finds."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices
from basisgui.core.bases.factors import Factors
from basisgui.core.bases.terms import Terms
from basisgui.core.data.domain import Domain
from basisgui.core.evaluation import at_crossings, in_blocks
from basisgui.core.threads import threads_for

# Entries in one block of features: small enough to stay in the processor's cache.
_BLOCK_ENTRIES = 1 << 17
# With fewer rows in a block, matrix products lose their speed.
_LEAST_BLOCK_ROWS = 2048
# A block's temporaries take about as much room as so many terms.
_LEAST_BLOCK_TERMS = 8
# Longer arrays of points are seldom the axes of a square grid, and are not compared.
_MAX_SHARED_AXIS = 1000
# Beyond this many products of factors, arrays with an axis per input are not worth their size.
MAX_PRODUCTS = 40_000


class Design(ABC):
    """The m terms that make up the columns of the design matrix X."""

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
        """Return every term at every point: Xᵀ, of shape (m, n)."""

    @property
    def local(self) -> bool:
        """Whether few terms are nonzero in a narrow range of the first input."""
        return False

    @property
    def is_smooth(self) -> bool:
        """Whether the terms are known to have no jumps and no kinks."""
        return False

    def nearby_columns(self, points: Coordinates) -> tuple[Indices | slice, Array]:
        """Return which terms may be nonzero at points to be fitted, and their columns."""
        return slice(None), self.checked_columns(points)

    def checked_columns(self, points: Coordinates) -> Array:
        """Return the columns at points that are to be fitted, where every term must be finite."""
        return self.columns(points)

    @property
    def block_size(self) -> int:
        """How many points to evaluate at once."""
        return max(_BLOCK_ENTRIES // max(self.count, _LEAST_BLOCK_TERMS), _LEAST_BLOCK_ROWS)

    def at_points(self, weights: Array, points: Coordinates) -> Array:
        """Return the weighted sum of the terms at each point."""
        with threads_for(self.count, len(points[0])):
            return in_blocks(partial(self._at_block, weights), points, self.block_size)

    def on_grid(self, weights: Array, axes: Coordinates) -> Array:
        """Return the weighted sum of the terms at every crossing of the axes."""
        return at_crossings(partial(self.at_points, weights), axes)

    def _at_block(self, weights: Array, points: Coordinates) -> Array:
        return weights @ self.columns(points)


@dataclass(eq=False)
class ProductDesign(Design):
    """Terms that are sums of products of one factor per input."""

    domain: Domain
    factors: Sequence[Factors]
    terms: Terms
    # How many factors each input has.
    shape: tuple[int, ...] = field(init=False)

    def __post_init__(self) -> None:
        self.shape = tuple([factors.count for factors in self.factors])

    @property
    def count(self) -> int:
        return self.terms.count

    @property
    def constant(self) -> Array:
        return self.terms.constant

    def factor_values(self, coordinates: Coordinates) -> list[Array]:
        """Return, for each input, its factors' values in an array of shape (factors, points)."""
        values: list[Array] = []
        for factors, interval, x in zip(self.factors, self.domain, coordinates, strict=True):
            is_like_first = factors is self.factors[0] and interval == self.domain[0]
            if values and is_like_first and _are_same_axis(x, coordinates[0]):
                # The axes of a square grid share their values, and so their factorisation.
                values.append(values[0])
            else:
                values.append(factors.values(interval.unit(x)))
        return values

    def columns(self, points: Coordinates) -> Array:
        values = self.factor_values(points)
        if self.terms.are_the_factors:
            return values[0]
        rows = [list(of_input) for of_input in values]
        columns = _products(rows, self.terms.index)

        # Add the further summands in place.
        summand = np.empty(len(points[0]))
        for owners, indices, signs in self.terms.further:
            for owner, index, sign in zip(owners, indices.tolist(), signs, strict=True):
                _multiply(rows, index, out=summand)
                column = columns[owner]
                if sign > 0:
                    column += summand
                else:
                    column -= summand
        return columns

    @property
    def local(self) -> bool:
        return self.factors[0].local

    @property
    def is_smooth(self) -> bool:
        return not self.local

    def nearby_columns(self, points: Coordinates) -> tuple[Indices | slice, Array]:
        if not self.local:
            return slice(None), self.columns(points)
        nearby, first_values = self.factors[0].nearby_values(self.domain[0].unit(points[0]))
        if self.terms.are_the_factors:
            return nearby, first_values

        # Keep the terms whose first factor is nearby, and number that factor among the nearby.
        terms = np.flatnonzero(np.isin(self.terms.index[:, 0], nearby, kind="table"))
        index = self.terms.index[terms]
        index[:, 0] = np.searchsorted(nearby, index[:, 0])
        rows = [list(first_values)]
        for axis in range(1, len(points)):
            u = self.domain[axis].unit(points[axis])
            rows.append(list(self.factors[axis].values(u)))
        return terms, _products(rows, index)

    def tensor(self, weights: Array) -> Array:
        """Return the weight of each product of factors: shape (…, m) becomes (…, *shape)."""
        tensor = np.zeros((*weights.shape[:-1], *self.shape), dtype=weights.dtype)
        first_products: Any = (..., *self.terms.index_by_input)
        tensor[first_products] = weights
        for owners, index, signs in self.terms.further:
            tensor[..., *index.T] = signs * weights.take(owners, axis=-1)
        return tensor

    def on_grid(self, weights: Array, axes: Coordinates) -> Array:
        if math.prod(self.shape) > MAX_PRODUCTS:
            return super().on_grid(weights, axes)
        return contract(self.tensor(weights), self.factor_values(axes))

    def _at_block(self, weights: Array, points: Coordinates) -> Array:
        if len(points) == 1 and self.local:
            terms, columns = self.nearby_columns(points)
            return weights[terms] @ columns
        # A tensor that is mostly zeros would take longer than the terms one by one.
        partial_sums = math.prod(self.shape[:-1])
        if not 1 < partial_sums <= 4 * self.count or math.prod(self.shape) > MAX_PRODUCTS:
            return super()._at_block(weights, points)

        # Sum over the factors of one input at a time, from the last.
        *earlier, last = self.factor_values(points)
        sums = self.tensor(weights).reshape(partial_sums, -1) @ last
        for values in reversed(earlier):
            sums = np.einsum("ain,in->an", sums.reshape(-1, *values.shape), values)
        return sums[0]


def _are_same_axis(a: Array, b: Array) -> bool:
    return len(a) == len(b) <= _MAX_SHARED_AXIS and a.tobytes() == b.tobytes()


def _products(rows: list[list[Array]], index: Indices) -> Array:
    """Return a product of factors for each row of `index`, without any large temporary."""
    columns = np.empty((len(index), len(rows[0][0])))
    if len(rows) > 2 and all((of_input[0] == 1).all() for of_input in rows):
        # Most factors of a term in many inputs are 1, and only the others are multiplied.
        columns.fill(1)
        terms, axes = np.nonzero(index)
        for j, axis, i in np.column_stack([terms, axes, index[terms, axes]]).tolist():
            columns[j] *= rows[axis][i]
        return columns
    for column, factors in zip(columns, index.tolist(), strict=True):
        _multiply(rows, factors, out=column)
    return columns


def _multiply(rows: list[list[Array]], index: list[int], out: Array) -> None:
    """Write into `out` the product, over the inputs a, of rows[a][index[a]]."""
    if len(index) == 1:
        out[:] = rows[0][index[0]]
        return
    np.multiply(rows[0][index[0]], rows[1][index[1]], out=out)
    for axis in range(2, len(index)):
        out *= rows[axis][index[axis]]


def contract(tensor: Array, matrices: Sequence[Array]) -> Array:
    """Return the tensor with a matrix of shape (old, new) applied along each of its last axes."""
    if len(matrices) == 2:
        return matrices[0].T @ tensor @ matrices[1]
    first = tensor.ndim - len(matrices)
    for matrix in matrices:
        tensor = np.moveaxis(tensor, first, -1) @ matrix
    return tensor
