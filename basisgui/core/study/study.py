"""Everything that the user has set, as one frozen value."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from basisgui.core.fitting.method import Method
from basisgui.core.frozen import Frozen
from basisgui.core.learning.sarsa import Sarsa
from basisgui.core.learning.settings import PREDICTION_WORLDS
from basisgui.core.limits import MAX_INPUTS, MAX_MAGNITUDE
from basisgui.core.study.card import MAX_CARDS, FitCard
from basisgui.core.study.control import Control
from basisgui.core.study.experiment import Experiment
from basisgui.core.study.fitting import Fitting, Source
from basisgui.core.study.learning import LearningExperiment
from basisgui.core.study.prediction import Prediction
from basisgui.core.tables.table_source import TableSource

Page = Literal["compare", "convergence", "density", "values"]
Curve = Literal["training", "loo", "held_out", "true", "bias", "variance", "sum", "largest"]
Against = Literal["terms", "order", "ridge", "samples"]
ValueEstimate = Literal["learned", "fixed_point", "best"]
Coordinate = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]

# The worlds of the Value functions page: those of prediction, and that of control.
WORLDS = {**PREDICTION_WORLDS, "car": Sarsa.title}


class AxisLimits(Frozen):
    """An axis that the user has set, in every plot that has one with this direction and label."""

    direction: Literal["x", "y"]
    label: str
    kind: Literal["linear", "log", "date", "whole"] = "linear"
    inverted: bool = False
    low: Coordinate
    high: Coordinate

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if not self.low < self.high:
            raise ValueError("An axis must run from a lower to a higher value.")
        if self.kind == "log" and self.low <= 0:
            raise ValueError("A logarithmic axis must start above 0.")
        return self


class View(Frozen):
    """What is being looked at; changing it is not an edit."""

    page: Page = "compare"
    errors: bool = False
    overlay: bool = False
    bands: bool = False
    # Whether errors are shown as a share of the value; None for where the values span decades.
    percent: bool | None = None
    curves: tuple[Curve, ...] = ("training", "loo")
    against: Against = "terms"
    # Whether terms and orders are on a log axis too, where a power law is a straight line.
    log_log: bool = False
    estimate: ValueEstimate = "learned"
    arrows: bool = False
    time_spent: bool = False
    # Whether the study of step sizes stands in place of the learning curves.
    step_sizes: bool = False
    # What a click on the grid places.
    placing: Literal["forbidden", "target"] = "forbidden"
    # How far learning is shown; None for to the end.
    episode: int | None = Field(default=None, ge=0)
    # Where the fits are read off: a coordinate per input.
    at: tuple[Coordinate, ...] = ()
    # Of three or more inputs: what Compare draws; the two inputs of its maps, from 0, unless they
    # are those that matter most; and the card whose residuals are drawn, unless it is the best.
    plots: Literal["profiles", "maps", "residuals"] = "profiles"
    shown: tuple[NonNegativeInt, NonNegativeInt] | None = None
    card: NonNegativeInt | None = None
    # The output from which the fits are read backwards.
    inverse: float | None = None
    # A list or range of points, as it was typed, at which the Values tab reads a fit off.
    table: str = ""
    # The axes whose limits were typed, or which were made logarithmic or linear.
    axes: tuple[AxisLimits, ...] = ()

    def for_new_target(self) -> Self:
        """Return the view without the points, limits and card chosen for another target."""
        return self.but(at=(), inverse=None, table="", axes=(), card=None)


class Study(Frozen):
    """An experiment of each kind, of which the page in view shows one."""

    fitting: Fitting
    prediction: Prediction = Prediction()
    control: Control = Control()
    # Which of those two the Value functions page shows.
    task: Literal["prediction", "control"] = "prediction"
    view: View = View()

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        if self.fitting.dimension > MAX_INPUTS:
            raise ValueError(f"The window takes up to {MAX_INPUTS} inputs; the command line, more.")
        experiments = self.fitting, self.prediction, self.control
        if not all(1 <= len(each.cards) <= MAX_CARDS for each in experiments):
            raise ValueError(f"A study has 1 to {MAX_CARDS} cards.")
        return self

    @property
    def experiment(self) -> Experiment:
        """The one that the page in view shows."""
        return getattr(self, self._experiment_in_view)

    @property
    def learning_experiment(self) -> LearningExperiment:
        """The one that the Value functions page shows."""
        return getattr(self, self.task)

    @property
    def _experiment_in_view(self) -> str:
        return self.task if self.view.page == "values" else "fitting"

    @property
    def world(self) -> str:
        """The name of the world on the Value functions page."""
        return "car" if self.task == "control" else self.prediction.learning.world

    def with_world(self, world: str) -> Self:
        """With another of the `WORLDS`, shown at the end of its learning."""
        study = self.looking(episode=None, axes=())
        if world == "car":
            return study.but(task="control")
        return study.setting(("prediction", "learning", "world"), world).but(task="prediction")

    def with_experiment(self, experiment: Experiment) -> Self:
        """With another experiment in place of the one in view."""
        return self.but(**{self._experiment_in_view: experiment})

    def showing_fits(self) -> Self:
        """On the Compare page, unless a page about fits is in view already."""
        return self if self.experiment is self.fitting else self.looking(page="compare")

    def looking(self, **changes: Any) -> Self:
        return self.but(view=self.view.but(**changes))

    def with_source(self, source: Source) -> Self:
        """An example's note is about its own target, and goes with it."""
        fitting = self.fitting.but(source=source, note="")
        return self.but(fitting=fitting, view=self.view.for_new_target())

    def with_data(self, source: TableSource) -> Self:
        """A fresh comparison on a table."""
        return type(self).checked(
            fitting=Fitting.on_table(source),
            prediction=self.prediction.but(note=""),
            control=self.control.but(note=""),
            task=self.task,
        )

    def with_like_data(self, source: TableSource) -> Self:
        """The same comparison on another table with the same columns.

        The cards are searched for again only if the user has edited none of them.
        """
        fitting = self.fitting.but(source=source, note="")
        if not all(card.search for card in fitting.cards):
            kept = [card.by_hand() for card in fitting.cards if card.search != "waiting"]
            fitting = fitting.but(cards=kept)
        return self.but(fitting=fitting.following(self.fitting))

    def with_true_values(self) -> Self:
        """The world's exact values as the data of the Compare page, under the same bases."""
        cards = [
            FitCard(method=Method(family=card.basis), colour=card.colour)
            for card in self.learning_experiment.cards
        ]
        fitting = self.fitting.but(
            source=self.learning_experiment.true_values(), cards=cards, every=1, note=""
        )
        return self.but(fitting=fitting, view=self.view.for_new_target().but(page="compare"))
