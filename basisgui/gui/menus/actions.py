"""Builders for menus and their entries."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

Value = TypeVar("Value")


def add_action(
    menu: QMenu, title: str, act: Callable[[], object], keys: str | QKeySequence.StandardKey = ""
) -> QAction:
    """Add an entry that calls a function, and return it."""
    action = menu.addAction(title)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action


def add_alternatives(
    menu: QMenu, titles: Mapping[Value, str], chosen: Value, choose: Callable[[Value], object]
) -> None:
    """Add an entry for each value, with a tick at the chosen one."""
    for value, title in titles.items():
        action = add_action(menu, title, partial(choose, value))
        action.setCheckable(True)
        action.setChecked(value == chosen)


def filled_when_shown(title: str, window: QWidget, fill: Callable[[QMenu], None]) -> QMenu:
    """Return a menu that is filled afresh each time it opens."""
    menu = QMenu(title, window)
    # macOS hides a menu that is empty.
    menu.addAction("…")

    def refill() -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu
