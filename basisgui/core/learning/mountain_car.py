"""The mountain car of Sutton and Barto's Reinforcement Learning, example 10.1.

The states of many cars are one array of shape (2, cars): positions, then velocities.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.data.domain import Interval

POSITIONS = Interval(-1.2, 0.5)
VELOCITIES = Interval(-0.07, 0.07)
DOMAIN = (POSITIONS, VELOCITIES)
GOAL = POSITIONS.high
# An episode starts at rest, somewhere in this range.
STARTS = Interval(-0.6, -0.4)
LONGEST_EPISODE = 5000
# An episode that is only driven to be watched is cut off sooner.
_LONGEST_DRIVE = 1000
# An action is a position in this list, as in gymnasium's MountainCar.
ACTIONS = ("left", "coast", "right")
_THRUSTS = np.array([-0.001, 0.0, 0.001])
_GRAVITY = 0.0025

# Gives the action of each car, from the cars' states.
Policy = Callable[[Array], Indices]


def height(positions: Array) -> Array:
    """Return the height of the road."""
    return np.sin(3 * positions)


def at_rest(positions: Array) -> Array:
    """Return the states of cars that stand at these positions."""
    return np.stack([positions, np.zeros_like(positions)])


def move(states: Array, actions: Indices) -> None:
    """Take one step with each car, changing `states` in place."""
    x = states[0]
    v = states[1]
    v += _THRUSTS[actions] - _GRAVITY * np.cos(3 * x)
    np.minimum(v, VELOCITIES.high, out=v)
    np.maximum(v, VELOCITIES.low, out=v)
    x += v

    # A car that hits the wall on the left stops there.
    at_wall = x <= POSITIONS.low
    if np.count_nonzero(at_wall):
        x[at_wall] = POSITIONS.low
        v[at_wall] = 0


def successors(states: Array) -> Array:
    """Return the state after each action, in an array of shape (2, …, actions)."""
    following = np.repeat(states[..., None], len(ACTIONS), axis=-1)
    move(following, np.arange(len(ACTIONS)))
    return following


class Drive(NamedTuple):
    """One car's way from its start to the goal, or as far as it came."""

    # Of shape (2, steps + 1).
    states: Array

    @property
    def steps(self) -> int:
        return self.states.shape[1] - 1

    @property
    def arrives(self) -> bool:
        return self.position(self.steps) >= GOAL

    def position(self, step: int) -> float:
        return float(self.states[0, min(step, self.steps)])


@np.errstate(all="ignore")
def drive(policy: Policy, start: float) -> Drive:
    """Return an episode under a policy."""
    state = at_rest(np.array([start]))
    states = [state.copy()]
    while state[0, 0] < GOAL and len(states) <= _LONGEST_DRIVE:
        move(state, policy(state))
        states.append(state.copy())
    return Drive(np.hstack(states))
