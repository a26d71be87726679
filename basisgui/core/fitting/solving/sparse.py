"""Fits only those terms of a linear basis that earn their place."""

from dataclasses import replace

import numpy as np
from pydantic import InstanceOf

from basisgui.core.arrays import Indices
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.chosen import Chosen, ChosenDesign
from basisgui.core.bases.design import Design, ProductDesign
from basisgui.core.data.places import places_of
from basisgui.core.fitting.estimate import Estimate, Estimator
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.solving.least_squares import least_squares
from basisgui.core.linalg.stepwise import choose_subset
from basisgui.core.models.linear import LinearModel
from basisgui.core.threads import threads_for

# Terms are chosen on a random share of the places if all would make more entries than this.
_MOST_ENTRIES = 5_000_000


class Sparse(Estimator):
    """What `sparse=true` makes of a basis. It is in no catalogue, and no spec names it."""

    family = "sparse"
    family_title = "A sparse fit"
    description = "The terms of a basis that earn their place"

    basis: InstanceOf[Basis]

    def term_count(self, dimension: int) -> int:
        return self.basis.term_count(dimension)

    def least_squares(self, problem: Problem) -> Estimate:
        design = self.basis.choosable(problem.domain).design
        has_constant = design.constant is not None
        places = places_of(problem.samples).thinned(_MOST_ENTRIES // design.count)
        if not has_constant:
            places = replace(places, values=places.values + places.mean / places.deviation)
        with threads_for(design.count, places.count):
            columns = design.checked_columns(places.coordinates)
            subset = choose_subset(places, columns, *_kinds(design), has_constant=has_constant)

        kept = tuple(subset.chosen.tolist())
        chosen = Chosen(whole=self.basis, kept=kept, has_constant=has_constant or not kept)
        # Any constraints are applied to this estimate afterwards.
        estimate = least_squares(chosen, replace(problem, constraints=None))
        return replace(estimate, family=self.basis, choice_cost=subset.cost)


def needed_order(estimate: Estimate) -> int:
    """The least order of its family that holds every term of a sparse estimate."""
    model = estimate.model
    if isinstance(model, LinearModel) and isinstance(model.design, ChosenDesign):
        whole = model.design.whole
        if isinstance(whole, ProductDesign) and whole.terms.levels is not None:
            return int(whole.terms.levels[list(model.design.kept)].max(initial=0))
    return estimate.family.order


def _kinds(design: Design) -> tuple[Indices, Indices]:
    """Each term's kind, which is its degree and the number of inputs in it; and its degree."""
    if not isinstance(design, ProductDesign) or design.terms.levels is None:
        return np.zeros(design.count, dtype=np.intp), np.ones(design.count, dtype=np.intp)
    degrees, inputs = design.terms.levels, np.count_nonzero(design.terms.index, axis=1)
    return degrees * (len(design.domain) + 1) + inputs, degrees
