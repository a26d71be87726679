"""The least-norm solution of a large triangle that lacks a little rank, without a whole SVD."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.progress import checkpoint

# Random vectors that estimate the size of the null space, to about √(2·size/probes).
_PROBES = 24
# The space that is searched is larger than that estimate by this factor, and by so many vectors.
_MARGIN, _SPARE = 1.1, 32
# With a null space of more than this share of the terms, the SVD is as quick.
_MOST_NULL = 0.5
_LAPACK_BLOCK = 64


class Deflated(NamedTuple):
    """R with a row added for each of its null vectors, made triangular again."""

    triangle: Array
    # The solution of the original problem that has no part in the null space.
    weights: Array
    rank: int


def deflate(r: Array, projected: Array, largest: float, tolerance: float) -> Deflated | None:
    """Return R without its singular values below `tolerance`·`largest`; None if those are many."""
    from scipy.linalg import solve_triangular

    null = _null_space(r, threshold=tolerance * largest)
    if null is None:
        return None

    # Minimise ‖Rw − Qᵀy‖² + ‖largest·Nᵀw‖². The two terms concern separate parts of w.
    m = len(r)
    augmented: Array = np.zeros((m + 1, m + 1), order="F")
    augmented[:m, :m] = r
    augmented[:m, m] = projected
    if len(null):
        augmented = _with_rows(augmented, np.pad(largest * null, ((0, 0), (0, 1))))
    triangle = augmented[:m, :m]
    weights = solve_triangular(triangle, augmented[:m, m], check_finite=False)
    return Deflated(triangle=triangle, weights=weights, rank=m - len(null))


def _null_space(r: Array, threshold: float) -> Array | None:
    """Return as rows the right singular vectors below the threshold, by inverse iteration."""
    from scipy.linalg import qr, svd
    from scipy.linalg.blas import dtrmm, dtrsm

    # SᵀS = RᵀR + threshold²·I, so S can be inverted, and has the singular vectors of R.
    m = len(r)
    shifted = _with_rows(np.array(r, order="F"), threshold * np.eye(m).T, triangular_rows=m)
    checkpoint()

    # threshold·S⁻¹ keeps the null vectors' lengths, and takes nearly all of the others' away.
    random = np.random.default_rng(0)
    probed = dtrsm(threshold, shifted, random.standard_normal((m, _PROBES)))
    size = round(_MARGIN * np.sum(probed**2) / _PROBES) + _SPARE
    if size > _MOST_NULL * m:
        return None
    space = dtrsm(threshold, shifted, random.standard_normal((size, m)).T)
    space = dtrsm(threshold, shifted, dtrsm(threshold, shifted, space, trans_a=True))
    space, _ = qr(space, mode="economic", check_finite=False)
    checkpoint()

    # Within that space, an SVD tells the null vectors from the others.
    (small,) = qr(dtrmm(1, r, space), mode="r", check_finite=False)
    _, s, vt = svd(small[:size], check_finite=False)
    return vt[s <= threshold] @ space.T


def _with_rows(triangle: Array, rows: Array, triangular_rows: int = 0) -> Array:
    """Return the R of a triangle with more rows below it. Both are overwritten."""
    from scipy.linalg.lapack import dtpqrt

    return dtpqrt(triangular_rows, _LAPACK_BLOCK, triangle, rows, True, True)[0]
