"""The button that plays through the points of a scene's curves, as if each were clicked in turn."""

from PySide6.QtCore import QObject, QTimer

from basisgui.gui.pages.catalogue import PAGES
from basisgui.gui.pages.scene import Scene
from basisgui.gui.presenter import Presenter
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button

# Slow enough to say a word about each fit.
_STEP_MS = 600


class Stepper(QObject):
    """A run is one undo step. After a pause it goes on, unless anything else has changed."""

    def __init__(self, store: Store, presenter: Presenter, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self._presenter = presenter
        # The steps that are still to come.
        self._frames: list[list[int]] = []
        self._is_stepping = False
        self.timer = QTimer(self, interval=_STEP_MS)
        self.timer.timeout.connect(self._step)
        tip = "Step the cards through every point of their curves. Undo goes back."
        self.button = button("Play", tip, self._toggle, framed=True)
        self.button.setMinimumWidth(60)
        self.button.hide()
        presenter.shown.connect(self._offer)
        store.changed.connect(self._stop_if_overtaken)

    def _offer(self, scene: Scene) -> None:
        self.button.setVisible(len(scene.frames) > 1)

    def _toggle(self) -> None:
        if self.timer.isActive():
            self._pause()
        else:
            self._presenter.with_scene(self._play)

    def _play(self, scene: Scene) -> None:
        self._frames = self._frames or list(scene.frames)
        self.button.setText("Pause")
        self.timer.start()
        self._step()

    def _pause(self) -> None:
        self.timer.stop()
        self.button.setText("Play")

    def _step(self) -> None:
        if self._frames and self._presenter.up_to_date:
            ids = self._frames.pop(0)
            page = PAGES[self._store.study.view.page]
            self._is_stepping = True
            self._store.edit("play", lambda study: page.pick(study, ids), gesture=self)
            self._is_stepping = False
        if not self._frames:
            self._pause()

    def _stop_if_overtaken(self) -> None:
        if not self._is_stepping:
            self._frames = []
            self._pause()
