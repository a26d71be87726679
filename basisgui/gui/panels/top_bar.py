"""The top of the window: the formula, between the ways in and the ways out."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from basisgui.gui.panels.formula_bar import FormulaBar
from basisgui.gui.widgets.builders import button, row

_HEIGHT = 30


class TopBar(QWidget):
    def __init__(
        self,
        formula_bar: FormulaBar,
        examples: QMenu,
        choose_file: Callable[[], None],
        copy_as: QMenu,
        export: QMenu,
    ) -> None:
        super().__init__()
        entries: list[tuple[str, str, QMenu | Callable[[], None]]] = [
            ("Examples ▾", "Open a worked example.", examples),
            ("Open data…", "Open a table or a saved study.", choose_file),
            ("Copy as ▾", "Copy a fit as code or as a spreadsheet formula.", copy_as),
            ("Export ▾", "Save a report, a workbook, a figure or a table.", export),
        ]
        buttons = [button(title, tip, action, framed=True) for title, tip, action in entries]
        line = row(*buttons[:2], formula_bar, *buttons[2:], spacing=8, margins=(12, 4, 12, 0))
        for widget in (*buttons, formula_bar.box):
            widget.setFixedHeight(_HEIGHT)
            line.setAlignment(widget, Qt.AlignmentFlag.AlignTop)
        self.setLayout(line)
