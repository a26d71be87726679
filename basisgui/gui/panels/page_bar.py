"""The tabs of the pages, and the switches of the page in view."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTabBar, QWidget

from basisgui.core.study.study import Page
from basisgui.gui.pages.catalogue import PAGES
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import STRETCH, holding, row
from basisgui.gui.widgets.form import Switches
from basisgui.gui.widgets.wrapping import WrappingBar


class PageBar(WrappingBar):
    def __init__(self, store: Store) -> None:
        tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        tools = row(STRETCH)
        super().__init__(tabs, holding(tools), margins=(8, 2, 10, 0))
        self.setObjectName("paper")
        self._store = store
        self._row = tools
        # Each page's are built when it is first shown.
        self._switches: dict[Page, Switches] = {}
        self.tabs = tabs
        tabs.setAccessibleName("page")
        tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for page in PAGES.values():
            tabs.addTab(page.title)
        tabs.currentChanged.connect(lambda index: store.look(page=list(PAGES)[index]))
        store.changed.connect(self._refresh)
        self._refresh()

    def add_tool(self, tool: QWidget) -> None:
        """Put a control after the switches."""
        self._row.addWidget(tool)

    def _refresh(self) -> None:
        page = self._store.study.view.page
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(list(PAGES).index(page))
        if page not in self._switches:
            self._switches[page] = Switches(self._store)
            PAGES[page].add_switches(self._switches[page])
            self._row.insertWidget(1, self._switches[page])
        self._switches[page].bindings.refresh()
        for name, switches in self._switches.items():
            switches.setVisible(name == page)
