"""The middle of the window: page tabs, cards, and the plots under them."""

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QFrame

from basisgui.gui.pages.scene import Scene, subject_of
from basisgui.gui.panels.card_strip import CardStrip
from basisgui.gui.panels.page_bar import PageBar
from basisgui.gui.panels.player import Player
from basisgui.gui.panels.widgets import column
from basisgui.gui.plots.board import Board
from basisgui.gui.plots.pictures import Sheet
from basisgui.gui.plots.viewing import Viewing
from basisgui.gui.presenter import Presenter
from basisgui.gui.store import Store


class Desk(QFrame):
    def __init__(self, store: Store, presenter: Presenter, viewing: Viewing) -> None:
        super().__init__()
        self.setObjectName("sheet")
        self.pages = PageBar(store)
        self.player = Player(store, presenter)
        self.strip = CardStrip(store, viewing, self.player)
        self.board = Board(viewing)
        self.board.setMinimumHeight(150)
        layout = column(self.pages, self.strip, self.board, self.strip.scroll_bar, spacing=0)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._store, self._subject = store, subject_of(store.study)
        self.strip.aligned.connect(self.board.align)
        presenter.shown.connect(self._show)

    def fade(self) -> None:
        """Marks the numbers and plots as those of an earlier study."""
        self.strip.blank()
        self.board.set_faded(True)
        if self._subject != subject_of(self._store.study):
            self.board.present(Sheet(()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.strip.scroll_bar, event.angleDelta()
        bar.setValue(bar.value() - (turn.x() or turn.y()))

    def _show(self, scene: Scene) -> None:
        if scene.subject != self._subject:
            if scene.study.view.page != self._subject[0]:
                self.board.toggle_enlarged(None)
            self._subject = scene.subject
            self.board.viewing.point_at(())
        self.board.set_faded(False)
        self.board.present(scene.sheet, [scene.target.title, *(c.heading for c in scene.captions)])
        self.strip.show_scene(scene)
