"""What a plot's own menu and the mouse do to its axes and lines, and how F11 presents."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from basisgui.gui.documents.figure import save_page
from basisgui.gui.plots import opengl
from tests.gui.painted import BLUE, ORANGE, Painted
from tests.gui.user import LEFT, pixels

EXP = {"formula": "exp(x)", "source": {"x": {"low": 1, "high": 9}, "points": 9}}
LAYOUT = {"kind": "columns", "inputs": [0], "output": 1}


def type_limits(user, view, **texts):
    """Types into the boxes x_from, x_to, y_from or y_to. Returns any complaint."""
    user.plot_menu(view)["Axis limits…"].trigger()
    popup = QApplication.activePopupWidget()
    for name, text in texts.items():
        box = user.find(name.replace("_", " axis "), popup)
        box.selectAll()
        QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    complaint = "".join(user.texts("problem"))
    popup.close()
    user.activate()
    return complaint


def ends(scale):
    return pytest.approx((scale.low, scale.high))


def test_typed_limits_hold_for_every_card_and_order_until_reset(start_on):
    user = start_on("poly:1", "poly:8", **EXP)
    before = user.view(1, 1).frame
    assert type_limits(user, user.view(1, 1), x_to="2pi", y_from="-5000", y_to="5000,5") == ""
    user.type(user.cards[0].order, "0")
    assert ends(user.view(1, 1).frame.y) == (-5000, 5000.5)
    assert user.view(0, 2).frame.x.high == 2 * np.pi
    plot = Painted(user.view(1, 1))
    mean = np.exp(np.arange(1, 10)).mean()
    assert plot.has(BLUE, plot.x_axis().pixel(5), plot.y_axis().pixel(np.exp(5) - mean))
    user.press("Ctrl+0")
    assert user.view(1, 1).frame.x == before.x


def test_typed_limits_end_with_their_target(start_on):
    user = start_on("poly:1", **EXP)
    type_limits(user, user.view(0, 1), y_from="5000", y_to="6000")
    user.type("formula", "sin(x)")
    assert user.view(0, 1).frame.y.high < 2


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [("3", "2", "lower to a higher"), ("1", "1+1e-15", "too close"), ("1", "ten", "ten")],
)
def test_bad_limits_are_refused_and_change_nothing(start_on, low, high, words):
    user = start_on("poly:1", **EXP)
    before = user.view(0, 1).frame
    complaint = type_limits(user, user.view(0, 1), x_to="5", y_from=low, y_to=high)
    assert words in complaint
    assert user.view(0, 1).frame == before


def test_the_limits_of_a_date_axis_are_dates(start, table):
    user = start(
        file=table("day,level\n" + "".join(f"2024-03-{d:02},{d % 5}\n" for d in range(1, 29)))
    )
    type_limits(user, user.view(0, 1), x_from="2024-03-10", x_to="2024-03-12 12:00")
    assert ends(user.view(0, 1).frame.x) == (45361, 45363.5)
    assert "Logarithmic x axis" not in user.plot_menu(user.view(0, 1))


def test_an_axis_turns_logarithmic_and_back(start_on):
    user = start_on("poly:8", **EXP)
    view = user.view(0, 1)
    before = pixels(view)
    assert "Logarithmic y axis" not in user.plot_menu(user.view(1, 1))
    user.plot_menu(view)["Logarithmic y axis"].trigger()
    plot, across = Painted(view), Painted(user.view(1, 1)).x_axis()
    for x in (4.5, 6.5, 8.5):
        assert plot.has(BLUE, across.pixel(x), plot.y_axis(log=True).pixel(np.exp(x)))
    assert "above 0" in type_limits(user, view, y_from="0")
    entry = user.plot_menu(view)["Logarithmic y axis"]
    assert entry.isChecked()
    entry.trigger()
    assert (pixels(view) == before).all()


def test_a_map_of_scattered_samples_is_offered_no_log_axes(start_on):
    x, y = np.random.default_rng(0).uniform(1, 9, (2, 40))
    layout = {"kind": "columns", "inputs": [0, 1], "output": 2}
    user = start_on("poly:1", columns={"a": x, "b": y, "c": x * y}, source={"layout": layout})
    titles = list(user.plot_menu(user.view(1, 0)))
    assert "Axis limits…" in titles and not any("Logarithmic" in title for title in titles)


def test_on_an_axis_the_wheel_and_a_drag_move_only_that_axis(start_on):
    user = start_on("poly:2", **EXP)
    view = user.view(1, 1)
    before, area = view.frame, view.frame.area.toRect()
    user.scroll(view, QPoint(area.center().x(), area.bottom() + 12), notches=2)
    zoomed = view.frame
    assert zoomed.y == before.y
    assert zoomed.x.high - zoomed.x.low == pytest.approx((before.x.high - before.x.low) / 1.44)
    start = QPoint(area.left() - 20, area.center().y())
    user.drag(view, start, start + QPoint(60, 20))
    assert view.frame.x == zoomed.x and view.frame.y.low > zoomed.y.low


def test_error_bars_reach_sigma_each_way_and_can_be_switched_off(start_on):
    columns = {"t": [1, 2, 3, 4, 5], "v": [3.0, 9, 4, 12, 8], "sigma": [1, 2, 1.5, 1, 3]}
    user = start_on("poly:0", columns=columns, source={"layout": LAYOUT | {"sigma": 2}})
    view = user.view(0, 1)
    with_bars = Painted(view)
    assert Painted(user.view(0, "legend")).label("±σ")
    user.plot_menu(view)["Error bars"].trigger()
    x, up = user.spot(view, 2, 9).x(), with_bars.y_axis()
    rows, _ = np.nonzero((pixels(view) != with_bars.rgb).any(axis=-1)[:, x - 2 : x + 3])
    assert [up.value(rows.max()), up.value(rows.min())] == pytest.approx([7, 11], abs=0.1)


def test_contours_of_a_bowl_are_circles_at_round_heights(start_on):
    square = {"low": -1, "high": 1}
    user = start_on("poly:2", formula="x^2 + y^2", source={"x": square, "y": square})
    view = user.view(1, 1)
    QTest.mouseDClick(view, LEFT)
    plain = Painted(view)
    user.plot_menu(view)["Contour lines"].trigger()
    rows, columns = np.nonzero(np.abs(pixels(view) - plain.rgb).max(axis=-1) > 8)
    heights = plain.x_axis().value(columns) ** 2 + plain.y_axis().value(rows) ** 2
    levels = np.round(heights / 0.2)
    assert set(levels) >= set(range(1, 10))
    assert np.abs(heights - 0.2 * levels).max() < 0.04


@pytest.mark.parametrize("has_opengl", [True, False])
def test_mesh_lines_darken_a_surface_in_fifteen_lines_each_way(start_on, monkeypatch, has_opengl):
    if not has_opengl:
        monkeypatch.setattr(opengl, "renderer", lambda: None)
    user = start_on("poly:1", formula="0x + 0y + 1")
    view = user.view(0, 1)
    QTest.mouseDClick(view, LEFT)
    # From straight above, the lines run across and down.
    camera = user.window.view_state.look.camera
    user.window.view_state.set_camera(camera.turned(right=-camera.azimuth, up=90))
    plain = pixels(view).sum(axis=-1)
    user.plot_menu(view)["Mesh lines"].trigger()
    is_darker = pixels(view).sum(axis=-1) < plain - 30
    for axis in (0, 1):
        on_line = is_darker.sum(axis=axis) > 0.5 * is_darker.sum(axis=axis).max()
        assert 13 <= (np.diff(on_line.astype(int)) == 1).sum() <= 15


def test_error_maps_diverge_from_dark_in_the_dark_theme(start_on):
    user = start_on("poly:0", formula="x + 0y", view={"errors": True})
    user.menu("View", "Theme", "Dark")
    low, middle, high = (user.colour_at(user.view(1, 1), x, 0.5) for x in (0.05, 0.5, 0.95))
    assert low[2] > low[0] + 50 and high[0] > high[2] + 50 and middle.max() < 50
    assert Painted(user.view(1, "margin")).value_of(high) == pytest.approx(0.45, abs=0.03)


def test_an_error_of_zero_lies_at_a_tick_of_its_own(start_on):
    columns = {"t": [1, 2, 3, 5], "v": [2.0, 7, 3, 6]}
    view = {"page": "convergence", "against": "order", "curves": ["training"]}
    user = start_on("poly:1", columns=columns, source={"layout": LAYOUT}, view=view)
    shown = user.view(0, "all")
    plot = Painted(shown)
    left = [label for label in plot.numbers if label.x < shown.frame.area.left()]
    lowest = max(left, key=lambda label: label.y)
    spot = QPoint(plot.x_axis().pixel(3), round(lowest.y))
    assert lowest.text == "0" and plot.has(BLUE, spot.x(), spot.y())
    QTest.mouseClick(shown, LEFT, pos=spot)
    assert user.orders == [3]


def test_round_off_is_drawn_as_no_error(start_on):
    user = start_on("poly:1", "poly:2", formula="x^2 + 0.1", source={"points": 20})
    for _ in range(2):
        rows, _ = np.nonzero(np.abs(pixels(user.view(1, 2)) - ORANGE).max(axis=-1) < 60)
        assert np.ptp(rows) < 7
        user.type(user.cards[0].order, "3")


def test_f11_presents_with_large_text_and_escape_goes_back(start_on):
    user = start_on("poly:2", **EXP)

    def sizes():
        label = Painted(user.view(1, 1)).label("residual")
        thickness = (np.abs(pixels(user.view(0, 1))[:, 200] - BLUE).max(axis=-1) < 120).sum()
        return np.array([label.box.height(), thickness, user.cards[0].terms.sizeHint().width()])

    before = sizes()
    user.press("F11")
    assert user.window.isFullScreen() and not user.window.side.isVisible()
    assert (sizes() > 1.25 * before).all()
    plot = Painted(user.view(1, 1))
    user.hover(user.view(1, 1), QPoint(plot.x_axis().pixel(7), plot.y_axis().pixel(0)))
    assert user.window.view_state.cursor == pytest.approx((7,), abs=0.03)
    user.press("Esc")
    assert user.window.side.isVisible() and not user.window.isFullScreen()
    assert sizes()[0] == before[0]


def test_typed_limits_and_a_log_axis_are_saved_with_the_study(start_on, start, tmp_path):
    user = start_on("poly:1", **EXP)
    user.plot_menu(user.view(0, 1))["Logarithmic y axis"].trigger()
    type_limits(user, user.view(0, 1), x_to="5", y_from="1", y_to="1000")
    user.press("Ctrl+S")
    again = start(file=tmp_path / "given.basis.json")
    frame = again.view(0, 1).frame
    assert (frame.x.high, frame.y.kind, ends(frame.y)) == (5, "log", (0, 3))

    figure = tmp_path / "figure.svg"
    save_page(again.window.store.study, figure)
    assert {"10", "100", "1000"} <= set(re.findall(r">([^<>]+)</text>", figure.read_text("utf-8")))
