"""Solves the reduced problem: for nested orders at once, by minimum norm, or along a ridge path."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.linalg.null_space import Deflated, deflate
from basisgui.core.linalg.reduced import MANY_TERMS, Inverse, Reduced, invert_triangle

# Multiplying by an inverse leaves a residual of κ·ε. Above this κ, it is refined away.
_CONDITION_TO_REFINE = 1e3
_REFINEMENTS = 3
# Enough for the largest singular value to a few percent.
_POWER_ITERATIONS = 30
# Enough for a threshold of round-off.
_ROUGH_ITERATIONS = 8


@dataclass(eq=False)
class Factorization:
    """One or more solutions of a reduced problem, which share the work of being scored.

    Solution i has the hat matrix X·D·diag(f)·Dᵀ·Xᵀ, where D is `directions` and f is
    `filter_factors[i]`.
    """

    reduced: Reduced
    # Of shape (solutions, m).
    weights: Array
    # Of shape (m, r).
    directions: Array
    # Of shape (solutions, r).
    filter_factors: Array
    ranks: Sequence[int]
    # The trace of each hat matrix: the rank, or less under ridge.
    effective_dofs: Sequence[float]
    # By how much each solution can magnify round-off.
    conditions: Sequence[float]

    def only(self, index: int, weights: Array) -> "Factorization":
        """Return one of the solutions alone, with other weights of shape (1, m)."""
        return Factorization(
            reduced=self.reduced,
            weights=weights,
            directions=self.directions,
            filter_factors=self.filter_factors[index : index + 1],
            ranks=[self.ranks[index]],
            effective_dofs=[self.effective_dofs[index]],
            conditions=[self.conditions[index]],
        )


def solve(reduced: Reduced) -> Factorization:
    """Return the least-squares solution; if it is not unique, the one of least norm."""
    r = reduced.triangle
    m = reduced.design.count
    if reduced.design.unscaled:
        leading = solve_leading(reduced, counts=[m])
        if leading.ranks:
            return leading
        return _minimum_norm(reduced)

    # This is the usual case, so it is spared the bookkeeping of `solve_leading`.
    r_inverse, condition = reduced.known_inverse or Inverse.of(r)
    if not condition * reduced.tolerance < 1:
        return _minimum_norm(reduced)
    weights = _solve_triangular(r, r_inverse, targets=reduced.projected[None], condition=condition)
    return Factorization(
        reduced=reduced,
        weights=reduced.with_offset(weights),
        directions=r_inverse,
        filter_factors=np.ones((1, m)),
        ranks=[m],
        effective_dofs=[m],
        conditions=[condition],
    )


def solve_leading(reduced: Reduced, counts: Sequence[int]) -> Factorization:
    """Return a solution on the first n terms, for each n of the rising `counts`.

    The solutions stop before the first n whose terms are not surely of full rank.
    """
    scales = _column_scales(reduced)
    r = reduced.triangle / scales

    # Keep the columns before the first pivot that is round-off.
    pivots = np.abs(r.diagonal())
    usable = np.logical_and.accumulate(pivots > reduced.tolerance * pivots.max()).sum()
    size = max((n for n in counts if n <= usable), default=0)
    r = r[:size, :size]

    # R⁻¹ holds the inverse of each leading block of R. Their Frobenius norms bound each block's κ.
    with np.errstate(over="ignore", invalid="ignore"):
        r_inverse = invert_triangle(r)
        conditions = np.sqrt(_leading_squared_norms(r) * _leading_squared_norms(r_inverse))
    ranks = [n for n in counts if n <= size and conditions[n - 1] * reduced.tolerance < 1]
    size = max(ranks, default=0)
    r = r[:size, :size]
    r_inverse = r_inverse[:size, :size]

    # The solution on n terms is R⁻¹ times the first n entries of Qᵀy.
    filter_factors = (np.arange(size) < np.array(ranks)[:, None]).astype(float)
    scaled_weights = _solve_triangular(
        r,
        r_inverse,
        targets=filter_factors * reduced.projected[:size],
        condition=conditions[:size].max(initial=1),
    )

    # Undo the scaling of the columns, and give every later term a weight of 0.
    m = reduced.design.count
    weights = np.zeros((len(ranks), m))
    weights[:, :size] = scaled_weights / scales[:size]
    directions = np.zeros((m, size))
    directions[:size] = r_inverse / scales[:size, None]
    return Factorization(
        reduced=reduced,
        weights=reduced.with_offset(weights),
        directions=directions,
        filter_factors=filter_factors,
        ranks=ranks,
        effective_dofs=ranks,
        conditions=[float(conditions[n - 1]) for n in ranks],
    )


def solve_ridge(reduced: Reduced, strengths: Array, into_design: Array | None) -> Factorization:
    """Return, for each strength α, the w that minimises ‖Xw − y‖² + α·‖w‖².

    The penalty is on the weights of the basis's features, and leaves the constant free.
    `into_design` converts those weights to the design's, where the two differ.
    """
    r = reduced.triangle
    m = reduced.design.count
    if into_design is None:
        conversion: Array = np.eye(m)
        features = r
    else:
        conversion = into_design
        features = r @ into_design

    # Project the constant out of the features. `free` has one column for it, or none.
    free: Array = np.empty((m, 0))
    constant = reduced.design.constant
    if constant is not None:
        free = constant[:, None] / np.linalg.norm(r @ constant)
    free_count = free.shape[1]
    u_free = r @ free
    overlap = u_free.T @ features
    centred = features - u_free @ overlap
    # What is left of the constant's own column is round-off, which could swamp a tiny term.
    centred[:, np.abs(centred).max(axis=0) <= reduced.tolerance * np.abs(features).max(axis=0)] = 0
    u, s, vt = np.linalg.svd(centred, full_matrices=False)

    # Drop the singular values that are round-off, and the one that the constant took.
    scales = _column_scales(reduced)
    round_off = reduced.tolerance * np.abs(features / scales).max() * min(1.0, scales.min())
    kept = (s > round_off) & (np.arange(len(s)) < len(features) - free_count)

    # Put the constant back, as a first direction that bears no penalty.
    u = np.hstack([u_free, u[:, kept]])
    s = np.concatenate([np.ones(free_count), s[kept]])
    directions = np.hstack([free, (conversion - free @ overlap) @ vt[kept].T])
    is_penalised = np.arange(len(s)) >= free_count

    # w = V·diag(s / (s² + α))·Uᵀy
    filter_factors = 1 / (s**2 + strengths[:, None] * is_penalised)
    components = filter_factors * s * (reduced.projected @ u)
    return Factorization(
        reduced=reduced,
        weights=reduced.with_offset(components @ directions.T),
        directions=directions,
        filter_factors=filter_factors,
        ranks=[rank_of(reduced)] * len(strengths),
        effective_dofs=(filter_factors @ s**2).tolist(),
        conditions=[1.0] * len(strengths),
    )


def singular_values(reduced: Reduced, terms: Indices | slice = slice(None)) -> Array:
    """Return the singular values of those columns of X, largest first."""
    r = reduced.triangle / _column_scales(reduced)
    return np.linalg.svd(r[:, terms], compute_uv=False)


def largest_singular_value(matrix: Array, iterations: int = _POWER_ITERATIONS) -> float:
    """Return the largest singular value to a few percent, by power iteration on AᵀA."""
    v = np.random.default_rng(0).standard_normal(matrix.shape[1])
    for _ in range(iterations):
        v = (matrix @ (v / np.linalg.norm(v))) @ matrix
    return float(np.sqrt(np.linalg.norm(v)))


def rank_of(reduced: Reduced) -> int:
    """Return the numerical rank of X."""
    return _rank(singular_values(reduced), reduced.tolerance)


def _minimum_norm(reduced: Reduced) -> Factorization:
    """Return w = V·S⁻¹·Uᵀy, over the singular values that are more than round-off."""
    scales = _column_scales(reduced)
    r = reduced.triangle / scales
    if len(r) == reduced.design.count > MANY_TERMS and r.any():
        largest = largest_singular_value(r, _ROUGH_ITERATIONS)
        if deflated := deflate(r, reduced.projected, largest, reduced.tolerance):
            return _of_deflated(reduced, deflated, scales, largest)

    u, s, vt = np.linalg.svd(r, full_matrices=False)
    rank = _rank(s, reduced.tolerance)
    directions = vt[:rank].T / s[:rank] / scales[:, None]
    weights = reduced.with_offset(directions @ (reduced.projected @ u[:, :rank]))

    condition = 1.0
    if rank:
        condition = s[0] / s[rank - 1]
    if rank == reduced.samples.count:
        # Every leverage is 1, so spare the memory: a sweep may hold thousands of such fits.
        directions = np.empty((len(directions), 0))
    return Factorization(
        reduced=reduced,
        weights=weights[None],
        directions=directions,
        filter_factors=np.ones((1, directions.shape[1])),
        ranks=[rank],
        effective_dofs=[rank],
        conditions=[condition],
    )


def _of_deflated(
    reduced: Reduced, deflated: Deflated, scales: Array, largest: float
) -> Factorization:
    """The samples do not see the null directions, so those add nothing to any leverage."""
    r_inverse = invert_triangle(deflated.triangle)
    return Factorization(
        reduced=reduced,
        weights=reduced.with_offset(deflated.weights / scales)[None],
        directions=r_inverse / scales[:, None],
        filter_factors=np.ones((1, len(scales))),
        ranks=[deflated.rank],
        effective_dofs=[deflated.rank],
        conditions=[largest * largest_singular_value(r_inverse, _ROUGH_ITERATIONS)],
    )


def _solve_triangular(r: Array, r_inverse: Array, targets: Array, condition: float) -> Array:
    """Return the w with Rw = b for each row b of `targets`, with iterative refinement."""
    weights = targets @ r_inverse.T
    if condition > _CONDITION_TO_REFINE:
        for _ in range(_REFINEMENTS):
            weights += (targets - weights @ r.T) @ r_inverse.T
    return weights


def _leading_squared_norms(triangle: Array) -> Array:
    """Return the squared Frobenius norm of each leading block of an upper triangle."""
    squared_lengths: Array = np.einsum("ij,ij->j", triangle, triangle)
    return squared_lengths.cumsum()


def _rank(s: Array, tolerance: float) -> int:
    return int((s > tolerance * s[0]).sum())


def _column_scales(reduced: Reduced) -> Array:
    """Return the length of each column that is in the user's units, and otherwise 1."""
    if not reduced.design.unscaled:
        return np.ones(reduced.design.count)
    lengths = np.hypot.reduce(reduced.triangle, axis=0, initial=0)
    return np.where(lengths > 0, lengths, 1)
