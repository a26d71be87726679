"""The least-squares quotient p/q of two polynomials, with q proved positive on the domain.

Both are Chebyshev series, and q = 1 + Σ θⱼTⱼ. For given θ the numerator is a linear fit, so only θ
is searched. Each type starts from the best of the type below, and so never fits worse than it.
"""

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices, Mask
from basisgui.core.bases.design import ProductDesign
from basisgui.core.bases.polynomials import ChebyshevPolynomials
from basisgui.core.bases.terms import degree_terms
from basisgui.core.data.domain import Domain
from basisgui.core.linalg.marquardt import (
    Linearized,
    levenberg_marquardt,
    polish,
    sums_of_squares,
)
from basisgui.core.linalg.positivity import prove_positive
from basisgui.core.linalg.projection import Projection
from basisgui.core.linalg.subsets import Rows
from basisgui.core.progress import steps

# Starts are tried on the first so many rows, and compared on the second.
_SEARCHED_ROWS = 600
_CHECKED_ROWS = 10_000
_DESCENTS = 5
_REWEIGHTINGS = 5
# Points per input at which q is watched during a descent, in one input and in two.
_PROBES = (129, 21)
# Between samples q may fall to this share of its value at the samples around. Lower is a spike,
_DEEPEST_DIP = 0.25
# unless the samples demand it, by a sum of squares that is this share of any other's.
_DECISIVE = 0.01


class Quotient(NamedTuple):
    """The Chebyshev weights of p and q."""

    numerator: Array
    denominator: Array
    # Whether a pole in the domain, or a spike between samples, would have fitted better.
    is_restrained: bool = False


def chebyshev_design(degree: int, domain: Domain) -> ProductDesign:
    """Return the products of Chebyshev polynomials up to a total degree."""
    factors = [ChebyshevPolynomials(degree + 1)] * len(domain)
    return ProductDesign(domain, factors, degree_terms(degree, len(domain), False))


class QuotientFitter:
    """Fits quotients of several types to the same rows, and searches each type only once."""

    def __init__(self, rows: Rows, domain: Domain) -> None:
        random = np.random.default_rng(0)
        self._rows = rows
        self._checked = rows.subset(_CHECKED_ROWS, random)
        self._searched = self._checked.subset(_SEARCHED_ROWS, random)
        self._probes = _Probes(domain, self._searched.points)
        self._found: dict[tuple[int, int], tuple[Array, bool]] = {}

    def fit(self, numerator: int, denominator: int) -> Quotient:
        """Return the best quotient of these degrees that has no pole in the domain."""
        theta: Array = np.zeros(0)
        is_restrained = False
        lower = [theta]

        # Climb from a polynomial, raising both degrees by one at a time.
        for degree in steps(range(1, denominator + 1)):
            degrees = (max(numerator - denominator + degree, 0), degree)
            if degrees not in self._found:
                self._found[degrees] = self._search(degrees, lower)
            theta, is_restrained = self._found[degrees]
            lower.append(theta)

        problem = _Problem(self._rows, self._probes, numerator, denominator)
        return problem.quotient(problem.polished(theta))._replace(is_restrained=is_restrained)

    def _search(self, degrees: tuple[int, int], lower: list[Array]) -> tuple[Array, bool]:
        theta, is_restrained = _Problem(self._searched, self._probes, *degrees).best(lower)
        if self._searched is not self._checked:
            theta = _Problem(self._checked, self._probes, *degrees).settled(theta, lower[-1])
        return theta, is_restrained


