"""The experiment of prediction: learning a policy's state values, with each card's features."""

from collections.abc import Mapping

import numpy as np

from basisgui.core.bases.catalogue import named_bases, parse_basis
from basisgui.core.bases.family import Family
from basisgui.core.learning.settings import Learning
from basisgui.core.study.card import FeatureCard
from basisgui.core.study.experiment import Experiment
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table import Table
from basisgui.core.tables.table_source import TableSource

_FIRST_CARDS = tuple(
    FeatureCard(basis=parse_basis(spec), colour=colour)
    for colour, spec in enumerate(("poly:3", "fourier:3", "fourier-q:3"))
)


class Prediction(Experiment):
    learning: Learning = Learning()
    cards: tuple[FeatureCard, ...] = _FIRST_CARDS

    @property
    def dimension(self) -> int:
        return self.learning.current.dimension

    def families(self) -> Mapping[str, Family]:
        return named_bases()

    def true_values(self) -> TableSource:
        """The world's exact values, as a table to fit."""
        process = self.learning.current.process()
        names = ("x", "y", "value") if self.dimension == 2 else ("state", "value")
        lines = np.arange(1, len(process.values) + 1)
        table = Table(names, (*process.coordinates, process.values), (False,) * len(names), lines)
        layout = Columns(inputs=tuple(range(self.dimension)), output=self.dimension)
        return TableSource(name="True state values", table=table, layout=layout)
