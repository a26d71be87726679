"""Pictures of state values: surfaces and cells for the grid world, curves for the walk."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.learning.grid_world import MOVES, GridWorld
from basisgui.core.learning.process import Process, World
from basisgui.core.study.card import FeatureCard
from basisgui.core.study.study import View
from basisgui.gui.pages.scales import ends_of, error_scale, padded
from basisgui.gui.plots.colours import coloured
from basisgui.gui.plots.mesh import lit_mesh
from basisgui.gui.plots.pictures import (
    Cells,
    ColourBar,
    Image,
    Key,
    Level,
    Line,
    Plot,
    PlotCell,
    ReadoutItem,
    Scale,
    Surface,
    Targets,
)

FORBIDDEN_COLOUR, TARGET_COLOUR = "#f03b20", "#1f6bff"
_FRAME_KEY = "red: forbidden · blue: target"


class Estimate(NamedTuple):
    card: FeatureCard
    values: Array


def grid_cells(
    world: GridWorld, process: Process, estimates: dict[int, Estimate], view: View, title: str
) -> list[PlotCell]:
    truth, ends = process.values, ends_of(process.values)
    row, column = np.divmod(np.arange(len(truth)), world.columns) + np.ones((2, 1))
    axes = (np.arange(1.0, world.columns + 1), np.arange(1.0, world.rows + 1))
    box = (
        Scale("column", 1, world.columns, "whole"),
        Scale("row", 1, world.rows, "whole", inverted=True),
        padded("value", ends, 0.25),
    )
    across = Scale("column", 0.5, world.columns + 0.5, "whole")
    down = Scale("row", 0.5, world.rows + 0.5, "whole", inverted=True)
    frames = {r * world.columns + c: FORBIDDEN_COLOUR for r, c in world.forbidden}
    frames[world.target[0] * world.columns + world.target[1]] = TARGET_COLOUR
    value_bar = ColourBar(padded("value", ends), axis_labels="ticks")
    misses = (ends_of(each.values - truth) for each in estimates.values())
    error_bar = ColourBar(error_scale("error", misses, box[2].high - box[2].low), True, "ticks")

    # Numbers need wide cells; where there are too many for that, arrows need square ones.
    widest = (2.6 if world.columns <= 12 else 1.3) * max(world.columns / world.rows, 0.6)

    def pictures(values: Array, place: int) -> list[PlotCell]:
        errors = view.errors and place > 0
        shown, bar = (values - truth, error_bar) if errors else (values, value_bar)
        colours = coloured(shown, bar)
        image = colours.reshape(world.rows, world.columns, 4).swapaxes(0, 1)
        arrows = (
            MOVES[world.greedy(values).argmax(axis=1), ::-1].astype(float) if view.arrows else None
        )
        layers = (
            Image(image, (across.low, across.high), (down.low, down.high)),
            Cells(column, row, shown, colours, frames, arrows),
        )
        heading = f"{title} − true" if errors else title if place else _FRAME_KEY
        targets = None if place else Targets(column, row, np.arange(len(truth)), np.inf)
        mesh = lit_mesh(axes, values.reshape(world.rows, -1).T, box, value_bar)
        plot = Plot(across, down, layers, heading, (), targets, 2, "ticks", widest=widest)
        return [PlotCell(Surface(box, mesh), 0, place), PlotCell(plot, 1, place)]

    cells = [PlotCell(value_bar, 0 if view.errors else 1, "margin"), *pictures(truth, 0)]
    cells += [PlotCell(error_bar, 1, "margin")] if view.errors else []
    return cells + [
        cell for place, each in estimates.items() for cell in pictures(each.values, place)
    ]


def walk_cells(
    process: Process, estimates: dict[int, Estimate], view: View, title: str
) -> list[PlotCell]:
    (states,), truth = process.coordinates, process.values
    across, up = Scale("state", *process.domain[0]), padded("value", ends_of(truth), 0.15)
    misses = error_scale("error", (ends_of(each.values - truth) for each in estimates.values()), 2)
    true_line = Line(states, truth, "muted", 1.3, "dashed")
    cells = [PlotCell(Plot(across, up, (Line(states, truth, "text"),), inputs=1), 0, 0)]
    for place, (card, values) in estimates.items():
        if view.errors:
            layers = (Level(0), Line(states, values - truth, card.colour))
            plot = Plot(across, misses, layers, f"{title} − true", inputs=1)
        else:
            lines, key = (
                (true_line, Line(states, values, card.colour)),
                Key("true", "muted", "dashed"),
            )
            plot = Plot(across, up, lines, title, (key,), inputs=1)
        cells.append(PlotCell(plot, 0, place))
    return cells


def probe(
    world: World, process: Process, estimates: list[Estimate], position: tuple[float, ...]
) -> list[ReadoutItem]:
    if len(position) != world.dimension:
        return []
    if isinstance(world, GridWorld):
        column, row = (
            np.clip(np.round(position), 1, [world.columns, world.rows]).astype(int).tolist()
        )
        state = (row - 1) * world.columns + column - 1
        probed = [ReadoutItem("row", str(row)), ReadoutItem("column", str(column))]
    else:
        state = int(np.clip(round(position[0]), 1, len(process.values))) - 1
        probed = [ReadoutItem("state", str(state + 1))]
    probed.append(ReadoutItem("true", f"{process.values[state]:.6g}"))
    return probed + [ReadoutItem(c.basis.title, f"{v[state]:.6g}", c.colour) for c, v in estimates]
