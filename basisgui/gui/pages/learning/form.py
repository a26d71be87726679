"""The settings of the Value functions page: the world, and how it is learned."""

from functools import partial

from basisgui.core.learning.grid_world import GridWorld
from basisgui.core.learning.random_walk import RandomWalk
from basisgui.core.learning.settings import Learning
from basisgui.core.study.study import Study
from basisgui.gui.pages.common_rows import add_equal_terms, add_seed
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button, holding, label, row, wide
from basisgui.gui.widgets.controls import Choice, Control
from basisgui.gui.widgets.form import Form, always

_LEARNING = ("prediction", "learning")
_GRID = (*_LEARNING, "grid")
_WALK = (*_LEARNING, "walk")


class WorldForm(Form):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.section("World")
        _, worlds = self.bindings.bind_field(Learning, (*_LEARNING, "world"), change=_with_world)
        self.add("", worlds)
        self._add_grid_rows()

        self.section("Learning")
        self.field(RandomWalk, (*_WALK, "method"), _in_walk)
        self.field(RandomWalk, (*_WALK, "episodes"), _in_walk)
        self.field(GridWorld, (*_GRID, "episodes"), _in_grid)
        self.field(GridWorld, (*_GRID, "length"), _in_grid)
        self.field(Learning, (*_LEARNING, "runs"))
        add_seed(self, Learning, (*_LEARNING, "seed"), always)
        add_equal_terms(self)
        tip = "Open the true values as data on the Compare page."
        send = button("Send values to Compare", tip=tip, action=self._send, framed=True)
        self.add("", wide(send))
        self.bindings.refresh()

    def _add_grid_rows(self) -> None:
        rows = self._size_box("rows")
        columns = self._size_box("columns")
        size = row(rows, label("×", tone="muted"), columns, spacing=3)
        size.setStretchFactor(rows, 1)
        size.setStretchFactor(columns, 1)
        self.add("Size", holding(size), _in_grid)
        placing = self.bindings.bind(
            Choice({"forbidden": "Forbidden cell", "target": "Target"}),
            ("view", "placing"),
            name="click sets",
            tip="Whether a click on the grid of true values forbids a cell or moves the target.",
        )
        self.add("Click sets", placing, _in_grid)
        self.field(GridWorld, (*_GRID, "discount"), _in_grid)
        self.field(GridWorld, (*_GRID, "policy"), _in_grid)
        self.field(GridWorld, (*_GRID, "epsilon"), _is_greedy)

        self.section("Rewards", _in_grid)
        for name in GridWorld.option_names():
            if name.endswith("_reward"):
                self.field(GridWorld, (*_GRID, name), _in_grid)

    def _size_box(self, side: str) -> Control:
        path = (*_GRID, side)
        _, box = self.bindings.bind_field(GridWorld, path, _in_grid, change=partial(_resized, side))
        return box

    def _send(self) -> None:
        self.store.edit("send values to Compare", Study.with_true_values)


def _in_grid(study: Study) -> bool:
    return study.prediction.learning.world == "grid"


def _in_walk(study: Study) -> bool:
    return study.prediction.learning.world == "walk"


def _is_greedy(study: Study) -> bool:
    return _in_grid(study) and study.prediction.learning.grid.policy == "greedy"


def _with_world(study: Study, world: str) -> Study:
    return _without_note(study.setting((*_LEARNING, "world"), world)).looking(episode=None)


def _resized(side: str, study: Study, count: int) -> Study:
    grid = study.prediction.learning.grid
    sizes = {"rows": grid.rows, "columns": grid.columns, side: count}
    return _without_note(study.setting(_GRID, grid.resized(**sizes)))


def _without_note(study: Study) -> Study:
    """Return the study without its note, which was about the world as it was."""
    return study.setting(("prediction", "note"), "")
