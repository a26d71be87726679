"""The Value functions page: true values, what each basis could reach, and what it has learned."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.errors import InputError
from basisgui.core.learning.grid_world import GridWorld
from basisgui.core.learning.process import Process
from basisgui.core.learning.settings import Learning
from basisgui.core.learning.training import Training, frame_episodes
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.card import Card
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Estimate, Study
from basisgui.core.text import brief, counted, score_text
from basisgui.gui.pages.learning import worlds
from basisgui.gui.pages.reports import LearningReport
from basisgui.gui.pages.scales import log_scale
from basisgui.gui.pages.scene import Caption, Scene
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

ESTIMATES: dict[Estimate, str] = {
    "learned": "Learned",
    "fixed_point": "TD fixed point",
    "best": "Best fit",
}
_SECONDS_PER_SCENE = 0.08


def with_picked_cells(study: Study, ids: list[int]) -> Study:
    grid = study.learning.grid
    cells = [divmod(state, grid.columns) for state in ids]
    grid = grid.targeting(cells[0]) if study.view.placing == "target" else grid.toggling(cells)
    return study.setting(("learning", "grid"), grid)


def values(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    """Learns up to the episode in view, showing how far it has come on the way."""
    learning = study.learning
    process = evaluator.remember(type(learning.current).process, learning.current)
    trainings = [
        evaluator.remember(_training, learning, process, card.basis, card.step_size)
        for card in steps(study.cards)
    ]
    episodes = frame_episodes(learning.current)
    wanted = episodes[-1] if study.view.episode is None else study.view.episode
    last = int(np.searchsorted(episodes, wanted, side="right")) - 1
    shown = time.monotonic()
    for frame in steps(range(1, last + 1)):
        for training in trainings:
            if (
                isinstance(training, Training)
                and len(training.errors) <= frame
                and not training.problem
            ):
                training.advance()
        if frame < last and time.monotonic() - shown > _SECONDS_PER_SCENE:
            yield _scene(evaluator, study, process, trainings, frame, growing=True)
            shown = time.monotonic()
    yield _scene(evaluator, study, process, trainings, last, growing=False)


def _training(
    learning: Learning, process: Process, basis: Basis, step_size: float | None
) -> Training | Failure:
    try:
        return Training(learning, process, basis, step_size)
    except InputError as error:
        return Failure(str(error))


def _scene(
    evaluator: Evaluator,
    study: Study,
    process: Process,
    trainings: list[Training | Failure],
    frame: int,
    growing: bool,
) -> Scene:
    world, view = study.learning.current, study.view
    pairs = list(zip(study.cards, trainings, strict=True))
    live = {c: (card, t) for c, (card, t) in enumerate(pairs, start=1) if isinstance(t, Training)}
    estimates = {
        column: worlds.Estimate(
            card,
            evaluator.remember(
                _estimate, t, view.estimate, frame if view.estimate == "learned" else 0
            ),
        )
        for column, (card, t) in live.items()
    }
    title = ESTIMATES[view.estimate].lower().replace("td", "TD")
    title += ", first run" if view.estimate == "learned" and study.learning.runs > 1 else ""
    if isinstance(world, GridWorld):
        cells, heights = worlds.grid_cells(world, process, estimates, view, title), (1.15, 1.0, 0.9)
    else:
        cells, heights = worlds.walk_cells(process, estimates, view, title), (1.2, 1.0)  # type: ignore[assignment]
    bottom = len(heights) - 1
    cells += [
        PlotCell(Notice("No fit"), 0, c, bottom) for c in range(1, len(pairs) + 1) if c not in live
    ]
    cells.append(PlotCell(_learning_curves(study, list(live.values()), frame), bottom, "all"))
    learned = {c: t.errors[frame] for c, (_, t) in live.items() if frame < len(t.errors)}
    winner = min(learned, key=learned.__getitem__, default=None) if len(pairs) > 1 else None
    captions = []
    for column, (card, training) in enumerate(pairs, start=1):
        agreement = []
        if view.arrows and isinstance(world, GridWorld) and column in live:
            share = world.agreement(estimates[column].values, process.values)
            agreement.append(f"greedy action right in {share:.0%} of cells")
        captions.append(_caption(card, training, learned.get(column), column == winner, agreement))
    episode = int(frame_episodes(world)[frame])
    method = "gradient Monte Carlo" if world.monte_carlo else "TD(0)"
    progress = f"after {counted(episode, 'episode')}"
    states = counted(len(process.values), "state")
    return Scene(
        study,
        f"{'Grid world' if isinstance(world, GridWorld) else 'Random walk'}: {method} {progress}",
        Caption("True state values", terms=states, score="", score_title=""),
        tuple(captions),
        PlotLayout(
            tuple(cells), heights, partial(worlds.probe, world, process, list(estimates.values()))
        ),
        LearningReport(study.cards, trainings, None if winner is None else winner - 1, frame),
        episode=episode,
        growing=growing,
    )


def _estimate(training: Training, which: Estimate, frame: int) -> Array:
    return training.estimate(frame) if which == "learned" else getattr(training.reach, which)


def _caption(
    card: Card, training: Training | Failure, error: float | None, best: bool, more: list[str]
) -> Caption:
    if isinstance(training, Failure):
        return Caption(card.basis.title, warnings=(training.message,), score_title="RMSE")
    floors = (
        f"fixed point {brief(training.fixed_point_rmse, 4)} · "
        f"best\xa0{brief(training.best_rmse, 4)}"
    )
    return Caption(
        card.basis.title,
        (floors, *more),
        (training.problem,) if training.problem else (),
        order=card.basis.order_if_any,
        step_size=training.step_size,
        terms=counted(training.features.shape[1], "term"),
        score_title="RMSE",
        score="diverged" if error is None else score_text(error),
        best="Best: the least learned RMSE." if best else "",
    )


def _learning_curves(study: Study, live: list[tuple[Card, Training]], frame: int) -> Plot | Notice:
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
    runs = study.learning.runs
    across = Scale("episode", 0, study.learning.current.episodes, "whole")
    return Plot(
        across,
        log_scale("", np.array(extent)),
        tuple(layers),
        "RMSE against episode" + (f", mean of {runs} runs" if runs > 1 else ""),
        keys,
        axis_labels="ticks",
    )
