"""A small form that floats over the window, and closes on Esc or on a click beside it."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from basisgui.gui.widgets.builders import column, label, set_text


class Popup(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self._problem = label(tone="error", name="problem", small=True, wrap=True)

    def lay_out(self, *parts: QWidget | QLayout) -> None:
        """Put these above the line for complaints, and keep to the size that they need."""
        layout = column(*parts, self._problem, margins=(12, 10, 12, 10))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.complain("")

    def show_at(self, corner: QPoint) -> None:
        """Open with the top left at a point of the screen, or as near as leaves all in view."""
        self.adjustSize()
        screen = self.screen().availableGeometry()
        left = min(corner.x(), screen.right() - self.width())
        top = min(corner.y(), screen.bottom() - self.height())
        self.move(left, top)
        self.show()

    def complain(self, text: str) -> None:
        set_text(self._problem, text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        else:
            super().keyPressEvent(event)
