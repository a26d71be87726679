"""Pictures of state values: surfaces and cells for the grid world, curves for the walk."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.learning.grid_world import MOVES, GridWorld
from basisgui.core.learning.process import Process, World
from basisgui.core.study.card import FeatureCard
from basisgui.core.study.study import View
from basisgui.gui.pages.scales import ends_of, error_scale, padded
from basisgui.gui.plots.layers import Band, Cells, ColourBar, Image, Level, Line, Shades
from basisgui.gui.plots.layout import PlotCell, ReadoutItem
from basisgui.gui.plots.pictures import Key, Plot, Surface, Targets
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.surfaces.mesh import lit_mesh

FORBIDDEN_COLOUR = "#f03b20"
TARGET_COLOUR = "#1f6bff"
_FRAME_KEY = "red: forbidden · blue: target"
# With more columns than this, the cells have no room for their numbers.
_MOST_NUMBERED_COLUMNS = 12
# The walk's values run from −1 to 1.
_WALK_SPAN = 2
# How high the time spent next to the start is drawn, in units of value.
_TIME_HEIGHT = 0.7


class Estimate(NamedTuple):
    """One card's estimate of every state's value."""

    card: FeatureCard
    values: Array


def grid_cells(
    world: GridWorld, process: Process, estimates: dict[int, Estimate], view: View, title: str
) -> list[PlotCell]:
    """Return a surface over a heatmap, for the true values and for each column's estimate."""
    truth = process.values
    height = padded("value", ends_of(truth), 0.25)
    value_bar = ColourBar(padded("value", ends_of(truth)), axis_labels="ticks")
    errors = _error_scale(truth, estimates, span=height.high - height.low)
    error_bar = ColourBar(errors, diverging=True, axis_labels="ticks")

    # A click or a drag on the true values edits the world.
    columns, rows = _centres(world)
    targets = Targets(columns, rows, ids=np.arange(len(truth)), reach=np.inf, paints=True)
    heatmap = _heatmap(world, truth, shown=truth, bar=value_bar, with_arrows=view.arrows)
    heatmap = replace(heatmap, title=_FRAME_KEY)
    if view.time_spent:
        percent = 100 * process.visits
        time_bar = ColourBar(
            Scale("time spent", low=0, high=max(percent.max(), 2 * percent.mean()))
        )
        heatmap = _heatmap(world, truth, shown=percent, bar=time_bar, with_arrows=view.arrows)
        heatmap = replace(heatmap, title="time spent, %")
    cells = [
        PlotCell(value_bar, row=0 if view.errors else 1, column="margin"),
        PlotCell(_surface(world, truth, height, value_bar), row=0, column=0),
        PlotCell(replace(heatmap, targets=targets), row=1, column=0),
    ]

    bar = value_bar
    if view.errors:
        bar = error_bar
        title = f"true − {title}"
        cells.append(PlotCell(error_bar, row=1, column="margin"))
    for column, (_, values) in estimates.items():
        shown = truth - values if view.errors else values
        heatmap = _heatmap(world, values, shown=shown, bar=bar, with_arrows=view.arrows)
        cells.append(PlotCell(_surface(world, values, height, value_bar), row=0, column=column))
        cells.append(PlotCell(replace(heatmap, title=title), row=1, column=column))
    return cells


def walk_cells(
    process: Process, estimates: dict[int, Estimate], view: View, title: str
) -> list[PlotCell]:
    """Return a curve over the states, for the true values and for each column's estimate."""
    (states,) = process.coordinates
    truth = process.values
    x = Scale("state", *process.domain[0])
    y = padded("value", ends_of(truth), 0.15)
    errors = _error_scale(truth, estimates, span=_WALK_SPAN)

    # The time spent rises from the foot of the plot. It has no axis, and the start's is cut off.
    floor = np.full(len(states), y.low)
    shares = process.visits / np.sort(process.visits)[-2]
    time_spent = Band(states, floor, floor + _TIME_HEIGHT * shares, ink="muted", opacity=0.25)
    keys = (Key("time spent", ink="muted", style="band", opacity=0.25),)
    plot = Plot(x, y, layers=(time_spent, Line(states, truth, ink="text")), keys=keys, inputs=1)
    cells = [PlotCell(plot, row=0, column=0)]
    true_line = Line(states, truth, ink="muted", width=1.3, dash="dashed")
    keys = (Key("true", ink="muted", style="dashed"),)
    for column, (card, values) in estimates.items():
        if view.errors:
            line = Line(states, truth - values, ink=card.colour)
            plot = Plot(x, errors, layers=(Level(0), line), title=f"true − {title}", inputs=1)
        else:
            line = Line(states, values, ink=card.colour)
            plot = Plot(x, y, layers=(true_line, line), title=title, keys=keys, inputs=1)
        cells.append(PlotCell(plot, row=0, column=column))
    return cells


