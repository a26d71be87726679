"""Solves the small problem: for nested orders at once, by minimum norm, or along a ridge path."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.linalg.reduced import Reduced, invert_triangle


@dataclass(eq=False)
class Factorization:
    """Several answers to one reduced problem, which share the work of being scored.

    Answer i has the hat matrix X·D·diag(gains[i])·Dᵀ·Xᵀ, where D is `directions`.
    """

    reduced: Reduced
    weights: Array  # (answers, m)
    directions: Array  # (m, r)
    filter_factors: Array  # (answers, r)
    ranks: Sequence[int]
    # The trace of each hat matrix: the rank, or less under ridge.
    effective_dofs: Sequence[float]
    # By how much each answer can magnify round-off.
    conditions: Sequence[float]

    def only(self, answer: int, weights: Array) -> "Factorization":
        """One of the answers, with other weights."""
        one = slice(answer, answer + 1)
        sizes = self.ranks[one], self.effective_dofs[one], self.conditions[one]
        return Factorization(
            self.reduced, weights, self.directions, self.filter_factors[one], *sizes
        )


def solve(reduced: Reduced) -> Factorization:
    """The least-squares weights; of several, those of least norm."""
    triangle, count = reduced.triangle, reduced.design.count
    if len(triangle) == count and not reduced.design.unscaled and triangle.diagonal().all():
        # The usual case, spared the bookkeeping of several answers.
        with np.errstate(over="ignore", invalid="ignore"):
            inverse = invert_triangle(triangle)
            bound = math.sqrt(np.vdot(triangle, triangle) * np.vdot(inverse, inverse))
        if not bound * reduced.tolerance < 1:
            return _minimum_norm(reduced)
        weights = reduced.with_offset(_solved(triangle, inverse, reduced.projected[None], bound))
        return Factorization(
            reduced, weights, inverse, np.ones((1, count)), [count], [count], [bound]
        )
    full_rank = solve_leading(reduced, [count])
    return full_rank if full_rank.ranks else _minimum_norm(reduced)


def solve_leading(reduced: Reduced, counts: Sequence[int]) -> Factorization:
    """An answer for the first so many terms, for as many of the rising `counts` as are surely
    of full rank. The inverse of a triangle holds the inverse of each of its leading blocks.
    """
    scales = _column_scales(reduced)
    triangle = reduced.triangle / scales
    diagonal = np.abs(triangle.diagonal())
    usable = np.logical_and.accumulate(diagonal > reduced.tolerance * diagonal.max()).sum()
    size = max((count for count in counts if count <= usable), default=0)
    triangle = triangle[:size, :size]
    with np.errstate(over="ignore", invalid="ignore"):
        inverse = invert_triangle(triangle)
        # Frobenius norms bound the condition number from above.
        squares = np.einsum("ij,ij->j", triangle, triangle).cumsum()
        bounds = np.sqrt(squares * np.einsum("ij,ij->j", inverse, inverse).cumsum())
    ranks = [n for n in counts if n <= size and bounds[n - 1] * reduced.tolerance < 1]
    size = max(ranks, default=0)
    triangle, inverse = triangle[:size, :size], inverse[:size, :size]
    filter_factors = (np.arange(size) < np.array(ranks)[:, None]).astype(float)
    leading = _solved(
        triangle, inverse, filter_factors * reduced.projected[:size], bounds[:size].max(initial=1)
    )
    weights = np.zeros((len(ranks), reduced.design.count))
    directions = np.zeros((reduced.design.count, size))
    weights[:, :size], directions[:size] = leading / scales[:size], inverse / scales[:size, None]
    conditions = [float(bounds[rank - 1]) for rank in ranks]
    return Factorization(
        reduced, reduced.with_offset(weights), directions, filter_factors, ranks, ranks, conditions
    )


def _solved(triangle: Array, inverse: Array, targets: Array, condition: float) -> Array:
    """Per row of targets. An inverse leaves a residual of κ·ε, which is refined away."""
    weights = targets @ inverse.T
    for _ in range(3 if condition > 1e3 else 0):
        weights += (targets - weights @ triangle.T) @ inverse.T
    return weights


def _minimum_norm(reduced: Reduced) -> Factorization:
    scales = _column_scales(reduced)
    left, singular, right = np.linalg.svd(reduced.triangle / scales, full_matrices=False)
    rank = _rank(reduced, singular)
    directions = right[:rank].T / singular[:rank] / scales[:, None]
    weights = reduced.with_offset(directions @ (reduced.projected @ left[:, :rank]))
    condition = singular[0] / singular[rank - 1] if rank else 1.0
    # A fit through every sample has no leverages worth keeping, and a sweep may have thousands.
    directions = directions[:, :0].copy() if rank == reduced.samples.count else directions
    filter_factors = np.ones((1, directions.shape[1]))
    return Factorization(
        reduced, weights[None], directions, filter_factors, [rank], [rank], [condition]
    )


def solve_ridge(reduced: Reduced, strengths: Array, into_design: Array | None) -> Factorization:
    """For each strength A, minimise the squared residuals plus A·‖weights of the features‖².

    `into_design` takes those weights to the design's, where they differ. The constant is free.
    """
    basis = np.eye(reduced.design.count) if into_design is None else into_design
    free: Array = np.empty((len(basis), 0))
    if (constant := reduced.design.constant) is not None:
        free = constant[:, None] / np.linalg.norm(reduced.triangle @ constant)
    features = reduced.triangle if into_design is None else reduced.triangle @ into_design
    ones = reduced.triangle @ free
    overlap = ones.T @ features
    left, singular, right = np.linalg.svd(features - ones @ overlap, full_matrices=False)
    noise = reduced.tolerance * np.abs(features / _column_scales(reduced)).max()
    noise *= min(1.0, _column_scales(reduced).min())
    kept = (singular > noise) & (np.arange(len(singular)) < len(features) - free.shape[1])
    left, singular, right = left[:, kept], singular[kept], right[kept]
    directions = np.hstack([free, (basis - free @ overlap) @ right.T])
    singular = np.concatenate([np.ones(free.shape[1]), singular])
    penalised = np.arange(len(singular)) >= free.shape[1]
    filter_factors = 1 / (singular**2 + strengths[:, None] * penalised)
    along = filter_factors * singular * (reduced.projected @ np.hstack([ones, left]))
    return Factorization(
        reduced,
        reduced.with_offset(along @ directions.T),
        directions,
        filter_factors,
        ranks=[rank_of(reduced)] * len(strengths),
        effective_dofs=(filter_factors @ singular**2).tolist(),
        conditions=[1.0] * len(strengths),
    )


def singular_values(reduced: Reduced, terms: Indices | slice = slice(None)) -> Array:
    return np.linalg.svd((reduced.triangle / _column_scales(reduced))[:, terms], compute_uv=False)


def largest_singular_value(matrix: Array) -> float:
    """By power iteration, to a few percent."""
    vector = np.random.default_rng(0).standard_normal(matrix.shape[1])
    for _ in range(30):
        vector = (matrix @ (vector / np.linalg.norm(vector))) @ matrix
    return float(np.sqrt(np.linalg.norm(vector)))


def rank_of(reduced: Reduced) -> int:
    return _rank(reduced, singular_values(reduced))


def _rank(reduced: Reduced, singular: Array) -> int:
    return int((singular > reduced.tolerance * singular[0]).sum())


def _column_scales(reduced: Reduced) -> Array:
    if not reduced.design.unscaled:
        return np.ones(reduced.design.count)
    lengths = np.hypot.reduce(reduced.triangle, axis=0, initial=0)
    return np.where(lengths > 0, lengths, 1)
