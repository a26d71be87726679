"""Starts the application, and keeps it alive through whatever goes wrong."""

import ctypes
import gc
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QStandardPaths, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from basisgui.core.study.examples import FIRST_EXAMPLE, load_example, resource
from basisgui.core.study.study import Study
from basisgui.gui.session.last_work import read_last_work
from basisgui.gui.store import Document
from basisgui.gui.window import MainWindow
from basisgui.gui.worker import THREAD_NAME

# How long the window may stay hidden, so that it opens on the work and not on an example.
_MAX_HIDDEN_SECONDS = 0.4
# Each call from Qt into Python waits this long for a busy worker to release the GIL.
_SWITCH_INTERVAL_SECONDS = 0.0005


class Application(QApplication):
    # macOS hands over a file in this way, and not on the command line.
    file_requested = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_requested.emit(Path(event.file()))
            return True
        return super().event(event)


def prepare(application: QApplication) -> GarbageCollector:
    """Sets the application up, and returns a collector that the caller must keep.

    It collects garbage on the GUI thread only, since destroying a widget on a worker crashes.
    """
    application.setApplicationName("basisgui")
    # Desktops find the window's icon, and group its windows, by these two names.
    application.setDesktopFileName("basisgui")
    if sys.platform == "win32" and not getattr(sys, "frozen", False):
        # Otherwise the taskbar shows Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("basisgui")
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(resource("icon.svg"))))
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
    return GarbageCollector(interval=1.0)


def open_window(file: Path | None, example: str | None, data_folder: Path) -> MainWindow:
    """Shows a window with the file or example opened over the last work, which Undo leads to."""
    name = example or FIRST_EXAMPLE
    window = MainWindow(study=load_example(name), name=name, data_folder=data_folder)

    def restore(last_work: tuple[Study, Document] | None) -> None:
        has_user_begun = window.store.history.count() > 0
        if last_work is None or has_user_begun:
            return
        window.autosave.restore(*last_work)
        if example:
            window.opener.open_example(example)

    window.open_worker.submit(
        title="Restoring", work=lambda: [read_last_work(data_folder)], deliver=restore
    )
    if file:
        window.opener.open_file(file)
    application = QApplication.instance()
    if isinstance(application, Application):
        application.file_requested.connect(window.opener.open_file)

    deadline = time.monotonic() + _MAX_HIDDEN_SECONDS
    while window.open_worker.busy and time.monotonic() < deadline:
        time.sleep(0.001)
        QApplication.processEvents()
    window.show()
    return window


def report_errors_in(window: MainWindow) -> None:
    """Makes each uncaught exception a message in the window, with its traceback in a file."""

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        message = f"Something unexpected went wrong ({kind.__name__}: {error}). Your work is kept."
        details = "".join(traceback.format_exception(kind, error, trace))
        log = window.autosave.error_log
        with suppress(OSError):
            log.write_text(details, encoding="utf-8")
            message += f" The details are in {log}."
        window.banner.complain(message)

    sys.excepthook = report


def run(file: Path | None, example: str | None) -> int:
    """Runs the application until its window closes, and returns the exit status."""
    application = QApplication.instance() or Application(["basisgui"])
    assert isinstance(application, QApplication)
    collector = prepare(application)
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    window = open_window(file=file, example=example, data_folder=Path(folder))
    report_errors_in(window)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))

    # What start-up made lives to the end, and need not slow every later collection.
    gc.freeze()
    status = application.exec()
    collector.timer.stop()
    if any(thread.name == THREAD_NAME for thread in threading.enumerate()):
        # Everything is saved, and a worker inside LAPACK would hold up the exit.
        os._exit(status)
    return status
