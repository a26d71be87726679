"""What every loss provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from basisgui.core.bases.family import Family
from basisgui.core.errors import InputError
from basisgui.core.fitting.estimate import Estimate, each_order
from basisgui.core.fitting.problem import Problem


class Loss(ABC):
    # What a spec calls it, and what a form does.
    name: ClassVar[str]
    title: ClassVar[str]
    # What a fit under it is called, as in "Least-squares fit".
    adjective: ClassVar[str]

    @abstractmethod
    def fit(self, family: Family, problem: Problem) -> Estimate:
        """The member of the family that makes this loss least."""

    def path(self, families: Sequence[Family], problem: Problem) -> list[Estimate | InputError]:
        """For one family at rising orders: each estimate, or the reason why there is none."""
        return each_order(self.fit, families, problem)
