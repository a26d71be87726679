"""A seeded random walk over every control on screen, and what all controls must offer."""

import random
from itertools import zip_longest

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QSpinBox,
)

from basisgui.core.study.examples import example_paths, example_title
from basisgui.gui.plots.view import PlotView
from tests.gui.user import LEFT, NO_KEY, pixels

FORMULAS = [
    "xy",
    "xy/z",
    "x1 + x2*x6",
    "1/x",
    "7",
    "0",
    "log(x-y)",
    "tan(9x)",
    "x>y",
    "1e140x",
    "1e-200x",
    "sqrt(-x)",
    "sin(",
    "e^(300x)",
]
NUMBERS = ["0", "1", "-1", "0.5", "3", "1e-9", "1e12", "2, 3", "0.2, 0.9", "1; x; 1/x", "", "a"]
TABLES = [
    "x,y\n1,2\n",
    "x,y\n1,2\n1,3\n1,9\n",
    "x,y,z\n0,5,1\n2,5,2\n3,5,7\n",
    "x,y,z\n0,1,1\n2,5,2\n3,2,7\n9,4,1\n",
    "a,b,c,d\n5,2,30,4\n2,7,10,9\n3,1,0,2\n",
    "t,v\n2024-03-01 10:00,1\n2024-03-01 10:30,4\n2024-03-01 12:00,2\n",
    "x,y\n1800000000.001,1\n1800000000.002,1\n1800000000.004,1\n",
    ",1,2,4\n0,5,6,7\n1,6,,8\n5,7,8,9\n",
]
KEYS = ["Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+T", "Ctrl+0", "F5", *(f"Ctrl+{n}" for n in range(1, 5))]


