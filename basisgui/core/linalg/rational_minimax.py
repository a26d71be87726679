"""The ratio p/q whose largest error is least, by the differential correction algorithm.

Given a ratio pₖ/qₖ with largest error Δ, each step solves the linear programme

    minimise δ subject to |f·q − p|/scale − Δ·q ≤ δ·qₖ at every point, with mean(q/qₖ) = 1.

Any δ < 0 gives a better ratio whose q is positive at every point, and δ = 0 shows that there is
none (Barrodale, Powell and Roberts, 1972). The convergence is quadratic.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.design import Design
from basisgui.core.linalg.constraints import Equalities, Subspace
from basisgui.core.linalg.interior_point import least_bound
from basisgui.core.linalg.minimax import minimax, orthonormalising
from basisgui.core.linalg.optimality import Optimality
from basisgui.core.linalg.targets import Reference, Target
from basisgui.core.progress import steps

_MAX_ROUNDS = 30
_MAX_CORRECTIONS = 60
# Rounds in which round-off stopped the corrections short; after this many, more will not help.
_MAX_STALLS = 4
# Corrections end when one gains less than this share of the error.
_LEAST_GAIN = 1e-9
# The rounds end once the error is within this share of the least on the points in hand.
_GAP = 1e-7
# The share of its value to which q may fall in one correction, and its least share of its maximum.
_FALL = 0.1
_LEAST_DENOMINATOR = 1e-11
# In plain powers, its least share of the sum of its terms' sizes at the same point.
_LEAST_UNCANCELLED = 1e-4


@dataclass(frozen=True, eq=False)
class Ratio:
    numerator: Design
    denominator: Design
    p: Array
    q: Array

    def at(self, points: Coordinates) -> Array:
        return self._divided(
            self.numerator.at_points(self.p, points), self.denominator.at_points(self.q, points)
        )

    def on(self, axes: Coordinates) -> Array:
        return self._divided(
            self.numerator.on_grid(self.p, axes), self.denominator.on_grid(self.q, axes)
        )

    @staticmethod
    def _divided(p: Array, q: Array) -> Array:
        """Infinite wherever q is not positive, so that a pole shows as the worst error."""
        return np.divide(p, q, out=np.full_like(p, np.inf), where=q > 0)


class RationalMinimax(NamedTuple):
    ratio: Ratio
    optimality: Optimality


def fit_rational_minimax(
    numerator: Design,
    denominator: Design,
    target: Target,
    through: Reference,
    guards: Array,
    tolerance: float | None,
) -> RationalMinimax:
    """Return the best ratio that meets the points `through`, and keeps `guards`·q positive.

    With a `tolerance`, stop as soon as it is known whether that can be met.
    """
    assert denominator.constant is not None
    count = numerator.count
    terms = count + denominator.count

    # To meet a point is linear in the weights: p − value·q = 0.
    fixed = np.hstack([through.points, target.zeros])
    values = np.concatenate([through.values, np.zeros(target.zeros.shape[1])])
    meets = np.vstack(
        [numerator.columns(list(fixed)), -values * denominator.columns(list(fixed))]
    ).T

    # Start from the best polynomial.
    reference = target.first_reference(4 * terms)
    P = numerator.columns(list(reference.points)) / reference.scales
    sizes = np.abs(P).max(axis=1) if numerator.unscaled else np.ones(count)
    every = Subspace(origin=np.zeros(count), directions=np.diag(1 / sizes))
    allowed = every.meeting(Equalities(rows=meets[:, :count], values=values))
    p = minimax(P.T, reference.values / reference.scales, allowed=allowed).weights
    polynomial = np.concatenate([p, denominator.constant])

    best: RationalMinimax | None = None
    weights = polynomial
    lower_bound = 0.0
    stalls = 0
    for _ in steps(range(_MAX_ROUNDS)):
        problem = _Corrections(numerator, denominator, reference, meets, guards)
        if problem.error(polynomial) < problem.error(weights):
            weights = polynomial
        weights, is_optimal = problem.improved(weights)
        level = problem.error(weights)
        ratio = Ratio(numerator, denominator, p=weights[:count], q=weights[count:])
        worst = target.worst(ratio, terms, level)

        # The least error on some of the points bounds the least error on all of them.
        lower_bound = level if is_optimal else lower_bound
        if best is None or worst.error <= best.optimality.error:
            best = RationalMinimax(ratio, Optimality(worst.error, lower_bound, worst.rounding))
        best = best._replace(optimality=best.optimality.bounded_by(lower_bound))
        stalls += not is_optimal
        is_settled = worst.error <= level * (1 + _GAP) + worst.rounding / 4
        is_decided = best.optimality.decides(tolerance)
        if is_settled or is_decided or stalls > _MAX_STALLS:
            break
        reference += worst.reference
    assert best is not None
    return best


class _Corrections:
    """The algorithm on one set of points. The weights are those of p, then those of q."""

    def __init__(
        self,
        numerator: Design,
        denominator: Design,
        reference: Reference,
        meets: Array,
        guards: Array,
    ) -> None:
        points = list(reference.points)
        # Q·w is q at the points, and N·w is (p − f·q)/scale there.
        self._Q = np.pad(denominator.columns(points).T, ((0, 0), (numerator.count, 0)))
        P = np.pad(numerator.columns(points).T, ((0, 0), (0, denominator.count)))
        self._N = (P - reference.values[:, None] * self._Q) / reference.scales[:, None]
        self._guards = np.vstack([np.pad(guards, ((0, 0), (numerator.count, 0))), self._Q])
        self._meets = meets
        # The weights of p are in the output's units, and those of q have none.
        size = float(np.abs(reference.values).max()) or 1.0
        self._units = np.repeat([size, 1.0], [numerator.count, denominator.count])
        # Plain powers keep their digits where they are small, and so q can be as small as it likes.
        self._are_powers = denominator.unscaled
        self._rounding = 1e-15 * size / float(reference.scales.max())

    def error(self, weights: Array) -> float:
        q = self._Q @ weights
        if q.min() <= 0:
            return np.inf
        return float(np.abs(self._N @ weights / q).max())

    def improved(self, weights: Array) -> tuple[Array, bool]:
        """Return the best weights that were reached, and whether none are better."""
        error = self.error(weights)
        for _ in steps(range(_MAX_CORRECTIONS)):
            if error <= self._rounding:
                break
            corrected, least_delta = self._corrected(weights, error)
            corrected_error = self.error(corrected)
            if corrected_error >= error * (1 - _LEAST_GAIN):
                return weights, least_delta > -1e-6 - self._rounding / error
            weights, error = corrected, corrected_error
        return weights, False

    def _corrected(self, weights: Array, error: float) -> tuple[Array, float]:
        """Return the next weights, and a lower bound on δ as a share of the error."""
        q = self._Q @ weights
        N = self._N / (error * q[:, None])
        Q = self._Q / q[:, None]

        # Changes that keep mean(q/qₖ) and the fixed points, in well-scaled coordinates.
        units = self._units
        if self._are_powers:
            units = 1 / np.abs(np.vstack([N, Q])).max(axis=0)
        kept = np.vstack([Q.mean(axis=0), self._meets]) * units
        kept /= np.abs(kept).max(axis=1, keepdims=True) + np.finfo(float).tiny
        changes = Subspace.whole(len(weights)).meeting(Equalities(kept, np.zeros(len(kept))))
        directions = units[:, None] * changes.directions
        directions = directions @ orthonormalising(np.vstack([N, Q]) @ directions)

        # q may fall in each step only by a share, and not so low that it is lost in round-off.
        at_guards = self._guards @ weights
        least_q = _LEAST_DENOMINATOR * at_guards.max()
        if self._are_powers:
            least_q = _LEAST_UNCANCELLED * np.abs(self._guards) @ np.abs(weights)
        least_share = (least_q / at_guards).clip(_FALL, 1)
        rows = np.vstack([N - Q, -N - Q, -self._guards / at_guards[:, None]])
        limits = np.concatenate([np.zeros(2 * len(q)), -least_share])
        solution = least_bound(
            A=rows @ directions,
            d=np.repeat([1.0, 0.0], [2 * len(q), len(at_guards)]),
            b=limits - rows @ weights,
        )
        corrected = weights + directions @ solution.z
        if least_share.max() > 0.5:
            # The guards may be all that stands in the way of a better ratio.
            return corrected, -1.0
        return corrected, solution.lower_bound
