"""Fits that must be right everywhere: solve on a few points, add the worst others, solve again."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.design import Design
from basisgui.core.linalg.constraints import Equalities, Subspace
from basisgui.core.linalg.minimax import minimax
from basisgui.core.linalg.optimality import Optimality
from basisgui.core.linalg.shapes import Shape
from basisgui.core.linalg.targets import Reference, Target
from basisgui.core.progress import steps

# One input takes 2-5 rounds. Two inputs and shapes converge linearly, and take 10-25.
MAX_ROUNDS = 60
# The rounds end once the largest error is within this share of the lower bound.
_GAP = {1: 1e-9, 2: 2e-7}
# Beyond two inputs the peaks are countless, and the search for them is no more exact than this.
_GAP_IN_MANY_INPUTS = 1e-3


class Unsettled(Exception):
    """The rounds ended with the shape still broken somewhere."""


class LinearMinimax(NamedTuple):
    weights: Array
    rank: int
    optimality: Optimality


class _Sum(NamedTuple):
    design: Design
    weights: Array

    def at(self, points: Coordinates) -> Array:
        return self.design.at_points(self.weights, points)

    def on(self, axes: Coordinates) -> Array:
        return self.design.on_grid(self.weights, axes)


def fit_minimax(
    design: Design,
    target: Target,
    through: Equalities,
    shape: Shape | None = None,
    tolerance: float | None = None,
) -> LinearMinimax:
    """Return the weights whose largest error against the target is least, under the constraints.

    With a `tolerance`, stop as soon as it is known whether that can be met.
    """
    reference = target.first_reference(design.count)
    X, y = _rows(design, reference)
    gap = _GAP.get(len(reference.points), _GAP_IN_MANY_INPUTS)

    # A relative error is finite only if the fit is 0 wherever the target is.
    if target.zeros.size:
        rows = design.checked_columns(list(target.zeros)).T
        through += Equalities(rows=rows, values=np.zeros(len(rows)))
    allowed = _all_weights(design, reference).meeting(through)

    slack = value_range(reference.values)
    G = np.empty((0, design.count))
    best: LinearMinimax | None = None
    lower_bound = 0.0
    for _ in steps(range(MAX_ROUNDS)):
        solution = minimax(X, y, allowed=allowed, G=G, slack=slack)
        lower_bound = max(lower_bound, solution.lower_bound)
        level = float(np.abs(X @ solution.weights - y).max(initial=0))
        worst = target.worst(_Sum(design, solution.weights), design.count, level)
        broken = shape.broken(solution.weights, slack) if shape else G

        # The largest error does not fall in every round, so the best fit so far is kept.
        if not len(broken):
            optimality = Optimality(worst.error, lower_bound, worst.rounding)
            if best is None or worst.error < best.optimality.error:
                best = LinearMinimax(solution.weights, solution.rank, optimality)
            # Where the points in hand already show the largest error, more would add nothing.
            has_stalled = worst.error <= level * (1 + gap / 2) + worst.rounding / 4
            if optimality.is_within(gap) or has_stalled or optimality.decides(tolerance):
                break

        G = np.vstack([G, broken])
        more_X, more_y = _rows(design, worst.reference)
        X = np.vstack([X, more_X])
        y = np.concatenate([y, more_y])
    if best is None:
        raise Unsettled
    error, rounding = best.optimality.error, best.optimality.rounding
    return best._replace(optimality=Optimality(error, min(lower_bound, error), rounding))


def nearest_with_shape(allowed: Subspace, shape: Shape, slack: float) -> tuple[Array, Array]:
    """Return the allowed weights of least ‖z‖ that have the shape, and the rows that bind them."""
    weights = allowed.origin
    G = np.empty((0, len(weights)))
    for _ in steps(range(MAX_ROUNDS)):
        broken = shape.broken(weights, slack)
        if not len(broken):
            return weights, G[G @ weights < -slack / 2]
        G = np.vstack([G, broken])
        weights = allowed.at(allowed.nearest_with(G, slack))
    raise Unsettled


def value_range(values: Array) -> float:
    """Return the size against which a shape's round-off is judged."""
    return float(np.ptp(values)) or float(np.abs(values).max()) or 1.0


def _rows(design: Design, reference: Reference) -> tuple[Array, Array]:
    """Return X and y such that X·w − y are the errors at the reference's points."""
    if not len(reference.values):
        return np.empty((0, design.count)), np.empty(0)
    columns = design.checked_columns(list(reference.points))
    return (columns / reference.scales).T, reference.values / reference.scales


def _all_weights(design: Design, reference: Reference) -> Subspace:
    """Return every set of weights, centred on the flat fit, with terms of like size."""
    origin = np.zeros(design.count)
    if design.constant is not None:
        origin = design.constant * np.median(reference.values)
    sizes = np.ones(design.count)
    if design.unscaled:
        sizes = np.abs(design.checked_columns(list(reference.points))).max(axis=1)
    return Subspace(origin=origin, directions=np.diag(1 / np.where(sizes > 0, sizes, 1)))
