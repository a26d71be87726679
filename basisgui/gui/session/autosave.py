"""Saves the work after each edit, and keeps trying for as long as that fails."""

import os
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from basisgui.core.errors import InputError
from basisgui.core.files import remove_drafts
from basisgui.core.study.file import save_study
from basisgui.core.study.study import Study
from basisgui.gui.session.copies import new_copy_path, set_aside, write_copy
from basisgui.gui.session.last_work import Work, autosave_path, open_settings, write_last_work
from basisgui.gui.store import Document, Store
from basisgui.gui.worker import Worker

_AUTOSAVE_MS = 400
_RETRY_MS = 2000


class Autosave(QObject):
    """The first window writes the last work; any other window writes a copy of its own.

    Undo does not outlive a run, so unsaved work that is replaced is written as a copy too.
    """

    failed = Signal(str)

    def __init__(self, folder: Path, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.folder = folder
        self.error_log = folder / "last-error.txt"
        self._make_folder()
        self.settings = open_settings(folder)
        self._store = store
        self._worker = Worker(self)

        self._lock_file = QLockFile(str(folder / "autosave.lock"))
        self._own_copy: Path | None = None
        if _is_first_window(self._lock_file):
            remove_drafts(folder)
        else:
            self._own_copy = new_copy_path(folder, "Second window")

        # Until the last work is restored or set aside, nothing may be written over it.
        self._may_overwrite = False
        # The GUI thread adds to these two, and whichever thread holds `_writing` takes from them.
        self._unwritten_copies: deque[tuple[Study, Path]] = deque()
        self._latest: Work | None = None
        self._written: Work | None = None
        self._writing = threading.Lock()

        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write_in_background)
        store.changed.connect(self._note_change)
        store.abandoned.connect(self._keep_copy)

    def restore(self, study: Study, document: Document) -> None:
        self._may_overwrite = True
        self._store.adopt(study, document)

    def flush(self) -> str:
        """Write what is outstanding. Return why closing would lose work, or an empty string."""
        try:
            self._write_outstanding()
        except Exception as error:  # Whatever the cause, the user is asked before losing work.
            if self._store.modified or self._unwritten_copies:
                return str(error) or type(error).__name__
        return ""

    @property
    def has_unwritten_copies(self) -> bool:
        return bool(self._unwritten_copies)

    def close(self) -> None:
        self._timer.stop()
        self._worker.finish()
        self.settings.sync()
        self._lock_file.unlock()

    def _note_change(self) -> None:
        store = self._store
        # The document is copied, since saving changes it in place.
        document = replace(store.document)
        self._latest = Work(study=store.study, document=document, modified=store.modified)
        # Further edits do not put it off, so that work that never pauses is saved too.
        if not 0 <= self._timer.remainingTime() <= _AUTOSAVE_MS:
            self._timer.start(_AUTOSAVE_MS)

    def _keep_copy(self, study: Study, name: str) -> None:
        self._unwritten_copies.append((study, new_copy_path(self.folder, name)))
        self._write_in_background()

    def _write_in_background(self) -> None:
        def work() -> Iterator[None]:
            self._write_outstanding()
            yield

        self._worker.submit(
            title="Autosaving",
            work=work,
            deliver=lambda _: None,
            fail=self._retry_later,
        )

    def _retry_later(self, error: InputError) -> None:
        self.failed.emit(f"Autosave failed, and keeps trying. {error}")
        if not self._timer.isActive():
            self._timer.start(_RETRY_MS)

    def _write_outstanding(self) -> None:
        """Write the copies first, since the autosave may hold the only other record of one."""
        with self._writing:
            self._make_folder()
            # A copy is noted before the change that it outlives, so none of this work's is missed.
            work = self._latest
            while self._unwritten_copies:
                write_copy(*self._unwritten_copies[0])
                self._unwritten_copies.popleft()
            if work is not None and work is not self._written:
                self._write_work(work)
                self._written = work

    def _write_work(self, work: Work) -> None:
        if self._own_copy is not None:
            if work.modified:
                save_study(work.study, self._own_copy)
            return
        if not self._may_overwrite:
            # The last work was unreadable, or the user went ahead before it had loaded.
            set_aside(autosave_path(self.folder), name="Last work")
            self._may_overwrite = True
        write_last_work(self.folder, work)

    def _make_folder(self) -> None:
        # If this fails, so does the next write, which says why.
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)


def _is_first_window(lock: QLockFile) -> bool:
    """Take the lock, and return False only if a running window holds it."""
    lock.setStaleLockTime(0)
    if lock.tryLock(0):
        return True
    # Qt never deems an empty lock stale, nor one from another computer. It removes one on request,
    # unless the system says that a program has it open.
    if lock.removeStaleLockFile() and lock.tryLock(0):
        return True
    # A window of this user's would have made a plain file that it can write.
    path = Path(lock.fileName())
    return not (path.is_file() and os.access(path, os.W_OK))
