"""The 1000-state random walk of Sutton and Barto's Reinforcement Learning, example 9.1."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated

import numpy as np
from pydantic import Field

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.fourier import Fourier
from basisgui.core.data.domain import Interval
from basisgui.core.frozen import Choices
from basisgui.core.learning.process import Episode, Process, World, solve_bellman

STATES, START, REACH = 1000, 499, 100
_METHODS = {"monte-carlo": "Monte Carlo", "td": "TD(0)"}
_JUMPS = np.delete(np.arange(-REACH, REACH + 1), REACH)


class RandomWalk(World):
    title = "Random walk"
    dimension = 1
    inputs_meaning = "x is the state, 1 to 1000."

    method: Annotated[str, Choices("method", lambda: _METHODS)] = Field(
        default="monte-carlo",
        title="method",
        description="Gradient Monte Carlo, or semi-gradient TD(0).",
    )
    episodes: int = Field(
        default=5000, ge=1, le=1_000_000, title="episodes", description="Walks from state 500."
    )

    @property
    def monte_carlo(self) -> bool:
        return self.method == "monte-carlo"

    @property
    def steps_per_episode(self) -> int:
        return 83

    def process(self) -> Process:
        return _process()

    def experience(self, random: np.random.Generator) -> Iterator[Episode]:
        """Every walk is drawn far longer than most need, and cut where it first leaves."""
        while True:
            paths = np.full((256, 1), START)
            for path in _extended(paths, random):
                while not (gone := (path < 0) | (path >= STATES)).any():
                    path = _extended(path[None], random)[0]
                end = int(gone.argmax())
                rewards, states = np.zeros(end), path[: end + 1].copy()
                rewards[-1], states[-1] = np.sign(states[-1]), STATES
                yield Episode(states, rewards)

    def first_weights(self, count: int, random: np.random.Generator) -> Array:
        return np.zeros(count)

    def textbook_step(self, basis: Basis) -> float:
        return 5e-5 if isinstance(basis, Fourier) else 1e-4


def _extended(paths: np.ndarray, random: np.random.Generator) -> np.ndarray:
    jumps = _JUMPS[random.integers(len(_JUMPS), size=(len(paths), 256))]
    return np.hstack([paths, paths[:, -1:] + jumps.cumsum(axis=1)])


@cache
def _process() -> Process:
    from scipy.sparse import diags_array

    chances = np.full(len(_JUMPS), 1 / len(_JUMPS))
    transitions = diags_array(chances, offsets=_JUMPS, shape=(STATES, STATES)).tocsr()
    leaves_left = np.maximum(REACH - np.arange(STATES), 0) / len(_JUMPS)
    # The expected visits n satisfy n = start + Pᵀ·n, which is a Bellman equation too.
    visits = solve_bellman(transitions.T, np.eye(1, STATES, START)[0], 1.0)
    visits /= visits.sum()
    states, domain = (np.arange(1.0, STATES + 1),), (Interval(0.0, float(STATES)),)
    return Process(
        transitions, leaves_left[::-1] - leaves_left, 1.0, states, domain, visits, visits
    )
