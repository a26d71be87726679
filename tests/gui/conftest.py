import gc
import json
import threading
import time

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from basisgui.gui import app
from basisgui.gui.plots import opengl
from tests.gui.user import User


@pytest.fixture(scope="session")
def application(qapp):
    collector = app.prepare(qapp)
    opengl.start_loading()
    while opengl.is_loading():
        time.sleep(0.01)
    yield qapp
    collector.timer.stop()
    gc.enable()


@pytest.fixture
def start(application, qtbot, tmp_path):
    """Starts the application as the command line would; all starts of a test share one memory."""
    windows = []

    def start(example=None, file=None):
        windows.append(app.open_window(file, example, tmp_path / "memory"))
        return User(windows[-1])

    yield start
    for window in windows:
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qtbot.waitUntil(
        lambda: not any("basisgui" in t.name for t in threading.enumerate()), timeout=30_000
    )


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def save_to(monkeypatch, tmp_path):
    """Answers the next file dialogs with a name."""

    def answer(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        return tmp_path / name

    return answer


@pytest.fixture
def table(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def start_on(start, tmp_path):
    """Starts on a study of format version 1, given as its cards' specs and its other keys."""

    def start_on(*specs, formula=None, columns=None, source=(), **keys):
        cards = [{"basis": spec, "colour": colour} for colour, spec in enumerate(specs)]
        record = {"format": "basisgui study", "version": 1, "cards": cards, **keys}
        if columns is None:
            record["source"] = {"kind": "formula", "formula": formula, **dict(source)}
        else:
            record["source"] = {"kind": "table", "name": "Readings", **dict(source)}
            listed = [{"name": name, "values": list(values)} for name, values in columns.items()]
            lines = list(range(1, len(listed[0]["values"]) + 1))
            record["table"] = {"columns": listed, "lines": lines}
        path = tmp_path / "given.basis.json"
        path.write_text(json.dumps(record), "utf-8")
        user = start(file=path)
        assert user.message == ""
        return user

    return start_on
