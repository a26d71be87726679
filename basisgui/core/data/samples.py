"""Values at points, either filling a grid or scattered."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.data.domain import Domain, span
from basisgui.core.progress import steps


@dataclass(frozen=True, eq=False)
class _Samples:
    coordinates: tuple[Array, ...]
    values: Array
    # Each value's standard deviation, where it is known. Never for a grid, nor are weights.
    sigma: Array | None = None
    # How much each squared error counts. Unlike σ, they say nothing of how large the noise is.
    weights: Array | None = None

    @property
    def count(self) -> int:
        return self.values.size

    @property
    def dimension(self) -> int:
        return len(self.coordinates)

    @cached_property
    def row_scale(self) -> Array | None:
        """What each residual is divided by before it is squared: σ/√weight. None for all 1."""
        if self.weights is None:
            return self.sigma
        return (1.0 if self.sigma is None else self.sigma) / np.sqrt(self.weights)

    def weighted(self, weights: Array) -> "Scatter":
        """The samples with their weights multiplied by these, which must be above 0."""
        rows = self.rows(slice(None))
        return replace(rows, weights=weights if rows.weights is None else weights * rows.weights)

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The least and greatest value; NaN if any value is."""
        return float(self.values.min()), float(self.values.max())

    @cached_property
    def span(self) -> Domain:
        return span(self.coordinates)

    @cached_property
    def variance(self) -> float:
        low, high = self.extremes
        return 0.0 if low == high else float(self.values.var())

    @cached_property
    def mean(self) -> float:
        """Weighted as the rows are, and exact for constant values, where a sum would round."""
        low, high = self.extremes
        if low == high:
            return low
        if (scale := self.row_scale) is None:
            return float(self.values.sum()) / self.count
        return float(np.average(self.values, weights=(scale.min() / scale) ** 2))

    def rows(self, which: slice | Indices) -> "Scatter":
        """Some of the samples, counted in the order of `values.ravel()`."""
        raise NotImplementedError

    @cached_property
    def sorted_by_x(self) -> "Scatter | None":
        """The samples in runs over which the first input varies little; None if they are so."""
        x = self.coordinates[0]
        if isinstance(self, Grid) or (x[1:] >= x[:-1]).all():
            return None
        # Sorting small integers takes one linear pass.
        strips = (self.span[0].unit(x) * 4095).astype(np.uint16)
        return self.rows(np.argsort(strips, kind="stable"))

    def blocks(self, size: int) -> Iterator["Scatter"]:
        """The samples in runs of `size`, each a step of progress."""
        for start in steps(range(0, self.count, size)):
            yield self.rows(slice(start, start + size))


class Scatter(_Samples):
    """values[i] lies at (coordinates[0][i], coordinates[1][i], …), with deviation sigma[i]."""

    def rows(self, which: slice | Indices) -> "Scatter":
        return Scatter(
            coordinates=tuple(x[which] for x in self.coordinates),
            values=self.values[which],
            sigma=None if self.sigma is None else self.sigma[which],
            weights=None if self.weights is None else self.weights[which],
        )

    def select(self, keep: Mask) -> "Scatter":
        return self if keep.all() else self.rows(np.flatnonzero(keep))


class Grid(_Samples):
    """values[i, j, …] lies at (coordinates[0][i], coordinates[1][j], …); two or more inputs."""

    def rows(self, which: slice | Indices) -> Scatter:
        flat = np.arange(*which.indices(self.count)) if isinstance(which, slice) else which
        cells = np.unravel_index(flat, self.values.shape)
        points = tuple(axis[i] for axis, i in zip(self.coordinates, cells, strict=True))
        return Scatter(points, self.values[cells])

    def select(self, keep: Mask) -> "Samples":
        """The cells marked in `keep`: still a grid if they make up whole rows and columns."""
        if keep.all():
            return self
        every_axis = set(range(self.dimension))
        lines = [np.flatnonzero(keep.any(axis=tuple(every_axis - {a}))) for a in sorted(every_axis)]
        if not keep[np.ix_(*lines)].all():
            return self.rows(np.flatnonzero(keep))
        axes = tuple(axis[i] for axis, i in zip(self.coordinates, lines, strict=True))
        return Grid(axes, self.values[np.ix_(*lines)])


Samples = Scatter | Grid


def on_axes(axes: tuple[Array, ...], values: Array) -> Samples:
    """Values at every crossing of the axes; one axis alone makes no grid."""
    return (Grid if len(axes) > 1 else Scatter)(axes, values)
