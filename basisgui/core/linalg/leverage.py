"""Leave-one-out error without refitting: a sample's is e/(1 − h), where h is its leverage."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import EPSILON, Array
from basisgui.core.bases.design import ProductDesign, contract
from basisgui.core.caching import cached_property
from basisgui.core.linalg.factorization import Factorization
from basisgui.core.linalg.grid import factorise_axes, grid_residuals, line_blocks, separates
from basisgui.core.linalg.rows import weighted_blocks
from basisgui.core.progress import steps
from basisgui.core.threads import threads_for

# A leverage h must be this far below 1. Any closer, 1 − h is round-off, and so is the score.
LEAST_SLACK = 1e-10
# An ill-conditioned fit needs a wider margin, but never more than this.
_MOST_SLACK = 1e-3
# The largest array that finding leverages by axes may need: 160 MB.
_MAX_ENTRIES = 20_000_000


class _LeverageBlock(NamedTuple):
    """The residuals and leverages of some solutions at some samples."""

    solutions: slice
    # Each of shape (solutions, samples).
    residuals: Array
    leverages: Array
    row_scale: Array | None = None


class LooScore(NamedTuple):
    """The mean squared leave-one-out error."""

    mse: float
    # With the rows' weights, which is what a choice between weighted fits should go by.
    weighted_mse: float


@dataclass(eq=False)
class LeaveOneOut:
    """Solutions that were found together, and are scored together when first asked."""

    factorization: Factorization

    @cached_property
    def scores(self) -> list[LooScore | None]:
        """The score of each solution, or None where it is undefined."""
        reduced = self.factorization.reduced
        if min(self.factorization.effective_dofs) >= reduced.samples.count:
            return [None] * len(self.factorization.weights)
        with threads_for(reduced.design.count, reduced.samples.count):
            return leave_one_out(self.factorization)

    @cached_property
    def squared_errors(self) -> Array:
        """Each solution's sum of squared residuals: a row of plain ones, and one of weighted."""
        reduced, weights = self.factorization.reduced, self.factorization.weights
        sums = np.zeros((2, len(weights)))
        with threads_for(reduced.design.count, reduced.samples.count):
            for terms, columns, values, row_scale in weighted_blocks(
                reduced.design, reduced.samples
            ):
                residuals = values - weights[:, terms] @ columns
                sums[1] += np.einsum("an,an->a", residuals, residuals)
                if row_scale is not None:
                    residuals *= row_scale
                sums[0] += np.einsum("an,an->a", residuals, residuals)
        return sums


def leave_one_out(factorization: Factorization) -> list[LooScore | None]:
    """Return each solution's score; None where some sample cannot be predicted from the others."""
    samples = factorization.reduced.samples
    design = factorization.reduced.design
    if separates(design, samples) and _is_quicker_by_axes(factorization, design):
        blocks = _blocks_by_axes(factorization, design)
    else:
        blocks = _blocks_by_rows(factorization)

    # Add up (e/(1 − h))², working in place to spare memory.
    count = len(factorization.weights)
    squares = np.zeros(count)
    weighted_squares = np.zeros(count)
    least_slack = np.ones(count)
    with np.errstate(all="ignore"):
        for solutions, residuals, leverages, row_scale in blocks:
            slack = np.subtract(1, leverages, out=leverages)
            least_slack[solutions] = np.minimum(least_slack[solutions], slack.min(axis=1))
            residuals /= slack
            squares[solutions] += np.einsum("an,an->a", residuals, residuals)
            if row_scale is not None:
                weighted_squares[solutions] += residuals**2 @ row_scale**-2
    mse = squares / samples.count
    weighted_mse = mse
    if samples.row_scale is not None:
        weighted_mse = weighted_squares / np.sum(samples.row_scale**-2)

    # A score holds only if every 1 − h is larger than its own round-off.
    round_off = np.clip(EPSILON * np.array(factorization.conditions), LEAST_SLACK, _MOST_SLACK)
    is_defined = (least_slack > round_off) & np.isfinite(mse)
    is_defined &= np.array(factorization.effective_dofs) < samples.count
    scores: list[LooScore | None] = [None] * count
    for i in np.flatnonzero(is_defined):
        scores[i] = LooScore(mse=float(mse[i]), weighted_mse=float(weighted_mse[i]))
    return scores


