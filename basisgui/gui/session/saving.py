"""Takes results away: studies, formulas, tables and figures, to files or the clipboard."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QWidget

from basisgui.core.errors import InputError
from basisgui.core.export.code import LANGUAGES
from basisgui.core.files import write_atomically
from basisgui.core.study.csv_tables import as_csv
from basisgui.core.study.file import SUFFIX, save_study
from basisgui.gui.pages.figure import LARGEST, SMALLEST, Figure
from basisgui.gui.pages.reports import ExportOptions, Formula
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.grid import Place, PlotGrid
from basisgui.gui.presenter import Presenter
from basisgui.gui.store import Store
from basisgui.gui.widgets.controls import IntBox
from basisgui.gui.worker import Worker

_KINDS = {
    SUFFIX: "Study",
    ".csv": "CSV table",
    ".png": "PNG image",
    ".svg": "SVG drawing",
    ".pdf": "PDF document",
}


class Saver(QObject):
    done = Signal(str)
    # A study was saved there.
    saved = Signal(object)

    def __init__(
        self,
        store: Store,
        presenter: Presenter,
        worker: Worker,
        plot_grid: PlotGrid,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._store, self._presenter, self._worker = store, presenter, worker
        self._plot_grid, self._window = plot_grid, window
        self.folder = Path()

    def save_study(self, ask: bool = False) -> None:
        known = None if ask else self._store.document.path
        if (path := known or self._ask_path("Save study", SUFFIX)) is None:
            return
        document, study = self._store.document, self._store.study
        try:
            save_study(study, path)
        except InputError as error:
            self._store.refused.emit(str(error))
            return
        document.name, document.path, document.saved = path.name, path, study
        self._store.adopt(study, document)
        self.saved.emit(path)
        self.done.emit(f"Saved {path.name}.")

    def copy_formula(self, language: str, position: int) -> None:
        def use(scene: Scene) -> None:
            def copy(formula: Formula) -> None:
                QGuiApplication.clipboard().setText(
                    formula.text.rstrip("\n") if language.startswith("excel") else formula.text
                )
                title = scene.captions[position].title
                self.done.emit(f"Copied {title} as {LANGUAGES[language].title}. {formula.verdict}")

            if position < len(scene.captions):
                self._worker.submit(
                    "Exporting",
                    lambda: [scene.report.formula(position, ExportOptions(language))],
                    copy,
                )

        self._presenter.with_scene(use)

    def save_table(self, which: str) -> None:
        def write(scene: Scene, path: Path) -> None:
            # The byte-order mark tells Excel that terms such as cos(πx) are UTF-8.
            pieces = chain(["\ufeff"], as_csv(scene.report.table(which)))
            write_atomically(path, (piece.encode() for piece in pieces))

        if path := self._ask_path(f"Export {which}", ".csv", f"-{which}"):
            self._presenter.with_scene(lambda scene: self._write(path, lambda: write(scene, path)))

    def save_figure(self, suffix: str, place: Place | None = None) -> None:
        def use(scene: Scene) -> None:
            figure = self._figure(scene, place)
            size = _ask_size(self._window, figure.natural_size * 2) if suffix == ".png" else QSize()
            if size is not None and (path := self._ask_path("Export figure", suffix)):
                self._write(path, lambda: figure.save(path, size))

        self._presenter.with_scene(use)

    def copy_figure(self, place: Place | None = None) -> None:
        def copy(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self.done.emit("Copied the figure.")

        def use(scene: Scene) -> None:
            figure = self._figure(scene, place)
            self._worker.submit("Exporting", lambda: [figure.image()], copy)

        self._presenter.with_scene(use)

    def _figure(self, scene: Scene, place: Place | None) -> Figure:
        """Of what is in view: the plot that was asked for or is enlarged, else the page."""
        place = place or self._plot_grid.enlarged
        return Figure.of(
            scene,
            self._plot_grid.view_state.look,
            place if place and self._plot_grid.cell_at(place) else None,
        )

    def _write(self, path: Path, write: Callable[[], None]) -> None:
        def work() -> Iterator[str]:
            write()
            yield f"Saved {path.name}."

        self._worker.submit(f"Writing {path}", work, self.done.emit)

    def _ask_path(self, title: str, suffix: str, ending: str = "") -> Path | None:
        stem = Path(self._store.document.name.removesuffix(SUFFIX)).stem
        suggestion = str(self.folder / f"{stem}{ending}{suffix}")
        chosen, _ = QFileDialog.getSaveFileName(
            self._window, title, suggestion, f"{_KINDS[suffix]} (*{suffix})"
        )
        if not chosen:
            return None
        path = Path(chosen)
        self.folder = path.parent
        if path.suffix.lower() == Path("a" + suffix).suffix:
            return path
        path = path.with_name(path.name + suffix)
        # The dialog has asked about overwriting only for the name as it was typed.
        if path.exists():
            self._store.refused.emit(
                f"“{path.name}” exists already: choose it by name to replace it."
            )
            return None
        return path


def _ask_size(window: QWidget, size: QSize) -> QSize | None:
    dialog = QDialog(window)
    dialog.setWindowTitle("PNG size")
    form, sides = QFormLayout(dialog), []
    for title, pixels in (("Width", size.width()), ("Height", size.height())):
        sides.append(IntBox(SMALLEST, LARGEST))
        sides[-1].setSuffix(" pixels")
        sides[-1].setAccessibleName(title)
        sides[-1].present(pixels)
        form.addRow(title, sides[-1])
    buttons = QDialogButtonBox(
        QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
    )
    slide = buttons.addButton("Slide, 16:9", QDialogButtonBox.ButtonRole.ActionRole)
    for side, pixels in zip(sides, (2560, 1440), strict=True):
        slide.clicked.connect(lambda _=False, side=side, pixels=pixels: side.present(pixels))
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    accepted = dialog.exec()
    dialog.deleteLater()
    return QSize(sides[0].value(), sides[1].value()) if accepted else None
