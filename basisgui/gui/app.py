"""Starts the application, and keeps it alive through whatever goes wrong."""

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
from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from basisgui.core.study.examples import FIRST_EXAMPLE, load_example, resource
from basisgui.core.study.study import Study
from basisgui.gui.session.last_work import read_last_work
from basisgui.gui.store import Document
from basisgui.gui.window import MainWindow

# How long the window may stay hidden, so that it opens on the work and not on an example.
_SECONDS_TO_WAIT = 0.4


def prepare(application: QApplication) -> GarbageCollector:
    """The collector must be kept: it stops a worker from destroying discarded widgets."""
    application.setApplicationName("basisgui")
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(resource("icon.svg"))))
    # Each call from Qt into Python waits this long for a busy worker to let go.
    sys.setswitchinterval(0.0005)
    return GarbageCollector(interval=1.0)


def open_window(file: Path | None, example: str | None, data_folder: Path) -> MainWindow:
    """Opens what is asked for over the last work, so that Undo leads back to that."""
    name = example or FIRST_EXAMPLE
    window = MainWindow(load_example(name), name, data_folder)

    def restore(work: tuple[Study, Document] | None) -> None:
        if work and window.store.history.count() == 0:
            window.autosave.restore(*work)
            if example:
                window.opener.open_example(example)

    window.reading.submit("Restoring", lambda: [read_last_work(data_folder)], restore)
    if file:
        window.opener.open_file(file)
    deadline = time.monotonic() + _SECONDS_TO_WAIT
    while window.reading.busy and time.monotonic() < deadline:
        time.sleep(0.001)
        QApplication.processEvents()
    window.show()
    return window


def report_errors_in(window: MainWindow) -> None:
    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        text = f"Something unexpected went wrong ({kind.__name__}: {error}). Your work is kept."
        with suppress(OSError):
            log = window.autosave.error_log
            log.write_text("".join(traceback.format_exception(kind, error, trace)), "utf-8")
            text += f" The details are in {log}."
        window.banner.complain(text)

    sys.excepthook = report


def run(file: Path | None, example: str | None) -> int:
    application = QApplication.instance() or QApplication(["basisgui"])
    assert isinstance(application, QApplication)
    collector = prepare(application)
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    window = open_window(file, example, Path(folder))
    report_errors_in(window)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    # What start-up made lives to the end, and need not slow every later collection.
    gc.freeze()
    status = application.exec()
    collector.timer.stop()
    if any(thread.name == "basisgui worker" for thread in threading.enumerate()):
        # Everything is saved, and a worker inside LAPACK would hold up the exit.
        os._exit(status)
    return status
