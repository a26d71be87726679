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
# Episodes are drawn in batches of about so many steps, and never fewer than so many episodes.
_BATCH_STEPS = 250_000
_LEAST_BATCH = 25
# Actions tie when their values differ by less than this share of the largest.
_TIE = 1e-12
_TEXTBOOK_STEP_SIZE = 0.0005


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
    discount: float = Field(
        default=0.9, ge=0, le=0.999, title="discount γ", description="The discount rate."
    )
    policy: Annotated[str, Choices("policy", lambda: _POLICIES)] = Field(
        default="uniform",
        title="policy",
        description="Five equally likely actions, or ε-greedy on the optimal policy.",
    )
    epsilon: float = Field(
        default=0.2, ge=0, le=1, title="explore ε", description="The chance of a random action."
    )
    episodes: int = Field(
        default=500,
        ge=1,
        le=1_000_000,
        title="episodes",
        description="The number of episodes. Each starts in a cell chosen at random.",
    )
    length: int = Field(
        default=500,
        ge=1,
        le=10_000,
        title="episode length",
        description="The number of steps in each episode of the grid world.",
    )

    @model_validator(mode="after")
    def _cells_on_the_grid(self) -> Self:
        for row, column in (*self.forbidden, self.target):
            if row >= self.rows or column >= self.columns:
                raise ValueError("A forbidden cell or the target lies off the grid.")
        return self

    def resized(self, rows: int, columns: int) -> Self:
        """Return the world at another size. The target moves to the nearest cell that remains."""
        target_row, target_column = self.target
        target = (max(0, min(target_row, rows - 1)), max(0, min(target_column, columns - 1)))
        kept = [(r, c) for r, c in self.forbidden if r < rows and c < columns and (r, c) != target]
        return self.but(rows=rows, columns=columns, forbidden=kept, target=target)

    def toggling(self, cells: Iterable[tuple[int, int]]) -> Self:
        """Return the world with these cells forbidden; or allowed, if they all were forbidden."""
        return self.but(forbidden=toggled(self.forbidden, set(cells) - {self.target}))

    def targeting(self, cell: tuple[int, int]) -> Self:
        """Return the world with its target in this cell."""
        return self.but(target=cell, forbidden=sorted(set(self.forbidden) - {cell}))

    @property
    def state_count(self) -> int:
        return self.rows * self.columns

    @property
    def steps_per_episode(self) -> int:
        return self.length

    def dynamics(self) -> tuple[Indices, Array]:
        """Return the next state and the reward, each of shape (states, actions)."""
        shape = (self.rows, self.columns)
        cell_rewards = np.full(shape, self.step_reward)
        for cell in self.forbidden:
            cell_rewards[cell] = self.forbidden_reward
        cell_rewards[self.target] = self.target_reward

        # Find where each action aims. At a wall, the agent stays where it is.
        row, column = np.divmod(np.arange(self.state_count), self.columns)
        row = row[:, None] + MOVES[:, 0]
        column = column[:, None] + MOVES[:, 1]
        hits_wall = (row < 0) | (row >= self.rows) | (column < 0) | (column >= self.columns)
        next_states = np.ravel_multi_index((row, column), shape, mode="clip")
        rewards = np.where(hits_wall, self.wall_reward, cell_rewards.ravel()[next_states])
        return next_states, rewards

    def greedy(self, values: Array) -> Mask:
        """Return which actions are best in each state for these state values, ties included."""
        next_states, rewards = self.dynamics()
        q = rewards + self.discount * values[next_states]
        return q >= q.max(axis=1, keepdims=True) - _TIE * np.abs(q).max()

    def agreement(self, estimates: Array, values: Array) -> float:
        """Return the share of cells where the estimates' greedy action is truly greedy."""
        actions = self.greedy(estimates).argmax(axis=1)
        return float(self.greedy(values)[np.arange(self.state_count), actions].mean())

    def process(self) -> Process:
        transitions, rewards = self._under(self._policy())
        uniform = np.full(self.state_count, 1 / self.state_count)

        # Average the distribution of the state over the steps of an episode: d ← Pᵀd.
        transposed = transitions.T.tocsr()
        distribution = uniform
        visits = np.zeros(self.state_count)
        for _ in range(self.length):
            visits += distribution / self.length
            distribution = transposed @ distribution

        row, column = np.divmod(np.arange(self.state_count), self.columns)
        return Process(
            transitions=transitions,
            rewards=rewards,
            discount=self.discount,
            coordinates=(column / (self.columns - 1), row / (self.rows - 1)),
            domain=(UNIT, UNIT),
            visits=visits,
            importance=uniform,
            length=self.length,
        )

    def experience(self, random: np.random.Generator) -> Iterator[Episode]:
        """Yield episodes. Many are walked side by side, so that a step is one array operation."""
        epsilon = 1.0
        optimal = np.zeros(self.state_count, dtype=int)
        if self.policy == "greedy":
            epsilon = max(self.epsilon, 1e-300)
            optimal = _optimal_actions(self)

        # Add a last action that stands for the optimal one, and number the state-action pairs.
        next_states, rewards = self.dynamics()
        optimal_pairs = np.arange(self.state_count), optimal
        next_states = np.column_stack([next_states, next_states[optimal_pairs]]).ravel()
        rewards = np.column_stack([rewards, rewards[optimal_pairs]]).ravel()
        moves = len(MOVES)

        batch = max(_BATCH_STEPS // self.length, _LEAST_BATCH)

        def walk() -> tuple[Indices, Array]:
            # A draw below ε picks one of the moves, and any other picks the optimal action.
            draws = random.random((self.length, batch))
            pairs = np.minimum(draws * (moves / epsilon), moves).astype(np.intp)
            states = np.empty((self.length + 1, batch), dtype=np.intp)
            states[0] = random.integers(self.state_count, size=batch)
            for t, pair in enumerate(pairs):
                # Each action becomes the number of its pair once the state is known.
                pair += (moves + 1) * states[t]
                next_states.take(pair, out=states[t + 1], mode="clip")
            return states.T.copy(), rewards.take(pairs.T)

        while True:
            yield from map(Episode, *walk())

    def first_weights(self, count: int, random: np.random.Generator) -> Array:
        return random.standard_normal(count)

    def textbook_step(self, basis: Basis, trace_decay: float) -> float:
        return _TEXTBOOK_STEP_SIZE

    def _policy(self) -> Array:
        """Return the probability of each action in each state."""
        uniform = np.full((self.state_count, len(MOVES)), 1 / len(MOVES))
        if self.policy == "uniform":
            return uniform
        optimal = np.eye(len(MOVES))[_optimal_actions(self)]
        return self.epsilon * uniform + (1 - self.epsilon) * optimal

    def _under(self, policy: Array) -> tuple["csr_array", Array]:
        """Return the transition matrix P and the expected rewards r under a policy."""
        from scipy.sparse import csr_array

        next_states, rewards = self.dynamics()
        states = np.repeat(np.arange(self.state_count), len(MOVES))
        shape = (self.state_count, self.state_count)
        transitions = csr_array((policy.ravel(), (states, next_states.ravel())), shape=shape)
        transitions.eliminate_zeros()
        return transitions, (policy * rewards).sum(axis=1)


@lru_cache(maxsize=4)
def _optimal_actions(world: GridWorld) -> Indices:
    """Return an optimal action for each state, by policy iteration from staying put."""
    states = np.arange(world.state_count)
    actions = np.full(world.state_count, len(MOVES) - 1)
    while True:
        # Evaluate the policy.
        transitions, rewards = world._under(np.eye(len(MOVES))[actions])
        values = solve_bellman(transitions, rewards, discount=world.discount)

        # Improve it. An action is kept while it ties for best, so that the loop ends.
        greedy = world.greedy(values)
        is_best = greedy[states, actions]
        if is_best.all():
            return actions
        actions = np.where(is_best, actions, greedy.argmax(axis=1))
