"""The rational function of given degrees whose largest error is least, and that has no pole."""

from dataclasses import replace

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import Design
from basisgui.core.bases.poly import Poly
from basisgui.core.bases.symmetric import Symmetric
from basisgui.core.errors import InputError
from basisgui.core.fitting.problem import Problem
from basisgui.core.linalg.optimality import CLOSEST_CLAIM, Optimality
from basisgui.core.linalg.peaks import SearchGrid
from basisgui.core.linalg.positivity import prove_positive
from basisgui.core.linalg.rational import chebyshev_design
from basisgui.core.linalg.rational_minimax import RationalMinimax, fit_rational_minimax
from basisgui.core.linalg.targets import Reference, Target
from basisgui.core.models.linear import LinearModel
from basisgui.core.models.rational import RationalModel

# The highest degree of the denominator, in one input and in two.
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
    if degrees[1] > (highest := _MAX_DEGREES[len(problem.inputs) - 1]):
        raise InputError(f"With loss=max, the denominator's degree is {highest} at most.")

    # Poles that crowd at a kink exhaust float64 at a high type, and then a lower one does better.
    best: RationalMinimax | None = None
    for fewer in range(degrees[1] + 1):
        p, q = _bases((max(degrees[0] - fewer, min(degrees[0], 1)), degrees[1] - fewer), problem)
        found = _solve(p.design(problem.domain), q.design(problem.domain), problem, target)
        if not _has_no_pole(found, degree=q.order, problem=problem):
            continue
        if best is None or found.optimality.error < best.optimality.error:
            best = found
            if fewer:
                best = found._replace(optimality=found.optimality.bounded_by(0))
        if found.optimality.is_within(100 * CLOSEST_CLAIM) or found.optimality.is_round_off:
            break
        if found.optimality.decides(problem.tolerance):
            break
    assert best is not None  # With a constant denominator there is no pole.

    parts = []
    for basis, weights in zip(_bases(degrees, problem), (best.ratio.p, best.ratio.q), strict=True):
        design = basis.design(problem.domain)
        padded = np.pad(weights, (0, design.count - len(weights)))
        parts.append(LinearModel(basis, problem.domain, design, padded))
    return RationalModel(p=parts[0], q=parts[1], domain=problem.domain), best.optimality


def _bases(degrees: tuple[int, int], problem: Problem) -> tuple[Basis, Basis]:
    """Return the numerator's basis and the denominator's. Under a parity the latter is even."""
    p, q = (Poly(order=degree) for degree in degrees)
    if not problem.mirrors:
        return p, q
    even = tuple(replace(mirror, sign=1) for mirror in problem.mirrors)
    return (
        Symmetric(order=p.order, whole=p, mirrors=problem.mirrors),
        Symmetric(order=q.order, whole=q, mirrors=even),
    )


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


def _has_no_pole(found: RationalMinimax, degree: int, problem: Problem) -> bool:
    design = chebyshev_design(degree, problem.domain)
    weights = found.ratio.q
    if problem.mirrors:
        # The proof takes a Chebyshev series over the domain itself.
        points = _spread(problem)
        values = found.ratio.denominator.at_points(weights, points)
        weights = np.linalg.lstsq(design.columns(points).T, values)[0]
    return prove_positive(design.tensor(weights)) is not None


def _spread(problem: Problem) -> list[Array]:
    grid = SearchGrid(problem.domain, SearchGrid.resolution_for(1, len(problem.domain)))
    return list(grid.points[:, grid.spread(_WATCHED_POINTS)])
