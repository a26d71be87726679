"""A world under a fixed policy: its exact values, and the experience that it gives."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Indices
from basisgui.core.bases.basis import Basis
from basisgui.core.data.domain import Domain
from basisgui.core.frozen import Frozen
from basisgui.core.progress import steps

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Episode(NamedTuple):
    """Step t moves the value of states[t] toward rewards[t] + γ·v(states[t + 1]).

    The state numbered one past the last is terminal, and worth 0.
    """

    # There is one more state than there are rewards.
    states: Indices
    rewards: Array


@dataclass(frozen=True, eq=False)
class Process:
    """A Markov reward process, whose states lie at points of a domain."""

    # P, of shape (states, states). A row falls short of 1 by the probability of ending.
    transitions: "csr_array"
    # r, the expected reward for a step from each state.
    rewards: Array
    discount: float
    # Where each state lies: the inputs of its features.
    coordinates: tuple[Array, ...]
    domain: Domain
    # The share of all steps that are taken from each state.
    visits: Array
    # Each state's share in the error.
    importance: Array
    # After how many steps an episode is cut off, from an even start; None if it ends by itself.
    length: int | None = None

    @cached_property
    def values(self) -> Array:
        """The true value of each state."""
        return solve_bellman(self.transitions, self.rewards, self.discount)

    def expected_traces(self, phi: Array, trace_decay: float) -> Array:
        """Return, for each state, its share of the steps times the mean trace z in it.

        A trace holds the features of k steps ago, times (γλ)ᵏ.
        """
        decay = self.discount * trace_decay
        backward = self.transitions.T
        if decay == 0:
            return self.visits[:, None] * phi
        if self.length is None:
            traces = solve_bellman(backward, self.visits[:, None] * phi, discount=decay)
            return traces.reshape(phi.shape)

        # Only the first length − k steps have a step that is k later. Horner's scheme sums over k.
        distribution = np.full(len(phi), 1 / len(phi))
        visits = np.zeros(len(phi))
        traces = np.zeros_like(phi)
        for k in steps(range(self.length - 1, -1, -1)):
            visits += distribution / self.length
            distribution = backward @ distribution
            if decay**k > EPSILON:
                traces = decay * (backward @ traces) + visits[:, None] * phi
        return traces

    def rmse(self, estimates: Array) -> Array:
        """Return the error of estimates of shape (…, states), weighted by importance."""
        return np.sqrt((estimates - self.values) ** 2 @ self.importance)


class World(Frozen):
    """The settings of a world and of the policy that is followed in it."""

    title: ClassVar[str]
    dimension: ClassVar[int]
    # What the inputs of the features stand for, as a sentence.
    inputs_meaning: ClassVar[str]

    episodes: int

    @property
    def monte_carlo(self) -> bool:
        return False

    @property
    @abstractmethod
    def steps_per_episode(self) -> int:
        """The mean length of an episode."""

    @abstractmethod
    def process(self) -> Process:
        """Return the world under its policy."""

    @abstractmethod
    def experience(self, random: np.random.Generator) -> Iterator[Episode]:
        """Yield episodes without end."""

    @abstractmethod
    def first_weights(self, count: int, random: np.random.Generator) -> Array:
        """Return the weights that learning starts from."""

    @abstractmethod
    def textbook_step(self, basis: Basis, trace_decay: float) -> float:
        """Return the step size that the textbook uses with polynomial and Fourier features."""


def solve_bellman(transitions: "csr_array", rewards: Array, discount: float) -> Array:
    """Return the v for which v = r + γ·P·v."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import spsolve

    return spsolve((eye_array(len(rewards)) - discount * transitions).tocsc(), rewards)
