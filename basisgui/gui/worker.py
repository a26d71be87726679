"""Runs jobs on a thread, one at a time, and delivers what they yield on the GUI thread."""

import sys
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from basisgui.core.errors import OUT_OF_MEMORY, InputError
from basisgui.core.progress import Cancelled, watching

Item = TypeVar("Item")

THREAD_NAME = "basisgui worker"
# A replaced job that is nearly done may finish: dropping them all leaves a drag with no updates.
_GRACE_SECONDS = 0.15
# A job that has not stopped this long after it should have is inside a call such as LAPACK's.
_STUCK_MS = 60
# Each abandoned job holds a core and its memory until that call returns.
_MAX_ABANDONED = 4


@dataclass(eq=False)
class Job:
    # What is being done, such as "Fitting". A newer job with the same title replaces this one.
    title: str
    work: Callable[[], Iterable[Any]]
    deliver: Callable[[Any], None]
    fail: Callable[[InputError], None]
    # When it began to run, by time.monotonic.
    started: float = 0.0
    # How much of it is done, from 0 to 1.
    fraction: float = 0.0
    cancelled: bool = False
    replaced: bool = False

    @property
    def should_stop(self) -> bool:
        is_past_grace = time.monotonic() > self.started + _GRACE_SECONDS
        return self.cancelled or (self.replaced and is_past_grace)


class Worker(QObject):
    """A job stops at its next `progress.steps`, which may be a long call into a library away.

    With `abandons_stuck_jobs`, the next job does not wait for that, but gets a new thread. Whatever
    the jobs share must then bear two threads at once.
    """

    # The message of a job that failed, and had no `fail` of its own.
    failed = Signal(str)
    # A job was submitted, or has ended. Never emitted in the middle of an edit.
    activity_changed = Signal()
    _queue_changed = Signal()
    # Carries a function from the worker's thread to the GUI thread, which calls it.
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None, abandons_stuck_jobs: bool = False) -> None:
        super().__init__(parent)
        # The condition guards these four, which both threads use.
        self._condition = threading.Condition()
        self.running: Job | None = None
        self._waiting: dict[str, Job] = {}
        self._thread: threading.Thread | None = None
        self._closed = False

        # Jobs whose end the GUI thread has yet to see.
        self._unfinished: set[Job] = set()
        self._abandoned: list[threading.Thread] = []
        # The job that should already have stopped when the watchdog last looked.
        self._overdue: Job | None = None
        self._watchdog = QTimer(self, interval=_STUCK_MS)
        self._watchdog.timeout.connect(self._check_for_stuck_job)

        queued = Qt.ConnectionType.QueuedConnection
        self._queue_changed.connect(self.activity_changed, queued)
        self._posted.connect(self._call, queued)
        if abandons_stuck_jobs:
            self._queue_changed.connect(self._start_watchdog)

    @property
    def busy(self) -> bool:
        return bool(self._unfinished)

    def submit(
        self,
        title: str,
        work: Callable[[], Iterable[Item]],
        deliver: Callable[[Item], None],
        fail: Callable[[InputError], None] | None = None,
        replaces_all: bool = False,
    ) -> None:
        """Queues `work`. Each item that it yields goes to `deliver`, and bad input to `fail`."""
        if self._closed:
            return
        job = Job(title=title, work=work, deliver=deliver, fail=fail or self._report)
        with self._condition:
            for older in list(self._unfinished):
                if replaces_all or older.title == title:
                    older.replaced = True
                    self._drop_if_waiting(older)
            self._waiting[title] = job
            self._unfinished.add(job)
            self._wake_thread()
        self._queue_changed.emit()

    def cancel(self) -> None:
        """Stops every job. Nothing more of theirs is delivered."""
        with self._condition:
            for job in list(self._unfinished):
                job.cancelled = True
                self._drop_if_waiting(job)
        self._queue_changed.emit()

    def close(self) -> None:
        """Cancels everything. A call into LAPACK cannot be interrupted, so the wait is bounded."""
        self.cancel()
        self.finish(timeout=0.1)

    def finish(self, timeout: float | None = None) -> None:
        """Takes no more jobs, and waits for those that it has."""
        self._watchdog.stop()
        with self._condition:
            self._closed = True
            self._condition.notify()
        if self._thread is not None:
            self._thread.join(timeout)
        # No end of a job is delivered from now on.
        self._unfinished.clear()

    def _report(self, error: InputError) -> None:
        self.failed.emit(str(error))

    def _drop_if_waiting(self, job: Job) -> None:
        if self._waiting.get(job.title) is job:
            del self._waiting[job.title]
            self._unfinished.remove(job)

    def _wake_thread(self) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name=THREAD_NAME, daemon=True)
            self._thread.start()
        self._condition.notify()

    def _start_watchdog(self) -> None:
        # A restart at each edit would put it off for as long as a drag lasts.
        if not self._watchdog.isActive():
            self._watchdog.start()

    def _check_for_stuck_job(self) -> None:
        self._abandoned = [thread for thread in self._abandoned if thread.is_alive()]
        with self._condition:
            job = self.running
            if job is None or not job.should_stop:
                self._overdue = None
            elif job is not self._overdue:
                self._overdue = job
            elif len(self._abandoned) < _MAX_ABANDONED:
                self._abandon(job)
        if not self.busy:
            self._watchdog.stop()

    def _abandon(self, job: Job) -> None:
        """Leaves the job to end with its thread, and starts another thread for those that wait."""
        assert self._thread is not None
        job.cancelled = True
        self._unfinished.discard(job)
        self._abandoned.append(self._thread)
        self.running = None
        self._overdue = None
        self._thread = None
        self._wake_thread()
        self._queue_changed.emit()

    def _serve(self) -> None:
        while job := self._next_job():
            self._run(job)

    def _next_job(self) -> Job | None:
        """Waits for a job. Returns None if this thread was abandoned, or the worker has closed."""
        with self._condition:
            if self._thread is not threading.current_thread():
                return None
            self.running = None
            self._condition.wait_for(lambda: self._waiting or self._closed)
            if not self._waiting:
                return None
            oldest = next(iter(self._waiting))
            job = self._waiting.pop(oldest)
            job.started = time.monotonic()
            self.running = job
            return job

    def _run(self, job: Job) -> None:
        def check(fraction: float) -> None:
            job.fraction = fraction
            if job.should_stop:
                raise Cancelled

        def post(function: Callable[..., object], *arguments: object) -> None:
            self._post(partial(_unless_cancelled, job, function, *arguments))

        try:
            with watching(check):
                for item in job.work():
                    post(job.deliver, item)
        except Cancelled:
            pass
        except InputError as error:
            post(job.fail, error)
        except MemoryError:
            post(job.fail, InputError(OUT_OF_MEMORY))
        except Exception as error:
            post(sys.excepthook, type(error), error, error.__traceback__)
        self._post(partial(self._note_end, job))

    def _post(self, function: Callable[[], None]) -> None:
        if not self._closed:
            self._posted.emit(function)

    def _call(self, function: Callable[[], None]) -> None:
        if not self._closed:
            function()

    def _note_end(self, job: Job) -> None:
        self._unfinished.discard(job)
        self.activity_changed.emit()


def _unless_cancelled(job: Job, function: Callable[..., object], *arguments: object) -> None:
    if not job.cancelled:
        function(*arguments)
