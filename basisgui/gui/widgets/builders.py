"""Small builders for labels, buttons and rows, so that all panels look alike."""

import html
from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidgetItem,
    QMenu,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from basisgui.core.text import printable

Tone = Literal["", "muted", "warning", "error", "accent"]
# In a row or a column: room that stretches.
STRETCH = None
_MAX_TIP_CHARACTERS = 600


def label(
    text: str = "", tone: Tone = "", name: str = "", small: bool = False, wrap: bool = False
) -> QLabel:
    """Return a label that shows plain text, even if a column's name looks like HTML."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(name)
    widget.setProperty("tone", tone)
    widget.setProperty("small", small)
    return widget


class ElidedLabel(QLabel):
    """One line of plain text, shortened to the room that it is given."""

    def __init__(
        self, tone: Tone = "", name: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._cut = cut
        self.setObjectName(name)
        self.setProperty("tone", tone)

    def say(self, text: str) -> None:
        """Show the text, with the whole of it in the tooltip."""
        self.setText(printable(text))
        set_tip(self, text)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), self._cut, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def set_tone(widget: QWidget, tone: Tone) -> None:
    """Set the property by which the style sheet colours the widget."""
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().polish(widget)
        widget.update()


def set_tip(widget: QWidget | QAction | QListWidgetItem, text: str) -> None:
    """Set a tooltip of plain text. It is given as escaped HTML, so that it wraps."""
    widget.setToolTip(text and f"<qt>{html.escape(text[:_MAX_TIP_CHARACTERS])}</qt>")


def without_mnemonic(text: str) -> str:
    """Return a text for a button or a menu, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")


def set_text(widget: QLabel, text: str) -> None:
    """Set a label's text, and hide the label while it is empty."""
    widget.setText(text)
    widget.setVisible(bool(text))


def button(
    text: str, tip: str, action: Callable[[], object] | QMenu | None = None, framed: bool = False
) -> QToolButton:
    """Return a button that calls a function or opens a menu."""
    widget = QToolButton()
    widget.setText(text)
    # A screen reader cannot say a symbol, so such a button is named by its tip.
    is_symbol = len(text) < 3
    widget.setAccessibleName(tip if is_symbol else text.rstrip(" ▾▸…"))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setProperty("framed", framed)
    set_tip(widget, tip)
    if isinstance(action, QMenu):
        widget.setMenu(action)
        widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        # An open menu takes the mouse, so the button never hears it leave, and would stay lit.
        action.aboutToHide.connect(partial(_unhover, widget))
    elif action is not None:
        widget.clicked.connect(lambda: action())
    return widget


def _unhover(widget: QWidget) -> None:
    widget.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
    widget.update()


def wide(widget: QToolButton) -> QToolButton:
    """Return the button, made to fill the width that it is given."""
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return widget


def row(
    *parts: QWidget | QLayout | None, spacing: int = 6, margins: tuple[int, ...] = ()
) -> QBoxLayout:
    """Return a layout of the parts from left to right."""
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(
    *parts: QWidget | QLayout | None, spacing: int = 6, margins: tuple[int, ...] = ()
) -> QBoxLayout:
    """Return a layout of the parts from top to bottom."""
    return _filled(QVBoxLayout(), parts, spacing, margins)


def holding(layout: QLayout) -> QWidget:
    """Return a widget around a layout, so that it can be hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def swatch(colour: QColor) -> QIcon:
    """Return an icon that is a dot of the colour."""
    image = QPixmap(32, 32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(6, 6, 20, 20)
    return QIcon(image)


def _filled(
    layout: QBoxLayout,
    parts: tuple[QWidget | QLayout | None, ...],
    spacing: int,
    margins: tuple[int, ...],
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*(margins or (0, 0, 0, 0)))
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