def poke(user, widget, chance):
    def spot():
        return QPoint(chance.randrange(widget.width()), chance.randrange(widget.height()))

    if isinstance(widget, QSpinBox):
        QTest.keyClick(widget, chance.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        if chance.random() < 0.3:
            widget.setValue(chance.randrange(12))
    elif isinstance(widget, QLineEdit):
        widget.setText(chance.choice(FORMULAS if widget.objectName() == "formula" else NUMBERS))
        QTest.keyClick(widget, Qt.Key.Key_Return)
    elif isinstance(widget, QComboBox):
        widget.setCurrentIndex(chance.randrange(max(widget.count(), 1)))
    elif isinstance(widget, QSlider):
        widget.setValue(
            chance.randint(widget.minimum(), (widget.minimum() + widget.maximum()) // 2)
        )
    elif isinstance(widget, PlotView):
        user.hover(widget, spot())
        QTest.keyClick(
            widget,
            chance.choice([Qt.Key.Key_Plus, Qt.Key.Key_Minus, Qt.Key.Key_Left, Qt.Key.Key_Up]),
        )
        chance.choice([QTest.mouseClick] * 4 + [QTest.mouseDClick])(widget, LEFT, NO_KEY, spot())
    elif isinstance(widget, QAbstractItemView):
        QTest.mouseClick(widget.viewport(), LEFT, NO_KEY, spot())
    elif menu := hasattr(widget, "menu") and widget.menu():
        menu.aboutToShow.emit()
        # An ellipsis marks what would wait for a dialog.
        actions = [a for a in menu.actions() if a.isEnabled() and not a.text().endswith("…")]
        chance.choice(actions).trigger()
    elif not widget.accessibleName().startswith("Open data"):
        QTest.mouseClick(
            widget,
            LEFT,
            NO_KEY,
            QPoint(chance.randint(4, 12), widget.height() // 2)
            if isinstance(widget, QAbstractButton)
            else spot(),
        )


def screen(user):
    # A pop-up that the walk left open would take the keys.
    while popup := QApplication.activePopupWidget():
        popup.close()
    user.activate()
    user.press("Ctrl+0")
    user.window.banner.hide()
    user.window.drawer.show_tab(None)
    user.window.view_state.point_at(())
    user.find("Examples ▾").setFocus()
    # Twice: the cards' height settles only once their width has.
    for _ in range(2):
        user.window.page_area.scroller.verticalScrollBar().setValue(0)
        user.settle()
    words = [user.texts(name) for name in ("score", "terms", "details", "warnings", "best")]
    return words, [card.order.value() for card in user.cards if card.order.isVisible()]


def plots(user):
    user.window.page_area.scroller.setFixedHeight(500)
    user.settle()
    views = user.window.plot_grid.views
    return {place: pixels(view).copy() for place, view in views.items() if view.isVisible()}


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_walk_ends_on_the_screen_that_a_fresh_start_shows(start, request, seed):
    user, chance = start(), random.Random(seed)
    for _ in range(request.config.getoption("--walk-steps")):
        luck = chance.random()
        if luck < 0.12:
            QTest.keySequence(user.window, chance.choice(KEYS))
        elif luck < 0.16:
            QApplication.clipboard().setText(chance.choice(TABLES))
            user.window.session.paste()
        elif luck < 0.22 and user.window.formula_bar.isVisible():
            poke(user, user.find("formula"), chance)
        else:
            poke(user, chance.choice(user.controls(user.window.centralWidget())), chance)
        # In a hurry, half of the steps come while work is still running; no seed repeats that.
        if chance.random() < 0.5 or not request.config.getoption("--walk-in-a-hurry"):
            user.settle()
    user.wait_until(lambda: user.window.page_area.player.play.text() == "Play")
    ended = screen(user)
    plot_grid = plots(user)
    user.window.close()
    fresh = start()
    assert screen(fresh) == ended
    fresh_grid = plots(fresh)
    assert fresh_grid.keys() == plot_grid.keys()
    for place, picture in plot_grid.items():
        np.testing.assert_array_equal(fresh_grid[place], picture, err_msg=f"the plot at {place}")


@pytest.mark.parametrize(
    "example", ["poly-vs-fourier", "order-penalty", "calibration", "grid-world"]
)
def test_every_control_has_a_name_and_is_reached_by_tab(start, example):
    user = start(example)
    for page, tab in zip_longest("423", user.window.drawer.buttons, fillvalue="1"):
        user.press(f"Ctrl+{page}")
        if not user.window.drawer.buttons[tab].isVisible():
            continue
        user.drawer(tab)
        reached = set()
        for _ in range(120):
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
            reached.add(QApplication.focusWidget())
        # The drawer's controls are those of the card that the focus last passed.
        while not user.window.drawer.isAncestorOf(QApplication.focusWidget()):
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        for widget in user.controls(user.window.centralWidget()):
            assert widget.accessibleName(), widget
            by_arrow = isinstance(widget, QAbstractButton) and widget.group()
            assert (
                widget in reached or by_arrow or widget.focusPolicy() == Qt.FocusPolicy.NoFocus
            ), widget.accessibleName()


@pytest.mark.parametrize("example", example_paths())
def test_every_example_fits_a_small_screen_without_scrolling(start, example):
    user = start()
    user.menu("Examples", example_title(example))
    assert (user.window.width(), user.window.height()) == (1366, 740)
    assert not user.window.page_area.scroller.verticalScrollBar().isVisible()
    assert not user.window.side.verticalScrollBar().isVisible()


def test_tab_goes_from_card_to_card_and_the_window_fits_half_a_screen(user):
    user.click("Add a card")
    user.cards[0].basis.setFocus()
    order = []
    for _ in range(20):
        order.append(QApplication.focusWidget())
        QTest.keyClick(order[-1], Qt.Key.Key_Tab)
    owners = [card for widget in order for card in user.cards if card.isAncestorOf(widget)]
    assert owners == sorted(owners, key=user.cards.index) and set(owners) == set(user.cards)
    user.window.resize(940, 700)
    user.press("Ctrl+2")
    assert user.window.width() == 940
    switches = [
        w for w in user.controls(user.window.page_area.pages) if isinstance(w, QAbstractButton)
    ]
    assert len(switches) > 1
    assert all(each.width() >= each.sizeHint().width() for each in switches)
