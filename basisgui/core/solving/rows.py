"""Reduces scattered samples in blocks of rows, by the fastest method that loses no accuracy."""

from collections.abc import Iterator

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.design import Design
from basisgui.core.sampling.samples import Samples
from basisgui.core.solving.reduced import Reduced, invert_triangle, offset, triangulate

# A Gram matrix squares the condition number κ. Up to the first bound that costs no digit that
# matters; up to the second, one more pass, on columns made nearly orthonormal, wins them back.
_ONE_PASS_CONDITION = 100.0
_TWO_PASS_CONDITION = 3e6


def weighted_blocks(
    design: Design, samples: Samples, shift: float, least_rows: int = 0
) -> Iterator[tuple[Array, Array]]:
    """Columns, (m, rows), and values less `shift`, each row divided by its σ."""
    for block in samples.blocks(max(design.block_size, least_rows)):
        columns, values = design.checked_columns(block.coordinates), block.values - shift
        if block.sigma is not None:
            columns /= block.sigma
            values /= block.sigma
        yield columns, values


def reduce_rows(design: Design, samples: Samples) -> Reduced:
    is_tall = samples.count > max(3 * design.count, 500)
    reduced = _by_cholesky(design, samples) if is_tall else None
    return reduced or _by_householder(design, samples)


def _by_cholesky(design: Design, samples: Samples) -> Reduced | None:
    with np.errstate(over="ignore", invalid="ignore"):
        blocks = weighted_blocks(design, samples, offset(design, samples))
        matrix, moments = accumulate(blocks, design.count)
    condition = _condition(matrix)
    if not condition <= _TWO_PASS_CONDITION:
        return None
    triangle = np.linalg.cholesky(matrix, upper=True)
    inverse = invert_triangle(triangle)
    projected = moments @ inverse
    if condition > _ONE_PASS_CONDITION:
        weights = inverse @ projected
        blocks = weighted_blocks(design, samples, offset(design, samples))
        whitened = ((inverse.T @ x, y - weights @ x) for x, y in blocks)
        matrix, moments = accumulate(whitened, design.count)
        correction = np.linalg.cholesky(matrix, upper=True)
        triangle = correction @ triangle
        projected = triangle @ weights + moments @ invert_triangle(correction)
    return Reduced(design, samples, triangle, projected)


def _by_householder(design: Design, samples: Samples) -> Reduced:
    triangle: Array = np.empty((0, design.count))
    projected: Array = np.empty(0)
    blocks = weighted_blocks(design, samples, offset(design, samples), 3 * design.count)
    for columns, values in blocks:
        triangle, projected = triangulate(np.block([[triangle.T, columns], [projected, values]]))
    return Reduced(design, samples, triangle, projected)


def accumulate(blocks: Iterator[tuple[Array, Array]], count: int) -> tuple[Array, Array]:
    """XᵀX and Xᵀy."""
    matrix, moments = np.zeros((count, count)), np.zeros(count)
    for columns, values in blocks:
        matrix += columns @ columns.T
        moments += columns @ values
    return matrix, moments


def _condition(matrix: Array) -> float:
    """κ of the columns scaled to unit length, from their Gram matrix."""
    lengths = np.sqrt(matrix.diagonal())
    if not (np.isfinite(matrix).all() and lengths.min() > 1e-100):
        return np.inf
    eigenvalues = np.linalg.eigvalsh(matrix / lengths / lengths[:, None])
    return float(np.sqrt(eigenvalues[-1] / eigenvalues[0])) if eigenvalues[0] > 0 else np.inf
