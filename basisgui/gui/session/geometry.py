"""Remembers the window's size and place, and how far its drawer is open, between runs."""

from PySide6.QtCore import QByteArray, QSettings, QSize
from PySide6.QtWidgets import QSplitter, QWidget

# A first window takes this share of a large screen's width and height, and all of a small one.
_SHARE_OF_SCREEN = 0.85
_LEAST_SIZE = QSize(1440, 860)
_TITLE_BAR = QSize(0, 30)


def save_geometry(settings: QSettings, window: QWidget, splitter: QSplitter) -> None:
    settings.setValue("geometry", window.saveGeometry())
    settings.setValue("splitter", splitter.saveState())


def restore_geometry(settings: QSettings, window: QWidget, splitter: QSplitter) -> None:
    geometry = settings.value("geometry")
    if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
        available = window.screen().availableSize()
        wanted = (available * _SHARE_OF_SCREEN).expandedTo(_LEAST_SIZE)
        window.resize(wanted.boundedTo(available - _TITLE_BAR))
    splitter_state = settings.value("splitter")
    if isinstance(splitter_state, QByteArray):
        splitter.restoreState(splitter_state)
