"""What the drawer and the exports say about learned values."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.domain import input_names
from basisgui.core.errors import InputError
from basisgui.core.learning.control import (
    GRID_STATES,
    LATEST_EPISODES,
    ControlTraining,
    optimal_values,
)
from basisgui.core.learning.export import export_driver, export_learned
from basisgui.core.learning.mountain_car import ACTIONS, Drive
from basisgui.core.learning.training import Training
from basisgui.core.study import learning_tables
from basisgui.core.study.csv_tables import Row
from basisgui.core.study.training import AnyLearner
from basisgui.core.text import four_digits
from basisgui.gui.pages.reports import (
    Column,
    ExportOptions,
    Formula,
    Report,
    TableContent,
    Weights,
    where_text,
)

_FIRST_COLUMNS = (
    Column("Model", numeric=False),
    Column("Terms", meaning="The number of features.", text=str),
    Column("Step size", meaning="α in the update of the weights.", text=lambda step: f"{step:g}"),
)


def _score(title: str, meaning: str) -> Column:
    return Column(title, meaning=meaning, text=four_digits)


@dataclass(frozen=True, eq=False)
class LearningReport(Report[AnyLearner]):
    languages = ("python",)
    score_columns: ClassVar[tuple[Column, ...]]
    # What the Basis tab calls the sum of the terms.
    function_name: ClassVar[str]

    frame: int

    @abstractmethod
    def _scores(self, learner: AnyLearner) -> Row:
        """Return a cell for each of the score columns."""

    @abstractmethod
    def _python(self, learner: AnyLearner) -> str:
        """Return the features and the learned weights as a module."""

    @abstractmethod
    def _values(self, learners: list[AnyLearner]) -> Iterator[tuple[str, Array]]:
        """Yield the heading and the cells of each column of the table of states."""

    def scores(self) -> TableContent:
        rows = []
        for _, learner in self.successes:
            name = self._starred(learner, learner.basis.heading)
            rows.append([name, learner.design.count, learner.step_size, *self._scores(learner)])
        inks = [card.colour for card, _ in self.successes]
        return TableContent(columns=(*_FIRST_COLUMNS, *self.score_columns), rows=rows, inks=inks)

    def weights(self, position: int) -> Weights:
        learner = self.success(position)
        labels, scaling = learner.weight_labels()
        count = learner.design.count
        return Weights(
            labels=labels,
            values=learner.weights_at(self.frame).ravel(),
            standard_errors=None,
            remark=where_text(scaling),
            # Where each action has its own weights, they share the terms.
            term=lambda i, points: learner.design.at_points(np.eye(1, count, i % count)[0], points),
            domain=learner.domain,
            colour=self.cards[position].colour,
        )

    def summed_weights(self, position: int) -> Weights:
        """Return the weights of the state's value, or those of the last action's."""
        learner = self.success(position)
        values = np.atleast_2d(learner.weights_at(self.frame))[-1]
        return self.weights(position)._replace(
            labels=learner.basis.feature_labels(learner.domain)[0],
            values=values,
            name=self.function_name,
            total=partial(learner.design.at_points, values),
        )

    def formula(self, position: int, options: ExportOptions) -> Formula:
        if options.language != "python":
            raise InputError("Features and learned weights are exported as Python.")
        verdict = "The features, and the weights that the first run has learned."
        return Formula(text=self._python(self.success(position)), verdict=verdict)

    def table(self, which: str) -> Iterable[Row]:
        if which == "scores":
            content = self.scores()
            return [[column.title for column in content.columns], *content.rows]
        learners = [learner for _, learner in self.successes]
        if not learners:
            raise InputError("No card has a fit to export.")
        if which == "curves":
            curves = [(learner, learner.curve(self.frame)) for learner in learners]
            return learning_tables.curve_rows(curves, x_name="episode")
        if which == "weights":
            return learning_tables.weight_rows(learners, self.frame)
        return learning_tables.column_rows(self._values(learners))


class PredictionReport(LearningReport[Training]):
    function_name = "v(s)"
    score_columns = (
        _score("Best fit", "The least RMSE that any weights of this basis give."),
        _score("TD fixed point", "The RMSE at which TD settles with ever smaller steps."),
        _score("Learned", "The RMSE of the learned values, averaged over the runs."),
    )

    def _scores(self, learner: Training) -> Row:
        return [learner.best_rmse, learner.fixed_point_rmse, learner.score(self.frame)]

    def _python(self, learner: Training) -> str:
        return export_learned(learner, self.frame)

    def _values(self, learners: list[Training]) -> Iterator[tuple[str, Array]]:
        process = learners[0].process
        yield from zip(input_names(len(process.domain)), process.coordinates, strict=True)
        yield "true", process.values
        for learner in learners:
            if not learner.has_diverged(self.frame):
                yield f"{learner.basis} learned", learner.estimate(self.frame)
            yield f"{learner.basis} fixed point", learner.attainable.fixed_point
            yield f"{learner.basis} best fit", learner.attainable.best
        yield "time spent", process.visits


@dataclass(frozen=True, eq=False)
class ControlReport(LearningReport[ControlTraining]):
    function_name = f"Q(s, {ACTIONS[-1]})"
    score_columns = (
        _score("Best-fit RMSE", "The least RMSE against the optimal steps to go, for any weights."),
        _score("Early steps", "The mean number of steps in the first 20 episodes."),
        Column(
            "Latest steps",
            meaning=f"The mean number of steps in the latest {LATEST_EPISODES} episodes.",
            text=lambda steps: "–" if steps is None else four_digits(steps),
        ),
        Column("Runs given up", meaning="Runs that diverged, or kept missing the goal.", text=str),
    )

    # An episode under each card's policy, by the card's position, and one under the best policy.
    drives: dict[int, Drive]
    optimal_drive: Drive

    def _scores(self, learner: ControlTraining) -> Row:
        steps = learner.early_steps(self.frame), learner.score(self.frame)
        return [learner.best_rmse, *steps, learner.given_up(self.frame)]

    def _python(self, learner: ControlTraining) -> str:
        return export_driver(learner, self.frame)

    def _values(self, learners: list[ControlTraining]) -> Iterator[tuple[str, Array]]:
        yield from zip(("position", "velocity"), GRID_STATES, strict=True)
        yield "optimal", optimal_values()
        for learner in learners:
            if not learner.has_diverged(self.frame):
                yield f"{learner.basis} learned", -learner.action_values(self.frame).max(axis=0)
            yield f"{learner.basis} best fit", learner.best_values
