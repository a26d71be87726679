"""Reduces scattered samples in blocks of rows, by the fastest method that loses no accuracy."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Indices
from basisgui.core.bases.design import Design
from basisgui.core.data.samples import Samples, Scatter
from basisgui.core.linalg.reduced import Reduced, invert_triangle, offset, triangulate

# A Gram matrix squares the condition number of its columns, scaled to unit length. Up to this
# one, that costs no digit that matters.
_SAFE_CONDITION = 100.0
# Each pass over the samples resolves about eight more digits of the singular values.
_CHOLESKY_PASSES = 3
# A problem is stiff when the scales of its rows differ by more than this factor.
_STIFF_RATIO = 1e4
# A matrix is tall with more than so many rows per column.
_TALL_RATIO = 4
# With fewer rows for each term, finding a rotation takes longer than Householder QR.
_ROWS_PER_TERM_TO_ROTATE = 50
# With no more samples than this, Householder QR is as quick as Cholesky.
_FEW_SAMPLES = 500
# Below this, the squared length of a column has lost digits to underflow.
_LEAST_SQUARED_LENGTH = 1e-200
# Sorting the samples for a local basis pays once they fill more than so many blocks.
_BLOCKS_TO_SORT = 5
# In one input, a run of sorted samples meets so few terms that it can be this long.
_BANDED_BLOCK_ROWS = 8192
# More samples are sorted in parts of this size, so that no second copy of them all is kept.
_MOST_SORTED_ROWS = 1 << 20
_ALL_TERMS = slice(None)


class Block(NamedTuple):
    """Some rows of X and y, each divided by its row's scale."""

    # The terms that `columns` holds. All others are 0 in these rows.
    terms: Indices | slice
    # Of shape (terms, rows).
    columns: Array
    values: Array
    row_scale: Array | None = None


def reduce_rows(design: Design, samples: Samples) -> Reduced:
    """Return the reduced problem: by Cholesky where that is safe, and else by Householder QR."""
    row_scale = samples.row_scale
    if row_scale is not None and row_scale.max() > _STIFF_RATIO * row_scale.min():
        # Rows of very unequal weight keep their digits only under QR, with the heaviest first.
        heaviest_first = samples.rows(np.argsort(row_scale))
        return replace(_by_householder(design, heaviest_first), samples=samples)
    if samples.count > max(_TALL_RATIO * design.count, _FEW_SAMPLES):
        return _by_cholesky(design, samples) or _by_householder(design, samples)
    return _by_householder(design, samples)


def weighted_blocks(design: Design, samples: Samples, shift: float = 0) -> Iterator[Block]:
    """Yield X and y − `shift` in blocks of rows. For a local basis, a block holds neighbours."""
    size = design.block_size
    if not _is_banded(design, samples):
        blocks = samples.blocks(size)
    elif samples.dimension == 1:
        blocks = _neighbours(samples, _BANDED_BLOCK_ROWS)
    else:
        blocks = _neighbours(samples, size)

    for rows in blocks:
        terms, columns = design.nearby_columns(rows.coordinates)
        if len(columns) == design.count:
            terms = _ALL_TERMS
        values = rows.values - shift
        if rows.row_scale is not None:
            columns /= rows.row_scale
            values /= rows.row_scale
        yield Block(terms=terms, columns=columns, values=values, row_scale=rows.row_scale)


def _neighbours(samples: Samples, size: int) -> Iterator[Scatter]:
    """Yield runs of samples that are close together along the first input."""
    parts = samples.blocks(_MOST_SORTED_ROWS) if samples.count > _MOST_SORTED_ROWS else [samples]
    for part in parts:
        yield from (part.sorted_by_x or part).blocks(size)


def accumulate(blocks: Iterable[Block], count: int) -> tuple[Array, Array]:
    """Return the Gram matrix XᵀX and the moments Xᵀy, for a design of `count` terms."""
    gram = np.zeros((count, count))
    moments = np.zeros(count)
    for block in blocks:
        products = block.columns @ block.columns.T
        if isinstance(block.terms, slice):
            gram[block.terms, block.terms] += products
        else:
            gram[np.ix_(block.terms, block.terms)] += products
        moments[block.terms] += block.columns @ block.values
    return gram, moments


