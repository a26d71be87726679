"""Takes results away: formulas, tables, figures and reports, to files or the clipboard."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from basisgui.core.errors import InputError
from basisgui.core.files import write_atomically
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.csv_tables import as_csv
from basisgui.core.study.summary import Summary
from basisgui.gui.documents.figure import Figure
from basisgui.gui.pages.reports import ExportOptions, Formula
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.grid import PlotGrid
from basisgui.gui.plots.layout import Place
from basisgui.gui.presenter import Presenter
from basisgui.gui.session.dialogs import SaveDialog, ask_image_size
from basisgui.gui.widgets.languages import advice_on_functions, language_titles
from basisgui.gui.worker import Worker

# It tells Excel that terms such as cos(πx) are UTF-8.
_BYTE_ORDER_MARK = "\ufeff"


class Exporter(QObject):
    """Each export waits for the scene of the present study, and then runs on the worker."""

    done = Signal(str)

    def __init__(
        self,
        presenter: Presenter,
        worker: Worker,
        plot_grid: PlotGrid,
        dialog: SaveDialog,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._presenter = presenter
        self._worker = worker
        self._plot_grid = plot_grid
        self._dialog = dialog
        self._window = window
        # For each report that is being prepared: the job of making and saving it all at once.
        self._reports: dict[Path, Callable[[], None]] = {}
        worker.activity_changed.connect(self._forget_cancelled)

    def copy_formula(self, language: str, position: int) -> None:
        """Copy the formula of the card at `position`, counted from 0."""

        def copy(title: str, formula: Formula) -> None:
            text = formula.text
            remark = formula.verdict
            if language.startswith("excel"):
                remark = f"{advice_on_functions(text)} {remark}".lstrip()
                # A line break would be pasted as a second, empty cell.
                text = text.rstrip("\n")
            QGuiApplication.clipboard().setText(text)
            self.done.emit(f"Copied {title} as {language_titles()[language]}. {remark}")

        def export(scene: Scene) -> None:
            if position < len(scene.captions):
                self._worker.submit(
                    title="Exporting",
                    work=lambda: [scene.report.formula(position, ExportOptions(language))],
                    deliver=partial(copy, scene.captions[position].heading),
                )

        self._presenter.with_scene(export)

    def save_table(self, which: str) -> None:
        path = self._dialog.ask_path(f"Export {which}", suffix=".csv", stem_ending=f"-{which}")
        if path is None:
            return

        def write(scene: Scene) -> None:
            pieces = chain([_BYTE_ORDER_MARK], as_csv(scene.report.table(which)))
            write_atomically(path, (piece.encode() for piece in pieces))

        self._presenter.with_scene(lambda scene: self._write(path, partial(write, scene)))

    def save_report(self) -> None:
        """Save the report of the selected card."""

        def export(summary: Summary) -> None:
            from basisgui.gui.documents.report import PdfReport

            if path := self._dialog.ask_path("Export report", ".pdf", stem_ending="-report"):
                self._reports[path] = lambda: PdfReport.of(summary).drawn_for(path)()
                self._worker.submit(
                    title=f"Preparing {path}",
                    work=lambda: [PdfReport.of(summary)],
                    deliver=lambda paper: self._write_report(path, paper.drawn_for(path)),
                )

        self._with_summary(export)

    def save_workbook(self) -> None:
        """Save the workbook of the selected card."""

        def export(summary: Summary) -> None:
            from basisgui.core.study.workbook import save_workbook

            if path := self._dialog.ask_path("Export workbook", ".xlsx", stem_ending="-fit"):
                self._write(path, partial(save_workbook, summary, path))

        self._with_summary(export)

    def save_figure(self, suffix: str, place: Place | None = None) -> None:
        def export(scene: Scene) -> None:
            figure = self._figure(scene, place)
            size = None
            if suffix == ".png":
                size = ask_image_size(self._window, suggestion=figure.natural_size * 2)
                if size is None:
                    return
            if path := self._dialog.ask_path("Export figure", suffix=suffix):
                self._write(path, figure.drawn_for(path, size))

        self._presenter.with_scene(export)

    def copy_figure(self, place: Place | None = None) -> None:
        def copy(scene: Scene) -> None:
            QGuiApplication.clipboard().setImage(self._figure(scene, place).image())
            self.done.emit("Copied the figure.")

        self._presenter.with_scene(copy)

    def finish(self) -> None:
        """Complete every export, since the window is about to close."""
        reports = list(self._reports.values())
        self._worker.finish()
        for save in reports:
            with suppress(InputError):
                save()

    def _write_report(self, path: Path, write: Callable[[], None]) -> None:
        self._reports.pop(path, None)
        self._write(path, write)

    def _forget_cancelled(self) -> None:
        if not self._worker.busy:
            self._reports.clear()

    def _with_summary(self, use: Callable[[Summary], None]) -> None:
        def summarise(scene: Scene) -> None:
            result = scene.report.results[self._presenter.selection.position]
            if isinstance(result, ScoredFit):
                use(Summary(scene.study.fitting, result))
            else:
                self._worker.failed.emit("The selected card has no fit to export.")

        self._presenter.with_scene(summarise)

    def _figure(self, scene: Scene, place: Place | None) -> Figure:
        """Return a figure of the plot at `place`, else of the enlarged one, else of the page."""
        place = place or self._plot_grid.enlarged
        if place is not None and scene.plots.cell_at(place) is None:
            place = None
        return Figure.of(scene, self._plot_grid.view_state.look, place)

    def _write(self, path: Path, write: Callable[[], None]) -> None:
        def work() -> Iterator[str]:
            write()
            yield f"Saved {path.name}."

        self._worker.submit(title=f"Writing {path}", work=work, deliver=self.done.emit)
