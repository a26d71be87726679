"""The sum of squared errors."""

from collections.abc import Sequence

from basisgui.core.bases.family import Family
from basisgui.core.errors import InputError
from basisgui.core.fitting.estimate import Estimate
from basisgui.core.fitting.losses.loss import Loss
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.solving.least_squares import least_squares, least_squares_path


class Squares(Loss):
    name = "squares"
    title = "least squares"
    adjective = "Least-squares"

    def fit(self, family: Family, problem: Problem) -> Estimate:
        return least_squares(family, problem.weighted_if_relative())

    def path(self, families: Sequence[Family], problem: Problem) -> list[Estimate | InputError]:
        return least_squares_path(families, problem.weighted_if_relative())
