"""Fits a smooth curve in one input, and chooses its knots by the evidence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.natural import NaturalSplines
from basisgui.core.data.places import Places
from basisgui.core.fitting.smooth.averaging import Average, Normal, average, free_cost
from basisgui.core.fitting.smooth.knots import CROWDING_COST, Knots, crowded_knots, graded_knots
from basisgui.core.fitting.smooth.priors import (
    Kind,
    crowded_kinds,
    even_splines,
    graded_kinds,
    kinds_for,
    prior,
)
from basisgui.core.linalg.evidence import least_squares_floor, noise
from basisgui.core.progress import steps

# The pieces to start with, for few places and for many, and the most that they may double to.
_FEW_PIECES, _MANY_PLACES, _MOST_PIECES = 24, 80, 384
# Graded knots may be more, since few priors are tried on them.
_MOST_GRADED = 768
# Their pieces double once more if the fit uses this share of them.
_FULL_GRADED = 0.8
FEWEST_KNOTS = len(even_splines(_FEW_PIECES).knots)
# Pieces double while the fit uses more than this share of them, or its residuals run together.
_FULL = 0.5
# More pieces must gain this much evidence, unless the residuals correlate more than this.
_WORTH_PIECES, _STILL_CORRELATED = 1.0, 0.3
# On more pieces, only so many of the priors are tried again.
_KINDS_KEPT = 4
# Knots crowd together where the curve bends, if its bends spread over less of the span than this
# (a deviation; even bends have 0.29) and it has more degrees of freedom than that beyond a line's.
_LOCAL_BENDS, _NEARLY_STRAIGHT = 0.24, 1.5
# The widths of the crowded part to try, in deviations of the bends.
_CROWD_WIDTHS = (1.5, 0.45, 0.15)
# Knots are graded only for a curve of more degrees of freedom than this.
_FEW_BENDS = 7
# A curve turns often if its slope, going up and down, covers its own range so many times.
_MANY_TURNS = 4.5
# A slope is known if its deviation is below this share of the values' range over the span.
_KNOWN_SLOPE = 0.1
# A point lies in a gap if it has this leverage.
_GAP_LEVERAGE = 2.0
_BEND_POINTS = (np.arange(128) + 0.5) / 128


@dataclass(frozen=True, eq=False)
class Curve:
    """A fit on given knots, in the units of the places. Its weights are the values at the knots,
    then those of the seasonal terms.
    """

    places: Places
    knots: Knots
    kinds: Sequence[Kind]
    splines: NaturalSplines
    posterior: Average
    log_evidence: float
    # Weighted, and with the free terms projected out: the splines' rows, and the values.
    rows: Array
    values: Array
    # Takes the coordinates of the orthonormal free terms to weights; and those coordinates of the
    # splines' rows and of the values.
    from_free: Array
    free_rows: Array
    free_values: Array
    # For crowded knots, the fit on even ones.
    even: "Curve | None" = None

    @cached_property
    def weights(self) -> Array:
        return self._completed(self.posterior.weights) + self.from_free @ self.free_values

    @cached_property
    def covariance_root(self) -> Array:
        return np.hstack([self._completed(self.posterior.covariance_root), self.from_free])

    @cached_property
    def residuals(self) -> Array:
        """Weighted."""
        return self.values - self.rows @ self.posterior.weights

    @property
    def squares(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def effective_dof(self) -> float:
        return self.posterior.effective_dof + len(self.free_values)

    @property
    def noise_variance(self) -> float:
        used = min(round(self.effective_dof), self.places.count - 1)
        return noise(self.places, self.squares + least_squares_floor(self.places), used).variance

    @cached_property
    def straightened(self) -> NaturalSplines:
        """The splines, going straight on from the furthest knots where the slope is still known.

        A curve that turns again and again is left to return to its trend first, since the slope
        of its last turn says nothing of what follows.
        """
        knots = self.splines.knots
        outer = (len(knots) - self.knots.pieces + 1) // 2
        tangents = self.splines.pieces[1, 1:]
        slopes = (tangents @ self.weights[: len(knots)])[outer - 1 : 1 - outer]
        if np.abs(np.diff(slopes)).sum() > _MANY_TURNS * np.ptp(slopes):
            return self.splines
        changes = tangents @ self.covariance_root[: len(knots)]
        doubts = np.sqrt(self.noise_variance * np.sum(changes**2, axis=1))

        def furthest(outside_in: Array) -> int:
            tolerated = max(outside_in.min(), _KNOWN_SLOPE * float(np.ptp(self.places.values)))
            return int(np.argmax(outside_in <= tolerated))

        first, last = furthest(doubts[:outer]), -1 - furthest(doubts[::-1][:outer])
        return NaturalSplines(knots, first, last)

    def remainder(self, u: Array) -> Array:
        """The variance that the straightened curve lacks: outside the samples, and in gaps."""
        lacking = self._variances(self.splines, u) - self._variances(self.straightened, u)
        if (even := self.even) is not None:
            # Another feature like the one that drew the knots may hide in a gap.
            in_gaps = even._variances(even.splines, u) - _GAP_LEVERAGE
            lacking = np.maximum(lacking, in_gaps * even.noise_variance / self.noise_variance)
        return np.maximum(lacking, 0)

    def _variances(self, splines: NaturalSplines, u: Array) -> Array:
        along = splines.rows(u) @ self.covariance_root[: len(splines.knots)]
        return np.asarray(np.sum(along**2, axis=1))

    def _completed(self, penalised: Array) -> Array:
        """Penalised weights, with the free terms' share of them taken out."""
        weights = -self.from_free @ (self.free_rows @ penalised)
        weights[: len(penalised)] += penalised
        return np.asarray(weights)


