import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QSpinBox

from basisgui.gui.plots import opengl
from tests.gui.painted import PURPLE, YELLOW, Painted
from tests.gui.user import LEFT, cells, pixels, share_coloured

CLASSIC = ["0.114360", "0.102145", "0.031606"]


def on_screen(view):
    corner = view.mapToGlobal(QPoint())
    return pixels(view.screen().grabWindow(0, corner.x(), corner.y(), view.width(), view.height()))


def test_it_opens_on_the_finished_classic_comparison(user):
    assert user.window.findChild(QLineEdit, "formula").text() == "sin(2πx)cos(2πy)"
    assert [box.value() for box in user.window.findChildren(QSpinBox, "order")] == [4, 4, 4]
    assert (user.scores, user.best) == (CLASSIC, 2)
    assert user.texts("terms") == ["10,000 samples", "15 terms", "15 terms", "25 terms"]


def test_the_surfaces_reach_the_real_screen_through_opengl(user):
    assert QApplication.platformName() in ("xcb", "windows", "cocoa")
    assert opengl.renderer() is not None
    views = [user.view(0, column) for column in range(4)]
    user.wait_until(lambda: all(share_coloured(on_screen(view)) > 0.1 for view in views))


def test_surfaces_look_the_same_without_opengl(user, monkeypatch):
    view = user.view(0, 3)
    with_opengl = pixels(view)
    monkeypatch.setattr(opengl, "renderer", lambda: None)
    # No event is handled in between, so this is the coarse surface, however slow the machine.
    coarse = np.abs(Painted(view).rgb - with_opengl).mean()
    assert 0 < coarse < 4
    user.wait_until(lambda: np.abs(pixels(view) - with_opengl).mean() < 0.8 * coarse)


def test_typing_a_formula_refits_and_shows_its_reading(user):
    user.type("formula", "1/2x + y")
    assert user.texts("reading") == ["read as (1/2)·x + y"]
    assert float(user.scores[0]) < 1e-25 < float(user.scores[1])


def test_a_typo_is_marked_and_leaves_the_last_good_plots(user):
    box, before = user.find("formula"), pixels(user.window.plot_grid)
    QTest.keyClick(box, Qt.Key.Key_End)
    QTest.keyClicks(box, " +)")
    user.settle()
    assert "no matching opening bracket (at position 19)" in user.texts("reading")[0]
    assert user.scores == CLASSIC
    assert (pixels(user.window.plot_grid) == before).all()
    red = pixels(box) @ [1, -1, -1] > 20
    assert 0 < np.ptp(np.nonzero(red)[1]) < 14


