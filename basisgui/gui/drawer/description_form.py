"""What the Data tab's two forms share."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from basisgui.core.tables.table_source import TableSource
from basisgui.gui.widgets.builders import label, set_tip

_CONTROL_WIDTH = 132


class DescriptionForm(QWidget):
    """Labelled controls, each for a part of a table's description."""

    # Carries the fields of the description that the user has changed.
    described = Signal(object)
    # Carries the reason why a change was not made.
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setSpacing(4)

    def add(self, title: str, control: QWidget, tip: str) -> None:
        control.setAccessibleName(title)
        control.setMinimumWidth(_CONTROL_WIDTH)
        set_tip(control, tip)
        self.rows.addRow(label(title, tone="muted"), control)


def can_reread(source: TableSource) -> bool:
    """Return whether the table's text or file is still at hand, and not only its numbers."""
    return source.table.text is not None or source.path is not None
