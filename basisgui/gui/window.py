"""The main window: lays the panels out and wires them together."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter

from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.gui.appearance import Appearance
from basisgui.gui.drawer.tabs import StudyDrawer
from basisgui.gui.focus import move_focus
from basisgui.gui.menus.bar import Menus
from basisgui.gui.menus.exports import ExportMenus
from basisgui.gui.menus.plot import PlotMenu
from basisgui.gui.pages.catalogue import PAGES
from basisgui.gui.panels.drive import DrivePanel
from basisgui.gui.panels.formula_bar import FormulaBar
from basisgui.gui.panels.held_inputs import HeldInputs
from basisgui.gui.panels.page_area import PageArea
from basisgui.gui.panels.side_panel import SidePanel
from basisgui.gui.panels.status import Status
from basisgui.gui.panels.top_bar import TopBar
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.session.exporting import Exporter
from basisgui.gui.session.geometry import restore_geometry, save_geometry
from basisgui.gui.session.session import Session
from basisgui.gui.store import Document, Store
from basisgui.gui.widgets.banner import Banner
from basisgui.gui.widgets.builders import column, holding, row
from basisgui.gui.worker import Worker

# In pixels.
_DRAWER_HEIGHT = 185


class MainWindow(QMainWindow):
    """The window of one study at a time."""

    def __init__(self, study: Study, name: str, data_folder: Path) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.store = store = Store(study, Document(name, saved=study), self)
        self.presenter = presenter = Presenter(store, self)
        presenter.refresh()
        self.banner = Banner()
        self.session = session = Session(store, self.banner, data_folder, self)
        self.opener = session.opener
        self.autosave = session.autosave
        self.open_worker = session.worker
        self.search_worker = Worker(self, abandons_stuck_jobs=True)
        self.export_worker = Worker(self)
        self.workers = [self.search_worker, self.export_worker, presenter.worker, self.open_worker]

        self.view_state = view_state = ViewState(self)
        self.appearance = Appearance(self, view_state, self.autosave.settings)
        self.formula_bar = FormulaBar(store)
        self.page_area = PageArea(store, presenter, view_state)
        self.plot_grid = plot_grid = self.page_area.plot_grid
        self.side = SidePanel(
            store,
            self.find_best,
            held=HeldInputs(store, presenter, plot_grid),
            drive=DrivePanel(presenter, view_state),
        )
        self.drawer = StudyDrawer(store, presenter, self.opener, self.search_worker, view_state)
        self.status = Status(self.workers)

        self.exporter = Exporter(
            presenter, self.export_worker, plot_grid, session.save_dialog, self
        )
        self.menus = Menus(
            window=self,
            store=store,
            session=session,
            page_area=self.page_area,
            drawer=self.drawer,
            appearance=self.appearance,
            exports=ExportMenus(presenter, self.exporter, self),
            plot=PlotMenu(store, plot_grid, self.page_area.sample_editor, self.exporter, self),
            edit_formula=self.edit_formula,
            find_best=self.find_best,
        )
        self._lay_out()
        self._connect()
        self._restore_layout()
        self._show_study()
        # So that the first thing typed replaces the example's formula.
        self.formula_bar.select()

    def find_best(self) -> None:
        if self._shows_fits:
            self.drawer.show_tab("Best").start()
        else:
            self.status.say("Find best ranks fits: go to the Compare page for it.")

    def edit_formula(self) -> None:
        if not self._shows_fits:
            self.store.look(page="compare")
        self.formula_bar.select()

    def focusNextPrevChild(self, forward: bool) -> bool:
        strip = self.page_area.strip
        above = [self._bar, self.side, self.page_area.pages]
        cards = [*strip.frames, strip.add]
        below = [self.banner, self.plot_grid, self.drawer]
        move_focus([*above, *cards, *below], self.focusWidget(), forward)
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
        self.session.open_mime_data(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.session.saver.may_close():
            event.ignore()
            return
        settings = self.autosave.settings
        self.appearance.presenting.setChecked(False)
        save_geometry(settings, self, self._splitter)
        settings.setValue("drawer", self.drawer.current or "")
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
        self._bar = TopBar(
            self.formula_bar,
            examples=self.menus.examples,
            choose_file=self.session.choose_file,
            copy_as=self.menus.exports.copy_as,
            export=self.menus.exports.export,
        )
        self._splitter = QSplitter(
            Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1
        )
        self._splitter.addWidget(self.page_area)
        self._splitter.addWidget(self.drawer)
        self._splitter.setStretchFactor(0, 1)
        body = row(self.side, self._splitter, spacing=0)
        layout = column(self._bar, body, spacing=3)
        layout.setStretchFactor(body, 1)
        self.banner.float_over(self.page_area)
        self.setCentralWidget(holding(layout))
        self.setStatusBar(self.status)

    def _connect(self) -> None:
        store = self.store
        status = self.status
        store.changed.connect(self._show_study)
        store.edited.connect(self.banner.hide)
        store.refused.connect(self.banner.complain)
        for worker in self.workers:
            worker.failed.connect(self.banner.complain)
        self.session.said.connect(status.say)
        status.slow.connect(self._fade_if_outdated)
        self.presenter.worker.activity_changed.connect(self._fade_if_given_up)
        status.cancelled.connect(self._offer_to_resume)
        self.view_state.cursor_moved.connect(self._read_out)
        self.view_state.changed.connect(self._read_out)
        self.presenter.shown.connect(self._read_out)
        self.appearance.presenting.toggled.connect(self._show_side)
        self.drawer.toggled.connect(self.page_area.strip.mark_selection)
        self.drawer.toggled.connect(self._make_room_for_drawer)
        self.opener.asked.connect(self._show_question)
        # So that a stray key does not land in the formula box, in place of the data.
        self.opener.opened.connect(lambda: self.plot_grid.setFocus())
        self.exporter.done.connect(status.say)

    def _restore_layout(self) -> None:
        settings = self.autosave.settings
        tab = settings.value("drawer")
        is_tab = isinstance(tab, str) and tab in self.drawer.buttons
        self.drawer.show_tab(tab if is_tab else None)
        restore_geometry(settings, self, self._splitter)

    def _show_study(self) -> None:
        waiting = self.opener.waiting
        name = waiting.source.name if waiting else self.store.document.name
        self.setWindowTitle(f"{name.replace('[*]', '[ * ]')}[*] – basisgui")
        self.setWindowModified(not waiting and self.store.modified)
        self.drawer.follow_study()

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
            self.banner.ask(
                "The work was cancelled, so the plots are out of date.",
                {"Resume": self._resume, "Undo": self.store.history.undo},
            )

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
        self._bar.setVisible(not is_asking)
        self.page_area.setVisible(not is_asking)
        self._show_side()
        if was_asking and not is_asking:
            self.banner.hide()
            self.plot_grid.setFocus()
            self.drawer.show_alone(None)
        self._show_study()
        self._read_out()

    def _show_side(self) -> None:
        is_asking = self.opener.waiting is not None
        self.side.setHidden(is_asking or self.appearance.presenting.isChecked())

    def _make_room_for_drawer(self, opened: bool) -> None:
        height = max(_DRAWER_HEIGHT, self.height() // 4) if opened else 0
        self._splitter.setSizes([self._splitter.height() - height, height])
