"""Learns to drive the mountain car with one basis, keeping the weights along the way."""

from functools import cache

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.tiles import Tiles
from basisgui.core.data.samples import on_axes
from basisgui.core.data.variable import variables_over
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.solving.least_squares import least_squares
from basisgui.core.learning import mountain_car as car
from basisgui.core.learning.action_values import feature_function, step_scales
from basisgui.core.learning.learner import STUDY_RUNS, Curve, Learner, one_digit, round_step_sizes
from basisgui.core.learning.optimal import steps_to_go
from basisgui.core.learning.sarsa import Agents, Sarsa
from basisgui.core.progress import checkpoint

# Values are compared and shown at the crossings of these positions and velocities.
AXES = tuple(interval.midpoints(100) for interval in car.DOMAIN)
GRID_STATES = np.stack(np.meshgrid(*AXES, indexing="ij"))
# The score is the mean length of the latest so many episodes.
LATEST_EPISODES = 20
# With a greater λ, learning is slow and unsure at every step size.
_LONGEST_TRACE = 0.995
# Learning can be cancelled after so many steps.
_STEPS_AT_ONCE = 100


@cache
def optimal_values() -> Array:
    """Return the least number of steps to the goal, at the crossings of `AXES`."""
    return steps_to_go(GRID_STATES)


def default_step(basis: Basis, trace_decay: float) -> float:
    """Return a step size at which an update removes a good part of an error, and no more."""
    if isinstance(basis, Tiles):
        # A replacing trace is at most 1, on one tile of each tiling.
        # Traces that hardly decay move every tile that the episode has touched.
        share = np.clip(100 * (1 - trace_decay), 0.1, 1)
        return one_digit(share * min(0.8 / basis.tilings, 0.5))

    # An update changes Q by α·δ·z·φ, and an accumulating trace z grows to about φ/(1 − λ).
    phi = basis.features(car.DOMAIN).checked_columns(list(GRID_STATES[:, ::5, ::5].reshape(2, -1)))
    squared_norm = float(np.mean(step_scales(basis) @ phi**2))
    share = np.clip(0.5 * (1 - trace_decay), 0.0002, 0.2)
    return one_digit(share / (squared_norm or 1.0))


class ControlTraining(Learner):
    """A step size of None is left to `default_step`."""

    score_name = "steps"

    def __init__(self, sarsa: Sarsa, basis: Basis, step_size: float | None) -> None:
        super().__init__(basis, car.DOMAIN, sarsa.episodes)
        self.sarsa = sarsa
        # A typed term such as 1/y is finite all over the grid of values, but not at the start.
        self.design.checked_columns(list(car.at_rest(np.array([sarsa.shown_start]))))
        self._default_step = default_step(basis, sarsa.trace_decay)
        self.step_size = step_size or self._default_step
        self._phi = feature_function(basis)
        self._agents = Agents(sarsa, basis, [self.step_size])
        # Each is of shape (actions, m).
        self.weights = self._agents.first_weights

        problem = Problem(on_axes(AXES, optimal_values()), inputs=variables_over(car.DOMAIN))
        self.best_model = least_squares(basis, problem).model
        self.best_values = self.best_model.on(AXES)
        self.best_rmse = float(np.sqrt(np.mean((self.best_values - optimal_values()) ** 2)))

    def reach_frame(self, frame: int) -> None:
        with self._advancing:
            _advance(self._agents, episodes=self.episodes[frame])

    def curve(self, frame: int) -> Curve:
        count = self.episodes[frame]
        return Curve(
            x=np.arange(1.0, count + 1), scores=self._agents.steps[:, :count].T.astype(float)
        )

    def score(self, frame: int) -> float | None:
        if frame == 0 or self.given_up(frame) == self.sarsa.runs:
            return None
        return float(self.curve(frame).scores[-LATEST_EPISODES:].mean())

    def early_steps(self, frame: int) -> float | None:
        """Return the mean length of the early episodes that have ended by a frame, if any have."""
        if frame == 0:
            return None
        return float(self.curve(frame).scores[: self.sarsa.early_episodes].mean())

    def given_up(self, frame: int) -> int:
        """Return how many runs have been given up by a frame."""
        agents = self._agents
        return int(np.sum(agents.given_up & (agents.ended <= self.episodes[frame])))

    def warning(self, frame: int) -> str:
        count = self.given_up(frame)
        if not count:
            return ""
        agents = self._agents
        cause = "it keeps missing the goal."
        if agents.diverged[agents.ended <= self.episodes[frame]].any():
            cause = "the weights diverged."
        if self.step_size > self._default_step:
            cause += f" Try a smaller step size, such as {self._default_step:g}."
        elif self.sarsa.trace_decay > _LONGEST_TRACE:
            cause += " With λ so near 1 it learns only from whole episodes: try 0.9."
        if count < self.sarsa.runs:
            return f"Given up in {count} of {self.sarsa.runs} runs: {cause}"
        return f"Does not learn: {cause}"

    def has_diverged(self, frame: int) -> bool:
        return bool(self._agents.diverged[0] and self._agents.ended[0] <= self.episodes[frame])

    def weight_labels(self) -> tuple[list[str], str]:
        labels, scaling = super().weight_labels()
        return [f"{action}: {label}" for action in car.ACTIONS for label in labels], scaling

    def action_values(self, frame: int) -> Array:
        """Return the first run's Q at a frame, for each action at the crossings of `AXES`."""
        return np.stack([self.design.on_grid(w, AXES) for w in self.weights_at(frame)])

    def learned_policy(self, frame: int) -> car.Policy:
        """Return the first run's greedy policy at a frame."""
        weights = self.weights_at(frame)
        return lambda states: (self._phi(states) @ weights.T).argmax(axis=1)

    def best_fit_actions(self, states: Array) -> Indices:
        """Return the actions that lead to where the best fit has the fewest steps to go."""
        following = car.successors(states).reshape(2, -1)
        values = self.best_model.at(list(following))
        values[following[0] >= car.GOAL] = -np.inf
        return values.reshape(*states.shape[1:], -1).argmin(axis=-1)

    def step_size_study(self) -> Curve:
        step_sizes = round_step_sizes(self._default_step / 12, self._default_step * 25)
        sarsa = self.sarsa.but(
            episodes=self.sarsa.early_episodes, runs=min(self.sarsa.runs, STUDY_RUNS)
        )
        agents = Agents(sarsa, self.basis, step_sizes)
        _advance(agents, episodes=sarsa.episodes)
        scores = agents.steps.mean(axis=1).reshape(len(step_sizes), sarsa.runs)
        return Curve(x=np.array(step_sizes), scores=scores)


def _advance(agents: Agents, episodes: int) -> None:
    while agents.episodes_known < episodes:
        checkpoint()
        agents.advance(_STEPS_AT_ONCE)
