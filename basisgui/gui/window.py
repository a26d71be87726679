"""The main window: lays the panels out and wires them together."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QSplitter

from basisgui.core.arrays import Indices
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.gui.appearance import Appearance
from basisgui.gui.drawer.tabs import StudyDrawer
from basisgui.gui.focus import move_focus
from basisgui.gui.menus import Commands, Menus
from basisgui.gui.pages.catalogue import PAGES
from basisgui.gui.pages.scene import subject_of
from basisgui.gui.panels.drive import DrivePanel
from basisgui.gui.panels.formula_bar import FormulaBar
from basisgui.gui.panels.held_inputs import HeldInputs
from basisgui.gui.panels.page_area import PageArea
from basisgui.gui.panels.range_drag import RangeDragger
from basisgui.gui.panels.sample_editor import SampleEditor
from basisgui.gui.panels.side_panel import SidePanel
from basisgui.gui.panels.status import Status
from basisgui.gui.panels.stepper import Stepper
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.session.autosave import Autosave
from basisgui.gui.session.dialogs import SaveDialog
from basisgui.gui.session.exporting import Exporter
from basisgui.gui.session.opening import OPENABLE, Opener
from basisgui.gui.session.recent import RecentFiles
from basisgui.gui.session.saving import Saver
from basisgui.gui.store import Document, Store
from basisgui.gui.widgets.banner import Banner
from basisgui.gui.widgets.builders import button, column, holding, row
from basisgui.gui.worker import Worker

# In pixels.
_BAR_HEIGHT = 30
_DRAWER_HEIGHT = 185
_DEFAULT_WIDTH = 1440
_DEFAULT_HEIGHT = 860
_TITLE_BAR_HEIGHT = 30


class MainWindow(QMainWindow):
    """The window of one study at a time."""

    def __init__(self, study: Study, name: str, data_folder: Path) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.store = store = Store(study, Document(name, saved=study), self)
        self.presenter = presenter = Presenter(store, self)
        presenter.refresh()
        self.autosave = Autosave(data_folder, store, self)
        self.view_state = view_state = ViewState(self)
        self.appearance = Appearance(self, view_state, self.autosave.settings)
        self.open_worker = Worker(self, abandons_stuck_jobs=True)
        self.search_worker = Worker(self, abandons_stuck_jobs=True)
        self.export_worker = Worker(self)
        self.workers = [self.search_worker, self.export_worker, presenter.worker, self.open_worker]
        self.banner = Banner()
        self.opener = Opener(store, self.open_worker, self.banner, self.autosave.folder, self)
        self.formula_bar = FormulaBar(store)
        self.page_area = PageArea(store, presenter, view_state)
        self.plot_grid = self.page_area.plot_grid
        self.side = SidePanel(
            store,
            self.find_best,
            held=HeldInputs(store, presenter, self.plot_grid),
            drive=DrivePanel(presenter, view_state),
        )
        self.stepper = Stepper(store, presenter, self)
        self.page_area.pages.add_tool(self.stepper.button)
        RangeDragger(store, self.plot_grid)
        self.recent = RecentFiles(data_folder, self)
        self.save_dialog = SaveDialog(store, self)
        self.saver = Saver(store, self.autosave, self.save_dialog, self)
        self.exporter = Exporter(
            presenter, self.export_worker, self.plot_grid, self.save_dialog, self
        )
        self.drawer = StudyDrawer(store, presenter, self.opener, self.search_worker, view_state)
        self.status = Status(self.workers)
        self.menus = Menus(
            window=self,
            store=store,
            presenter=presenter,
            opener=self.opener,
            saver=self.saver,
            exporter=self.exporter,
            recent=self.recent,
            plot_grid=self.plot_grid,
            sample_editor=SampleEditor(store, presenter, self.plot_grid),
            drawer=self.drawer,
            appearance=self.appearance,
            commands=Commands(
                choose_file=self.choose_file,
                reload=self.reload,
                paste=self.paste,
                focus_formula=self.focus_formula,
                add_card=self.page_area.strip.add_card,
                find_best=self.find_best,
                reset_views=self.reset_views,
            ),
        )
        self._lay_out()
        self._connect()
        self._restore_layout()
        self._show_study()

    def choose_file(self) -> None:
        chosen, _ = QFileDialog.getOpenFileName(
            self, "Open", str(self.save_dialog.folder), OPENABLE
        )
        if chosen:
            self.opener.open_file(Path(chosen))

    def paste(self) -> None:
        self._open_mime_data(QGuiApplication.clipboard().mimeData())

    def reload(self) -> None:
        source = self.opener.source
        if source is not None and source.path is not None:
            self.opener.reload()
        else:
            self.status.say("There is no data file to reload.")

    def find_best(self) -> None:
        if self._shows_fits:
            self.drawer.show_tab("Best").start()
        else:
            self.status.say("Find best does not apply to this page.")

    def focus_formula(self) -> None:
        if not self._shows_fits:
            self.store.look(page="compare")
        self.formula_bar.box.setFocus()
        self.formula_bar.box.selectAll()

    def reset_views(self) -> None:
        self.view_state.reset()
        self.plot_grid.toggle_enlarged(None)

    def focusNextPrevChild(self, forward: bool) -> bool:
        page_area = self.page_area
        regions = [
            self._bar,
            self.side,
            page_area.pages,
            page_area.strip.target,
            *page_area.strip.cards,
        ]
        regions += [page_area.strip.add, self.banner, self.plot_grid, self.drawer]
        move_focus(regions, self.focusWidget(), forward)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.appearance.presenting.setChecked(False)
        super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        # After a move, the source would delete what was dropped.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._open_mime_data(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.saver.may_close():
            event.ignore()
            return
        settings = self.autosave.settings
        self.appearance.presenting.setChecked(False)
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("drawer", self.drawer.current or "")
        settings.setValue("splitter", self._splitter.saveState())
        self.hide()
        for worker in (self.search_worker, self.presenter.worker, self.open_worker):
            worker.cancel()
        self.autosave.close()
        self.exporter.finish()
        for worker in self.workers:
            worker.close()

    @property
    def _shows_fits(self) -> bool:
        return isinstance(self.store.study.experiment, Fitting)

    def _lay_out(self) -> None:
        menus = self.menus
        examples = button(
            "Examples ▾", tip="Open a worked example.", action=menus.examples, framed=True
        )
        open_data = button(
            "Open data…", tip="Open a table or a saved study.", action=self.choose_file, framed=True
        )
        copy_tip = "Copy a fit as code or as a spreadsheet formula."
        copy_as = button("Copy as ▾", tip=copy_tip, action=menus.copy_as, framed=True)
        export = button(
            "Export ▾",
            tip="Save a report, a workbook, a figure or a table.",
            action=menus.export,
            framed=True,
        )
        parts = (examples, open_data, self.formula_bar, copy_as, export)
        bar = row(*parts, spacing=8, margins=(12, 4, 12, 0))
        for widget in (examples, open_data, self.formula_bar.box, copy_as, export):
            widget.setFixedHeight(_BAR_HEIGHT)
            bar.setAlignment(widget, Qt.AlignmentFlag.AlignTop)

        self._splitter = QSplitter(
            Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1
        )
        self._splitter.addWidget(self.page_area)
        self._splitter.addWidget(self.drawer)
        self._splitter.setStretchFactor(0, 1)
        body = row(self.side, self._splitter, spacing=0)
        self._bar = holding(bar)
        layout = column(self._bar, body, spacing=3)
        layout.setStretchFactor(body, 1)
        self.banner.float_over(self.page_area)
        self.setCentralWidget(holding(layout))
        self.setStatusBar(self.status)
        self.formula_bar.box.setFocus()

    def _connect(self) -> None:
        store = self.store
        status = self.status
        store.changed.connect(self._show_study)
        store.edited.connect(self.banner.hide)
        store.refused.connect(self.banner.complain)
        for worker in self.workers:
            worker.failed.connect(self.banner.complain)
        self.autosave.failed.connect(status.say)
        status.slow.connect(self._fade_if_outdated)
        self.presenter.worker.activity_changed.connect(self._fade_if_given_up)
        status.cancelled.connect(self._offer_to_resume)
        self.plot_grid.picked.connect(self._pick)
        self.plot_grid.menu_wanted.connect(self.menus.show_for_plot)
        self.view_state.cursor_moved.connect(self._read_out)
        self.view_state.changed.connect(self._read_out)
        self.presenter.shown.connect(self._read_out)
        self.appearance.presenting.toggled.connect(self.side.setHidden)
        self.drawer.toggled.connect(self.page_area.strip.mark_selection)
        self.drawer.toggled.connect(self._make_room_for_drawer)
        self.opener.asked.connect(self._show_question)
        self.opener.opened.connect(self._note_file)
        # So that a stray key does not land in the formula box, in place of the data.
        self.opener.opened.connect(lambda: self.plot_grid.setFocus())
        self.saver.saved.connect(self._note_file)
        self.saver.done.connect(status.say)
        self.exporter.done.connect(status.say)

    def _restore_layout(self) -> None:
        settings = self.autosave.settings
        geometry = settings.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            available = self.screen().availableSize()
            width = min(available.width(), _DEFAULT_WIDTH)
            height = min(available.height() - _TITLE_BAR_HEIGHT, _DEFAULT_HEIGHT)
            self.resize(width, height)
        tab = settings.value("drawer")
        is_tab = isinstance(tab, str) and tab in self.drawer.buttons
        self.drawer.show_tab(tab if is_tab else None)
        splitter_state = settings.value("splitter")
        if isinstance(splitter_state, QByteArray):
            self._splitter.restoreState(splitter_state)
        for path in reversed(self.recent.paths):
            self._use_folder_of(path)

    def _show_study(self) -> None:
        waiting = self.opener.waiting
        name = waiting.source.name if waiting else self.store.document.name
        self.setWindowTitle(f"{name.replace('[*]', '[ * ]')}[*] – basisgui")
        self.setWindowModified(not waiting and self.store.modified)
        self.drawer.follow_study()

    def _open_mime_data(self, mime_data: QMimeData | None) -> None:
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

    def _pick(self, ids: Indices) -> None:
        scene = self.presenter.scene
        study = self.store.study
        # The ids mean something only in the scene that was clicked.
        if scene and scene.is_laid_out_for(study) and scene.subject == subject_of(study):
            page = PAGES[study.view.page]
            self.store.edit(page.picking, lambda study: page.pick(study, ids.tolist()))

    def _read_out(self) -> None:
        probe = self.plot_grid.plots.probe
        cursor = self.view_state.cursor
        items = []
        if probe and cursor:
            items = probe(cursor)
        hint = ""
        if not self.opener.waiting:
            hint = PAGES[self.store.study.view.page].hint
            if self.presenter.scene and self.presenter.scene.hint:
                hint = self.presenter.scene.hint
        self.status.show_readout(items, hint=hint, theme=self.view_state.look.theme)

    def _fade_if_outdated(self) -> None:
        if not self.presenter.up_to_date:
            self.page_area.fade()
            self.drawer.blank_results()

    def _fade_if_given_up(self) -> None:
        if not self.presenter.worker.busy:
            self._fade_if_outdated()

    def _offer_to_resume(self, worker: Worker) -> None:
        if worker is self.presenter.worker:
            self.presenter.drop_waiting()
            self.banner.ask("Cancelled.", {"Resume": self._resume, "Undo": self.store.history.undo})

    def _resume(self) -> None:
        self.banner.hide()
        self.presenter.refresh()

    def _show_question(self) -> None:
        """While a table waits for an answer, the Data tab takes the place of the earlier work."""
        is_asking = self.opener.waiting is not None
        # What comes is shown before the other goes, so that the focus has somewhere to be.
        if is_asking and not self.page_area.isHidden():
            self.banner.hide()
            self.drawer.show_alone("Data")
            self.drawer.tabs["Data"].take_focus()
        was_asking = self.page_area.isHidden()
        for part in (self._bar, self.side, self.page_area):
            part.setVisible(not is_asking)
        if was_asking and not is_asking:
            self.banner.hide()
            self.plot_grid.setFocus()
            self.drawer.show_alone(None)
        self._show_study()
        self._read_out()

    def _make_room_for_drawer(self, opened: bool) -> None:
        height = max(_DRAWER_HEIGHT, self.height() // 4) if opened else 0
        self._splitter.setSizes([self._splitter.height() - height, height])
