"""What is read off a plot, by its own ticks, legend and colour bar, is the truth."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests import oracles
from tests.gui.painted import BLUE, GREEN, ORANGE, PURPLE, YELLOW, Painted
from tests.gui.user import LEFT

PARABOLA = {"formula": "(x - 3)^2 + 10", "source": {"x": {"low": 2, "high": 8}, "points": 7}}
# Each axis has numbers of its own size, so that a label tells which axis it belongs to.
BOX = {"x": {"low": 1, "high": 5}, "y": {"low": -40, "high": -10}, "points": 100}
GRID = {"rows": 4, "columns": 6, "forbidden": [(1, 1), (2, 4)], "target": (2, 3)}


def test_curves_and_residuals_lie_where_the_tick_labels_say(start_on):
    user = start_on("poly:2", "poly:1", **PARABOLA)
    curve, residuals = Painted(user.view(0, 1)), Painted(user.view(1, 2))
    across, up = Painted(user.view(1, 1)).x_axis(), curve.y_axis()
    assert across.slope > 0 > up.slope
    for x in (2.5, 4.5, 7.5):
        assert curve.has(BLUE, across.pixel(x), up.pixel((x - 3) ** 2 + 10))
    # The best line through seven even points of a parabola misses by (x − 5)² − 4.
    across, up = residuals.x_axis(), residuals.y_axis()
    for x in range(2, 9):
        assert residuals.has(ORANGE, across.pixel(x), up.pixel((x - 5) ** 2 - 4))


def test_a_log_axis_is_read_by_its_labels(start_on):
    source = {"x": {"low": 0, "high": 3}, "points": 30}
    user = start_on("poly:2", formula="exp(x)", source=source, view={"page": "convergence"})
    plot = Painted(user.view(0, "all"))
    across, up = plot.x_axis(), plot.y_axis(log=True)
    x = np.linspace(0, 3, 30)
    for order in (1, 3, 6):
        mse = np.mean((np.exp(x) - np.polynomial.Polynomial.fit(x, np.exp(x), order)(x)) ** 2)
        assert plot.has(BLUE, across.pixel(order + 1), up.pixel(mse))


def test_axes_are_titled_with_their_columns(start_on):
    columns = {"load": [1, 2, 3, 5], "strain": [2, 3, 5, 6]}
    layout = {"kind": "columns", "inputs": [0], "output": 1}
    user = start_on("poly:1", columns=columns, source={"layout": layout})
    upper, lower = Painted(user.view(0, 1)), Painted(user.view(1, 1))
    assert upper.label("strain").x < min(label.box.left() for label in upper.numbers)
    assert lower.label("load").y > max(label.box.bottom() for label in lower.numbers)


@pytest.mark.parametrize("errors", [False, True])
def test_a_heatmap_is_read_by_its_ticks_and_its_colour_bar(start_on, errors):
    user = start_on("poly:0", formula="10x + y", source=BOX, view={"errors": errors})
    heatmap, bar = Painted(user.view(1, int(errors))), Painted(user.view(1, "margin"))
    across, up = heatmap.x_axis(), heatmap.y_axis()
    assert across.slope > 0 > up.slope
    # The constant that fits best is the value at the centre.
    fit = 5 if errors else 0
    for x, y in ((1.5, -35), (4.5, -35), (2, -15), (4.5, -13)):
        colour = heatmap.rgb[up.pixel(y), across.pixel(x)]
        assert bar.value_of(colour) == pytest.approx(10 * x + y - fit, abs=2)
    assert heatmap.label("x").y > heatmap.label("y").y


@pytest.mark.parametrize("view", [{"overlay": True}, {"page": "convergence"}])
@pytest.mark.parametrize("more", [0, 5])
def test_a_legend_names_each_card_beside_its_colour(start_on, view, more):
    specs = ["poly:1", "fourier:2", "legendre:2", *["chebyshev:1"] * more]
    user = start_on(*specs, **PARABOLA, view=view)
    plot = Painted(user.view(0, "all"))
    for name, colour in (("Polynomial", BLUE), ("Fourier", ORANGE), ("Legendre", GREEN)):
        (label,) = (label for label in plot.labels if name in label.text)
        assert plot.has(colour, label.box.left() - 10, label.y)


@pytest.mark.parametrize("turn", [0, 150, -190])
def test_a_surface_is_read_by_its_three_labelled_axes(start_on, turn):
    user = start_on("poly:1", formula="500 + 50x - 4y", source=BOX)
    view = user.view(0, 1)
    QTest.mouseDClick(view, LEFT)
    user.drag(view, QPoint(300, 100), QPoint(300 + turn, 140))
    plot = Painted(view)

    def axis(low, high):
        """The pixels that one unit covers, and the middle of the axis's labels."""
        labels = [label for label in plot.numbers if low <= label.number <= high]
        assert len(labels) >= 2
        places = np.array([(label.x, label.y) for label in labels])
        return np.polyfit([label.number for label in labels], places, 1)[0], places.mean(axis=0)

    (along_x, x_middle), (along_y, y_middle) = axis(1, 5), axis(-40, -10)
    along_z, _ = axis(400, 1100)
    for name, own, other in (("x", x_middle, y_middle), ("y", y_middle, x_middle)):
        title = np.array([plot.label(name).x, plot.label(name).y])
        assert np.hypot(*(title - own)) < np.hypot(*(title - other)) / 2

    def place_of(colour):
        hues = plot.rgb / np.maximum(np.linalg.norm(plot.rgb, axis=-1, keepdims=True), 1)
        likeness = hues @ colour
        rows, columns = np.nonzero(likeness > likeness.max() * 0.9999)
        return np.array([columns.mean(), rows.mean()])

    # From the lowest corner, (1, −10), to the highest, (5, −40).
    climb = 4 * along_x - 30 * along_y + 320 * along_z
    assert place_of(YELLOW) - place_of(PURPLE) == pytest.approx(climb, abs=25)


def enlarged_grid(start_on, **view):
    learning = {"grid": {**GRID, "episodes": 1}}
    user = start_on("poly:1", formula="x", learning=learning, view={"page": "values", **view})
    cells = user.view(1, 0)
    QTest.mouseDClick(cells, LEFT)
    plot = Painted(cells)
    return plot, plot.x_axis(), plot.y_axis()


def test_a_grid_worlds_cells_show_their_values_and_their_kind(start_on):
    plot, across, down = enlarged_grid(start_on)
    assert across.slope > 0 and down.slope > 0
    values, _ = oracles.grid_world(**GRID)
    for (row, column), value in np.ndenumerate(values):
        x, y = across.pixel(column + 1), down.pixel(row + 1)
        (label,) = (label for label in plot.numbers if label.box.contains(x, y))
        assert label.number == pytest.approx(value, abs=1e-3)
        edge = (across.pixel(column + 0.5) + 2, y)
        assert plot.has((240, 59, 32), *edge, reach=1) == ((row, column) in GRID["forbidden"])
        assert plot.has((31, 107, 255), *edge, reach=1) == ((row, column) == GRID["target"])


def test_each_arrow_points_along_a_best_step(start_on):
    plot, across, down = enlarged_grid(start_on, arrows=True)
    _, best_steps = oracles.grid_world(**GRID)
    seen = set()
    for (row, column), steps in best_steps.items():
        x, y = across.pixel(column + 1), down.pixel(row + 1)
        # Under the cell's number.
        patch = plot.rgb[y - 1 : y + 17, x - 9 : x + 10]
        ink = np.abs(patch - patch[-1, 0]).sum(axis=-1)
        inked = np.argwhere(ink > ink.max() / 5)
        # The head is the heavier end; the ring that means "stay" has none.
        weights = ink[tuple(inked.T)]
        lean = np.average(inked, axis=0, weights=weights) - (inked.min(0) + inked.max(0)) / 2
        step = tuple(np.sign(lean) * (np.abs(lean) > 0.7))
        assert step in steps, (row, column, lean)
        seen.add(step)
    assert len(seen) == 5
