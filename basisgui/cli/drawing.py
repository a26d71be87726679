"""The two commands that need Qt: the window, and figure."""

import ctypes
import os
import re
import sys
from argparse import Namespace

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
    if arguments.file and not arguments.file.is_file():
        raise InputError(
            f"“{arguments.file}” is neither a file nor a command. See basisgui --help."
        )
    if arguments.example:
        load_example(arguments.example)
    if sys.platform == "linux":
        _check_display()
    from basisgui.gui.app import run

    return run(arguments.file, arguments.example)


def figure(arguments: Namespace) -> str:
    size = arguments.size and re.fullmatch(r"(\d{1,6})[x×](\d{1,6})", arguments.size)
    if arguments.size and not size:
        raise InputError(f"--size takes WIDTHxHEIGHT, such as 1920x1080, not '{arguments.size}'.")
    study = load_example(arguments.example) if arguments.example else load_study(arguments.study)
    study = study.looking(page=arguments.page or study.view.page)
    if sys.platform == "linux":
        _check_libraries(_ALWAYS)
    from PySide6.QtCore import QSize

    from basisgui.gui.pages.figure import save_page

    save_page(study, arguments.output, QSize(int(size[1]), int(size[2])) if size else None)
    return f"Saved {arguments.output}."


def _check_display() -> None:
    """Says what is missing, where Qt would abort with a misleading hint."""
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise InputError(
            "There is no display for a window. fit, sweep, export, figure and learn need none."
        )
    _check_libraries(_ALWAYS | (_FOR_X11 if platform == "xcb" else {}))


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
