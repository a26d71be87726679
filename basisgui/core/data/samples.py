"""Values at points, either filling a grid or scattered."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.caching import cached_property
from basisgui.core.data.domain import Domain, span
from basisgui.core.progress import steps

# Work on so many rows at a time stays in the processor's cache, and takes no memory to speak of.
BLOCK_ROWS = 1 << 15
# Samples are sorted into this many strips of the first input.
_STRIPS = 4096


@dataclass(frozen=True, eq=False)
class _Samples:
    """What scattered samples and a grid have in common."""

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
        if self.sigma is None:
            return 1 / np.sqrt(self.weights)
        return self.sigma / np.sqrt(self.weights)

    def weighted(self, weights: Array) -> "Scatter":
        """Return the samples with their weights multiplied by these, which must be above 0."""
        rows = self.rows(slice(None))
        if rows.weights is not None:
            weights = weights * rows.weights
        return replace(rows, weights=weights)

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
        if low == high:
            return 0.0
        if self.count <= BLOCK_ROWS:
            return float(self.values.var())
        mean = self.values.mean()
        runs = np.array_split(self.values.ravel(), self.count // BLOCK_ROWS)
        return sum(float(np.square(run - mean).sum()) for run in runs) / self.count

    @cached_property
    def mean(self) -> float:
        """The mean value, weighted as the rows are. It is exact if the values are all equal."""
        low, high = self.extremes
        if low == high:
            return low
        scale = self.row_scale
        if scale is None:
            return float(self.values.sum()) / self.count
        return float(np.average(self.values, weights=(scale.min() / scale) ** 2))

    def rows(self, which: slice | Indices) -> "Scatter":
        """Return some of the samples, counted in the order of `values.ravel()`."""
        raise NotImplementedError

    @cached_property
    def sorted_by_x(self) -> "Scatter | None":
        """The samples roughly in order of their first input; None if they already are."""
        x = self.coordinates[0]
        if isinstance(self, Grid) or (x[1:] >= x[:-1]).all():
            return None
        # Sorting small integers takes one linear pass.
        strips = (self.span[0].unit(x) * (_STRIPS - 1)).astype(np.uint16)
        return self.rows(np.argsort(strips, kind="stable"))

    def blocks(self, size: int) -> Iterator["Scatter"]:
        """Yield the samples in runs of `size`, each a step of progress."""
        for start in steps(range(0, self.count, size)):
            yield self.rows(slice(start, start + size))

    def per_row(
        self, compute: Callable[["Scatter"], NDArray[Any]], dtype: DTypeLike = float
    ) -> NDArray[Any]:
        """Return what `compute` gives for each sample, without its temporaries for all at once."""
        results = np.empty(self.count, dtype)
        for number, block in enumerate(self.blocks(BLOCK_ROWS)):
            results[number * BLOCK_ROWS :][: block.count] = compute(block)
        return results


class Scatter(_Samples):
    """values[i] lies at (coordinates[0][i], coordinates[1][i], …), with deviation sigma[i]."""

    def rows(self, which: slice | Indices | Mask) -> "Scatter":
        return Scatter(
            coordinates=tuple(x[which] for x in self.coordinates),
            values=self.values[which],
            sigma=None if self.sigma is None else self.sigma[which],
            weights=None if self.weights is None else self.weights[which],
        )

    def select(self, keep: Mask) -> "Scatter":
        """Return the samples that are marked in `keep`."""
        if keep.all():
            return self
        return self.rows(keep)


class Grid(_Samples):
    """values[i, j, …] lies at (coordinates[0][i], coordinates[1][j], …); two or more inputs."""

    def rows(self, which: slice | Indices) -> Scatter:
        if isinstance(which, slice):
            which = np.arange(*which.indices(self.count))
        cells = np.unravel_index(which, self.values.shape)
        points = tuple(axis[i] for axis, i in zip(self.coordinates, cells, strict=True))
        return Scatter(coordinates=points, values=self.values[cells])

    def select(self, keep: Mask) -> "Samples":
        """Return the cells marked in `keep`: as a grid if they make up whole rows and columns."""
        if keep.all():
            return self
        # Along each axis, find the lines that hold any kept cell.
        lines = []
        for axis in range(self.dimension):
            others = tuple(other for other in range(self.dimension) if other != axis)
            lines.append(np.flatnonzero(keep.any(axis=others)))
        if not keep[np.ix_(*lines)].all():
            return self.rows(np.flatnonzero(keep))
        axes = tuple(axis[i] for axis, i in zip(self.coordinates, lines, strict=True))
        return Grid(coordinates=axes, values=self.values[np.ix_(*lines)])


Samples = Scatter | Grid


def on_axes(axes: tuple[Array, ...], values: Array) -> Samples:
    """Return samples at every crossing of the axes. One axis alone makes no grid."""
    if len(axes) == 1:
        return Scatter(coordinates=axes, values=values)
    return Grid(coordinates=axes, values=values)
