"""What the application remembers between runs: the work, recent files and the layout."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from os.path import getmtime
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QTimer

from basisgui.core.errors import InputError
from basisgui.core.study import Study
from basisgui.core.study_file import SUFFIX, load_study, save_study
from basisgui.gui.runner import Runner
from basisgui.gui.store import Document, Store

_AUTOSAVE_MS, _RECENT_FILES, _UNSAVED_KEPT = 400, 12, 20


class Memory(QObject):
    def __init__(self, folder: Path, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._folder, self._store = folder, store
        self.autosave_path = folder / f"autosave{SUFFIX}"
        self.unsaved_folder = folder / "unsaved"
        self.error_log = folder / "last-error.txt"
        self.settings = self._open_settings()
        self.runner = Runner(self)
        # Not restarted by further edits, so that work that never pauses is saved too.
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MS)
        self._timer.timeout.connect(self._autosave)
        self._changed = False
        store.changed.connect(self._note_change)
        store.abandoned.connect(self._keep)

    @property
    def recent_files(self) -> list[Path]:
        return [Path(line) for line in str(self.settings.value("recent", "")).splitlines()]

    def note_recent(self, path: Path) -> None:
        paths = [path, *(other for other in self.recent_files if other != path)]
        self.settings.setValue("recent", "\n".join(map(str, paths[:_RECENT_FILES])))

    def last_work(self) -> tuple[Study, Document] | None:
        """Safe to call on a worker. What cannot be read is set aside, not overwritten."""
        if not self.autosave_path.exists():
            return None
        try:
            study = load_study(self.autosave_path)
        except InputError as error:
            aside = self.autosave_path.with_name(f"unreadable{SUFFIX}")
            with suppress(OSError):
                self.autosave_path.replace(aside)
            raise InputError(
                f"The last work could not be restored, and is kept as {aside}. {error}"
            ) from None
        settings = self._open_settings()
        path, name = (str(settings.value(f"work/{key}", "")) for key in ("path", "name"))
        saved = study if str(settings.value("work/modified")) == "no" else None
        return study, Document(name or "Untitled", Path(path) if path else None, saved)

    def close(self) -> None:
        self._timer.stop()
        self.runner.finish()
        if self._changed:
            with suppress(InputError):
                self._write(*self._snapshot())
        self.settings.sync()

    def _keep(self, study: Study, name: str) -> None:
        """Undo does not outlive the run, so unsaved work that was replaced goes to Open recent."""
        stem = re.sub(r"[^\w .-]", "", name.removesuffix(SUFFIX))[:40]
        path = self.unsaved_folder / f"{stem} (unsaved {datetime.now():%m-%d %H.%M.%S}){SUFFIX}"

        def write() -> Iterator[Path]:
            with suppress(OSError):
                self.unsaved_folder.mkdir(parents=True, exist_ok=True)
                for old in sorted(self.unsaved_folder.iterdir(), key=getmtime)[:-_UNSAVED_KEPT]:
                    old.unlink()
            save_study(study, path)
            yield path

        self.note_recent(path)
        self.runner.submit(str(path), write, lambda _: None)

    def _note_change(self) -> None:
        self._changed = True
        if not self._timer.isActive():
            self._timer.start()

    def _snapshot(self) -> tuple[Study, dict[str, str]]:
        store, path = self._store, self._store.document.path
        facts = {"name": store.document.name, "path": str(path or "")}
        return store.study, facts | {"modified": "yes" if store.modified else "no"}

    def _autosave(self) -> None:
        study, facts = self._snapshot()
        self.runner.submit("Autosaving", lambda: [self._write(study, facts)], lambda _: None)

    def _write(self, study: Study, facts: dict[str, str]) -> bool:
        """The path is cleared first: being killed midway must not pair it with other work."""
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        settings = self._open_settings()
        settings.remove("work")
        settings.sync()
        save_study(study, self.autosave_path)
        for key, value in facts.items():
            settings.setValue(f"work/{key}", value)
        settings.sync()
        return True

    def _open_settings(self) -> QSettings:
        """Each thread needs its own."""
        return QSettings(str(self._folder / "settings.ini"), QSettings.Format.IniFormat)
