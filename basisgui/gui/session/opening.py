"""Opens tables and studies in the background, asking only what a file leaves in doubt."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from basisgui.core.errors import InputError
from basisgui.core.study.examples import load_example
from basisgui.core.study.file import is_study, load_study
from basisgui.core.study.study import Study
from basisgui.core.tables.columns import Columns, Layout, UnclearColumns, choose_layout
from basisgui.core.tables.table import DETECT, Ambiguous, ReadOptions
from basisgui.core.tables.table_source import MAX_EMBEDDED_ROWS, TableSource, file_hash
from basisgui.gui.store import Document, Store
from basisgui.gui.widgets.banner import Banner
from basisgui.gui.worker import Worker


@dataclass(frozen=True)
class _Request:
    name: str
    path: Path | None
    pasted: str | None = None
    options: ReadOptions = DETECT
    # The same table as it was read before, whose settings are to be kept.
    earlier: TableSource | None = None


class Opener(QObject):
    # A file was opened.
    opened = Signal(object)
    # `waiting` has changed.
    asked = Signal()

    def __init__(
        self, store: Store, worker: Worker, banner: Banner, data_folder: Path, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._store, self._worker, self._banner = store, worker, banner
        self._data_folder = data_folder
        # A table that has been read, but whose columns the user has yet to choose.
        self.waiting: TableSource | None = None
        store.changed.connect(self._stop_waiting)

    def open_example(self, name: str) -> None:
        study = load_example(name)
        self._worker.cancel()
        self._store.open(study, Document(name, saved=study))

    def open_file(self, path: Path) -> None:
        path = path.absolute()
        if is_study(path):
            self._worker.submit(
                "Opening", lambda: [load_study(path)], partial(self._use_study, path)
            )
        else:
            self._read(_Request(path.name, path))

    def paste(self, text: str) -> None:
        self._read(_Request("Pasted table", None, text))

    def reread(self, source: TableSource, options: ReadOptions) -> None:
        path = None if source.path is None else Path(source.path)
        earlier = None if source is self.waiting else source
        self._read(_Request(source.name, path, source.pasted, options, earlier))

    def use_layout(self, source: TableSource, layout: Layout) -> None:
        chosen = source.but(layout=layout, excluded=()).keeping_exclusions(source)
        if source is self.waiting:
            self._start_on(chosen)
        else:
            self._store.edit("choose columns", lambda study: study.with_source(chosen))

    def _use_study(self, path: Path, study: Study) -> None:
        # Kept copies of unsaved work are cleared out in time, so nothing is saved into them.
        is_copy = path.parent == self._data_folder
        self._store.open(
            study, Document(path.name) if is_copy else Document(path.name, path, study)
        )
        self.opened.emit(path)

    def _read(self, request: _Request) -> None:
        self._banner.hide()
        self._worker.submit(
            "Opening",
            partial(_read, request),
            partial(self._use, request),
            partial(self._ask, request),
        )

    def _use(self, request: _Request, read: tuple[TableSource, bool]) -> None:
        source, unclear = read
        if unclear:
            self._store.look(page=self._store.study.showing_fits().view.page)
            self.waiting = source
            self._banner.ask(
                f"{request.name} has {len(source.table.names)} columns of numbers: "
                "choose the input and the output below.",
                {},
            )
            self.asked.emit()
        elif request.earlier is not None:
            self._store.edit("read the table again", lambda study: study.with_source(source))
        else:
            self._start_on(source)

    def _start_on(self, source: TableSource) -> None:
        study = self._store.study.with_data(source)
        self._store.open(study, Document(source.name, saved=study if source.path else None))
        if source.path is not None:
            self.opened.emit(Path(source.path))

    def _ask(self, request: _Request, error: InputError) -> None:
        self.asked.emit()
        if not isinstance(error, Ambiguous):
            self._banner.complain(f"{request.name}: {error}")
            return
        answers: dict[str, Callable[[], None]] = {
            title: partial(
                self._read, replace(request, options=request.options.but(**{error.option: choice}))
            )
            for choice, title in error.choices.items()
        }
        self._banner.ask(f"{request.name}: {error}", answers)

    def _stop_waiting(self) -> None:
        self.waiting = None


def _read(request: _Request) -> Iterator[tuple[TableSource, bool]]:
    from basisgui.core.tables.reader import read_pasted, read_table

    path, earlier, unclear = request.path, request.earlier, False
    table = (
        read_table(path, request.options)
        if path
        else read_pasted(request.pasted or "", request.options)
    )
    try:
        layout = earlier.layout_for(table) if earlier else choose_layout(table)
    except UnclearColumns:
        layout, unclear = Columns(inputs=(0,), output=1), True
    source = TableSource.checked(
        name=request.name,
        table=table,
        layout=layout,
        path=path and str(path),
        options=request.options,
        sha256=file_hash(path) if path and len(table.lines) > MAX_EMBEDDED_ROWS else None,
        pasted=request.pasted,
    )
    if not unclear:
        source.observe()
    yield source.keeping_exclusions(earlier) if earlier and not unclear else source, unclear
