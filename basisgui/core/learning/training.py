"""Learns a world's values with one basis, keeping the weights and the error along the way."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.learning.attainable import attainable
from basisgui.core.learning.learner import (
    STUDY_RUNS,
    Curve,
    Learner,
    frame_episodes,
    one_digit,
    round_step_sizes,
)
from basisgui.core.learning.process import Process, World
from basisgui.core.learning.settings import Learning
from basisgui.core.learning.updates import Steps, Updater, as_steps
from basisgui.core.progress import steps
from basisgui.core.threads import threads_for

# About how many rows the matrices of one update have, which decides whether threads pay.
_ROWS_AT_ONCE = 200
# Estimates this many times further off than they started have diverged.
_DIVERGED = 1e6
# A study of step sizes measures the error after each of so many parts of the early episodes.
_STUDY_FRAMES = 20


@lru_cache(maxsize=4)
def process_of(world: World) -> Process:
    """Return the world under its policy, the same object for every basis."""
    return world.process()


def experience(learning: Learning, run: int, counts: list[int]) -> Iterator[Steps]:
    """Yield the steps of each count of episodes. They depend on the seed, not on the basis."""
    world = learning.current
    episodes = world.experience(np.random.default_rng([learning.seed, run, 0]))
    for count in counts:
        yield as_steps(list(islice(episodes, count)), world.monte_carlo)


def first_weights(learning: Learning, run: int, count: int) -> Array:
    """Return the `count` weights that a run starts from."""
    return learning.current.first_weights(count, np.random.default_rng([learning.seed, run, 1]))


class Training(Learner):
    """A step size of None is left to `_default_step`."""

    score_name = "RMSE"

    def __init__(self, learning: Learning, basis: Basis, step_size: float | None) -> None:
        self.learning = learning
        self.process = process = process_of(learning.current)
        super().__init__(basis, process.domain, learning.episodes)
        # Φ, of shape (states, m).
        self.features = np.ascontiguousarray(self.design.checked_columns(process.coordinates).T)
        self.attainable = attainable(process, basis, learning.td_lambda)
        self.best_rmse = float(process.rmse(self.attainable.best))
        self.fixed_point_rmse = float(process.rmse(self.attainable.fixed_point))
        self.step_size = step_size or self._default_step()

        # Each run has its own experience and its own weights.
        runs = range(learning.runs)
        counts = np.diff(self.episodes).tolist()
        self._updater = self._updater_for(self.step_size)
        self._experience = [experience(learning, run, counts) for run in runs]
        self._weights = np.array([first_weights(learning, run, self.design.count) for run in runs])

        # Per frame so far: the first run's weights, and each run's RMSE.
        self.weights = []
        self.errors: list[Array] = []
        self._is_stopped = False
        self._record()

    def reach_frame(self, frame: int) -> None:
        with self._advancing:
            while len(self.errors) <= frame and not self._is_stopped:
                with np.errstate(all="ignore"), threads_for(self.design.count, _ROWS_AT_ONCE):
                    for weights, stream in zip(self._weights, self._experience, strict=True):
                        self._updater.update(weights, next(stream))
                    self._record()

    def curve(self, frame: int) -> Curve:
        errors = np.array(self.errors[: frame + 1])
        return Curve(x=self.episodes[: len(errors)].astype(float), scores=errors)

    def score(self, frame: int) -> float | None:
        if self.has_diverged(frame):
            return None
        return float(self.errors[frame].mean())

    def warning(self, frame: int) -> str:
        if not self.has_diverged(frame):
            return ""
        smaller_step = min(self._default_step(), self.step_size / 10)
        return (
            f"Diverged by episode {self.episodes[len(self.errors)]:,}: try a smaller step "
            f"size, such as {smaller_step:.1g}."
        )

    def has_diverged(self, frame: int) -> bool:
        return frame >= len(self.errors)

    def estimate(self, frame: int) -> Array:
        """Return the first run's estimate of every state's value at a frame."""
        return self.features @ self.weights_at(frame)

    def step_size_study(self) -> Curve:
        learning = self.learning
        step_sizes = round_step_sizes(self._default_step() / 5, 8 * self._safe_step())
        counts = np.diff(frame_episodes(learning.early_episodes, _STUDY_FRAMES)).tolist()
        scores = np.empty((len(step_sizes), min(learning.runs, STUDY_RUNS)))
        for run in steps(range(scores.shape[1])):
            parts = list(experience(learning, run, counts))
            for index in steps(range(len(step_sizes))):
                scores[index, run] = self._mean_error(step_sizes[index], run, parts)
        return Curve(x=np.array(step_sizes), scores=scores)

    def _mean_error(self, step_size: float, run: int, parts: list[Steps]) -> float:
        """Return the mean of a run's errors after each part, or NaN if it diverges."""
        updater = self._updater_for(step_size)
        weights = first_weights(self.learning, run, self.design.count)
        errors = []
        with np.errstate(all="ignore"), threads_for(self.design.count, _ROWS_AT_ONCE):
            for part in steps(parts):
                updater.update(weights, part)
                errors.append(self.process.rmse(self.features @ weights))
                if self._is_divergent(errors[-1]):
                    return np.nan
        return float(np.mean(errors))

    def _default_step(self) -> float:
        """Return the textbook's step size, adapted to these features and rounded to one digit."""
        step = self.learning.current.textbook_step(self.basis, self.learning.td_lambda)

        # Raise it for features that are seldom active, where φ(s)·φ(s′) is small on average.
        mean_overlap = float(np.mean(self.features.mean(axis=0) @ self.features.T))
        if mean_overlap != 0:
            step /= min(mean_overlap, 1.0)
        return one_digit(min(step, self._safe_step()))

    def _safe_step(self) -> float:
        """Return the step size at which no update removes more than half of an error."""
        largest_squared_norm = float(np.einsum("sm,sm->s", self.features, self.features).max())
        # A trace adds up the features of about 1/(1 − γλ) steps.
        decay = self.process.discount * self.learning.td_lambda
        share = max(1 - decay, 1 / self.learning.current.steps_per_episode)
        return 0.5 * share / (largest_squared_norm or 1.0)

    def _updater_for(self, step_size: float) -> Updater:
        return Updater(
            self.features,
            discount=self.process.discount,
            step_size=step_size,
            trace_decay=self.learning.td_lambda,
        )

    def _is_divergent(self, errors: Array) -> bool:
        return not errors.mean() < _DIVERGED * (self.errors[0].mean() + 1)

    def _record(self) -> None:
        """Keep the weights and the errors as the next frame, unless they have diverged."""
        errors = self.process.rmse(self._weights @ self.features.T)
        if self.errors and self._is_divergent(errors):
            self._is_stopped = True
        else:
            self.weights.append(self._weights[0].copy())
            self.errors.append(errors)
