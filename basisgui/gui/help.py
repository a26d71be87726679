"""The help window: the basics, how formulas are typed, and what the mouse and keys do."""

import html
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from basisgui.core.formula.functions import ALIASES, ARITY
from basisgui.gui.widgets.builders import column
from basisgui.gui.widgets.keys import with_native_keys

SYNTAX = {
    "2x^2 + 1,  2x**2 + 1,  2x² + 1": "The × may be left out. 1/2x means (1/2)·x.",
    "sin(2πx)cos(2πy),  sin 2pi x": "A formula with y has two inputs.",
    "xy + z²,  x1 + x2·x8": "More inputs are x, y and z, or x1 to x20.",
    "|x|,  √x,  e^x,  sin²x,  x % 2": "As in a textbook. log is the natural logarithm.",
    "x > 0.5,  0 < x < 1,  x < 0 or x > 1": "1 where true, else 0.",
    "where(x < 0, 0, x)": "The second argument where the first is true, else the third.",
    "z = np.exp(-x*y)": "A leading “z =”, “np.”, “math.” and capitals are ignored.",
}
_BASICS = (
    "Type a formula, or open, drop or paste a table. Each card fits one model to it, and every "
    "change shows at once. The star marks the best card.",
    "Click a card to select it. The tabs at the bottom, Copy as and the report are about the "
    "selected card, which is the starred one until you pick another.",
    "Find best ranks every basis and order. Give it a largest error to get the smallest formula "
    "that stays within it.",
)
_PLOTS = {
    "Drag, or arrow keys": "Turn a surface, or move a plot",
    "Wheel, or + and −": "Zoom. Over an axis, only that axis changes",
    "Double-click, or Enter": "Enlarge a plot, or go back",
    "Right-click": "Set the axes, or export one plot",
}
_SAMPLES = {
    "Click": "Exclude a sample of a table, or restore it",
    "Shift+drag": "Exclude all the samples in a box",
    "Ctrl+drag": "Fit only that range of a table",
    "Drag a sample": "Move it",
    "Ctrl+click": "Add a sample, or delete one",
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
        f"<h3>Basics</h3><p>{'</p><p>'.join(_BASICS)}</p>"
        f"<h3>Formulas</h3>{_table(SYNTAX.items())}"
        f"<p><b>Functions:</b> {', '.join(sorted(ARITY))}.</p>"
        f"<p><b>Also known as:</b> {', '.join(sorted(ALIASES))}.</p>"
        f"<h3>Plots</h3>{_table(_PLOTS.items())}"
        f"<h3>Samples</h3>{with_native_keys(_table(_SAMPLES.items()))}"
        f"<h3>Shortcuts</h3>{_table(sorted(shortcuts.items()))}"
    )
    dialog = QDialog(window)
    dialog.setWindowTitle("Quick guide")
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
