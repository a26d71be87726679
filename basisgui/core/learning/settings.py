"""Which world is learned, and for how long."""

import math
from typing import Annotated, Self

from pydantic import Field, model_validator

from basisgui.core.data.formula_source import Seed
from basisgui.core.frozen import Choices, Frozen
from basisgui.core.learning.grid_world import GridWorld
from basisgui.core.learning.random_walk import RandomWalk

MAX_STEPS = 200_000_000
PREDICTION_WORLDS = {"grid": "Grid world", "walk": "1000-state random walk"}

Runs = Annotated[
    int,
    Field(
        ge=1,
        le=100,
        title="runs",
        description="Independent runs, over which the learning curves are averaged.",
    ),
]
TraceDecay = Annotated[
    float,
    Field(
        ge=0,
        le=1,
        title="trace λ",
        description="How much of an eligibility trace is left after each step.",
    ),
]


class Learning(Frozen):
    world: Annotated[str, Choices("world", lambda: PREDICTION_WORLDS)] = Field(
        default="grid", title="world", description="The world whose values are learned."
    )
    grid: GridWorld = GridWorld()
    walk: RandomWalk = RandomWalk()
    seed: Seed = 0
    runs: Runs = 1
    trace_decay: TraceDecay = 0.0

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

    @property
    def title(self) -> str:
        return self.current.title

    @property
    def episodes(self) -> int:
        return self.current.episodes

    @property
    def early_episodes(self) -> int:
        """How many episodes a study of step sizes is of."""
        return math.ceil(self.episodes / 10)

    @property
    def td_lambda(self) -> float:
        """The λ in force: Monte Carlo has no traces."""
        return 0.0 if self.current.monte_carlo else self.trace_decay

    @property
    def method_title(self) -> str:
        if self.current.monte_carlo:
            return "Gradient Monte Carlo"
        return f"TD({self.trace_decay:g})"

    def with_world(self, world: GridWorld | RandomWalk) -> Self:
        """Return a copy with new settings for the chosen world."""
        return self.but(**{self.world: world})
