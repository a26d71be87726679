"""Leave-one-out error without refitting: the residual left out is r/(1 − h), h the leverage."""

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

# Closer to 1 than this, a leverage is round-off, and would give a score that looks plausible.
LEAST_SLACK = 1e-10

# Which answers, their residuals and leverages as (answers, samples), and the rows' scales.
_Piece = tuple[slice, Array, Array, Array | None]


class LooScore(NamedTuple):
    mse: float
    # With the rows' weights, which is what a choice between weighted fits should go by.
    weighted_mse: float


@dataclass(eq=False)
class LeaveOneOut:
    """Answers that were solved together, and are scored together when one is first asked for."""

    factorization: Factorization

    @cached_property
    def scores(self) -> list[LooScore | None]:
        reduced = self.factorization.reduced
        if min(self.factorization.effective_dofs) >= reduced.samples.count:
            return [None] * len(self.factorization.weights)
        with threads_for(reduced.design.count, reduced.samples.count):
            return leave_one_out(self.factorization)


def leave_one_out(factorization: Factorization) -> list[LooScore | None]:
    """A score per answer; None where some sample cannot be predicted from the others."""
    samples, design = factorization.reduced.samples, factorization.reduced.design
    if separates(design, samples) and _contraction_pays(factorization, design):
        pieces = _grid_pieces(factorization, design)
    else:
        pieces = _row_pieces(factorization)
    plain, weighted = np.zeros((2, len(factorization.weights)))
    least_slack = np.ones(len(plain))
    with np.errstate(all="ignore"):
        for answers, residuals, leverages, row_scale in pieces:
            slack = np.subtract(1, leverages, out=leverages)
            least_slack[answers] = np.minimum(least_slack[answers], slack.min(axis=1))
            residuals /= slack
            plain[answers] += np.einsum("an,an->a", residuals, residuals)
            if row_scale is not None:
                weighted[answers] += residuals**2 @ row_scale**-2
    plain /= samples.count
    weighted = plain if samples.row_scale is None else weighted / np.sum(samples.row_scale**-2)
    needed = np.clip(EPSILON * np.array(factorization.conditions), LEAST_SLACK, 1e-3)
    defined = (least_slack > needed) & np.isfinite(plain)
    defined &= np.array(factorization.effective_dofs) < samples.count
    scores = map(LooScore, plain.tolist(), weighted.tolist())
    return [score if ok else None for score, ok in zip(scores, defined, strict=True)]


def _row_pieces(factorization: Factorization) -> Iterator[_Piece]:
    reduced = factorization.reduced
    for terms, columns, values, row_scale in weighted_blocks(reduced.design, reduced.samples):
        directions, filter_factors = factorization.directions[terms].T, factorization.filter_factors
        if len(filter_factors) == 1 and len(columns) < len(directions):
            # Few terms are in play, and a triangle of their number gives the same lengths.
            directions = np.asarray(np.linalg.qr(np.sqrt(filter_factors.T) * directions, mode="r"))
            filter_factors = np.ones((1, len(directions)))
        along = directions @ columns
        residuals = factorization.weights[:, terms] @ columns
        np.subtract(values, residuals, out=residuals)
        if row_scale is not None:
            residuals *= row_scale
        yield slice(None), residuals, filter_factors @ np.square(along, out=along), row_scale


def _contraction_pays(factorization: Factorization, design: ProductDesign) -> bool:
    grid = factorization.reduced.samples
    sizes = list(map(min, design.shape, grid.values.shape))
    pairs = math.prod(sizes) ** 2
    largest = max(pairs, *(n * size**2 for n, size in zip(grid.values.shape, sizes, strict=True)))
    by_axes = len(factorization.weights) * pairs * (design.count + len(grid.values))
    return largest <= 2e7 and by_axes <= 4 * grid.count * design.count**2


def _grid_pieces(factorization: Factorization, design: ProductDesign) -> Iterator[_Piece]:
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
