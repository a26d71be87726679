"""Cards and their plots form blocks that fit the window, keep their shape and stay put."""

import re
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.gui.painted import BLUE, ORANGE, Painted
from tests.gui.user import LEFT, cells, pixels

SPECS = ["poly:3", "fourier:3", "spline:3", "rbf:3", "trig:2", "cosine:3", "tiles:3", "poly:5"]
WAVE = {"formula": "sin(2πx)", "source": {"points": 30}}
TWO_INPUTS = {"layout": {"kind": "columns", "inputs": [0, 1], "output": 2}}


def place(user, widget):
    return QRect(widget.mapTo(user.window, QPoint()), widget.size())


def shown_views(user):
    return {key: view for key, view in user.window.plot_grid.views.items() if view.isVisible()}


@pytest.mark.parametrize("size", [(1366, 740), (1920, 1050)])
@pytest.mark.parametrize("count", [1, 3, 8])
@pytest.mark.parametrize("formula", ["sin(2πx)", "sin(2πx) y"])
def test_every_block_is_in_view_in_a_sensible_shape(start_on, formula, count, size):
    user = start_on(*SPECS[:count], formula=formula, source={"points": 30})
    user.window.resize(*size)
    user.settle()
    page, views = place(user, user.window.page_area.scroller), shown_views(user)
    for one, other in combinations(views.values(), 2):
        assert not one.geometry().intersects(other.geometry())

    for column, card in enumerate(user.cards, start=1):
        main = views[int("y" in formula), column]
        header, plot = place(user, card), place(user, main)
        assert page.contains(header) and page.contains(plot)
        assert header.left() < plot.center().x() < header.right() and header.top() < plot.top()
        area = main.frame.area
        assert area.height() >= 85
        if "y" in formula:
            assert area.width() == pytest.approx(area.height(), abs=1)
        else:
            assert area.width() > area.height()
    covered = sum(view.width() * view.height() for view in views.values())
    assert covered > 0.5 * page.width() * page.height()


@pytest.mark.parametrize("size", [(1366, 700), (1920, 1050)])
def test_the_classic_example_keeps_its_row_of_four(user, size):
    user.window.resize(*size)
    user.settle()
    for row in (0, 1):
        assert len({user.view(row, column).y() for column in range(4)}) == 1
    assert user.view(0, 0).y() < user.view(1, 0).y()


def test_where_blocks_cannot_fit_the_page_scrolls_to_the_keyboard(start_on):
    user = start_on(*SPECS, formula="x y", source={"points": 30}, view={"page": "density"})
    page = place(user, user.window.page_area.scroller)
    assert user.view(0, 8).frame.area.height() > 68
    assert not page.contains(place(user, user.cards[-1]))
    user.cards[-1].order.setFocus()
    assert page.contains(place(user, user.cards[-1].order))


def test_with_one_input_the_target_is_a_line_with_its_counts_and_warnings(start_on):
    user = start_on("poly:2", formula="log(x)", source={"points": 30}, every=2)
    target = user.window.page_area.strip.target
    assert all(column != 0 for _, column in shown_views(user))
    assert target.height() < 40 and user.view(0, 1).width() > 1000
    assert "held out" in user.texts("details")[0] and "Left out 1" in user.texts("warnings")[0]
    legend = [label.text for label in Painted(user.view(0, "legend")).labels]
    assert legend == ["fitted", "held out", "true", "true − fit"]


@pytest.mark.parametrize(
    ("names", "is_round"), [(("x (mm)", "y (mm)"), True), (("x (mm)", "y (s)"), False)]
)
def test_a_disc_is_round_where_the_units_are_alike(start_on, names, is_round):
    x, y = (each.ravel() for each in np.meshgrid(np.linspace(-3, 3, 61), np.linspace(-1, 1, 21)))
    columns = {names[0]: x, names[1]: y, "z": 1.0 * (np.hypot(x, y) < 0.85)}
    user = start_on("poly:1", columns=columns, source=TWO_INPUTS)
    rows, columns = np.nonzero(pixels(user.view(1, 0)) @ [1, 1, -2] > 350)
    assert (np.ptp(columns) == pytest.approx(np.ptp(rows), abs=3)) == is_round


def test_a_far_better_fit_has_its_own_scale_of_residuals(start_on):
    user = start_on("poly:1", "poly:9", "poly:2", **WAVE)
    poor, good, other = (user.view(1, column) for column in (1, 2, 3))
    assert poor.frame.y == other.frame.y
    for view, colour in ((poor, BLUE), (good, ORANGE)):
        rows, _ = np.nonzero(np.abs(pixels(view) - colour).max(axis=-1) < 40)
        assert np.ptp(rows) > 0.3 * view.frame.area.height()


def test_a_low_plot_of_tiny_residuals_shows_their_factor_whole(start_on):
    user = start_on("poly:14", **WAVE)
    user.drawer("Scores")
    plot = Painted(user.view(1, 1))
    assert any(re.search(r"×10⁻", label.text) for label in plot.labels)
    assert not any("…" in label.text for label in plot.labels)


