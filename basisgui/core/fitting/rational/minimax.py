"""The rational function of given degrees whose largest error is least, and that has no pole."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.chosen import Chosen
from basisgui.core.bases.design import Design
from basisgui.core.bases.poly import Poly
from basisgui.core.bases.symmetric import Symmetric
from basisgui.core.data.domain import Domain
from basisgui.core.errors import InputError
from basisgui.core.fitting.problem import Problem
from basisgui.core.linalg.optimality import CLOSEST_CLAIM, Optimality
from basisgui.core.linalg.peaks import SearchGrid
from basisgui.core.linalg.positivity import is_positive_on, prove_positive
from basisgui.core.linalg.rational import chebyshev_design
from basisgui.core.linalg.rational_minimax import RationalMinimax, fit_rational_minimax
from basisgui.core.linalg.targets import Reference, Target
from basisgui.core.models.linear import LinearModel
from basisgui.core.models.rational import RationalModel

# Of the numerator and of the denominator.
Bases = tuple[Basis, Basis]

# A range reaches to about 0 if the sum of its ends is less than so many times its width.
_NEAR_ZERO = 1.2
# Chebyshev terms are tried first for a denominator up to this degree. Above it they often fail.
_CHEBYSHEV_DEGREE = 4
# The highest degree of the denominator, in one input and in two. A parity doubles the first.
_MAX_DEGREES = (10, 5)
# Between a table's samples, q may fall to this share of its value at the nearest. Lower is a spike.
_DEEPEST_DIP = 0.25
_WATCHED_POINTS = 600
# So many samples leave no room for a spike between them that the others would show.
_NEIGHBOUR_SAMPLES = 2000


def minimax_rational(
    degrees: tuple[int, int], problem: Problem, target: Target
) -> tuple[RationalModel, Optimality]:
    """Return the model, and how near it is to the best possible."""
    if problem.constraints and problem.constraints.bends:
        raise InputError("A rational function cannot be held to a shape: choose a spline.")
    highest = _MAX_DEGREES[len(problem.inputs) - 1]
    if problem.mirrors and len(problem.inputs) == 1:
        highest *= 2
    if degrees[1] > highest:
        raise InputError(f"With loss=max, the denominator's degree is {highest} at most.")

    best: tuple[RationalModel, Optimality] | None = None
    for (p, q), (whole_p, whole_q) in _attempts(degrees, problem):
        found = _solve(p.design(problem.domain), q.design(problem.domain), problem, target)
        if not _has_no_pole(found, q, problem):
            continue
        optimality = found.optimality
        if best is None or optimality.error < best[1].error:
            model = RationalModel(
                p=_padded(found.ratio.p, whole_p, problem.domain),
                q=_padded(found.ratio.q, whole_q, problem.domain),
                domain=problem.domain,
            )
            # A lower type's bound says nothing of the type that was asked for.
            best = model, optimality if q == whole_q else optimality.bounded_by(0)
        if optimality.is_within(100 * CLOSEST_CLAIM) or optimality.is_round_off:
            break
        if optimality.decides(problem.tolerance):
            break
    assert best is not None  # With a constant denominator there is no pole.
    return best


def _attempts(degrees: tuple[int, int], problem: Problem) -> Iterator[tuple[Bases, Bases]]:
    """Yield bases for p and q to solve in, each with the like bases of the full degrees.

    Poles that crowd at a kink exhaust float64 in Chebyshev terms. Plain powers have digits to spare
    where that kink is at 0; and failing those, a lower type does better.
    """
    span = problem.domain[0]
    is_near_zero = len(problem.domain) == 1 and abs(span.low + span.high) < _NEAR_ZERO * span.width
    forms = [_in_chebyshev_terms]
    if is_near_zero and Poly(order=max(degrees)).choosable(problem.domain).is_in_inputs:
        forms.insert(0 if degrees[1] > _CHEBYSHEV_DEGREE else 1, _in_plain_powers)
    for fewer in range(degrees[1] + 1):
        lower = (max(degrees[0] - fewer, min(degrees[0], 1)), degrees[1] - fewer)
        for form in forms:
            yield form(lower, problem), form(degrees, problem)


def _in_chebyshev_terms(degrees: tuple[int, int], problem: Problem) -> Bases:
    """Return the numerator's basis and the denominator's. Under a parity the latter is even."""
    p, q = (Poly(order=degree) for degree in degrees)
    if not problem.mirrors:
        return p, q
    even = tuple(replace(mirror, sign=1) for mirror in problem.mirrors)
    return (
        Symmetric(order=p.order, whole=p, mirrors=problem.mirrors),
        Symmetric(order=q.order, whole=q, mirrors=even),
    )


def _in_plain_powers(degrees: tuple[int, int], problem: Problem) -> Bases:
    """Return the like bases in powers of a single input."""
    step = 2 if problem.mirrors else 1
    is_odd = any(mirror.sign < 0 for mirror in problem.mirrors)

    def powers(degree: int, has_constant: bool) -> Chosen:
        kept = tuple(range(step if has_constant else 1, degree + 1, step))
        return Chosen(whole=Poly(order=degree), kept=kept, has_constant=has_constant)

    return powers(degrees[0], has_constant=not is_odd), powers(degrees[1], has_constant=True)


def _padded(weights: Array, basis: Basis, domain: Domain) -> LinearModel:
    design = basis.design(domain)
    return LinearModel(basis, domain, design, np.pad(weights, (0, design.count - len(weights))))


def _solve(p: Design, q: Design, problem: Problem, target: Target) -> RationalMinimax:
    points: Array = np.empty((len(problem.inputs), 0))
    values: Array = np.empty(0)
    if problem.constraints:
        points, values = problem.constraints.points, problem.constraints.values
    return fit_rational_minimax(
        numerator=p,
        denominator=q,
        target=target,
        through=Reference(points, values, scales=np.ones(len(values))),
        guards=_guards(q, problem),
        tolerance=problem.tolerance,
    )


def _guards(q: Design, problem: Problem) -> Array:
    """Return rows that, times the weights of q, stay positive if there is no spike in a gap."""
    if problem.truth:
        return np.empty((0, q.count))
    points = _spread(problem)
    count = problem.samples.count
    samples = problem.samples.rows(slice(None, None, 1 + count // _NEIGHBOUR_SAMPLES)).coordinates
    inputs = zip(problem.domain, points, samples, strict=True)
    distances = np.sum([((x[:, None] - at) / span.width) ** 2 for span, x, at in inputs], axis=0)
    nearest = [at[distances.argmin(axis=1)] for at in samples]
    return (q.columns(points) - _DEEPEST_DIP * q.columns(nearest)).T


def _has_no_pole(found: RationalMinimax, q: Basis, problem: Problem) -> bool:
    weights = found.ratio.q
    if isinstance(q, Chosen):
        coefficients = np.zeros(q.whole.order + 1)
        coefficients[[0, *q.kept]] = weights
        return is_positive_on(problem.domain[0], coefficients)

    design = chebyshev_design(q.order, problem.domain)
    if problem.mirrors:
        # The proof takes a Chebyshev series over the domain itself.
        points = _spread(problem)
        values = found.ratio.denominator.at_points(weights, points)
        weights = np.linalg.lstsq(design.columns(points).T, values)[0]
    return prove_positive(design.tensor(weights)) is not None


def _spread(problem: Problem) -> list[Array]:
    grid = SearchGrid(problem.domain, SearchGrid.resolution_for(1, len(problem.domain)))
    return list(grid.points[:, grid.spread(_WATCHED_POINTS)])
