"""Saves the study, and asks before a save or a close would lose work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from basisgui.core.errors import InputError
from basisgui.core.files import fingerprint
from basisgui.core.study.file import SUFFIX, save_study
from basisgui.gui.session.autosave import Autosave
from basisgui.gui.session.dialogs import SaveDialog
from basisgui.gui.session.questions import ask
from basisgui.gui.store import Store


class Saver(QObject):
    done = Signal(str)
    # The study was saved to this path.
    saved = Signal(object)

    def __init__(
        self, store: Store, autosave: Autosave, dialog: SaveDialog, window: QWidget
    ) -> None:
        super().__init__(window)
        self._store = store
        self._autosave = autosave
        self._dialog = dialog
        self._window = window
        self._may_discard = False
        window.installEventFilter(self)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        """Save to the document's own file, and call `then` once that has succeeded."""
        self._commit_typing()
        document = self._store.document
        if document.path is None:
            self.save_as(then)
        elif document.matches_file() or not document.path.exists():
            self._write(document.path, then)
        else:
            ask(
                self._window,
                question=f"“{document.path.name}” has changed since this window read or saved it.",
                details="Replacing it loses the changes that were made elsewhere.",
                safe={"Save as…": partial(self.save_as, then)},
                destructive={"Replace": partial(self._write, document.path, then)},
            )

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        self._commit_typing()
        if path := self._dialog.ask_path(title="Save study", suffix=SUFFIX):
            self._write(path, then)

    def may_close(self) -> bool:
        """Return whether all work is on disk. If not, it asks, and an answer closes the window."""
        if self._may_discard:
            return True
        self._commit_typing()
        cause = self._autosave.flush()
        if not cause:
            return True

        close = self._window.close
        safe: dict[str, Callable[[], object]] = {}
        if self._store.modified:
            safe["Save as…"] = partial(self.save_as, then=close)
        safe["Try again"] = close
        if self._autosave.has_unwritten_copies:
            cause += " Earlier unsaved work is not on disk either; Undo leads back to it."
        ask(
            self._window,
            question="Your work could not be autosaved, and closing would lose it.",
            details=cause,
            safe=safe,
            destructive={"Close without saving": self._discard_and_close},
        )
        return False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._notice_changed_file()
        return False

    def _notice_changed_file(self) -> None:
        """If the file was changed or deleted, the study on screen is unsaved work again."""
        store = self._store
        if store.document.saved is not None and not store.document.matches_file():
            store.document.saved = None
            store.adopt(store.study, store.document)

    def _commit_typing(self) -> None:
        """A box commits its text on losing the focus, which a shortcut does not take from it."""
        if box := self._window.focusWidget():
            box.clearFocus()
            box.setFocus()

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        store = self._store
        try:
            save_study(store.study, path)
        except InputError as error:
            store.refused.emit(str(error))
            return
        document = store.document
        document.name = path.name
        document.path = path
        document.saved = store.study
        document.fingerprint = fingerprint(path)
        store.adopt(store.study, document)
        self.saved.emit(path)
        self.done.emit(f"Saved {path.name}.")
        then()

    def _discard_and_close(self) -> None:
        self._may_discard = True
        self._window.close()
