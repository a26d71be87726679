"""Learns a world's values with one basis, keeping the weights and the error along the way."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.basis import Basis
from basisgui.core.learning.attainable import attainable
from basisgui.core.learning.process import Process, World
from basisgui.core.learning.settings import Learning
from basisgui.core.learning.updates import Steps, Updater, as_steps
from basisgui.core.threads import threads_for

MAX_FRAMES = 500
# About how many rows the matrices of one update have, which decides whether threads pay.
_ROWS_AT_ONCE = 200
# Estimates this many times further off than they started have diverged.
_DIVERGED = 1e6


def frame_episodes(world: World) -> Indices:
    """Return the episodes after which the weights are kept; the first is 0."""
    frames = min(world.episodes, MAX_FRAMES)
    return np.arange(frames + 1) * world.episodes // frames


def experience(learning: Learning, run: int) -> Iterator[Steps]:
    """Yield the steps from each frame to the next. They depend on the seed, not on the basis."""
    world = learning.current
    episodes = world.experience(np.random.default_rng([learning.seed, run, 0]))
    for count in np.diff(frame_episodes(world)).tolist():
        yield as_steps(list(islice(episodes, count)), world.monte_carlo)


def first_weights(learning: Learning, run: int, count: int) -> Array:
    """Return the `count` weights that a run starts from."""
    return learning.current.first_weights(count, np.random.default_rng([learning.seed, run, 1]))


def default_step(world: World, basis: Basis, features: Array) -> float:
    """Return the textbook's step size, adapted to these features and rounded to one digit."""
    step = world.textbook_step(basis)

    # Raise it for features that are seldom active, where φ(s)·φ(s′) is small on average.
    mean_overlap = float(np.mean(features.mean(axis=0) @ features.T))
    if mean_overlap != 0:
        step /= min(mean_overlap, 1.0)

    # Lower it for large features, so that no update removes more than half of an error.
    largest_squared_norm = float(np.einsum("sm,sm->s", features, features).max())
    step = min(step, 0.5 / (largest_squared_norm or 1.0))
    return float(f"{step:.1g}")


@dataclass(eq=False)
class Training:
    """One basis's learning, which can be advanced a little at a time."""

    learning: Learning
    process: Process
    basis: Basis
    # None leaves the step size to `default_step`.
    chosen_step: float | None

    def __post_init__(self) -> None:
        learning = self.learning
        process = self.process
        design = self.basis.features(process.domain)
        # Φ, of shape (states, m).
        self.features = np.ascontiguousarray(design.checked_columns(process.coordinates).T)
        self.attainable = attainable(process, self.basis)
        self.best_rmse = float(process.rmse(self.attainable.best))
        self.fixed_point_rmse = float(process.rmse(self.attainable.fixed_point))
        self._default_step = default_step(learning.current, self.basis, self.features)
        self.step_size = self.chosen_step or self._default_step
        self.episodes = frame_episodes(learning.current)

        # Each run has its own experience and its own weights.
        runs = range(learning.runs)
        self._updater = Updater(self.features, discount=process.discount, step_size=self.step_size)
        self._experience = [experience(learning, run) for run in runs]
        self._weights = np.array([first_weights(learning, run, design.count) for run in runs])

        # Per frame so far: the first run's weights, and the RMSE averaged over the runs.
        self.weights: list[Array] = []
        self.errors: list[float] = []
        # A sentence for the user, once the weights have diverged.
        self.divergence = ""
        # A cancelled job may still be in the middle of a frame when the next one comes for it.
        self._advancing = threading.Lock()
        self._record()

    @property
    def finished(self) -> bool:
        return bool(self.divergence) or len(self.errors) == len(self.episodes)

    def advance(self) -> None:
        """Learn up to the next frame."""
        with np.errstate(all="ignore"), threads_for(self.features.shape[1], _ROWS_AT_ONCE):
            for weights, stream in zip(self._weights, self._experience, strict=True):
                self._updater.update(weights, next(stream))
            self._record()

    def reach_frame(self, frame: int) -> None:
        """Learn up to a frame, unless it has been reached or the weights diverge first."""
        with self._advancing:
            while len(self.errors) <= frame and not self.finished:
                self.advance()

    def weights_at(self, frame: int) -> Array:
        """Return the first run's weights at a frame, or at the last frame that was reached."""
        return self.weights[min(frame, len(self.weights) - 1)]

    def estimate(self, frame: int) -> Array:
        """Return the first run's estimate of every state's value at a frame."""
        return self.features @ self.weights_at(frame)

    def _record(self) -> None:
        """Keep the weights and the error as the next frame, unless they have diverged."""
        errors = self.process.rmse(self._weights @ self.features.T)
        error = float(errors.sum()) / len(errors)
        if self.errors and not error < _DIVERGED * (self.errors[0] + 1):
            smaller_step = min(self._default_step, self.step_size / 10)
            self.divergence = (
                f"Diverged by episode {self.episodes[len(self.errors)]:,}: try a smaller step "
                f"size, such as {smaller_step:.1g}."
            )
            return
        self.weights.append(self._weights[0].copy())
        self.errors.append(error)
