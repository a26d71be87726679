"""Controls that are typed into: boxes for whole numbers, text and ranges."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QLineEdit,
    QSpinBox,
    QWidget,
)

from basisgui.core.data.formula_source import Range
from basisgui.core.errors import InputError
from basisgui.core.fields import Declaration
from basisgui.core.formula.reading import read_number
from basisgui.core.text import shortest
from basisgui.gui.widgets.builders import label, row, set_tone

_LARGEST_INT = 2**31 - 1
# What a text box holds before it is first given a value.
_NOTHING = object()
_MAX_TEXT_LENGTH = 1_000_000


def is_for_history(event: QEvent, box: QLineEdit) -> bool:
    """Return whether a key is the window's Undo or Redo: the box has no typing to take back."""
    if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
        return False
    keys = QKeySequence.StandardKey
    return (event.matches(keys.Undo) or event.matches(keys.Redo)) and not box.isModified()


def pastes_table(event: QEvent) -> bool:
    """Return whether a key pastes a file or several lines, which the window opens as a table."""
    if not (isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)):
        return False
    clipboard = QGuiApplication.clipboard()
    return "\n" in clipboard.text().strip() or clipboard.mimeData().hasUrls()


def _select_after_click(box: QLineEdit | QSpinBox, event: QFocusEvent) -> None:
    """Select the text of a box that was clicked, so that what is typed replaces it."""
    if event.reason() == Qt.FocusReason.MouseFocusReason:
        # The click itself is still to come, and would deselect it.
        QTimer.singleShot(0, box, box.selectAll)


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
        if is_for_history(event, self.lineEdit()) or pastes_table(event):
            event.ignore()
            return False
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        _select_after_click(self, event)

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


def int_box(field: Declaration, blank: str = "") -> IntBox:
    """Return a spin box with a field's limits."""
    return IntBox(low=int(field.least or 0), high=int(field.most or _LARGEST_INT), blank=blank)


class TextBox(QLineEdit):
    """A box that commits on Enter or on losing focus. Invalid text stays, marked as an error."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(
        self,
        read: Callable[[str], Any] = str,
        write: Callable[[Any], str] = str,
        blank: str = "",
        selects_on_click: bool = True,
    ) -> None:
        """A formula is more often corrected than replaced, so a click should not select it."""
        super().__init__(placeholderText=blank, maxLength=_MAX_TEXT_LENGTH)
        self._read = read
        self._write = write
        self._selects_on_click = selects_on_click
        self._shown: object = _NOTHING
        # The text that stands for that value.
        self._shown_text = ""
        self.editingFinished.connect(self._commit)

    def present(self, value: Any) -> None:
        """Show a value. It also replaces refused text, once the user has left the box."""
        is_abandoned = self.property("tone") == "error" and not self.hasFocus()
        if value != self._shown or is_abandoned:
            self._shown = value
            self._shown_text = self._text_of(value)
            self.setText(self._shown_text)
            self.setCursorPosition(0)
            if self.hasFocus() and self._selects_on_click:
                self.selectAll()
            set_tone(self, "")

    def discard_typing(self) -> None:
        """Put back the text of the value on show, so that losing the focus commits nothing."""
        self.setText(self._shown_text)

    def event(self, event: QEvent) -> bool:
        if is_for_history(event, self):
            event.ignore()
            return False
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self._selects_on_click and self.property("tone") != "error":
            _select_after_click(self, event)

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
        if self.text() == self._shown_text:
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


class NumberBox(TextBox):
    """A box for a number. What was typed stays where it is the shorter, as pi/2 is."""

    def __init__(self, blank: str = "") -> None:
        super().__init__(read=read_number, write=shortest, blank=blank)

    def event(self, event: QEvent) -> bool:
        if pastes_table(event):
            event.ignore()
            return False
        return super().event(event)

    def _text_of(self, value: Any) -> str:
        digits = super()._text_of(value)
        with suppress(InputError):
            if 0 < len(self.text()) < len(digits) and read_number(self.text()) == value:
                return self.text()
        return digits


class RangeBox(QWidget):
    """Two boxes for a range. They are committed together, so either can be typed first."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.ends = (NumberBox(), NumberBox())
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
