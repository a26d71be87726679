"""Checks that Qt can start. On Linux it would otherwise abort, with a false hint."""

import ctypes
import os
import sys

from basisgui.core.errors import InputError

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


def check_window() -> None:
    """Raise an InputError that names what a window lacks: a display, or system libraries."""
    if sys.platform != "linux":
        return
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


def check_drawing() -> None:
    """Raise an InputError that names the system libraries that drawing into a file lacks."""
    if sys.platform == "linux":
        _check_libraries(_ALWAYS)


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
