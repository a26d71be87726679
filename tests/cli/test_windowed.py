"""A start by double-click, which has no terminal for its errors."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# As pythonw starts a program. What a box shows is written to the file that BOX names.
WITHOUT_STREAMS = """
import os, sys
from pathlib import Path
sys.stdin = sys.stdout = sys.stderr = None
from basisgui.cli import windowed

def record(text):
    Path(os.environ["BOX"]).write_text(text, "utf-8")

{prepare}
sys.exit(windowed.main())
"""
READ_QT_BOX = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

def read():
    if box := QApplication.activeModalWidget():
        record(box.text())
        box.accept()

application = QApplication([])
timer = QTimer(interval=20, timeout=read)
timer.start()
"""
READ_SYSTEM_BOX = """
import ctypes, shutil, subprocess
if sys.platform == "win32":
    ctypes.windll.user32.MessageBoxW = lambda _, text, *rest: record(text)
else:
    shutil.which = lambda name: name if name == "zenity" else None
    subprocess.run = lambda words, **_: record(words[-1])
"""


@pytest.fixture
def double_click(tmp_path):
    def run(*words, prepare=READ_QT_BOX):
        box = tmp_path / "box.txt"
        script = WITHOUT_STREAMS.format(prepare=prepare)
        environment = os.environ | {"BOX": str(box), "PYTHONPATH": str(ROOT)}
        command = [sys.executable, "-c", script, *words]
        status = subprocess.run(command, cwd=tmp_path, env=environment, timeout=300).returncode
        return status, box.read_text("utf-8") if box.exists() else None

    return run


def test_bad_input_is_shown(double_click):
    status, shown = double_click("<b>gone.csv")
    assert status == 2
    assert shown.startswith("“<b>gone.csv” is neither a file nor a command.")


def test_a_broken_library_is_named(double_click):
    status, shown = double_click(prepare=READ_QT_BOX + "sys.modules['pydantic'] = None")
    assert status == 1
    assert "pydantic" in shown and "basisgui could not run" in shown


def test_the_system_shows_the_failure_of_qt_itself(double_click):
    status, shown = double_click(prepare=READ_SYSTEM_BOX + "sys.modules['PySide6'] = None")
    assert status == 1
    assert "PySide6" in shown


def test_a_command_works_and_shows_what_it_would_print(double_click):
    status, shown = double_click("export", "--formula", "3", "--basis", "poly:0", "--to", "excel")
    assert (status, shown) == (0, "=3")


def test_long_output_is_cut_to_fit_the_screen(double_click):
    status, shown = double_click("fit", "--help")
    assert status == 0
    assert shown.startswith("usage") and shown.endswith("Run this in a terminal to see the rest.")


def test_a_window_that_closes_well_shows_no_box_whatever_it_warned_of(double_click):
    warn = "from basisgui.gui import app; app.run = lambda *_: sys.stderr.write('warning') * 0"
    assert double_click(prepare=READ_QT_BOX + warn) == (0, None)


def test_on_a_terminal_errors_are_printed(monkeypatch):
    from basisgui.cli import main, windowed

    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(sys, "argv", ["basisgui-window", "gone.csv"])
    monkeypatch.setattr(main, "_start_up", lambda: None)
    monkeypatch.setattr(windowed, "_show", pytest.fail)
    assert windowed.main() == 2
    assert "gone.csv" in terminal.getvalue()
