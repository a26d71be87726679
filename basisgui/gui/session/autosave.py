"""What the application remembers between runs: the work, recent files and the layout."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from os.path import getmtime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QSettings, QTimer

from basisgui.core.errors import InputError
from basisgui.core.study.file import SUFFIX, load_study, save_study
from basisgui.core.study.study import Study
from basisgui.gui.store import Document, Store
from basisgui.gui.worker import Worker

_AUTOSAVE_MS, _RECENT_FILES, _COPIES_KEPT = 400, 12, 20


class Autosave(QObject):
    """Undo does not outlive a run, so unsaved work that is replaced is kept under Open recent."""

    def __init__(self, folder: Path, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.folder, self._store = folder, store
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        self.autosave_path = folder / f"autosave{SUFFIX}"
        self.error_log = folder / "last-error.txt"
        self.settings = self._open_settings()
        self.worker = Worker(self)
        self._lock = QLockFile(str(folder / "autosave.lock"))
        self._lock.setStaleLockTime(0)
        # The autosave is the first window's; any other keeps its work as a copy.
        self._own_copy = None if self._lock.tryLock(0) else self._copy_path("Second window")
        self._last_work_is_safe = False
        # Not restarted by further edits, so that work that never pauses is saved too.
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MS)
        self._timer.timeout.connect(self._autosave)
        store.changed.connect(self._note_change)
        store.abandoned.connect(self._keep)

    @property
    def recent_files(self) -> list[Path]:
        return [Path(line) for line in str(self.settings.value("recent", "")).splitlines()]

    def note_recent(self, path: Path) -> None:
        paths = [path, *(other for other in self.recent_files if other != path)]
        self.settings.setValue("recent", "\n".join(map(str, paths[:_RECENT_FILES])))

    def last_work(self) -> tuple[Study, Document] | None:
        """Safe to call on a worker."""
        if not self.autosave_path.exists():
            return None
        try:
            study = load_study(self.autosave_path)
        except InputError as error:
            raise InputError(f"The last work could not be restored. {error}") from None
        settings = self._open_settings()
        path, name = (str(settings.value(f"work/{key}", "")) for key in ("path", "name"))
        saved = study if str(settings.value("work/modified")) == "no" else None
        return study, Document(name or "Untitled", Path(path) if path else None, saved)

    def restore(self, study: Study, document: Document) -> None:
        self._last_work_is_safe = True
        self._store.adopt(study, document)

    def close(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._autosave()
        self.worker.finish()
        self.settings.sync()
        self._lock.unlock()

    def _note_change(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self, study: Study, name: str, path: Path | None = None) -> None:
        def write(path: Path) -> Iterator[None]:
            with suppress(OSError):
                for old in sorted(self.folder.glob("* (unsaved *"), key=getmtime)[:-_COPIES_KEPT]:
                    old.unlink()
            save_study(study, path)
            yield

        path = path or self._copy_path(name)
        self.note_recent(path)
        self.worker.submit(str(path), partial(write, path), lambda _: None)

    def _autosave(self) -> None:
        store, document = self._store, self._store.document
        if self._own_copy:
            if store.modified:
                self._keep(store.study, document.name, self._own_copy)
            return
        if not self._last_work_is_safe:
            # It was unreadable, or the user went ahead before it had loaded.
            self._last_work_is_safe = True
            with suppress(OSError):
                self.note_recent(self.autosave_path.replace(self._copy_path("Last work")))
        modified = "yes" if store.modified else "no"
        facts = {"name": document.name, "path": str(document.path or ""), "modified": modified}
        self.worker.submit("Autosaving", partial(self._write, store.study, facts), lambda _: None)

    def _write(self, study: Study, facts: dict[str, str]) -> Iterator[None]:
        """The path is cleared first: being killed midway must not pair it with other work."""
        settings = self._open_settings()
        settings.remove("work")
        settings.sync()
        save_study(study, self.autosave_path)
        for key, value in facts.items():
            settings.setValue(f"work/{key}", value)
        settings.sync()
        yield

    def _copy_path(self, name: str) -> Path:
        stem = re.sub(r"[^\w .-]", "", name.removesuffix(SUFFIX).partition(" (unsaved")[0])[:40]
        moment = f"{datetime.now():%m-%d %H.%M.%S.%f}"[:-4]
        return self.folder / f"{stem} (unsaved {moment}){SUFFIX}"

    def _open_settings(self) -> QSettings:
        """Each thread needs its own."""
        return QSettings(str(self.folder / "settings.ini"), QSettings.Format.IniFormat)
