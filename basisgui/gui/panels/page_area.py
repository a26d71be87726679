"""The middle of the window: page tabs, cards, and the plots under them."""

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QFrame

from basisgui.gui.cards.strip import CardStrip
from basisgui.gui.pages.scene import Scene, subject_of
from basisgui.gui.panels.page_bar import PageBar
from basisgui.gui.panels.player import Player
from basisgui.gui.plots.grid import PlotGrid
from basisgui.gui.plots.pictures import PlotLayout
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import column


class PageArea(QFrame):
    def __init__(self, store: Store, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__()
        self.setObjectName("paper")
        self.pages = PageBar(store)
        self.player = Player(store, presenter)
        self.strip = CardStrip(store, view_state, self.player)
        self.plot_grid = PlotGrid(view_state)
        self.plot_grid.setMinimumHeight(150)
        layout = column(self.pages, self.strip, self.plot_grid, self.strip.scroll_bar, spacing=0)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._store, self._subject = store, subject_of(store.study)
        self.strip.aligned.connect(self.plot_grid.align)
        presenter.shown.connect(self._show)

    def fade(self) -> None:
        """Marks the numbers and plots as those of an earlier study."""
        self.strip.blank()
        self.plot_grid.set_faded(True)
        if self._subject != subject_of(self._store.study):
            self.plot_grid.present(PlotLayout(()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.strip.scroll_bar, event.angleDelta()
        bar.setValue(bar.value() - (turn.x() or turn.y()))

    def _show(self, scene: Scene) -> None:
        if scene.subject != self._subject:
            if scene.study.view.page != self._subject[0]:
                self.plot_grid.toggle_enlarged(None)
            self._subject = scene.subject
            self.plot_grid.view_state.point_at(())
        self.plot_grid.set_faded(False)
        self.plot_grid.present(
            scene.plots, [scene.target.title, *(c.heading for c in scene.captions)]
        )
        self.strip.show_scene(scene)