@pytest.mark.parametrize("count", [1, 3])
def test_plots_stay_put_when_a_warning_appears(start_on, count):
    source = {"x": {"low": -1, "high": 1}, "points": 15}
    specs = ["poly:0", "fourier:10", "tiles:3"][:count]
    user = start_on(*specs, formula="1/(1 + 25x^2)", source=source)
    assert user.texts("warnings") == []
    before = {key: view.geometry() for key, view in shown_views(user).items()}
    user.type(user.cards[0].order, "14")
    warning = user.cards[0].warnings
    assert "leaves the plotted range" in warning.text()
    assert warning.height() >= warning.heightForWidth(warning.width())
    assert {key: view.geometry() for key, view in shown_views(user).items()} == before


def test_an_enlarged_plot_keeps_its_own_card(user):
    QTest.mouseDClick(user.view(1, 2), LEFT)
    assert [card.isVisible() for card in user.cards] == [False, True, False]
    user.type(user.cards[1].order, "6")
    assert user.view(1, 2).height() > 400
    user.click("Back")
    assert all(card.isVisible() for card in user.cards)


@pytest.mark.parametrize("width", [1000, 1366])
def test_the_readout_shows_only_whole_numbers(start_on, width):
    user = start_on(*SPECS, formula="1.2345678e-16 (x + y)", source={"points": 30})
    user.window.resize(width, 740)
    user.settle()
    user.hover(user.view(1, 1), user.spot(user.view(1, 1), 0.31, 0.43))
    readout = user.window.status.readout
    line = QTextDocument(defaultFont=readout.font(), documentMargin=0)
    line.setHtml(readout.text())
    assert line.idealWidth() + readout.indent() <= readout.width()
    assert line.toPlainText().count("e-1") >= (9 if width == 1366 else 6)


def test_one_input_is_offered_no_q_duplicates(user):
    def offered():
        box = user.cards[0].basis
        return [box.itemText(i) for i in range(box.count()) if not box.view().isRowHidden(i)]

    assert "Fourier-Q" in offered()
    user.type("formula", "x^2")
    assert "Fourier" in offered() and not any(title.endswith("-Q") for title in offered())


def test_the_drawer_follows_the_star_until_a_card_is_picked(user):
    weights = user.drawer("Weights")
    assert len(cells(weights.view)) == 25
    user.window.store.edit("", lambda s: s.with_experiment(s.experiment.with_equal_terms(28)))
    user.settle()
    assert (user.best, len(cells(weights.view))) == (0, 28)

    QTest.mouseClick(user.cards[2], LEFT, Qt.KeyboardModifier.NoModifier, QPoint(3, 40))
    user.settle()
    assert (user.best, len(cells(weights.view))) == (0, 25)
    edges = [tuple(pixels(card)[40, 0]) for card in user.cards]
    assert edges[2] == BLUE and BLUE not in edges[:2]
    assert user.drawer("Formula").card.currentText() == "3. Fourier-Q 4"
    user.choose("card", "2. Fourier 6")
    assert user.drawer("Weights").card.currentText() == "2. Fourier 6"


@pytest.mark.parametrize("example", ["poly-vs-fourier", "calibration"])
def test_cards_grow_with_their_text_when_presenting(start, example):
    user = start(example)
    user.press("F11")
    user.settle()
    for card in user.cards:
        assert card.height() >= card.heightForWidth(card.width())
        assert card.basis.height() >= card.basis.minimumSizeHint().height()


def test_the_side_panels_hints_are_whole_beside_a_table_with_groups(start, table):
    rows = [f"{x},{x * x},{x % 3},{cell}" for cell in "AB" for x in range(9)]
    user = start(file=table("\n".join(["Load,Signal,Strain,Cell", *rows])))
    user.click("Open")
    labels = user.window.side.findChildren(QLabel)
    hints = [each for each in labels if each.isVisible() and each.wordWrap()]
    assert len(hints) == 1
    assert all(hint.height() >= hint.heightForWidth(hint.width()) for hint in hints)


def test_eight_overlaid_cards_need_no_scrolling_and_keep_their_x_axis(start_on):
    specs = [f"poly:{order}" for order in range(8)]
    user = start_on(*specs, formula="sin(5x)", source={"noise": 0.1}, view={"overlay": True})
    assert not user.window.page_area.scroller.verticalScrollBar().isVisible()
    assert Painted(user.view(0, "all")).label("x")


def test_where_sample_density_scrolls_a_row_of_cards_shows_all_its_plots(start_on):
    specs = [f"poly:{order}" for order in range(8)]
    user = start_on(*specs, formula="sin(5x)cos(y)", view={"page": "density"})
    assert user.view(3, 1).geometry().bottom() <= user.window.page_area.scroller.height()


def test_the_profiles_of_sixteen_inputs_are_all_in_view_under_their_names(start_on):
    inputs = np.random.default_rng(0).uniform(size=(16, 60))
    columns = {f"sensor number {i}": x for i, x in enumerate(inputs)} | {"out": inputs.sum(axis=0)}
    layout = {"kind": "columns", "inputs": [0, 1], "output": 16}
    user = start_on("poly:0", "poly:1", "legendre:1", columns=columns, source={"layout": layout})
    inputs = ("fitting", "source", "layout", "inputs")
    user.window.store.edit("all", lambda study: study.setting(inputs, tuple(range(16))))
    user.settle()
    assert not user.window.page_area.scroller.verticalScrollBar().isVisible()
    assert Painted(user.view(1, "panel 15")).label("sensor number 15")
