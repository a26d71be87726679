"""The Value functions page: true values, what each basis could reach, and what it has learned."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from basisgui.core.learning.learner import Curve
from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.control import Control
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.learning import LearningExperiment
from basisgui.core.study.prediction import Prediction
from basisgui.core.study.study import Study
from basisgui.core.study.training import Snapshot, study_step_sizes, train
from basisgui.core.text import counted
from basisgui.gui.pages.learning.control import control_parts
from basisgui.gui.pages.learning.curves import learning_curves, step_size_curves, with_picked_step
from basisgui.gui.pages.learning.parts import Parts
from basisgui.gui.pages.learning.prediction import prediction_parts
from basisgui.gui.pages.scene import UNDEFINED, Caption, Scene
from basisgui.gui.plots.layout import PlotCell
from basisgui.gui.plots.pictures import Notice, Plot

_PARTS: dict[type[LearningExperiment], Callable[[Evaluator, Study, Snapshot[Any]], Parts]] = {
    Prediction: prediction_parts,
    Control: control_parts,
}
# While curves grow, a scene is shown after this long, or after so many times the last one's cost.
_SECONDS_PER_SCENE = 0.08
_WORK_PER_SCENE = 6


def with_picked_points(study: Study, ids: list[int]) -> Study:
    """Return the study after a click on the step-size study, or on these states of the grid."""
    if ids[0] < 0:
        return study.with_experiment(with_picked_step(study.learning_experiment, ids[0]))
    grid = study.prediction.learning.grid
    cells = [divmod(state, grid.columns) for state in ids]
    is_target = study.view.placing == "target"
    grid = grid.targeting(cells[-1]) if is_target else grid.toggling(cells)
    return study.setting(("prediction", "learning", "grid"), grid)


def values(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    """Yield scenes of learning on its way to the episode in view, and then of that episode."""
    experiment = study.learning_experiment
    studies: dict[int, Curve] = {}
    if study.view.step_sizes:
        studies = dict(study_step_sizes(evaluator, experiment))

    next_due = time.monotonic() + _SECONDS_PER_SCENE
    for snapshot in train(evaluator, experiment, study.view.episode):
        now = time.monotonic()
        if snapshot.is_last or now > next_due:
            yield _scene(evaluator, study, snapshot, studies)
            cost = time.monotonic() - now
            next_due = now + max(_SECONDS_PER_SCENE, _WORK_PER_SCENE * cost)


def _scene(
    evaluator: Evaluator, study: Study, snapshot: Snapshot[Any], studies: dict[int, Curve]
) -> Scene:
    experiment = study.learning_experiment
    learning = experiment.learning
    parts = _PARTS[type(experiment)](evaluator, study, snapshot)

    # A card that has no pictures gets a notice in their place.
    cells = list(parts.plots.cells)
    last_row = len(parts.plots.heights) - 1
    for position in range(len(experiment.cards)):
        if not any(cell.column == position + 1 for cell in cells):
            notice = Notice("Diverged" if position in snapshot.learners else "No fit")
            cells.append(PlotCell(notice, row=0, column=position + 1, rows=last_row))
    curves = _curves(experiment, snapshot, parts, studies)
    cells.append(PlotCell(curves, row=last_row, column="all"))

    episodes = counted(snapshot.episode, "episode")
    return Scene(
        study=study,
        title=f"{learning.title}: {learning.method_title} after {episodes}",
        target=parts.target,
        captions=tuple(
            _caption(experiment, snapshot, parts, i) for i in range(len(experiment.cards))
        ),
        plots=replace(parts.plots, cells=tuple(cells)),
        report=parts.report,
        episode=snapshot.episode,
        growing=not snapshot.is_last,
        hint="Click or drag over the true values to edit the grid."
        if study.world == "grid"
        else "",
    )


def _caption(
    experiment: LearningExperiment, snapshot: Snapshot[Any], parts: Parts, position: int
) -> Caption:
    basis = experiment.cards[position].basis
    learner = snapshot.trainings[position]
    if isinstance(learner, Failure):
        return Caption(basis.title, warnings=(learner.message,), scores=(UNDEFINED,))
    warning = learner.warning(snapshot.frame)
    return replace(
        parts.captions[position],
        title=basis.title,
        options=tuple(basis.option_words()),
        warnings=(warning,) if warning else (),
        order=basis.order_if_any,
        step_size=learner.step_size,
        terms=counted(learner.design.count, "term"),
        best=parts.best if position == snapshot.winner else "",
    )


def _curves(
    experiment: LearningExperiment, snapshot: Snapshot[Any], parts: Parts, studies: dict[int, Curve]
) -> Plot | Notice:
    learners = snapshot.learners
    if not learners:
        return Notice("")
    if studies:
        in_use = {position: learner.step_size for position, learner in learners.items()}
        return step_size_curves(experiment, studies, in_use, score=parts.score)
    curves = {position: learner.curve(snapshot.frame) for position, learner in learners.items()}
    return learning_curves(experiment, curves, parts.limits, score=parts.score)
