"""The pop-up that holds a card's options, each with the control that its field calls for."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from basisgui.core.fields import declaration
from basisgui.core.frozen import Frozen, Path
from basisgui.core.text import printable, without_unit
from basisgui.gui.widgets.boxes import TextBox
from basisgui.gui.widgets.builders import label, set_tip
from basisgui.gui.widgets.controls import Control, control_for
from basisgui.gui.widgets.form import sentence_case
from basisgui.gui.widgets.popup import Popup

# Takes the name of the edit, the place in the card, and its new value.
Setter = Callable[[str, Path, Any], None]

# In pixels.
_CONTROL_WIDTH = 150
_GAP = 4
# In characters.
_LONGEST_NAME = 16


class Option(NamedTuple):
    """One row of the pop-up."""

    title: str
    tip: str
    # Where in the card it is set, and the value that it shows.
    path: Path
    value: Any
    new_control: Callable[[], Control]
    # Turns what the control gives into the value to set, where they differ.
    stored: Callable[[Any], Any] = lambda value: value

    @classmethod
    def of_field(cls, settings: Frozen, name: str, path: Path) -> "Option":
        """Return the row for a field of the settings that `path` leads to."""
        field = declaration(type(settings), name)
        return cls(
            title=field.title,
            tip=field.description,
            path=(*path, name),
            value=getattr(settings, name),
            new_control=lambda: control_for(field),
        )


def short_names(inputs: Sequence[str]) -> list[str]:
    """Return a short name for each input, by which its options can be told from the others'."""
    names = [printable(without_unit(name))[:_LONGEST_NAME] for name in inputs]
    if len(set(names)) == len(names):
        return names
    return [f"input {axis + 1}" for axis in range(len(names))]


class OptionsPopup(Popup):
    """It opens beside its card's plots, so that they can be watched as they change."""

    def __init__(self, card: QWidget, setter: Setter) -> None:
        super().__init__(card)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._card = card
        self._set = setter
        self._options: dict[str, Option] = {}
        self._controls: dict[str, Control] = {}
        self._rows = QFormLayout()
        self._rows.setSpacing(6)
        self.heading = label(name="heading")
        self.lay_out(self.heading, self._rows)

    def present(self, options: Sequence[Option]) -> None:
        self._options = {option.title: option for option in options}
        if list(self._options) != list(self._controls):
            self._build_rows()
        for option in options:
            self._controls[option.title].present(option.value)
        self.complain("")

    def open(self) -> None:
        """Show it below the card and to its left, or to its right where there is no room."""
        self.adjustSize()
        corner = self._card.mapToGlobal(QPoint(0, self._card.height() - _GAP))
        screen = self._card.screen().availableGeometry()
        left = corner.x() - self.width() - _GAP
        if left < screen.left():
            left = corner.x() + self._card.width() + _GAP
        self.show_at(QPoint(left, corner.y()))
        self.focusNextChild()

    def _build_rows(self) -> None:
        """Controls that stay are kept, since one of them may be in the middle of an edit."""
        for title in [title for title in self._controls if title not in self._options]:
            control = self._controls.pop(title)
            control.blockSignals(True)
            caption = self._rows.labelForField(control)
            self._rows.takeRow(control)
            for widget in (caption, control):
                widget.hide()
                widget.deleteLater()
        for position, option in enumerate(self._options.values()):
            if option.title not in self._controls:
                self._add_row(position, option)
        self._controls = {title: self._controls[title] for title in self._options}

    def _add_row(self, position: int, option: Option) -> None:
        control = option.new_control()
        self._controls[option.title] = control
        control.setAccessibleName(option.title)
        control.setFixedWidth(_CONTROL_WIDTH)
        control.edited.connect(lambda value: self._edit(option.title, value))
        if isinstance(control, TextBox):
            control.refused.connect(self.complain)
        caption = label(sentence_case(option.title))
        for widget in (caption, control):
            set_tip(widget, option.tip)
        self._rows.insertRow(position, caption, control)

    def _edit(self, title: str, value: Any) -> None:
        option = self._options[title]
        self._set(title, option.path, option.stored(value))
        if self._problem.text() and not isinstance(self._controls[title], TextBox):
            # The choice was refused; typed text alone stays, to be corrected.
            self._controls[title].present(option.value)
