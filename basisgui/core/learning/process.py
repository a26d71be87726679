"""A world under a fixed policy: its exact values, and the experience that it gives."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.basis import Basis
from basisgui.core.data.domain import Domain
from basisgui.core.frozen import Frozen

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Episode(NamedTuple):
    """Step t moves the value of states[t] toward rewards[t] + γ·v(states[t + 1]).

    The state numbered one past the last is terminal, and worth 0.
    """

    states: Indices  # one more than the rewards
    rewards: Array


@dataclass(frozen=True, eq=False)
class Process:
    transitions: "csr_array"  # (states, states); a row falls short of 1 by the chance of ending
    rewards: Array  # expected, per state
    discount: float
    coordinates: tuple[Array, ...]
    domain: Domain
    # Shares that add up to 1: of the steps spent in each state, and of each in the error.
    visits: Array
    importance: Array

    @cached_property
    def values(self) -> Array:
        return solve_bellman(self.transitions, self.rewards, self.discount)

    def rmse(self, estimates: Array) -> Array:
        """For estimates of shape (…, states)."""
        return np.sqrt((estimates - self.values) ** 2 @ self.importance)


class World(Frozen):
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
        """On average."""

    @abstractmethod
    def process(self) -> Process: ...

    @abstractmethod
    def experience(self, random: np.random.Generator) -> Iterator[Episode]:
        """Episodes without end."""

    @abstractmethod
    def first_weights(self, count: int, random: np.random.Generator) -> Array: ...

    @abstractmethod
    def textbook_step(self, basis: Basis) -> float:
        """The step size that the textbook uses with polynomial and Fourier features."""


def solve_bellman(transitions: "csr_array", rewards: Array, discount: float) -> Array:
    """The v for which v = r + γ·P·v."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import spsolve

    return spsolve((eye_array(len(rewards)) - discount * transitions).tocsc(), rewards)
