"""Runs jobs on a worker thread, and delivers what they yield on the GUI thread."""

import sys
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from basisgui.core.errors import OUT_OF_MEMORY, InputError
from basisgui.core.progress import Cancelled, watching

Item = TypeVar("Item")

# A replaced job that is nearly done may finish: dropping them all leaves a drag with no updates.
_GRACE_SECONDS = 0.15


@dataclass(eq=False)
class Job:
    # What is being done, such as "Fitting". A newer job with the same title replaces this one.
    title: str
    work: Callable[[], Iterable[Any]]
    deliver: Callable[[Any], None]
    fail: Callable[[InputError], None]
    started: float = 0.0
    fraction: float = 0.0
    cancelled: bool = False
    replaced: bool = False


class Worker(QObject):
    failed = Signal(str)
    # A job was submitted, or has ended. Never emitted in the middle of an edit.
    activity_changed = Signal()
    _activity = Signal()
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: Job | None = None
        self._waiting: dict[str, Job] = {}
        # Jobs whose end the GUI thread has yet to see.
        self._open: set[Job] = set()
        self._wakeup = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="basisgui worker", daemon=True)
        self._activity.connect(self.activity_changed, Qt.ConnectionType.QueuedConnection)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._open)

    def submit(
        self,
        title: str,
        work: Callable[[], Iterable[Item]],
        deliver: Callable[[Item], None],
        fail: Callable[[InputError], None] | None = None,
        replaces_all: bool = False,
    ) -> None:
        if self._closed:
            return
        job = Job(title, work, deliver, fail or (lambda error: self.failed.emit(str(error))))
        with self._wakeup:
            for old in [old for old in self._open if replaces_all or old.title == title]:
                old.replaced = True
                if self._waiting.get(old.title) is old:
                    self._open.remove(self._waiting.pop(old.title))
            self._waiting[title] = job
            self._open.add(job)
            self._wakeup.notify()
        if self._thread.ident is None:
            self._thread.start()
        self._activity.emit()

    def cancel(self) -> None:
        with self._wakeup:
            for job in self._open:
                job.cancelled = True
            self._open -= set(self._waiting.values())
            self._waiting.clear()
        self._activity.emit()

    def close(self) -> None:
        """A call into LAPACK cannot be interrupted, so the wait for the worker is bounded."""
        self.cancel()
        self.finish(patience=0.1)

    def finish(self, patience: float | None = None) -> None:
        """Takes no more jobs, and waits for those that it has."""
        with self._wakeup:
            self._closed = True
            self._wakeup.notify()
        if self._thread.ident is not None:
            self._thread.join(patience)

    def _serve(self) -> None:
        while True:
            with self._wakeup:
                self.running = None
                self._wakeup.wait_for(lambda: self._waiting or self._closed)
                if not self._waiting:
                    return
                self.running = self._waiting.pop(next(iter(self._waiting)))
                self.running.started = time.monotonic()
            self._run(self.running)

    def _run(self, job: Job) -> None:
        def check(fraction: float) -> None:
            job.fraction = fraction
            if job.cancelled or (job.replaced and time.monotonic() > job.started + _GRACE_SECONDS):
                raise Cancelled

        try:
            with watching(check):
                for item in job.work():
                    self._post(job, partial(job.deliver, item))
        except Cancelled:
            pass
        except InputError as error:
            self._post(job, partial(job.fail, error))
        except MemoryError:
            self._post(job, partial(job.fail, InputError(OUT_OF_MEMORY)))
        except Exception as error:
            self._post(job, partial(sys.excepthook, type(error), error, error.__traceback__))
        self._post(job, None)

    def _post(self, job: Job, action: Callable[[], None] | None) -> None:
        """No action marks the job's end."""
        if not self._closed:
            self._posted.emit((job, action))

    def _call(self, post: tuple[Job, Callable[[], None] | None]) -> None:
        job, action = post
        if action is None:
            self._open.discard(job)
            self.activity_changed.emit()
        elif not (job.cancelled or self._closed):
            action()
