"""The work that the next start reopens: the autosaved study, and the document that it was."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSettings

from basisgui.core.errors import InputError
from basisgui.core.files import fingerprint
from basisgui.core.study.file import SUFFIX, load_study, save_study
from basisgui.core.study.study import Study
from basisgui.gui.store import Document


class Work(NamedTuple):
    study: Study
    document: Document
    # Whether the study has changes that are not in the document's file.
    modified: bool


def open_settings(folder: Path) -> QSettings:
    """Return a new handle on the settings, since each thread needs its own."""
    return QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)


def autosave_path(folder: Path) -> Path:
    return folder / f"autosave{SUFFIX}"


def write_last_work(folder: Path, work: Work) -> None:
    """Write the study first, so that a failure leaves the earlier work and its document whole."""
    path = autosave_path(folder)
    save_study(work.study, path)
    settings = open_settings(folder)
    settings.beginGroup("work")
    settings.setValue("autosave", fingerprint(path))
    settings.setValue("name", work.document.name)
    settings.setValue("path", str(work.document.path or ""))
    settings.setValue("fingerprint", work.document.fingerprint or "")
    settings.setValue("modified", "yes" if work.modified else "no")
    settings.sync()
    if settings.status() == QSettings.Status.AccessError:
        raise InputError("Cannot save “settings.ini”.")


def read_last_work(folder: Path) -> tuple[Study, Document] | None:
    """Return the autosaved study and its document, or None if nothing was ever autosaved."""
    path = autosave_path(folder)
    if not path.exists():
        return None
    try:
        study = load_study(path)
    except InputError as error:
        raise InputError(f"The last work could not be restored. {error}") from None

    settings = open_settings(folder)
    settings.beginGroup("work")
    # After a crash between the two writes, the settings name another study's file.
    if settings.value("autosave") not in (None, fingerprint(path)):
        return study, Document(name="Untitled")

    file = str(settings.value("path", ""))
    document = Document(
        name=str(settings.value("name", "")) or "Untitled",
        path=Path(file) if file else None,
        fingerprint=str(settings.value("fingerprint", "")),
    )
    if settings.value("modified") == "no" and document.matches_file():
        document.saved = study
    return study, document
