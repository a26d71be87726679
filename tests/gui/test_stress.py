"""A seeded random walk over every control on screen, and what all controls must offer."""

from itertools import cycle, zip_longest

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
)

from basisgui.core.study.examples import example_paths, example_title
from tests.gui.user import pixels
from tests.gui.walk import Walk
from tests.gui.walk_openings import OPENINGS

# After so many steps, the window is closed and must open again just as it was.
STEPS_PER_RUN = 120


def tidy(user):
    """Puts away all that is not meant to be kept from one run to the next."""
    window = user.window
    for front in (QApplication.activeModalWidget, QApplication.activePopupWidget):
        while widget := front():
            widget.close()
    for dialog in window.findChildren(QDialog):
        dialog.close()
    window.opener.cancel()
    window.appearance.presenting.setChecked(False)
    window.resize(1366, 740)
    window.drawer.show_tab(None)
    user.activate()
    for player in (window.page_area.player.play, window.page_area.stepper.button):
        if player.text() == "Pause":
            player.click()
    user.settle()
    user.press("Ctrl+0")
    window.banner.hide()
    window.view_state.change(contours=False, mesh_lines=False, error_bars=True)
    window.view_state.point_at(())
    user.find("Examples ▾").setFocus()
    window.page_area.scroller.setFixedHeight(500)
    # Twice: the cards' height settles only once their width has.
    for _ in range(2):
        window.page_area.scroller.verticalScrollBar().setValue(0)
        user.settle()


def words(user):
    texts = [user.texts(name) for name in ("score", "terms", "details", "warnings", "best")]
    return texts, [card.order.value() for card in user.cards if card.order.isVisible()]


def plots(user):
    views = user.window.plot_grid.views
    return {place: pixels(view).copy() for place, view in views.items() if view.isVisible()}


def restarted(user, start):
    """The next run's user, whose screen is checked to be the one that the last run ended on."""
    tidy(user)
    ended, pictures = words(user), plots(user)
    user.window.close()
    fresh = start()
    tidy(fresh)
    assert words(fresh) == ended
    fresh_pictures = plots(fresh)
    assert fresh_pictures.keys() == pictures.keys()
    for place, picture in pictures.items():
        np.testing.assert_array_equal(fresh_pictures[place], picture, f"the plot at {place}")
    fresh.window.close()
    return start()


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", metafunc.config.getoption("--walk-seeds").split(","))


def test_a_random_walk_ends_on_the_screen_that_a_fresh_start_shows(
    start, request, monkeypatch, tmp_path, seed
):
    walk = Walk(seed, tmp_path)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", walk.path_to_save)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", walk.path_to_open)
    monkeypatch.setattr(QDialog, "exec", lambda _: walk.chance.random() < 0.8)
    steps = request.config.getoption("--walk-steps")
    openings = cycle(walk.chance.sample(OPENINGS, k=len(OPENINGS)))
    walk.user = start()
    try:
        for step in range(1, steps + 1):
            walk.step()
            # In a hurry, half of the steps come while work is still running; no seed repeats that.
            if walk.chance.random() < 0.5 or not request.config.getoption("--walk-in-a-hurry"):
                walk.settle()
            if step % STEPS_PER_RUN == 0 or step == steps:
                # Work that a step cancelled is begun again.
                walk.user.window.presenter.refresh()
                walk.settle()
                walk.user = restarted(walk.user, start)
                if step < steps:
                    next(openings)(walk.user)
    finally:
        # The theme is the whole application's, and would outlast the test.
        walk.user.window.appearance.choose("system")
        print(f"Step {len(walk.trail)}, after: {walk.trail[-20:]}")
        print(f"Work was given up as too slow after: {walk.given_up}")
        missed = sorted(name for name in walk.offered if not walk.made[name])
        print(f"Of {len(walk.offered)} moves on offer, these were never made: {missed}")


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
