"""The fewest steps in which the mountain car can reach the goal, by value iteration."""

from functools import cache, lru_cache

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.learning import mountain_car as car
from basisgui.core.progress import checkpoint

# Nodes along each input of the grid that values are iterated on.
_NODES = 501
# In steps: values have settled when they change by less than this, and tie within the other.
_TOLERANCE = 0.01
_TIE = 0.03
# The best mean is taken over so many starts, and the search from each keeps so many cars.
_STARTS = 200
_BEAM = 30


def steps_to_go(states: Array) -> Array:
    """Return the least number of steps from each state to the goal."""
    # Looking one step ahead keeps the edge of the goal sharp.
    return 1 + _interpolated(car.successors(states)).min(axis=-1)


def optimal_actions(states: Array) -> Indices:
    """Return the best action in each state."""
    # Among actions that are about equally good, push the way that the car is going.
    pushes = np.sign(states[1])[..., None] * np.arange(len(car.ACTIONS))
    return (_interpolated(car.successors(states)) - _TIE * pushes).argmin(axis=-1)


@lru_cache(maxsize=16)
def optimal_steps(start: float | None) -> float:
    """Return the length of the shortest episode from a start, or its mean over the usual starts.

    The grid's own policy loses a step now and then. So each start is given several cars, and
    those that the grid rates highest go on.
    """
    positions = car.STARTS.midpoints(_STARTS) if start is None else np.array([start])
    states = car.at_rest(positions)[..., None]
    total = 0
    while driving := states.shape[1]:
        total += driving
        states = car.successors(states).reshape(2, driving, -1)
        states = states[:, states[0].max(axis=1) < car.GOAL]
        best = _interpolated(states).argsort(axis=1)[:, :_BEAM]
        states = np.take_along_axis(states, best[None], axis=2)
    return total / len(positions)


def _interpolated(states: Array) -> Array:
    nodes, shares = _corners(states)
    return np.vecdot(_node_values()[nodes], shares)


def _corners(states: Array) -> tuple[Indices, Array]:
    """Return the four nodes around each state, and their shares, which are 0 at the goal."""
    x = car.POSITIONS.unit(states[0]) * (_NODES - 1)
    v = car.VELOCITIES.unit(states[1]) * (_NODES - 1)
    i = np.minimum(x.astype(np.intp), _NODES - 2)
    j = np.minimum(v.astype(np.intp), _NODES - 2)
    s = x - i
    t = v - j
    nodes = (i * _NODES + j)[..., None] + np.array([0, 1, _NODES, _NODES + 1])
    shares = np.stack([(1 - s) * (1 - t), (1 - s) * t, s * (1 - t), s * t], axis=-1)
    shares[states[0] >= car.GOAL] = 0
    return nodes, shares


@cache
def _node_values() -> Array:
    """Return the steps to go from each node: the v for which v = 1 + min over actions of P·v."""
    from scipy.sparse import csr_array

    axes = [np.linspace(*interval, _NODES) for interval in car.DOMAIN]
    states = np.stack(np.meshgrid(*axes, indexing="ij")).reshape(2, -1)
    count = states.shape[1]

    # P has a block of rows for each action. Short numbers halve the time, and are exact enough.
    nodes, shares = _corners(car.successors(states).swapaxes(1, 2))
    row_starts = np.arange(0, nodes.size + 1, nodes.shape[-1], dtype=np.int32)
    entries = shares.ravel().astype(np.float32), nodes.ravel().astype(np.int32), row_starts
    transitions = csr_array(entries, shape=(len(car.ACTIONS) * count, count))

    values = np.zeros(count, dtype=np.float32)
    while True:
        checkpoint()
        improved = 1 + (transitions @ values).reshape(-1, count).min(axis=0)
        if (improved - values).max() < _TOLERANCE:
            return improved.astype(float)
        values = improved
