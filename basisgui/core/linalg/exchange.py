"""Fits that must be right everywhere: solve on a few points, add the worst others, solve again."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.design import Design
from basisgui.core.linalg.constraints import Equalities, Subspace
from basisgui.core.linalg.least_distance import LeastDistance
from basisgui.core.linalg.minimax import Minimax, constrained_minimax, minimax
from basisgui.core.linalg.optimality import CLOSEST_CLAIM, Optimality
from basisgui.core.linalg.shapes import Shape
from basisgui.core.linalg.targets import Reference, Target
from basisgui.core.progress import steps

# One input takes 2-5 rounds. Two inputs and shapes converge linearly, and take 10-25.
MAX_ROUNDS = 60
# The rounds end once the largest error is within this share of the lower bound.
_GAP = {1: 1e-9, 2: 2e-7}
# Beyond two inputs the peaks are countless, and the search for them is no more exact than this.
_GAP_IN_MANY_INPUTS = 1e-3
# With more terms than this in two inputs, the last digits would take most of the time.
_MANY_TERMS = 100
# The same under a shape, in one input and in more.
_SHAPE_GAP = 1e-6
_SHAPE_GAP_IN_MORE_INPUTS = 1e-3
_MAX_REFINEMENTS = 5
_KEPT_ROWS_PER_TERM = 8
# Under a shape, no weight goes further from the flat fit than this many times the values' range.
_WEIGHT_REACH = 1e4


class Unsettled(Exception):
    """The rounds ended with the shape still broken somewhere."""


class LinearMinimax(NamedTuple):
    weights: Array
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
    if len(reference.points) == 2 and design.count > _MANY_TERMS:
        gap = CLOSEST_CLAIM / 2

    # A relative error is finite only if the fit is 0 wherever the target is.
    if target.zeros.size:
        rows = design.checked_columns(list(target.zeros)).T
        through += Equalities(rows=rows, values=np.zeros(len(rows)))
    flat = flat_fit(design, reference.values, sizes=_term_sizes(design, reference))
    allowed = flat.meeting(through)
    shaped = None
    if shape:
        gap = _SHAPE_GAP if len(reference.points) == 1 else _SHAPE_GAP_IN_MORE_INPUTS
        values = np.append(reference.values, through.values)
        shaped = _ShapedSolver(shape, flat, allowed, values, gap)

    best: LinearMinimax | None = None
    for _ in steps(range(MAX_ROUNDS)):
        weights, lower_bound = shaped.solve(X, y) if shaped else minimax(X, y, allowed)
        level = float(np.abs(X @ weights - y).max(initial=0))
        worst = target.worst(_Sum(design, weights), design.count, level)

        # The largest error does not fall in every round, so the best fit so far is kept.
        if best is None or worst.error < best.optimality.error:
            best = LinearMinimax(weights, Optimality(worst.error, lower_bound, worst.rounding))
        optimality = best.optimality.bounded_by(lower_bound)
        best = best._replace(optimality=optimality)

        # Where the points in hand already show the largest error, more would add nothing.
        has_stalled = worst.error <= level * (1 + gap / 2) + worst.rounding / 4
        if optimality.is_within(gap) or optimality.decides(tolerance) or has_stalled:
            break
        more_X, more_y = _rows(design, worst.reference)
        X = np.vstack([X, more_X])
        y = np.concatenate([y, more_y])
    assert best is not None
    return best


class _ShapedSolver:
    """Minimax on given rows under a shape. It remembers where the shape was broken before."""

    def __init__(
        self, shape: Shape, flat: Subspace, allowed: Subspace, values: Array, gap: float
    ) -> None:
        self._shape = shape
        self._gap = gap
        self._allowed = allowed
        self._slack = shape.slack_for(values)
        self._size = float(np.ptp(values) or np.abs(values).max() or 1.0)
        # Weights that have the shape: at first the flattest, and then the last answer.
        self._weights, self._G = nearest_with_shape(allowed, shape, self._slack)

        # A box around the flat fit bounds the weights that no row determines. It grows as needed.
        inverse = np.diag(1 / flat.directions.diagonal())
        self._box = np.vstack([inverse, -inverse])
        self._centre = flat.origin
        self._reach = 4 * max(self._size, self._distance(self._weights))

    def _distance(self, weights: Array) -> float:
        return float((self._box @ (weights - self._centre)).max())

    def solve(self, X: Array, y: Array) -> Minimax:
        free = minimax(X, y, self._allowed)
        if not len(self._shape.broken(free.weights, self._slack)):
            return free

        def error(weights: Array) -> float:
            return float(np.abs(X @ weights - y).max())

        for _ in steps(range(MAX_ROUNDS)):
            solution = constrained_minimax(
                X,
                y,
                allowed=replace(self._allowed, origin=self._weights),
                G=np.vstack([self._G, self._box]),
                h=np.append(
                    np.full(len(self._G), -self._slack), self._box @ self._centre - self._reach
                ),
                reach=self._reach,
            )
            is_boxed_in = self._distance(solution.weights) > 0.999 * self._reach
            is_boxed_in &= self._reach < _WEIGHT_REACH * self._size
            if is_boxed_in:
                self._reach *= 8

            # Move it the least way to have the shape everywhere, and note what held it back.
            around = replace(self._allowed, origin=solution.weights)
            weights, binding = nearest_with_shape(around, self._shape, self._slack)
            if error(weights) < error(self._weights):
                self._weights = weights
            is_best = error(self._weights) <= solution.lower_bound * (1 + self._gap)
            if (is_best or not len(binding)) and not is_boxed_in:
                break
            broken = self._shape.broken(solution.weights, self._slack)
            self._G = np.vstack([self._G, binding, broken[:: 1 + len(broken) // len(weights)]])
        return Minimax(self._weights, solution.lower_bound)


def nearest_with_shape(allowed: Subspace, shape: Shape, slack: float) -> tuple[Array, Array]:
    """Return the allowed weights of least ‖z‖ that have the shape, and the rows that bind them."""
    weights, binding, is_exact = _projected(allowed, shape, slack)

    # What round-off left of the breach is mended from there, in well-conditioned coordinates.
    for _ in range(_MAX_REFINEMENTS):
        if is_exact:
            return weights, binding
        around = Subspace(weights, np.linalg.qr(allowed.directions)[0])
        weights, _, is_exact = _projected(around, shape, slack)
    raise Unsettled


def _projected(allowed: Subspace, shape: Shape, slack: float) -> tuple[Array, Array, bool]:
    """Return the weights, the rows that bind them, and whether round-off let the shape be met."""
    weights = allowed.origin
    G = binding = np.empty((0, len(weights)))
    nearest = LeastDistance(allowed.directions.shape[1])
    reached = slack
    for _ in steps(range(MAX_ROUNDS)):
        broken = shape.broken(weights, reached)
        if not len(broken):
            return weights, binding, reached < 1.5 * slack
        G = np.vstack([G, broken])
        nearest.add(broken @ allowed.directions, -slack - broken @ allowed.origin)
        weights, binding = allowed.at(nearest.z), G[nearest.active]
        reached = max(slack, -float((G @ weights).min()))

        # The newest rows are kept beside those that bind, lest the next answer break them again.
        newest = np.arange(len(G))[-_KEPT_ROWS_PER_TERM * len(weights) :]
        kept = np.union1d(newest, np.array(nearest.active, dtype=np.intp))
        nearest.keep(kept)
        G = G[kept]
    return weights, binding, False


def _rows(design: Design, reference: Reference) -> tuple[Array, Array]:
    """Return X and y such that X·w − y are the errors at the reference's points."""
    if not len(reference.values):
        return np.empty((0, design.count)), np.empty(0)
    columns = design.checked_columns(list(reference.points))
    return (columns / reference.scales).T, reference.values / reference.scales


def flat_fit(design: Design, values: Array, sizes: Array) -> Subspace:
    """Return every set of weights, centred on a constant, with terms of these sizes made alike."""
    origin = np.zeros(design.count)
    if design.constant is not None and len(values):
        origin = design.constant * np.median(values)
    return Subspace(origin=origin, directions=np.diag(1 / np.where(sizes > 0, sizes, 1)))


def _term_sizes(design: Design, reference: Reference) -> Array:
    if not design.unscaled:
        return np.ones(design.count)
    return np.abs(design.checked_columns(list(reference.points))).max(axis=1)
