"""The drawer under the plots: a row of tabs, which opens to show one of them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget

from basisgui.gui.widgets.builders import button, column, holding, row


class Drawer(QFrame):
    """Each tab is built when it is first opened, and has a `tools` widget."""

    toggled = Signal(bool)

    def __init__(self, builders: Mapping[str, Callable[[], Any]]) -> None:
        super().__init__()
        self.setObjectName("paper")
        self._builders = builders
        self.tabs: dict[str, Any] = {}
        self.current: str | None = None
        self._before_alone: str | None = None
        self.buttons = {
            title: button(title, "Show or hide this tab.", partial(self.toggle, title))
            for title in builders
        }
        for each in self.buttons.values():
            each.setCheckable(True)
        self._titles = holding(row(*self.buttons.values(), spacing=2))
        self._bar = row(self._titles, spacing=2, margins=(8, 3, 8, 3))
        self._bar.addSpacing(14)
        self._bar.addStretch(0)
        self._pages = QStackedWidget()
        self._pages.setMinimumHeight(110)
        self._pages.hide()
        self.setLayout(column(self._bar, self._pages, spacing=0))

    def offer(self, titles: Sequence[str], offered: bool) -> None:
        for title in titles:
            self.buttons[title].setVisible(offered)
        if self.current in titles and not offered:
            self.show_tab(None)

    def show_alone(self, title: str | None) -> None:
        """Shows a tab with no way to another; for None, goes back to how the drawer was."""
        self._titles.setVisible(title is None)
        if title is not None:
            self._before_alone = self.current
        self.show_tab(title or self._before_alone)

    def toggle(self, title: str) -> None:
        if self.buttons[title].isVisible():
            self.show_tab(None if title == self.current else title)

    def show_tab(self, title: str | None) -> Any:
        """Closes the drawer for None; returns the tab."""
        if title is not None and title not in self.tabs:
            tab = self.tabs[title] = self._builders[title]()
            self._pages.addWidget(tab)
            self._bar.addWidget(tab.tools, 1)
        was_open, self.current = self.current is not None, title
        for name, each in self.buttons.items():
            each.setChecked(name == title)
        for name, tab in self.tabs.items():
            tab.tools.setVisible(name == title)
        if title is not None:
            self._pages.setCurrentWidget(self.tabs[title])
        self._pages.setVisible(title is not None)
        closed = QSizePolicy.Policy.Fixed if title is None else QSizePolicy.Policy.Preferred
        self.setSizePolicy(QSizePolicy.Policy.Preferred, closed)
        if was_open != (title is not None):
            self.toggled.emit(title is not None)
        return self.tabs.get(title or "")
