"""On logarithmic axes, the mouse and the layers mean what the tick labels say."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.painted import BLUE, Painted
from tests.gui.user import LEFT, pixels

X = np.geomspace(1, 1e4, 13)
Y = 3 * X + 2 * (-1) ** np.arange(13) * X**0.8
LAYOUT = {"kind": "columns", "inputs": [0], "output": 1}


@pytest.fixture
def enlarged(start_on):
    """A user, the enlarged plot of a line through the table, and that plot's two rulers."""
    columns = {"load": X, "strain": Y}
    user = start_on("poly:1", columns=columns, source={"layout": LAYOUT}, view={"bands": True})
    view = user.view(0, 1)
    QTest.keyClick(view, Qt.Key.Key_Return)
    plot = Painted(view)
    return user, view, plot.x_axis(log=True), plot.y_axis(log=True)


def test_the_cursor_reads_values_and_is_drawn_under_the_mouse(enlarged):
    user, view, across, up = enlarged
    before = pixels(view)
    user.hover(view, QPoint(across.pixel(300), up.pixel(10)))
    assert user.window.view_state.cursor == pytest.approx((300,), rel=0.03)
    _, columns = np.nonzero((pixels(view) != before).any(axis=-1))
    assert columns.mean() == pytest.approx(across.pixel(300), abs=1.5)


def test_a_click_and_a_box_pick_the_samples_under_them(enlarged):
    user, view, across, up = enlarged
    QTest.mouseClick(view, LEFT, pos=QPoint(across.pixel(X[6]), up.pixel(Y[6])))
    user.settle()
    assert list(user.window.store.study.fitting.source.excluded) == [6]
    corners = QPoint(across.pixel(3), up.pixel(1e3)), QPoint(across.pixel(30), up.pixel(2))
    user.drag(view, *corners, keys=Qt.KeyboardModifier.ShiftModifier)
    assert sorted(user.window.store.study.fitting.source.excluded) == [2, 3, 4, 6]


def test_zooming_keeps_the_point_under_the_mouse(enlarged):
    user, view, across, up = enlarged
    spot = QPoint(across.pixel(100), up.pixel(300))
    user.scroll(view, spot, notches=3)
    plot = Painted(view)
    zoomed = plot.x_axis(log=True)
    assert zoomed.slope == pytest.approx(1.2**3 * across.slope, rel=0.02)
    assert zoomed.pixel(100) == pytest.approx(spot.x(), abs=2)
    assert plot.y_axis(log=True).pixel(300) == pytest.approx(spot.y(), abs=2)


def test_a_band_that_goes_below_zero_reaches_the_bottom_and_shading_starts_at_the_data(enlarged):
    _, view, across, up = enlarged
    plot = Painted(view)
    line = np.polynomial.Polynomial.fit(X, Y, 1)
    assert plot.has(BLUE, across.pixel(3000), up.pixel(line(3000)))
    red, _, blue = plot.rgb[round(view.frame.area.bottom()) - 3, across.pixel(3)]
    assert blue > red + 20
    row = plot.rgb[up.pixel(3)]
    assert row[across.pixel(1e4) - 5].min() == 255 > row[across.pixel(1e4) + 5].max()


def test_a_held_out_sample_at_zero_keeps_the_axis_linear(user, table):
    doses = [1, 0, *(3**k for k in range(1, 13))]
    rows = [f"{x},{k}" for k, x in enumerate(doses)]
    user.open(table("\n".join(["dose,response", *rows])))
    user.type("keep every", "2")
    assert user.texts("terms")[0] == "7 samples"
    assert user.view(0, 1).picture.x.kind == "linear"
