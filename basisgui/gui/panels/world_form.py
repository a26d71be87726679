"""The settings of the Value functions page: the world, and how it is learned."""

from collections.abc import Callable
from typing import Any

from basisgui.core.learning.grid_world import GridWorld
from basisgui.core.learning.random_walk import RandomWalk
from basisgui.core.learning.settings import Learning
from basisgui.core.study.study import Study
from basisgui.gui.panels.samples_form import add_equal_terms, add_seed
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button, holding, label, row, wide
from basisgui.gui.widgets.controls import Choice, control_for
from basisgui.gui.widgets.form import Applies, Form, always

_GRID, _WALK = ("learning", "grid"), ("learning", "walk")
_REWARDS = {
    "target_reward": "the target",
    "forbidden_reward": "a forbidden cell",
    "wall_reward": "the wall, staying put",
    "step_reward": "any other cell",
}


def _in_grid(study: Study) -> bool:
    return study.learning.world == "grid"


def _in_walk(study: Study) -> bool:
    return study.learning.world == "walk"


def _is_greedy(study: Study) -> bool:
    return _in_grid(study) and study.learning.grid.policy == "greedy"


def _with_world(study: Study, world: str) -> Study:
    """An example's note is about its own world."""
    return study.but(learning=study.learning.but(world=world, note="")).looking(episode=None)


class WorldForm(Form):
    def __init__(self, store: Store, send_to_compare: Callable[[], None]) -> None:
        super().__init__(store)
        self.section("World")
        worlds = Choice({"grid": "Grid world", "walk": "1000-state random walk"})
        self.add(
            "",
            self.bindings.bind(
                worlds,
                ("learning", "world"),
                "world",
                "The world whose values are learned.",
                change=_with_world,
            ),
        )
        self._grid_rows()
        self.section("Learning")
        methods = Choice({"monte-carlo": "Monte Carlo", "td": "TD(0)"})
        self.field(
            "Method",
            methods,
            (*_WALK, "method"),
            "Gradient Monte Carlo, or semi-gradient TD(0).",
            _in_walk,
        )
        episodes = control_for(RandomWalk.model_fields["episodes"])
        self.field("Episodes", episodes, (*_WALK, "episodes"), "Walks from state 500.", _in_walk)
        self._grid_field("Episodes", "episodes", "Each starts in a cell chosen at random.")
        self._grid_field("Length", "length", "Steps in each episode.")
        tip = "Independent runs, over which the learning curves are averaged."
        self.field("Runs", control_for(Learning.model_fields["runs"]), ("learning", "runs"), tip)
        add_seed(self, ("learning", "seed"), always)
        add_equal_terms(self)
        tip = "Open the true values as data on the Compare page."
        self.add("", wide(button("Send values to Compare", tip, send_to_compare, framed=True)))
        self.bindings.refresh()

    def _grid_rows(self) -> None:
        def resize(side: str) -> Callable[[Study, Any], Study]:
            def change(study: Study, count: int) -> Study:
                grid = study.learning.grid
                sizes = {"rows": grid.rows, "columns": grid.columns, side: count}
                return study.but(learning=study.learning.but(grid=grid.resized(**sizes), note=""))

            return change

        rows, columns = (
            self.bindings.bind(
                control_for(GridWorld.model_fields[side]),
                (*_GRID, side),
                side,
                f"The number of {side}.",
                _in_grid,
                resize(side),
            )
            for side in ("rows", "columns")
        )
        size = row(rows, label("×", "muted"), columns, spacing=3)
        size.setStretch(0, 1)
        size.setStretch(2, 1)
        self.add("Size", holding(size), _in_grid)
        tools = Choice({"forbidden": "Forbidden cell", "target": "Target"})
        tip = "What a click on the true values places."
        self.field("Click sets", tools, ("view", "placing"), tip, _in_grid)
        self._grid_field("γ", "discount", "The discount.")
        policies = Choice({"uniform": "Uniform", "greedy": "ε-greedy"})
        tip = "Five equally likely actions, or ε-greedy on the optimal policy."
        self.field("Policy", policies, (*_GRID, "policy"), tip, _in_grid)
        self._grid_field("ε", "epsilon", "The chance of a random action.", _is_greedy)
        self.section("Rewards", _in_grid)
        for name, place in _REWARDS.items():
            title = name.removesuffix("_reward").capitalize()
            self._grid_field(title, name, f"The reward for moving into {place}.")

    def _grid_field(self, title: str, name: str, tip: str, applies: Applies = _in_grid) -> None:
        self.field(title, control_for(GridWorld.model_fields[name]), (*_GRID, name), tip, applies)
