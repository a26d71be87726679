"""Controls that are picked from: lists, check boxes and segments."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from basisgui.gui.widgets.builders import button, column, row

# In pixels: what a pop-up list needs beside its text, and the widest that it gets.
_LIST_PADDING = 30
_MAX_LIST_WIDTH = 640


class Choice(QComboBox):
    """A drop-down list of values, each shown by its title."""

    edited = Signal(object)

    def __init__(self, titles: Mapping[Any, str]) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self._titles: dict[Any, str] = {}
        self.offer(titles)
        self.currentIndexChanged.connect(lambda _: self.edited.emit(self.chosen))

    @property
    def chosen(self) -> Any:
        if self.currentIndex() < 0:
            return None
        return list(self._titles)[self.currentIndex()]

    def offer(self, titles: Mapping[Any, str]) -> None:
        """Replace the list. The chosen value stays if it is still offered; else the first is."""
        if titles == self._titles:
            return
        chosen = self.chosen
        if chosen not in titles:
            chosen = next(iter(titles), None)
        self._titles = dict(titles)
        with QSignalBlocker(self):
            self.clear()
            self.addItems(list(titles.values()))
        self.present(chosen)
        width = self.view().sizeHintForColumn(0) + _LIST_PADDING
        self.view().setMinimumWidth(min(width, _MAX_LIST_WIDTH))

    def present(self, value: Any) -> None:
        index = -1
        if value in self._titles:
            index = list(self._titles).index(value)
        with QSignalBlocker(self):
            self.setCurrentIndex(index)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the panel, and changes no list that passes under the pointer."""
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt paints it, but a title that is too long loses its middle."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(
            box, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideMiddle, room.width()
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


class Toggle(QCheckBox):
    """A check box."""

    edited = Signal(object)

    def __init__(self, text: str = "") -> None:
        super().__init__(text)
        self.toggled.connect(lambda checked: self.edited.emit(checked))

    def present(self, value: bool) -> None:
        with QSignalBlocker(self):
            self.setChecked(value)


class Segments(QWidget):
    """A few alternatives side by side, one of them pressed."""

    edited = Signal(object)

    def __init__(self, titles: Mapping[Any, str]) -> None:
        super().__init__()
        self.buttons = {value: button(title, tip="") for value, title in titles.items()}
        group = QButtonGroup(self)
        for value, segment in self.buttons.items():
            segment.setCheckable(True)
            segment.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            segment.clicked.connect(lambda _=False, value=value: self.edited.emit(value))
            group.addButton(segment)
        self.setLayout(row(*self.buttons.values(), spacing=1))

    def present(self, value: Any) -> None:
        self.buttons[value].setChecked(True)


class ChoicePerInput(QWidget):
    """A list of inputs beside a list of values, which stands for the value of each input."""

    edited = Signal(object)

    def __init__(self, titles: Mapping[Any, str]) -> None:
        super().__init__()
        self._values: tuple[Any, ...] = ()
        self._input = Choice({})
        self._input.setAccessibleName("of the input")
        self._input.edited.connect(self._show_value)
        self._value = Choice(titles)
        self._value.setAccessibleName("its value")
        self._value.edited.connect(self._commit)
        self.setLayout(column(self._input, self._value, spacing=2))

    def present(self, pairs: Sequence[tuple[str, Any]]) -> None:
        """Show each input's name and value."""
        names, self._values = zip(*pairs, strict=True)
        self._input.offer({"all": "all inputs", **dict(enumerate(names))})
        self._show_value()

    def _is_meant(self, axis: int) -> bool:
        return self._input.chosen in (axis, "all")

    def _show_value(self) -> None:
        values = {value for axis, value in enumerate(self._values) if self._is_meant(axis)}
        # Inputs that differ have no value to show.
        self._value.present(values.pop() if len(values) == 1 else None)

    def _commit(self, chosen: Any) -> None:
        pairs = enumerate(self._values)
        self.edited.emit(tuple(chosen if self._is_meant(axis) else old for axis, old in pairs))
