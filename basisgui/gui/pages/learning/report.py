"""What the drawer and the exports say about learned values."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from basisgui.core.errors import InputError
from basisgui.core.learning.export import export_learned
from basisgui.core.learning.training import Training
from basisgui.core.study import csv_tables
from basisgui.gui.pages.reports import (
    Column,
    ExportOptions,
    Formula,
    Report,
    TableContent,
    Weights,
    where_text,
)

_SCORE_COLUMNS = (
    Column("Basis", numeric=False),
    Column("Terms", meaning="The number of weights.", text=str),
    Column("Step size", meaning="α in the update of the weights.", text=lambda step: f"{step:g}"),
    Column("Best fit", meaning="The least RMSE that any weights of this basis give."),
    Column("TD fixed point", meaning="The RMSE at which TD(0) settles with ever smaller steps."),
    Column("Learned", meaning="The RMSE of the learned values, averaged over the runs."),
)


@dataclass(frozen=True, eq=False)
class LearningReport(Report[Training]):
    languages = ("python",)

    frame: int

    def scores(self) -> TableContent:
        inks = [card.colour for card, _ in self.successes]
        rows = [self._score_row(training) for _, training in self.successes]
        return TableContent(columns=_SCORE_COLUMNS, rows=rows, inks=inks)

    def _score_row(self, training: Training) -> csv_tables.Row:
        # A training that has diverged has no error for the later frames.
        learned_rmse = None
        if self.frame < len(training.errors):
            learned_rmse = training.errors[self.frame]
        return [
            self._starred(training, training.basis.heading),
            training.features.shape[1],
            training.step_size,
            training.best_rmse,
            training.fixed_point_rmse,
            learned_rmse,
        ]

    def weights(self, position: int) -> Weights:
        training = self.success(position)
        basis = training.basis
        domain = training.process.domain
        labels, scaling = basis.feature_labels(domain)
        features = basis.features(domain)
        return Weights(
            labels=labels,
            values=training.weights_at(self.frame),
            standard_errors=None,
            remark=where_text(scaling),
            term=lambda index, points: features.at_points(np.eye(features.count)[index], points),
            domain=domain,
            colour=self.cards[position].colour,
        )

    def formula(self, position: int, options: ExportOptions) -> Formula:
        if options.language != "python":
            raise InputError("Features and learned weights are exported as Python.")
        text = export_learned(self.success(position), self.frame)
        verdict = "The features, and the weights that the first run has learned."
        return Formula(text=text, verdict=verdict)

    def table(self, which: str) -> Iterable[csv_tables.Row]:
        if which == "scores":
            content = self.scores()
            return [[column.title for column in content.columns], *content.rows]
        trainings = [training for _, training in self.successes]
        if not trainings:
            raise InputError("No card has a fit to export.")
        if which == "weights":
            return csv_tables.learned_weight_rows(trainings, self.frame)
        return csv_tables.state_rows(trainings, self.frame)
