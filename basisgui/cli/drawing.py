"""What needs Qt: the window, and drawing into files."""

import builtins
import ctypes
import gc
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from basisgui.core.errors import InputError
from basisgui.core.study.examples import load_example
from basisgui.core.study.file import load_study

# The Debian package of each system library that Qt loads: always, and for a window under X11.
_ALWAYS = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}


def window(arguments: Namespace) -> int:
    """Open the window, and return its exit status once it closes."""
    if arguments.file and not arguments.file.is_file():
        raise InputError(
            f"“{arguments.file}” is neither a file nor a command. See basisgui --help."
        )
    if arguments.example:
        # An unknown name is refused before any window opens.
        load_example(arguments.example)
    if sys.platform == "linux":
        _check_display()
    # The window collects garbage on a timer of its own, and until then that would only delay it.
    gc.disable()
    _load_pyside()
    from basisgui.gui.app import run

    return run(arguments.file, arguments.example)


def figure(arguments: Namespace) -> str:
    """Save a study's page as a picture, and return the sentence that says so."""
    size = arguments.size and _width_and_height(arguments.size)
    study = load_example(arguments.example) if arguments.example else load_study(arguments.study)
    if arguments.page:
        study = study.looking(page=arguments.page)
    with headless_qt():
        from PySide6.QtCore import QSize

        from basisgui.gui.documents.figure import save_page

        save_page(study, arguments.output, QSize(*size) if size else None)
    return f"Saved {arguments.output}."


@contextmanager
def headless_qt() -> Iterator[None]:
    """Keep Qt ready to draw into files; on Linux it then needs no display."""
    if sys.platform == "linux":
        _check_libraries(_ALWAYS)
    from PySide6.QtWidgets import QApplication

    headless = ["-platform", "offscreen"] if sys.platform == "linux" else []
    application = QApplication.instance() or QApplication(["basisgui", *headless])
    yield
    del application


def _load_pyside() -> None:
    """Import PySide6, and take out the hook with which it reads every later module's source.

    The hook serves only `from __feature__ import …`, and would take a tenth of the start.
    """
    plain_import = builtins.__import__
    import_module("PySide6")
    builtins.__import__ = getattr(builtins, "__orig_import__", plain_import)


def _width_and_height(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(?P<width>\d{1,6})[x×](?P<height>\d{1,6})", text)
    if size is None:
        raise InputError(f"--size takes WIDTHxHEIGHT, such as 1920x1080, not '{text}'.")
    return int(size["width"]), int(size["height"])


def _check_display() -> None:
    """Raise an InputError that names what is missing, where Qt would abort with a false hint."""
    uses_x11 = not os.environ.get("WAYLAND_DISPLAY")
    if platform := os.environ.get("QT_QPA_PLATFORM"):
        uses_x11 = platform == "xcb"
    if not uses_x11:
        _check_libraries(_ALWAYS)
        return
    if not os.environ.get("DISPLAY"):
        raise InputError(
            "There is no display for a window. "
            "The commands, such as basisgui fit and basisgui figure, work without one."
        )
    _check_libraries(_ALWAYS | _FOR_X11)


def _check_libraries(packages: dict[str, str]) -> None:
    missing = []
    for library, package in packages.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    if missing:
        raise InputError(
            f"Qt needs system libraries. On Debian or Ubuntu: sudo apt install {' '.join(missing)}"
        )
