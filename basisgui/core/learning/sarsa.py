"""Sarsa(λ) on the mountain car. Every step is taken by many agents at once."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.bases.basis import Basis
from basisgui.core.data.formula_source import Seed
from basisgui.core.frozen import Frozen
from basisgui.core.learning import mountain_car as car
from basisgui.core.learning.action_values import action_values
from basisgui.core.learning.learner import frame_episodes
from basisgui.core.learning.settings import Runs, TraceDecay

# An agent is given up when so many episodes in a row have missed the goal.
PATIENCE = 5
# A study of step sizes is of the first so many episodes.
_EARLY_EPISODES = 20
# Weights this large have diverged: no value is below −5,000.
_DIVERGED = 1e12


class Sarsa(Frozen):
    """The settings of learning to drive the car."""

    title: ClassVar[str] = "Mountain car"

    episodes: int = Field(
        default=200,
        ge=1,
        le=10_000,
        title="episodes",
        description="The number of episodes. Each ends at the goal, or after 5,000 steps.",
    )
    trace_decay: TraceDecay = 0.9
    epsilon: float = Field(
        default=0.0,
        ge=0,
        le=1,
        title="explore ε",
        description="The car's chance of a random action.",
    )
    start: float | None = Field(
        default=None,
        ge=car.POSITIONS.low,
        lt=car.GOAL,
        title="start",
        description="Where the car starts. Unless given, it is anywhere from −0.6 to −0.4.",
    )
    runs: Runs = 30
    seed: Seed = 0

    @property
    def method_title(self) -> str:
        return f"Sarsa({self.trace_decay:g})"

    @property
    def early_episodes(self) -> int:
        return min(self.episodes, _EARLY_EPISODES)

    @property
    def shown_start(self) -> float:
        """Where the episode starts that shows a policy."""
        return sum(car.STARTS) / 2 if self.start is None else self.start

    def starts(self) -> Array:
        """Return where each episode starts, of shape (runs, episodes). Every basis gets these."""
        if self.start is not None:
            return np.full((self.runs, self.episodes), self.start)
        randoms = [np.random.default_rng([self.seed, run]) for run in range(self.runs)]
        return np.array([random.uniform(*car.STARTS, self.episodes) for random in randoms])


class Agents:
    """An agent for each step size and each run. None waits for another to end its episode."""

    def __init__(self, sarsa: Sarsa, basis: Basis, step_sizes: list[float]) -> None:
        count = len(step_sizes) * sarsa.runs
        self._sarsa = sarsa
        self._starts = np.tile(sarsa.starts(), (len(step_sizes), 1))
        self._random = np.random.default_rng([sarsa.seed, sarsa.runs, 1])
        self._values = action_values(basis, count, sarsa.trace_decay)

        # The length of each agent's episodes. Those after it is given up count as the longest.
        self.steps = np.full((count, sarsa.episodes), car.LONGEST_EPISODE)
        # How many episodes each agent has ended.
        self.ended = np.zeros(count, dtype=np.intp)
        self.given_up = np.zeros(count, dtype=bool)
        self.diverged = np.zeros(count, dtype=bool)
        # The first agent's weights at each frame, and when it is given up.
        self.first_weights = [self._values.weights(0)]
        self._frames = set(frame_episodes(sarsa.episodes).tolist())

        # These have an entry for each agent that is still learning.
        self._agents = np.arange(count)
        self._alpha = np.repeat(step_sizes, sarsa.runs)
        self._states = car.at_rest(self._starts[:, 0])
        self._features = self._values.features(self._states)
        self._actions = self._choose(self._values.q(self._features))
        # The time at which its episode began.
        self._began = np.zeros(count, dtype=np.intp)
        self._time = 0

    @property
    def episodes_known(self) -> int:
        """The number of episodes whose length is known for every agent."""
        return int(self.ended[self._agents].min(initial=self._sarsa.episodes))

    @np.errstate(all="ignore")
    def advance(self, steps: int) -> None:
        """Take up to so many steps with each agent that is still learning."""
        stop = self._time + steps
        while self._time < stop and len(self._agents):
            self._step_until_an_episode_ends(stop)

    def _step_until_an_episode_ends(self, stop: int) -> None:
        values = self._values
        states = self._states
        first_rows = np.arange(0, len(car.ACTIONS) * len(self._agents), len(car.ACTIONS))
        rows = first_rows + self._actions
        stop = min(stop, min(self._began.tolist()) + car.LONGEST_EPISODE)
        arrivals = 0
        while self._time < stop and not arrivals:
            self._time += 1
            car.move(states, self._actions)

            # Choose the next action before the update.
            features = values.features(states)
            q = values.q(features)
            self._actions = self._choose(q)
            next_rows = first_rows + self._actions

            # Each step pays −1, and the goal is worth 0.
            targets = q.take(next_rows) - 1
            arrived = states[0] >= car.GOAL
            if arrivals := int(np.count_nonzero(arrived)):
                targets[arrived] = -1
            values.learn(self._features, rows, targets, self._alpha)
            self._features = features
            rows = next_rows

        is_over = arrived | (self._began == self._time - car.LONGEST_EPISODE)
        if np.count_nonzero(is_over):
            self._start_again(is_over)

    def _choose(self, q: Array) -> Indices:
        """Return ε-greedy actions. Ties go to the first."""
        actions = q.argmax(axis=1)
        if epsilon := self._sarsa.epsilon:
            # A draw below ε also says which action to try.
            draws = self._random.random(len(actions))
            explores = draws < epsilon
            actions[explores] = draws[explores] / epsilon * len(car.ACTIONS)
        return actions

    def _start_again(self, is_over: Mask) -> None:
        """Record the episodes that are over, and start the next ones."""
        done = []
        for place in is_over.nonzero()[0].tolist():
            agent = self._agents[place]
            if self._record(agent, place):
                self._states[:, place] = self._starts[agent, self.ended[agent]], 0
                self._began[place] = self._time
            else:
                done.append(place)

        self._features = self._values.features(self._states)
        np.copyto(self._actions, self._choose(self._values.q(self._features)), where=is_over)
        if done:
            self._drop(done)

    def _record(self, agent: int, place: int) -> bool:
        """Record the end of an agent's episode, and return whether it goes on to another."""
        self.steps[agent, self.ended[agent]] = self._time - self._began[place]
        self.ended[agent] += 1
        ended = int(self.ended[agent])
        self._values.end_episode(place)

        weights = self._values.weights(place)
        diverged = not np.vdot(weights, weights) < _DIVERGED**2
        is_stuck = (
            self.steps[agent, :ended][-PATIENCE:].tolist() == [car.LONGEST_EPISODE] * PATIENCE
        )
        if agent == 0 and (ended in self._frames or is_stuck):
            self.first_weights.append(weights)
        if diverged or is_stuck:
            self.diverged[agent] = diverged
            self.given_up[agent] = True
            return False
        return ended < self._sarsa.episodes

    def _drop(self, places: list[int]) -> None:
        kept = np.ones(len(self._agents), dtype=bool)
        kept[places] = False
        self._values.keep(kept)
        self._agents = self._agents[kept]
        self._alpha = self._alpha[kept]
        self._states = self._states.compress(kept, axis=1)
        self._features = self._features[kept]
        self._actions = self._actions[kept]
        self._began = self._began[kept]
