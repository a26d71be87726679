"""The tabs of the pages, and the switches of the page in view."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QTabBar, QWidget

from basisgui.core.study.study import Page
from basisgui.gui.pages.catalogue import PAGES
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import STRETCH, row
from basisgui.gui.widgets.form import Switches

# Pixels that must be left between the tabs and the switches.
_GAP = 20


class PageBar(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("paper")
        self._store = store
        # Each page's are built when it is first shown.
        self._switches: dict[Page, Switches] = {}
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("page")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for page in PAGES.values():
            self.tabs.addTab(page.title)
        self.tabs.currentChanged.connect(lambda index: store.look(page=list(PAGES)[index]))
        self._row = row(STRETCH)
        self._halves = row(self.tabs, self._row, spacing=2, margins=(8, 2, 10, 0))
        self.setLayout(self._halves)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        store.changed.connect(self._refresh)
        self._refresh()

    def add_tool(self, tool: QWidget) -> None:
        """Puts a control after the switches."""
        self._row.addWidget(tool)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrap()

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
        self._wrap()

    def _wrap(self) -> None:
        """In a narrow window the switches go under the tabs."""
        switches = self._switches[self._store.study.view.page]
        needed = self.tabs.sizeHint().width() + switches.minimumSizeHint().width() + _GAP
        if needed <= self.width():
            self._halves.setDirection(QBoxLayout.Direction.LeftToRight)
        else:
            self._halves.setDirection(QBoxLayout.Direction.TopToBottom)
