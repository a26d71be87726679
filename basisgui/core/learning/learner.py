"""What the learning of one basis offers in every world: a curve, and a study of step sizes."""

import math
import threading
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.basis import Basis
from basisgui.core.data.domain import Domain
from basisgui.core.errors import InputError

MAX_FRAMES = 500
# A study of step sizes takes no more runs than this.
STUDY_RUNS = 10
# The spread of a score covers the runs between these percentiles.
_SPREAD = (10, 90)


class Curve(NamedTuple):
    """A score against episodes or step sizes."""

    x: Array
    # Of shape (len(x), runs); NaN where learning diverged.
    scores: Array

    @property
    def mean(self) -> Array:
        return self.scores.mean(axis=1)

    @property
    def spread(self) -> Array:
        """The 10th and the 90th percentile of the runs, of shape (2, len(x))."""
        return np.percentile(self.scores, _SPREAD, axis=1).reshape(2, -1)


def frame_episodes(episodes: int, most: int = MAX_FRAMES) -> Indices:
    """Return the episodes after which the weights are kept; the first is 0."""
    frames = min(episodes, most)
    return np.arange(frames + 1) * episodes // frames


def one_digit(step_size: float) -> float:
    return float(f"{step_size:.1g}")


def round_step_sizes(low: float, high: float) -> list[float]:
    """Return the numbers of the series …, 0.1, 0.2, 0.5, 1, … from `low` to `high`."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    series = [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)]
    return [step_size for step_size in series if low <= step_size <= high]


class Learner(ABC):
    """One basis's learning, which is advanced a frame at a time and keeps what it had at each."""

    # What its curves measure.
    score_name: ClassVar[str]

    step_size: float
    # The error of the basis's best fit to the true values.
    best_rmse: float
    # The first run's weights at each frame so far.
    weights: list[Array]

    def __init__(self, basis: Basis, domain: Domain, episodes: int) -> None:
        self.basis = basis
        self.domain = domain
        self.design = basis.features(domain)
        self.episodes = frame_episodes(episodes)
        # A cancelled job may still be in the middle of a frame when the next one comes for it.
        self._advancing = threading.Lock()

    def weights_at(self, frame: int) -> Array:
        """Return the first run's weights at a frame, or as they were when it was given up."""
        if self.has_diverged(frame):
            raise InputError(self.warning(frame))
        return self.weights[min(frame, len(self.weights) - 1)]

    def weight_labels(self) -> tuple[list[str], str]:
        """Return the name of each weight, and the definition of any scaled inputs in those."""
        return self.basis.feature_labels(self.domain)

    @abstractmethod
    def reach_frame(self, frame: int) -> None:
        """Learn up to a frame, unless it has been reached or learning is given up first."""

    @abstractmethod
    def curve(self, frame: int) -> Curve:
        """Return the learning curve up to a frame."""

    @abstractmethod
    def score(self, frame: int) -> float | None:
        """Return how well it does at a frame, where less is better; None if it was given up."""

    @abstractmethod
    def warning(self, frame: int) -> str:
        """Return a sentence on what has gone wrong by a frame, if anything has."""

    @abstractmethod
    def has_diverged(self, frame: int) -> bool:
        """Return whether the first run's weights are lost by a frame."""

    @abstractmethod
    def step_size_study(self) -> Curve:
        """Return the mean score of the early episodes, against the step size."""
