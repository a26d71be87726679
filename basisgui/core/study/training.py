"""Runs an experiment in learning: every card learns, side by side, a frame at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from basisgui.core.errors import InputError
from basisgui.core.learning.learner import Curve, Learner, frame_episodes
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.learning import LearningExperiment

AnyLearner = TypeVar("AnyLearner", bound=Learner)


@dataclass(frozen=True, eq=False)
class Snapshot(Generic[AnyLearner]):
    """How far learning has come."""

    # One for each card. They go on learning, and keep what they had learned at each frame.
    trainings: list[AnyLearner | Failure]
    frame: int
    episode: int
    is_last: bool

    @property
    def learners(self) -> dict[int, AnyLearner]:
        """Those that could start, by the position of their card."""
        pairs = enumerate(self.trainings)
        return {position: each for position, each in pairs if not isinstance(each, Failure)}

    @property
    def winner(self) -> int | None:
        """The position of the card with the least score, if there are several cards."""
        scores = [(each.score(self.frame), position) for position, each in self.learners.items()]
        ranked = sorted((score, position) for score, position in scores if score is not None)
        if len(self.trainings) < 2 or not ranked:
            return None
        return ranked[0][1]


def train(
    evaluator: Evaluator, experiment: LearningExperiment, episode: int | None = None
) -> Iterator[Snapshot[Any]]:
    """Yield a snapshot for each frame up to an episode, or to the end. None is learned twice."""
    learning = experiment.learning
    trainings = [
        evaluator.remember(_start, type(experiment).learner, learning, card.basis, card.step_size)
        for card in steps(experiment.cards)
    ]
    episodes = frame_episodes(learning.episodes)
    wanted = episodes[-1] if episode is None else episode
    last = int(np.searchsorted(episodes, wanted, side="right")) - 1
    for frame in steps(range(last + 1)):
        snapshot = Snapshot[Learner](
            trainings=trainings, frame=frame, episode=int(episodes[frame]), is_last=frame == last
        )
        for learner in snapshot.learners.values():
            learner.reach_frame(frame)
        yield snapshot


def study_step_sizes(
    evaluator: Evaluator, experiment: LearningExperiment
) -> Iterator[tuple[int, Curve]]:
    """Yield the position of each card that can learn, and its early score against step size."""
    start = type(experiment).learner
    for position, card in steps(list(enumerate(experiment.cards))):
        learner = evaluator.remember(_start, start, experiment.learning, card.basis, None)
        if isinstance(learner, Learner):
            yield position, evaluator.remember(learner.step_size_study)


def _start(learner: Callable[..., Learner], *arguments: Any) -> Learner | Failure:
    try:
        return learner(*arguments)
    except InputError as error:
        return Failure(str(error))
