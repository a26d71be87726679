"""What the experiments in learning share: cards of features, and a note that holds for them."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.catalogue import named_bases, parse_basis
from basisgui.core.bases.family import Family
from basisgui.core.learning.learner import Learner
from basisgui.core.learning.sarsa import Sarsa
from basisgui.core.learning.settings import Learning
from basisgui.core.study.card import FeatureCard
from basisgui.core.study.experiment import Experiment
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table import Table
from basisgui.core.tables.table_source import TableSource


class LearningExperiment(Experiment):
    # A card's learning, which is made from the settings, its basis and its step size.
    learner: ClassVar[type[Learner]]

    cards: tuple[FeatureCard, ...]

    if TYPE_CHECKING:
        # Each kind declares this field, with its own type of settings.
        @property
        def learning(self) -> Learning | Sarsa: ...

    @abstractmethod
    def true_values(self) -> TableSource:
        """Return the world's exact values, as a table to fit."""

    def families(self) -> Mapping[str, Family]:
        return named_bases()

    def but(self, **changes: Any) -> Self:
        """Return a copy with some fields changed. The note goes, as it may no longer be true."""
        if any(getattr(self, name) != value for name, value in changes.items()):
            changes.setdefault("note", "")
        return super().but(**changes)


def feature_cards(*specs: str) -> tuple[FeatureCard, ...]:
    return tuple(
        FeatureCard(basis=parse_basis(spec), colour=colour) for colour, spec in enumerate(specs)
    )


def table_source(name: str, columns: dict[str, Array]) -> TableSource:
    """Return a source whose output is the last of the columns, and whose inputs are the others."""
    arrays = tuple(columns.values())
    lines = np.arange(1, len(arrays[0]) + 1)
    table = Table(tuple(columns), arrays, (False,) * len(arrays), lines)
    layout = Columns(inputs=tuple(range(len(arrays) - 1)), output=len(arrays) - 1)
    return TableSource(name=name, table=table, layout=layout)
