"""Reduces scattered samples in blocks of rows, by the fastest method that loses no accuracy."""

from collections.abc import Iterator

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.design import Design
from basisgui.core.sampling.samples import Samples
from basisgui.core.solving.reduced import EPSILON, Reduced, invert_triangle, offset, triangulate

# A Gram matrix squares the condition number of its columns, scaled to unit length. Up to this
# one, that costs no digit that matters.
_SAFE_CONDITION = 100.0
_PASSES = 3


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


def accumulate(blocks: Iterator[tuple[Array, Array]], count: int) -> tuple[Array, Array]:
    """XᵀX and Xᵀy."""
    matrix, moments = np.zeros((count, count)), np.zeros(count)
    for columns, values in blocks:
        matrix += columns @ columns.T
        moments += columns @ values
    return matrix, moments


def reduce_rows(design: Design, samples: Samples) -> Reduced:
    is_tall = samples.count > max(4 * design.count, 500)
    reduced = _by_cholesky(design, samples) if is_tall else None
    return reduced or _by_householder(design, samples)


def _by_cholesky(design: Design, samples: Samples) -> Reduced | None:
    """Ill-conditioned columns are rotated toward their singular vectors, for another pass.

    A rotation is as stable as QR, and nearly orthogonal columns of any lengths have a safe Gram
    matrix. Each pass resolves about eight more digits of the singular values.
    """
    shift, count = offset(design, samples), design.count
    with np.errstate(over="ignore", invalid="ignore"):
        matrix, moments = accumulate(weighted_blocks(design, samples, shift), count)
    squares = matrix.diagonal()
    if not np.isfinite(matrix).all() or ((squares > 0) & (squares < 1e-200)).any():
        return None
    lengths = np.sqrt(np.where(squares > 0, squares, 1))
    matrix, moments = matrix / lengths / lengths[:, None], moments / lengths
    rotation = None
    for passes_left in reversed(range(_PASSES)):
        # Far below the rank's tolerance, yet it gives a column of pure round-off a direction.
        matrix = matrix + np.diag(np.full(count, 4 * EPSILON**2 * matrix.trace()))
        if _is_safe(matrix):
            triangle = np.linalg.cholesky(matrix, upper=True)
            projected = moments @ invert_triangle(triangle)
            if rotation is not None:
                triangle, projected = triangulate(np.vstack([(triangle @ rotation).T, projected]))
            return Reduced(design, samples, triangle * np.sqrt(squares), projected)
        if passes_left:
            rotation = _principal_axes(matrix) @ (np.eye(count) if rotation is None else rotation)
            turn = rotation / lengths
            turned = ((turn @ x, y) for x, y in weighted_blocks(design, samples, shift))
            matrix, moments = accumulate(turned, count)
    return None


def _by_householder(design: Design, samples: Samples) -> Reduced:
    triangle: Array = np.empty((0, design.count))
    projected: Array = np.empty(0)
    blocks = weighted_blocks(design, samples, offset(design, samples), 4 * design.count)
    for columns, values in blocks:
        triangle, projected = triangulate(np.block([[triangle.T, columns], [projected, values]]))
    return Reduced(design, samples, triangle, projected)


def _is_safe(matrix: Array) -> bool:
    lengths = np.sqrt(matrix.diagonal())
    if not lengths.all():
        return False
    eigenvalues = np.linalg.eigvalsh(matrix / lengths / lengths[:, None])
    return bool(eigenvalues[0] * _SAFE_CONDITION**2 > eigenvalues[-1])


def _principal_axes(matrix: Array) -> Array:
    """As rows. Found from a square root of the matrix, which keeps short columns apart."""
    lengths = np.sqrt(np.maximum(matrix.diagonal(), 1e-300))
    eigenvalues, vectors = np.linalg.eigh(matrix / lengths / lengths[:, None])
    root = np.sqrt(np.maximum(eigenvalues, EPSILON))[:, None] * vectors.T * lengths
    return np.linalg.svd(root).Vh
