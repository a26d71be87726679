"""Applies the light or dark theme, and the large text of a presentation."""

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QWidget

from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.theme import DARK, LIGHT

# While presenting, the page is drawn as if the screen were this high, or larger still.
_SLIDE_HEIGHT = 700
_LEAST_MAGNIFIED = 1.3


class Appearance(QObject):
    def __init__(self, window: QWidget, view_state: ViewState, settings: QSettings) -> None:
        super().__init__(window)
        self._window = window
        self._view_state = view_state
        self._settings = settings
        self.presenting = QAction("&Present", self, checkable=True)
        self.presenting.setShortcut("F11")
        self.presenting.toggled.connect(self._present)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def choice(self) -> str:
        """What the user has chosen: "system", "light" or "dark"."""
        return str(self._settings.value("theme", "system"))

    def choose(self, name: str) -> None:
        self._settings.setValue("theme", name)
        self._apply()

    def _present(self, is_on: bool) -> None:
        """Fill the screen, or give it back. Whether the window was maximised is kept."""
        state = self._window.windowState() & ~Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | Qt.WindowState.WindowFullScreen if is_on else state)
        self._apply()

    def _apply(self) -> None:
        is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        if self.choice in ("light", "dark"):
            is_dark = self.choice == "dark"
        theme = DARK if is_dark else LIGHT
        QApplication.setPalette(theme.palette())
        magnified = 1.0
        if self.presenting.isChecked():
            magnified = max(self._window.screen().size().height() / _SLIDE_HEIGHT, _LEAST_MAGNIFIED)
        self._window.setStyleSheet(theme.style_sheet(magnified))
        self._view_state.change(theme=theme, magnified=magnified)
