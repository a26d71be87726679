"""Runs an experiment in prediction: every card learns from the same experience, side by side."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from basisgui.core.bases.basis import Basis
from basisgui.core.errors import InputError
from basisgui.core.learning.process import Process
from basisgui.core.learning.settings import Learning
from basisgui.core.learning.training import Training, frame_episodes
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.prediction import Prediction


@dataclass(frozen=True, eq=False)
class Snapshot:
    """How far learning has come."""

    process: Process
    # One for each card. They go on learning, and keep what they had learned at each frame.
    trainings: list[Training | Failure]
    frame: int
    episode: int
    is_last: bool

    def learned_rmse(self, position: int) -> float | None:
        """A card's error at this frame; None if it has no features, or has diverged."""
        training = self.trainings[position]
        if isinstance(training, Failure) or self.frame >= len(training.errors):
            return None
        return training.errors[self.frame]


def train(
    evaluator: Evaluator, prediction: Prediction, episode: int | None = None
) -> Iterator[Snapshot]:
    """A snapshot for each frame up to an episode, or to the end. None is learned twice."""
    learning = prediction.learning
    process = evaluator.remember(type(learning.current).process, learning.current)
    trainings = [
        evaluator.remember(_start, learning, process, card.basis, card.step_size)
        for card in steps(prediction.cards)
    ]
    episodes = frame_episodes(learning.current)
    wanted = episodes[-1] if episode is None else episode
    last = int(np.searchsorted(episodes, wanted, side="right")) - 1
    for frame in steps(range(last + 1)):
        for training in trainings:
            if isinstance(training, Training):
                training.reach_frame(frame)
        yield Snapshot(
            process=process,
            trainings=trainings,
            frame=frame,
            episode=int(episodes[frame]),
            is_last=frame == last,
        )


def _start(
    learning: Learning, process: Process, basis: Basis, step_size: float | None
) -> Training | Failure:
    try:
        return Training(learning, process, basis, step_size)
    except InputError as error:
        return Failure(str(error))
