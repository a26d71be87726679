"""The dialogs that ask where to save a file, and how large to make an image."""

import os
from pathlib import Path

from PySide6.QtCore import QSize, QStandardPaths
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QWidget

from basisgui.core.study.file import SUFFIX
from basisgui.gui.documents.figure import LARGEST, SMALLEST
from basisgui.gui.store import Store
from basisgui.gui.widgets.boxes import IntBox

_FILE_TYPES = {
    SUFFIX: "Study",
    ".csv": "CSV table",
    ".xlsx": "Excel workbook",
    ".png": "PNG image",
    ".svg": "SVG drawing",
    ".pdf": "PDF document",
}
_SLIDE = QSize(2560, 1440)


class SaveDialog:
    """Suggests the document's name, in the folder that was last used."""

    def __init__(self, store: Store, window: QWidget) -> None:
        self._last_folder: Path | None = None
        self._store = store
        self._window = window

    @property
    def folder(self) -> Path:
        """Where file dialogs start: the last folder if it still exists, or else Documents.

        The working folder is no use: after a double-click it is the program's own, or the root.
        """
        documents = QStandardPaths.StandardLocation.DocumentsLocation
        for folder in (self._last_folder, QStandardPaths.writableLocation(documents)):
            if folder and os.path.isdir(folder):  # noqa: PTH112 (Path raises where access is denied)
                return Path(folder)
        return Path.home()

    @folder.setter
    def folder(self, folder: Path) -> None:
        self._last_folder = folder

    def ask_path(self, title: str, suffix: str, stem_ending: str = "") -> Path | None:
        """Returns the chosen path, with the suffix added if it lacks one; None if there is none."""
        stem = Path(self._store.document.name.removesuffix(SUFFIX)).stem
        suggestion = self.folder / f"{stem}{stem_ending}{suffix}"
        file_type = f"{_FILE_TYPES[suffix]} (*{suffix})"
        chosen, _ = QFileDialog.getSaveFileName(self._window, title, str(suggestion), file_type)
        if not chosen:
            return None

        path = Path(chosen)
        self.folder = path.parent
        # A study's suffix has two parts, and a name that ends in the last is left as it is.
        if path.suffix.lower() == suffix[suffix.rindex(".") :]:
            return path

        path = path.with_name(path.name + suffix)
        # The dialog has asked about overwriting only for the name as it was typed.
        if path.exists():
            message = f"“{path.name}” exists already: choose it by name to replace it."
            self._store.refused.emit(message)
            return None
        return path


def ask_image_size(window: QWidget, suggestion: QSize) -> QSize | None:
    """Returns the chosen size in pixels, or None if the user cancels."""
    dialog = QDialog(window)
    dialog.setWindowTitle("PNG size")
    form = QFormLayout(dialog)
    width = _add_side(form, title="Width")
    height = _add_side(form, title="Height")

    def show_size(size: QSize) -> None:
        width.present(size.width())
        height.present(size.height())

    standard = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
    slide = buttons.addButton("Slide, 16:9", QDialogButtonBox.ButtonRole.ActionRole)
    slide.clicked.connect(lambda: show_size(_SLIDE))
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)

    show_size(suggestion)
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    return QSize(width.value(), height.value())


def _add_side(form: QFormLayout, title: str) -> IntBox:
    box = IntBox(low=SMALLEST, high=LARGEST)
    box.setSuffix(" pixels")
    box.setAccessibleName(title)
    form.addRow(title, box)
    return box
