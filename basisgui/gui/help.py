"""The help window: how formulas are typed, and what the mouse and keys do."""

import html
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from basisgui.core.formula.functions import ALIASES, ARITY
from basisgui.gui.widgets.builders import column
from basisgui.gui.widgets.keys import with_native_keys

SYNTAX = {
    "2x^2 + 1,  2x**2 + 1,  2x² + 1": "Products need no sign. 1/2x is (1/2)·x.",
    "sin(2πx)cos(2πy),  sin 2pi x": "A formula with y has two inputs.",
    "xy + z²,  x1 + x2·x8": "More inputs are x, y and z, or x1 to x20.",
    "|x|,  √x,  e^x,  sin²x,  x % 2": "As in a textbook. log is the natural logarithm.",
    "x > 0.5,  0 < x < 1,  x < 0 or x > 1": "1 where true, else 0.",
    "where(x < 0, 0, x)": "The second argument where the first is true, else the third.",
    "z = np.exp(-x*y)": "A leading “z =”, “np.”, “math.” and capitals are ignored.",
}
_MOUSE = {
    "Drag, or arrow keys": "Turn the surfaces, or pan a plot",
    "Wheel, or + and −": "Zoom; on an axis, the wheel and a drag move only that axis",
    "Double-click, or Enter": "Enlarge a plot, or go back",
    "Right-click": "Set axes and lines, or export one plot",
    "Click; Shift-drag": "Exclude or restore a table's samples",
    "Ctrl+drag": "Fit only that range of a table",
}


def show_help(window: QWidget) -> None:
    """Open the help in a window of its own, with the shortcuts that the menus define."""
    shortcuts = {}
    for action in window.findChildren(QAction):
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        if keys:
            shortcuts[keys] = action.text().replace("&", "")

    text = QTextBrowser()
    text.setAccessibleName("help")
    text.document().setDocumentMargin(14)
    text.setHtml(
        f"<h3>Formulas</h3>{_table(SYNTAX.items())}"
        f"<p><b>Functions:</b> {', '.join(sorted(ARITY))}.</p>"
        f"<p><b>Also known as:</b> {', '.join(sorted(ALIASES))}.</p>"
        f"<h3>Plots</h3>{with_native_keys(_table(_MOUSE.items()))}"
        f"<h3>Shortcuts</h3>{_table(sorted(shortcuts.items()))}"
    )
    dialog = QDialog(window)
    dialog.setWindowTitle("Formulas and shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(text))
    dialog.resize(700, 640)
    dialog.show()


def _table(rows: Iterable[tuple[str, str]]) -> str:
    """Return HTML for a table of what is typed or pressed, and what that does."""
    lines = [
        f"<tr><td><b>{html.escape(entry)}</b>&emsp;</td><td>{html.escape(meaning)}</td></tr>"
        for entry, meaning in rows
    ]
    return f"<table cellpadding=2>{''.join(lines)}</table>"
