"""A bar of tabs and their tools, which goes onto two lines in a narrow window."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QSizePolicy, QWidget

from basisgui.gui.widgets.builders import row

# In pixels: between the two parts while they are side by side, and while one is under the other.
_GAP_ACROSS = 16
_GAP_DOWN = 2


class WrappingBar(QFrame):
    def __init__(self, tabs: QWidget, tools: QWidget, margins: tuple[int, ...]) -> None:
        super().__init__()
        self._parts = (tabs, tools)
        self._line = row(tabs, tools, spacing=_GAP_ACROSS, margins=margins)
        self._line.setStretchFactor(tools, 1)
        self._line.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._line)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(max(self._least_widths()) + self._margins(), self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            needed = sum(self._least_widths()) + _GAP_ACROSS + self._margins()
            if needed <= self.width():
                self._arrange(QBoxLayout.Direction.LeftToRight, _GAP_ACROSS)
            else:
                self._arrange(QBoxLayout.Direction.TopToBottom, _GAP_DOWN)
        return super().event(event)

    def _arrange(self, direction: QBoxLayout.Direction, gap: int) -> None:
        if direction != self._line.direction():
            self._line.setDirection(direction)
            self._line.setSpacing(gap)

    def _least_widths(self) -> list[int]:
        return [part.minimumSizeHint().width() for part in self._parts]

    def _margins(self) -> int:
        margins = self._line.contentsMargins()
        return margins.left() + margins.right()
