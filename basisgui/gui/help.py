"""The help window: how formulas are typed, and what the mouse and keys do."""

import html
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from basisgui.core.formula.functions import ALIASES, ARITY
from basisgui.gui.widgets.builders import column

SYNTAX = {
    "2x^2 + 1,  2x**2 + 1,  2x² + 1": "Products need no sign. 1/2x is (1/2)·x.",
    "sin(2πx)cos(2πy),  sin 2pi x": "A formula with y has two inputs.",
    "|x|,  √x,  e^x,  sin²x,  x % 2": "As in a textbook. log is the natural logarithm.",
    "x > 0.5,  0 < x < 1,  x < 0 or x > 1": "1 where true, else 0.",
    "where(x < 0, 0, x)": "One formula or another.",
    "z = np.exp(-x*y)": "A leading name, np. and math. are ignored, as is case.",
}
_MOUSE = {
    "Drag, or arrow keys": "Turn the surfaces, or pan a plot",
    "Wheel, or + and −": "Zoom",
    "Double-click, or Enter": "Enlarge a plot, or go back",
    "Right-click": "Export one plot",
    "Click; Shift-drag": "Exclude or restore a table's samples",
}


def show_help(window: QWidget) -> None:
    shortcuts = {
        action.shortcut().toString(QKeySequence.SequenceFormat.NativeText): action.text().replace(
            "&", ""
        )
        for action in window.findChildren(QAction)
        if not action.shortcut().isEmpty()
    }
    text = QTextBrowser()
    text.setAccessibleName("help")
    text.document().setDocumentMargin(14)
    text.setHtml(
        f"<h3>Formulas</h3>{_table(SYNTAX.items())}"
        f"<p><b>Functions:</b> {', '.join(sorted(ARITY))}.</p>"
        f"<p><b>Also known as:</b> {', '.join(sorted(ALIASES))}.</p>"
        f"<h3>Plots</h3>{_table(_MOUSE.items())}<h3>Shortcuts</h3>{_table(sorted(shortcuts.items()))}"
    )
    dialog = QDialog(window)
    dialog.setWindowTitle("Formulas and shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(text))
    dialog.resize(700, 640)
    dialog.show()


def _table(rows: Iterable[tuple[str, str]]) -> str:
    cells = (
        f"<tr><td><b>{html.escape(a)}</b>&emsp;</td><td>{html.escape(b)}</td></tr>" for a, b in rows
    )
    return f"<table cellpadding=2>{''.join(cells)}</table>"
