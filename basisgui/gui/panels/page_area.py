"""The middle of the window: the page tabs, over the cards and their plots."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QWidget

from basisgui.core.arrays import Indices
from basisgui.gui.pages.catalogue import PAGES
from basisgui.gui.pages.saved_axes import axes_of, limits_of
from basisgui.gui.pages.scene import Scene, subject_of
from basisgui.gui.panels.block_grid import BlockGrid
from basisgui.gui.panels.page_bar import PageBar
from basisgui.gui.panels.player import Player
from basisgui.gui.panels.range_drag import RangeDragger
from basisgui.gui.panels.sample_editor import SampleEditor
from basisgui.gui.panels.stepper import Stepper
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import column

_MIN_HEIGHT = 250


class PageArea(QFrame):
    def __init__(self, store: Store, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__()
        self.setObjectName("paper")
        self._store = store
        self._presenter = presenter
        self._subject = subject_of(store.study)
        self.pages = PageBar(store)
        self.stepper = Stepper(store, presenter, self)
        self.pages.add_tool(self.stepper.button)
        self.player = Player(store, presenter)
        self.plot_grid = BlockGrid(store, presenter.selection, view_state, self.player)
        self.sample_editor = SampleEditor(store, presenter, self.plot_grid)
        RangeDragger(store, self.plot_grid)
        self.strip = self.plot_grid.strip
        self.scroller = _Scroller(self.plot_grid)
        layout = column(self.pages, self.scroller, spacing=0)
        layout.setStretchFactor(self.scroller, 1)
        self.setLayout(layout)
        presenter.shown.connect(self._show)
        view_state.axes_chosen.connect(self._save_axes)
        self.plot_grid.picked.connect(self._pick)

    def fade(self) -> None:
        """Mark the numbers and plots as those of an earlier study."""
        self.strip.blank()
        self.plot_grid.set_faded(True)
        if self._subject != subject_of(self._store.study):
            self.plot_grid.view_state.point_at(())
            self.plot_grid.hide_plots()

    def _save_axes(self) -> None:
        self._store.look(axes=limits_of(self.plot_grid.view_state.look.axes))

    def _pick(self, ids: Indices) -> None:
        scene = self._presenter.scene
        study = self._store.study
        # The ids mean something only in the scene that was clicked.
        if scene and scene.is_laid_out_for(study) and scene.subject == subject_of(study):
            page = PAGES[study.view.page]
            self._store.edit(page.picking, lambda study: page.pick(study, ids.tolist()))

    def _show(self, scene: Scene) -> None:
        if scene.subject != self._subject:
            if scene.study.view.page != self._subject[0]:
                self.plot_grid.enlarged = None
            self._subject = scene.subject
            self.plot_grid.view_state.point_at(())
        # The axes change with the plots that they were set for.
        axes = axes_of(self._store.study.view.axes)
        if axes != self.plot_grid.view_state.look.axes:
            self.plot_grid.view_state.change(axes=axes)
        self.strip.show_scene(scene)
        self.plot_grid.set_faded(False)
        headings = [scene.target.title, *(caption.heading for caption in scene.captions)]
        self.plot_grid.present(scene.plots, headings)


class _Scroller(QScrollArea):
    """It scrolls only where the plots could not be read otherwise."""

    def __init__(self, grid: BlockGrid) -> None:
        super().__init__(widgetResizable=True)
        self._grid = grid
        self.setWidget(grid)
        self.setMinimumHeight(_MIN_HEIGHT)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._reveal)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._grid.set_room(self.size())
        super().resizeEvent(event)

    def _reveal(self, _: QWidget | None, focused: QWidget | None) -> None:
        """Follow the keyboard. A click must not move what is under the mouse."""
        is_clicked = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        if focused is None or focused is self._grid or is_clicked:
            return
        if self._grid.isAncestorOf(focused):
            self.ensureWidgetVisible(focused)
