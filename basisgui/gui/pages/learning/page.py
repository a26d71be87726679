"""The Value functions page: true values, what each basis could reach, and what it has learned."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.learning.grid_world import GridWorld
from basisgui.core.learning.training import Training
from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.card import FeatureCard
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Study, ValueEstimate
from basisgui.core.study.training import Snapshot, train
from basisgui.core.text import brief, counted, score_text
from basisgui.gui.pages.learning import worlds
from basisgui.gui.pages.learning.report import LearningReport
from basisgui.gui.pages.scales import log_scale
from basisgui.gui.pages.scene import UNDEFINED, Caption, Scene, ShownScore
from basisgui.gui.plots.pictures import (
    Key,
    Layer,
    Level,
    Line,
    Notice,
    Plot,
    PlotCell,
    PlotLayout,
    Scale,
)

ESTIMATES: dict[ValueEstimate, str] = {
    "learned": "Learned",
    "fixed_point": "TD fixed point",
    "best": "Best fit",
}
# The same, in the words of a plot's title.
_PLOT_TITLES = {"learned": "learned", "fixed_point": "TD fixed point", "best": "best fit"}
# A best fit is exact if its error is below this share of the first estimate's.
_EXACT = 1e-6
_SECONDS_PER_SCENE = 0.08
# The rows' shares of the height. The learning curves take the last row.
_GRID_HEIGHTS: tuple[float, ...] = (1.0, 1.15, 0.75)
_WALK_HEIGHTS: tuple[float, ...] = (1.2, 1.0)
_RMSE_MEANING = "Root mean squared error of the learned values against the true ones."


def with_picked_cells(study: Study, ids: list[int]) -> Study:
    """Return the study after a click or a drag on these states of the grid."""
    grid = study.prediction.learning.grid
    cells = [divmod(state, grid.columns) for state in ids]
    is_target = study.view.placing == "target"
    grid = grid.targeting(cells[0]) if is_target else grid.toggling(cells)
    return study.setting(("prediction", "learning", "grid"), grid)


def values(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    """Yield scenes of learning on its way to the episode in view, and then of that episode."""
    last_shown = time.monotonic()
    for snapshot in train(evaluator, study.prediction, study.view.episode):
        if snapshot.is_last or time.monotonic() - last_shown > _SECONDS_PER_SCENE:
            yield _scene(evaluator, study, snapshot)
            last_shown = time.monotonic()


def _scene(evaluator: Evaluator, study: Study, snapshot: Snapshot) -> Scene:
    cards = study.prediction.cards
    world = study.prediction.learning.current

    # The estimates in view, by column. Only learned values change from frame to frame.
    which = study.view.estimate
    frame = snapshot.frame if which == "learned" else 0
    estimates = {}
    for position, training in enumerate(snapshot.trainings):
        if isinstance(training, Training):
            state_values = evaluator.remember(_estimate, training, which, frame)
            estimates[position + 1] = worlds.Estimate(card=cards[position], values=state_values)

    winner = _winner(snapshot)
    captions = []
    for position, (card, training) in enumerate(zip(cards, snapshot.trainings, strict=True)):
        if isinstance(training, Failure):
            caption = Caption(card.family.title, warnings=(training.message,), scores=(UNDEFINED,))
        else:
            caption = _caption(card, training, rmse=snapshot.learned_rmse(position))
            if study.view.arrows and isinstance(world, GridWorld):
                share = world.agreement(estimates[position + 1].values, snapshot.process.values)
                agreement = f"greedy action right in {share:.0%} of cells"
                caption = replace(caption, details=(*caption.details, agreement))
        if position == winner:
            caption = replace(caption, best="Best: the least learned RMSE.")
        captions.append(caption)

    method = "gradient Monte Carlo" if world.monte_carlo else "TD(0)"
    return Scene(
        study=study,
        title=f"{world.title}: {method} after {counted(snapshot.episode, 'episode')}",
        target=Caption("True state values", terms=counted(len(snapshot.process.values), "state")),
        captions=tuple(captions),
        plots=_plots(study, snapshot, estimates),
        report=LearningReport(
            cards=cards, results=snapshot.trainings, winner=winner, frame=snapshot.frame
        ),
        episode=snapshot.episode,
        growing=not snapshot.is_last,
    )


def _estimate(training: Training, which: ValueEstimate, frame: int) -> Array:
    if which == "best":
        return training.attainable.best
    if which == "fixed_point":
        return training.attainable.fixed_point
    return training.estimate(frame)


def _winner(snapshot: Snapshot) -> int | None:
    """Return the position of the card with the least error, if there are several cards."""
    positions = range(len(snapshot.trainings))
    errors = {i: rmse for i in positions if (rmse := snapshot.learned_rmse(i)) is not None}
    if len(positions) < 2 or not errors:
        return None
    return min(errors, key=lambda i: errors[i])


def _caption(card: FeatureCard, training: Training, rmse: float | None) -> Caption:
    score = "diverged" if rmse is None else score_text(rmse)
    fixed_point = brief(training.fixed_point_rmse, digits=4)
    best = brief(training.best_rmse, digits=4)
    return Caption(
        card.family.title,
        options=tuple(card.basis.option_words()),
        details=(f"fixed point {fixed_point} · best\xa0{best}",),
        warnings=(training.divergence,) if training.divergence else (),
        order=card.basis.order_if_any,
        step_size=training.step_size,
        terms=counted(training.features.shape[1], "term"),
        scores=(ShownScore(title="RMSE", text=score, meaning=_RMSE_MEANING),),
    )


def _plots(study: Study, snapshot: Snapshot, estimates: dict[int, worlds.Estimate]) -> PlotLayout:
    """Return the pictures of the values, above the learning curves."""
    learning = study.prediction.learning
    world = learning.current
    view = study.view
    title = _PLOT_TITLES[view.estimate]
    if view.estimate == "learned" and learning.runs > 1:
        title += ", first run"
    if isinstance(world, GridWorld):
        cells = worlds.grid_cells(world, snapshot.process, estimates, view, title)
        heights = _GRID_HEIGHTS
    else:
        cells = worlds.walk_cells(snapshot.process, estimates, view, title)
        heights = _WALK_HEIGHTS

    last_row = len(heights) - 1
    for column in range(1, len(study.prediction.cards) + 1):
        if column not in estimates:
            cells.append(PlotCell(Notice("No fit"), row=0, column=column, rows=last_row))
    cells.append(PlotCell(_learning_curves(study, snapshot), row=last_row, column="all"))
    probe = partial(worlds.probe, world, snapshot.process, list(estimates.values()))
    return PlotLayout(cells=tuple(cells), heights=heights, probe=probe)


def _learning_curves(study: Study, snapshot: Snapshot) -> Plot | Notice:
    layers: list[Layer] = []
    # The errors that the scale must hold.
    extent = []
    for card, training in zip(study.prediction.cards, snapshot.trainings, strict=True):
        if isinstance(training, Failure):
            continue
        errors = np.array(training.errors[: snapshot.frame + 1])
        episodes = training.episodes[: len(errors)].astype(float)
        layers.append(Line(episodes, errors, ink=card.colour, width=1.4))
        layers.append(Level(training.fixed_point_rmse, ink=card.colour, dash="dashed"))
        layers.append(Level(training.best_rmse, ink=card.colour, dash="dotted"))
        extent += [errors[0], errors.min()]
        # An exact best fit lies at round-off, so far below the curves that it is left out.
        if training.best_rmse > _EXACT * errors[0]:
            extent.append(training.best_rmse)
    if not layers:
        return Notice("")

    learning = study.prediction.learning
    title = "RMSE against episode"
    if learning.runs > 1:
        title += f", mean of {learning.runs} runs"
    return Plot(
        x=Scale("episode", low=0, high=learning.current.episodes, kind="whole"),
        y=log_scale("", np.array(extent)),
        layers=tuple(layers),
        title=title,
        keys=(
            Key("learned", ink="muted"),
            Key("TD fixed point", ink="muted", style="dashed"),
            Key("best fit", ink="muted", style="dotted"),
        ),
        axis_labels="ticks",
    )
