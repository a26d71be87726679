"""The ways by which studies and tables come into a window, and by which its study is kept."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from basisgui.gui.session.autosave import Autosave
from basisgui.gui.session.dialogs import SaveDialog
from basisgui.gui.session.opening import Opener
from basisgui.gui.session.recent import RecentFiles
from basisgui.gui.session.saving import Saver
from basisgui.gui.store import Store
from basisgui.gui.widgets.banner import Banner
from basisgui.gui.worker import Worker

_OPENABLE = (
    "Tables and studies (*.csv *.tsv *.txt *.dat *.asc *.lvm *.xlsx *.xls *.ods *.npy *.npz *.mat "
    "*.json);;All files (*)"
)


class Session(QObject):
    # Carries a message for the status bar.
    said = Signal(str)

    def __init__(self, store: Store, banner: Banner, data_folder: Path, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._banner = banner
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
        # Queued, since a change of the study first takes the banner down.
        store.changed.connect(self._offer_data_file, Qt.ConnectionType.QueuedConnection)
        if recent := self.recent.paths:
            self._use_folder_of(recent[0])

    def choose_file(self) -> None:
        if path := self._ask_path("Open", start=str(self.save_dialog.folder)):
            self.opener.open_file(path)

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

    def _ask_path(self, title: str, start: str) -> Path | None:
        chosen, _ = QFileDialog.getOpenFileName(self._window, title, start, _OPENABLE)
        return Path(chosen) if chosen else None

    def _offer_data_file(self) -> None:
        source = self.opener.source
        if source is None or not source.lacks_data:
            return
        old_path = source.path or ""

        def find() -> None:
            if path := self._ask_path(f"Where is {source.name}?", start=old_path):
                self.opener.relink(path)

        if Path(old_path).is_file():
            message = f"The data file “{source.name}” has changed since the study was saved."
            answers = {"Use the changed file": self.opener.reload, "Find the file…": find}
        else:
            message = f"The data file is no longer at “{old_path}”."
            answers = {"Find the file…": find}
        self._banner.ask(message, answers)

    def _note_file(self, path: Path) -> None:
        self.recent.add(path)
        self._use_folder_of(path)

    def _use_folder_of(self, path: Path) -> None:
        if path.parent != self.autosave.folder:
            self.save_dialog.folder = path.parent
