"""Semi-gradient TD(0) and gradient Monte Carlo, a block of steps at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.learning.process import Episode


class Steps(NamedTuple):
    """Step t moves v(states[t]) toward rewards[t] + γ·v(following[t])."""

    states: Indices
    following: Indices
    rewards: Array


def as_steps(episodes: Sequence[Episode], monte_carlo: bool) -> Steps:
    """Monte Carlo is TD(0) on steps that pay their whole return and then end."""
    states = np.concatenate([episode.states[:-1] for episode in episodes])
    if not monte_carlo:
        following = np.concatenate([episode.states[1:] for episode in episodes])
        return Steps(states, following, np.concatenate([episode.rewards for episode in episodes]))
    # Only undiscounted, episodic worlds offer Monte Carlo.
    returns = np.concatenate([episode.rewards[::-1].cumsum()[::-1] for episode in episodes])
    return Steps(states, np.full(len(states), episodes[0].states[-1]), returns)


class Updater:
    """Applies w += α·δ·φ(s) for each step in turn, exactly, but without a loop over steps.

    With d = φ(s) − γ·φ(s′), the TD errors of a block satisfy δₜ + α·Σₛ₍ₛ<ₜ₎ (dₜ·φₛ)·δₛ = rₜ − dₜ·w,
    which is one unit-triangular system.
    """

    def __init__(self, features: Array, discount: float, step_size: float) -> None:
        from scipy.linalg.blas import dtrsv

        self._solve = dtrsv
        # The terminal state has no features.
        self._features = np.vstack([features, np.zeros(features.shape[1])])
        self._moves, self._ahead = step_size * self._features, discount * self._features
        # A block costs its length squared times the terms, and saves a fixed overhead per step.
        self._block = int(np.clip(400 / np.sqrt(features.shape[1]), 12, 100))

    def update(self, weights: Array, steps: Steps) -> None:
        size = self._block
        for start in range(0, len(steps.states), size):
            states = steps.states[start : start + size]
            moves = self._moves.take(states, axis=0)
            gaps = self._features.take(states, axis=0)
            gaps -= self._ahead.take(steps.following[start : start + size], axis=0)
            first_errors = steps.rewards[start : start + size] - gaps @ weights
            errors = self._solve((moves @ gaps.T).T, first_errors, lower=1, diag=1, overwrite_x=1)
            weights += errors @ moves
