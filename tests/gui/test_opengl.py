"""Surfaces are drawn whatever the graphics driver does."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QOpenGLContext

from basisgui.gui.plots import opengl
from tests.gui.user import pixels, share_coloured

# A process of its own, since the driver is probed only once.
START = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from basisgui.gui import app
from basisgui.gui.plots import opengl
from tests.gui.user import User, pixels, share_coloured
from pyqtgraph.opengl import GLLinePlotItem, GLMeshItem

{fault}
application = QApplication([])
user = User(app.open_window(None, None, Path(sys.argv[1])))
user.wait_until(lambda: not opengl.is_loading())
has_surfaces = all(share_coloured(pixels(user.view(0, c))) > 0.1 for c in range(4))
print("OpenGL:", opengl.renderer() is not None, "surfaces:", has_surfaces)
user.window.close()
"""
FAULTS = {
    "no driver": "from PySide6.QtGui import QOpenGLContext as C; C.create = lambda _: False",
    "a shader that fails": "GLMeshItem.paint = lambda _: 1 / 0",
    "a blank mesh": "GLMeshItem.paint = lambda _: None",
    "blank lines": "GLLinePlotItem.paint = lambda _: None",
}


def started(folder, fault="", **environment):
    done = subprocess.run(
        [sys.executable, "-c", START.format(fault=fault), folder],
        cwd=Path(__file__).parents[2],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "OpenGL" not in done.stderr and "Traceback" not in done.stderr
    return done.stdout


def test_a_driver_that_works_is_used(tmp_path):
    assert started(tmp_path) == "OpenGL: True surfaces: True\n"


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_driver_is_passed_over_without_a_word(tmp_path, fault):
    assert started(tmp_path, FAULTS[fault]) == "OpenGL: False surfaces: True\n"


@pytest.mark.skipif(sys.platform != "linux", reason="switches off OpenGL under X11")
def test_so_is_a_display_without_opengl(tmp_path):
    assert started(tmp_path, QT_XCB_GL_INTEGRATION="none") == "OpenGL: False surfaces: True\n"


def test_surfaces_outlive_a_lost_context(user, monkeypatch):
    assert opengl.renderer() is not None
    QOpenGLContext.currentContext().doneCurrent()
    monkeypatch.setattr(QOpenGLContext, "makeCurrent", lambda *_: False)
    user.type("formula", "x y")
    assert all(share_coloured(pixels(user.view(0, column))) > 0.1 for column in range(4))
