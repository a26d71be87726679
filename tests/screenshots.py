"""Redraws the manual's screenshots into the folder that is given."""

import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from basisgui.gui import app
from basisgui.gui.plots import opengl
from tests.gui.test_manual import ROOT, blocks
from tests.gui.user import User

SHOTS = {
    "compare": ("poly-vs-fourier", "Light", None),
    "convergence": ("poly-vs-fourier", "Light", None),
    "inputs": ("response-surface", "Light", None),
    "calibration": ("calibration", "Light", "Weights"),
    "table": (None, "Light", None),
    "values": ("grid-world", "Dark", None),
    "car": ("mountain-car", "Light", None),
}


def guide_table(folder):
    guide = blocks(ROOT / "docs/getting-started.md")
    ((name, text),) = [(name, text) for language, name, text in guide if language == "csv"]
    (folder / name).write_text(text, "utf-8")
    return folder / name


def follow_first_walk(user):
    user.click("Equal terms")
    user.type("formula", "exp(-4(x-y)^2)")
    user.type("points", "12")
    user.type("noise", "0.1")
    user.menu("View", "Convergence")


application = QApplication(["basisgui"])
collector = app.prepare(application)
opengl.start_loading()
for name, (example, theme, tab) in SHOTS.items():
    with tempfile.TemporaryDirectory() as autosave:
        user = User(app.open_window(None, example, Path(autosave)))
        user.wait_until(lambda: not opengl.is_loading())
        user.window.resize(1366, 740 if name in ("compare", "convergence", "table") else 860)
        if example is None:
            user.open(guide_table(Path(autosave)))
        if name == "convergence":
            follow_first_walk(user)
        user.menu("View", "Theme", theme)
        if tab:
            user.drawer(tab)
        if focused := QApplication.focusWidget():
            focused.clearFocus()
        user.settle()
        user.window.grab().save(str(Path(sys.argv[1], f"{name}.png")))
        user.window.close()
