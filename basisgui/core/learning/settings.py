"""Which world is learned, and for how long."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from basisgui.core.data.formula_source import Seed
from basisgui.core.frozen import Choices, Frozen
from basisgui.core.learning.grid_world import GridWorld
from basisgui.core.learning.random_walk import RandomWalk

MAX_STEPS = 200_000_000
_WORLDS = {"grid": "Grid world", "walk": "1000-state random walk"}


class Learning(Frozen):
    world: Annotated[str, Choices("world", lambda: _WORLDS)] = Field(
        default="grid", title="world", description="The world whose values are learned."
    )
    grid: GridWorld = GridWorld()
    walk: RandomWalk = RandomWalk()
    seed: Seed = 0
    runs: int = Field(
        default=1,
        ge=1,
        le=100,
        title="runs",
        description="Independent runs, over which the learning curves are averaged.",
    )

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        steps = self.runs * self.current.episodes * self.current.steps_per_episode
        if steps > MAX_STEPS:
            raise ValueError(f"{steps:,} steps is more than the limit of {MAX_STEPS:,}.")
        return self

    @property
    def current(self) -> GridWorld | RandomWalk:
        """The settings of the chosen world."""
        if self.world == "grid":
            return self.grid
        return self.walk

    def with_world(self, world: GridWorld | RandomWalk) -> Self:
        """Return a copy with new settings for the chosen world."""
        return self.but(**{self.world: world})