def _blocks_by_rows(factorization: Factorization) -> Iterator[_LeverageBlock]:
    """Yield every solution at once, with h = Σₖ fₖ·(Dᵀx)ₖ² for each row x of X."""
    reduced = factorization.reduced
    for terms, columns, values, row_scale in weighted_blocks(reduced.design, reduced.samples):
        directions = factorization.directions[terms].T
        filter_factors = factorization.filter_factors
        if len(filter_factors) == 1 and len(columns) < len(directions):
            # Few terms are in play, and a triangle of their number gives the same lengths.
            directions = np.asarray(np.linalg.qr(np.sqrt(filter_factors.T) * directions, mode="r"))
            filter_factors = np.ones((1, len(directions)))
        components = directions @ columns
        leverages = filter_factors @ np.square(components, out=components)

        fitted = factorization.weights[:, terms] @ columns
        residuals = np.subtract(values, fitted, out=fitted)
        if row_scale is not None:
            residuals *= row_scale
        yield _LeverageBlock(
            solutions=slice(None), residuals=residuals, leverages=leverages, row_scale=row_scale
        )


def _is_quicker_by_axes(factorization: Factorization, design: ProductDesign) -> bool:
    grid = factorization.reduced.samples
    lengths = grid.values.shape
    ranks = list(map(min, design.shape, lengths))
    kernel_entries = math.prod(ranks) ** 2
    pair_entries = max(n * rank**2 for n, rank in zip(lengths, ranks, strict=True))
    if max(kernel_entries, pair_entries) > _MAX_ENTRIES:
        return False
    work_by_axes = len(factorization.weights) * kernel_entries * (design.count + lengths[0])
    work_by_rows = 4 * grid.count * design.count**2
    return work_by_axes <= work_by_rows


def _blocks_by_axes(
    factorization: Factorization, design: ProductDesign
) -> Iterator[_LeverageBlock]:
    """Yield one solution at a time on a grid, from a small kernel M and the Q of each axis.

    In two inputs, h[i, j] = Σ Q₁[i, a]·Q₁[i, a′] · M[aa′, bb′] · Q₂[j, b]·Q₂[j, b′].
    """
    grid = factorization.reduced.samples
    axes = factorization.reduced.axes or factorise_axes(design, grid)
    ranks = [len(r) for r in axes.r]

    # Write the directions in the orthonormal basis Q₁ ⊗ Q₂ ⊗ ….
    directions = contract(design.tensor(factorization.directions.T), [r.T for r in axes.r])
    directions = directions.reshape(-1, math.prod(ranks))
    # For each axis, the products Q[i, a]·Q[i, a′], with a row for each pair (a, a′).
    pairs = [(q.T[:, None] * q.T).reshape(-1, len(q)) for q in axes.q]
    # This turns the indices (a, b, …, a′, b′, …) into (a, a′, b, b′, …).
    pairing = [axis + start for axis in range(len(ranks)) for start in (0, len(ranks))]

    for i in steps(range(len(factorization.weights))):
        # M = D·diag(f)·Dᵀ
        f = factorization.filter_factors[i]
        root = directions[f > 0] * np.sqrt(f[f > 0, None])
        kernel = (root.T @ root).reshape(ranks * 2).transpose(pairing)
        kernel = kernel.reshape([rank**2 for rank in ranks])

        tensor = design.tensor(factorization.weights[i])
        for lines in line_blocks(grid):
            leverages = contract(kernel, [pairs[0][:, lines], *pairs[1:]])
            residuals = grid_residuals(grid, tensor, axes.values, lines)
            yield _LeverageBlock(
                solutions=slice(i, i + 1),
                residuals=residuals.reshape(1, -1),
                leverages=leverages.reshape(1, -1),
            )
