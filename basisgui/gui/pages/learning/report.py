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


@dataclass(frozen=True, eq=False)
class LearningReport(Report[Training]):
    languages = ("python",)

    frame: int

    def scores(self) -> TableContent:
        columns = [
            Column("Basis", numeric=False),
            Column("Terms", "The number of weights.", str),
            Column("Step size", "α in the update of the weights.", lambda step: f"{step:g}"),
            Column("Best fit", "The least RMSE that any weights give: the error of the basis."),
            Column("TD fixed point", "The RMSE at which TD(0) settles with ever smaller steps."),
            Column("Learned", "The RMSE of the learned values, averaged over the runs."),
        ]
        rows: list[csv_tables.Row] = [
            [
                *(
                    self._name(t, t.basis.heading),
                    t.features.shape[1],
                    t.step_size,
                    t.best_rmse,
                    t.fixed_point_rmse,
                ),
                t.errors[self.frame] if self.frame < len(t.errors) else None,
            ]
            for _, t in self.models
        ]
        return TableContent(columns, rows, [card.colour for card, _ in self.models])

    def weights(self, position: int) -> Weights:
        training = self.model(position)
        basis, domain = training.basis, training.process.domain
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
        text = export_learned(self.model(position), self.frame)
        return Formula(text, "The features, and the weights that the first run has learned.")

    def table(self, which: str) -> Iterable[csv_tables.Row]:
        if which == "scores":
            content = self.scores()
            return [[column.title for column in content.columns], *content.rows]
        trainings = [training for _, training in self.models]
        if not trainings:
            raise InputError("No card has a fit to export.")
        rows = csv_tables.learned_weight_rows if which == "weights" else csv_tables.state_rows
        return rows(trainings, self.frame)
