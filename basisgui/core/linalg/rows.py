"""Reduces scattered samples in blocks of rows, by the fastest method that loses no accuracy."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Indices
from basisgui.core.bases.design import Design
from basisgui.core.data.samples import Samples
from basisgui.core.linalg.reduced import Reduced, invert_triangle, offset, triangulate

# A Gram matrix squares the condition number of its columns, scaled to unit length. Up to this
# one, that costs no digit that matters.
_SAFE_CONDITION = 100.0
_PASSES = 3
_STIFF = 1e4


class Block(NamedTuple):
    """Some rows of the problem, each divided by its row's scale; all other terms are 0 in them."""

    terms: Indices | slice
    columns: Array  # (terms, rows)
    values: Array
    row_scale: Array | None = None


def weighted_blocks(design: Design, samples: Samples, shift: float = 0) -> Iterator[Block]:
    """The values are less `shift`. For a local basis, neighbours are taken together."""
    size = design.block_size
    if _is_banded(design, samples):
        samples = samples.along_x or samples
        size = 8192 if samples.dimension == 1 else size
    for block in samples.blocks(size):
        (terms, columns), values = design.nearby_columns(block.coordinates), block.values - shift
        if block.row_scale is not None:
            columns /= block.row_scale
            values /= block.row_scale
        yield Block(
            terms if len(columns) < design.count else slice(None), columns, values, block.row_scale
        )


def accumulate(blocks: Iterable[Block], count: int) -> tuple[Array, Array]:
    """XᵀX and Xᵀy."""
    matrix, moments = np.zeros((count, count)), np.zeros(count)
    for terms, columns, values, _ in blocks:
        square = (terms, terms) if isinstance(terms, slice) else np.ix_(terms, terms)
        matrix[square] += columns @ columns.T
        moments[terms] += columns @ values
    return matrix, moments


def reduce_rows(design: Design, samples: Samples) -> Reduced:
    is_tall, row_scale = samples.count > max(4 * design.count, 500), samples.row_scale
    if row_scale is not None and row_scale.max() > _STIFF * row_scale.min():
        # Rows of very unequal weight keep their digits only under QR, with the heaviest first.
        return replace(
            _by_householder(design, samples.rows(np.argsort(row_scale))), samples=samples
        )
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
    rotation: Array | None = None
    for passes_left in reversed(range(_PASSES)):
        # Far below the rank's tolerance, yet it gives a column of pure round-off a direction.
        matrix = matrix + np.diag(np.full(count, 4 * EPSILON**2 * matrix.trace()))
        if _is_safe(matrix):
            triangle = np.linalg.cholesky(matrix, upper=True)
            projected: Array = moments @ invert_triangle(triangle)
            if rotation is not None:
                triangle, projected = triangulate(np.vstack([(triangle @ rotation).T, projected]))
            return Reduced(design, samples, triangle * np.sqrt(squares), projected)
        if _is_banded(design, samples):
            break
        if passes_left:
            rotation = _principal_axes(matrix) @ (np.eye(count) if rotation is None else rotation)
            turn = rotation / lengths
            blocks = weighted_blocks(design, samples, shift)
            turned = (Block(slice(None), turn[:, b.terms] @ b.columns, b.values) for b in blocks)
            matrix, moments = accumulate(turned, count)
    return None


def _by_householder(design: Design, samples: Samples) -> Reduced:
    count = design.count
    # Transposed: each is (m + 1, rows), with the values last.
    pending: list[Array] = []
    for terms, columns, values, _ in weighted_blocks(design, samples, offset(design, samples)):
        rows = np.vstack([columns, values])
        if len(columns) < count:
            triangle, projected = triangulate(rows)
            rows = np.zeros((count + 1, len(triangle)))
            rows[:-1][terms], rows[-1] = triangle.T, projected
        if sum(part.shape[1] for part in pending) > 4 * count:
            triangle, projected = triangulate(np.hstack(pending))
            pending = [np.vstack([triangle.T, projected])]
        pending.append(rows)
    return Reduced(design, samples, *triangulate(np.hstack(pending)))


def _is_banded(design: Design, samples: Samples) -> bool:
    return design.local and samples.count > 5 * design.block_size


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
