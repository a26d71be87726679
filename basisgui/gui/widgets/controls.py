"""Controls that all work alike: `present` shows a value, and `edited` carries a new one."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from basisgui.core.data.formula_source import Range
from basisgui.core.errors import InputError
from basisgui.core.fields import Declaration
from basisgui.core.formula.reading import read_number
from basisgui.core.text import shortest
from basisgui.gui.widgets.builders import button, label, row, set_tone

_LARGEST_INT = 2**31 - 1
_NOTHING = object()


def is_for_history(event: QEvent, box: QLineEdit) -> bool:
    """Undo and Redo belong to the window, unless the box has typing of its own to take back."""
    if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
        return False
    keys = QKeySequence.StandardKey
    return (event.matches(keys.Undo) or event.matches(keys.Redo)) and not box.isModified()


class IntBox(QSpinBox):
    edited = Signal(object)

    def __init__(self, low: int, high: int, blank: str = "") -> None:
        """With a `blank` text, the value below `low` stands for None."""
        super().__init__()
        self.setKeyboardTracking(False)
        self.setSpecialValueText(blank)
        self.setRange(low - bool(blank), min(high, _LARGEST_INT))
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
            # Digits cannot be typed into the blank's word; later, since a click would deselect it.
            QTimer.singleShot(0, self, self.selectAll)

    @property
    def chosen(self) -> int | None:
        return None if self.specialValueText() and self.value() == self.minimum() else self.value()

    def present(self, value: int | None) -> None:
        if value != self.chosen or not self.text():
            with QSignalBlocker(self):
                self.setValue(self.minimum() if value is None else min(value, _LARGEST_INT))
        self.lineEdit().setModified(False)


class TextBox(QLineEdit):
    """Commits on Enter or on leaving. What cannot be read stays, marked, to be corrected."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(
        self, read: Callable[[str], Any] = str, write: Callable[[Any], str] = str, blank: str = ""
    ) -> None:
        super().__init__(placeholderText=blank, maxLength=1_000_000)
        self._read, self._write = read, write
        self._shown: object = _NOTHING
        self.editingFinished.connect(self._commit)

    def present(self, value: Any) -> None:
        """Also replaces refused text once the user has moved on to something else."""
        if value != self._shown or (self.property("tone") == "error" and not self.hasFocus()):
            self._shown = value
            self.setText("" if value is None else self._write(value))
            self.setCursorPosition(0)
            set_tone(self, "")

    def event(self, event: QEvent) -> bool:
        if is_for_history(event, self):
            event.ignore()
            return False
        return super().event(event)

    def sizeHint(self) -> QSize:
        return QSize(60, super().sizeHint().height())

    def _commit(self) -> None:
        if self.text() == ("" if self._shown is None else self._write(self._shown)):
            set_tone(self, "")
            return
        try:
            value = (
                self._read(self.text())
                if self.text().strip() or not self.placeholderText()
                else None
            )
        except InputError as error:
            set_tone(self, "error")
            self.refused.emit(str(error))
            return
        self.edited.emit(value)
        # An edit that was accepted has been presented by now.
        set_tone(self, "" if value == self._shown else "error")


def number_box(blank: str = "") -> TextBox:
    return TextBox(read_number, shortest, blank)


class RangeBox(QWidget):
    """Both ends are committed together, so that either can be typed first."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.ends = (number_box(), number_box())
        for end, which in zip(self.ends, ("from", "to"), strict=True):
            end.setAccessibleName(f"{name} {which}")
            end.edited.connect(self._commit)
            end.refused.connect(self.refused)
        self.setLayout(row(self.ends[0], label("…", "muted"), self.ends[1], spacing=3))
        self.setFocusProxy(self.ends[0])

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
        return list(self._titles)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, titles: Mapping[Any, str]) -> None:
        if titles != self._titles:
            chosen, self._titles = self.chosen, dict(titles)
            with QSignalBlocker(self):
                self.clear()
                self.addItems(list(titles.values()))
            self.present(chosen if chosen in titles else next(iter(titles), None))
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 640))

    def present(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(list(self._titles).index(value) if value in self._titles else -1)


class Toggle(QCheckBox):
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
        self.buttons = {value: button(title, "") for value, title in titles.items()}
        group = QButtonGroup(self)
        for value, each in self.buttons.items():
            each.setCheckable(True)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.clicked.connect(lambda _=False, value=value: self.edited.emit(value))
            group.addButton(each)
        self.setLayout(row(*self.buttons.values(), spacing=1))

    def present(self, value: Any) -> None:
        self.buttons[value].setChecked(True)


Control = IntBox | TextBox | RangeBox | Choice | Toggle | Segments


def control_for(field: Declaration) -> Control:
    """A control for a field's type, choices and limits, which are declared only there."""
    blank = "auto" if field.optional else ""
    if field.choices:
        return Choice(field.choices)
    if form := field.text_form:
        return TextBox(form.read, form.write, form.hint)
    if field.kind is bool:
        return Toggle()
    if field.kind is int:
        return int_box(field, blank)
    if field.kind is float:
        return number_box(blank)
    return TextBox(blank=blank)


def int_box(field: Declaration, blank: str = "") -> IntBox:
    """A spin box with a field's limits."""
    return IntBox(int(field.least or 0), int(field.most or _LARGEST_INT), blank)
