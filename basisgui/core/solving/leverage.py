"""Leave-one-out error without refitting: the residual left out is r/(1 − h), h the leverage."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.design import ProductDesign, contract
from basisgui.core.progress import steps
from basisgui.core.solving.grid import factorise_axes, grid_residuals, line_blocks, separates
from basisgui.core.solving.reduced import EPSILON
from basisgui.core.solving.rows import weighted_blocks

if TYPE_CHECKING:
    from basisgui.core.solving.solutions import Solutions

# Closer to 1 than this, a leverage is round-off, and would give a score that looks plausible.
_LEAST_SLACK = 1e-10

# Which answers, their residuals and leverages as (answers, samples), and the samples' σ.
_Piece = tuple[slice, Array, Array, Array | None]


class LeaveOneOut(NamedTuple):
    mse: float
    # The mean weighted by 1/σ², which is what a choice between weighted fits should go by.
    cost: float


def leave_one_out(solutions: "Solutions") -> list[LeaveOneOut | None]:
    """A score per answer; None where some sample cannot be predicted from the others."""
    samples, design = solutions.reduced.samples, solutions.reduced.design
    if separates(design, samples) and _contraction_pays(solutions, design):
        pieces = _grid_pieces(solutions, design)
    else:
        pieces = _row_pieces(solutions)
    plain, weighted = np.zeros((2, len(solutions.weights)))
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
    needed = np.clip(EPSILON * np.array(solutions.conditions), _LEAST_SLACK, 1e-3)
    defined = (least_slack > needed) & np.isfinite(plain)
    defined &= np.array(solutions.freedoms) < samples.count
    scores = map(LeaveOneOut, plain.tolist(), weighted.tolist())
    return [score if ok else None for score, ok in zip(scores, defined, strict=True)]


def _row_pieces(solutions: "Solutions") -> Iterator[_Piece]:
    reduced = solutions.reduced
    for terms, columns, values, sigma in weighted_blocks(reduced.design, reduced.samples):
        directions, gains = solutions.directions[terms].T, solutions.gains
        if len(gains) == 1 and len(columns) < len(directions):
            # Few terms are in play, and a triangle of their number gives the same lengths.
            directions = np.asarray(np.linalg.qr(np.sqrt(gains.T) * directions, mode="r"))
            gains = np.ones((1, len(directions)))
        along = directions @ columns
        residuals = solutions.weights[:, terms] @ columns
        np.subtract(values, residuals, out=residuals)
        if sigma is not None:
            residuals *= sigma
        yield slice(None), residuals, gains @ np.square(along, out=along), sigma


def _contraction_pays(solutions: "Solutions", design: ProductDesign) -> bool:
    grid = solutions.reduced.samples
    sizes = list(map(min, design.shape, grid.values.shape))
    pairs = math.prod(sizes) ** 2
    largest = max(pairs, *(n * size**2 for n, size in zip(grid.values.shape, sizes, strict=True)))
    by_axes = len(solutions.weights) * pairs * (design.count + len(grid.values))
    return largest <= 2e7 and by_axes <= 4 * grid.count * design.count**2


def _grid_pieces(solutions: "Solutions", design: ProductDesign) -> Iterator[_Piece]:
    """h[i, j] = Σ Q₁[i, a]·Q₁[i, a′] · M[ab, a′b′] · Q₂[j, b]·Q₂[j, b′], with M small."""
    grid = solutions.reduced.samples
    factors, bases, triangles = solutions.reduced.axes or factorise_axes(design, grid)
    sizes, k = [len(r) for r in triangles], len(triangles)
    directions = contract(design.tensor(solutions.directions.T), [r.T for r in triangles])
    directions = directions.reshape(-1, math.prod(sizes))
    pairs = [(q.T[:, None] * q.T).reshape(-1, len(q)) for q in bases]
    pairing = [axis + copy for axis in range(k) for copy in (0, k)]
    for answer in steps(range(len(solutions.weights))):
        gains = solutions.gains[answer]
        scaled = directions[gains > 0] * np.sqrt(gains[gains > 0, None])
        kernel = (scaled.T @ scaled).reshape(sizes * 2).transpose(pairing)
        kernel = kernel.reshape([size**2 for size in sizes])
        tensor = design.tensor(solutions.weights[answer])
        for lines in line_blocks(grid):
            leverages = contract(kernel, [pairs[0][:, lines], *pairs[1:]]).reshape(1, -1)
            residuals = grid_residuals(grid, tensor, factors, lines)[None]
            yield slice(answer, answer + 1), residuals, leverages, None
