"""The 1000-state random walk of Sutton and Barto's Reinforcement Learning, example 9.1."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated

import numpy as np
from pydantic import Field

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.fourier import Fourier
from basisgui.core.data.domain import Interval
from basisgui.core.frozen import Choices
from basisgui.core.learning.process import Episode, Process, World, solve_bellman

STATES = 1000
# Counted from 0, this is the book's state 500.
START = 499
LONGEST_JUMP = 100
_JUMPS = np.concatenate([np.arange(-LONGEST_JUMP, 0), np.arange(1, LONGEST_JUMP + 1)])
_MEAN_LENGTH = 83
# Walks are drawn so many at a time, and so many steps at a time.
_BATCH_WALKS = 256
_BATCH_STEPS = 256
# TD(0) has so many times Monte Carlo's step size.
_TD_GAIN = 50
_METHODS = {"monte-carlo": "Monte Carlo", "td": "TD(λ)"}


class RandomWalk(World):
    title = "Random walk"
    dimension = 1
    inputs_meaning = "x is the state, 1 to 1000."

    method: Annotated[str, Choices("method", lambda: _METHODS)] = Field(
        default="monte-carlo",
        title="method",
        description="Gradient Monte Carlo, or semi-gradient TD(λ).",
    )
    episodes: int = Field(
        default=5000,
        ge=1,
        le=1_000_000,
        title="episodes",
        description="The number of walks. Each starts from state 500.",
    )

    @property
    def monte_carlo(self) -> bool:
        return self.method == "monte-carlo"

    @property
    def steps_per_episode(self) -> int:
        return _MEAN_LENGTH

    def process(self) -> Process:
        return _process()

    def experience(self, random: np.random.Generator) -> Iterator[Episode]:
        """Yield walks. Each is drawn far longer than most need, and cut where it first leaves."""
        while True:
            starts = np.full((_BATCH_WALKS, 1), START)
            for path in _extended(starts, random):
                while not (outside := _is_outside(path)).any():
                    path = _extended(path[None], random)[0]
                length = int(outside.argmax())

                # The only reward is the last: −1 for leaving on the left, and 1 on the right.
                rewards = np.zeros(length)
                rewards[-1] = np.sign(path[length])
                states = path[: length + 1].copy()
                states[-1] = STATES
                yield Episode(states=states, rewards=rewards)

    def first_weights(self, count: int, random: np.random.Generator) -> Array:
        return np.zeros(count)

    def textbook_step(self, basis: Basis, trace_decay: float) -> float:
        step = 5e-5 if isinstance(basis, Fourier) else 1e-4
        if self.monte_carlo:
            return step
        # TD's errors are far smaller than a return's, and grow to those as λ nears 1.
        return step * max(_TD_GAIN * (1 - trace_decay), 1)


def _extended(paths: Indices, random: np.random.Generator) -> Indices:
    """Return the paths, one to a row, each continued by a batch of steps."""
    jumps = _JUMPS[random.integers(len(_JUMPS), size=(len(paths), _BATCH_STEPS))]
    return np.hstack([paths, paths[:, -1:] + jumps.cumsum(axis=1)])


def _is_outside(path: Indices) -> Mask:
    return (path < 0) | (path >= STATES)


@cache
def _process() -> Process:
    from scipy.sparse import diags_array

    probabilities = np.full(len(_JUMPS), 1 / len(_JUMPS))
    transitions = diags_array(probabilities, offsets=_JUMPS, shape=(STATES, STATES)).tocsr()
    leaves_left = np.maximum(LONGEST_JUMP - np.arange(STATES), 0) / len(_JUMPS)
    leaves_right = leaves_left[::-1]

    # The expected visits n satisfy n = start + Pᵀ·n, which is a Bellman equation too.
    start = np.zeros(STATES)
    start[START] = 1
    visits = solve_bellman(transitions.T, rewards=start, discount=1.0)
    visits /= visits.sum()
    return Process(
        transitions=transitions,
        rewards=leaves_right - leaves_left,
        discount=1.0,
        coordinates=(np.arange(1.0, STATES + 1),),
        domain=(Interval(0.0, float(STATES)),),
        visits=visits,
        importance=visits,
    )
