"""The experiment of control: learning to drive the mountain car, with each card's features."""

from collections.abc import Mapping

from basisgui.core.bases.family import Family
from basisgui.core.learning.control import GRID_STATES, ControlTraining, optimal_values
from basisgui.core.learning.sarsa import Sarsa
from basisgui.core.study.card import FeatureCard
from basisgui.core.study.learning import LearningExperiment, feature_cards, table_source
from basisgui.core.tables.table_source import TableSource

# Sutton and Barto's number. One coarse tiling cannot tell the car's states apart, and never learns.
_TILINGS = 8


class Control(LearningExperiment):
    learner = ControlTraining

    learning: Sarsa = Sarsa()
    cards: tuple[FeatureCard, ...] = feature_cards("fourier-q:3", "rbf:6", "tiles:8,tilings=8")

    @property
    def dimension(self) -> int:
        return len(GRID_STATES)

    def families(self) -> Mapping[str, Family]:
        families = super().families()
        return {**families, "tiles": families["tiles"].but(tilings=_TILINGS)}

    def true_values(self) -> TableSource:
        columns = {
            "position": GRID_STATES[0].ravel(),
            "velocity": GRID_STATES[1].ravel(),
            "steps to go": optimal_values().ravel(),
        }
        return table_source("Optimal steps to go", columns)
