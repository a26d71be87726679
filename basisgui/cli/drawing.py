"""What needs Qt: the window, and drawing into files."""

import builtins
import gc
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from basisgui.cli.display import check_drawing, check_window
from basisgui.core.errors import InputError
from basisgui.core.study.examples import load_example
from basisgui.core.study.file import load_study


def window(arguments: Namespace) -> int:
    """Open the window, and return its exit status once it closes."""
    if arguments.file and not arguments.file.is_file():
        raise InputError(
            f"“{arguments.file}” is neither a file nor a command. See basisgui --help."
        )
    if arguments.example:
        # An unknown name is refused before any window opens.
        load_example(arguments.example)
    check_window()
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
    check_drawing()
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
    builtins.__import__ = plain_import


def _width_and_height(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(?P<width>\d{1,6})[x×](?P<height>\d{1,6})", text)
    if size is None:
        raise InputError(f"--size takes WIDTHxHEIGHT, such as 1920x1080, not '{text}'.")
    return int(size["width"]), int(size["height"])
