"""Reduces a full grid axis by axis, without ever building the n × m matrix."""

import math
from functools import reduce
from typing import TypeGuard

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.design import MAX_PRODUCTS, Design, ProductDesign, contract
from basisgui.core.data.samples import Grid, Samples
from basisgui.core.linalg.reduced import Axes, Reduced, triangulate

_MAX_ENTRIES = 40_000_000
_BLOCK = 1 << 15


def separates(design: Design, samples: Samples) -> TypeGuard[ProductDesign]:
    """Whether the samples are a grid, and working per axis keeps every array modest."""
    if not (isinstance(samples, Grid) and isinstance(design, ProductDesign)):
        return False
    factor_entries = max(map(math.prod, zip(design.shape, samples.values.shape, strict=True)))
    products, summands = math.prod(design.shape), len(design.terms.further) + 1
    entries = design.count * products * max(1, summands // design.shape[-1])
    return products <= MAX_PRODUCTS and max(entries, factor_entries) <= _MAX_ENTRIES


def factorise_axes(design: ProductDesign, grid: Samples) -> Axes:
    values = design.grid_factors(grid.coordinates)
    first = np.linalg.qr(values[0].T)
    pairs = [first if rows is values[0] else np.linalg.qr(rows.T) for rows in values]
    return Axes(values, [pair.Q for pair in pairs], [pair.R for pair in pairs])


def reduce_grid(design: ProductDesign, grid: Samples) -> Reduced:
    """X = (Q₁ ⊗ Q₂ ⊗ …)·A, with A small; so project the values on the Qs and triangulate A."""
    axes = _, bases, triangles = factorise_axes(design, grid)
    projected = _project(grid, bases)
    terms = design.terms
    if terms.are_closed and projected.shape == design.shape:
        # Products of triangles: A's only nonzero rows are the terms' own, and already triangular.
        blocks = (r.take(i, 0).take(i, 1) for r, i in zip(triangles, terms.index.T, strict=True))
        triangle = next(blocks)
        for block in blocks:
            triangle *= block
        return Reduced(design, grid, triangle, projected[*terms.index.T], axes)
    # A term's column is a sum of outer products, which is one small matrix product.
    index, outer = terms.padded[0], terms.padded[1][:, :, None]
    for axis, r in enumerate(triangles[:-1]):
        outer = (outer[..., None] * r.T[index[:, :, None, axis]]).reshape(*index.shape[:2], -1)
    stacked = np.empty((terms.count + 1, outer.shape[2], len(triangles[-1])))
    np.matmul(outer.swapaxes(1, 2), triangles[-1].T[index[:, :, -1]], out=stacked[:-1])
    columns = stacked.reshape(terms.count + 1, -1)
    columns[-1] = projected.ravel()
    return Reduced(design, grid, *triangulate(columns), axes)


def line_blocks(grid: Samples) -> list[slice]:
    """Runs of lines along the first axis, so that no copy of the whole grid is ever made."""
    lines = max(1, _BLOCK * len(grid.values) // grid.count)
    return [slice(start, start + lines) for start in range(0, len(grid.values), lines)]


def grid_residuals(grid: Samples, tensor: Array, factors: list[Array], lines: slice) -> Array:
    fitted = contract(tensor, [factors[0][:, lines], *factors[1:]])
    return np.subtract(grid.values[lines], fitted, out=fitted).ravel()


def _project(grid: Samples, bases: list[Array]) -> Array:
    pieces = (
        contract(grid.values[lines] - grid.mean, [bases[0][lines], *bases[1:]])
        for lines in line_blocks(grid)
    )
    return reduce(np.add, pieces)
