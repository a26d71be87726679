"""The kinds of smoothness that a curve may have, as Gaussian priors on its values at the knots."""

import math
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.polynomial import legendre

from basisgui.core.arrays import Array, Mask
from basisgui.core.bases.natural import NaturalSplines
from basisgui.core.fitting.smooth.averaging import Prior

# Knots go on beyond the samples by at least this share of their span.
_MARGIN = 0.25
# Length scales of the Gaussian kernel fall by this factor, from the longest to one knot's spacing.
_LONGEST, _LENGTH_FACTOR = 1.5, 1.35
# For each Matérn kernel, by twice its order ν: its length scales, and the prior chance of each.
_MATERN = {
    5: ((1.2, 0.25, 0.07, 0.025, 0.008), 0.07),
    3: ((0.5, 0.06, 0.01), 0.04),
    1: ((0.3,), 0.03),
}
# For polynomials: the factor by which each degree's weight shrinks, and how far beyond the
# samples such a polynomial can be trusted.
_DECAYS = {0.25: 0.25, 0.5: 0.1, 0.75: 0.02}
_GAUSSIAN_CHANCE, _POLYNOMIAL_CHANCE = 0.04, 0.07
_HIGHEST_DEGREE = 20
# On crowded knots, a length scale spans at least so many pieces.
_CROWDED_LENGTH = {"gaussian": 2, "matern": 4, "polynomial": 0}
# On graded knots, it spans so many.
_GRADED_LENGTHS = (1.7, 2.5, 3.7, 5.5)
# Directions with less than this share of the largest variance are round-off.
_NEGLIGIBLE = 1e-14


@cache
def even_splines(pieces: int) -> NaturalSplines:
    """So many equal pieces over [0, 1], and beyond each end a few that double in width."""
    beyond = 2.0 ** np.arange(math.ceil(math.log2(_MARGIN * pieces)) + 1) / pieces
    return NaturalSplines(
        np.concatenate([-beyond[::-1], np.linspace(0, 1, pieces + 1), 1 + beyond])
    )


class Kind(NamedTuple):
    shape: Literal["gaussian", "matern", "polynomial"]
    # The length scale, or for a polynomial the decay.
    length: float
    # Twice the order ν of a Matérn kernel.
    order: int = 0

    @property
    def chance(self) -> float:
        """Before the values are seen. Those of all kinds add up to about 1."""
        if self.shape == "matern":
            return _MATERN[self.order][1]
        return _GAUSSIAN_CHANCE if self.shape == "gaussian" else _POLYNOMIAL_CHANCE


@cache
def kinds_for(pieces: int) -> tuple[Kind, ...]:
    """Every kind that so many pieces can resolve."""
    kinds = [Kind("polynomial", decay) for decay in _DECAYS]
    length = _LONGEST
    while length * pieces > 1:
        kinds.append(Kind("gaussian", length))
        length /= _LENGTH_FACTOR
    for order, (lengths, _) in _MATERN.items():
        kinds += [Kind("matern", length, order) for length in lengths if length * pieces > 2]
    return tuple(kinds)


@cache
def crowded_kinds(pieces: int) -> tuple[Kind, ...]:
    """Those worth trying on crowded knots, which have taken up what was rough or short."""
    return tuple(
        kind
        for kind in kinds_for(pieces)
        if kind.length * pieces > _CROWDED_LENGTH[kind.shape] and kind.order in (0, 5)
    )


@cache
def graded_kinds(pieces: int) -> tuple[Kind, ...]:
    """Those worth trying on graded knots, where every feature is a few pieces wide."""
    kinds = [Kind("gaussian", length / pieces) for length in _GRADED_LENGTHS]
    return (*kinds, Kind("matern", 6 / pieces, order=5), Kind("matern", 20 / pieces, order=5))


@cache
def prior(kind: Kind, pieces: int) -> Prior:
    """The prior of that kind on the values at the knots of `even_splines`."""
    knots = even_splines(pieces).knots
    distances = np.abs(knots[:, None] - knots) / kind.length
    if kind.shape == "gaussian":
        covariance = np.exp(-(distances**2) / 2)
    elif kind.shape == "matern":
        covariance = _matern(distances, kind.order)
    else:
        degree = min(pieces // 2, _HIGHEST_DEGREE)
        covariance = _polynomials(knots, degree, decay=kind.length, reach=_DECAYS[kind.length])
    inside = (knots >= 0) & (knots <= 1)
    return Prior(root=_root(covariance, inside), log_chance=math.log(kind.chance))


def _matern(distances: Array, twice_order: int) -> Array:
    s = math.sqrt(twice_order) * distances
    polynomial = {1: 1, 3: 1 + s, 5: 1 + s + s**2 / 3}[twice_order]
    return np.asarray(polynomial * np.exp(-s))


def _polynomials(knots: Array, degree: int, decay: float, reach: float) -> Array:
    """The covariance of Legendre series whose weights shrink, and that go straight on far out."""
    t = 2 * knots - 1
    trusted = t.clip(-1 - 2 * reach, 1 + 2 * reach)
    slopes = legendre.legvander(trusted, degree - 1) @ legendre.legder(np.eye(degree + 1))
    terms = legendre.legvander(trusted, degree) + (t - trusted)[:, None] * slopes
    degrees = np.arange(degree + 1)
    terms *= decay**degrees * np.sqrt(2 * degrees + 1)
    return np.asarray(terms @ terms.T)


def _root(covariance: Array, inside: Mask) -> Array:
    """A root of the covariance, scaled so that a curve has variance 1 about its own mean."""
    block = covariance[np.ix_(inside, inside)]
    variances, directions = np.linalg.eigh(covariance / (block.diagonal().mean() - block.mean()))
    kept = variances > _NEGLIGIBLE * variances[-1]
    return np.asarray(directions[:, kept] * np.sqrt(variances[kept]))
