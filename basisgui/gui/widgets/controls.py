"""Controls that all work alike: `present` shows a value, and `edited` carries a new one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from basisgui.core.data.formula_source import Range
from basisgui.core.errors import InputError
from basisgui.core.fields import Declaration
from basisgui.core.formula.reading import read_number
from basisgui.core.text import shortest
from basisgui.gui.widgets.builders import button, column, label, row, set_tone

_LARGEST_INT = 2**31 - 1
# What a text box holds before it is first given a value.
_NOTHING = object()
_MAX_TEXT_LENGTH = 1_000_000
# In pixels: what a pop-up list needs beside its text, and the widest that it gets.
_LIST_PADDING = 30
_MAX_LIST_WIDTH = 640


def is_for_history(event: QEvent, box: QLineEdit) -> bool:
    """Return whether a key is the window's Undo or Redo: the box has no typing to take back."""
    if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
        return False
    keys = QKeySequence.StandardKey
    return (event.matches(keys.Undo) or event.matches(keys.Redo)) and not box.isModified()


class IntBox(QSpinBox):
    """A spin box for a whole number."""

    edited = Signal(object)

    def __init__(self, low: int, high: int, blank: str = "") -> None:
        """With a `blank` text, the value below `low` stands for None."""
        super().__init__()
        self.setKeyboardTracking(False)
        self.setSpecialValueText(blank)
        if blank:
            low -= 1
        self.setRange(low, min(high, _LARGEST_INT))
        self.setMinimumWidth(52)
        self.valueChanged.connect(lambda _: self.edited.emit(self.chosen))

    def event(self, event: QEvent) -> bool:
        if is_for_history(event, self.lineEdit()):
            event.ignore()
            return False
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self.chosen is None:
            # Select the word, so that digits replace it. Wait, or the click would deselect it.
            QTimer.singleShot(0, self, self.selectAll)

    @property
    def chosen(self) -> int | None:
        if self.specialValueText() and self.value() == self.minimum():
            return None
        return self.value()

    def present(self, value: int | None) -> None:
        if value != self.chosen or not self.text():
            with QSignalBlocker(self):
                self.setValue(self.minimum() if value is None else min(value, _LARGEST_INT))
        self.lineEdit().setModified(False)


class TextBox(QLineEdit):
    """A box that commits on Enter or on losing focus. Invalid text stays, marked as an error."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(
        self, read: Callable[[str], Any] = str, write: Callable[[Any], str] = str, blank: str = ""
    ) -> None:
        super().__init__(placeholderText=blank, maxLength=_MAX_TEXT_LENGTH)
        self._read = read
        self._write = write
        self._shown: object = _NOTHING
        self.editingFinished.connect(self._commit)

    def present(self, value: Any) -> None:
        """Show a value. It also replaces refused text, once the user has left the box."""
        is_abandoned = self.property("tone") == "error" and not self.hasFocus()
        if value != self._shown or is_abandoned:
            self._shown = value
            self.setText(self._text_of(value))
            self.setCursorPosition(0)
            set_tone(self, "")

    def event(self, event: QEvent) -> bool:
        if is_for_history(event, self):
            event.ignore()
            return False
        return super().event(event)

    def sizeHint(self) -> QSize:
        return QSize(60, super().sizeHint().height())

    def _text_of(self, value: Any) -> str:
        if value is None:
            return ""
        return self._write(value)

    def _typed_value(self) -> Any:
        """Return the value of the text. A box with a placeholder may be left empty, for None."""
        if self.placeholderText() and not self.text().strip():
            return None
        return self._read(self.text())

    def _commit(self) -> None:
        if self.text() == self._text_of(self._shown):
            set_tone(self, "")
            return
        try:
            value = self._typed_value()
        except InputError as error:
            set_tone(self, "error")
            self.refused.emit(str(error))
            return
        self.edited.emit(value)
        # An edit that was accepted has been presented by now.
        set_tone(self, "" if value == self._shown else "error")


def number_box(blank: str = "") -> TextBox:
    """Return a box for a number, which shows `blank` while it is empty."""
    return TextBox(read=read_number, write=shortest, blank=blank)


class RangeBox(QWidget):
    """Two boxes for a range. They are committed together, so either can be typed first."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.ends = (number_box(), number_box())
        self.set_name(name)
        for end in self.ends:
            end.edited.connect(self._commit)
            end.refused.connect(self.refused)
        self.setLayout(row(self.ends[0], label("…", tone="muted"), self.ends[1], spacing=3))
        self.setFocusProxy(self.ends[0])

    def set_name(self, name: str) -> None:
        self.setAccessibleName(name)
        for end, which in zip(self.ends, ("from", "to"), strict=True):
            end.setAccessibleName(f"{name} {which}")

    def present(self, value: Range) -> None:
        self.ends[0].present(value.low)
        self.ends[1].present(value.high)

    def _commit(self) -> None:
        try:
            low, high = (read_number(end.text()) for end in self.ends)
            self.edited.emit(Range.checked(low=low, high=high))
        except InputError as error:
            self.refused.emit(str(error))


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

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt paints it, but a title that is too long ends in an ellipsis."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(
            box, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room.width()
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
        self._value.present(values.pop() if len(values) == 1 else None)

    def _commit(self, chosen: Any) -> None:
        pairs = enumerate(self._values)
        self.edited.emit(tuple(chosen if self._is_meant(axis) else old for axis, old in pairs))


Control = IntBox | TextBox | RangeBox | Choice | Toggle | Segments | ChoicePerInput


def control_for(field: Declaration) -> Control:
    """Return a control that suits the type, choices and limits that a field declares."""
    blank = "auto" if field.optional else ""
    if field.choices:
        return Choice(field.choices)
    if form := field.text_form:
        return TextBox(read=form.read, write=form.write, blank=form.hint)
    if field.kind is bool:
        return Toggle()
    if field.kind is int:
        return int_box(field, blank)
    if field.kind is float:
        return number_box(blank)
    return TextBox(blank=blank)


def int_box(field: Declaration, blank: str = "") -> IntBox:
    """Return a spin box with a field's limits."""
    return IntBox(low=int(field.least or 0), high=int(field.most or _LARGEST_INT), blank=blank)
