"""Leave-one-out error without refitting: the residual left out is r/(1 − h), h the leverage."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.design import ProductDesign, contract
from basisgui.core.linalg.grid import factorise_axes, grid_residuals, line_blocks, separates
from basisgui.core.linalg.reduced import EPSILON
from basisgui.core.linalg.rows import weighted_blocks
from basisgui.core.progress import steps

if TYPE_CHECKING:
    from basisgui.core.linalg.factorization import Factorization

# Closer to 1 than this, a leverage is round-off, and would give a score that looks plausible.
_LEAST_SLACK = 1e-10

# Which answers, their residuals and leverages as (answers, samples), and the samples' σ.
_Piece = tuple[slice, Array, Array, Array | None]


class LeaveOneOut(NamedTuple):
    mse: float
    # The mean weighted by 1/σ², which is what a choice between weighted fits should go by.
    cost: float


def leave_one_out(factorization: "Factorization") -> list[LeaveOneOut | None]:
    """A score per answer; None where some sample cannot be predicted from the others."""
    samples, design = factorization.reduced.samples, factorization.reduced.design
    if separates(design, samples) and _contraction_pays(factorization, design):
        pieces = _grid_pieces(factorization, design)
    else:
        pieces = _row_pieces(factorization)
    plain, weighted = np.zeros((2, len(factorization.weights)))
    least_slack = np.ones(len(plain))
    with np.errstate(all="ignore"):
        for answers, residuals, leverages, sigma in pieces:
            slack = np.subtract(1, leverages, out=leverages)
            least_slack[answers] = np.minimum(least_slack[answers], slack.min(axis=1))
            residuals /= slack
            plain[answers] += np.einsum("an,an->a", residuals, residuals)
            if sigma is not None:
                weighted[answers] += residuals**2 @ sigma**-2
    plain /= samples.count
    weighted = plain if samples.sigma is None else weighted / np.sum(samples.sigma**-2)
    needed = np.clip(EPSILON * np.array(factorization.conditions), _LEAST_SLACK, 1e-3)
    defined = (least_slack > needed) & np.isfinite(plain)
    defined &= np.array(factorization.effective_dofs) < samples.count
    scores = map(LeaveOneOut, plain.tolist(), weighted.tolist())
    return [score if ok else None for score, ok in zip(scores, defined, strict=True)]


def _row_pieces(factorization: "Factorization") -> Iterator[_Piece]:
    reduced = factorization.reduced
    for terms, columns, values, sigma in weighted_blocks(reduced.design, reduced.samples):
        directions, filter_factors = factorization.directions[terms].T, factorization.filter_factors
        if len(filter_factors) == 1 and len(columns) < len(directions):
            # Few terms are in play, and a triangle of their number gives the same lengths.
            directions = np.asarray(np.linalg.qr(np.sqrt(filter_factors.T) * directions, mode="r"))
            filter_factors = np.ones((1, len(directions)))
        along = directions @ columns
        residuals = factorization.weights[:, terms] @ columns
        np.subtract(values, residuals, out=residuals)
        if sigma is not None:
            residuals *= sigma
        yield slice(None), residuals, filter_factors @ np.square(along, out=along), sigma


def _contraction_pays(factorization: "Factorization", design: ProductDesign) -> bool:
    grid = factorization.reduced.samples
    sizes = list(map(min, design.shape, grid.values.shape))
    pairs = math.prod(sizes) ** 2
    largest = max(pairs, *(n * size**2 for n, size in zip(grid.values.shape, sizes, strict=True)))
    by_axes = len(factorization.weights) * pairs * (design.count + len(grid.values))
    return largest <= 2e7 and by_axes <= 4 * grid.count * design.count**2


def _grid_pieces(factorization: "Factorization", design: ProductDesign) -> Iterator[_Piece]:
    """h[i, j] = Σ Q₁[i, a]·Q₁[i, a′] · M[ab, a′b′] · Q₂[j, b]·Q₂[j, b′], with M small."""
    grid = factorization.reduced.samples
    factors, bases, triangles = factorization.reduced.axes or factorise_axes(design, grid)
    sizes, k = [len(r) for r in triangles], len(triangles)
    directions = contract(design.tensor(factorization.directions.T), [r.T for r in triangles])
    directions = directions.reshape(-1, math.prod(sizes))
    pairs = [(q.T[:, None] * q.T).reshape(-1, len(q)) for q in bases]
    pairing = [axis + copy for axis in range(k) for copy in (0, k)]
    for answer in steps(range(len(factorization.weights))):
        filter_factors = factorization.filter_factors[answer]
        scaled = directions[filter_factors > 0] * np.sqrt(filter_factors[filter_factors > 0, None])
        kernel = (scaled.T @ scaled).reshape(sizes * 2).transpose(pairing)
        kernel = kernel.reshape([size**2 for size in sizes])
        tensor = design.tensor(factorization.weights[answer])
        for lines in line_blocks(grid):
            leverages = contract(kernel, [pairs[0][:, lines], *pairs[1:]]).reshape(1, -1)
            residuals = grid_residuals(grid, tensor, factors, lines)[None]
            yield slice(answer, answer + 1), residuals, leverages, None
