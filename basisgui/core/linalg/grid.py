"""Reduces a full grid axis by axis, without ever building the n × m matrix X."""

import math
from functools import lru_cache
from operator import mul
from typing import TypeGuard

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.design import MAX_PRODUCTS, Design, ProductDesign, contract
from basisgui.core.bases.terms import Terms
from basisgui.core.data.samples import Grid, Samples
from basisgui.core.linalg.reduced import AxisFactors, Inverse, Reduced, triangulate

# The largest array that working by axes may need: 320 MB.
_MAX_ENTRIES = 40_000_000
# Values in one block of a grid: few enough to stay in the processor's cache.
_BLOCK_ENTRIES = 1 << 15
# The factorisations of axes with up to so many entries in all are kept.
_KEPT_ENTRIES = 30_000


def separates(design: Design, samples: Samples) -> TypeGuard[ProductDesign]:
    """Return whether the samples are a grid, and working by axes keeps every array modest."""
    if not (isinstance(samples, Grid) and isinstance(design, ProductDesign)):
        return False
    products = math.prod(design.shape)
    summands = len(design.terms.further) + 1
    matrix_entries = design.count * products * max(1, summands // design.shape[-1])
    factor_entries = max(map(mul, design.shape, samples.values.shape))
    return products <= MAX_PRODUCTS and max(matrix_entries, factor_entries) <= _MAX_ENTRIES


def factorise_axes(design: ProductDesign, grid: Samples) -> AxisFactors:
    """Return the factors' values along each axis, with their QR factorisations."""
    if _is_small(design, grid):
        return _factorise_small(design, *_as_keys(grid))
    return _factorise(design, grid.coordinates)


def _as_keys(grid: Samples) -> list[bytes]:
    return [np.asarray(axis, float).tobytes() for axis in grid.coordinates]


def axis_values(design: ProductDesign, grid: Samples) -> list[Array]:
    """Return the factors' values along each axis."""
    if _is_small(design, grid):
        return factorise_axes(design, grid).values
    return design.factor_values(grid.coordinates)


def _is_small(design: ProductDesign, grid: Samples) -> bool:
    return sum(map(mul, design.shape, grid.values.shape)) <= _KEPT_ENTRIES


@lru_cache(maxsize=16)
def _factorise_small(design: ProductDesign, *axes: bytes) -> AxisFactors:
    """Kept, since a grid is fitted and then scored, and is fitted again when only values change."""
    return _factorise(design, [np.frombuffer(axis) for axis in axes])


def _factorise(design: ProductDesign, coordinates: Coordinates) -> AxisFactors:
    axes = AxisFactors(values=design.factor_values(coordinates), q=[], r=[])
    for values in axes.values:
        if axes.q and values is axes.values[0]:
            # The axes of a square grid share their values.
            q, r = axes.q[0], axes.r[0]
        else:
            q, r = np.linalg.qr(values.T)
        axes.q.append(q)
        axes.r.append(r)
    return axes


def reduce_grid(design: ProductDesign, grid: Samples) -> Reduced:
    """Return the reduced problem, from X = (Q₁ ⊗ Q₂ ⊗ …)·A with A small."""
    inverse = None
    projected: Array
    if math.prod(design.shape) * design.count <= _KEPT_ENTRIES and _is_small(design, grid):
        axes, q, triangle, inverse = _solved(design, *_as_keys(grid))
        projected = _project(grid, axes.q).ravel() @ q
    else:
        axes = factorise_axes(design, grid)
        triangle, projected = _triangulated(design, axes, b=_project(grid, axes.q))
    return Reduced(
        design=design,
        samples=grid,
        triangle=triangle,
        projected=projected,
        axes=axes,
        known_inverse=inverse,
    )


@lru_cache(maxsize=16)
def _solved(design: ProductDesign, *keys: bytes) -> tuple[AxisFactors, Array, Array, Inverse]:
    """Return all that the values have no part in: the axes' factors, A = QR, and R's inverse."""
    axes = _factorise_small(design, *keys)
    q, r = np.linalg.qr(_small_problem(design.terms, axes.r)[:-1].T)
    return axes, q, r, Inverse.of(r)


def _triangulated(design: ProductDesign, axes: AxisFactors, b: Array) -> tuple[Array, Array]:
    """Return R and Qᵀb, where A = QR."""
    terms = design.terms
    if terms.are_closed and b.shape == design.shape:
        # A's only nonzero rows are those of the terms themselves, and they form a triangle.
        return _product_of_triangles(terms, axes.r), b[terms.index_by_input]
    columns = _small_problem(terms, axes.r)
    columns[-1] = b.ravel()
    return triangulate(columns)


def line_blocks(grid: Samples) -> list[slice]:
    """Return runs of lines along the first axis, so that the whole grid need never be copied."""
    line_count = len(grid.values)
    size = max(1, _BLOCK_ENTRIES * line_count // grid.count)
    return [slice(start, start + size) for start in range(0, line_count, size)]


def grid_residuals(grid: Samples, tensor: Array, factors: list[Array], lines: slice) -> Array:
    """Return the residuals on those lines as a flat array, for a tensor of weights."""
    fitted = contract(tensor, [factors[0][:, lines], *factors[1:]])
    return np.subtract(grid.values[lines], fitted, out=fitted).ravel()


def _project(grid: Samples, q: list[Array]) -> Array:
    """Return b = (Q₁ ⊗ Q₂ ⊗ …)ᵀ(y − mean), with an axis for each input."""
    b = np.zeros([q_axis.shape[1] for q_axis in q])
    for lines in line_blocks(grid):
        b += contract(grid.values[lines] - grid.mean, [q[0][lines], *q[1:]])
    return b


def _product_of_triangles(terms: Terms, r: list[Array]) -> Array:
    """Return the rows and columns of R₁ ⊗ R₂ ⊗ … that belong to the terms."""
    index = terms.index_by_input
    product = r[0].take(index[0], axis=0).take(index[0], axis=1)
    for axis in range(1, len(r)):
        product *= r[axis].take(index[axis], axis=0).take(index[axis], axis=1)
    return product


def _small_problem(terms: Terms, r: list[Array]) -> Array:
    """Return an array whose rows are the m columns of A, with a last row left for b.

    A term's column is a signed sum of outer products, each of one column of every R.
    """
    index, signs = terms.padded
    m, summands = signs.shape

    # Form each summand's outer product over every axis but the last.
    outer = signs[:, :, None]
    for axis, r_axis in enumerate(r[:-1]):
        outer = outer[..., None] * r_axis.T.take(index[:, :, None, axis], axis=0)
        outer = outer.reshape(m, summands, -1)

    # One matrix product brings in the last axis and adds up the summands.
    columns = np.empty((m + 1, outer.shape[2], len(r[-1])))
    last = r[-1].T.take(index[:, :, -1], axis=0)
    np.matmul(outer.swapaxes(1, 2), last, out=columns[:m])
    return columns.reshape(m + 1, -1)