def probe(
    world: World, process: Process, estimates: list[Estimate], position: tuple[float, ...]
) -> list[ReadoutItem]:
    """Return the state nearest to the cursor, its true value, and each estimate of that."""
    if len(position) != world.dimension:
        return []
    if isinstance(world, GridWorld):
        column = _nearest_number(position[0], count=world.columns)
        row = _nearest_number(position[1], count=world.rows)
        state = (row - 1) * world.columns + column - 1
        items = [ReadoutItem("row", str(row)), ReadoutItem("column", str(column))]
    else:
        state = _nearest_number(position[0], count=len(process.values)) - 1
        items = [ReadoutItem("state", str(state + 1))]
    items.append(ReadoutItem("true", f"{process.values[state]:.6g}"))
    for card, values in estimates:
        items.append(ReadoutItem(card.basis.heading, f"{values[state]:.6g}", ink=card.colour))
    items.append(ReadoutItem("time spent", f"{100 * process.visits[state]:.3g}%"))
    return items


def _nearest_number(position: float, count: int) -> int:
    return int(np.clip(np.round(position), 1, count))


def _error_scale(truth: Array, estimates: dict[int, Estimate], span: float) -> Scale:
    """Return one scale for the errors of all the estimates, of values that cover this span."""
    ends = [ends_of(truth - estimate.values) for estimate in estimates.values()]
    return error_scale("error", ends, span)


def _centres(world: GridWorld) -> tuple[Array, Array]:
    """Return each state's column and row, counted from 1."""
    rows, columns = np.divmod(np.arange(world.state_count), world.columns)
    return columns + 1.0, rows + 1.0


def _surface(world: GridWorld, values: Array, height: Scale, bar: ColourBar) -> Surface:
    axes = (np.arange(1.0, world.columns + 1), np.arange(1.0, world.rows + 1))
    scales = (
        Scale("column", low=1, high=world.columns, kind="whole"),
        Scale("row", low=1, high=world.rows, kind="whole", inverted=True),
        height,
    )
    heights = values.reshape(world.rows, world.columns).T
    return Surface(scales=scales, mesh=lit_mesh(axes, heights, scales, bar))


def _heatmap(
    world: GridWorld, values: Array, *, shown: Array, bar: ColourBar, with_arrows: bool
) -> Plot:
    """Return the grid with the `shown` numbers in its cells. The arrows go by the `values`."""
    x = Scale("column", low=0.5, high=world.columns + 0.5, kind="whole")
    y = Scale("row", low=0.5, high=world.rows + 0.5, kind="whole", inverted=True)
    colours = Shades(shown, bar)
    pixels = Shades(shown.reshape(world.rows, world.columns).T, bar)
    image = Image(pixels, x=(x.low, x.high), y=(y.low, y.high))

    borders = dict.fromkeys(world.forbidden, FORBIDDEN_COLOUR) | {world.target: TARGET_COLOUR}
    frames = {row * world.columns + column: colour for (row, column), colour in borders.items()}
    arrows = None
    if with_arrows:
        # A move is in rows and columns, and an arrow in x and y.
        actions = world.greedy(values).argmax(axis=1)
        arrows = MOVES[actions, ::-1].astype(float)
    columns, rows = _centres(world)
    marks = Cells(columns, rows, values=shown, backgrounds=colours, frames=frames, arrows=arrows)

    # Numbers need wide cells. Where there are too many for that, arrows need square ones.
    cell_shape = 2.6 if world.columns <= _MOST_NUMBERED_COLUMNS else 1.3
    widest = cell_shape * max(world.columns / world.rows, 0.6)
    return Plot(x, y, layers=(image, marks), inputs=2, axis_labels="ticks", widest=widest)