def _by_cholesky(design: Design, samples: Samples) -> Reduced | None:
    """Return the reduction by Cholesky's factor of XᵀX; None if that would lose accuracy.

    Ill-conditioned columns are rotated toward their singular vectors, for another pass. A rotation
    is as stable as QR, and nearly orthogonal columns of any lengths have a safe Gram matrix.
    """
    m = design.count
    shift = offset(design, samples)
    with np.errstate(over="ignore", invalid="ignore"):
        gram, moments = accumulate(weighted_blocks(design, samples, shift), m)
    squared_lengths = gram.diagonal()
    underflows = (squared_lengths > 0) & (squared_lengths < _LEAST_SQUARED_LENGTH)
    if not np.isfinite(gram).all() or underflows.any():
        return None

    # Scale the columns to unit length.
    lengths = np.sqrt(np.where(squared_lengths > 0, squared_lengths, 1))
    gram = gram / lengths / lengths[:, None]
    moments = moments / lengths

    # Rotate them until their Gram matrix is safe.
    gram = _regularised(gram)
    rotation = np.eye(m)
    passes = 1
    while not _is_safe(gram):
        # A rotation would fill in a banded matrix, for which QR is quicker.
        if passes == _CHOLESKY_PASSES or _is_banded(design, samples):
            return None
        if samples.count < _ROWS_PER_TERM_TO_ROTATE * m:
            return None
        rotation = _principal_axes(gram) @ rotation
        blocks = _rotated(weighted_blocks(design, samples, shift), rotation / lengths)
        gram, moments = accumulate(blocks, m)
        gram = _regularised(gram)
        passes += 1

    # XᵀX = RᵀR, and so Qᵀy = R⁻ᵀ·Xᵀy.
    r = np.linalg.cholesky(gram, upper=True)
    projected: Array = moments @ invert_triangle(r)

    # Undo the rotation, and then the scaling.
    if passes > 1:
        r, projected = triangulate(np.vstack([(r @ rotation).T, projected]))
    r = r * np.sqrt(squared_lengths)
    return Reduced(design=design, samples=samples, triangle=r, projected=projected)


def _by_householder(design: Design, samples: Samples) -> Reduced:
    """Return the reduction by QR of [X, y], which holds only a few blocks of rows at a time."""
    m = design.count
    # Rows of [X, y] that are still to be reduced. Each part is transposed: (m + 1, rows).
    pending: list[Array] = []
    for block in weighted_blocks(design, samples, offset(design, samples)):
        rows = np.vstack([block.columns, block.values])
        if len(block.columns) < m:
            # Reduce a block of few terms by itself, before it is spread over all m.
            r, projected = triangulate(rows)
            rows = np.zeros((m + 1, len(r)))
            rows[:m][block.terms] = r.T
            rows[m] = projected
        if sum(part.shape[1] for part in pending) > _TALL_RATIO * m:
            # A triangle can stand for all the rows so far.
            r, projected = triangulate(np.hstack(pending))
            pending = [np.vstack([r.T, projected])]
        pending.append(rows)
    r, projected = triangulate(np.hstack(pending))
    return Reduced(design=design, samples=samples, triangle=r, projected=projected)


def _is_banded(design: Design, samples: Samples) -> bool:
    return design.local and samples.count > _BLOCKS_TO_SORT * design.block_size


def _regularised(gram: Array) -> Array:
    """Return G + δI. δ is far below the rank's tolerance, yet gives a null column a direction."""
    delta = 4 * EPSILON**2 * gram.trace()
    return gram + np.diag(np.full(len(gram), delta))


def _is_safe(gram: Array) -> bool:
    """Return whether the columns, scaled to unit length, are well enough conditioned."""
    lengths = np.sqrt(gram.diagonal())
    if not lengths.all():
        return False
    eigenvalues = np.linalg.eigvalsh(gram / lengths / lengths[:, None])
    return bool(eigenvalues[0] * _SAFE_CONDITION**2 > eigenvalues[-1])


def _principal_axes(gram: Array) -> Array:
    """Return the eigenvectors as rows, found from a square root to keep short columns apart."""
    lengths = np.sqrt(np.maximum(gram.diagonal(), 1e-300))
    eigenvalues, vectors = np.linalg.eigh(gram / lengths / lengths[:, None])
    root = np.sqrt(np.maximum(eigenvalues, EPSILON))[:, None] * vectors.T * lengths
    return np.linalg.svd(root).Vh


def _rotated(blocks: Iterable[Block], rotation: Array) -> Iterator[Block]:
    for block in blocks:
        columns = rotation[:, block.terms] @ block.columns
        yield Block(terms=_ALL_TERMS, columns=columns, values=block.values)