def fit_curve(places: Places, seasons: Array) -> Curve:
    """The likeliest curve through places of one input, beside the seasonal terms' rows."""
    pieces = _FEW_PIECES if places.count <= _MANY_PLACES else 2 * _FEW_PIECES
    even = fit_on(places, seasons, Knots(pieces), kinds_for(pieces))
    best = _with_crowded_knots(even, seasons)
    if not seasons.shape[1] and best.posterior.effective_dof > _FEW_BENDS:
        graded = _with_graded_knots(places, seasons, pieces)
        if graded and graded.log_evidence > best.log_evidence + _WORTH_PIECES:
            return replace(graded, even=even)

    while pieces < min(_MOST_PIECES, 1.5 * places.count) and _needs_pieces(best, pieces):
        pieces *= 2
        even = finer = _finer(even, seasons, pieces)
        if best.knots.warp is not None:
            finer = max(even, _finer(best, seasons, pieces), key=lambda curve: curve.log_evidence)
        if finer.log_evidence > best.log_evidence + _WORTH_PIECES:
            best = finer
        elif _neighbour_correlation(best) < _STILL_CORRELATED:
            break
    return best if best.knots.warp is None else replace(best, even=even)


def _with_graded_knots(places: Places, seasons: Array, pieces: int) -> Curve | None:
    """The curve on at least so many pieces that are short at each sharp feature, if it has any."""
    knots = graded_knots(places)
    if knots is None:
        return None
    while pieces < min(knots.pieces, _MOST_GRADED):
        pieces *= 2
    curve = fit_on(places, seasons, knots._replace(pieces=pieces), graded_kinds(pieces))
    if curve.posterior.effective_dof < _FULL_GRADED * pieces or pieces >= _MOST_PIECES:
        return curve
    finer = fit_on(places, seasons, knots._replace(pieces=2 * pieces), graded_kinds(2 * pieces))
    return max(curve, finer, key=lambda each: each.log_evidence)


