"""The experiment of prediction: learning a policy's state values, with each card's features."""

from basisgui.core.learning.settings import Learning
from basisgui.core.learning.training import Training, process_of
from basisgui.core.study.card import FeatureCard
from basisgui.core.study.learning import LearningExperiment, feature_cards, table_source
from basisgui.core.tables.table_source import TableSource


class Prediction(LearningExperiment):
    learner = Training

    learning: Learning = Learning()
    cards: tuple[FeatureCard, ...] = feature_cards("poly:3", "fourier:3", "fourier-q:3")

    @property
    def dimension(self) -> int:
        return self.learning.current.dimension

    def true_values(self) -> TableSource:
        process = process_of(self.learning.current)
        names = ("x", "y", "value") if self.dimension == 2 else ("state", "value")
        columns = dict(zip(names, (*process.coordinates, process.values), strict=True))
        # The grid's first row is on top.
        return table_source("True state values", columns).but(y_runs_down=self.dimension == 2)
