"""Holds the current study, and is the one entrance for edits."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from basisgui.core.errors import InputError
from basisgui.core.files import fingerprint
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study

_UNDO_STEPS = 200


@dataclass(eq=False)
class Document:
    """Where a study is saved.

    Undo restores it with the study. Otherwise, Save after Undo could overwrite a file with the
    study that was open before it.
    """

    name: str
    path: Path | None = None
    # The study as it was opened or last saved.
    saved: Study | None = None
    # The hash of the file when it was opened or last saved; by default, as it is now.
    fingerprint: str | None = None

    def __post_init__(self) -> None:
        if self.path is not None and self.fingerprint is None:
            self.fingerprint = fingerprint(self.path)

    def matches_file(self) -> bool:
        """Return False if the document has a file, and something else has changed that."""
        return self.path is None or fingerprint(self.path) == self.fingerprint


class Store(QObject):
    """The current study, with its undo history."""

    # The study is another one; and before that, unless it was only completed, `edited`.
    changed = Signal()
    edited = Signal()
    # Carries the reason why an edit was not made.
    refused = Signal(str)
    # A study with unsaved changes, and its name, as it or its table is replaced.
    abandoned = Signal(object, str)

    def __init__(self, study: Study, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.study = study
        self.document = document
        self.history = QUndoStack(self)
        self.history.setUndoLimit(_UNDO_STEPS)
        self._gesture: object = None

    @property
    def modified(self) -> bool:
        """Whether the study differs from the saved one in more than its view."""
        saved = self.document.saved
        return saved is None or saved.but(view=self.study.view) != self.study

    def edit(self, label: str, change: Callable[[Study], Study], gesture: object = None) -> bool:
        """Apply a change to the study, and return whether it was accepted.

        Edits in a row that name the same `gesture`, such as a slider, are one undo step.
        """
        try:
            study = change(self.study)
            study = study.but(fitting=study.fitting.following(self.study.fitting))
        except InputError as error:
            self.refused.emit(str(error))
            return False
        if table_of(self.study) not in (None, table_of(study)) and self.modified:
            self.abandoned.emit(self.study, self.document.name)
        if study != self.study:
            continues = self.continues(gesture)
            self.history.push(_Swap(self, label, study, self.document, continues=continues))
            self._gesture = gesture
        return True

    def continues(self, gesture: object) -> bool:
        """Return whether the last edit was made by this gesture."""
        return gesture is not None and gesture is self._gesture

    def undo_gesture(self, gesture: object) -> bool:
        """Undo the last step if this gesture made it, and return whether it did."""
        if not self.continues(gesture):
            return False
        self.history.undo()
        return True

    def end_gesture(self) -> None:
        self._gesture = None

    def open(self, study: Study, document: Document) -> None:
        """Replace the study and its document, as a step that can be undone."""
        if self.modified:
            self.abandoned.emit(self.study, self.document.name)
        self.history.push(_Swap(self, f"open {document.name}", study, document, continues=False))

    def look(self, **changes: Any) -> None:
        """Change the view. It is saved with the study, but is not an undo step."""
        try:
            study = self.study.looking(**changes)
        except InputError as error:
            self.refused.emit(str(error))
            return
        if study != self.study:
            self.adopt(study, self.document)

    def adopt(self, study: Study, document: Document) -> None:
        """Replace the study and its document, without touching the history."""
        self.study = study
        self.document = document
        self._gesture = None
        self.edited.emit()
        self.changed.emit()

    def complete(self, waiting: Fitting, searched: Fitting) -> None:
        """Fills the cards that waited for a search, if they still do. That is no edit."""
        if self.study.fitting != waiting:
            return
        if not self.modified and self.document.saved is not None:
            self.document.saved = self.document.saved.but(fitting=searched)
        self.study = self.study.but(fitting=searched)
        self.changed.emit()


def table_of(study: Study) -> object:
    """Return the table that the study fits; None for a formula.

    Samples that are placed by hand make a new table at each move, so their frame stands for it.
    """
    source = study.fitting.source
    if source.kind != "table":
        return None
    return source.frame or source.table


class _Swap(QUndoCommand):
    """An undo step, which holds the study that is not current. Undo and redo both swap them."""

    def __init__(
        self, store: Store, label: str, study: Study, document: Document, continues: bool
    ) -> None:
        # A menu would take a lone ampersand for a shortcut's mark.
        super().__init__(label.replace("&", "&&"))
        self._store = store
        self._continues = continues
        self._other = study, document

    def redo(self) -> None:
        study, document = self._other
        # The outgoing study is kept as it now stands, with its present view.
        self._other = self._store.study, self._store.document
        self._store.adopt(study, document)

    def undo(self) -> None:
        self.redo()

    def id(self) -> int:
        # Qt offers to merge only commands with the same id.
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        # There is nothing to copy: this command already holds the study to go back to.
        return isinstance(other, _Swap) and other._continues
