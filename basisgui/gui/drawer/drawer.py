"""The drawer under the plots: a row of tabs, which opens to show one of them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget

from basisgui.gui.widgets.builders import STRETCH, button, column, holding, row
from basisgui.gui.widgets.wrapping import WrappingBar


class Drawer(QFrame):
    """Tabs that are each built when first opened. A tab's `tools` stand beside the titles."""

    # Carries whether the drawer is now open.
    toggled = Signal(bool)
    # Carries a tab's title, and whether that is now on offer.
    offered = Signal(str, bool)

    def __init__(self, builders: Mapping[str, Callable[[], Any]], tips: Mapping[str, str]) -> None:
        super().__init__()
        self.setObjectName("paper")
        self._builders = builders
        self.tabs: dict[str, Any] = {}
        self.current: str | None = None
        self._before_alone: str | None = None
        self.buttons = {
            title: button(title, tip=tips[title], action=partial(self.toggle, title))
            for title in builders
        }
        for tab_button in self.buttons.values():
            tab_button.setCheckable(True)
        self._titles = holding(row(*self.buttons.values(), STRETCH, spacing=2))
        self._tools = row()
        bar = WrappingBar(self._titles, holding(self._tools), margins=(8, 3, 8, 3))
        self._pages = QStackedWidget()
        self._pages.setMinimumHeight(110)
        self._pages.hide()
        self.setLayout(column(bar, self._pages, spacing=0))

    def offer(self, titles: Sequence[str], offered: bool) -> None:
        """Show or hide the titles of some tabs."""
        for title in titles:
            self.buttons[title].setVisible(offered)
            self.offered.emit(title, offered)
        if self.current in titles and not offered:
            self.show_tab(None)

    def show_alone(self, title: str | None) -> None:
        """Show one tab and hide all the titles. None puts the drawer back as it was."""
        self._titles.setVisible(title is None)
        if title is not None:
            self._before_alone = self.current
        elif self._before_alone and self.buttons[self._before_alone].isHidden():
            # It is no longer on offer.
            self._before_alone = None
        self.show_tab(title or self._before_alone)

    def toggle(self, title: str) -> None:
        if self.buttons[title].isVisible():
            self.show_tab(None if title == self.current else title)

    def show_tab(self, title: str | None) -> Any:
        """Open the drawer on a tab and return that tab. None closes the drawer."""
        if title is not None and title not in self.tabs:
            tab = self._builders[title]()
            self.tabs[title] = tab
            self._pages.addWidget(tab)
            self._tools.addWidget(tab.tools)
        was_open = self.current is not None
        is_open = title is not None
        self.current = title
        for name, tab_button in self.buttons.items():
            tab_button.setChecked(name == title)
        for name, tab in self.tabs.items():
            tab.tools.setVisible(name == title)
        if title is not None:
            self._pages.setCurrentWidget(self.tabs[title])
        self._pages.setVisible(is_open)
        vertical = QSizePolicy.Policy.Preferred if is_open else QSizePolicy.Policy.Fixed
        self.setSizePolicy(QSizePolicy.Policy.Preferred, vertical)
        if is_open != was_open:
            self.toggled.emit(is_open)
        return self.tabs.get(title or "")
