"""The largest error: at the samples of a table, and anywhere in the domain of a formula."""

from dataclasses import replace

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.family import Family
from basisgui.core.errors import InputError
from basisgui.core.fitting.estimate import Estimate, MinimaxEstimator
from basisgui.core.fitting.losses.loss import Loss
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.solving.constrained import explained
from basisgui.core.linalg.constraints import Equalities
from basisgui.core.linalg.exchange import fit_minimax
from basisgui.core.linalg.optimality import CLOSEST_CLAIM
from basisgui.core.linalg.targets import SampleTarget, Target, formula_target, relative_scales
from basisgui.core.models.linear import LinearModel
from basisgui.core.text import counted, point_text
from basisgui.core.threads import threads_for

# The work grows as the cube of the terms, and at this many a whole surface takes minutes.
MAX_MINIMAX_TERMS = 600
# The fit that is 0 everywhere has a relative error of 1.
_USELESS_RELATIVE_ERROR = 0.999


class Largest(Loss):
    name = "max"
    title = "minimax"
    adjective = "Minimax"

    def fit(self, family: Family, problem: Problem) -> Estimate:
        if problem.ridge:
            raise InputError("Ridge goes with least squares, not with loss=max: choose one.")
        terms = family.term_count(len(problem.inputs))
        if terms > MAX_MINIMAX_TERMS:
            raise InputError(
                f"{family.heading} has {terms:,} terms, and loss=max takes {MAX_MINIMAX_TERMS} "
                "at most."
            )
        if not isinstance(family, Basis | MinimaxEstimator):
            raise InputError(
                f"{family.title} cannot be fitted with loss=max: choose a basis such as a "
                "polynomial, a spline or a rational function."
            )

        # On a log scale a formula is infinite where it is 0, which `_target` then refuses.
        with np.errstate(all="ignore"):
            target = _target(problem, terms)
        with threads_for(terms, rows=10_000), explained(family, problem.constraints):
            if isinstance(family, Basis):
                estimate = _linear(family, problem, target)
            else:
                estimate = family.minimax(problem, target)

        optimality = estimate.optimality
        assert optimality is not None
        notes = list(estimate.notes)
        if problem.truth or not optimality.is_within(CLOSEST_CLAIM):
            notes.append(optimality.verdict)
        if problem.relative and optimality.error > _USELESS_RELATIVE_ERROR:
            notes.append(
                "The relative error is 100% or more: the fit cannot follow the values near 0."
            )
        return replace(estimate, notes=tuple(notes))


def _target(problem: Problem, terms: int) -> Target:
    samples = problem.samples
    if problem.relative and samples.extremes == (0, 0):
        raise InputError("An error cannot be relative to 0, and every value is 0.")
    if problem.truth is None:
        scales: Array | None = samples.row_scale
        if problem.relative:
            scales = relative_scales(samples.values.ravel())
        return SampleTarget(samples, scales)

    target = formula_target(problem.truth, problem.domain, problem.relative, terms)
    if target.pole is not None:
        # A pole at 0 is found at the likes of 1e-21.
        low, high = np.array(problem.domain).T
        pole = np.where(np.abs(target.pole) < 1e-9 * (high - low), 0, target.pole)
        place = point_text([x.name for x in problem.inputs], pole, digits=6)
        raise InputError(
            f"The formula grows without bound near {place}, so no fit has a largest error: "
            "narrow the range."
        )
    return target


def _linear(basis: Basis, problem: Problem, target: Target) -> Estimate:
    design = basis.design(problem.domain)
    through, shape = Equalities.none(design.count), None
    if problem.constraints:
        through = problem.constraints.equalities(design)
        shape = problem.constraints.shape(design, problem.domain, is_minimax=True)
    found = fit_minimax(design, target, through, shape, problem.tolerance)

    notes = []
    if problem.truth is None and problem.samples.count < design.count:
        sizes = f"{counted(design.count, 'term')}, {counted(problem.samples.count, 'point')}"
        notes.append(f"{sizes}: not unique; the minimum-norm fit is used.")
    return Estimate(
        family=basis,
        model=LinearModel(basis, problem.domain, design, found.weights),
        inference=None,
        notes=tuple(notes),
        optimality=found.optimality,
    )
