"""Finds the outside programs that check what basisgui writes."""

import shutil
import sys

import pytest


def program(name):
    """Its path. Without it a test skips, except on Linux, where `make test` installs them all."""
    path = shutil.which(name)
    if path is None and sys.platform != "linux":
        pytest.skip(f"needs the program {name}")
    return path or name
