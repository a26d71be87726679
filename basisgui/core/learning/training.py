"""Learns a world's values with one basis, keeping the weights and the error along the way."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.basis import Basis
from basisgui.core.learning.process import Process, World
from basisgui.core.learning.reach import Attainable, reach
from basisgui.core.learning.settings import Learning
from basisgui.core.learning.updates import Steps, Updater, as_steps
from basisgui.core.threads import threads_for

MAX_FRAMES = 500
_ROWS_AT_ONCE = 200
# Estimates this many times further off than they started have diverged.
_DIVERGED = 1e6


def frame_episodes(world: World) -> Indices:
    """The episodes after which the weights are kept; the first is 0."""
    frames = min(world.episodes, MAX_FRAMES)
    return np.arange(frames + 1) * world.episodes // frames


def experience(learning: Learning, run: int) -> Iterator[Steps]:
    """The steps between one frame and the next. They depend on the seed, never on the basis."""
    world = learning.current
    episodes = world.experience(np.random.default_rng([learning.seed, run, 0]))
    for count in np.diff(frame_episodes(world)).tolist():
        yield as_steps(list(islice(episodes, count)), world.monte_carlo)


def first_weights(learning: Learning, run: int, count: int) -> Array:
    return learning.current.first_weights(count, np.random.default_rng([learning.seed, run, 1]))


def default_step(world: World, basis: Basis, features: Array) -> float:
    """The textbook's, raised for features that are seldom active and lowered for large ones."""
    activity = float(np.mean(features.mean(axis=0) @ features.T))
    largest = float(np.einsum("sm,sm->s", features, features).max())
    step = world.textbook_step(basis) / (min(activity, 1.0) or 1.0)
    return float(f"{min(step, 0.5 / (largest or 1.0)):.1g}")


@dataclass(eq=False)
class Training:
    """One basis's learning, which can be advanced a little at a time."""

    learning: Learning
    process: Process
    basis: Basis
    chosen_step: float | None

    def __post_init__(self) -> None:
        learning, process = self.learning, self.process
        design = self.basis.features(process.domain)
        self.features = np.ascontiguousarray(design.checked_columns(process.coordinates).T)
        self.reach: Attainable = reach(process, self.basis)
        self.best_rmse = float(process.rmse(self.reach.best))
        self.fixed_point_rmse = float(process.rmse(self.reach.fixed_point))
        self.step_size = self.chosen_step or default_step(
            learning.current, self.basis, self.features
        )
        self.episodes = frame_episodes(learning.current)
        runs = range(learning.runs)
        self._updater = Updater(self.features, process.discount, self.step_size)
        self._experience = [experience(learning, run) for run in runs]
        self._weights = np.array([first_weights(learning, run, design.count) for run in runs])
        # Per frame so far: the first run's weights, and the RMSE averaged over the runs.
        self.weights: list[Array] = []
        self.errors: list[float] = []
        self.problem = ""
        # A cancelled job may still be in the middle of a frame when the next one comes for it.
        self._advancing = threading.Lock()
        self._record()

    @property
    def finished(self) -> bool:
        return bool(self.problem) or len(self.errors) == len(self.episodes)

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
        """The first run's, at a frame or at the last that was reached."""
        return self.weights[min(frame, len(self.weights) - 1)]

    def estimate(self, frame: int) -> Array:
        return self.features @ self.weights_at(frame)

    def _record(self) -> None:
        error = float(self.process.rmse(self._weights @ self.features.T).sum()) / len(self._weights)
        if self.errors and not error < _DIVERGED * (self.errors[0] + 1):
            usual = default_step(self.learning.current, self.basis, self.features)
            self.problem = (
                f"Diverged by episode {self.episodes[len(self.errors)]:,}: try a smaller step "
                f"size, such as {min(usual, self.step_size / 10):.1g}."
            )
            return
        self.weights.append(self._weights[0].copy())
        self.errors.append(error)
