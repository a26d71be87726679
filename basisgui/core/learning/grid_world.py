"""The grid world of Zhao's Mathematical Foundations of Reinforcement Learning, section 8.2.4."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import Field, NonNegativeInt, model_validator

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.bases.basis import Basis
from basisgui.core.data.domain import UNIT
from basisgui.core.frozen import Choices, toggled
from basisgui.core.learning.process import Episode, Process, World, solve_bellman

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Row and column, from 0 at the top left.
GridCell = tuple[NonNegativeInt, NonNegativeInt]
# Up, right, down, left and stay, as steps in row and column.
MOVES = np.array([(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)])
_POLICIES = {"uniform": "Uniform", "greedy": "ε-greedy"}
_BATCH_STEPS = 250_000


def _reward(default: float, title: str, place: str) -> Any:
    description = f"The reward for moving into {place}."
    return Field(default=default, ge=-1e6, le=1e6, title=title, description=description)


class GridWorld(World):
    """States are numbered row by row from the top left."""

    title = "Grid world"
    dimension = 2
    inputs_meaning = (
        "x = (column - 1)/(columns - 1) and y = (row - 1)/(rows - 1), with row 1 on top."
    )

    rows: int = Field(default=5, ge=2, le=50, title="rows", description="The number of rows.")
    columns: int = Field(
        default=5, ge=2, le=50, title="columns", description="The number of columns."
    )
    forbidden: tuple[GridCell, ...] = ((1, 1), (1, 2), (2, 2), (3, 1), (3, 3), (4, 1))
    target: GridCell = (3, 2)
    target_reward: float = _reward(1.0, "target", "the target")
    forbidden_reward: float = _reward(-1.0, "forbidden", "a forbidden cell")
    wall_reward: float = _reward(-1.0, "wall", "the wall, staying put")
    step_reward: float = _reward(0.0, "step", "any other cell")
    discount: float = Field(default=0.9, ge=0, le=0.999, title="γ", description="The discount.")
    policy: Annotated[str, Choices("policy", lambda: _POLICIES)] = Field(
        default="uniform",
        title="policy",
        description="Five equally likely actions, or ε-greedy on the optimal policy.",
    )
    epsilon: float = Field(
        default=0.2, ge=0, le=1, title="ε", description="The chance of a random action."
    )
    episodes: int = Field(
        default=500,
        ge=1,
        le=1_000_000,
        title="episodes",
        description="Each starts in a cell chosen at random.",
    )
    length: int = Field(
        default=500,
        ge=1,
        le=10_000,
        title="length",
        description="Steps in each episode of the grid.",
    )

    @model_validator(mode="after")
    def _cells_on_the_grid(self) -> Self:
        if any(r >= self.rows or c >= self.columns for r, c in (*self.forbidden, self.target)):
            raise ValueError("A forbidden cell or the target lies off the grid.")
        return self

    def resized(self, rows: int, columns: int) -> Self:
        target = (max(0, min(self.target[0], rows - 1)), max(0, min(self.target[1], columns - 1)))
        kept = [(r, c) for r, c in self.forbidden if r < rows and c < columns and (r, c) != target]
        return self.but(rows=rows, columns=columns, forbidden=kept, target=target)

    def toggling(self, cells: Iterable[tuple[int, int]]) -> Self:
        return self.but(forbidden=toggled(self.forbidden, set(cells) - {self.target}))

    def targeting(self, cell: tuple[int, int]) -> Self:
        return self.but(target=cell, forbidden=sorted({*self.forbidden} - {cell}))

    @property
    def steps_per_episode(self) -> int:
        return self.length

    def scored_fits(self) -> tuple[Indices, Array]:
        """The next state and the reward, each of shape (states, actions)."""
        shape = (self.rows, self.columns)
        pay = np.full(shape, self.step_reward)
        for cell in self.forbidden:
            pay[cell] = self.forbidden_reward
        pay[self.target] = self.target_reward
        aimed = np.indices(shape).reshape(2, -1, 1) + MOVES.T[:, None, :]
        following = np.ravel_multi_index(tuple(aimed), shape, mode="clip")
        off_grid = ((aimed < 0) | (aimed >= np.reshape(shape, (2, 1, 1)))).any(axis=0)
        return following, np.where(off_grid, self.wall_reward, pay.ravel()[following])

    def greedy(self, values: Array) -> Mask:
        """The actions that are best, ties included, if the next state is worth `values`."""
        following, rewards = self.scored_fits()
        worth = rewards + self.discount * values[following]
        return worth >= worth.max(axis=1, keepdims=True) - 1e-12 * np.abs(worth).max()

    def agreement(self, estimates: Array, values: Array) -> float:
        """The share of cells in which the estimates' greedy action is greedy for the values too."""
        chosen = self.greedy(estimates).argmax(axis=1)
        return float(self.greedy(values)[np.arange(len(chosen)), chosen].mean())

    def process(self) -> Process:
        transitions, rewards = self._under(self._policy())
        count = len(rewards)
        uniform = np.full(count, 1 / count)
        visits, share, backward = np.zeros(count), uniform, transitions.T.tocsr()
        for _ in range(self.length):
            visits += share / self.length
            share = backward @ share
        row, column = np.divmod(np.arange(count), self.columns)
        coordinates = (column / (self.columns - 1), row / (self.rows - 1))
        return Process(
            transitions, rewards, self.discount, coordinates, (UNIT, UNIT), visits, uniform
        )

    def experience(self, random: np.random.Generator) -> Iterator[Episode]:
        """Many episodes are walked side by side, so that each step is one array operation."""
        following, rewards = self.scored_fits()
        count = len(following)
        explores = 1.0 if self.policy == "uniform" else self.epsilon
        # A sixth action stands for the optimal one.
        optimal = np.zeros(count, int) if self.policy == "uniform" else _optimal_actions(self)
        cells = np.arange(count), optimal
        following = np.column_stack([following, following[cells]]).ravel()
        rewards = np.column_stack([rewards, rewards[cells]]).ravel()
        batch = max(_BATCH_STEPS // self.length, 25)
        while True:
            chance = random.random((self.length, batch))
            actions = np.minimum(chance * (5 / max(explores, 1e-300)), 5).astype(np.intp)
            states = np.empty((self.length + 1, batch), dtype=np.intp)
            states[0] = random.integers(count, size=batch)
            for t, chosen in enumerate(actions):
                chosen += 6 * states[t]
                following.take(chosen, out=states[t + 1], mode="clip")
            yield from map(Episode, states.T.copy(), rewards.take(actions.T))

    def first_weights(self, count: int, random: np.random.Generator) -> Array:
        return random.standard_normal(count)

    def textbook_step(self, basis: Basis) -> float:
        return 0.0005

    def _policy(self) -> Array:
        """The chance of each action in each state."""
        uniform = np.full((self.rows * self.columns, len(MOVES)), 1 / len(MOVES))
        if self.policy == "uniform":
            return uniform
        optimal = np.eye(len(MOVES))[_optimal_actions(self)]
        return self.epsilon * uniform + (1 - self.epsilon) * optimal

    def _under(self, policy: Array) -> tuple["csr_array", Array]:
        from scipy.sparse import csr_array

        following, rewards = self.scored_fits()
        count = len(following)
        origins = np.repeat(np.arange(count), len(MOVES))
        transitions = csr_array((policy.ravel(), (origins, following.ravel())), (count, count))
        transitions.eliminate_zeros()
        return transitions, (policy * rewards).sum(axis=1)


@lru_cache(maxsize=4)
def _optimal_actions(world: GridWorld) -> Indices:
    """By policy iteration. An action is kept while it ties for best, so that the loop ends."""
    states = np.arange(world.rows * world.columns)
    actions = np.full(len(states), len(MOVES) - 1)
    while True:
        values = solve_bellman(*world._under(np.eye(len(MOVES))[actions]), world.discount)
        best = world.greedy(values)
        if best[states, actions].all():
            return actions
        actions = np.where(best[states, actions], actions, best.argmax(axis=1))
