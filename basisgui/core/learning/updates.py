"""Semi-gradient TD(λ) and gradient Monte Carlo, a block of steps at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.learning.process import Episode

# A block of n steps costs n²·m, and saves a fixed overhead per step. So n is about this over √m.
_BLOCK_SCALE = 400
_SHORTEST_BLOCK = 12
_LONGEST_BLOCK = 100


class Steps(NamedTuple):
    """Step t moves v(states[t]) toward rewards[t] + γ·v(next_states[t])."""

    states: Indices
    next_states: Indices
    rewards: Array
    # The number of steps in each episode.
    lengths: list[int]


def as_steps(episodes: Sequence[Episode], monte_carlo: bool) -> Steps:
    """Return the steps of the episodes, one after another."""
    states = np.concatenate([episode.states[:-1] for episode in episodes])
    if monte_carlo:
        # This is TD(0) on steps that pay their whole return and then end. Only undiscounted,
        # episodic worlds offer it.
        terminal = episodes[0].states[-1]
        next_states = np.full(len(states), terminal)
        rewards = np.concatenate([episode.rewards[::-1].cumsum()[::-1] for episode in episodes])
    else:
        next_states = np.concatenate([episode.states[1:] for episode in episodes])
        rewards = np.concatenate([episode.rewards for episode in episodes])
    lengths = [len(episode.rewards) for episode in episodes]
    return Steps(states=states, next_states=next_states, rewards=rewards, lengths=lengths)


class Updater:
    """Applies w += α·δ·z for each step in turn, exactly, but without a loop over steps.

    The trace is z ← γλ·z + φ(s), from 0 in each episode. With d = φ(s) − γ·φ(s′), the TD errors
    of a block satisfy δₜ + α·Σₛ₍ₛ<ₜ₎ (dₜ·zₛ)·δₛ = rₜ − dₜ·w, which is one unit-triangular system.
    """

    def __init__(
        self, features: Array, discount: float, step_size: float, trace_decay: float
    ) -> None:
        from scipy.linalg.blas import dtrsv

        self._solve_triangular = dtrsv
        m = features.shape[1]
        # The terminal state has no features.
        self._phi = np.vstack([features, np.zeros(m)])
        self._alpha_phi = step_size * self._phi
        self._gamma_phi = discount * self._phi
        self._block_size = int(np.clip(_BLOCK_SCALE / np.sqrt(m), _SHORTEST_BLOCK, _LONGEST_BLOCK))

        # Entry (t, s) is how much of step s is left in the trace at step t. Column 0 is for the
        # trace that the block starts with.
        self._has_traces = discount * trace_decay > 0
        lags = np.arange(1, self._block_size + 1)[:, None] - np.arange(self._block_size + 1)
        self._decays = np.where(lags >= 0, (discount * trace_decay) ** np.abs(lags), 0.0)
        self._lags = lags

    def update(self, weights: Array, steps: Steps) -> None:
        """Take the steps, changing `weights` in place."""
        if self._has_traces:
            ages = np.concatenate([np.arange(length) for length in steps.lengths])
        alpha_z: Array = np.zeros((1, len(weights)))
        for start in range(0, len(steps.states), self._block_size):
            block = slice(start, start + self._block_size)
            states = steps.states[block]
            alpha_phi = self._alpha_phi.take(states, axis=0)
            if self._has_traces:
                alpha_z = self._traces(alpha_phi, before=alpha_z[-1], ages=ages[block])
            else:
                alpha_z = alpha_phi
            d = self._phi.take(states, axis=0)
            d -= self._gamma_phi.take(steps.next_states[block], axis=0)

            # BLAS reads only below the diagonal, and needs no copy of a transposed array.
            coupling = (alpha_z @ d.T).T
            right_side = steps.rewards[block] - d @ weights
            delta = self._solve_triangular(coupling, right_side, lower=1, diag=1, overwrite_x=1)
            weights += delta @ alpha_z

    def _traces(self, phi: Array, before: Array, ages: Indices) -> Array:
        """Return the trace at each step of a block. An age counts the episode's earlier steps."""
        corner = slice(len(phi)), slice(len(phi) + 1)
        decays = self._decays[corner] * (self._lags[corner] <= ages[:, None])
        return decays @ np.vstack([before, phi])
