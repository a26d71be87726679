"""The control for a field. All controls work alike.

`present` shows a value, and `edited` carries a new one that the user has given.
"""

from basisgui.core.fields import Declaration
from basisgui.gui.widgets.boxes import IntBox, NumberBox, RangeBox, TextBox, int_box
from basisgui.gui.widgets.choices import Choice, ChoicePerInput, Segments, Toggle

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
        return NumberBox(blank)
    return TextBox(blank=blank)
