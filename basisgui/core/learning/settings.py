"""Which world is learned, and for how long."""

from typing import Literal, Self

from pydantic import Field, model_validator

from basisgui.core.frozen import Frozen
from basisgui.core.learning.grid_world import GridWorld
from basisgui.core.learning.random_walk import RandomWalk

MAX_STEPS = 200_000_000


class Learning(Frozen):
    # A sentence on what to notice.
    note: str = Field(default="", max_length=1000)
    world: Literal["grid", "walk"] = "grid"
    grid: GridWorld = GridWorld()
    walk: RandomWalk = RandomWalk()
    seed: int = Field(default=0, ge=0, le=2**32 - 1)
    runs: int = Field(default=1, ge=1, le=100)

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        steps = self.runs * self.current.episodes * self.current.steps_per_episode
        if steps > MAX_STEPS:
            raise ValueError(f"{steps:,} steps is more than the limit of {MAX_STEPS:,}.")
        return self

    @property
    def current(self) -> GridWorld | RandomWalk:
        return self.grid if self.world == "grid" else self.walk

    def with_world(self, world: GridWorld | RandomWalk) -> Self:
        return self.but(**{self.world: world})
