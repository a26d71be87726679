"""Applies the light or dark theme: the system's, unless the user has chosen one."""

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtWidgets import QApplication, QWidget

from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.theme import DARK, LIGHT


class Appearance(QObject):
    def __init__(self, window: QWidget, view_state: ViewState, settings: QSettings) -> None:
        super().__init__(window)
        self._window = window
        self._view_state = view_state
        self._settings = settings
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def choice(self) -> str:
        """What the user has chosen: "system", "light" or "dark"."""
        return str(self._settings.value("theme", "system"))

    def choose(self, name: str) -> None:
        self._settings.setValue("theme", name)
        self._apply()

    def _apply(self) -> None:
        is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        if self.choice in ("light", "dark"):
            is_dark = self.choice == "dark"
        theme = DARK if is_dark else LIGHT
        QApplication.setPalette(theme.palette())
        self._window.setStyleSheet(theme.style_sheet())
        self._view_state.use_theme(theme)
