"""The page's parts for the mountain car: steps to go as a surface, over the policy as a map."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.errors import InputError
from basisgui.core.learning import mountain_car as car
from basisgui.core.learning.control import (
    AXES,
    GRID_STATES,
    LATEST_EPISODES,
    ControlTraining,
    optimal_values,
)
from basisgui.core.learning.optimal import optimal_actions, optimal_steps
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Study
from basisgui.core.study.training import Snapshot
from basisgui.core.text import four_digits
from basisgui.gui.pages.learning.curves import Limits
from basisgui.gui.pages.learning.parts import Parts, estimate_in_view, estimate_title
from basisgui.gui.pages.learning.report import ControlReport
from basisgui.gui.pages.scales import ends_of, padded
from basisgui.gui.pages.scene import Caption, ShownScore
from basisgui.gui.plots.layers import ColourBar, Dots, Image, Level, Line, Shades
from basisgui.gui.plots.layout import PlotCell, PlotLayout, ReadoutItem
from basisgui.gui.plots.pictures import Key, Plot, Surface
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.surfaces.mesh import lit_mesh

_POSITION = Scale("position", *car.POSITIONS)
_VELOCITY = Scale("velocity", *car.VELOCITIES)
# No state is more than 120 steps from the goal, and a learned policy takes somewhat longer.
_STEPS = Scale("steps to go", low=0, high=180)
_STEPS_BAR = ColourBar(Scale("steps to go", low=0, high=140))
# The three actions take the middle of a diverging map, whose colours are soft.
_ACTION_BAR = ColourBar(Scale("action", low=-3, high=5), diverging=True)
_ACTION_KEY = "policy · blue: push left, red: right"
_HEIGHTS = (1.0, 1.0, 0.9)
_STEPS_MEANING = f"The mean number of steps in the latest {LATEST_EPISODES} episodes of all runs."


class _Shown(NamedTuple):
    """Steps to go, and the policy that follows from them."""

    values: Array
    actions: Indices
    drive: car.Drive
    surface: Surface
    map: Plot


def control_parts(evaluator: Evaluator, study: Study, snapshot: Snapshot[ControlTraining]) -> Parts:
    cards = study.control.cards
    sarsa = study.control.learning
    start = sarsa.shown_start
    optimal = evaluator.remember(_optimal, start)

    shown: dict[int, _Shown] = {}
    for position, training in snapshot.learners.items():
        if estimate_in_view(study) == "best":
            shown[position] = evaluator.remember(_best_fit, training)
        else:
            # Weights that have diverged have nothing to show.
            with suppress(InputError):
                shown[position] = evaluator.remember(_learned, training, snapshot.frame)

    cells = _cells(optimal, column=0, title=_ACTION_KEY)
    readouts = {ReadoutItem("optimal", ""): optimal}
    for position, each in shown.items():
        cells += _cells(each, column=position + 1, title=f"policy · {estimate_title(study)}")
        readouts[ReadoutItem(cards[position].basis.heading, "", cards[position].colour)] = each

    best = optimal_steps(sarsa.start)
    return Parts(
        target=Caption("Optimal steps to go", terms=f"{best:.4g} steps per episode"),
        captions={i: _caption(each, snapshot.frame) for i, each in snapshot.learners.items()},
        best="Best: the fewest steps in the latest episodes.",
        plots=PlotLayout(cells=tuple(cells), heights=_HEIGHTS, probe=partial(_probe, readouts)),
        score="steps",
        limits=Limits(
            levels=[Level(best, ink="text", dash="dashed")],
            keys=[Key("optimal", ink="text", style="dashed")],
            in_view=[best],
        ),
        report=ControlReport(
            cards=cards,
            results=snapshot.trainings,
            winner=snapshot.winner,
            frame=snapshot.frame,
            drives={position: each.drive for position, each in shown.items()},
            optimal_drive=optimal.drive,
        ),
    )


def _caption(training: ControlTraining, frame: int) -> Caption:
    steps = training.score(frame)
    text = "given up" if frame else "–"
    if steps is not None:
        text = four_digits(steps)
    return Caption(
        "",
        details=(f"best-fit RMSE {four_digits(training.best_rmse)}",),
        scores=(ShownScore(title="steps", text=text, meaning=_STEPS_MEANING),),
    )


def _optimal(start: float) -> _Shown:
    return _shown(optimal_values(), optimal_actions(GRID_STATES), car.drive(optimal_actions, start))


def _best_fit(training: ControlTraining) -> _Shown:
    policy = training.best_fit_actions
    drive = car.drive(policy, training.sarsa.shown_start)
    return _shown(training.best_values, policy(GRID_STATES), drive)


def _learned(training: ControlTraining, frame: int) -> _Shown:
    q = training.action_values(frame)
    drive = car.drive(training.learned_policy(frame), training.sarsa.shown_start)
    return _shown(-q.max(axis=0), q.argmax(axis=0), drive)


def _shown(values: Array, actions: Indices, drive: car.Drive) -> _Shown:
    scales = (_POSITION, _VELOCITY, _STEPS)
    bar = _STEPS_BAR
    if np.median(values) > _STEPS.high:
        # A card that does not find the goal would otherwise show only the ceiling.
        bar = ColourBar(padded(_STEPS.label, ends_of(values)))
        scales = (_POSITION, _VELOCITY, bar.scale)
    image = Image(Shades(actions.astype(float), _ACTION_BAR), x=car.POSITIONS, y=car.VELOCITIES)
    x, v = drive.states
    layers = (image, Line(x, v, ink="text", width=1.2), Dots(x[:1], v[:1]))
    return _Shown(
        values=values,
        actions=actions,
        drive=drive,
        surface=Surface(scales=scales, mesh=lit_mesh(AXES, values, scales, bar)),
        map=Plot(_POSITION, _VELOCITY, layers=layers, inputs=2, widest=3.5),
    )


def _cells(shown: _Shown, column: int, title: str) -> list[PlotCell]:
    return [
        PlotCell(shown.surface, row=0, column=column),
        PlotCell(replace(shown.map, title=title), row=1, column=column),
    ]


def _probe(readouts: dict[ReadoutItem, _Shown], cursor: tuple[float, ...]) -> list[ReadoutItem]:
    """Return the state nearest to the cursor, and each estimate's steps to go and action there."""
    if len(cursor) != len(AXES):
        return []
    i, j = (int(np.abs(axis - x).argmin()) for axis, x in zip(AXES, cursor, strict=True))
    items = [
        ReadoutItem("position", f"{AXES[0][i]:.3f}"),
        ReadoutItem("velocity", f"{AXES[1][j]:.4f}"),
    ]
    for item, shown in readouts.items():
        action = car.ACTIONS[shown.actions[i, j]]
        items.append(item._replace(text=f"{four_digits(shown.values[i, j])}, {action}"))
    return items
