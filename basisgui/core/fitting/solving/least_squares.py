"""Fits a family by least squares, at one order or at many."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis, ProductBasis
from basisgui.core.bases.design import Design
from basisgui.core.bases.family import Family
from basisgui.core.data.samples import Samples
from basisgui.core.errors import InputError
from basisgui.core.fitting.estimate import Estimate, Estimator, each_order
from basisgui.core.fitting.inference.linear import LinearInference, NormalEquationInference
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.solving.constrained import constrained
from basisgui.core.linalg.factorization import solve, solve_leading, solve_ridge
from basisgui.core.linalg.grid import reduce_grid, separates
from basisgui.core.linalg.leverage import LeaveOneOut
from basisgui.core.linalg.normal import solve_normal
from basisgui.core.linalg.reduced import Reduced
from basisgui.core.linalg.rows import reduce_rows
from basisgui.core.progress import steps
from basisgui.core.text import counted
from basisgui.core.threads import threads_for

# The powers of ten between which automatic ridge searches, and its steps in each.
_RIDGE_DECADES, _RIDGES_PER_DECADE = (-10, 6), 4
# More rows than this would make too large a key for the memo.
_MEMO_ROWS = 20_000


def least_squares(family: Family, problem: Problem) -> Estimate:
    """The member of the family with the least sum of squared, scaled residuals."""
    if isinstance(family, Estimator):
        return constrained(_remembered(family, problem), problem)
    assert isinstance(family, Basis)
    design = family.design(problem.domain)
    with threads_for(design.count, len(problem.samples.values)):
        inference = _solve(family, problem, reduce_samples(design, problem.samples))
    return _estimate(inference, problem)


def _remembered(family: Estimator, problem: Problem) -> Estimate:
    """The estimator's fit, from the problem's memo if that has one to equal samples."""
    samples, memo = problem.samples, problem.memo
    if memo is None or problem.constraints or samples.count > _MEMO_ROWS:
        return family.least_squares(problem)
    arrays = (*samples.coordinates, samples.values, samples.sigma, samples.weights)
    contents = tuple(None if array is None else array.tobytes() for array in arrays)
    key = (family, problem.inputs, problem.ridge, problem.mirrors, contents)
    if key not in memo:
        memo[key] = family.least_squares(problem)
    estimate: Estimate = memo[key]
    return estimate


def least_squares_path(families: Sequence[Family], problem: Problem) -> list[Estimate | InputError]:
    """For one family at rising orders: each estimate, or the reason why there is none."""
    results: list[Estimate | InputError] = []
    top = families[-1]
    if isinstance(top, Estimator) and problem.constraints is None:
        return top.least_squares_path(families, problem)
    if isinstance(top, ProductBasis) and top.nested:
        orders = [family.order for family in families]
        with threads_for(top.term_count(len(problem.inputs)), len(problem.samples.values)):
            inferences = _solve_nested(top, orders, problem)
        for inference in steps(inferences):
            try:
                results.append(_estimate(inference, problem))
            except InputError as error:
                results.append(error)
        return results
    return each_order(least_squares, families, problem)


def reduce_samples(design: Design, samples: Samples) -> Reduced:
    """The small triangular problem, by the quickest way that these samples allow."""
    if separates(design, samples):
        return reduce_grid(design, samples)
    return reduce_rows(design, samples)


def _solve(basis: Basis, problem: Problem, reduced: Reduced) -> LinearInference:
    domain = problem.domain
    if not problem.ridge:
        answers = LeaveOneOut(solve(reduced))
        return LinearInference(basis=basis, domain=domain, design=reduced.design, answers=answers)
    strengths = _ridges_to_try(reduced) if problem.ridge == "auto" else np.array([problem.ridge])
    answers = LeaveOneOut(solve_ridge(reduced, strengths, basis.into_design(domain)))
    best = 0
    if problem.ridge == "auto":
        errors = [score.weighted_mse if score else np.inf for score in answers.scores]
        best = int(np.argmin(errors))
    return LinearInference(
        basis=basis,
        domain=domain,
        design=reduced.design,
        answers=answers,
        index=best,
        ridge=float(strengths[best]),
    )


def _ridges_to_try(reduced: Reduced) -> Array:
    """Strengths in the units of the weighted squares, so that no choice depends on units."""
    least = most = 1.0
    if reduced.design.unscaled:
        # Typed terms have sizes of their own, and the strengths must reach past them all.
        mean_squares = np.sum(reduced.triangle**2, axis=0) / reduced.samples.count
        mean_squares = mean_squares[mean_squares > 0]
        least, most = mean_squares.min(initial=np.inf), mean_squares.max(initial=0)
    elif reduced.samples.row_scale is not None:
        least = most = float(np.median(reduced.samples.row_scale)) ** -2
    if not 0 < least <= most < np.inf:
        least = most = 1.0
    low, high = np.log10([least, most]) + _RIDGE_DECADES
    return np.logspace(low, high, round((high - low) * _RIDGES_PER_DECADE) + 1)


def _solve_nested(top: ProductBasis, orders: list[int], problem: Problem) -> list[LinearInference]:
    """All orders from one reduction: with the terms sorted by order, each is a leading block."""
    domain = problem.domain
    design = top.design(domain)
    levels = design.terms.levels
    assert levels is not None
    by_level = np.argsort(levels, kind="stable")
    places = np.argsort(by_level)
    sorted_design = replace(design, terms=design.terms.reordered(by_level))
    reduced = reduce_samples(design, problem.samples).restricted(sorted_design, by_level)

    # The orders of full rank share one inverse, and one pass for their leverages.
    bases = [top.but(order=order) for order in orders]
    counts = [] if problem.ridge else [basis.term_count(len(domain)) for basis in bases]
    shared = LeaveOneOut(solve_leading(reduced, counts))

    inferences = []
    for index, basis in enumerate(steps(bases)):
        design = basis.design(domain)
        positions = places[levels <= basis.order]
        if index < len(shared.factorization.ranks):
            inference = LinearInference(
                basis=basis,
                domain=domain,
                design=design,
                answers=shared,
                index=index,
                positions=positions,
            )
        else:
            inference = _solve(basis, problem, reduced.restricted(design, positions))
        inferences.append(inference)
    return inferences


def _estimate(stable: LinearInference, problem: Problem) -> Estimate:
    """The stable solver's answer, or the normal equation's in its place, with its notes."""
    inference = stable
    notes = _rank_notes(stable, problem)
    if problem.solver == "normal":
        equation = solve_normal(stable.basis, stable.domain, stable.samples, stable.ridge)
        inference = NormalEquationInference.in_place_of(stable, equation)
        notes.append(
            f"Normal equation: condition {equation.condition:.1e}, "
            f"weights off the stable answer by {inference.distance:.1e} of their size."
        )
    estimate = Estimate(
        family=stable.basis,
        model=inference.model,
        inference=inference,
        notes=tuple(notes),
        ridge=stable.ridge,
    )
    return constrained(estimate, problem)


def _rank_notes(inference: LinearInference, problem: Problem) -> list[str]:
    terms, samples = inference.design.count, problem.samples
    if inference.rank == terms:
        return []
    spans = zip(problem.inputs, samples.span, strict=True)
    notes = [f"{variable.name} does not vary." for variable, (low, high) in spans if low == high]
    if not inference.ridge:
        sizes = f"{counted(terms, 'term')}, {counted(samples.count, 'point')}"
        choice = "; the minimum-norm fit is used" if problem.solver == "stable" else ""
        notes.append(f"{sizes}: not unique (rank {inference.rank} of {terms}){choice}.")
    return notes
