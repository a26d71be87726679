"""Reduces a full grid axis by axis, without ever building the n × m matrix."""

import math
from typing import TypeGuard

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.design import MAX_PRODUCTS, Design, ProductDesign, contract
from basisgui.core.sampling.samples import Grid, Samples
from basisgui.core.solving.reduced import Reduced, triangulate

_MAX_ENTRIES = 40_000_000


def separates(design: Design, samples: Samples) -> TypeGuard[ProductDesign]:
    """Whether the samples are a grid, and working per axis keeps every array modest."""
    if not (isinstance(samples, Grid) and isinstance(design, ProductDesign)):
        return False
    factor_entries = max(map(math.prod, zip(design.shape, samples.values.shape, strict=True)))
    products = math.prod(design.shape)
    return products <= MAX_PRODUCTS and max(products * design.count, factor_entries) <= _MAX_ENTRIES


def factorise_axes(design: ProductDesign, grid: Samples) -> tuple[list[Array], list[Array]]:
    """Q and R of each axis's matrix of factors."""
    pairs = [np.linalg.qr(values.T) for values in design.factor_values(grid.coordinates)]
    return [pair.Q for pair in pairs], [pair.R for pair in pairs]


def reduce_grid(design: ProductDesign, grid: Samples) -> Reduced:
    """X = (Q₁ ⊗ Q₂ ⊗ …)·A, with A small; so project the values on the Qs and triangulate A."""
    bases, triangles = factorise_axes(design, grid)
    projected = contract(grid.values - grid.mean, bases)
    terms = design.terms
    if terms.are_closed and projected.shape == design.shape:
        # Products of triangles: A's only nonzero rows are the terms' own, and already triangular.
        blocks = (r[i][:, i] for r, i in zip(triangles, terms.index.T, strict=True))
        triangle = next(blocks)
        for block in blocks:
            triangle *= block
        return Reduced(design, grid, triangle, projected[*terms.index.T])
    columns = np.zeros((terms.count + 1, projected.size))
    columns[-1] = projected.ravel()
    for owners, index, signs in terms.products:
        outer = signs[:, None]
        for r, i in zip(triangles, index.T, strict=True):
            outer = (outer[:, :, None] * r.T[i][:, None, :]).reshape(len(owners), -1)
        columns[owners] += outer
    return Reduced(design, grid, *triangulate(columns))
