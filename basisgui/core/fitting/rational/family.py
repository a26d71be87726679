"""The family of rational functions."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from basisgui.core.bases.family import Family
from basisgui.core.bases.terms import count_degrees
from basisgui.core.errors import InputError
from basisgui.core.fitting.estimate import Estimate, MinimaxEstimator
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.rational.minimax import minimax_rational
from basisgui.core.fitting.solving.nonlinear import refined, rows_to_solve, tangent_inference
from basisgui.core.linalg.marquardt import Bounds
from basisgui.core.linalg.positivity import prove_positive
from basisgui.core.linalg.rational import QuotientFitter, chebyshev_design
from basisgui.core.linalg.targets import Target
from basisgui.core.models.rational import RationalModel
from basisgui.core.progress import steps
from basisgui.core.text import counted
from basisgui.core.threads import threads_for

# The highest degree in one input and in two. A fit then takes a few seconds.
_MAX_DEGREES = (30, 8)
_POLE = "A closer fit would have a pole, so this form does not suit the samples."


class Rational(MinimaxEstimator):
    family = "rational"
    family_title = "Rational"
    description = "One polynomial over another: for curves that level off, or turn sharply"
    order_meaning = "The degree of the numerator."
    highest_useful_order = 8
    dimensions = (1, 2)
    unused_options = ("sparse", "shape", "ridge")

    denominator: int | None = Field(
        default=None,
        ge=0,
        title="denominator",
        description="The degree of the denominator, if it differs from that of the numerator.",
    )

    @property
    def degrees(self) -> tuple[int, int]:
        """Of the numerator and of the denominator."""
        return self.order, self.order if self.denominator is None else self.denominator

    @property
    def prior_cost(self) -> float:
        """Each order brings two weights, and a quotient is a rarer law than a polynomial."""
        return 2 + 2.5 * self.order

    def term_count(self, dimension: int) -> int:
        return sum(count_degrees(degree, dimension, False) for degree in self.degrees) - 1

    def highest_order(self, dimension: int) -> int:
        return _MAX_DEGREES[min(dimension, len(_MAX_DEGREES)) - 1]

    def check_size(self, dimension: int) -> None:
        super().check_size(dimension)
        if max(self.degrees) > (highest := self.highest_order(dimension)):
            inputs = counted(dimension, "input")
            raise InputError(f"In {inputs}, a rational function has degrees up to {highest}.")

    def least_squares(self, problem: Problem) -> Estimate:
        return self._estimate(_fitter(problem), problem)

    def least_squares_path(
        self, families: Sequence[Family], problem: Problem
    ) -> list[Estimate | InputError]:
        fitter = _fitter(problem)
        return [self.but(order=each.order)._estimate(fitter, problem) for each in steps(families)]

    def minimax(self, problem: Problem, target: Target) -> Estimate:
        model, optimality = minimax_rational(self.degrees, problem, target)
        return Estimate(family=self, model=model, inference=None, optimality=optimality)

    def _estimate(self, fitter: QuotientFitter, problem: Problem) -> Estimate:
        with threads_for(self.term_count(len(problem.inputs)), 10 * problem.samples.count):
            p, q, is_restrained = fitter.fit(*self.degrees)
            model = RationalModel.of(self.degrees, problem.domain, p, q)
            model = self._on_all_samples(model, problem, is_restrained)
            free = np.ones(model.term_count, dtype=bool)
            inference = tangent_inference(model, problem.samples, free)

        notes = []
        if is_restrained:
            notes.append("Kept free of poles: a closer fit would have a pole or a spike.")
        if inference.rank < model.term_count:
            notes.append("The weights are not unique: a lower order fits as well.")
        return Estimate(
            family=self,
            model=model,
            inference=inference,
            notes=tuple(notes),
            flaw=_POLE if is_restrained else "",
        )

    def _on_all_samples(
        self, model: RationalModel, problem: Problem, is_restrained: bool
    ) -> RationalModel:
        """Refit to any samples that were left out: the numerator alone, if q would get a zero."""
        if not is_restrained:
            moved = refined(model, problem.samples, bounds=None)
            design = chebyshev_design(self.degrees[1], problem.domain)
            if moved is model or prove_positive(design.tensor(moved.q.coefficients)) is not None:
                return moved
        is_held = np.arange(model.term_count) >= model.p.term_count
        low, high = (np.where(is_held, model.parameters, end) for end in (-np.inf, np.inf))
        return refined(model, problem.samples, Bounds(low, high))


def _fitter(problem: Problem) -> QuotientFitter:
    return QuotientFitter(rows_to_solve(problem, "a rational function"), problem.domain)