class _Probes:
    """A grid over the domain, and the samples that surround its points."""

    def __init__(self, domain: Domain, samples: Coordinates) -> None:
        self.domain = domain
        self.samples = samples
        # Chebyshev points crowd towards the edges, as poles do.
        axis = (1 - np.cos(np.linspace(0, np.pi, _PROBES[len(domain) - 1]))) / 2
        self.unit = np.array(list(itertools.product(axis, repeat=len(domain))))

    @cached_property
    def neighbours(self) -> Indices:
        return self.around(self.unit)

    def in_domain(self, unit: Array) -> list[Array]:
        return [span.low + span.width * u for span, u in zip(self.domain, unit.T, strict=True)]

    def around(self, unit: Array) -> Indices:
        """For each point, the nearest sample on each side, or in each quadrant."""
        inputs = zip(self.domain, self.samples, unit.T, strict=True)
        offsets = [span.unit(x) - u[:, None] for span, x, u in inputs]
        distances = np.sum(np.square(offsets), axis=0)
        quadrants = np.sum([(offset > 0) << axis for axis, offset in enumerate(offsets)], axis=0)
        # Where a quadrant is empty, the nearest sample of all serves.
        far = 2 * len(self.domain)
        nearest = [
            (distances + far * (quadrants != quadrant)).argmin(axis=1)
            for quadrant in range(2 ** len(self.domain))
        ]
        return np.array(nearest)


