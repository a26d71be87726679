"""The page's parts for the grid world and the random walk."""

from contextlib import suppress
from functools import partial

from basisgui.core.arrays import Array
from basisgui.core.errors import InputError
from basisgui.core.learning.grid_world import GridWorld
from basisgui.core.learning.training import Training, process_of
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Study, ValueEstimate
from basisgui.core.study.training import Snapshot
from basisgui.core.text import brief, counted, four_digits
from basisgui.gui.pages.learning import worlds
from basisgui.gui.pages.learning.curves import Limits
from basisgui.gui.pages.learning.parts import (
    Parts,
    estimate_in_view,
    estimate_title,
    has_fixed_point,
)
from basisgui.gui.pages.learning.report import PredictionReport
from basisgui.gui.pages.scene import Caption, ShownScore
from basisgui.gui.plots.layers import Level
from basisgui.gui.plots.layout import PlotLayout
from basisgui.gui.plots.pictures import Key

# A best fit is exact if its error is below this share of the first estimate's.
_EXACT = 1e-6
# The rows' shares of the height. The learning curves take the last row.
_GRID_HEIGHTS: tuple[float, ...] = (1.0, 1.15, 0.75)
_WALK_HEIGHTS: tuple[float, ...] = (1.2, 1.0)
_RMSE_MEANING = "Root mean squared error of the learned values against the true ones."


def prediction_parts(evaluator: Evaluator, study: Study, snapshot: Snapshot[Training]) -> Parts:
    cards = study.prediction.cards
    world = study.prediction.learning.current
    process = process_of(world)

    # The estimates in view, by column. Only learned values change from frame to frame.
    which = estimate_in_view(study)
    frame = snapshot.frame if which == "learned" else 0
    estimates = {}
    for position, training in snapshot.learners.items():
        # Weights that have diverged give no estimate.
        with suppress(InputError):
            state_values = evaluator.remember(_estimate, training, which, frame)
            estimates[position + 1] = worlds.Estimate(card=cards[position], values=state_values)

    captions = {}
    for position, training in snapshot.learners.items():
        details = [_attainable_text(study, training)]
        if study.view.arrows and isinstance(world, GridWorld) and position + 1 in estimates:
            share = world.agreement(estimates[position + 1].values, process.values)
            details.append(f"greedy action right in {share:.0%} of cells")
        rmse = training.score(snapshot.frame)
        text = "diverged" if rmse is None else four_digits(rmse)
        score = ShownScore(title="RMSE", text=text, meaning=_RMSE_MEANING)
        captions[position] = Caption("", details=tuple(details), scores=(score,))

    title = estimate_title(study)
    if isinstance(world, GridWorld):
        cells = worlds.grid_cells(world, process, estimates, study.view, title)
        heights = _GRID_HEIGHTS
    else:
        cells = worlds.walk_cells(process, estimates, study.view, title)
        heights = _WALK_HEIGHTS
    probe = partial(worlds.probe, world, process, list(estimates.values()))
    return Parts(
        target=Caption("True state values", terms=counted(len(process.values), "state")),
        captions=captions,
        best="Best: the least learned RMSE.",
        plots=PlotLayout(cells=tuple(cells), heights=heights, probe=probe),
        score="RMSE",
        limits=_limits(study, snapshot),
        report=PredictionReport(
            cards=cards, results=snapshot.trainings, winner=snapshot.winner, frame=snapshot.frame
        ),
    )


def _estimate(training: Training, which: ValueEstimate, frame: int) -> Array:
    if which == "best":
        return training.attainable.best
    if which == "fixed_point":
        return training.attainable.fixed_point
    return training.estimate(frame)


def _attainable_text(study: Study, training: Training) -> str:
    text = f"best-fit RMSE {brief(training.best_rmse)}"
    if has_fixed_point(study):
        text += f" · fixed\xa0point\xa0{brief(training.fixed_point_rmse)}"
    return text


def _limits(study: Study, snapshot: Snapshot[Training]) -> Limits:
    limits = Limits(levels=[], keys=[Key("learned", ink="muted")], in_view=[])
    if has_fixed_point(study):
        limits.keys.append(Key("TD fixed point", ink="muted", style="dashed"))
    limits.keys.append(Key("best fit", ink="muted", style="dotted"))

    for position, training in snapshot.learners.items():
        ink = study.prediction.cards[position].colour
        if has_fixed_point(study):
            limits.levels.append(Level(training.fixed_point_rmse, ink=ink, dash="dashed"))
        limits.levels.append(Level(training.best_rmse, ink=ink, dash="dotted"))
        # An exact best fit lies at round-off, so far below the curves that it is left out.
        if training.best_rmse > _EXACT * training.errors[0].mean():
            limits.in_view.append(training.best_rmse)
    return limits
