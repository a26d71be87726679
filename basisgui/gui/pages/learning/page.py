"""The Value functions page: true values, what each basis could reach, and what it has learned."""

import time
from collections.abc import Iterator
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
_SECONDS_PER_SCENE = 0.08
# The shares of the height, of which the learning curves take the last.
_GRID_HEIGHTS: tuple[float, ...] = (1.15, 1.0, 0.9)
_WALK_HEIGHTS: tuple[float, ...] = (1.2, 1.0)
_RMSE_MEANING = "Root mean squared error of the learned values against the true ones."


def with_picked_cells(study: Study, ids: list[int]) -> Study:
    grid = study.prediction.learning.grid
    cells = [divmod(state, grid.columns) for state in ids]
    grid = grid.targeting(cells[0]) if study.view.placing == "target" else grid.toggling(cells)
    return study.setting(("prediction", "learning", "grid"), grid)


def values(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    """Scenes of learning on its way to the episode in view, and then of that episode."""
    shown = time.monotonic()
    for snapshot in train(evaluator, study.prediction, study.view.episode):
        if snapshot.is_last or time.monotonic() - shown > _SECONDS_PER_SCENE:
            yield _scene(evaluator, study, snapshot)
            shown = time.monotonic()


def _scene(evaluator: Evaluator, study: Study, snapshot: Snapshot) -> Scene:
    cards, view = study.prediction.cards, study.view
    learning = study.prediction.learning
    world, process, frame = learning.current, snapshot.process, snapshot.frame
    pairs = list(zip(cards, snapshot.trainings, strict=True))
    live = {c: (card, t) for c, (card, t) in enumerate(pairs, start=1) if isinstance(t, Training)}

    # Only learned values change from frame to frame.
    shown_frame = frame if view.estimate == "learned" else 0
    estimates = {
        column: worlds.Estimate(card, evaluator.remember(_estimate, t, view.estimate, shown_frame))
        for column, (card, t) in live.items()
    }
    title = ESTIMATES[view.estimate].lower().replace("td", "TD")
    if view.estimate == "learned" and learning.runs > 1:
        title += ", first run"
    if isinstance(world, GridWorld):
        cells, heights = worlds.grid_cells(world, process, estimates, view, title), _GRID_HEIGHTS
    else:
        cells, heights = worlds.walk_cells(process, estimates, view, title), _WALK_HEIGHTS
    bottom = len(heights) - 1
    for column in range(1, len(cards) + 1):
        if column not in live:
            cells.append(PlotCell(Notice("No fit"), row=0, column=column, rows=bottom))
    curves = _learning_curves(study, list(live.values()), frame)
    cells.append(PlotCell(curves, row=bottom, column="all"))

    errors = [snapshot.learned_rmse(position) for position in range(len(cards))]
    scored = [(error, position) for position, error in enumerate(errors) if error is not None]
    winner = min(scored)[1] if scored and len(cards) > 1 else None
    captions = []
    for position, (card, training) in enumerate(pairs):
        agreement = []
        if view.arrows and isinstance(world, GridWorld) and position + 1 in live:
            share = world.agreement(estimates[position + 1].values, process.values)
            agreement.append(f"greedy action right in {share:.0%} of cells")
        captions.append(_caption(card, training, errors[position], position == winner, agreement))

    method = "gradient Monte Carlo" if world.monte_carlo else "TD(0)"
    probe = partial(worlds.probe, world, process, list(estimates.values()))
    return Scene(
        study=study,
        title=f"{world.title}: {method} after {counted(snapshot.episode, 'episode')}",
        target=Caption("True state values", terms=counted(len(process.values), "state")),
        captions=tuple(captions),
        plots=PlotLayout(tuple(cells), heights, probe),
        report=LearningReport(cards=cards, results=snapshot.trainings, winner=winner, frame=frame),
        episode=snapshot.episode,
        growing=not snapshot.is_last,
    )


def _estimate(training: Training, which: ValueEstimate, frame: int) -> Array:
    return training.estimate(frame) if which == "learned" else getattr(training.attainable, which)


def _caption(
    card: FeatureCard,
    training: Training | Failure,
    error: float | None,
    best: bool,
    more: list[str],
) -> Caption:
    if isinstance(training, Failure):
        return Caption(card.family.title, warnings=(training.message,), scores=(UNDEFINED,))
    score = "diverged" if error is None else score_text(error)
    floors = (
        f"fixed point {brief(training.fixed_point_rmse, 4)} · "
        f"best\xa0{brief(training.best_rmse, 4)}"
    )
    return Caption(
        card.family.title,
        options=tuple(card.basis.option_words()),
        details=(floors, *more),
        warnings=(training.divergence,) if training.divergence else (),
        order=card.basis.order_if_any,
        step_size=training.step_size,
        terms=counted(training.features.shape[1], "term"),
        scores=(ShownScore("RMSE", score, _RMSE_MEANING),),
        best="Best: the least learned RMSE." if best else "",
    )


def _learning_curves(
    study: Study, live: list[tuple[FeatureCard, Training]], frame: int
) -> Plot | Notice:
    if not live:
        return Notice("")
    layers: list[Layer] = []
    extent = []
    for card, training in live:
        errors = np.array(training.errors[: frame + 1])
        layers.append(
            Line(training.episodes[: len(errors)].astype(float), errors, card.colour, 1.4)
        )
        layers.append(Level(training.fixed_point_rmse, card.colour, "dashed"))
        layers.append(Level(training.best_rmse, card.colour, "dotted"))
        # A basis that can be exact has a floor at round-off, far below any curve.
        floor = training.best_rmse if training.best_rmse > 1e-6 * errors[0] else errors.min()
        extent += [errors[0], errors.min(), floor]
    keys = (
        Key("learned", "muted"),
        Key("TD fixed point", "muted", "dashed"),
        Key("best fit", "muted", "dotted"),
    )
    runs = study.prediction.learning.runs
    across = Scale("episode", 0, study.prediction.learning.current.episodes, "whole")
    return Plot(
        across,
        log_scale("", np.array(extent)),
        tuple(layers),
        "RMSE against episode" + (f", mean of {runs} runs" if runs > 1 else ""),
        keys,
        axis_labels="ticks",
    )
