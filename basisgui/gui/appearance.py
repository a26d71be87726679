"""Applies the light or dark theme, and the large text of a presentation."""

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QWidget

from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.theme import DARK, LIGHT
from basisgui.gui.widgets.keys import presenting_key

# While presenting, the page is drawn as if the screen were this high, or larger still.
_SLIDE_HEIGHT = 700
_LEAST_MAGNIFIED = 1.3
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


class Appearance(QObject):
    def __init__(self, window: QWidget, view_state: ViewState, settings: QSettings) -> None:
        super().__init__(window)
        self._window = window
        self._view_state = view_state
        self._settings = settings
        self.presenting = QAction("&Present", self, checkable=True)
        self.presenting.setShortcut(presenting_key())
        self.presenting.toggled.connect(self._present)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._follow_choice()

    @property
    def choice(self) -> str:
        """What the user has chosen: "system", "light" or "dark"."""
        return str(self._settings.value("theme", "system"))

    def choose(self, name: str) -> None:
        self._settings.setValue("theme", name)
        self._follow_choice()

    def _follow_choice(self) -> None:
        # What the system draws, such as the title bar and file dialogs, follows the hint.
        scheme = _SCHEMES.get(self.choice, Qt.ColorScheme.Unknown)
        QApplication.styleHints().setColorScheme(scheme)
        self._apply()

    def _present(self, is_on: bool) -> None:
        """Fill the screen, or give it back. Whether the window was maximised is kept."""
        state = self._window.windowState() & ~Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | Qt.WindowState.WindowFullScreen if is_on else state)
        self._apply()

    def _apply(self) -> None:
        is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        # Some Linux desktops ignore the hint.
        if self.choice in _SCHEMES:
            is_dark = self.choice == "dark"
        theme = DARK if is_dark else LIGHT
        QApplication.setPalette(theme.palette())
        magnified = 1.0
        if self.presenting.isChecked():
            magnified = max(self._window.screen().size().height() / _SLIDE_HEIGHT, _LEAST_MAGNIFIED)
        self._window.setStyleSheet(theme.style_sheet(magnified))
        self._view_state.change(theme=theme, magnified=magnified)