def _with_crowded_knots(even: Curve, seasons: Array) -> Curve:
    """The curve on knots that crowd where it bends most, if that is likelier."""
    centre, spread = _bends(even)
    if spread > _LOCAL_BENDS or even.posterior.effective_dof < _NEARLY_STRAIGHT:
        return even
    pieces = even.knots.pieces
    best, last = even, even.log_evidence - CROWDING_COST
    for width in steps(_CROWD_WIDTHS):
        knots = crowded_knots(pieces, centre, width * spread)
        crowded = fit_on(even.places, seasons, knots, crowded_kinds(pieces))
        if crowded.log_evidence < last:
            break
        last = crowded.log_evidence
        best = max(best, crowded, key=lambda curve: curve.log_evidence)
        centre, _ = _bends(crowded)
    return best


def _finer(curve: Curve, seasons: Array, pieces: int) -> Curve:
    """The curve on more pieces, under the likeliest priors so far and those that are new."""
    allowed = kinds_for if curve.knots.warp is None else crowded_kinds
    by_chance = np.argsort(-curve.posterior.chances.sum(axis=1), kind="stable")
    likely = {curve.kinds[position] for position in by_chance[:_KINDS_KEPT]}
    kinds = [k for k in allowed(pieces) if k in likely or k not in allowed(curve.knots.pieces)]
    return fit_on(curve.places, seasons, curve.knots._replace(pieces=pieces), kinds)


def fit_on(places: Places, seasons: Array, knots: Knots, kinds: Sequence[Kind]) -> Curve:
    """The priors see the knots as even, so a curve may bend faster where they crowd together."""
    splines = knots.splines()
    roots = np.sqrt(places.weights)
    rows = splines.rows(places.units[0]) * roots[:, None]
    values = places.values * roots

    # A line goes unpenalised, so that the curve returns to it far from the samples. Under seasons
    # a parabola does, which forecasts far better. Both are splines themselves.
    degree = 2 if seasons.shape[1] else 1
    trend = np.vander(splines.knots - 0.5, degree + 1, increasing=True)
    q, triangle = np.linalg.qr(np.hstack([rows @ trend, seasons * roots[:, None]]))
    inverse = np.linalg.inv(triangle)
    free_rows, free_values = q.T @ rows, q.T @ values
    rows -= q @ free_rows
    values -= q @ free_values

    normal = Normal(
        gram=rows.T @ rows,
        moments=values @ rows,
        squares=float(values @ values),
        free_count=len(free_values),
    )
    posterior = average(places, normal, [prior(kind, knots.pieces) for kind in kinds])
    cost = free_cost(degree * places.total_squares, degree) + knots.cost
    if seasons.shape[1]:
        cost += free_cost(float(np.sum(free_values[degree + 1 :] ** 2)), seasons.shape[1])
    return Curve(
        places=places,
        knots=knots,
        kinds=kinds,
        splines=splines,
        posterior=posterior,
        log_evidence=posterior.log_evidence - cost,
        rows=rows,
        values=values,
        from_free=np.vstack([trend @ inverse[: degree + 1], inverse[degree + 1 :]]),
        free_rows=free_rows,
        free_values=free_values,
    )


def _needs_pieces(curve: Curve, pieces: int) -> bool:
    count, dof = curve.places.count, curve.effective_dof
    # Two standard errors, less the opposite correlation that fitting gives residuals.
    by_chance = 2 / math.sqrt(count) - dof / count
    return (
        curve.posterior.effective_dof > _FULL * pieces or _neighbour_correlation(curve) > by_chance
    )


def _neighbour_correlation(curve: Curve) -> float:
    r = curve.residuals
    # Residuals that are only round-off correlate too, and mean nothing.
    return float(r[1:] @ r[:-1] / (r @ r + 1e-12 * curve.places.total_squares))


def _bends(curve: Curve) -> tuple[float, float]:
    """The mean and the deviation of the input, weighted by the squared second derivative."""
    at_knots = curve.weights[: len(curve.splines.knots)]
    shares = curve.splines.second_derivative(at_knots, _BEND_POINTS) ** 2 + 1e-300
    shares /= shares.sum()
    centre = float(shares @ _BEND_POINTS)
    return centre, math.sqrt(shares @ (_BEND_POINTS - centre) ** 2) + 1e-3