def test_dragging_a_slider_updates_as_it_goes_and_is_one_undo_step(user):
    slider, seen = user.cards[0].slider, set()

    def look():
        user.settle()
        seen.add(user.scores[0])

    y = slider.height() // 2
    user.drag(
        slider, QPoint(slider.width() * 4 // 28 + 6, y), QPoint(slider.width() // 2, y), each=look
    )
    assert len(seen) >= 4
    user.press("Ctrl+Z")
    assert (user.orders, user.scores) == ([4, 4, 4], CLASSIC)


def test_a_heatmap_has_x_to_the_right_y_up_and_centred_cells(user, table):
    user.open(
        table("x,y,z\n" + "".join(f"{x},{y},{x + 10 * y}\n" for y in (1, 0) for x in (2, 0, 1)))
    )
    heatmap = user.view(1, 0)
    assert user.spot(heatmap, 2, 0).x() > user.spot(heatmap, 0, 1).x()
    assert user.spot(heatmap, 2, 0).y() > user.spot(heatmap, 0, 1).y()
    for offset in (-0.45, 0.45):
        assert np.abs(user.colour_at(heatmap, offset, offset) - PURPLE).max() <= 2
        assert np.abs(user.colour_at(heatmap, 2 + offset, 1 + offset) - YELLOW).max() <= 2
    assert user.colour_at(heatmap, 2, 0)[1] < 80 < 200 < user.colour_at(heatmap, 0, 1)[1]


def test_the_surface_agrees_with_the_heatmap(user):
    user.type("formula", "x + 2y")
    view = user.view(0, 0)
    rgb = pixels(view)
    yellowest = np.unravel_index((rgb @ [1, 1, -2]).argmax(), rgb.shape[:2])
    user.hover(view, QPoint(int(yellowest[1]), int(yellowest[0])))
    assert user.window.view_state.cursor == pytest.approx((1, 1), abs=0.15)


def test_error_maps_diverge_from_white(user):
    user.type("formula", "x + 0y")
    user.type(user.cards[0].order, "0")
    user.click("Error")
    low, middle, high = (user.colour_at(user.view(1, 1), x, 0.5) for x in (0.05, 0.5, 0.95))
    assert low[2] > low[0] + 50 and high[0] > high[2] + 50 and middle.min() > 205


def test_one_cursor_reads_the_target_and_every_fit(user):
    other = pixels(user.view(1, 3))
    user.hover(user.view(1, 1), user.spot(user.view(1, 1), 0.25, 0.5))
    (readout,) = user.texts("readout")
    assert "target</span> -0.99" in readout or "target</span> -1" in readout
    assert all(name in readout for name in ("Polynomial", "Fourier", "Fourier-Q"))
    assert (pixels(user.view(1, 3)) != other).any()


def test_surfaces_turn_together_plots_pan_together_and_one_action_resets(user):
    before = [pixels(user.view(row, 3)) for row in (0, 1)]
    for row in (0, 1):
        user.drag(user.view(row, 0), QPoint(100, 100), QPoint(160, 110))
        assert np.abs(pixels(user.view(row, 3)) - before[row]).mean() > 3
    user.press("Ctrl+0")
    assert all((pixels(user.view(row, 3)) == before[row]).all() for row in (0, 1))


def test_double_click_enlarges_a_plot_and_escape_goes_back(user):
    view = user.view(0, 2)
    size = view.size()
    QTest.mouseDClick(view, LEFT)
    assert view.width() > 3 * size.width() and share_coloured(pixels(view)) > 0.05
    QTest.keyClick(view, Qt.Key.Key_Escape)
    assert view.size() == size


def test_cards_are_added_duplicated_and_removed_between_one_and_eight(user):
    user.menu("Duplicate", of=user.find("Duplicate or remove", user.cards[0]))
    assert user.scores == [CLASSIC[0], *CLASSIC]
    assert "Same functions as card 1" in user.cards[1].details.text()
    for _ in range(5):
        user.click("Add a card")
    assert len({card.card.colour for card in user.cards}) == len(user.scores) == 8
    lefts = [w.mapToGlobal(QPoint()).x() for w in (user.cards[-1], user.view(1, 8))]
    assert abs(lefts[0] - lefts[1]) < 10
    while len(user.cards) > 1:
        user.menu("Remove", of=user.find("Duplicate or remove", user.cards[-1]))
    assert user.scores == CLASSIC[:1]


def test_a_card_that_fails_says_why_and_the_others_still_draw(start_on):
    columns = {"x": [0, 0, 1, 1], "y": [1, 3, 4, 6]}
    layout = {"kind": "columns", "inputs": [0], "output": 1}
    user = start_on("poly:1", "fourier:1", columns=columns, source={"layout": layout})
    user.type(user.cards[0].order, "3")
    assert "rank 2 of 4" in user.cards[0].warnings.text()
    user.choose("solver", "Normal equation")
    assert "singular" in user.cards[0].warnings.text()
    assert "condition" in user.cards[1].warnings.text()
    assert (user.scores[0], user.texts("second score")[1]) == ("–", "1.000")


def test_one_input_shows_curves_over_residuals_or_all_in_one(start):
    user = start("quartic")
    blue, orange = (37, 99, 217), (226, 106, 0)

    def has(view, colour):
        return (np.abs(pixels(view) - colour).max(axis=-1) < 25).sum() > 20

    assert has(user.view(0, 1), blue) and has(user.view(1, 1), blue)
    assert not has(user.view(0, 1), orange)
    user.click("Overlay")
    assert has(user.view(1, "all"), blue) and has(user.view(0, "all"), orange)


def test_a_wild_fit_says_so_and_does_not_flatten_the_others(start):
    user = start("runge")
    assert "leaves the plotted range" in user.cards[0].warnings.text()
    assert user.view(0, 2).frame.y.high < 1.2
    user.choose("placed", "Chebyshev")
    assert not user.cards[0].warnings.isVisible()


def test_undefined_points_are_counted_and_a_formula_with_none_says_so(user):
    user.type("formula", "log(x)")
    assert "Left out 1 point" in user.texts("warnings")[0]
    user.type("formula", "log(-x)")
    assert "undefined at every point" in user.texts("warnings")[0]
    assert user.scores == ["–"] * 3


def test_a_range_can_be_typed_from_either_end(user):
    user.type("x from", "5")
    assert "must rise" in user.message
    user.type("x to", "2pi")
    assert user.message == ""
    assert (user.view(1, 0).frame.x.low, user.view(1, 0).frame.x.high) == (5, 2 * np.pi)


def test_too_many_points_are_refused_and_the_box_goes_back(user):
    user.type("points", "5000")
    assert "limit of 10,000,000" in user.message
    assert (user.find("points").value(), user.scores) == (100, CLASSIC)


def test_scores_sort_and_copy(user):
    view = user.drawer("Scores").view
    header = view.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(3) + 20, 8))
    assert [row[3] for row in cells(view)] == sorted(CLASSIC)
    user.click("Copy")
    assert (
        QApplication.clipboard()
        .text()
        .splitlines()[1]
        .startswith("Fourier-Q 4 ★\t25\t25\t0.031606284")
    )


def test_selecting_a_weight_shows_its_basis_function(start):
    user = start("quartic")
    user.cards[0].order.setFocus()
    tab = user.drawer("Weights")
    assert [(row[0], round(float(row[1]), 6)) for row in cells(tab.view)][3:] == [
        ("x³", 0.646055),
        ("x⁴", -0.007469),
    ]
    QTest.keyClick(tab.view, Qt.Key.Key_Down)
    x, y = user.spot(tab.inspector.views[0, 1], 0, 0).toTuple()
    around = pixels(tab.inspector.views[0, 1])[y - 1 : y + 2, x]
    assert np.abs(around - (37, 99, 217)).max(axis=-1).min() < 110
    assert tab.inspector.views[0, 1].frame.y.high == pytest.approx(27.5)


def test_the_dark_theme_darkens_panels_and_plots(user):
    user.menu("View", "Theme", "Dark")
    assert np.median(pixels(user.window)) < 60
    assert np.median(pixels(user.view(0, 0))) < 60


@pytest.mark.parametrize("choice", [{}, {"PYQTGRAPH_QT_LIB": "PyQt6"}])
def test_pyqtgraph_uses_pyside_even_where_pyqt_is_installed(tmp_path, choice):
    (tmp_path / "PyQt6").mkdir()
    (tmp_path / "PyQt6/__init__.py").write_text("raise SystemExit('PyQt6 was imported')")
    environment = {k: v for k, v in os.environ.items() if k != "PYQTGRAPH_QT_LIB"}
    subprocess.run(
        [sys.executable, "-c", "import basisgui.gui.app"],
        cwd=Path(__file__).parents[2],
        env=environment | choice | {"PYTHONPATH": str(tmp_path)},
        check=True,
    )
