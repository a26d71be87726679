"""The Open recent menu: the files that were last used, and every copy of unsaved work."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from basisgui.core.study.file import SUFFIX
from basisgui.core.text import counted
from basisgui.gui.session.copies import list_copies
from basisgui.gui.session.last_work import open_settings
from basisgui.gui.session.questions import ask
from basisgui.gui.widgets.builders import without_mnemonic

_MAX_FILES = 12
# With the files, this many fit a small screen. Older copies are in a submenu.
_MAX_NEWER_COPIES = 12


class RecentFiles:
    def __init__(self, folder: Path, window: QWidget) -> None:
        self._folder = folder
        self._window = window
        self._settings = open_settings(folder)

    @property
    def paths(self) -> list[Path]:
        """The files that any window has opened or saved, the latest first."""
        self._settings.sync()
        lines = str(self._settings.value("recent", "")).splitlines()
        return [path for path in map(Path, lines) if path.parent != self._folder]

    def add(self, path: Path) -> None:
        paths = [path, *(other for other in self.paths if other != path)]
        self._settings.setValue("recent", "\n".join(map(str, paths[:_MAX_FILES])))
        self._settings.sync()

    def fill(self, menu: QMenu, open_file: Callable[[Path], None]) -> None:
        def offer(menu: QMenu, path: Path) -> None:
            title = str(path)
            if path.parent == self._folder:
                title = path.name.removesuffix(SUFFIX)
            menu.addAction(without_mnemonic(title), partial(open_file, path))

        files = self.paths
        copies = list_copies(self._folder)
        if not files and not copies:
            menu.addAction("No files yet").setEnabled(False)
        for path in files:
            offer(menu, path)
        menu.addSeparator()
        for path in copies[:_MAX_NEWER_COPIES]:
            offer(menu, path)

        if older := copies[_MAX_NEWER_COPIES:]:
            submenu = menu.addMenu("Older unsaved work")
            for path in older:
                offer(submenu, path)
            submenu.addSeparator()
            submenu.addAction("Delete these…", partial(self._ask_to_delete, older))

    def _ask_to_delete(self, copies: list[Path]) -> None:
        def delete() -> None:
            for path in copies:
                # One that cannot be deleted stays in the menu.
                with suppress(OSError):
                    path.unlink()

        ask(
            self._window,
            question=f"Delete {counted(len(copies), 'older file')} of unsaved work?",
            details="This cannot be undone.",
            safe={},
            destructive={"Delete": delete},
        )
