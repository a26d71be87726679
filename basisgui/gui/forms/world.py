"""The settings of the Value functions page: the world, and how it is learned."""

from functools import partial

from basisgui.core.learning.grid_world import GridWorld
from basisgui.core.learning.random_walk import RandomWalk
from basisgui.core.learning.sarsa import Sarsa
from basisgui.core.learning.settings import Learning
from basisgui.core.study.study import WORLDS, Study
from basisgui.gui.forms.common_rows import add_equal_terms, add_seed
from basisgui.gui.pages.learning.parts import has_fixed_point, in_grid, in_prediction
from basisgui.gui.store import Store
from basisgui.gui.widgets.boxes import NumberBox
from basisgui.gui.widgets.builders import button, holding, label, row, wide
from basisgui.gui.widgets.choices import Choice
from basisgui.gui.widgets.controls import Control
from basisgui.gui.widgets.form import Form

_LEARNING = ("prediction", "learning")
_GRID = (*_LEARNING, "grid")
_WALK = (*_LEARNING, "walk")
_SARSA = ("control", "learning")


class WorldForm(Form):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.section("World")
        worlds = self.bindings.bind(
            Choice(WORLDS),
            ("world",),
            name="world",
            tip="The world in which the cards learn.",
            change=Study.with_world,
        )
        self.add("", worlds)
        self._add_grid_rows()
        start = NumberBox(blank="−0.6 to −0.4")
        self.bindings.bind_field(Sarsa, (*_SARSA, "start"), _in_car, control=start)
        self.add("Start", start, _in_car)

        self.section("Learning")
        self.field(RandomWalk, (*_WALK, "method"), _in_walk)
        self.field(Learning, (*_LEARNING, "trace_decay"), has_fixed_point)
        self.field(RandomWalk, (*_WALK, "episodes"), _in_walk)
        self.field(GridWorld, (*_GRID, "episodes"), in_grid)
        self.field(Learning, (*_LEARNING, "runs"), in_prediction)
        add_seed(self, Learning, (*_LEARNING, "seed"), in_prediction)
        for name in ("trace_decay", "epsilon", "episodes", "runs"):
            self.field(Sarsa, (*_SARSA, name), _in_car)
        add_seed(self, Sarsa, (*_SARSA, "seed"), _in_car)

        add_equal_terms(self)
        tip = "Fit the true values as a table, on the Compare page."
        send = button("Send values to Compare", tip=tip, action=self._send, framed=True)
        self.add("", wide(send))

        self.fold(in_grid)
        self.field(GridWorld, (*_GRID, "length"), in_grid)
        self.section("Rewards", in_grid)
        for name in GridWorld.option_names():
            if name.endswith("_reward"):
                self.field(GridWorld, (*_GRID, name), in_grid)
        self.bindings.refresh()

    def _add_grid_rows(self) -> None:
        rows = self._size_box("rows")
        columns = self._size_box("columns")
        size = row(rows, label("×", tone="muted"), columns, spacing=3)
        size.setStretchFactor(rows, 1)
        size.setStretchFactor(columns, 1)
        self.add("Size", holding(size), in_grid)
        placing = self.bindings.bind(
            Choice({"forbidden": "forbids a cell", "target": "sets the target"}),
            ("view", "placing"),
            name="a click",
            tip="Whether a click or a drag on the true values forbids a cell or moves the target.",
        )
        self.add("A click", placing, in_grid)
        self.field(GridWorld, (*_GRID, "discount"), in_grid)
        self.field(GridWorld, (*_GRID, "policy"), in_grid)
        self.field(GridWorld, (*_GRID, "epsilon"), _is_greedy)

    def _size_box(self, side: str) -> Control:
        path = (*_GRID, side)
        _, box = self.bindings.bind_field(GridWorld, path, in_grid, change=partial(_resized, side))
        return box

    def _send(self) -> None:
        self.store.edit("send values to Compare", Study.with_true_values)


def _in_walk(study: Study) -> bool:
    return study.world == "walk"


def _in_car(study: Study) -> bool:
    return study.world == "car"


def _is_greedy(study: Study) -> bool:
    return in_grid(study) and study.prediction.learning.grid.policy == "greedy"


def _resized(side: str, study: Study, count: int) -> Study:
    grid = study.prediction.learning.grid
    sizes = {"rows": grid.rows, "columns": grid.columns, side: count}
    return study.setting(_GRID, grid.resized(**sizes))
