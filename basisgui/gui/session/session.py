"""The ways by which studies and tables come into a window, and by which its study is kept."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from basisgui.gui.session.autosave import Autosave
from basisgui.gui.session.dialogs import SaveDialog
from basisgui.gui.session.opening import OPENABLE, Opener
from basisgui.gui.session.recent import RecentFiles
from basisgui.gui.session.saving import Saver
from basisgui.gui.store import Store
from basisgui.gui.widgets.banner import Banner
from basisgui.gui.worker import Worker


class Session(QObject):
    # Carries a message for the status bar.
    said = Signal(str)

    def __init__(self, store: Store, banner: Banner, data_folder: Path, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.worker = Worker(window, abandons_stuck_jobs=True)
        self.autosave = Autosave(data_folder, store, window)
        self.opener = Opener(store, self.worker, banner, self.autosave.folder, window)
        self.recent = RecentFiles(data_folder, window)
        self.save_dialog = SaveDialog(store, window)
        self.saver = Saver(store, self.autosave, self.save_dialog, window)

        self.opener.opened.connect(self._note_file)
        self.saver.saved.connect(self._note_file)
        self.saver.done.connect(self.said)
        self.autosave.failed.connect(self.said)
        if recent := self.recent.paths:
            self._use_folder_of(recent[0])

    def choose_file(self) -> None:
        folder = str(self.save_dialog.folder)
        chosen, _ = QFileDialog.getOpenFileName(self._window, "Open", folder, OPENABLE)
        if chosen:
            self.opener.open_file(Path(chosen))

    def reload(self) -> None:
        source = self.opener.source
        if source is not None and source.path is not None:
            self.opener.reload()
        else:
            self.said.emit("There is no data file to reload.")

    def paste(self) -> None:
        self.open_mime_data(QGuiApplication.clipboard().mimeData())

    def open_mime_data(self, mime_data: QMimeData | None) -> None:
        """Open what was pasted or dropped: the first file, or else the text as a table."""
        if mime_data is None:
            self.opener.paste("")
            return
        files = [url.toLocalFile() for url in mime_data.urls() if url.isLocalFile()]
        if files:
            self.opener.open_file(Path(files[0]))
        else:
            self.opener.paste(mime_data.text())

    def _note_file(self, path: Path) -> None:
        self.recent.add(path)
        self._use_folder_of(path)

    def _use_folder_of(self, path: Path) -> None:
        if path.parent != self.autosave.folder:
            self.save_dialog.folder = path.parent
