"""What an estimator gives back, and the families that are their own estimators."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from basisgui.core.arrays import Indices
from basisgui.core.bases.family import Family
from basisgui.core.errors import InputError
from basisgui.core.fitting.inference.inference import Inference
from basisgui.core.fitting.problem import Problem
from basisgui.core.linalg.noise import NoiseCurve
from basisgui.core.linalg.optimality import Optimality
from basisgui.core.linalg.targets import Target
from basisgui.core.models.model import Model
from basisgui.core.progress import steps


@dataclass(frozen=True, eq=False)
class Estimate:
    """The answer to a problem, on that problem's scales."""

    # With any option that was left to the data filled in, so that its spec reproduces the model.
    family: Family
    model: Model
    # None where the statistics of least squares do not hold.
    inference: Inference | None
    notes: tuple[str, ...] = ()
    # Why the estimator itself holds that this must not be starred; empty if it may be.
    flaw: str = ""
    # The strength of ridge that was used.
    ridge: float = 0.0
    # For a robust loss: the positions of the samples that it set aside.
    outliers: Indices | None = None
    # For a weighted loss: the uneven noise that it found.
    noise: NoiseCurve | None = None
    # For the least largest error: how near to that it is.
    optimality: Optimality | None = None
    # For a penalised fit: by how much its log evidence falls short of its log-likelihood.
    complexity: float | None = None
    # For terms that were chosen by the samples: the log of the odds against that choice.
    choice_cost: float = 0.0


class Estimator(Family):
    """A family that is not a fixed list of terms, and so brings its own way to be fitted."""

    @abstractmethod
    def least_squares(self, problem: Problem) -> Estimate:
        """The member with the least sum of squared residuals, each divided by its row's scale."""

    def least_squares_path(
        self, families: Sequence[Family], problem: Problem
    ) -> list[Estimate | InputError]:
        """As `least_squares`, for members of this family at rising orders."""
        return each_order(type(self).least_squares, families, problem)  # type: ignore[arg-type]


class MinimaxEstimator(Estimator):
    """An estimator that can also make the largest error least."""

    @abstractmethod
    def minimax(self, problem: Problem, target: Target) -> Estimate:
        """The member whose largest error against the target is least."""


def each_order(
    fit: Callable[[Family, Problem], Estimate], families: Sequence[Family], problem: Problem
) -> list[Estimate | InputError]:
    """The estimate for each of the families, or the reason why there is none."""
    results: list[Estimate | InputError] = []
    for family in steps(families):
        try:
            results.append(fit(family, problem))
        except InputError as error:
            results.append(error)
    return results
