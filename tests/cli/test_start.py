"""What a start is spared, so that it is quick."""

import subprocess
import sys


def printed_by(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True)


def test_pyside_reads_the_source_of_no_module_that_the_window_imports():
    script = """
import linecache
from basisgui.cli import drawing
drawing._load_pyside()
import basisgui.gui.app
print("read:", *(name for name in linecache.cache if name.endswith("store.py")))
"""
    assert printed_by(script) == "read:\n"