class _Problem:
    """One type of quotient on some rows."""

    def __init__(self, rows: Rows, probes: _Probes, numerator: int, denominator: int) -> None:
        self._rows = rows
        self._probes = probes
        self._design = chebyshev_design(denominator, probes.domain)
        self._p = chebyshev_design(numerator, probes.domain).columns(rows.points) * rows.factors
        self._q = self._design.columns(rows.points)
        self._y = rows.values * rows.factors
        self._q_at_probes = self._design.columns(probes.in_domain(probes.unit))
        self._q_at_samples = self._design.columns(probes.samples)

    def best(self, lower: list[Array]) -> tuple[Array, bool]:
        """Return θ, given those of every lower degree, and whether a better one was refused."""
        inherited = self._padded(lower[-1])
        if self._costs(inherited[None])[0] <= self._rows.round_off:
            return inherited, False
        reweighted = np.array(list(self.reweighted()))
        starts = np.vstack([inherited, reweighted[[0, -1]], self._with_new_poles(lower)])

        # Descend freely. Most often the best end is smooth, and that is all.
        ends, costs = self._descend(starts, smooth_only=False)
        if self.is_smooth(ends[0]):
            return ends[0], bool(self._costs(reweighted[-1:], checked=False)[0] < costs[0] / 2)

        # Otherwise descend again, refusing every step that makes a spike.
        held, _ = self._descend(starts, smooth_only=True)
        candidates = np.vstack([ends, held, starts])
        order = np.argsort(self._costs(candidates), kind="stable")
        smooth = next((theta for theta in candidates[order] if self.is_smooth(theta)), inherited)
        is_decisive = costs[0] < _DECISIVE * self._costs(smooth[None])[0]
        is_tested = self._rows.size > len(self._p) + len(self._q)
        if is_decisive and is_tested and self._pieces(ends[0]) is not None:
            return ends[0], False
        options = np.array([smooth, inherited])
        return options[self._costs(options).argmin()], True

    def settled(self, theta: Array, below: Array) -> Array:
        """Return a θ found on fewer rows, moved to suit these, or that of the type below."""
        ends, _ = self._descend(theta[None], smooth_only=False)
        options = np.array([self._if_no_rougher(ends[0], theta), self._padded(below)])
        return options[self._costs(options).argmin()]

    def polished(self, theta: Array) -> Array:
        if not len(theta):
            return theta
        # Digits beyond these are slow to get from many rows, and far inside the standard errors.
        tolerance = 1e-13 if self._rows.size <= _CHECKED_ROWS else 1e-8
        return self._if_no_rougher(polish(self._linearize, theta, tolerance=tolerance), theta)

    def quotient(self, theta: Array) -> Quotient:
        q = _series(theta[None], self._q)
        projection = Projection(self._p / q[:, None], self._y[None])
        return Quotient(numerator=projection.weights[0], denominator=np.append(1.0, theta))

    def reweighted(self) -> Iterator[Array]:
        """Sanathanan and Koerner's steps: fit p − y·q linearly, divided by the last q."""
        matrix = np.vstack([self._p, -self._y * self._q[1:]])
        q = np.ones(self._rows.size)
        for _ in range(_REWEIGHTINGS):
            theta = Projection((matrix / q)[None], (self._y / q)[None]).weights[0, len(self._p) :]
            yield theta
            q = np.abs(_series(theta, self._q)) + 1e-12

    def is_smooth(self, theta: Array) -> bool:
        """Return whether q is proved positive, and makes no spike between the samples."""
        centres = self._pieces(theta)
        if centres is None:
            return False
        at_samples = _series(theta, self._q_at_samples)
        at_centres = _series(theta, self._design.columns(self._probes.in_domain(centres)))
        low = at_centres < _DEEPEST_DIP * at_samples.max()
        around = at_samples[self._probes.around(centres[low])].min(axis=0)
        return bool((at_centres[low] >= _DEEPEST_DIP * around).all())

    def _if_no_rougher(self, moved: Array, theta: Array) -> Array:
        if self.is_smooth(moved):
            return moved
        if self._pieces(moved) is not None and not self.is_smooth(theta):
            return moved
        return theta

    def _padded(self, theta: Array) -> Array:
        return np.pad(theta, (0, self._design.count - 1 - len(theta)))

    def _pieces(self, theta: Array) -> Array | None:
        return prove_positive(self._design.tensor(np.append(1.0, theta)))

    def _with_new_poles(self, lower: list[Array]) -> Array:
        """Lower denominators times a real pole beside the domain, or a pair of poles above it."""
        t = 2 * self._probes.unit.T - 1
        q = [_series(theta, self._q_at_probes[: len(theta) + 1]) for theta in lower[-2:]]
        products = [q[-1] * (1 - axis / pole) for axis in t for pole in (-2, -1.1, 1.1, 2)]
        if len(q) == 2:
            for centre in itertools.product(np.linspace(-0.8, 0.8, 7 // len(t)), repeat=len(t)):
                distance = ((t.T - centre) ** 2).sum(axis=1)
                products += [q[0] * (distance + height**2) for height in (0.1, 0.4)]
        weights = np.linalg.lstsq(self._q_at_probes.T, np.transpose(products))[0].T
        return weights[:, 1:] / weights[:, :1]

    def _descend(self, starts: Array, smooth_only: bool) -> tuple[Array, Array]:
        """Where the most promising starts end, and their costs, from the best."""

        def linearize(theta: Array) -> Linearized:
            local = self._linearize(theta)
            if smooth_only:
                local.residuals[self._dips(theta)] = np.nan
            return local

        if len(starts) > _DESCENTS:
            costs = self._costs(starts)
            if smooth_only:
                costs[self._dips(starts)] = np.inf
            starts = starts[np.argsort(costs, kind="stable")[:_DESCENTS]]
        ends, costs = levenberg_marquardt(
            linearize, starts, iterations=30, tolerance=1e-8, floor=self._rows.round_off
        )
        order = np.argsort(costs, kind="stable")
        return ends[order], costs[order]

    def _dips(self, theta: Array) -> Mask:
        """Whether q comes near a spike at a probe; near, since it may be lower between them."""
        around = _series(theta, self._q_at_samples)[:, self._probes.neighbours].min(axis=1)
        return (_series(theta, self._q_at_probes) < 2 * _DEEPEST_DIP * around).any(axis=1)

    @np.errstate(all="ignore")
    def _costs(self, theta: Array, checked: bool = True) -> Array:
        return sums_of_squares(self._project(theta, checked)[0].residuals)

    def _project(self, theta: Array, checked: bool = True) -> tuple[Projection, Array]:
        q = _series(theta, self._q)
        if checked:
            has_pole = np.minimum(q.min(axis=1), _series(theta, self._q_at_probes).min(axis=1)) <= 0
            q[has_pole] = np.nan
        return Projection(self._p / q[:, None], np.broadcast_to(self._y, q.shape)), q

    def _linearize(self, theta: Array) -> Linearized:
        projection, q = self._project(theta)
        # ∂(p/q)/∂θⱼ = −(p/q)·Tⱼ/q
        fitted = self._y - projection.residuals
        return projection.linearized(-(fitted / q)[:, None] * self._q[1:])


def _series(theta: Array, columns: Array) -> Array:
    """q at the points of the columns."""
    return 1 + theta @ columns[1:]
